// One graph, or two side by side, outside the sentence screen.
export default function ({ data, parentElement }) {
    const root = rootIn(parentElement, "pair");
    const draw = kind => {
        const panes = new Panes(data.graphs);
        const shown = data.titles.map((title, side) => pane(side, make("b", {}, title), panes.bodies[side]));
        root.replaceChildren(...shown);
        // Sizes are known only once the page has laid the panes out.
        requestAnimationFrame(() => {
            panes.choose(kind);
            panes.fit();
            shown.at(-1).firstChild.append(panes.controls(draw));
        });
    };
    draw(data.kind);
}
