"""What a method has learned from a corpus, remembered so that any one sentence merges at once."""

import json
from collections.abc import Sequence
from dataclasses import replace
from threading import Lock

from amr_workbench.ensembles.consensus.fitting import Learned
from amr_workbench.ensembles.fitted import Fitted, fit
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench.workspace.records import RunInfo, as_json, decisions_read
from amr_workbench.workspace.rows import StoredRows
from amr_workbench_store import runs
from amr_workbench_store.catalog import System

_FITS_KEPT = 16


class Fits:
    """Safe to share between threads. It knows parsers by their seats, since names can change."""

    def __init__(self) -> None:
        self._known: dict[str, Learned | None] = {}
        self._lock = Lock()

    def fitted(
        self,
        corpus: StoredCorpus,
        recipe: Recipe,
        parsers: Sequence[System],
        gold: System | None,
        run: RunInfo | None = None,
    ) -> Fitted:
        """A recipe that is ready to merge any sentence.

        Args:
            corpus: Where the graphs are.
            recipe: One that applies to these parsers.
            parsers: Those who vote, in order.
            gold: What the recipe may train on.
            run: If the recipe is this run's, what it learned serves, whatever was decided since.
        """
        rows = StoredRows(corpus, parsers, gold, recipe)
        if run and run.has_learned(recipe):
            key = f"run {run.id}"
        else:
            key, run = _identity(corpus, recipe, parsers, gold), None
        with self._lock:
            if key not in self._known:
                if len(self._known) >= _FITS_KEPT:
                    del self._known[next(iter(self._known))]
                if run := run or _run_like(corpus, key):
                    self._known[key] = _learned_by(corpus, run)
                else:
                    learned = fit(recipe, rows).learned
                    self._known[key] = learned and learned.renamed(_seats(parsers))
            learned = self._known[key]
        names = {seat: name for name, seat in _seats(parsers).items()}
        return fit(recipe, rows, learned=learned and learned.renamed(names))


def _seats(parsers: Sequence[System]) -> dict[str, str]:
    return {parser.name: str(seat) for seat, parser in enumerate(parsers)}


def _identity(
    corpus: StoredCorpus, recipe: Recipe, parsers: Sequence[System], gold: System | None
) -> str:
    """All that learning depends on."""
    settings = as_json(replace(recipe, threshold=None, parsers=()).renamed(_seats(parsers)))
    editions = [system and system.edition for system in (*parsers, gold)]
    return json.dumps(
        [settings, editions, decisions_read(corpus, recipe)], sort_keys=True, default=ascii
    )


def _run_like(corpus: StoredCorpus, identity: str) -> RunInfo | None:
    for stored in reversed(corpus.runs):
        run, inputs = RunInfo.of(corpus, stored), corpus.inputs_of(stored)
        is_as_today = run.is_current and not run.is_by_earlier_method
        if is_as_today and identity == _identity(
            corpus, run.own_recipe, inputs.parsers, inputs.gold
        ):
            return run
    return None


def _learned_by(corpus: StoredCorpus, run: RunInfo) -> Learned | None:
    stored = runs.learned_by(corpus.connection, run.id)
    seats = {key: str(seat) for seat, key in enumerate(corpus.run(run.id).summary["parsers"])}
    return Learned.from_dict(stored).renamed(seats) if stored else None
