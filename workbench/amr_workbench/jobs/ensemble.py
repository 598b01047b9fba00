"""`ensemble`."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from amr_workbench.corpus.files import File, check_output, is_stream, name_of, write_pieces
from amr_workbench.corpus.report import Report, problems_as_dicts
from amr_workbench.corpus.rows import FileRows, Row, open_source
from amr_workbench.corpus.sources import Sources, named, path_of
from amr_workbench.corpus.spool import Spool
from amr_workbench.ensembles.consensus.model import Model
from amr_workbench.ensembles.fitted import Fitted, Merged, fit
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.recipe import Recipe, RecipeOptions
from amr_workbench.errors import Problem
from amr_workbench.graph.amr import Amr
from amr_workbench.notation.writing import format_graph
from amr_workbench.options import VERSION, Method, check_share
from amr_workbench.runtime.journal import Piece, journal_for
from amr_workbench.runtime.parallel import Progress, Runner

# Shorter jobs take a few seconds at most, and leave nothing behind when they are stopped.
RESUMABLE_FROM_SENTENCES = 2_000

_log = logging.getLogger("amr_workbench")


@dataclass(frozen=True)
class Ensemble:
    """`sentences` is empty where the graphs went to a file.

    Of `count` sentences, `resumed` were found done, `trained_on` had training gold, and `kept`
    were confident enough.
    """

    recipe: Recipe
    parsers: tuple[str, ...]
    count: int
    kept: int
    resumed: int
    trained_on: int
    model: Model | None = field(repr=False)
    problems: list[Problem]
    sentences: list[Merged] = field(repr=False)

    @property
    def method(self) -> Method:
        return self.recipe.method

    @property
    def graphs(self) -> list[Amr]:
        return [sentence.graph for sentence in self.sentences]

    def as_dict(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "parsers": list(self.parsers),
            "sentences": self.count,
            "kept": self.kept,
            "resumed": self.resumed,
            "trained_on": self.trained_on,
            "informed_by": self.model.evidence if self.model else [],
            "weights": self.model
            and dict(zip(self.model.parsers, self.model.influence, strict=True)),
            "problems": problems_as_dicts(self.problems),
        }


def ensemble(
    inputs: Sources,
    output: File | None = None,
    *,
    recipe: Recipe | None = None,
    save_model: File | None = None,
    min_confidence: float | None = None,
    field: str | None = None,
    strict: bool = False,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[RecipeOptions],
) -> Ensemble:
    """Merges several parsers' graphs into one a sentence: in memory, or streamed to `output`.

    `options` are the settings of a `Recipe`, and override those of `recipe`.
    """
    recipe, sources = replace(recipe or Recipe(), **options), named(inputs)
    runner, report = Runner(workers, scheduler, progress), Report(strict)
    if save_model or min_confidence:
        recipe.require_learning()
    check_share("min_confidence", min_confidence)
    taken = [path_of(source) for source in (*sources.values(), recipe.train_gold, recipe.model)]
    for file in (each for each in (output, save_model) if each is not None):
        check_output(file, taken)
        taken.append(Path(name_of(file)))

    recipe = recipe.checked(list(sources), report)
    spools = [open_source(name, sources[name], report, field) for name in recipe.parsers or sources]
    rows = FileRows(spools, None, open_training(recipe, report, field), recipe.pair_by)
    rows.leave_out_strays(report)
    rows.report_gaps(report)
    fitted = fit(recipe, rows)
    rows.check_graphs(without=fitted.learned.silent if fitted.learned else ())
    report.note(fitted.notes)
    job = _Job(fitted, rows, min_confidence or 0, runner, report)
    sentences = job.in_memory() if output is None else []
    resumed = 0 if output is None else job.write(output)
    if save_model is not None and fitted.model:
        write_pieces(save_model, [fitted.model.to_json()])
    return Ensemble(
        recipe,
        tuple(spool.name for spool in spools),
        len(rows),
        job.kept,
        resumed,
        fitted.learned.trained_on if fitted.learned else 0,
        fitted.model,
        report.problems,
        sentences,
    )


def open_training(recipe: Recipe, report: Report, field: str | None = None) -> Spool | None:
    gold = recipe.train_gold
    return None if gold is None else open_source("training gold", gold, report, field)


@dataclass
class _Job:
    fitted: Fitted
    rows: FileRows
    min_confidence: float
    runner: Runner
    report: Report
    kept: int = 0

    def in_memory(self) -> list[Merged]:
        sentences = []
        for merged in self.runner.map(self.fitted.merge, self.rows, len(self.rows)):
            self.report.add(problem for sentence in merged for problem in sentence.problems)
            sentences += _confident(merged, self.min_confidence)
        self.kept = len(sentences)
        return sentences

    def _pieces(self, done: int) -> Iterator[Piece]:
        work = partial(_merge_chunk, self.fitted, self.min_confidence)
        for piece in self.runner.map(work, islice(self.rows, done, None), len(self.rows), done):
            self.report.add(piece.problems)
            self.kept += piece.kept
            yield piece

    def write(self, output: File) -> int:
        """Returns how many sentences an earlier job had finished."""
        if is_stream(output) or len(self.rows) < RESUMABLE_FROM_SENTENCES:
            write_pieces(output, (piece.text for piece in self._pieces(0)))
            return 0
        with journal_for(Path(name_of(output)), self._fingerprint()) as journal:
            resumed, self.kept = journal.totals()
            if resumed:
                _log.warning(f"Resuming after {resumed:,} of {len(self.rows):,} sentences.")
                self.report.add(journal.problems())
            for piece in self._pieces(resumed):
                journal.append(piece)
            write_pieces(output, journal.texts())
        return resumed

    def _fingerprint(self) -> str:
        inputs = [(spool.file, spool.digest) for spool in self.rows.pairing.spools]
        recipe, learned = self.fitted.recipe, self.fitted.learned
        versions = (VERSION, PROCEDURES[recipe.method].version)
        job = (versions, self.fitted, learned and asdict(learned), self.min_confidence, inputs)
        return hashlib.sha256(ascii(job).encode()).hexdigest()


def _confident(merged: list[Merged], min_confidence: float) -> list[Merged]:
    return [sentence for sentence in merged if (sentence.confidence or 0) >= min_confidence]


def _merge_chunk(fitted: Fitted, min_confidence: float, rows: list[Row]) -> Piece:
    merged = fitted.merge(rows)
    kept = _confident(merged, min_confidence)
    text = "".join(f"{format_graph(sentence.graph)}\n\n" for sentence in kept)
    problems = [problem for sentence in merged for problem in sentence.problems]
    return Piece(len(rows), len(kept), text, problems)
