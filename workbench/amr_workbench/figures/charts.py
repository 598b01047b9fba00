"""The charts of the corpus page."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from plotly.graph_objects import Bar, Figure, Heatmap, Scatter

from amr_workbench.figures.marks import COLOURS, HIGHLIGHT

_MARGIN = {"l": 8, "r": 8, "t": 8, "b": 8}
_LEGEND_ABOVE = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}


def literal(text: str) -> str:
    """Plotly reads HTML in text, and LaTeX between dollar signs."""
    return escape(text, quote=False).replace("$", "&#36;")


def _height(rows: int) -> int:
    return max(220, 60 + 36 * rows)


def _names_axis(names: Sequence[str]) -> dict[str, object]:
    """Names as tick text, so that none is taken for a number or a date."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(map(literal, names)),
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
    }


def score_bars(parsers: Mapping[str, float], ensemble: tuple[str, float]) -> Figure:
    """The Smatch of each parser by name, the best first, under the ensemble's name and Smatch."""
    names, scores = zip(*sorted(parsers.items(), key=lambda item: item[1]), ensemble, strict=True)
    bars = Bar(
        x=[100 * score for score in scores],
        y=list(range(len(names))),
        orientation="h",
        marker_color=[COLOURS["kept"]] * len(parsers) + [HIGHLIGHT],
        texttemplate="%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    x_axis = {"title": "Smatch", "range": [0, 108], "tickvals": [0, 25, 50, 75, 100]}
    return Figure(
        bars,
        {
            "height": _height(len(names)),
            "margin": _MARGIN,
            "xaxis": x_axis,
            "yaxis": _names_axis(names),
        },
    )


def agreement_map(names: Sequence[str], agreement: Sequence[Sequence[float | None]]) -> Figure:
    cells = Heatmap(
        z=[[None if value is None else 100 * value for value in row] for row in agreement],
        text=[
            ["" if value is None else f"{100 * value:.1f}" for value in row] for row in agreement
        ],
        texttemplate="%{text}",
        colorscale=[[0, "#f1f6fd"], [1, "#4f94f5"]],
        textfont={"color": "#10182a", "size": 13},
        zmin=min(50, *(100 * value for row in agreement for value in row if value is not None), 50),
        zmax=100,
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    axis = _names_axis(names)
    return Figure(
        cells,
        {
            "height": _height(len(names) + 1),
            "margin": _MARGIN,
            "xaxis": axis,
            "yaxis": axis | {"autorange": "reversed"},
        },
    )


class SupportPoint(NamedTuple):
    """A system, with its mean total support and its Smatch."""

    name: str
    is_ensemble: bool
    support: float
    smatch: float


def support_scatter(systems: Sequence[SupportPoint]) -> Figure:
    points = [
        Scatter(
            x=[support],
            y=[100 * smatch],
            name=literal(name),
            mode="markers",
            marker={"size": 13, "symbol": "diamond" if is_ensemble else "circle", "opacity": 0.85},
            hovertemplate="support %{x:.1f}, Smatch %{y:.2f}",
        )
        for name, is_ensemble, support, smatch in systems
    ]
    return Figure(
        points,
        {
            "height": 340 + 19 * len(systems),
            "margin": _MARGIN,
            "xaxis_title": "Mean total support",
            "yaxis_title": "Smatch",
            # Beside the plot, a long name would be cut. Above, each may need a line.
            "legend": _LEGEND_ABOVE,
        },
    )


def distribution_lines(measure: str, distributions: Mapping[str, Mapping[int, int]]) -> Figure:
    lines = []
    for name, counts in distributions.items():
        values, total = list(range(min(counts), max(counts) + 1)), sum(counts.values())
        shares = [counts.get(value, 0) / total for value in values]
        lines.append(
            Scatter(x=values, y=shares, name=literal(name), mode="lines", line_shape="hvh")
        )
    layout = {"height": 270, "margin": _MARGIN, "xaxis_title": measure, "yaxis_tickformat": ".0%"}
    return Figure(lines, layout | {"legend": _LEGEND_ABOVE})
