"""An overlay as SVG, for the pages and for a paper alike. It needs no style sheet or script."""

import textwrap
from collections.abc import Callable, Sequence
from html import escape
from math import hypot

from amr_workbench.figures.marks import COLOURS, SIGNS, WIDTHS
from amr_workbench.figures.overlay import Edge, Face, Node, Overlay, Part, Status, item_key
from amr_workbench.figures.placement import (
    NODE_FONT,
    NODE_HEIGHT,
    ROLE_FONT,
    Placement,
    Point,
    Route,
    place,
    shown_label,
    text_width,
    visible,
)

IsMarked = Callable[[Part, Face], bool]
_ARROW_LENGTH, _ARROW_HALF_WIDTH = 8.0, 3.3
_MARGIN, _GAP, _LINE = 12, 30, 19
# Beyond this, the graphs of a figure go under each other.
_WIDEST_ROW, _NARROWEST_FIGURE = 1_500, 560


def drawing(
    overlay: Overlay,
    placement: Placement,
    side: int,
    *,
    is_whole: bool = False,
    is_marked: IsMarked | None = None,
) -> str:
    """One side's elements. Each part is a group that names its item of the vote."""

    def group(part: Part, face: Face, shapes: str, at: Point, font: str) -> str:
        status, other = part.status(side), part.faces[1 - side]
        is_node = isinstance(part, Node) and not part.is_constant
        hint = f"{face.name} / {face.label}" if is_node else face.label
        if other and status == "relabelled":
            hint += f" (in the other graph: {other.label})"
        # Before a constant such as "-", a sign would read as part of it. Its edge has one.
        is_bare = isinstance(part, Node) and part.is_constant and status != "relabelled"
        text = ("" if is_bare else SIGNS[status]) + shown_label(face.label, is_whole=is_whole)
        kinds = "part root" if face.is_root else "part"
        if is_marked and is_marked(part, face):
            kinds += " marked"
        return (
            f'<g class="{kinds}" data-item="{escape(visible(item_key(part.item)))}">'
            f"<title>{escape(visible(hint))}</title><g {_stroke(status)}>{shapes}</g>"
            f'<text x="{at[0]:.1f}" y="{at[1] + 4:.1f}" {font}>{escape(text)}</text></g>'
        )

    parts = []
    for edge, route in zip(overlay.edges, placement.routes, strict=True):
        if face := edge.faces[side]:
            colour = "currentColor" if edge.status(side) == "kept" else COLOURS[edge.status(side)]
            font = f'font-size="{ROLE_FONT}" fill="{colour}"'
            parts.append(group(edge, face, _arrow(edge, side, face, route), route.label, font))
    for node, (centre, width) in zip(overlay.nodes, placement.boxes, strict=True):
        if face := node.faces[side]:
            shapes = _box(centre, width, node.status(side), node.is_constant, face.is_root)
            slant = ' font-style="italic"' if node.is_constant else ""
            font = f'font-size="{NODE_FONT}" fill="currentColor"{slant}'
            parts.append(group(node, face, shapes, centre, font))
    return f'<g text-anchor="middle">{"".join(parts)}</g>'


def _stroke(status: Status) -> str:
    dashes = ' stroke-dasharray="5 3"' if status == "dropped" else ""
    return f'stroke="{COLOURS[status]}" stroke-width="{WIDTHS[status]}" fill="none"{dashes}'


def _box(centre: Point, width: float, status: Status, is_constant: bool, is_root: bool) -> str:
    def rectangle(spare: float, style: str) -> str:
        wide, high = width + 2 * spare, NODE_HEIGHT + 2 * spare
        return (
            f'<rect x="{centre[0] - wide / 2:.1f}" y="{centre[1] - high / 2:.1f}" '
            f'width="{wide:.1f}" height="{high}" rx="{0 if is_constant else 9 + spare}" {style}/>'
        )

    filled = f'fill="{COLOURS[status]}" fill-opacity="{0 if is_constant else 0.17}"'
    second_outline = rectangle(3, 'stroke-width="1"') if is_root else ""
    return rectangle(0, filled) + second_outline


def _arrow(edge: Edge, side: int, face: Face, route: Route) -> str:
    points = route.controls[::-1] if face.backwards else route.controls
    x, y = points[-1]
    away = (p for p in reversed(points) if hypot(p[0] - x, p[1] - y) >= _ARROW_LENGTH / 2)
    behind = next(away, points[0])
    length = hypot(behind[0] - x, behind[1] - y) or 1
    dx, dy = (behind[0] - x) / length, (behind[1] - y) / length
    left, right = (
        (x + _ARROW_LENGTH * dx - across * dy, y + _ARROW_LENGTH * dy + across * dx)
        for across in (_ARROW_HALF_WIDTH, -_ARROW_HALF_WIDTH)
    )
    return (
        f'<path d="M{_listed(points[:1])}C{_listed(points[1:])}"/>'
        f'<path d="M{_listed([(x, y), left, right])}Z" stroke="none" '
        f'fill="{COLOURS[edge.status(side)]}"/>'
    )


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def legend() -> tuple[str, float]:
    """Its elements, and its width."""
    entries: list[tuple[Status, str]] = [(status, SIGNS[status] + status) for status in COLOURS]
    parts, left = [], 4.0
    for status, text in [*entries, ("kept", "root"), ("kept", "constant")]:
        width = text_width(text, NODE_FONT) + 16
        centre = (left + width / 2, NODE_HEIGHT / 2 + 4)
        box = _box(centre, width, status, text == "constant", text == "root")
        parts.append(
            f'<g {_stroke(status)}>{box}</g><text x="{centre[0]:.1f}" y="{centre[1] + 4}" '
            f'font-size="{NODE_FONT}" text-anchor="middle" fill="currentColor">{text}</text>'
        )
        left += width + 10
    return "".join(parts), left


def figure(overlay: Overlay, titles: Sequence[str], sentence: str | None) -> str:
    """A whole file, dark on white: the sentence, each side under its title, a legend for two."""
    placement = place(overlay, is_whole=True)
    pane = max(placement.width, *(text_width(title, 15) for title in titles))
    in_a_row = len(titles) * pane <= _WIDEST_ROW
    width = max((pane + _GAP) * (len(titles) if in_a_row else 1) - _GAP, _NARROWEST_FIGURE)
    text = visible(sentence or "")
    lines = textwrap.wrap(text, max(int(width * len(text) / (text_width(text, 14) or 1)), 1))
    parts = [_line(line, 0, _LINE * (at + 1), "normal") for at, line in enumerate(lines)]
    top = bottom = _LINE * (len(lines) + 1.0)
    for side, title in enumerate(titles):
        left, top = ((pane + _GAP) * side, top) if in_a_row else (0, bottom)
        elements = drawing(overlay, placement, side, is_whole=True)
        parts.append(_line(visible(title), left, top + 10, "bold"))
        parts.append(f'<g transform="translate({left:.0f} {top + 26:.0f})">{elements}</g>')
        bottom = top + 26 + placement.height + _GAP
    if len(titles) > 1:
        parts.append(f'<g transform="translate(0 {bottom - 10:.0f})">{legend()[0]}</g>')
        bottom += 36
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width + 2 * _MARGIN:.0f}" '
        f'height="{bottom:.0f}" font-family="Helvetica, Arial, sans-serif" color="#1c2330">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n<g transform="translate({_MARGIN} 0)">\n'
        + "\n".join(parts)
        + "\n</g>\n</svg>\n"
    )


def _line(text: str, x: float, y: float, weight: str) -> str:
    style = f'font-size="14" font-weight="{weight}" fill="currentColor"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'
