// The component for a table whose rows open on a click or Enter, and whose headings sort.

import { button, freshRoot, make } from "./elements.js";

/** @import { PickerColumn, PickerEvent, PickerPayload, PickerRow } from "./payloads.js" */
/** @import { Mounting } from "./streamlit.js" */
/** @typedef {(event: PickerEvent) => void} Send */

/** @param {Mounting<PickerPayload, PickerEvent>} mounting */
export default function showPicker({ data, parentElement, setTriggerValue }) {
    /** @type {Send} */
    const send = event => setTriggerValue("event", event);
    const headings = data.columns.map(column => heading(column, send));
    const lines = data.rows.map(row => line(row, data, send));
    const head = make("thead", {}, make("tr", {}, ...headings));
    const root = freshRoot(parentElement, "picker");
    root.style.maxHeight = data.height;
    root.append(make("table", {}, head, make("tbody", {}, ...lines)));
    requestAnimationFrame(() => rememberScroll(root, `scroll ${data.memory}`));
}

/**
 * @param {PickerColumn} column
 * @param {Send} send
 */
function heading({ name, kind, sort, arrow }, send) {
    const askForOrder = () => send({ kind: "sort", order: sort });
    const content = sort ? button(`${name} ${arrow}`.trim(), askForOrder) : name;
    return make("th", { className: kind }, content);
}

/**
 * @param {PickerRow} row
 * @param {PickerPayload} data
 * @param {Send} send
 */
function line(row, data, send) {
    const cells = row.cells.map((text, at) => {
        return make("td", { className: data.columns[at].kind, dir: "auto" }, text);
    });
    const element = make("tr", { tabIndex: 0 }, ...cells);
    element.classList.toggle("chosen", row.key === data.chosen);
    const open = () => send({ kind: "open", key: row.key });
    element.addEventListener("click", open);
    element.addEventListener("keydown", (event) => {
        if (event.key === "Enter") open();
        if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
        event.preventDefault();
        const beside = event.key === "ArrowDown" ? element.nextSibling : element.previousSibling;
        if (beside instanceof HTMLElement) beside.focus();
    });
    return element;
}

/**
 * So that Back finds the list where it was left.
 * @param {HTMLElement} root
 * @param {string} key
 */
function rememberScroll(root, key) {
    root.scrollTop = Number(sessionStorage.getItem(key));
    root.addEventListener("scroll", () => {
        // A list that is being taken off the page scrolls to its top.
        if (root.clientHeight) sessionStorage.setItem(key, String(root.scrollTop));
    });
}
