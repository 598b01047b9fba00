// The buttons above the sentence.

import { button, make } from "./elements.js";

/** @import { Decision, Move, ScreenPayload } from "./payloads.js" */

/**
 * @typedef {object} ToolbarListener
 * @property {(by: number) => void} step
 * @property {(move: Move) => void} move
 * @property {(decision: Decision) => void} decide
 * @property {() => void} accept
 * @property {() => void} toggleEditor
 */

/**
 * @param {ScreenPayload} data
 * @param {{ isOpen: boolean, hasDraft: boolean }} editor
 * @param {ToolbarListener} listener
 */
export function toolbar({ place, offers, facts }, editor, listener) {
    const back = place.has_list
        ? button("Back to the list", () => listener.move({ kind: "list" }))
        : null;
    // Unlike a decision, a step counts every click of a double click.
    const previous = make("button", { disabled: !place.has_previous }, "Previous");
    previous.addEventListener("click", () => listener.step(-1));
    const next = make("button", { disabled: !place.has_next }, place.is_asking ? "Skip" : "Next");
    next.addEventListener("click", () => listener.step(1));

    const number = make("input", { type: "number", ariaLabel: "Sentence number" });
    Object.assign(number, { min: 1, max: place.sentences, value: place.number });
    number.addEventListener("change", () => listener.move({ kind: "jump", number: number.value }));

    const accept = button(offers.accept ?? "Accept", listener.accept, { className: "primary" });
    accept.disabled = offers.accept === null && !editor.isOpen;
    const edit = button(editor.hasDraft ? "Edit the draft" : "Edit", listener.toggleEditor);
    const undo = button("Undo", () => listener.decide({ kind: "undo" }), hinted(offers.undo));
    const redo = button("Redo", () => listener.decide({ kind: "redo" }), hinted(offers.redo));

    const parts = [
        back,
        withKey(previous, "\u2190"),
        withKey(next, "\u2192"),
        number,
        make("span", { className: "facts", title: facts }, facts),
        withKey(accept, "A"),
        withKey(edit, "E"),
        withKey(undo, "U"),
        withKey(redo, "R"),
    ];
    return make("nav", {}, ...parts);
}

/** @param {string | null} hint Null where there is nothing for the button to do. */
function hinted(hint) {
    return { disabled: hint === null, title: hint ?? "" };
}

/**
 * @param {HTMLButtonElement} element
 * @param {string} key
 */
function withKey(element, key) {
    element.append(make("kbd", { ariaHidden: "true" }, key));
    return element;
}
