"""Every graph of a sentence, and any two of them compared, in a window over the page."""

from functools import partial
from typing import Any

import streamlit as st

from amr_workbench.figures.overlay import Overlay
from amr_workbench.notation.writing import format_body
from amr_workbench.options import Scoring
from amr_workbench.scoring.pairs import compare_graphs
from amr_workbench.tables import points
from amr_workbench.ui import links
from amr_workbench.ui.drawings import show_graphs
from amr_workbench.ui.screen.contents import Shown
from amr_workbench.ui.widgets import notice, paragraph
from amr_workbench.workspace.viewing import SystemGraph

ENSEMBLE, REVIEW = "(ensemble)", "(review)"


def offer(shown: Shown) -> None:
    view = shown.view
    graphs = dict(view.graphs)
    for name, graph in ((ENSEMBLE, shown.vote and shown.vote.graph), (REVIEW, view.reviewed)):
        if graph:
            graphs[name] = SystemGraph(graph, format_body(graph))
    names = list(graphs)
    st.button("Every graph", on_click=partial(links.update, left=names[0]))
    if left := links.chosen("left", names, ""):
        gold = (name for name, each in graphs.items() if view.gold and each.graph is view.gold)
        close = partial(links.update, left=None, right=None)
        window = st.dialog("Every graph", width="large", on_dismiss=close)(_compare)
        window(
            graphs, left, links.chosen("right", names, next(gold, names[-1])), view.sentence.text
        )


def _compare(graphs: dict[str, SystemGraph], left: str, right: str, sentence: str | None) -> None:
    # The window is drawn again on its own, with the arguments that it had at first.
    names = list(graphs)
    left, right = links.chosen("left", names, left), links.chosen("right", names, right)
    before, after = graphs[left].graph, graphs[right].graph
    paragraph(sentence or "")
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        options: dict[str, Any] = {"label_visibility": "collapsed", "width": 260}
        st.selectbox("Show", names, **options, **links.linked("left", left))
        st.caption("against", width="content")
        st.selectbox("Against", names, **options, **links.linked("right", right))
    for name in dict.fromkeys((left, right)):
        if problem := graphs[name].problem:
            notice(f"{name}: {problem}", "warning")
    if before and after:
        [compared] = compare_graphs([before, after], [(0, 1)], Scoring())
        counts = compared.counts
        with row:
            paragraph(
                f"Smatch {points(counts.f1)}: {counts.matched} shared of {counts.predicted} and "
                f"{counts.reference} triples" + ("" if counts.proven else ", not proven optimal")
            )
        show_graphs(
            "compared", Overlay.of_pair(before, after, compared.alignment.node_map), [left, right]
        )
    elif only := before or after:
        show_graphs("compared", Overlay.of_one(only), [left if before else right])
    for name, column in zip((left, right), st.columns(2), strict=True):
        column.code(graphs[name].text, language=None, wrap_lines=True)
