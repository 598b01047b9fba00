// Decides which key presses are meant for the sentence screen.

import { isCovered, restingPicker } from "./streamlit.js";

const TAKES_KEYS = "input:not([type=checkbox]), textarea, [role=slider], [role=listbox]";

/**
 * @param {KeyboardEvent} event
 * @returns {string | null} The key in lower case, unless it is meant for something else.
 */
export function keyForScreen(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || isCovered()) return null;
    const key = event.key.toLowerCase();
    const picker = restingPicker();
    if (picker && (key === "arrowleft" || key === "arrowright")) {
        picker.blur();
        return key;
    }
    const [target] = event.composedPath();
    const isTyping = target instanceof Element && target.closest(TAKES_KEYS) !== null;
    return isTyping ? null : key;
}
