// Marks the parts of a drawing or an outline that stand for the chosen row.

/** @import { Row, Sketch } from "./payloads.js" */

/** @param {string} item */
export function itemSelector(item) {
    return `[data-item="${CSS.escape(item)}"]`;
}

/**
 * @param {Element} graph
 * @param {Row} row
 * @returns {Element[]} The parts that were lit: none, if this graph lacks the item.
 */
export function lightParts(graph, row) {
    const parts = [...graph.querySelectorAll(row.is_root ? ".root" : itemSelector(row.key))];
    for (const part of parts) part.classList.add("lit");
    return parts;
}

/**
 * Marks the nodes that a sketch is tied to, since its line breaks off at every label.
 * @param {Element} graph
 * @param {Sketch} sketch
 */
export function markEnds(graph, sketch) {
    for (const end of sketch.ends) {
        graph.querySelector(itemSelector(end.near))?.classList.add("end");
    }
}

/**
 * Also removes the ghosts, which stand in for an item that a graph lacks.
 * @param {Element} graph
 */
export function putOut(graph) {
    for (const ghost of graph.querySelectorAll(".ghost")) ghost.remove();
    for (const part of graph.querySelectorAll(".lit, .end")) part.classList.remove("lit", "end");
}
