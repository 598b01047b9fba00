"""Every graph of a sentence, and any two of them compared, in a window over the page."""

from dataclasses import replace

import streamlit as st

from amr_workbench.figures.overlay import Overlay
from amr_workbench.graph.amr import Amr
from amr_workbench.notation.writing import format_body
from amr_workbench.options import Scoring
from amr_workbench.scoring.pairs import compare_graphs
from amr_workbench.tables import points
from amr_workbench.ui import navigation
from amr_workbench.ui.address import Address
from amr_workbench.ui.drawings import show_graphs
from amr_workbench.ui.screen.contents import SentenceScreen
from amr_workbench.ui.trails import Trail
from amr_workbench.ui.widgets import explaining_errors, notice, paragraph
from amr_workbench.workspace.viewing import SystemGraph

ENSEMBLE, REVIEW = "(ensemble)", "(review)"


def offer(screen: SentenceScreen, trail: Trail) -> None:
    """The button that opens the window, and the window itself if the address has it open."""
    opened = replace(screen.address, left=next(iter(screen.view.graphs), ENSEMBLE))
    st.button("Every graph", on_click=navigation.go, args=(opened,))
    if screen.address.left is not None:
        st.dialog("Every graph", width="large", on_dismiss=_close)(_show_window)(screen, trail)


def _close() -> None:
    navigation.go(replace(navigation.current(), left=None, right=None))


def _every_graph(screen: SentenceScreen) -> dict[str, SystemGraph]:
    view = screen.view
    graphs = dict(view.graphs)
    ensemble = screen.vote.graph if screen.vote and view.review else screen.right
    if ensemble and (screen.vote or not view.review):
        graphs[ENSEMBLE] = SystemGraph(ensemble, format_body(ensemble))
    if view.review:
        graphs[REVIEW] = SystemGraph(view.graph, view.review.body)
    return graphs


def _show_window(screen: SentenceScreen, trail: Trail) -> None:
    # The window is drawn again on its own, with the arguments that it had at first.
    address, graphs = navigation.current(), _every_graph(screen)
    left = address.left or ENSEMBLE
    right = address.right or screen.view.gold_name or list(graphs)[-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        _offer_steps(replace(trail, address=replace(address, left=left, right=right)))
        _choose_graph("Show", "left", left, list(graphs))
        st.caption("against", width="content")
        _choose_graph("Against", "right", right, list(graphs))
        paragraph(trail.position or f"{screen.number:,} of {screen.info.sentences:,}")
    paragraph(screen.view.sentence.text or "", "title")
    for name in dict.fromkeys((left, right)):
        if name not in graphs:
            notice(f"This address names {name}, and this sentence has no such graph.", "warning")
        elif problem := graphs[name].problem:
            notice(f"{name}: {problem}", "warning")

    absent = SystemGraph(None, "")
    one, other = graphs.get(left, absent), graphs.get(right, absent)
    if one.graph and other.graph:
        _show_pair(one.graph, other.graph, [left, right])
    elif one.graph:
        show_graphs("compared", Overlay.of_one(one.graph), [left])
    elif other.graph:
        show_graphs("compared", Overlay.of_one(other.graph), [right])
    for system, column in zip((one, other), st.columns(2), strict=True):
        column.code(system.text, language=None, wrap_lines=True)


def _offer_steps(trail: Trail) -> None:
    wants_previous = st.button("Previous", shortcut="Left", disabled=not trail.has_previous)
    wants_next = st.button("Next", shortcut="Right", disabled=not trail.has_next)
    if wants_previous or wants_next:
        with explaining_errors():
            navigation.go(trail.step(1 if wants_next else -1))
            # The page behind the window moves too.
            st.rerun()


def _choose_graph(label: str, side: str, name: str, names: list[str]) -> None:
    """`side` is the field of the address. A name that is not there stays in the box."""

    def choose(address: Address, chosen: str) -> Address:
        return replace(address, left=chosen) if side == "left" else replace(address, right=chosen)

    options = names if name in names else [*names, name]
    st.selectbox(
        label,
        options,
        label_visibility="collapsed",
        width=240,
        **navigation.bound(side, name, choose),
    )


def _show_pair(left: Amr, right: Amr, names: list[str]) -> None:
    [compared] = compare_graphs([left, right], [(0, 1)], Scoring())
    counts = compared.counts
    score = (
        f"Smatch {points(counts.f1)}: {counts.matched} shared of {counts.predicted} and "
        f"{counts.reference} triples"
    )
    paragraph(score if counts.proven else f"{score}, not proven optimal")
    show_graphs("compared", Overlay.of_pair(left, right, compared.alignment.node_map), names)
