// Sketches an item that neither graph has, in room that the drawings leave free.

import { shape } from "./elements.js";
import { between, boxAround, centreOf, contains, distance, overlap } from "./geometry.js";

/** @import { Box } from "./geometry.js" */
/** @import { Point, Sketch } from "./payloads.js" */

const LABEL_HEIGHT = 22;
const LETTER_WIDTH = 7.5;
const LABEL_PADDING = 14;
const CLEARANCE = 4;
// Free places are sought on rings this far apart, and so many of the nearest are compared.
const SEARCH_STEP = 12;
const PLACES_COMPARED = 40;
// A line through a label is as bad as a detour of this length.
const CROSSING_COST = 60;
const LINE_STEP = 4;

/**
 * @param {Sketch} sketch
 * @param {Record<string, Point>} centres Of the nodes that are drawn.
 * @param {Box[]} labels The nodes and roles that are drawn, which stay uncovered.
 * @returns {SVGGElement}
 */
export function drawSketch(sketch, centres, labels) {
    const taken = [...labels];
    const group = shape("g", { class: "lit loose" });

    /**
     * @param {string} text
     * @param {Point} wanted
     * @param {Point[]} neighbours
     * @param {number} rounding Of the corners.
     */
    function addLabel(text, wanted, neighbours, rounding) {
        const width = LETTER_WIDTH * text.length + LABEL_PADDING;
        const centre = freePlace(width, wanted, neighbours, taken);
        const box = boxAround(centre, width, LABEL_HEIGHT);
        taken.push(box);
        group.append(
            shape("rect", { ...box, rx: rounding }),
            shape("text", { x: centre.x, y: centre.y + 4 }, text),
        );
        return centre;
    }

    const stops = sketch.ends.map((end) => {
        const near = centres[end.near];
        return end.label === null ? near : addLabel(end.label, near, [near], 9);
    });
    // A node alone is tied to the nearest one that is drawn.
    if (stops.length === 1) stops.unshift(centres[sketch.ends[0].near]);
    if (sketch.role !== null) {
        const [from, to] = stops;
        stops.splice(1, 0, addLabel(sketch.role, between(from, to, 0.5), [from, to], 0));
    }
    group.prepend(shape("path", { d: lineBehind(stops, taken) }));
    return group;
}

/**
 * The centre for a label: near to where it is wanted, and with clear lines to its neighbours.
 * @param {number} width
 * @param {Point} wanted
 * @param {Point[]} neighbours
 * @param {Box[]} taken
 */
function freePlace(width, wanted, neighbours, taken) {
    let best = { centre: wanted, cost: Infinity };
    let compared = 0;
    // A place costs at least its distance, so none further out than the best one's cost can win.
    for (let radius = 0; radius < best.cost && compared < PLACES_COMPARED; radius += SEARCH_STEP) {
        for (const centre of ring(wanted, radius)) {
            const room = boxAround(centre, width + 2 * CLEARANCE, LABEL_HEIGHT + 2 * CLEARANCE);
            if (taken.some(box => overlap(box, room))) continue;
            const crossed = neighbours.flatMap(neighbour => boxesOnLine(centre, neighbour, taken));
            const cost = radius + CROSSING_COST * crossed.length;
            if (cost < best.cost) best = { centre, cost };
            compared += 1;
        }
    }
    return best.centre;
}

/**
 * @param {Point} centre
 * @param {number} radius
 * @returns {Point[]}
 */
function ring(centre, radius) {
    const count = Math.max(Math.round(2 * Math.PI * radius / SEARCH_STEP), 1);
    return Array.from({ length: count }, (_, at) => {
        const angle = 2 * Math.PI * at / count;
        return { x: centre.x + radius * Math.sin(angle), y: centre.y + radius * Math.cos(angle) };
    });
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function pointsOnLine(from, to) {
    const steps = Math.max(Math.ceil(distance(from, to) / LINE_STEP), 1);
    return Array.from({ length: steps + 1 }, (_, step) => between(from, to, step / steps));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {Box[]} boxes
 */
function boxesOnLine(from, to, boxes) {
    const dots = pointsOnLine(from, to).map(point => boxAround(point, 0, 0));
    const middle = between(from, to, 0.5);
    const reach = distance(from, to) / 2;
    return boxes
        .filter(box => distance(centreOf(box), middle) < reach + box.width + box.height)
        .filter(box => dots.some(dot => contains(box, dot)));
}

/**
 * The path of a line through the stops, which breaks off wherever it meets a label.
 * @param {Point[]} stops
 * @param {Box[]} labels
 */
function lineBehind(stops, labels) {
    const points = stops.slice(1).flatMap((stop, at) => pointsOnLine(stops[at], stop));
    let path = "";
    let isPenDown = false;
    for (const point of points) {
        const dot = boxAround(point, LINE_STEP, LINE_STEP);
        const isClear = !labels.some(box => overlap(box, dot));
        if (isClear) path += `${isPenDown ? "L" : "M"}${point.x.toFixed(1)},${point.y.toFixed(1)}`;
        isPenDown = isClear;
    }
    return path;
}
