"""An overlay as two indented outlines whose matching lines are level, like a side-by-side diff."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from amr_workbench.figures.marks import SIGNS
from amr_workbench.figures.overlay import AFTER, BEFORE, Edge, Node, Overlay, Part, item_key
from amr_workbench.figures.placement import visible

# Deeper lines are indented no further.
_DEEPEST = 24


class _Line(NamedTuple):
    depth: int
    edge: Edge | None
    node: Node
    declares: bool


def outlines(overlay: Overlay) -> list[str]:
    """HTML for each side."""
    lines = list(_lines(overlay))
    return ["".join(_html(line, side) for line in lines) for side in (BEFORE, AFTER)]


def _lines(overlay: Overlay) -> Iterator[_Line]:
    below = defaultdict(list)
    for edge in overlay.edges:
        below[edge.start].append(edge)
    declared = {edge.end for edge in overlay.edges if edge.declares}
    roots = [
        at
        for side in (AFTER, BEFORE)
        for at, node in enumerate(overlay.nodes)
        if (face := node.faces[side]) and face.is_root
    ]
    # Where one graph's root hangs from the other's, the upper one leads.
    seen: set[int] = set()
    for start in (*sorted(roots, key=declared.__contains__), *range(len(overlay.nodes))):
        waiting: list[tuple[int, Edge | None]] = [] if start in seen else [(0, None)]
        while waiting:
            depth, way = waiting.pop()
            at = way.end if way else start
            declares = at not in seen and (way is None or way.declares or at not in declared)
            yield _Line(depth, way, overlay.nodes[at], declares)
            if declares:
                seen.add(at)
                waiting += [(depth + 1, edge) for edge in reversed(below[at])]


def _html(line: _Line, side: int) -> str:
    depth, edge, node, declares = line
    parts = []
    if edge and (face := edge.faces[side] or edge.faces[1 - side]):
        role = f"{face.label}-of" if face.backwards else face.label
        parts.append(_span(edge, side, role))
        if declares and node.faces[side] and not edge.faces[side]:
            parts.insert(0, '<span class="elsewhere">elsewhere:</span>')
    if face := node.faces[side] or node.faces[1 - side]:
        if declares:
            text = face.label if node.is_constant else f"{face.name} / {face.label}"
            parts.append(_span(node, side, text, " root" if face.is_root else ""))
        else:
            kind = "reference absent" if edge and not edge.faces[side] else "reference"
            parts.append(
                f'<span class="{kind}">{escape(visible(f"{face.name} ({face.label})"))}</span>'
            )
    return f'<div style="--depth:{min(depth, _DEEPEST)}">{" ".join(parts)}</div>'


def _span(part: Part, side: int, text: str, kind: str = "") -> str:
    status = part.status(side) if part.faces[side] else None
    is_constant = isinstance(part, Node) and part.is_constant
    sign = SIGNS[status] if status and (status == "relabelled" or not is_constant) else ""
    kinds = f"part {status}{kind}" if status else "part absent"
    item = escape(visible(item_key(part.item)))
    return f'<span class="{kinds}" data-item="{item}">{escape(sign + visible(text))}</span>'
