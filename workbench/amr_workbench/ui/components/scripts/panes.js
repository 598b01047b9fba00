// Two graphs that pan, zoom and scroll together, as drawings or as outlines.

const READABLE = 0.55, COMFORTABLE = 0.85, LARGEST = 1.3, SVG = "http://www.w3.org/2000/svg";

function shape(tag, attributes, ...children) {
    const element = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
}

class Panes {
    // `graphs` comes from `ui.drawings`, which has escaped all text in its markup.
    constructor(graphs, onPick = () => {}) {
        this.graphs = graphs;
        this.stages = graphs.outlines.map((_, side) => {
            const stage = shape("g", {});
            stage.innerHTML = graphs.drawings?.[side] ?? "";
            return stage;
        });
        this.outlines = graphs.outlines.map(innerHTML => make("div", { className: "outline", innerHTML }));
        this.bodies = this.stages.map((stage, side) => {
            const svg = shape("svg", { class: "drawing" }, stage);
            const body = make("div", { className: "body" }, svg, this.outlines[side]);
            body.onclick = event => {
                const part = event.target.closest(".part");
                if (part && !this.wasDragged) onPick(part.dataset.item);
            };
            this.listen(svg);
            this.outlines[side].onscroll = ({ target }) => this.outlines.forEach(other => {
                if (other !== target && other.scrollTop !== target.scrollTop) other.scrollTop = target.scrollTop;
            });
            return body;
        });
    }

    listen(svg) {
        svg.onwheel = event => {
            event.preventDefault();
            const { left, top } = svg.getBoundingClientRect();
            this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
        };
        svg.onpointerdown = () => { this.wasDragged = false; };
        svg.onpointermove = event => {
            if (!event.buttons || !(event.movementX || event.movementY)) return;
            this.wasDragged = true;
            svg.setPointerCapture(event.pointerId);
            this.look({ ...this.view, x: this.view.x + event.movementX, y: this.view.y + event.movementY });
        };
        svg.ondblclick = () => this.fit();
    }

    get room() {
        const body = this.bodies.find(each => each.clientWidth) ?? this.bodies[0];
        return [body.clientWidth || 1, body.clientHeight || 1];
    }

    get wholeScale() {
        const [width, height] = this.graphs.size, [wide, high] = this.room;
        return Math.min((wide - 16) / width, (high - 16) / height, LARGEST);
    }

    // With no choice, a graph that is too small to read whole is an outline.
    choose(kind) {
        this.isOutline = !this.graphs.drawings || (kind ? kind === "outline" : this.wholeScale < READABLE);
        this.bodies.forEach(body => { body.dataset.shows = this.isOutline ? "outline" : "drawing"; });
    }

    look(view) {
        this.view = view;
        const transform = `translate(${view.x} ${view.y}) scale(${view.scale})`;
        this.stages.forEach(stage => stage.setAttribute("transform", transform));
    }

    centre(x, y, scale) {
        const [wide, high] = this.room;
        this.look({ x: wide / 2 - x * scale, y: high / 2 - y * scale, scale });
    }

    fit() {
        this.centre(this.graphs.size[0] / 2, this.graphs.size[1] / 2, Math.max(this.wholeScale, 0.02));
    }

    zoom(factor, x = this.room[0] / 2, y = this.room[1] / 2) {
        const scale = Math.min(Math.max(this.view.scale * factor, 0.02), 4), ratio = scale / this.view.scale;
        this.look({ x: x - (x - this.view.x) * ratio, y: y - (y - this.view.y) * ratio, scale });
    }

    // Lights up a row's item in both panes. Where a graph lacks it, a ghost stands in its place.
    light(row) {
        for (const body of this.bodies) {
            body.querySelectorAll(".ghost").forEach(each => each.remove());
            body.querySelectorAll(".lit").forEach(each => each.classList.remove("lit"));
        }
        if (!row) return;
        const selector = row.key.startsWith("-1_") ? ".root" : `[data-item="${CSS.escape(row.key)}"]`;
        const found = (this.isOutline ? this.outlines : this.stages).map(each => [...each.querySelectorAll(selector)]);
        found.flat().forEach(part => part.classList.add("lit"));
        if (this.isOutline) this.lightLine(row, found.flat()[0]);
        else this.lightShapes(row, found);
    }

