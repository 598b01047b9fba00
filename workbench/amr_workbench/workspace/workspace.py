"""`Workspace`: corpora, runs and reviews in one SQLite file."""

import dataclasses
import os
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import platformdirs

from amr_workbench.corpus.files import File, check_output, write_pieces
from amr_workbench.corpus.report import Report
from amr_workbench.corpus.sources import GraphLike, Source, Sources, as_graph, path_of
from amr_workbench.ensembles.recipe import Recipe, RecipeOptions
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.errors import WorkbenchError
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.multidigraph import to_networkx
from amr_workbench.jobs.inspection import Statistics, measure
from amr_workbench.jobs.transfer import write
from amr_workbench.notation.entries import read_entry
from amr_workbench.notation.writing import format_body
from amr_workbench.options import (
    METHODS,
    Convention,
    PairBy,
    Scoring,
    check_choice,
    check_share,
)
from amr_workbench.runtime.parallel import Progress, Runner
from amr_workbench.scoring.league import League
from amr_workbench.scoring.significance import DEFAULT_RESAMPLES
from amr_workbench.workspace import searching
from amr_workbench.workspace.arranging import rearrange
from amr_workbench.workspace.comparing import RunComparison, compare_runs, compare_stored
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench.workspace.deciding import History, ruling_on
from amr_workbench.workspace.exporting import Export, Exported
from amr_workbench.workspace.fits import Fits
from amr_workbench.workspace.importing import (
    RUN_PREFIX,
    Imported,
    Importer,
    checked_name,
    checked_system_name,
)
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.recalling import RecalledRun
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.running import StagedRun
from amr_workbench.workspace.viewing import SentenceView, ruled, view_sentence
from amr_workbench_store import catalog, decisions, runs, schema
from amr_workbench_store.database import Database, StoreError
from amr_workbench_store.staging import stage, staging, sweep

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from sqlalchemy import Connection

PathLike = str | os.PathLike[str]


