// Penman with numbered lines. What is typed stays in the browser until it is saved or discarded.

import { button, make } from "./elements.js";

/**
 * @typedef {object} EditorListener
 * @property {() => void} save
 * @property {() => void} close
 */

/** @param {string} sentenceKey */
function draftKey(sentenceKey) {
    return `draft ${sentenceKey}`;
}

/**
 * Forgets a draft that has been stored, unless more was typed in the meantime.
 * @param {string} sentenceKey
 * @param {string} saved
 */
export function forgetSavedDraft(sentenceKey, saved) {
    const key = draftKey(sentenceKey);
    if (localStorage.getItem(key) === saved) localStorage.removeItem(key);
}

export class Editor {
    /**
     * @param {string} sentenceKey
     * @param {string} penman The graph on show, from which an edit starts.
     * @param {EditorListener} listener
     */
    constructor(sentenceKey, penman, listener) {
        this.key = draftKey(sentenceKey);
        this.penman = penman;
        this.numbers = make("pre", { ariaHidden: "true" });
        this.area = make("textarea", { ariaLabel: "Penman", spellcheck: false, wrap: "off" });
        this.area.value = localStorage.getItem(this.key) ?? penman;
        this.area.addEventListener("input", () => {
            if (this.isChanged) localStorage.setItem(this.key, this.text);
            else localStorage.removeItem(this.key);
            this.numberLines(null);
        });
        this.area.addEventListener("scroll", () => {
            this.numbers.scrollTop = this.area.scrollTop;
        });
        this.area.addEventListener("keydown", (event) => {
            if (event.key === "Escape") listener.close();
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) listener.save();
        });
        const discard = () => {
            localStorage.removeItem(this.key);
            listener.close();
        };
        const buttons = [
            button("Check and save", listener.save, { className: "primary" }),
            button("Close", listener.close),
            button("Discard the draft", discard),
        ];
        const sheet = make("div", {}, this.numbers, this.area);
        this.element = make("div", { className: "editor" }, sheet, make("footer", {}, ...buttons));
        this.numberLines(null);
    }

    get text() {
        return this.area.value;
    }

    get isChanged() {
        return this.text !== this.penman;
    }

    /** Where the user is typing, if they are. */
    get caret() {
        return this.area.matches(":focus") ? this.area.selectionStart : null;
    }

    /** @param {number} caret */
    focus(caret) {
        this.area.setSelectionRange(caret, caret);
        this.area.focus();
    }

    /** @param {number | null} faulty The line to mark, from 1. */
    numberLines(faulty) {
        const numbers = this.text.split("\n").flatMap((_, at) => {
            const number = String(at + 1);
            return ["\n", at + 1 === faulty ? make("mark", {}, number) : number];
        });
        this.numbers.replaceChildren(...numbers.slice(1));
    }

    /** @param {number} line From 1. */
    showFault(line) {
        this.numberLines(line);
        const above = this.text.split("\n").slice(0, line - 1);
        this.focus(above.reduce((length, text) => length + text.length + 1, 0));
    }
}
