"""Pattern search on the corpus page."""

import streamlit as st

from amr_workbench.figures.overlay import BEFORE, Edge, Face, Overlay, Part
from amr_workbench.graph.multidigraph import from_networkx
from amr_workbench.ui import links
from amr_workbench.ui.canvas import Canvas
from amr_workbench.ui.widgets import explaining_errors, page_width, paragraph, pickable_table, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.searching import Match
from amr_workbench.workspace.workspace import Workspace

_LISTED = 500


def show(workspace: Workspace, info: CorpusInfo) -> None:
    systems = [each.name for each in info.systems] + [run.system for run in info.runs]
    text, within, without = st.columns([3, 1.3, 1.3])
    pattern = text.text_input(
        "Penman pattern",
        placeholder="(w / want-01 :ARG1 (x / * :polarity -))",
        **links.linked("pattern", st.query_params.get("pattern", "")),
    )
    searched = within.multiselect("In", systems, placeholder="Parsers and gold")
    not_in = without.multiselect("But not in", systems, placeholder="No condition")
    if not pattern.strip():
        paragraph("* stands for any text in a concept, role or constant: want-*, :ARG*, :quant *.")
        return
    with explaining_errors():
        total, matches = workspace.search(
            info.name, pattern, system=searched, not_in=not_in, limit=_LISTED
        )
        title(
            f"{total:,} graphs match", f"the first {_LISTED} are listed" if total > _LISTED else ""
        )
        if matches:
            rows = [[match.number, match.system, match.sentence] for match in matches]
            key = f"matches-{pattern}-{searched}-{not_in}"
            clicked = pickable_table(
                ["#", "System", "Sentence"], rows, key, height=min(len(rows), 6) * 35 + 38
            )
            _draw(workspace, info, matches[clicked or 0])


def _draw(workspace: Workspace, info: CorpusInfo, match: Match) -> None:
    graph = workspace.graph(info.name, match.system, match.number)
    if graph is None:
        return
    overlay = Overlay.of_one(from_networkx(graph))
    matched = {
        at
        for at, node in enumerate(overlay.nodes)
        if (face := node.faces[BEFORE]) and face.name in match.nodes
    }

    def is_marked(part: Part, face: Face) -> bool:
        return (
            {part.start, part.end} <= matched
            if isinstance(part, Edge)
            else face.name in match.nodes
        )

    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            title(f"{match.system}, sentence {match.number}", match.sentence or "")
            if st.button("Open the sentence"):
                links.open_sentence(workspace, info.name, match.number, left=match.system)
        Canvas(overlay, is_marked).draw(BEFORE, page_width(), "match")
