"""Computes a run while others use the workspace, then stores it in one short transaction."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from math import log2
from statistics import fmean
from typing import Any, NamedTuple

from amr_workbench.corpus.report import Report
from amr_workbench.corpus.rows import Row
from amr_workbench.ensembles.fitted import Fitted, fit
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.panel import Panel, align_panels
from amr_workbench.ensembles.questions import questions
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.errors import Problem
from amr_workbench.options import Scoring
from amr_workbench.runtime.parallel import Runner
from amr_workbench.scoring.counts import Counts, f1_score
from amr_workbench.scoring.evaluator import Total, evaluate, summed, totals_of
from amr_workbench.scoring.evidence import evidence_in
from amr_workbench.workspace.corpus import StoredCorpus, rows_to_store
from amr_workbench.workspace.importing import RUN_PREFIX
from amr_workbench.workspace.records import as_json, ids_of, inputs_digest, self_contained
from amr_workbench.workspace.rows import StoredRows
from amr_workbench_store import catalog, runs
from amr_workbench_store.graphs import GraphRows

# Of one sentence. One with more than that is quicker to review whole.
_QUESTIONS = 6


class _Part(NamedTuple):
    """For some rows. Scores and `totals` have each parser, and then the ensemble."""

    graphs: list[GraphRows]
    results: list[runs.Result | None]
    worths: list[list[float]]
    scores: list[list[float] | None]
    totals: list[Total]
    agreements: dict[tuple[int, int], Counts]
    evidence: set[str]
    problems: list[Problem]


class StagedRun:
    """Its graphs stay invisible until `store`."""

    def __init__(self, corpus: StoredCorpus, recipe: Recipe, report: Report) -> None:
        recipe = self_contained(recipe, corpus, report)
        self._rows = StoredRows(corpus, corpus.voting(recipe), corpus.gold, recipe)
        self._size, self._report = len(self._rows), report
        self.fitted = fit(recipe, self._rows)
        report.note(self.fitted.notes)
        self._ids = ids_of(corpus)
        self._inputs = [*self._rows.systems, *filter(None, [corpus.gold])]
        learned = self.fitted.learned
        self._record = {
            "inputs": inputs_digest(corpus, recipe),
            "version": PROCEDURES[recipe.method].version,
            "recipe": as_json(recipe.renamed(self._ids)),
            "learned": asdict(learned.renamed(self._ids)) if learned else {},
        }
        self._parts: list[_Part] = []

    def graphs(self, runner: Runner) -> Iterator[GraphRows]:
        for part in runner.map(partial(_run_chunk, self.fitted), self._rows, self._size):
            self._report.add(part.problems)
            self._parts.append(part._replace(graphs=[], problems=[]))
            yield from part.graphs

    def store(self, corpus: StoredCorpus, graphs: list[int]) -> int:
        connection, parts = corpus.connection, self._parts
        totals = [total.counts for total in summed(part.totals for part in parts)]
        best = max(range(len(totals) - 1), key=lambda parser: totals[parser].f1, default=0)
        found = (each for part in parts for each in zip(part.results, part.scores, strict=True))
        results = {
            key: result._replace(f1=f1[-1], gain=f1[-1] - f1[best]) if f1 else result
            for key, (result, f1) in zip(self._rows.sentences, found, strict=True)
            if result
        }
        system = catalog.add_system(connection, corpus.id, "", "ensemble")
        run = runs.add_run(connection, system, summary=self._summary(totals), **self._record)
        catalog.update_system(connection, system, name=f"{RUN_PREFIX}{run}")
        merged = dict(zip(results, graphs, strict=True))
        catalog.add_edition(connection, corpus.id, system, catalog.Contents(), merged)
        runs.add_inputs(connection, run, self._inputs)
        runs.add_results(connection, run, results)
        worths = (each for part in parts for each in part.worths)
        runs.add_questions(connection, run, dict(zip(self._rows.sentences, worths, strict=True)))
        return run

    def _summary(self, totals: list[Counts]) -> dict[str, Any]:
        ids, model, learned = self._ids, self.fitted.model, self.fitted.learned
        return {
            "parsers": {ids[system.name]: system.name for system in self._rows.systems},
            "scores": [counts.as_tuple() for counts in totals],
            "agreement": [
                (*pair, Counts.total(p.agreements.get(pair, Counts()) for p in self._parts).f1)
                for pair in sorted({pair for part in self._parts for pair in part.agreements})
            ],
            "weights": model.renamed(ids).explanation() if model else [],
            "trained_on": learned.trained_on if learned else 0,
            "evidence": sorted(set().union(*(part.evidence for part in self._parts))),
        }


def _run_chunk(fitted: Fitted, rows: list[Row]) -> _Part:
    problems: list[Problem] = []
    rows = [row.parsed(problems, repair=fitted.recipe.repair) for row in rows]
    merged = fitted.merge(rows)
    entries = list(map(fitted.as_entry, rows, merged))
    scored = [
        r._replace(entries=(*r.entries, e)) for r, e in zip(rows, entries, strict=True) if r.gold
    ]
    compared = evaluate(scored, Scoring(), [])
    f1 = ([each.counts.f1 for each in row] for row in compared)
    by_sentence, agreements = _agreements(fitted, [each.panel for each in merged])
    results = []
    for each, entry, agreement in zip(merged, entries, by_sentence, strict=True):
        # Long sentences hold more to mend and to learn from, but take longer to read.
        doubt = (1 - (each.confidence or agreement or 0)) * log2(2 + len(each.graph.variables))
        results.append(
            runs.Result(agreement, each.confidence, doubt, None, None) if entry else None
        )
    return _Part(
        [rows_to_store(entry, None) for entry in entries if entry],
        results,
        [[w for w, _ in questions(m.winner)[:_QUESTIONS]] if m.winner else [] for m in merged],
        [next(f1) if row.gold else None for row in rows],
        totals_of(compared),
        agreements,
        evidence_in(line for each in merged for line in each.graph.comments),
        problems,
    )


def _agreements(
    fitted: Fitted, panels: list[Panel]
) -> tuple[list[float | None], dict[tuple[int, int], Counts]]:
    """Exact Smatch between parsers: the mean for each sentence, and the sums for each pair."""
    is_exact = fitted.recipe.aligner == "exact"
    align_panels([panel for panel in panels if not (is_exact and panel.alignments)], Scoring())
    places = [fitted.parsers.places[name] for name in fitted.parsers.names]
    means, sums = [], defaultdict[tuple[int, int], list[int]](lambda: [0, 0])
    for panel in panels:
        scores = []
        for (one, other), alignment in panel.alignments.items():
            size = panel.triples[one].total + panel.triples[other].total
            pair = sums[places[one], places[other]]
            pair[:] = pair[0] + alignment.matched, pair[1] + size
            scores.append(f1_score(alignment.matched, size))
        means.append(fmean(scores) if scores else None)
    return means, {pair: Counts(*each) for pair, each in sums.items()}
