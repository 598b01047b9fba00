// The sentence screen. Decisions and moves go to the server with the token of what was shown.

// A decision this soon after another sentence has appeared was meant for the one before.
const GLANCE = 250, PATIENCE = 8000;

class Screen {
    constructor(root) {
        this.root = root;
        this.showsAll = false;
        this.listening = new AbortController();
        const { signal } = this.listening;
        addEventListener("keydown", event => this.press(event), { signal });
        addEventListener("resize", () => this.arrange(), { signal });
        // What stands above the screen can come and go.
        const page = document.querySelector("[data-testid=stMainBlockContainer]");
        this.watching = new ResizeObserver(() => this.data && this.height !== root.style.height && this.arrange());
        this.watching.observe(page ?? document.body);
        signal.onabort = () => this.watching.disconnect();
    }

    get height() {
        const scrolled = document.querySelector("[data-testid=stMain]")?.scrollTop ?? 0;
        return `${Math.max(Math.floor(innerHeight - this.root.getBoundingClientRect().top - scrolled - 10), 420)}px`;
    }

    show(data, send) {
        this.send = send;
        if (data.token === this.data?.token) return;
        const isSame = data.draftKey === this.data?.draftKey;
        const kept = isSame && { view: this.panes.view, size: `${this.data.graphs?.size}`, top: this.votes.body.scrollTop };
        if (!isSame) {
            [this.appeared, this.isEditing] = [performance.now(), null];
            this.row = this.data ? null : new URLSearchParams(location.search).get("row");
        }
        this.data = data;
        this.row = data.question ?? this.row;
        this.busyUntil = 0;
        if (data.saved !== null) this.isEditing = false;
        this.draw(kept);
        const { nextStep } = this;
        this.nextStep = 0;
        if (nextStep) this.step(nextStep);
    }

    act(action, details = {}) {
        const now = performance.now(), isMove = ["step", "compare", "list"].includes(action);
        if (now < this.busyUntil || (!isMove && now < this.appeared + GLANCE)) return;
        this.busyUntil = now + PATIENCE;
        this.send("event", { action, token: this.data.token, ...details });
    }

    step(by) {
        if (performance.now() < this.busyUntil) this.nextStep = (this.nextStep ?? 0) + by;
        else if (by > 0 ? this.data.hasNext : this.data.hasPrevious) this.act("step", { by });
    }

    rule(row, parser) {
        this.select(row.key);
        if (this.data.mayRule) this.act("rule", { row: row.key, parser });
    }

    edit(isEditing) {
        this.isEditing = isEditing;
        this.draw();
        if (!isEditing) return;
        this.editor.text.setSelectionRange(0, 0);
        this.editor.text.focus();
    }

    draw(kept) {
        const { data } = this, wasTyping = this.editor?.text.matches(":focus") && this.editor.text.selectionStart;
        this.panes = new Panes(data.graphs ?? { outlines: ["", ""], size: [1, 1] }, key => this.select(key));
        this.votes = new Votes(data, { select: key => this.select(key), rule: (row, parser) => this.rule(row, parser) });
        this.editor = new Editor(data, { save: text => this.act("save", { text }), close: () => this.edit(false) });
        this.isEditing ??= this.editor.draft !== null;
        this.sentence = make("p", { className: "sentence" + (data.text.length > 160 ? " long" : ""), dir: "auto" }, data.text);
        this.tools = make("span");
        const notices = data.notices.map(([tone, text]) => make("p", { className: `notice ${tone}`, role: "alert" }, text));
        this.root.replaceChildren(this.bar(), this.sentence, ...notices, make("main", {}, this.left(), this.middle(), this.right()));
        this.arrange();
        if (kept?.size === `${data.graphs?.size}` && kept.view) this.panes.look(kept.view);
        if (kept) this.votes.body.scrollTop = kept.top;
        this.select(this.row);
        if (Number.isInteger(wasTyping)) {
            this.editor.text.focus();
            this.editor.text.setSelectionRange(wasTyping, wasTyping);
        }
    }

    arrange() {
        this.root.style.height = this.height;
        this.panes.choose(localStorage.getItem("graphs as"));
        this.panes.fit();
        this.tools.replaceChildren(this.panes.controls(kind => this.showAs(kind)));
        this.panes.light(this.data.rows.find(row => row.key === this.row));
    }

    showAs(kind) {
        // Choosing what would have been chosen anyway goes back to choosing by size.
        this.panes.choose(null);
        if ((kind === "outline") === this.panes.isOutline) localStorage.removeItem("graphs as");
        else localStorage.setItem("graphs as", kind);
        this.arrange();
    }

