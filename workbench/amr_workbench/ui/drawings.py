"""Graphs as the components take them."""

from collections.abc import Sequence

from amr_workbench.figures.drawing import IsMarked, drawing
from amr_workbench.figures.outline import outlines
from amr_workbench.figures.overlay import AFTER, BEFORE, Overlay, item_key
from amr_workbench.figures.placement import place, visible
from amr_workbench.ui.components import mount
from amr_workbench.ui.components.payloads import Drawings, Graphs, PairPayload, Point


def graphs_of(overlay: Overlay | None, is_marked: IsMarked | None = None) -> Graphs:
    """Both sides of an overlay. A graph that is too large to draw has only its outline."""
    if overlay is None:
        return Graphs(outlines=["", ""], drawings=None)
    drawings = _drawings(overlay, is_marked) if overlay.is_drawable else None
    return Graphs(outlines=outlines(overlay), drawings=drawings)


def _drawings(overlay: Overlay, is_marked: IsMarked | None) -> Drawings:
    placement = place(overlay)
    centres = {
        visible(item_key(node.item)): Point(x=x, y=y)
        for node, ((x, y), _) in zip(overlay.nodes, placement.boxes, strict=True)
        if not node.is_constant
    }
    return Drawings(
        markup=[drawing(overlay, placement, side, is_marked=is_marked) for side in (BEFORE, AFTER)],
        width=placement.width,
        height=placement.height,
        centres=centres,
    )


def show_graphs(
    key: str, overlay: Overlay, titles: Sequence[str], is_marked: IsMarked | None = None
) -> None:
    """Shows one graph, or two side by side.

    Args:
        key: Tells the component from the others on the page.
        overlay: The graphs.
        titles: One for each side that is shown.
        is_marked: Says which nodes and edges to highlight.
    """
    payload = PairPayload(
        graphs=graphs_of(overlay, is_marked),
        titles=list(titles),
        shown_as="drawing" if is_marked else None,
    )
    mount("pair", key, payload)
