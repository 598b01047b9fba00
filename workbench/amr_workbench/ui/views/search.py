"""Pattern search on the corpus page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from amr_workbench.errors import counted
from amr_workbench.figures.overlay import BEFORE, Edge, Face, Overlay, Part
from amr_workbench.graph.labels import normalise
from amr_workbench.graph.multidigraph import from_networkx
from amr_workbench.ui import listings, navigation, pickers
from amr_workbench.ui.address import Address
from amr_workbench.ui.components.payloads import PickerRow
from amr_workbench.ui.drawings import show_graphs
from amr_workbench.ui.views import lists
from amr_workbench.ui.widgets import Column, explaining_errors, paragraph, picker, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.searching import Match
from amr_workbench.workspace.workspace import Workspace

_LISTED = 500
_COLUMNS = [Column("#", "figure"), Column("System"), Column("Sentence", "text")]


def show(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    pattern = address.listing.pattern
    within, not_in = listings.search_scope(info, address.listing)
    _form(info, pattern, within, not_in)
    if not pattern.strip():
        paragraph("* stands for any text in a concept, role or constant: want-*, :ARG*, :quant *.")
        return
    with explaining_errors():
        total, matches = workspace.search(
            info.name, pattern, system=within, not_in=not_in, limit=_LISTED
        )
        cut = f"the first {_LISTED} are listed" if total > _LISTED else ""
        title(counted(total, "graph matches", "graphs match"), cut)
        if matches:
            chosen = min(address.listing.match, len(matches) - 1)
            _list(address, matches, chosen)
            _draw(workspace, info, address, matches[chosen], not_in)


def _form(info: CorpusInfo, pattern: str, within: list[str], not_in: list[str]) -> None:
    pattern_column, within_column, not_in_column = st.columns([3, 1.3, 1.3])
    pattern_column.text_input(
        "Penman pattern",
        placeholder="(w / want-01 :ARG1 (x / * :polarity -))",
        **navigation.bound(
            "pattern", pattern, lambda at, new: at.with_listing(pattern=new, match=0)
        ),
    )
    systems, label = listings.system_names(info), partial(pickers.system_label, info)
    within_column.multiselect(
        "In",
        systems,
        format_func=label,
        placeholder="Parsers and gold",
        **navigation.bound(
            "in", within, lambda at, new: at.with_listing(within=tuple(new), match=0)
        ),
    )
    not_in_column.multiselect(
        "But not in",
        systems,
        format_func=label,
        placeholder="No condition",
        **navigation.bound(
            "not-in", not_in, lambda at, new: at.with_listing(not_in=tuple(new), match=0)
        ),
    )


def _list(address: Address, matches: list[Match], chosen: int) -> None:
    columns = list(_COLUMNS)
    rows = [
        PickerRow(key=at, cells=[f"{each.number}", each.system, each.sentence or ""])
        for at, each in enumerate(matches)
    ]
    if any(match.unreadable for match in matches):
        columns.append(Column("No readable graph"))
        for row, match in zip(rows, matches, strict=True):
            row["cells"].append(", ".join(match.unreadable))
    picker(
        "matches",
        columns,
        rows,
        lambda place: navigation.go(address.with_listing(match=place)),
        chosen=chosen,
        height="190px",
    )


def _draw(
    workspace: Workspace, info: CorpusInfo, address: Address, match: Match, not_in: list[str]
) -> None:
    pattern = address.listing.pattern
    graph = workspace.graph(info.name, match.system, match.number)
    if graph is None:
        return
    parts_in = partial(workspace.matched_parts, info.name, pattern, number=match.number)
    overlay, matched = Overlay.of_one(from_networkx(graph)), parts_in(match.system)
    names = [face.name for node in overlay.nodes if (face := node.faces[BEFORE])]

    def is_marked(part: Part, face: Face) -> bool:
        if not isinstance(part, Edge):
            return (face.name,) in matched
        ends = (names[part.start], names[part.end])[:: -1 if face.backwards else 1]
        return (*ends, normalise(face.label)) in matched

    others = [name for name in (*not_in, *info.parsers) if name != match.system]
    # A match is of interest beside a system that lacks it.
    rival = next((name for name in others if not parts_in(name)), None)
    view = lists.sentence_page(address)
    if match.system == info.gold:
        view = replace(view, left=rival or next(iter(others), info.gold), right=info.gold)
    elif not_in or not info.gold:
        view = replace(view, left=match.system, right=rival)
    else:
        view = replace(view, left=match.system, right=info.gold)
    with st.container(horizontal=True, vertical_alignment="center"):
        opens = partial(lists.open_sentence, workspace, info, view, match.number)
        st.button("Open the sentence", on_click=opens)
        paragraph(match.sentence or "")
    show_graphs("match", overlay, [f"{match.system}, sentence {match.number}"], is_marked)
