"""Compares the systems and runs of a stored corpus, as they were stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from amr_workbench.corpus.report import Report
from amr_workbench.corpus.rows import Row
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.errors import WorkbenchError
from amr_workbench.jobs.compare import Trials, rank
from amr_workbench.options import Method, Scoring
from amr_workbench.runtime.parallel import Runner
from amr_workbench.scoring.counts import Counts
from amr_workbench.scoring.evaluator import Total, evaluate, summed, totals_of
from amr_workbench.scoring.league import Entrant, League
from amr_workbench.scoring.significance import DEFAULT_RESAMPLES
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.rows import StoredRows
from amr_workbench_store.catalog import System
from amr_workbench_store.runs import Run


def compare_stored(
    corpus: StoredCorpus,
    parsers: Sequence[System],
    runs: Sequence[RunInfo],
    methods: Sequence[Method] | None,
    scoring: Scoring,
    resamples: int,
    runner: Runner,
    baseline: str | None = None,
) -> League:
    """Unless `methods` is None, the last run's recipe gives support and each contribution."""
    if corpus.gold is None or not (parsers or runs):
        raise WorkbenchError("comparing needs gold, and a parser or a run")
    if methods is not None and runs:
        # The last run's parsers are judged as it read them, beside those that took their place.
        read = corpus.inputs_of(corpus.run(runs[-1].id)).parsers
        today = {parser.name for parser in parsers}
        parsers = [*parsers, *(each for each in read if each.edition and each.name not in today)]
    systems, report = [*parsers, *(corpus.system(run.system) for run in runs)], Report()
    entrants = [Entrant(parser.name, paired_by="import") for parser in parsers]
    entrants += [Entrant(run.system, True, frozenset(run.informed_by)) for run in runs]
    report.note(f"{run.system} is {run.state}" for run in runs if run.state != "current")
    trials, names = None, [parser.name for parser in parsers]
    recipe = runs[-1].own_recipe if runs else Recipe(parsers=names)
    rows = StoredRows(corpus, systems, corpus.gold, recipe)
    if methods is not None:
        if faults := recipe.applicable(names, corpus.training)[1]:
            report.note(f"{runs[-1].system} cannot be made again: {f}" for f in faults.values())
        elif len(recipe.parsers) > 1:
            trials = Trials.of(recipe, rows, scoring, methods)
    size = corpus.gold.graphs
    league = rank(
        entrants, rows.with_gold(), size, trials, scoring, resamples, runner, report, baseline
    )
    if corpus.gold.repaired:
        return replace(league, signature=f"{league.signature}|references:repaired")
    return league


def other_scores(corpus: StoredCorpus, run: Run, runner: Runner) -> dict[str, Counts]:
    """Of today's parsers that are not among a run's inputs, on the gold that the run had."""
    inputs = corpus.inputs_of(run)
    read = {system.name for system in inputs.systems}
    others = [parser for parser in corpus.parsers if parser.name not in read]
    if not (others and inputs.gold):
        return {}
    rows = StoredRows(corpus, others, inputs.gold).with_gold()
    totals = summed(runner.map(_totals, rows, inputs.gold.graphs))
    return {parser.name: total.counts for parser, total in zip(others, totals, strict=True)}


def _totals(rows: list[Row]) -> list[Total]:
    return totals_of(evaluate(rows, Scoring(), []))


@dataclass(frozen=True)
class RunComparison:
    """`agreement` is the Smatch between two runs, and `differing` counts where they differ.

    `sentences` numbers those of them that the corpus still has.
    """

    runs: list[RunInfo]
    agreement: Counts
    differing: int
    sentences: list[int]
    league: League | None

    def as_dict(self) -> dict[str, Any]:
        return {
            "runs": [run.as_dict() for run in self.runs],
            "agreement": self.agreement.as_dict(),
            "differing": self.differing,
            "differing_sentences": self.sentences,
            "against_gold": self.league and self.league.as_dict(),
        }


def compare_runs(corpus: StoredCorpus, runs: list[RunInfo], runner: Runner) -> RunComparison:
    one, other = (corpus.system(run.system) for run in runs)
    rows = StoredRows(corpus, [one], other)
    found = [each for part in runner.map(_between, rows, len(rows)) for each in part]
    league = partial(compare_stored, corpus, [], runs, None, Scoring(), DEFAULT_RESAMPLES, runner)
    return RunComparison(
        runs,
        Counts.total(counts for _, counts in found),
        sum(counts.f1 < 1 for _, counts in found),
        sorted(number for number, counts in found if number and counts.f1 < 1),
        league() if corpus.gold else None,
    )


def _between(rows: list[Row]) -> list[tuple[int, Counts]]:
    compared = evaluate(rows, Scoring(), [])
    return [(row.number, each.counts) for row, [each] in zip(rows, compared, strict=True)]
