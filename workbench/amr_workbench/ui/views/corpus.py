"""The corpus page: the choice of corpus, run and section."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from amr_workbench.ui import background, navigation, pickers, results, trails
from amr_workbench.ui.address import Address, Section
from amr_workbench.ui.views import analysis, lists, overview, running, runs, search
from amr_workbench.ui.widgets import notice
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

_SECTIONS: dict[Section, Callable[[Workspace, CorpusInfo, Address], None]] = {
    Section.OVERVIEW: overview.show,
    Section.QUESTIONS: lists.show_questions,
    Section.REVIEW_QUEUE: lists.show_queue,
    Section.COMPARE: analysis.show_comparison,
    Section.SEARCH: search.show,
    Section.STATISTICS: analysis.show_statistics,
    Section.RUNS: runs.show,
    Section.NEW_RUN: running.show,
}


def show(workspace: Workspace, info: CorpusInfo) -> None:
    address = navigation.current()
    section = address.section or Section.OVERVIEW
    trails.forget()
    with st.container(horizontal=True, vertical_alignment="center"):
        pickers.corpus_picker(workspace, info.name)
        run = pickers.run_picker(info, address)
        _section_picker(info, section)
    with st.container(key="warnings"):
        if lost := pickers.lost_run(info, address):
            notice(lost, "warning")
        if run and not run.is_current and section is not Section.NEW_RUN:
            _offer_to_run_again(workspace, info, run)
    _SECTIONS[section](workspace, info, address)


def _section_picker(info: CorpusInfo, section: Section) -> None:
    def choose(address: Address, name: str) -> Address:
        address = address.in_section(Section(name))
        if address.section is Section.COMPARE:
            return results.naming_other_runs(info, address)
        return address

    # While the control has the focus it keeps Enter, which Questions needs for its button.
    # Under another name it is a new control, without the focus.
    name = "section-questions" if section is Section.QUESTIONS else "section"
    st.segmented_control(
        "Section",
        [each.value for each in Section],
        required=True,
        label_visibility="collapsed",
        **navigation.bound(name, section.value, choose),
    )


def _offer_to_run_again(workspace: Workspace, info: CorpusInfo, run: RunInfo) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"{run.system} is out of date: what it read has changed since.", "warning")
        again = partial(background.start_run, workspace, info.name, run.recipe)
        st.button("Run it again", on_click=again)
