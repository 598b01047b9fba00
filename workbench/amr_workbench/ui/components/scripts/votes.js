// The table of votes, with the chosen row's reasons. Each cell is a button that rules for itself.

import { button, make, pane } from "./elements.js";

/** @import { Row, ScreenPayload, Voter } from "./payloads.js" */

/**
 * @typedef {object} VoteListener
 * @property {(key: string) => void} select
 * @property {(row: Row, parser: string | null) => void} rule
 */

const NOTHING = "\u2205";
const LONG_NAME = 10;
const NUMBER_KEYS = 9;

export class Votes {
    /**
     * @param {ScreenPayload} data
     * @param {boolean} wantsAll Whether the rows on which all parsers agree are asked for.
     * @param {VoteListener} listener
     */
    constructor(data, wantsAll, listener) {
        this.data = data;
        this.listener = listener;
        this.lines = new Map(data.rows.map(row => [row.key, this.line(row)]));
        this.head = head(data.voters);
        this.table = make("table", {}, this.head, make("tbody", {}, ...this.lines.values()));
        this.body = make("div", { className: "body votes" }, this.table);
        this.reasons = make("div", { className: "why", role: "status" });
        this.allRows = make("input", { type: "checkbox", checked: wantsAll });
        this.allRows.addEventListener("change", () => this.filter());
        this.disputed = data.rows.filter(row => row.is_disputed).length;
        const heading = [
            make("b", {}, "Votes"),
            make("span", { className: "gap" }, `${this.disputed} of ${data.rows.length} disputed`),
            make("label", {}, this.allRows, " All rows"),
        ];
        this.foot = make("div", { className: "foot" }, this.reasons);
        this.element = pane("votes", heading, this.body, this.foot);
        this.filter();
    }

    get showsAll() {
        return this.allRows.checked || this.disputed === 0;
    }

    get visibleRows() {
        return this.data.rows.filter(row => this.showsAll || row.is_disputed || row.is_ruled);
    }

    filter() {
        this.table.classList.toggle("all", this.showsAll);
    }

    /** @param {Row} row */
    line(row) {
        const cells = row.cells.map((cell, at) => {
            if (!cell) return make("td");
            return this.cell(row, cell.text || NOTHING, cell.is_kept, this.data.voters[at].name);
        });
        const none = row.is_root ? make("td") : this.cell(row, NOTHING, row.is_left_out, null);
        const line = make("tr", {}, make("th", { dir: "auto" }, row.name), ...cells, none);
        line.classList.add(row.is_disputed ? "disputed" : "agreed");
        line.classList.toggle("ruled", row.is_ruled);
        line.addEventListener("click", () => this.listener.select(row.key));
        return line;
    }

    /**
     * @param {Row} row
     * @param {string} text
     * @param {boolean} isKept
     * @param {string | null} parser
     */
    cell(row, text, isKept, parser) {
        const rule = () => this.listener.rule(row, parser);
        const content = this.data.offers.may_rule
            ? button(text, rule, { tabIndex: -1, title: `Rule for ${text}` })
            : make("span", {}, text);
        return make("td", { className: isKept ? "won" : "lost" }, content);
    }

    /** @param {Row | null} row */
    light(row) {
        this.table.querySelector(".chosen")?.classList.remove("chosen");
        const texts = row ? row.reasons : this.data.hints;
        this.reasons.replaceChildren(...texts.map(text => make("p", { dir: "auto" }, text)));
        const line = row && this.lines.get(row.key);
        if (!row || !line) return;
        if (!this.visibleRows.includes(row)) {
            this.allRows.checked = true;
            this.filter();
        }
        line.classList.add("chosen");
        const least = line.offsetTop + line.offsetHeight - this.body.clientHeight;
        const most = line.offsetTop - this.head.offsetHeight;
        this.body.scrollTop = Math.min(Math.max(this.body.scrollTop, least), most);
    }
}

/** @param {Voter[]} voters */
function head(voters) {
    const headings = voters.map((voter, at) => {
        const name = make("span", {}, voter.name);
        name.classList.toggle("long", voter.name.length > LONG_NAME);
        const hasKey = at < NUMBER_KEYS && !voter.abstains;
        const key = hasKey ? make("kbd", {}, String(at + 1)) : null;
        const detail = make("small", {}, key, voter.detail);
        detail.classList.toggle("abstains", voter.abstains);
        return make("th", { title: voter.reason }, name, detail);
    });
    const none = make("th", {}, "None", make("small", {}, make("kbd", {}, "0")));
    return make("thead", {}, make("tr", {}, make("th", {}, "Item"), ...headings, none));
}
