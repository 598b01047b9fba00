// The buttons that choose the graph in the left pane.

import { button, make } from "./elements.js";

/** @import { Tab } from "./payloads.js" */

// A shared beginning is left out if it is longer than this, and enough of each name remains.
const LONG_BEGINNING = 8;
const SHORTEST_REST = 4;

/**
 * @param {Tab[]} tabs
 * @param {(key: string) => void} choose
 */
export function tabStrip(tabs, choose) {
    const shared = sharedBeginning(tabs.map(tab => tab.text));
    const buttons = tabs.map(({ key, text, is_chosen }) => {
        const label = shared ? `\u2026${text.slice(shared.length)}` : text;
        return button(label, () => choose(key), {
            className: is_chosen ? "tab chosen" : "tab",
            role: "tab",
            ariaSelected: String(is_chosen),
            title: text,
        });
    });
    return make("span", { className: "tabs", role: "tablist" }, ...buttons);
}

/**
 * Scrolls the chosen tab to the middle of a strip that is on the page.
 * @param {HTMLElement} strip
 */
export function revealChosenTab(strip) {
    const chosen = strip.querySelector(".chosen");
    if (!(chosen instanceof HTMLElement)) return;
    strip.scrollLeft = chosen.offsetLeft - (strip.clientWidth - chosen.offsetWidth) / 2;
}

/**
 * What long names such as "amrbart-large-seed-1" have in common, up to a separator.
 * @param {string[]} names
 */
function sharedBeginning(names) {
    if (names.length < 2) return "";
    const separators = [...names[0].matchAll(/[-_.]/g)];
    const beginnings = separators.map(found => names[0].slice(0, found.index + 1));
    const shared = beginnings.filter(beginning => names.every((name) => {
        return name.startsWith(beginning) && name.length >= beginning.length + SHORTEST_REST;
    }));
    return shared.findLast(beginning => beginning.length > LONG_BEGINNING) ?? "";
}