class Workspace:
    """A change is stored whole or not at all, and threads and processes can share the file.

    Sentences are numbered from 1.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        if path is None:
            path = platformdirs.user_data_path("amr-workbench") / "workspace.db"
            with suppress(OSError):  # Opening the file then fails, and says what to do.
                path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._fits = Path(path).absolute(), Fits()
        with self._explained():
            self._database = Database(self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            raise WorkbenchError(str(error), str(self.path)) from error

    @contextmanager
    def _corpus(
        self, name: str, *, writes: bool = False, may_be_new: bool = False
    ) -> Iterator[StoredCorpus]:
        transaction = self._database.writing if writes else self._database.reading
        with self._explained(), transaction() as connection:
            yield StoredCorpus(connection, name, may_be_new=may_be_new)

    def corpora(self) -> list[str]:
        with self._explained(), self._database.reading() as connection:
            return list(catalog.corpora(connection))

    def describe(self, corpus: str) -> CorpusInfo:
        with self._corpus(corpus) as stored:
            return CorpusInfo.of(stored)

    def import_files(
        self,
        corpus: str,
        inputs: Sources = (),
        gold: "Source | Mapping[str, Source] | None" = None,
        *,
        name: str | None = None,
        replace: bool = False,
        repair: bool = False,
        extend: bool = False,
        preview: bool = False,
        field: str | None = None,
        pair_by: PairBy | None = None,
        strict: bool = False,
        workers: int | None = 1,
        progress: Progress | None = None,
    ) -> Imported:
        """Adds parsers and gold, and creates the corpus if need be. A `preview` stores nothing."""
        corpus, runner = checked_name(corpus), Runner(workers, None, progress)
        importer = Importer(
            inputs,
            gold,
            name,
            Report(strict),
            pair_by,
            field,
            replace=replace,
            repair=repair,
            extend=extend,
        )
        with self._corpus(corpus, may_be_new=True) as stored:
            importer.plan(stored)
        if preview:
            for _, graphs in importer.graphs(runner):
                deque(graphs, maxlen=0)
            return importer.result(corpus)
        with self._explained(), staging(self._database):
            staged = {name: stage(self._database, each) for name, each in importer.graphs(runner)}
            with self._corpus(corpus, writes=True, may_be_new=True) as stored:
                importer.store(stored, staged)
        return importer.result(corpus)

    def rename(self, corpus: str, system: str, name: str) -> None:
        with self._corpus(corpus, writes=True) as stored:
            chosen, name = stored.system(system, stored.inputs), checked_system_name(name)
            if any(other.name == name and other != chosen for other in stored.systems):
                raise WorkbenchError(f"{corpus} has a system named {name} already")
            catalog.update_system(stored.connection, chosen.id, name=name)

    def mark_gold(self, corpus: str, system: str, is_gold: bool = True) -> None:
        with self._corpus(corpus, writes=True) as stored:
            chosen = stored.system(system, stored.inputs)
            if is_gold and stored.gold not in (None, chosen):
                raise WorkbenchError(f"{corpus} has gold already; unmark or remove that first")
            if is_gold and any(entry.fault for entry in stored.headers(chosen)):
                raise WorkbenchError(
                    f"{system} has unreadable or repaired graphs, so it cannot be the gold"
                )
            catalog.update_system(
                stored.connection, chosen.id, kind="gold" if is_gold else "parser"
            )

    def remove(self, corpus: str, system: str | None = None, run: int | None = None) -> None:
        """A system or a run; or else the whole corpus, with its reviews."""
        if system is not None and run is not None:
            raise WorkbenchError("remove a system or a run, not both")
        with self._corpus(corpus, writes=True) as stored:
            if system is None and run is None:
                catalog.remove_corpus(stored.connection, stored.id)
            elif run is not None:
                catalog.remove_system(stored.connection, stored.output_of(stored.run(run)))
            elif system is not None:
                chosen = stored.system(system)
                catalog.remove_system(stored.connection, chosen)
                if chosen.kind != "ensemble":
                    rearrange(StoredCorpus(stored.connection, corpus))
        sweep(self._database)

    def run(
        self,
        corpus: str,
        recipe: Recipe | None = None,
        *,
        save_model: File | None = None,
        strict: bool = False,
        workers: int | None = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **options: Unpack[RecipeOptions],
    ) -> RunInfo:
        """Stores an ensemble. `options` are the settings of a `Recipe`, and override `recipe`'s."""
        recipe, report = dataclasses.replace(recipe or Recipe(), **options), Report(strict)
        runner = Runner(workers, scheduler, progress)
        if save_model is not None:
            recipe.require_learning()
            self._check_output(corpus, save_model, recipe.train_gold, recipe.model)
        with self._explained(), staging(self._database):
            with self._corpus(corpus) as stored:
                staged = StagedRun(stored, recipe, report)
                stored.let_go()
                graphs = stage(self._database, staged.graphs(runner))
            if save_model is not None and staged.fitted.model:
                write_pieces(save_model, [staged.fitted.model.to_json()])
            with self._corpus(corpus, writes=True) as stored:
                number = staged.store(stored, graphs)
                return RunInfo.of(stored, stored.run(number), report.problems)

    def _check_output(self, corpus: str, output: File, *inputs: object) -> None:
        taken = [f"{self.path}{suffix}" for suffix in ("", "-wal", "-shm", "-lock")]
        taken += [system.file for system in self.describe(corpus).systems]
        check_output(output, [*map(Path, taken), *map(path_of, inputs)])

    def export(
        self,
        corpus: str,
        output: File | None = None,
        *,
        run: int | None = None,
        system: str | None = None,
        min_agreement: float | None = None,
        min_confidence: float | None = None,
        reviews: bool = True,
        original: bool = False,
        limit: int | None = None,
        workers: int | None = 1,
        progress: Progress | None = None,
    ) -> Exported:
        """The latest run, made first if it is missing or out of date; or a chosen run or system.

        With a `limit`, all the graphs are counted and only the first are written.
        """
        check_share("min_agreement", min_agreement)
        check_share("min_confidence", min_confidence)
        if system is not None and run is not None:
            raise WorkbenchError("export a system or a run, not both")
        if output is not None:
            self._check_output(corpus, output)
        made = {each.system: each for each in self.describe(corpus).runs}
        if original and (system is None or system in made):
            raise WorkbenchError("only an imported system has an original; name one with --system")
        basis = made.get(system or f"{RUN_PREFIX}{run}")
        if not basis and run is None and (system is None or min_agreement or min_confidence):
            basis = self._current_run(corpus, workers, progress)
        with self._corpus(corpus) as stored:
            source = (
                stored.system(system)
                if system is not None
                else stored.output_of(stored.run(basis.id if basis else run or 0))
            )
            made_by = basis if basis and basis.system == source.name else None
            recalled = RecalledRun(stored, made_by, self._fits) if made_by and reviews else None

            def ruled_graph(key: int) -> Amr | None:
                winner = recalled.merged(key).winner if recalled else None
                return ruled(winner, stored.rulings[key]).graph if winner else None

            export = Export(
                stored, source, reviews=reviews, ruled=ruled_graph if recalled else None
            )
            if basis and (min_agreement or min_confidence):
                export.narrow(basis, min_agreement or 0, min_confidence or 0)
            text = write(export.entries(limit, original=original), output)
        shown = basis if source.kind == "ensemble" else None
        problems = basis.problems if basis else ()
        return Exported(source.name, len(export.graphs), text, shown, len(export.decided), problems)

    def _current_run(self, corpus: str, workers: int | None, progress: Progress | None) -> RunInfo:
        latest = self.describe(corpus).latest_run
        if latest and latest.is_current:
            return latest
        try:
            return self.run(
                corpus, latest.recipe if latest else None, workers=workers, progress=progress
            )
        except WorkbenchError as error:
            if latest is None:
                raise
            raise WorkbenchError(
                f"run {latest.id} is out of date, and cannot be made again: {error}. "
                f"Make a new run, or export that one as it is with --run {latest.id}."
            ) from None

    def search(
        self,
        corpus: str,
        pattern: str,
        *,
        system: Sequence[str] | str = (),
        not_in: Sequence[str] | str = (),
        limit: int | None = 1_000,
    ) -> searching.Matches:
        """Graphs that contain the pattern, in sentences where no system `not_in` has it."""
        with self._corpus(corpus) as stored:
            return searching.search(stored, pattern, system, not_in, limit)

    def matched_parts(
        self, corpus: str, pattern: str, system: str, number: int
    ) -> set[tuple[str, ...]]:
        """Of all matches in one graph: each node's name alone, and each edge's ends and role."""
        with self._corpus(corpus) as stored:
            return searching.matched_parts(stored, pattern, system, number)

    def sentences(
        self,
        corpus: str,
        run: int | None = None,
        *,
        containing: str = "",
        order: str = "number",
        limit: int | None = None,
        offset: int = 0,
    ) -> tuple[int, list[runs.Listed]]:
        """How many sentences contain the text, and a page of them with a run's figures."""
        check_choice("order", order.removeprefix("-"), runs.SORTABLE)
        with self._corpus(corpus) as stored:
            return runs.list_sentences(
                stored.connection, stored.id, run, containing, order, limit, offset
            )

    def sentence(self, corpus: str, number: int, *, key: int = 0) -> catalog.Sentence:
        """The sentence whose lasting `id` is `key`; failing that, the one with this number."""
        with self._corpus(corpus) as stored:
            present = [each for each in stored.sentences(id=key) if each.position is not None]
            return present[0] if present else stored.sentence(number)

    def view(
        self, corpus: str, number: int, recipe: Recipe | None = None, *, run: int | None = None
    ) -> SentenceView:
        """One sentence with its vote, by default by the recipe of the `run`, or of the latest."""
        with self._corpus(corpus) as stored:
            chosen = stored.runs[-1:] if run is None else [stored.run(run)]
            basis = RunInfo.of(stored, chosen[0]) if chosen else None
            usual = basis.own_recipe if basis else Recipe()
            return view_sentence(
                stored, number, recipe or usual, basis if run or not recipe else None, self._fits
            )

    def graph(self, corpus: str, system: str, number: int) -> "MultiDiGraph | None":
        """From the node and edge rows. None where there is no readable graph."""
        with self._corpus(corpus) as stored:
            graph = read_entry(stored.entry(stored.system(system), stored.sentence(number).id), [])
        return to_networkx(graph) if graph else None

    def compare(
        self,
        corpus: str,
        *,
        runs: Sequence[int] | None = None,
        baseline: str | None = None,
        contributions: bool = False,
        ensembles: bool = False,
        convention: Convention = "standard",
        resamples: int = DEFAULT_RESAMPLES,
        seed: int = 0,
        workers: int | None = 1,
        progress: Progress | None = None,
    ) -> League:
        """As `compare`, on the parsers and the stored runs, or those among them that are named.

        `contributions` are to the last of the runs. `ensembles` adds them, and every method.
        """
        methods = METHODS if ensembles else () if contributions else None
        scoring, runner = Scoring(convention=convention, seed=seed), Runner(workers, None, progress)
        with self._corpus(corpus) as stored:
            chosen = [
                RunInfo.of(stored, run)
                for run in (stored.runs if runs is None else map(stored.run, runs))
            ]
            return compare_stored(
                stored, stored.parsers, chosen, methods, scoring, resamples, runner, baseline
            )

    def compare_runs(
        self,
        corpus: str,
        one: int,
        other: int,
        *,
        workers: int | None = 1,
        progress: Progress | None = None,
    ) -> RunComparison:
        """Where two runs differ; and, if there is gold, whether one is better."""
        with self._corpus(corpus) as stored:
            chosen = [RunInfo.of(stored, stored.run(number)) for number in (one, other)]
            return compare_runs(stored, chosen, Runner(workers, None, progress))

    def stats(
        self, corpus: str, *, workers: int | None = 1, progress: Progress | None = None
    ) -> Statistics:
        """As `stats`, on the stored parsers, the gold and the latest run."""
        with self._corpus(corpus) as stored:
            systems = stored.inputs + [stored.output_of(run) for run in stored.runs[-1:]]
            entries = {
                s.name: filter(None, stored.entries(s, stored.graph_ids(s).values()))
                for s in systems
            }
            size = sum(system.graphs for system in systems)
            return measure(entries, size, Runner(workers, None, progress), Report())

    @contextmanager
    def _deciding(
        self, corpus: str, number: int, seen: History | None
    ) -> Iterator[tuple["Connection", History]]:
        with self._corpus(corpus, writes=True) as stored:
            history = History.of(stored.connection, stored.sentence(number).id)
            history.require_same(seen)
            yield stored.connection, history

    def review(
        self,
        corpus: str,
        number: int,
        graph: GraphLike,
        decision: str = "edited",
        *,
        seen: History | None = None,
    ) -> None:
        """Raises GraphError, and stores nothing, if the graph cannot be read.

        Given the history that was `seen` in a view, it refuses if that has changed since.
        """
        body = format_body(as_graph(graph))
        with self._deciding(corpus, number, seen) as (connection, history):
            decisions.add(connection, schema.review, history.sentence, decision, body)

    def rule(
        self,
        corpus: str,
        view: SentenceView,
        row: VoteRow,
        parser: str | None,
        *,
        vote: Vote | None = None,
    ) -> None:
        """Settles a row of a vote, by default the view's winner: as a parser has it, or none."""
        if not (vote := vote or view.vote) or view.review:
            raise WorkbenchError("only a sentence with a vote and without a review takes rulings")
        words, ruling = ruling_on(vote, row, parser)
        with self._deciding(corpus, view.sentence.position + 1, view.history) as (
            connection,
            history,
        ):
            decisions.add(connection, schema.ruling, history.sentence, words, ruling.to_json())

    def undo(
        self, corpus: str, number: int, *, redo: bool = False, seen: History | None = None
    ) -> None:
        """Takes back a sentence's latest review or ruling; or with `redo`, brings one back."""
        with self._deciding(corpus, number, seen) as (connection, history):
            if step := history.step(redo=redo):
                decisions.set_undone(connection, step[0], step[1].id, not redo)

    def undo_review(self, corpus: str, number: int) -> None:
        with self._deciding(corpus, number, None) as (connection, history):
            if history.review:
                decisions.set_undone(connection, schema.review, history.review.id, True)

    def questions(self, corpus: str, run: int | None = None, limit: int = 100) -> list[int]:
        """The sentence of each open question of a run, the most useful first."""
        with self._corpus(corpus) as stored:
            chosen = stored.runs[-1:] if run is None else [stored.run(run)]
            return [
                at + 1
                for each in chosen
                for at in runs.open_questions(stored.connection, each.id, limit)
            ]