    bar() {
        const { data } = this, keyed = (text, key) => [text, make("kbd", { ariaHidden: "true" }, key)];
        const number = make("input", {
            type: "number", min: 1, max: data.sentences, value: data.number, ariaLabel: "Sentence number",
            onchange: () => this.act("step", { to: +number.value }),
        });
        const edit = this.editor.draft === null ? "Edit" : "Edit the draft";
        return make("nav", {},
            data.list && button("Back to the list", () => this.act("list")),
            make("button", { onclick: () => this.step(-1), disabled: !data.hasPrevious }, keyed("Previous", "\u2190")),
            make("button", { onclick: () => this.step(1), disabled: !data.hasNext }, keyed(data.isAsking ? "Skip" : "Next", "\u2192")),
            number,
            make("span", { className: "facts", title: data.facts }, data.facts),
            button(keyed(data.accept ?? "Accept", "A"), () => this.act("accept"), { className: "primary", disabled: !data.accept }),
            button(keyed(edit, "E"), () => this.edit(!this.isEditing)),
            button(keyed("Undo", "U"), () => this.act("undo"), { disabled: !data.undo, title: data.undo ?? "" }),
            button(keyed("Redo", "R"), () => this.act("redo"), { disabled: !data.redo, title: data.redo ?? "" }));
    }

    footer({ figures, flaws }, ...more) {
        const flawed = flaws.length && make("span", { className: "flaws", title: flaws.join("\n") }, `\u26a0 ${flaws.join("; ")}`);
        return make("footer", {}, make("span", {}, figures), flawed || make("span", { className: "gap" }), more);
    }

    left() {
        const { left } = this.data;
        // Long names that begin alike are shown from where they differ.
        const starts = [...(left.tabs[0]?.text ?? "").matchAll(/[-_.]/g)].map(({ index, input }) => input.slice(0, index + 1));
        const shared = left.tabs.length > 1 && starts.findLast(start => start.length > 8 && left.tabs.every(({ text }) => text.startsWith(start) && text.length > start.length + 3));
        const tabs = left.tabs.map(({ key, text }) => button(shared ? `\u2026${text.slice(shared.length)}` : text, () => this.act("compare", { key }), {
            className: key === left.chosen ? "tab chosen" : "tab", role: "tab", title: text,
        }));
        const use = left.mayUse && button("Use this graph", () => this.act("use"));
        return pane(0, [make("b", {}, left.title), make("span", { className: "tabs" }, tabs)], this.panes.bodies[0], this.footer(left, use));
    }

    middle() {
        const { rows } = this.data, disputed = rows.filter(row => row.isDisputed).length;
        this.all = make("input", { type: "checkbox", checked: this.showsAll, onchange: () => this.showAll(this.all.checked) });
        this.votes.showAll(this.showsAll || !disputed);
        const heading = [make("b", {}, "Votes"), make("span", { className: "gap" }, `${disputed} of ${rows.length} disputed`), make("label", {}, this.all, " All rows")];
        return pane("votes", heading, this.votes.body, this.votes.why);
    }

    right() {
        const { right } = this.data;
        const heading = [make("b", { className: "gap" }, right.title), this.tools];
        return pane(1, heading, this.isEditing ? this.editor.element : this.panes.bodies[1], this.footer(right));
    }

    showAll(isAll) {
        this.all.checked = this.showsAll = isAll;
        this.votes.showAll(isAll);
    }

    select(key) {
        const row = this.data.rows.find(each => each.key === key);
        this.row = row?.key ?? null;
        if (row && !this.votes.shown.includes(row)) this.showAll(true);
        this.votes.light(row);
        this.panes.light(row);
        const isMeant = word => row?.stems.some(stem => stem.length < 4 ? word === stem : word.startsWith(stem));
        const pieces = this.data.text.split(/([\p{L}\p{N}\p{M}]+)/u);
        this.sentence.replaceChildren(...pieces.map(piece => isMeant(piece.toLowerCase()) ? make("mark", {}, piece) : piece));
        const address = new URL(location);
        if (row) address.searchParams.set("row", row.key); else address.searchParams.delete("row");
        history.replaceState(history.state, "", address);
    }

    press(event) {
        const isTyping = event.composedPath().some(each => each.matches?.("input:not([type=checkbox]), textarea, [role=dialog], [role=slider], [role=listbox]"));
        if (!this.root.isConnected) return this.listening.abort();
        if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[role=dialog]")) return;
        const { data } = this, { shown } = this.votes, at = shown.findIndex(row => row.key === this.row), row = shown[at];
        const moves = {
            arrowleft: () => this.step(-1),
            arrowright: () => this.step(1),
            arrowup: () => this.select(shown[Math.max(at - 1, 0)]?.key),
            arrowdown: () => this.select(shown[Math.min(at + 1, shown.length - 1)]?.key),
        };
        const decisions = {
            a: () => data.accept && this.act("accept"),
            e: () => this.edit(true),
            o: () => this.showAs(this.panes.isOutline ? "drawing" : "outline"),
            u: () => data.undo && this.act("undo"),
            r: () => data.redo && this.act("redo"),
            0: () => row?.mayBeNone && this.rule(row, null),
        };
        data.columns.slice(0, 9).forEach(({ name }, place) => {
            decisions[place + 1] = () => row?.cells[place]?.isOffered && this.rule(row, name);
        });
        const key = event.key.toLowerCase(), action = moves[key] ?? (!event.repeat && decisions[key]);
        if (action) { event.preventDefault(); action(); }
    }
}

export default function ({ data, parentElement, setTriggerValue }) {
    const root = rootIn(parentElement, "screen");
    if (!root.screen || root.screen.listening.signal.aborted) root.screen = new Screen(root);
    root.screen.show(data, setTriggerValue);
}
