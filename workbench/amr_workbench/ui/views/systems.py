"""Renaming, marking and removing what a corpus holds."""

import streamlit as st

from amr_workbench.ui.widgets import explaining_errors, paragraph, table, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace


def show(workspace: Workspace, info: CorpusInfo) -> None:
    title("Systems", "to replace one, upload a file under its name")
    table(
        ["System", "Kind", "Entries", "Unreadable"],
        [[s.name, s.kind, s.graphs, s.unreadable] for s in info.systems],
    )
    row = st.container(horizontal=True, vertical_alignment="center")
    system = row.selectbox(
        "System", [each.name for each in info.systems], label_visibility="collapsed", width=220
    )
    with explaining_errors():
        if system:
            with row.popover("Rename"), st.form("rename", border=False):
                name = st.text_input("New name", system)
                renames = st.form_submit_button("Save the name")
            is_gold = system == info.gold
            marks = row.button("Make it a parser" if is_gold else "Mark as gold")
            # Keyed, so that it closes instead of offering the next system to a second click.
            with row.popover("Remove", key=f"remove-{info.name}-{system}"):
                paragraph(f"This removes the graphs of {system}. Runs and reviews stay.")
                removes = st.button("Remove the system")
            if renames:
                workspace.rename(info.name, system, name)
            if marks:
                workspace.mark_gold(info.name, system, not is_gold)
            if removes:
                workspace.remove(info.name, system)
            if renames or marks or removes:
                st.rerun()
        row.space("stretch")
        with row.popover("Remove the corpus", key=f"remove-{info.name}"):
            paragraph(
                f"This removes {info.name} with all its graphs, runs and {info.reviews:,} reviews."
            )
            if st.button("Remove it for good"):
                workspace.remove(info.name)
                st.rerun()
