// Two graphs side by side, as drawings or as outlines.

import { DrawingPair } from "./drawings.js";
import { make } from "./elements.js";
import { OutlinePair } from "./outlines.js";

/** @import { Graphs, GraphsAs, Row } from "./payloads.js" */

// Unless the user has chosen, a drawing that would have to shrink further is an outline.
const SMALLEST_USEFUL_SCALE = 0.55;
const ZOOM_STEP = 1.25;

export class Panes {
    /**
     * @param {Graphs} graphs
     * @param {(item: string) => void} [onPick] Hears of a click on a node or an edge.
     */
    constructor(graphs, onPick) {
        this.drawings = graphs.drawings && new DrawingPair(graphs.drawings);
        this.outlines = new OutlinePair(graphs.outlines);
        /** @type {GraphsAs} */
        this.shownAs = "outline";
        this.bodies = this.outlines.elements.map((outline, side) => {
            const drawing = this.drawings?.elements[side] ?? null;
            const body = make("div", { className: "body" }, drawing, outline);
            body.addEventListener("click", ({ target }) => {
                const part = target instanceof Element ? target.closest(".part") : null;
                const item = part?.getAttribute("data-item");
                const endsDrag = this.shownAs === "drawing" && this.drawings?.wasDragged;
                if (item && !endsDrag) onPick?.(item);
            });
            return body;
        });
    }

    /** @returns {GraphsAs} What suits the size of the graphs, once the panes are on the page. */
    get suitable() {
        const fits = this.drawings && this.drawings.wholeScale >= SMALLEST_USEFUL_SCALE;
        return fits ? "drawing" : "outline";
    }

    /** @returns {GraphsAs} */
    get alternative() {
        return this.shownAs === "drawing" ? "outline" : "drawing";
    }

    /** @param {GraphsAs | null} wanted */
    showAs(wanted) {
        this.shownAs = this.drawings ? wanted ?? this.suitable : "outline";
        for (const body of this.bodies) body.dataset.shows = this.shownAs;
        this.drawings?.fit();
    }

    /**
     * Keeps the user's pan and zoom, if the layout is still the same.
     * @param {Panes} earlier
     */
    lookLike(earlier) {
        if (!this.drawings || !earlier.drawings) return;
        const now = this.drawings.drawings;
        const then = earlier.drawings.drawings;
        if (now.width === then.width && now.height === then.height) {
            this.drawings.look(earlier.drawings.cameras);
        }
    }

    /** @param {Row | null} row */
    light(row) {
        if (this.shownAs === "drawing") this.drawings?.light(row);
        else this.outlines.light(row);
    }

    /**
     * The buttons that zoom, and that switch between drawing and outline.
     * @param {() => void} onSwitch
     */
    tools(onSwitch) {
        const { drawings } = this;
        if (!drawings) return [];
        if (this.shownAs === "outline") return [tool("Drawing", "Show the drawing", onSwitch)];
        return [
            tool("\u2212", "Zoom out", () => drawings.zoom(1 / ZOOM_STEP)),
            tool("+", "Zoom in", () => drawings.zoom(ZOOM_STEP)),
            tool("Fit", "Fit", () => drawings.fit()),
            tool("Outline", "Show the outline", onSwitch),
        ];
    }
}

/**
 * @param {string} text
 * @param {string} title
 * @param {() => void} onclick
 */
function tool(text, title, onclick) {
    return make("button", { title, ariaLabel: title, onclick }, text);
}