    lightLine(row, part) {
        const near = `[data-item="${row.ends.map(end => end.near).map(slot => `${slot}_/_${slot}`)[0]}"]`;
        const lines = part ? [part.parentElement] : this.outlines.map(outline => {
            const above = outline.querySelector(near)?.parentElement ?? outline.firstChild;
            const line = make("div", { className: "ghost" }, make("span", { className: "lit" }, row.ghost));
            line.style.setProperty("--depth", +above.style.getPropertyValue("--depth") + 1);
            above.after(line);
            return line;
        });
        const outline = lines[0].parentElement, top = lines[0].offsetTop;
        const isHidden = top < outline.scrollTop || top + 24 > outline.scrollTop + outline.clientHeight;
        if (isHidden) this.outlines.forEach(each => { each.scrollTop = top - outline.clientHeight / 2; });
    }

    lightShapes(row, found) {
        const parts = found.flat();
        this.stages.forEach((stage, side) => {
            if (found[side].length) return;
            const copies = parts.length ? parts.map(part => part.cloneNode(true)) : [this.ghost(row)];
            stage.append(shape("g", { class: "ghost", "text-anchor": "middle" }, ...copies));
        });
        const shown = this.stages.flatMap(stage => [...stage.querySelectorAll(".lit")]);
        const boxes = shown.map(part => part.getBBox()).filter(box => box.width);
        if (boxes.length) this.reveal(boxes);
    }

    // An end that neither graph has stands beside the nearest node that one of them has.
    ghost(row) {
        const points = row.ends.map((end, at) => {
            const [x, y] = this.graphs.centres[end.near];
            return end.label ? [x + 55 + 45 * at, y + 34 + 40 * at] : [x, y];
        });
        const label = ([x, y], text, rx) => {
            const width = 7.5 * text.length + 14;
            return [shape("rect", { x: x - width / 2, y: y - 11, width, height: 22, rx }), shape("text", { x, y: y + 4 }, text)];
        };
        const parts = row.ends.flatMap((end, at) => end.label ? label(points[at], end.label, 9) : []);
        const [from, to] = points.length > 1 ? points : [this.graphs.centres[row.ends[0].near], points[0]];
        const bend = [(from[0] + to[0]) / 2 + 30, (from[1] + to[1]) / 2 + 20];
        const middle = [(from[0] + 2 * bend[0] + to[0]) / 4, (from[1] + 2 * bend[1] + to[1]) / 4];
        const role = row.role ? label(middle, row.role, 0) : [];
        return shape("g", { class: "lit loose" }, shape("path", { d: `M${from}Q${bend} ${to}` }), ...role, ...parts);
    }

    reveal(boxes) {
        const [left, top] = [Math.min(...boxes.map(b => b.x)), Math.min(...boxes.map(b => b.y))];
        const right = Math.max(...boxes.map(b => b.x + b.width)), bottom = Math.max(...boxes.map(b => b.y + b.height));
        const [wide, high] = this.room, { x, y, scale } = this.view;
        const isInView = x + left * scale >= 0 && x + right * scale <= wide && y + top * scale >= 0 && y + bottom * scale <= high;
        if (isInView && scale >= READABLE) return;
        const wanted = scale < READABLE ? COMFORTABLE : scale;
        const fitting = Math.min(wanted, (wide - 24) / (right - left), (high - 24) / (bottom - top));
        this.centre((left + right) / 2, (top + bottom) / 2, fitting);
    }

    controls(onChoice) {
        const tool = (text, title, action) => make("button", { title, ariaLabel: title, onclick: action }, text);
        const other = this.isOutline ? "drawing" : "outline";
        return make("span", { className: "tools" },
            !this.isOutline && [tool("\u2212", "Zoom out", () => this.zoom(0.8)), tool("+", "Zoom in", () => this.zoom(1.25)), tool("Fit", "Fit", () => this.fit())],
            this.graphs.drawings && tool(this.isOutline ? "Drawing" : "Outline", `Show the ${other}`, () => onChoice(other)));
    }
}

function pane(side, heading, body, ...below) {
    return make("section", { className: "pane", dataset: { side } }, make("header", {}, heading), body, ...below);
}
