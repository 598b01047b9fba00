// All that the components know of the Streamlit page around them.

/**
 * What Streamlit calls a component with, at first and whenever its payload changes.
 * @template Payload, Sent
 * @typedef {object} Mounting
 * @property {Payload} data
 * @property {ShadowRoot} parentElement
 * @property {(name: "event", value: Sent) => void} setTriggerValue
 */

/** @param {string} name */
function part(name) {
    return document.querySelector(`[data-testid=${name}]`);
}

export function isConnected() {
    return part("stApp")?.getAttribute("data-test-connection-state") === "CONNECTED";
}

/** Whether the server has finished all that it was asked to do. */
export function isIdle() {
    return part("stApp")?.getAttribute("data-test-script-state") === "notRunning";
}

export function pageContents() {
    return part("stMainBlockContainer") ?? document.body;
}

export function pageScroll() {
    return part("stMain")?.scrollTop ?? 0;
}

/** Whether a window or a popover lies over the page. */
export function isCovered() {
    return document.querySelector("[role=dialog]") !== null;
}

/** The drop-down list that has the focus although it is closed, as it does after a choice. */
export function restingPicker() {
    const focused = document.activeElement;
    const isResting = focused?.matches("[role=combobox]:not([aria-expanded=true])");
    return isResting && focused instanceof HTMLElement ? focused : null;
}

/**
 * Changes the address without a trip to the server, and without a step for Back.
 * @param {string} name
 * @param {string | null} value
 */
export function noteInAddress(name, value) {
    const address = new URL(location.href);
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
    if (address.href !== location.href) history.replaceState(history.state, "", address);
}
