// Points and upright boxes, with y downwards.

/** @import { Point } from "./payloads.js" */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * @param {Point} centre
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
export function boxAround(centre, width, height) {
    return { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
}

/**
 * @param {Box} box
 * @returns {Point}
 */
export function centreOf(box) {
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * The smallest box that holds all of these.
 * @param {Box[]} boxes
 * @returns {Box}
 */
export function union(boxes) {
    const x = Math.min(...boxes.map(box => box.x));
    const y = Math.min(...boxes.map(box => box.y));
    const right = Math.max(...boxes.map(box => box.x + box.width));
    const bottom = Math.max(...boxes.map(box => box.y + box.height));
    return { x, y, width: right - x, height: bottom - y };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
export function overlap(one, other) {
    return one.x < other.x + other.width && other.x < one.x + one.width
        && one.y < other.y + other.height && other.y < one.y + one.height;
}

/**
 * @param {Box} outer
 * @param {Box} inner
 */
export function contains(outer, inner) {
    return outer.x <= inner.x && inner.x + inner.width <= outer.x + outer.width
        && outer.y <= inner.y && inner.y + inner.height <= outer.y + outer.height;
}

/**
 * The point that lies this share of the way from one point to another.
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
export function between(from, to, share) {
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function distance(from, to) {
    return Math.hypot(to.x - from.x, to.y - from.y);
}
