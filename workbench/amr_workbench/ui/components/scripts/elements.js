// Builds elements. Strings become text, never markup.

const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Node | string | null} Child Null stands for a part that is left out. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.filter(child => child !== null));
    return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Array<Node | string>} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function shape(tag, attributes = {}, ...children) {
    const element = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    element.append(...children);
    return element;
}

/**
 * A button that ignores the second click of a double click.
 * @param {string} text
 * @param {() => void} action
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(text, action, properties = {}) {
    const element = make("button", properties, text);
    element.addEventListener("click", (event) => {
        if (event.detail < 2) action();
    });
    return element;
}

/**
 * A framed part of a component.
 * @param {string} side Which one it is: "0" or "1" for a graph, or "votes".
 * @param {Child[]} heading
 * @param {Child[]} contents
 */
export function pane(side, heading, ...contents) {
    const header = make("header", {}, ...heading);
    const element = make("section", { className: "pane" }, header, ...contents);
    element.dataset.side = side;
    return element;
}

/**
 * Gives a component a new, empty element in place of the one that it had.
 * @param {ParentNode} parent
 * @param {string} className
 */
export function freshRoot(parent, className) {
    parent.querySelector(`.${className}`)?.remove();
    return parent.appendChild(make("div", { className }));
}
