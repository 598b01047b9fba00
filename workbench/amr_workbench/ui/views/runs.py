"""The runs of a corpus: listed, compared and removed."""

from dataclasses import replace

import streamlit as st

from amr_workbench.errors import counted
from amr_workbench.tables import local_time, points
from amr_workbench.ui import navigation, pickers, results
from amr_workbench.ui.address import Address, Section
from amr_workbench.ui.components.payloads import PickerRow
from amr_workbench.ui.views import lists
from amr_workbench.ui.widgets import Column, notice, paragraph, picker, table, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

_COLUMNS = [
    Column("Run"),
    Column("Created"),
    Column("Smatch", "figure"),
    Column("State"),
    Column("Recipe", "text"),
]


def show(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    if (run := address.run_in(info)) is None:
        notice("This corpus has no run yet. Make one under New run.")
        return
    title("Runs", "click one to show it on every page")
    picker(
        "runs",
        _COLUMNS,
        [_row(info, each) for each in reversed(info.runs)],
        lambda number: navigation.go(address.with_run(number)),
        chosen=run.id,
    )
    others = {each.id: each for each in reversed(info.runs) if each is not run}
    against = address.listing.against
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Compare it with",
            others,
            index=None,
            format_func=lambda number: pickers.run_label(info, others[number]),
            placeholder=f"Compare {run.system} with",
            label_visibility="collapsed",
            width=620,
            **navigation.bound(
                "against",
                against if against in others else None,
                lambda at, other: at.with_listing(against=other, page=1),
            ),
        )
        _offer_removal(workspace, info, address, run)
    if against in others:
        _compare(workspace, info, address, run, others[against])
    elif against is not None and against != run.id:
        notice(f"This address compares with run {against}, which {info.name} does not have.")


def _row(info: CorpusInfo, run: RunInfo) -> PickerRow:
    score = points(run.score.f1 if run.score else None)
    recipe = pickers.short_recipe(info, run)
    return PickerRow(
        key=run.id, cells=[run.label, local_time(run.created), score, run.state, recipe]
    )


def _offer_removal(workspace: Workspace, info: CorpusInfo, address: Address, run: RunInfo) -> None:
    # Keyed, so that it closes instead of offering the next run to a second click.
    with st.popover(f"Remove {run.system}", key=f"remove-run-{run.id}"):
        paragraph("This removes its graphs and scores. Reviews and rulings stay.")
        if st.button("Remove the run", key=f"removes-run-{run.id}"):
            workspace.remove(info.name, run=run.id)
            navigation.go(address.in_section(Section.RUNS).with_run(None))
            st.rerun()


def _compare(
    workspace: Workspace, info: CorpusInfo, address: Address, run: RunInfo, other: RunInfo
) -> None:
    result = results.run_comparison(workspace, info, run.id, other.id).on_request(info)
    if result is None:
        return
    if result.league:
        table(*result.league.cells(), has_figures=True, height="content")
    differ = f"They differ in {counted(result.differing, 'sentence')}"
    title(differ, f"the Smatch between them is {points(result.agreement.f1)}")
    if result.sentences:
        view = replace(lists.sentence_page(address), left=run.system, right=other.system)
        lists.show_numbers(workspace, info, "differing", result.sentences, view)
