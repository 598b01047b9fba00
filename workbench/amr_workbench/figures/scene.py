"""One side of an overlay as lines, shapes and text, grouped by style."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from math import cos, hypot, pi, sin
from typing import NamedTuple

from amr_workbench.figures.overlay import Face, Node, Overlay, Part, Status
from amr_workbench.figures.placement import (
    NODE_FONT,
    NODE_HEIGHT,
    ROLE_FONT,
    Placement,
    Point,
    Route,
    shown_label,
)

MARGIN = 8.0
# Mid tones that stand out on white and on black, and for readers who confuse red and green.
COLOURS: dict[Status, str] = {
    "kept": "#8391a7",
    "relabelled": "#e08a00",
    "added": "#0d9b76",
    "dropped": "#e0527a",
}
SIGNS: dict[Status, str] = {
    "kept": "",
    "relabelled": "\u2260 ",
    "added": "+ ",
    "dropped": "\u2212 ",
}
HIGHLIGHT = "#3d8bff"
_ARROW_LENGTH, _ARROW_HALF_WIDTH = 8.0, 3.3
_STEPS_A_CURVE = 8


class Stroke(NamedTuple):
    """Shapes with a `fill` opacity are closed. Lower layers are drawn first."""

    layer: int
    colour: str
    width: float
    fill: float = 0.0
    dashed: bool = False
    opacity: float = 1.0


class Lettering(NamedTuple):
    """No colour is the page's own text colour."""

    size: float
    colour: str | None
    italic: bool = False


class Label(NamedTuple):
    at: Point
    text: str
    hint: str


@dataclass
class Scene:
    width: float
    height: float
    paths: defaultdict[Stroke, list[list[Point]]] = field(default_factory=lambda: defaultdict(list))
    labels: defaultdict[Lettering, list[Label]] = field(default_factory=lambda: defaultdict(list))


def compose(
    overlay: Overlay, placement: Placement, side: int, is_marked: Callable[[Part, Face], bool]
) -> Scene:
    scene = Scene(placement.width, placement.height)
    halo = Stroke(0, HIGHLIGHT, 9, opacity=0.45)
    for node, (centre, width) in zip(overlay.nodes, placement.boxes, strict=True):
        if face := node.faces[side]:
            status, radius = node.status(side), 0 if node.is_constant else 9
            outline = _box(centre, width, NODE_HEIGHT, radius)
            scene.paths[_stroke(status)._replace(fill=0.0 if node.is_constant else 0.17)].append(
                outline
            )
            if face.is_root:
                scene.paths[_stroke(status)._replace(width=1)].append(
                    _box(centre, width + 6, NODE_HEIGHT + 6, 12)
                )
            if is_marked(node, face):
                scene.paths[halo].append(outline)
            hint = face.label if node.is_constant else f"{face.name} / {face.label}"
            lettering = Lettering(NODE_FONT, None, italic=node.is_constant)
            scene.labels[lettering].append(_label(node, side, centre, face.label, hint))
    for edge, route in zip(overlay.edges, placement.routes, strict=True):
        if face := edge.faces[side]:
            status, line = edge.status(side), _flatten(route)
            line = line[::-1] if face.backwards else line
            scene.paths[_stroke(status)].append(line)
            scene.paths[Stroke(2, COLOURS[status], 0.5, fill=1.0)].append(_arrowhead(line))
            if is_marked(edge, face):
                scene.paths[halo].append(line)
            lettering = Lettering(ROLE_FONT, None if status == "kept" else COLOURS[status])
            scene.labels[lettering].append(_label(edge, side, route.label, face.label, face.label))
    return scene


def _stroke(status: Status) -> Stroke:
    width = {"kept": 1.2, "relabelled": 2.0, "added": 2.8, "dropped": 1.8}[status]
    return Stroke(1, COLOURS[status], width, dashed=status == "dropped")


def _label(part: Part, side: int, at: Point, text: str, hint: str) -> Label:
    status, other = part.status(side), part.faces[1 - side]
    if status == "relabelled" and other:
        hint += f" (in the other graph: {other.label})"
    # Before a constant such as "-", a sign would read as part of it. Its edge has one.
    is_bare = isinstance(part, Node) and part.is_constant and status != "relabelled"
    return Label(at, ("" if is_bare else SIGNS[status]) + shown_label(text), hint)


def _box(centre: Point, width: float, height: float, radius: float) -> list[Point]:
    outline = []
    for quarter, (right, up) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        x, y = centre[0] + right * (width / 2 - radius), centre[1] + up * (height / 2 - radius)
        angles = [(quarter + step / 4) * pi / 2 for step in range(5 if radius else 1)]
        outline += [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]
    return [*outline, outline[0]]


def _flatten(route: Route) -> list[Point]:
    controls, line = route.controls, [route.controls[0]]
    for first in range(0, len(controls) - 3, 3):
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = controls[first : first + 4]
        for step in range(1, _STEPS_A_CURVE + 1):
            t = step / _STEPS_A_CURVE
            a, b, c, d = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
            line.append((a * ax + b * bx + c * cx + d * dx, a * ay + b * by + c * cy + d * dy))
    return line


def _arrowhead(line: list[Point]) -> list[Point]:
    x, y = tip = line[-1]
    behind = next(
        (p for p in reversed(line) if hypot(p[0] - x, p[1] - y) >= _ARROW_LENGTH), line[0]
    )
    length = hypot(behind[0] - x, behind[1] - y) or 1
    dx, dy = (behind[0] - x) / length, (behind[1] - y) / length
    x, y = x + _ARROW_LENGTH * dx, y + _ARROW_LENGTH * dy
    across = _ARROW_HALF_WIDTH
    return [tip, (x - across * dy, y + across * dx), (x + across * dy, y - across * dx), tip]
