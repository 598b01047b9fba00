// The component for one graph, or two side by side, outside the sentence screen.

import { freshRoot, make, pane } from "./elements.js";
import { Panes } from "./panes.js";

/** @import { GraphsAs, PairPayload } from "./payloads.js" */
/** @import { Mounting } from "./streamlit.js" */

/** @param {Mounting<PairPayload, never>} mounting */
export default function showPair({ data, parentElement }) {
    const panes = new Panes(data.graphs);
    const tools = make("span", { className: "tools" });
    const framed = data.titles.map((title, side) => {
        const isLast = side === data.titles.length - 1;
        const heading = [make("b", {}, title), isLast ? tools : null];
        return pane(String(side), heading, panes.bodies[side]);
    });
    freshRoot(parentElement, "pair").append(...framed);

    /** @param {GraphsAs | null} wanted */
    function showAs(wanted) {
        panes.showAs(wanted);
        tools.replaceChildren(...panes.tools(() => showAs(panes.alternative)));
    }

    // Sizes are known only once the page has laid the panes out.
    requestAnimationFrame(() => showAs(data.shown_as));
}
