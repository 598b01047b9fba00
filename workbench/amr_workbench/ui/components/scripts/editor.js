// Penman with numbered lines. Every keystroke is kept in the browser until it is saved or discarded.

class Editor {
    constructor(data, { save, close }) {
        this.key = `draft ${data.draftKey}`;
        if (data.saved !== null && data.saved === this.draft) localStorage.removeItem(this.key);
        const numbers = make("pre", { ariaHidden: "true" });
        const count = () => { numbers.textContent = this.text.value.split("\n").map((_, at) => at + 1).join("\n"); };
        this.text = make("textarea", {
            value: this.draft ?? data.penman, ariaLabel: "Penman", spellcheck: false, wrap: "off",
            oninput: () => { localStorage.setItem(this.key, this.text.value); count(); },
            onscroll: () => { numbers.scrollTop = this.text.scrollTop; },
            onkeydown: event => {
                if (event.key === "Escape") close();
                if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save(this.text.value);
            },
        });
        count();
        this.element = make("div", { className: "editor" }, make("div", {}, numbers, this.text), make("footer", {},
            button("Check and save", () => save(this.text.value), { className: "primary" }),
            button("Close", close),
            button("Discard the draft", () => { localStorage.removeItem(this.key); close(); })));
    }

    get draft() {
        return localStorage.getItem(this.key);
    }
}
