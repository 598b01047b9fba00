"""Lays out an overlay in layers with Graphviz. Graphviz is given box sizes, never users' text."""

import json
import re
from functools import lru_cache
from threading import Lock
from typing import NamedTuple
from unicodedata import category, east_asian_width

import pygraphviz

from amr_workbench.figures.overlay import Overlay, Part

Point = tuple[float, float]

NODE_FONT, ROLE_FONT = 13.0, 11.0
NODE_HEIGHT, _ROLE_HEIGHT = 24.0, 13.0
_LONGEST_LABEL = 28
_POINTS_AN_INCH = 72
_STEERING = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A pane on a laptop, and the scale from which a drawing in it is read with ease.
_PANE, _COMFORTABLE = (390, 470), 0.8
# Graphviz keeps global state, and Streamlit runs each browser tab on a thread.
_graphviz = Lock()


class Route(NamedTuple):
    """A cubic Bezier spline from the start's border to the end's, and where the role goes."""

    controls: list[Point]
    label: Point


class Placement(NamedTuple):
    """In points, with y downwards. Each box is a centre and a width."""

    width: float
    height: float
    boxes: list[tuple[Point, float]]
    routes: list[Route]


def visible(text: str) -> str:
    """Only codes that would steer or break the text are spelled out."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)


def shown_label(label: str, *, is_whole: bool = False) -> str:
    """A label as it is drawn: cut short if it is long, unless it `is_whole`."""
    text = visible(label)
    if is_whole or len(text) <= _LONGEST_LABEL:
        return text
    # Accents take no room, and stay with their letters.
    letters = [at for at, char in enumerate(text) if _character_width(char)]
    if len(letters) <= _LONGEST_LABEL:
        return text
    return text[: letters[_LONGEST_LABEL]] + "\u2026"


def text_width(text: str, size: float) -> float:
    """A little more than the usual sans-serif fonts need."""
    return size * sum(map(_character_width, text))


def _character_width(char: str) -> float:
    if category(char) in ("Mn", "Me", "Cf"):
        return 0
    if char in "mwMW@%" or east_asian_width(char) in ("W", "F"):
        return 0.95
    if char in "ijlrtf-:.,\"' ":
        return 0.34
    return 0.7 if char.isupper() else 0.58


def _width(part: Part, size: float, is_whole: bool) -> float:
    has_sign = not part.is_same or None in part.faces
    labels = [shown_label(face.label, is_whole=is_whole) for face in part.faces if face]
    widest = max(text_width(label, size) for label in labels)
    return widest + size if has_sign else widest


def _scale(placement: Placement) -> float:
    return min(_PANE[0] / placement.width, _PANE[1] / placement.height)


def place(overlay: Overlay, *, is_whole: bool = False) -> Placement:
    """Top to bottom; or left to right where that fits a pane much better."""
    boxes = tuple(round(_width(node, NODE_FONT, is_whole)) + 16 for node in overlay.nodes)
    edges = tuple(
        (e.start, e.end, round(_width(e, ROLE_FONT, is_whole)) + 6, e.declares)
        for e in overlay.edges
    )
    downwards = _run_dot(boxes, edges, "TB")
    if _scale(downwards) >= _COMFORTABLE:
        return downwards
    sideways = _run_dot(boxes, edges, "LR")
    return sideways if _scale(sideways) > 1.1 * _scale(downwards) else downwards


@lru_cache(maxsize=64)
def _run_dot(
    boxes: tuple[int, ...], edges: tuple[tuple[int, int, int, bool], ...], direction: str
) -> Placement:
    effort = "nslimit=1 mclimit=0.3" if len(edges) > 150 else ""
    gaps = "nodesep=0.14 ranksep=0.3" if direction == "TB" else "nodesep=0.11 ranksep=0.16"
    lines = [
        f"digraph {{ graph [rankdir={direction} {gaps} {effort}]",
        f'node [shape=box fixedsize=true label="" height={NODE_HEIGHT / _POINTS_AN_INCH:.4f}]',
        "edge [dir=none]",
        *(f"{node} [width={width / _POINTS_AN_INCH:.4f}]" for node, width in enumerate(boxes)),
    ]
    for number, (start, end, width, declares) in enumerate(edges):
        size = f'WIDTH="{width}" HEIGHT="{_ROLE_HEIGHT:.0f}"'
        cell = f'<TABLE BORDER="0" CELLSPACING="0" {size}><TR><TD></TD></TR></TABLE>'
        lines.append(f"{start} -> {end} [id={number} label=<{cell}> weight={4 if declares else 1}]")
    with _graphviz:
        graph = pygraphviz.AGraph(string="\n".join([*lines, "}"]))
        laid_out = json.loads(graph.draw(format="json0", prog="dot"))
    _, _, right, top = map(float, laid_out["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")
        return float(x), round(top - float(y), 2)

    centres = {int(node["name"]): point(node["pos"]) for node in laid_out["objects"]}
    routes = {
        int(edge["id"]): Route(list(map(point, edge["pos"].split())), point(edge["lp"]))
        for edge in laid_out.get("edges", ())
    }
    return Placement(
        right,
        top,
        [(centres[node], box) for node, box in enumerate(boxes)],
        [routes[number] for number in range(len(edges))],
    )
