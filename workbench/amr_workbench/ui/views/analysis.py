"""The corpus page's comparison of systems and its statistics. Both are computed on request."""

from dataclasses import replace

import streamlit as st

from amr_workbench.figures.charts import SupportPoint, distribution_lines, support_scatter
from amr_workbench.graph.structure import MEASURES
from amr_workbench.options import TableFormat
from amr_workbench.scoring.evidence import labelled
from amr_workbench.scoring.league import League, Standing
from amr_workbench.scoring.subscores import SMATCH
from amr_workbench.ui import listings, navigation, pickers, results
from amr_workbench.ui.address import Address
from amr_workbench.ui.components.payloads import PickerRow
from amr_workbench.ui.views import lists
from amr_workbench.ui.views.comparison import ENSEMBLE
from amr_workbench.ui.widgets import Column, chart, notice, paragraph, picker, table, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace

_LISTED_PROBLEMS = 10
_CHARTS_IN_A_ROW = 4
_DOWNLOADS: dict[str, tuple[TableFormat, str]] = {
    "LaTeX": ("latex", "tex"),
    "Markdown": ("markdown", "md"),
    "CSV": ("csv", "csv"),
}
_ERROR_COLUMNS = [Column("Kind"), Column("Error", "text"), Column("Count", "figure")]


def show_comparison(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    if not (info.gold and info.parsers):
        notice("Comparing systems needs parsers and gold. Add them on the Upload page.")
        return
    address = results.naming_other_runs(info, address)
    navigation.go(address)
    _choose_rows(info, address)
    league = results.system_comparison(workspace, info, address).on_request(info)
    if league is None:
        return
    _systems(info, address, league)
    errors, supports = st.columns([3, 2], border=True)
    with errors:
        _errors(workspace, info, address, league)
    with supports:
        title("Support against Smatch", "diamonds are ensembles")
        chart(support_scatter([_support_point(system) for system in league.systems]))


def _choose_rows(info: CorpusInfo, address: Address) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if shown := address.run_in(info):
        labels = {run.id: pickers.run_label(info, run) for run in info.runs if run is not shown}
        row.multiselect(
            f"Runs beside {shown.system}",
            labels,
            format_func=labels.__getitem__,
            placeholder="No other run",
            **navigation.bound(
                "other-runs",
                [run.id for run in results.other_runs(info, address)],
                lambda at, runs: at.with_listing(other_runs=tuple(runs)),
            ),
        )
    row.checkbox(
        "Try every method too",
        **navigation.bound(
            "every-method",
            results.tries_every_method(info, address),
            lambda at, is_on: at.with_listing(every_method=is_on),
        ),
    )


def _systems(info: CorpusInfo, address: Address, league: League) -> None:
    detail = "exact Smatch with its 95% bootstrap interval, a paired test, and sub-scores"
    if shown := address.run_in(info):
        detail += f"; contributions are to {shown.system}"
    title("Systems", detail)
    table(*league.cells(), has_figures=True, height="content")
    names = [system.name for system in league.systems]
    lines = [f"{run.label}: {run.description}" for run in info.runs if run.system in names]
    lines += map(str, league.problems[:_LISTED_PROBLEMS])
    if lines:
        paragraph("\n".join(lines), "notice aside")
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, (style, suffix) in _DOWNLOADS.items():
            st.download_button(
                label, league.table(style) + "\n", f"systems.{suffix}", on_click="ignore"
            )
        paragraph(league.signature)


def _support_point(system: Standing) -> SupportPoint:
    return SupportPoint(
        name=labelled(system.name, system.informed_by),
        is_ensemble=system.is_ensemble,
        support=system.support or 0,
        smatch=system.scores[SMATCH].counts.f1,
    )


def _errors(workspace: Workspace, info: CorpusInfo, address: Address, league: League) -> None:
    title("Commonest errors", "click one for its sentences")
    system = listings.chosen_system(league, address.listing)
    labels = {each.name: labelled(each.name, each.informed_by) for each in league.systems}
    labels |= {
        run.system: pickers.run_label(info, run) for run in info.runs if run.system in labels
    }
    st.selectbox(
        "System",
        labels,
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        **navigation.bound(
            "system", system.name, lambda at, new: at.with_listing(system=new, mistake=None, page=1)
        ),
    )
    mistakes = list(system.mistakes)
    rows = [
        PickerRow(
            key=place, cells=[mistake.kind, mistake.detail, f"{len(system.mistakes[mistake]):,}"]
        )
        for place, mistake in enumerate(mistakes)
    ]

    def choose(place: int) -> None:
        mistake = mistakes[place]
        navigation.go(address.with_listing(system=system.name, mistake=mistake, page=1))

    wanted = address.listing.mistake
    chosen = mistakes.index(wanted) if wanted in mistakes else None
    picker("errors", _ERROR_COLUMNS, rows, choose, chosen=chosen)
    if chosen is not None:
        numbers = listings.sentences_with_mistake(league, address.listing)
        lists.show_numbers(workspace, info, "erring", numbers, _against_gold(info, address, system))


def _against_gold(info: CorpusInfo, address: Address, system: Standing) -> Address:
    """The sentence page, with a system's graph beside the gold."""
    view = replace(lists.sentence_page(address), left=system.name, right=info.gold)
    if listings.is_tried_method(system):
        return replace(view, left=ENSEMBLE).with_settings(method=system.name)
    return view


def show_statistics(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    result = results.statistics(workspace, info, address.run_in(info)).on_request(info)
    if result is None:
        return
    title("Graph statistics", "mean (maximum)")
    table(*result.cells(), height="content")
    panes = st.columns(_CHARTS_IN_A_ROW)
    for number, (measure, name) in enumerate(MEASURES.items()):
        with panes[number % _CHARTS_IN_A_ROW]:
            counts = {
                system: each.distributions[measure]
                for system, each in result.systems.items()
                if each.graphs
            }
            chart(distribution_lines(name, counts))
