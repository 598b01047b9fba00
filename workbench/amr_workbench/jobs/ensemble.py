"""`ensemble`."""

import hashlib
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from amr_workbench.engine.merging.merge import Merged, Merger
from amr_workbench.errors import Problem, WorkbenchError
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.entries import Row
from amr_workbench.graph.files import check_output, is_stream, write_pieces
from amr_workbench.graph.pairing import Pairing
from amr_workbench.graph.report import Report, problems_as_dicts
from amr_workbench.graph.sources import Sources, named, path_of
from amr_workbench.graph.writing import format_graph
from amr_workbench.jobs.inputs import open_source, parsers_of
from amr_workbench.jobs.journal import Piece, journal_for
from amr_workbench.jobs.parallel import Progress, Runner
from amr_workbench.options import VERSION, Merging, Method, PairBy, Solver

# Shorter jobs take a few seconds at most, and leave nothing behind when they are stopped.
RESUMABLE_FROM_SENTENCES = 2_000

_log = logging.getLogger("amr_workbench")


@dataclass(frozen=True)
class Ensemble:
    """`sentences` is empty where the graphs went to a file. `resumed` counts those found done."""

    method: Method
    parsers: tuple[str, ...]
    count: int
    problems: list[Problem]
    sentences: list[Merged] = field(default_factory=list, repr=False)
    resumed: int = 0

    @property
    def graphs(self) -> list[Amr]:
        return [sentence.graph for sentence in self.sentences]

    def as_dict(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "parsers": list(self.parsers),
            "sentences": self.count,
            "resumed": self.resumed,
            "problems": problems_as_dicts(self.problems),
        }


def ensemble(
    inputs: Sources,
    output: str | os.PathLike[str] | None = None,
    *,
    method: Method = "graphene",
    solver: Solver = "exact",
    threshold: float | None = None,
    pivot: str | None = None,
    repair: bool = False,
    pair_by: PairBy | None = None,
    strict: bool = False,
    seed: int = 0,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Ensemble:
    """Merges several parsers' graphs into one a sentence: in memory, or streamed to `output`."""
    merging = Merging(method, solver, threshold, seed, pivot)
    runner, report = Runner(workers, scheduler, progress), Report(strict)
    sources = named(inputs)
    if len(sources) < 2:
        raise WorkbenchError("an ensemble needs the graphs of at least two parsers")
    if output is not None:
        check_output(Path(output), map(path_of, sources.values()))
    spools = [open_source(name, source, report) for name, source in sources.items()]
    pairing = Pairing(spools, pair_by)
    report.add(_gaps(pairing))
    merger = Merger(parsers_of(spools), merging, repair)
    total = len(pairing)

    sentences: list[Merged] = []
    resumed = 0
    if output is None:
        for merged in runner.map(merger.merge, pairing, total):
            report.add(problem for sentence in merged for problem in sentence.problems)
            sentences += merged
    else:
        resumed = _write(Path(output), merger, pairing, runner, report)
    return Ensemble(method, merger.parsers.names, total, report.problems, sentences, resumed)


def _gaps(pairing: Pairing) -> Iterator[Problem]:
    for spool in pairing.spools:
        if missing := len(pairing) - len(spool):
            message = f"lacks {missing:,} of the {len(pairing):,} sentences, and abstains on them"
            yield Problem(spool.file, None, message)


def _write(output: Path, merger: Merger, pairing: Pairing, runner: Runner, report: Report) -> int:
    """Returns how many sentences an earlier run had finished."""

    def pieces(done: int) -> Iterator[Piece]:
        work = partial(_merge_chunk, merger)
        for piece in runner.map(work, islice(pairing, done, None), len(pairing), done):
            report.add(piece.problems)
            yield piece

    if is_stream(output) or len(pairing) < RESUMABLE_FROM_SENTENCES:
        write_pieces(output, (piece.text for piece in pieces(0)))
        return 0
    with journal_for(output, _fingerprint(merger, pairing)) as journal:
        if resumed := journal.sentences:
            _log.warning("Resuming after %s of %s sentences.", f"{resumed:,}", f"{len(pairing):,}")
            report.add(journal.problems())
        for piece in pieces(resumed):
            journal.append(piece)
        write_pieces(output, journal.texts())
    return resumed


def _merge_chunk(merger: Merger, rows: list[Row]) -> Piece:
    merged = merger.merge(rows)
    text = "".join(f"{format_graph(sentence.graph)}\n\n" for sentence in merged)
    return Piece(len(rows), text, [problem for each in merged for problem in each.problems])


def _fingerprint(merger: Merger, pairing: Pairing) -> str:
    inputs = [(spool.file, spool.digest) for spool in pairing.spools]
    return hashlib.sha256(ascii((VERSION, merger, pairing.rules, inputs)).encode()).hexdigest()
