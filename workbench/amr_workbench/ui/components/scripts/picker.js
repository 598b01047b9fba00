// A table whose rows open on a click or Enter, and whose headers sort on the server.
export default function ({ data, parentElement, setTriggerValue }) {
    const root = rootIn(parentElement, "picker"), memory = `scroll ${data.memory}`;
    const header = data.columns.map(({ name, sort, arrow, kind }) => make("th", { className: kind },
        sort ? button(`${name} ${arrow}`.trim(), () => setTriggerValue("event", { sort })) : name));
    const rows = data.rows.map(([key, ...cells]) => {
        const open = () => setTriggerValue("event", { open: key });
        return make("tr", {
            tabIndex: 0,
            className: key === data.chosen ? "chosen" : "",
            onclick: open,
            onkeydown: event => {
                const beside = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
                if (event.key === "Enter") open();
                if (beside) { event.preventDefault(); event.target[beside]?.focus(); }
            },
        }, cells.map((cell, at) => make("td", { className: data.columns[at].kind, dir: "auto" }, cell)));
    });
    root.style.maxHeight = data.height;
    root.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, header)), make("tbody", {}, rows)));
    requestAnimationFrame(() => {
        root.scrollTop = +sessionStorage.getItem(memory);
        root.onscroll = () => root.clientHeight && sessionStorage.setItem(memory, root.scrollTop);
    });
}
