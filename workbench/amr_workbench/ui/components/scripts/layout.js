// Draws one payload of the sentence screen: the sentence, two graphs and the votes between them.

import { Editor } from "./editor.js";
import { button, make, pane } from "./elements.js";
import { Panes } from "./panes.js";
import { revealChosenTab, tabStrip } from "./tabs.js";
import { toolbar } from "./toolbar.js";
import { Votes } from "./votes.js";

/** @import { EditorListener } from "./editor.js" */
/** @import { GraphsAs, Notice, Pane, Row, ScreenPayload } from "./payloads.js" */
/** @import { ToolbarListener } from "./toolbar.js" */
/** @import { VoteListener } from "./votes.js" */
/** @typedef {EditorListener & ToolbarListener & VoteListener} Listener */

const LONG_SENTENCE = 160;
// A shorter stem marks only the word that it spells.
const STEM_LENGTH = 4;
const GRAPHS_AS = "graphs as";

export class Layout {
    /**
     * @param {ScreenPayload} data
     * @param {Listener} listener
     * @param {object} choices
     * @param {boolean | null} choices.isEditing Null opens the editor if it has a draft.
     * @param {boolean} choices.wantsAllRows
     */
    constructor(data, listener, { isEditing, wantsAllRows }) {
        this.data = data;
        /** @type {Row | null} */
        this.row = null;
        this.panes = new Panes(data.graphs, listener.select);
        this.votes = new Votes(data, wantsAllRows, listener);
        this.editor = new Editor(data.sentence_key, data.penman, listener);
        this.isEditing = isEditing ?? this.editor.isChanged;
        this.tabs = tabStrip(data.tabs, key => listener.move({ kind: "tab", key }));
        this.tools = make("span", { className: "tools" });
        this.sentence = make("p", { className: "sentence", dir: "auto" }, data.text);
        this.sentence.classList.toggle("long", data.text.length > LONG_SENTENCE);
        const editor = { isOpen: this.isEditing, hasDraft: this.editor.isChanged };
        this.elements = [
            toolbar(data, editor, listener),
            this.sentence,
            ...data.notices.map(notice),
            make("main", {}, this.leftPane(listener), this.votes.element, this.rightPane()),
        ];
    }

    /** @param {Listener} listener */
    leftPane(listener) {
        const { left, offers } = this.data;
        const below = footer(left);
        if (offers.may_use_left) {
            below.append(button("Use this graph", () => listener.decide({ kind: "use" })));
        }
        return pane("0", [make("b", {}, left.title), this.tabs], this.panes.bodies[0], below);
    }

    rightPane() {
        const { right } = this.data;
        if (this.isEditing) {
            return pane("1", [make("b", {}, "Editing, not saved yet")], this.editor.element);
        }
        const title = make("b", { className: "gap", title: right.title }, right.title);
        return pane("1", [title, this.tools], this.panes.bodies[1], footer(right));
    }

    /** Does what depends on the size of the panes, once they are on the page. */
    arrange() {
        this.panes.showAs(preferredGraphs());
        this.tools.replaceChildren(...this.panes.tools(() => this.switchGraphs()));
        this.panes.light(this.row);
        revealChosenTab(this.tabs);
    }

    switchGraphs() {
        const wanted = this.panes.alternative;
        // Choosing what would have been chosen anyway goes back to choosing by size.
        if (wanted === this.panes.suitable) localStorage.removeItem(GRAPHS_AS);
        else localStorage.setItem(GRAPHS_AS, wanted);
        this.arrange();
    }

    /** @param {string | null} key */
    select(key) {
        this.row = this.data.rows.find(row => row.key === key) ?? null;
        this.sentence.replaceChildren(...markedWords(this.data.text, this.row?.stems ?? []));
        this.votes.light(this.row);
        this.panes.light(this.row);
    }
}

/** @param {Notice} shown */
export function notice({ tone, text }) {
    return make("p", { className: `notice ${tone}`, role: "alert", dir: "auto" }, text);
}

/** @returns {GraphsAs | null} */
function preferredGraphs() {
    const stored = localStorage.getItem(GRAPHS_AS);
    return stored === "drawing" || stored === "outline" ? stored : null;
}

/** @param {Pane} words */
function footer({ figures, flaws }) {
    const warning = flaws.length ? `\u26a0 ${flaws.join("; ")}` : "";
    const flawed = make("span", { className: "flaws", title: flaws.join("\n") }, warning);
    return make("footer", {}, make("span", {}, figures), flawed);
}

/**
 * @param {string} text
 * @param {string[]} stems
 */
function markedWords(text, stems) {
    return text.split(/([\p{L}\p{N}\p{M}]+)/u).map((piece) => {
        const word = piece.toLowerCase();
        const isMeant = stems.some((stem) => {
            return stem.length < STEM_LENGTH ? word === stem : word.startsWith(stem);
        });
        return isMeant ? make("mark", {}, piece) : piece;
    });
}
