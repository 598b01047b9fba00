// Two graphs as indented text, whose matching lines are level and scroll together.

import { make } from "./elements.js";
import { itemSelector, lightParts, putOut } from "./lighting.js";

/** @import { Row, Sketch } from "./payloads.js" */

export class OutlinePair {
    /** @param {string[]} markup For each side. The server has escaped all text in it. */
    constructor(markup) {
        this.elements = markup.map(innerHTML => make("div", { className: "outline", innerHTML }));
        for (const outline of this.elements) {
            outline.addEventListener("scroll", () => this.scrollTo(outline.scrollTop));
        }
    }

    /** @param {number} top */
    scrollTo(top) {
        for (const outline of this.elements) {
            if (outline.scrollTop !== top) outline.scrollTop = top;
        }
    }

    /** @param {Row | null} row */
    light(row) {
        this.elements.forEach(putOut);
        if (!row) return;
        const parts = this.elements.flatMap(outline => lightParts(outline, row));
        const lines = parts.length
            ? parts.map(part => part.parentElement)
            : this.elements.map(outline => addGhostLine(outline, row.sketch));
        if (lines[0]) this.reveal(lines[0]);
    }

    /** @param {HTMLElement} line */
    reveal(line) {
        const { scrollTop, clientHeight } = this.elements[0];
        const isAbove = line.offsetTop < scrollTop;
        const isBelow = line.offsetTop + line.offsetHeight > scrollTop + clientHeight;
        if (isAbove || isBelow) this.scrollTo(line.offsetTop - clientHeight / 2);
    }
}

/**
 * Adds a line for an item that neither graph has, under the nearest node that one of them has.
 * @param {HTMLElement} outline
 * @param {Sketch} sketch
 */
function addGhostLine(outline, sketch) {
    const line = make("div", { className: "ghost" });
    line.append(make("span", { className: "lit" }, sketch.line));
    const above = outline.querySelector(itemSelector(sketch.ends[0].near))?.parentElement;
    if (above) {
        const depth = Number(above.style.getPropertyValue("--depth"));
        line.style.setProperty("--depth", String(depth + 1));
        above.after(line);
    } else {
        outline.prepend(line);
    }
    return line;
}
