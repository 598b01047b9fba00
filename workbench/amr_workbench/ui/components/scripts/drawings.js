// Two drawings that pan and zoom together.

import { shape } from "./elements.js";
import { centreOf, contains, union } from "./geometry.js";
import { lightParts, markEnds, putOut } from "./lighting.js";
import { drawSketch } from "./sketch.js";

/** @import { Box } from "./geometry.js" */
/** @import { Drawings, Point, Row } from "./payloads.js" */
/** @typedef {{ x: number, y: number, scale: number }} Camera Where a pane has the origin. */

// At this scale the smallest text, that of a role, is over 9 pixels high.
const READABLE_SCALE = 0.85;
const SMALLEST_SCALE = 0.02;
const LARGEST_SCALE = 4;
const LARGEST_FITTED_SCALE = 1.3;
const MARGIN = 16;
const WHEEL_PIXELS = 400;

export class DrawingPair {
    /** @param {Drawings} drawings The server has escaped all text in their markup. */
    constructor(drawings) {
        this.drawings = drawings;
        this.stages = drawings.markup.map((markup) => {
            const stage = shape("g");
            stage.innerHTML = markup;
            return stage;
        });
        this.elements = this.stages.map(stage => shape("svg", { class: "drawing" }, stage));
        /** @type {Camera[]} One for each side. They differ only to show two distant roots. */
        this.cameras = this.stages.map(() => ({ x: 0, y: 0, scale: 1 }));
        this.wasDragged = false;
        for (const svg of this.elements) this.listen(svg);
    }

    /** @param {SVGSVGElement} svg */
    listen(svg) {
        svg.addEventListener("wheel", (event) => {
            event.preventDefault();
            const { left, top } = svg.getBoundingClientRect();
            const pointer = { x: event.clientX - left, y: event.clientY - top };
            this.zoom(Math.exp(-event.deltaY / WHEEL_PIXELS), pointer);
        }, { passive: false });
        svg.addEventListener("pointerdown", () => {
            this.wasDragged = false;
        });
        svg.addEventListener("pointermove", (event) => {
            const hasMoved = event.movementX !== 0 || event.movementY !== 0;
            if (!event.buttons || !hasMoved) return;
            this.wasDragged = true;
            svg.setPointerCapture(event.pointerId);
            this.pan(event.movementX, event.movementY);
        });
        svg.addEventListener("dblclick", () => this.fit());
    }

    /** The size of a pane, in pixels. */
    get room() {
        const body = this.elements[0].parentElement;
        return { width: body?.clientWidth || 1, height: body?.clientHeight || 1 };
    }

    /** The scale at which all of a drawing is in view. */
    get wholeScale() {
        const { room, drawings } = this;
        const across = (room.width - MARGIN) / drawings.width;
        const down = (room.height - MARGIN) / drawings.height;
        return Math.max(Math.min(across, down, LARGEST_FITTED_SCALE), SMALLEST_SCALE);
    }

    /** @param {Camera[]} cameras */
    look(cameras) {
        this.cameras = cameras;
        cameras.forEach(({ x, y, scale }, side) => {
            this.stages[side].setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
        });
    }

    /**
     * @param {Point} centre
     * @param {number} scale
     * @returns {Camera}
     */
    cameraOn(centre, scale) {
        const { width, height } = this.room;
        return { x: width / 2 - centre.x * scale, y: height / 2 - centre.y * scale, scale };
    }

    fit() {
        const middle = { x: this.drawings.width / 2, y: this.drawings.height / 2 };
        this.look(this.stages.map(() => this.cameraOn(middle, this.wholeScale)));
    }

    /**
     * @param {number} right
     * @param {number} down
     */
    pan(right, down) {
        this.look(this.cameras.map(({ x, y, scale }) => ({ x: x + right, y: y + down, scale })));
    }

    /**
     * @param {number} factor
     * @param {Point} fixed The point of the pane that stays where it is.
     */
    zoom(factor, fixed = { x: this.room.width / 2, y: this.room.height / 2 }) {
        this.look(this.cameras.map((camera) => {
            const scale = Math.min(Math.max(camera.scale * factor, SMALLEST_SCALE), LARGEST_SCALE);
            const ratio = scale / camera.scale;
            const x = fixed.x - (fixed.x - camera.x) * ratio;
            const y = fixed.y - (fixed.y - camera.y) * ratio;
            return { x, y, scale };
        }));
    }

    /**
     * Lights up a row's item on both sides. Where a graph lacks it, a ghost stands in its place.
     * @param {Row | null} row
     */
    light(row) {
        this.stages.forEach(putOut);
        if (!row) return;
        const found = this.stages.map(stage => lightParts(stage, row));
        // The layout keeps room on both sides for whatever one of them has.
        const originals = found.flat();
        if (!originals.length) {
            const labels = this.stages.flatMap(stage => boxesOf(stage, "rect, text"));
            originals.push(drawSketch(row.sketch, this.drawings.centres, labels));
            for (const stage of this.stages) markEnds(stage, row.sketch);
        }
        this.stages.forEach((stage, side) => {
            if (found[side].length) return;
            const copies = originals.map(part => part.cloneNode(true));
            stage.append(shape("g", { "class": "ghost", "text-anchor": "middle" }, ...copies));
        });
        this.reveal();
    }

    /** Brings what is lit into view, at a scale that can be read. */
    reveal() {
        const parts = this.stages.flatMap(stage => boxesOf(stage, ".lit"));
        if (!parts.length || this.isInPlainView(union(parts))) return;
        const scale = Math.max(this.cameras[0].scale, READABLE_SCALE);
        const labels = this.stages.map(stage => boxesOf(stage, ".lit text"));
        // Of a long edge only the role may fit.
        for (const box of [union(parts), union(labels.flat())]) {
            const camera = this.cameraOn(centreOf(box), scale);
            if (contains(this.viewOf(camera), box)) {
                this.look(this.stages.map(() => camera));
                return;
            }
        }
        const firstLabels = labels.map(own => own[0] ?? parts[0]);
        this.look(firstLabels.map(label => this.cameraOn(centreOf(label), scale)));
    }

    /** @param {Box} box */
    isInPlainView(box) {
        const [one, other] = this.cameras;
        const areTogether = one.x === other.x && one.y === other.y;
        return areTogether && one.scale >= READABLE_SCALE && contains(this.viewOf(one), box);
    }

    /**
     * The part of the drawing that a camera shows.
     * @param {Camera} camera
     * @returns {Box}
     */
    viewOf({ x, y, scale }) {
        const { width, height } = this.room;
        return { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
    }
}

/**
 * @param {SVGGElement} stage
 * @param {string} selector
 * @returns {Box[]} None for a drawing that is not on the page, as behind the editor.
 */
function boxesOf(stage, selector) {
    if (!stage.isConnected) return [];
    const parts = [...stage.querySelectorAll(selector)];
    return parts.filter(part => part instanceof SVGGraphicsElement).map(part => part.getBBox());
}
