"""Renaming, marking and removing what a corpus holds."""

from dataclasses import dataclass

import streamlit as st

from amr_workbench.errors import counted
from amr_workbench.ui import navigation, session
from amr_workbench.ui.address import Address, Page
from amr_workbench.ui.widgets import explaining_errors, paragraph, table, text_width, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace
from amr_workbench_store.catalog import System


@dataclass
class _Chosen:
    """The system that the buttons act on. It is kept by id, since a name can change under it."""

    system: int | None = None


def show(workspace: Workspace, info: CorpusInfo) -> None:
    title("Systems", "to replace one, upload a file under its name")
    table(
        ["System", "Kind", "Entries", "Unreadable"],
        [[each.name, each.kind, each.graphs, each.unreadable] for each in info.systems],
    )
    row = st.container(horizontal=True, vertical_alignment="center")
    with explaining_errors(), row:
        if info.systems:
            _offer_changes(workspace, info, _choose_system(info))
        st.space("stretch")
        _offer_to_remove_corpus(workspace, info)


def _choose_system(info: CorpusInfo) -> System:
    chosen, by_name = session.state(_Chosen), {each.name: each for each in info.systems}
    system = next((each for each in info.systems if each.id == chosen.system), info.systems[0])
    chosen.system, key = system.id, "system"

    def choose() -> None:
        chosen.system = by_name[st.session_state[key]].id

    st.session_state[key] = system.name
    st.selectbox(
        "System",
        by_name,
        key=key,
        on_change=choose,
        label_visibility="collapsed",
        width=max(220, text_width(system.name) + 60),
    )
    return system


def _offer_changes(workspace: Workspace, info: CorpusInfo, system: System) -> None:
    # Keyed by what they act on, so that a late or second click finds nothing to press.
    target = f"{system.id}-{system.name}-{info.gold}"
    with st.popover("Rename"), st.form(f"rename-{target}", border=False):
        name = st.text_input("New name", system.name)
        renames = st.form_submit_button("Save the name")
    is_gold = system.name == info.gold
    marks = st.button("Make it a parser" if is_gold else "Mark as gold", f"mark-{target}")
    with st.popover("Remove", key=f"remove-{target}"):
        paragraph(f"This removes {system.name} from the corpus. Runs, reviews and rulings stay.")
        removes = st.button("Remove the system", f"removes-{target}")
    if renames:
        workspace.rename(info.name, system.name, name)
    if marks:
        workspace.mark_gold(info.name, system.name, not is_gold)
    if removes:
        workspace.remove(info.name, system.name)
    if renames or marks or removes:
        st.rerun()


def _offer_to_remove_corpus(workspace: Workspace, info: CorpusInfo) -> None:
    with st.popover("Remove the corpus", key=f"remove-{info.name}"):
        work = f"{counted(info.reviews, 'review')} and {counted(info.rulings, 'ruling')}"
        paragraph(f"This removes {info.name} with all its graphs and runs, {work}.")
        if st.button("Remove it for good", f"removes-{info.name}"):
            workspace.remove(info.name)
            navigation.go(Address(Page.UPLOAD))
            st.rerun()
