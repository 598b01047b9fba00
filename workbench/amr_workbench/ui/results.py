"""Results that take a pass over the whole corpus. A tab keeps the last few that it asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar, cast

import streamlit as st

from amr_workbench.jobs.inspection import Statistics
from amr_workbench.runtime.parallel import Progress
from amr_workbench.scoring.counts import Counts
from amr_workbench.scoring.league import League
from amr_workbench.ui import session
from amr_workbench.ui.address import Address
from amr_workbench.ui.widgets import progress_bar
from amr_workbench.workspace.comparing import RunComparison
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

Result = TypeVar("Result")

_KEPT_RESULTS = 8
_USUAL_OTHER_RUNS = 4
# Up to so many graphs, results are computed without asking.
_QUICK_GRAPHS = 1_500


@dataclass
class _Kept:
    """Pairs of a computation's inputs and its result, the newest last."""

    results: list[tuple[object, object]] = field(default_factory=list)


@dataclass(frozen=True)
class Computation(Generic[Result]):
    """`inputs` is equal for two computations only if they give the same result."""

    inputs: object
    compute: Callable[[Progress | None], Result]

    def kept(self) -> Result | None:
        """The result, if this tab has it already."""
        for inputs, result in session.state(_Kept).results:
            if inputs == self.inputs:
                return cast(Result, result)
        return None

    def result(self, progress: Progress | None = None) -> Result:
        """The result, which is computed unless this tab has it already."""
        result = self.kept()
        if result is None:
            results = session.state(_Kept).results
            result = self.compute(progress)
            results.append((self.inputs, result))
            del results[:-_KEPT_RESULTS]
        return result

    def on_request(self, info: CorpusInfo, label: str | None = None) -> Result | None:
        """The result, with a progress bar. For a large corpus, a button and None until its click.

        `label` is for the button, if the page does not say already what is computed.
        """
        # One place for the button or the bar, so that what follows stays where it is.
        place = st.empty()
        if (result := self.kept()) is not None:
            return result
        graphs = sum(system.graphs for system in info.systems)
        label = label or f"Compute for {graphs:,} graphs"
        if graphs > _QUICK_GRAPHS and not place.button(label, type="primary"):
            return None
        with place, progress_bar("Computing") as progress:
            return self.result(progress)


def other_runs(info: CorpusInfo, address: Address) -> list[RunInfo]:
    """The runs that Compare puts beside the one on show."""
    shown, chosen = address.run_in(info), address.listing.other_runs
    others = [run for run in info.runs if run is not shown]
    if chosen is None:
        return others[-_USUAL_OTHER_RUNS:]
    return [run for run in others if run.id in chosen]


def naming_other_runs(info: CorpusInfo, address: Address) -> Address:
    """The address with its `other_runs` spelled out, so that later runs do not join them."""
    if address.listing.other_runs is not None:
        return address
    return address.with_listing(other_runs=tuple(run.id for run in other_runs(info, address)))


def tries_every_method(info: CorpusInfo, address: Address) -> bool:
    """By default only without a run, when the parsers have nothing else to be compared with."""
    chosen = address.listing.every_method
    return not info.runs if chosen is None else chosen


def system_comparison(
    workspace: Workspace, info: CorpusInfo, address: Address
) -> Computation[League]:
    """The table of Compare, with each parser's contribution to the run on show."""
    shown, every_method = address.run_in(info), tries_every_method(info, address)
    runs = [*other_runs(info, address), shown] if shown else []
    return Computation(
        ("systems", info.name, info.systems, [(run.id, run.state) for run in runs], every_method),
        lambda progress: workspace.compare(
            info.name,
            runs=[run.id for run in runs],
            contributions=True,
            ensembles=every_method,
            workers=None,
            progress=progress,
        ),
    )


def run_comparison(
    workspace: Workspace, info: CorpusInfo, run: int, against: int
) -> Computation[RunComparison]:
    """Where two runs differ."""
    return Computation(
        ("runs", info.name, info.systems, run, against),
        lambda progress: workspace.compare_runs(
            info.name, run, against, workers=None, progress=progress
        ),
    )


def statistics(
    workspace: Workspace, info: CorpusInfo, run: RunInfo | None
) -> Computation[Statistics]:
    """Of the parsers, the gold and one run."""
    run_id = run.id if run else None
    return Computation(
        ("statistics", info.name, info.systems, run_id),
        lambda progress: workspace.stats(info.name, run=run_id, workers=None, progress=progress),
    )


def other_scores(
    workspace: Workspace, info: CorpusInfo, run: RunInfo
) -> Computation[dict[str, Counts]]:
    """Of the parsers that did not vote in a run, against that run's gold."""
    return Computation(
        ("other scores", info.name, info.systems, run.id),
        lambda progress: workspace.other_scores(info.name, run.id, workers=None, progress=progress),
    )
