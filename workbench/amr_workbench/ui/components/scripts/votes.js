// The table of votes. Each cell is a button that rules for what it shows.

const NOTHING = "\u2205";

class Votes {
    constructor(data, { select, rule }) {
        this.data = data;
        const cell = (row, text, isKept, parser, isOffered) => make("td", { className: isKept ? "won" : "lost" },
            isOffered && data.mayRule
                ? button(text, event => { event.stopPropagation(); rule(row, parser); }, { tabIndex: -1, title: `Rule for ${text}` })
                : make("span", {}, text));
        this.lines = new Map(data.rows.map(row => [row.key, make("tr", {
            className: (row.isDisputed ? "disputed" : "agreed") + (row.isRuled ? " ruled" : ""),
            onclick: () => select(row.key),
        },
            make("th", { dir: "auto" }, row.name),
            row.cells.map((each, at) => each
                ? cell(row, each.text || NOTHING, each.isKept, data.columns[at].name, each.isOffered)
                : make("td")),
            row.mayBeNone ? cell(row, NOTHING, row.isNone, null, true) : make("td"))]));
        const heads = data.columns.map((column, at) => make("th", { title: column.reason },
            make("span", { className: column.name.length > 10 ? "long" : "" }, column.name),
            make("small", { className: column.abstains ? "abstains" : "" }, at < 9 && !column.abstains && make("kbd", {}, at + 1), column.detail)));
        const none = make("th", {}, "None", make("small", {}, make("kbd", {}, 0)));
        this.table = make("table", {},
            make("thead", {}, make("tr", {}, make("th", {}, "Item"), heads, none)),
            make("tbody", {}, [...this.lines.values()]));
        this.body = make("div", { className: "body votes" }, this.table);
        this.why = make("div", { className: "why", role: "status" });
    }

    showAll(isAll) {
        this.table.classList.toggle("all", isAll);
        this.shown = this.data.rows.filter(row => isAll || row.isDisputed || row.isRuled);
    }

    light(row) {
        this.table.querySelector(".chosen")?.classList.remove("chosen");
        const lines = row ? row.why : this.data.hints;
        this.why.replaceChildren(...lines.map(line => make("p", { dir: "auto" }, line)));
        if (!row) return;
        const line = this.lines.get(row.key), head = this.table.tHead.offsetHeight, { body } = this;
        line.classList.add("chosen");
        const lowest = line.offsetTop + line.offsetHeight - body.clientHeight;
        body.scrollTop = Math.min(Math.max(body.scrollTop, lowest), line.offsetTop - head);
    }
}
