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
from amr_workbench.corpus.sources import GraphLike, Source, Sources, path_of
from amr_workbench.ensembles.recipe import Recipe, RecipeOptions
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.errors import Problem, WorkbenchError
from amr_workbench.graph.multidigraph import to_networkx
from amr_workbench.jobs.inspection import Statistics, measure
from amr_workbench.jobs.transfer import write
from amr_workbench.notation.entries import read_entry
from amr_workbench.options import (
    METHODS,
    Convention,
    PairBy,
    Scoring,
    check_choice,
    check_share,
)
from amr_workbench.runtime.parallel import Progress, Runner
from amr_workbench.scoring.counts import Counts
from amr_workbench.scoring.league import League
from amr_workbench.scoring.significance import DEFAULT_RESAMPLES
from amr_workbench.workspace import searching
from amr_workbench.workspace.arranging import rearrange
from amr_workbench.workspace.comparing import (
    RunComparison,
    compare_runs,
    compare_stored,
    other_scores,
)
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench.workspace.deciding import new_review, new_ruling
from amr_workbench.workspace.exporting import Export, Exported
from amr_workbench.workspace.fits import Fits
from amr_workbench.workspace.history import History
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
from amr_workbench.workspace.viewing import SentenceView, view_sentence
from amr_workbench_store import catalog, decisions, runs
from amr_workbench_store.database import Database, StoreError
from amr_workbench_store.decisions import Decision
from amr_workbench_store.staging import stage, staging, sweep

if TYPE_CHECKING:
    from networkx import MultiDiGraph

PathLike = str | os.PathLike[str]


class Workspace:
    """Corpora with their systems, runs and decisions, in one SQLite file.

    A change is stored whole or not at all, and threads and processes can share the file.
    In every method, `corpus` is the name of a corpus, and a sentence's `number` counts from 1.
    `workers` is the number of processes, or None for every core, and `progress` is called with the
    number of sentences done and their total.

    Args:
        path: The file, which is created if need be. By default it is in the user's data folder.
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
        """Their names, oldest first."""
        with self._explained(), self._database.reading() as connection:
            return list(catalog.corpora(connection))

    def describe(self, corpus: str) -> CorpusInfo:
        """A corpus's size, systems and runs."""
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
        """Adds parsers and gold, and creates the corpus if need be.

        Args:
            inputs: The parsers' graphs, in a list or by name.
            gold: The gold, or a dictionary of it under its name.
            name: The system's name, for a single input.
            replace: Whether to replace a system of the same name.
            repair: Whether to store repaired graphs for those that have a slip.
            extend: Whether to accept an input that mostly has other sentences than the corpus.
            preview: Whether to store nothing, and only say what would happen.
            field: The field or column with the graphs, in inputs that have several.
            pair_by: How sentences pair, instead of the first rule that fits.
            strict: Whether any problem is an error.
        """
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
        """Gives a `system` a new `name`, which runs and reviews then use too."""
        with self._corpus(corpus, writes=True) as stored:
            chosen, name = stored.system(system, stored.inputs), checked_system_name(name)
            if any(other.name == name and other != chosen for other in stored.systems):
                raise WorkbenchError(f"{corpus} has a system named {name} already")
            catalog.update_system(stored.connection, chosen.id, name=name)

    def mark_gold(self, corpus: str, system: str, is_gold: bool = True) -> None:
        """Makes a `system` the gold; or, without `is_gold`, makes the gold a parser."""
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
        """Removes a `system` or a `run`; or, with neither, the whole corpus with its decisions.

        A system's graphs stay for as long as a run that read them does.
        """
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
        """Merges today's parsers, and stores the result.

        Args:
            recipe: How to merge. By default, consensus of all parsers.
            save_model: A file for what consensus learns.
            strict: Whether any problem is an error.
            scheduler: The address of a Dask scheduler to work on.
            options: Settings of a `Recipe`, which override those of `recipe`.
        """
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
        """Writes a run or a system as Penman.

        Args:
            output: The file. Without one, the result has the text.
            run: The run to write, or whose figures filter a `system`. By default it is the latest,
                which is first made again if it is missing or out of date.
            system: A system to write instead.
            min_agreement: Leaves out the undecided sentences on which the parsers agree less.
            min_confidence: Leaves out the undecided sentences of lower confidence.
            reviews: Whether reviews and rulings change the graphs of a run.
            original: Whether to write a system's repaired graphs as its file had them.
            limit: Writes only so many graphs, but counts all.
        """
        check_share("min_agreement", min_agreement)
        check_share("min_confidence", min_confidence)
        is_filtered = bool(min_agreement or min_confidence)
        if system is not None and run is not None and not is_filtered:
            raise WorkbenchError("export a system or a run, not both")
        if output is not None:
            self._check_output(corpus, output)
        outputs = {each.system: each.id for each in self.describe(corpus).runs}
        if original and (system is None or system in outputs):
            raise WorkbenchError("only an imported system has an original; name one with --system")
        if run is None and system is not None:
            run = outputs.get(system)
        problems: Sequence[Problem] = ()
        if run is None and (system is None or is_filtered):
            latest = self._current_run(corpus, workers, progress)
            run, problems = latest.id, latest.problems

        with self._corpus(corpus) as stored:
            basis = None if run is None else RunInfo.of(stored, stored.run(run))
            source = stored.system(f"{RUN_PREFIX}{run}" if system is None else system)
            made_by = stored.run_of(source)
            written = RunInfo.of(stored, made_by) if made_by else None
            recalled = RecalledRun(stored, written, self._fits) if written and reviews else None
            export = Export(stored, source, recalled)
            if basis and is_filtered:
                export.narrow(basis, min_agreement or 0, min_confidence or 0)
            text = write(export.entries(limit, original=original), output)
        return Exported(
            source.name, len(export.graphs), text, written, len(export.decided), problems
        )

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
        """Finds the graphs that contain a pattern.

        Args:
            pattern: Penman, in which `*` stands for any text.
            system: Where to look. By default, in the parsers and the gold.
            not_in: Keeps only the sentences where none of these systems has a match.
            limit: How many matches to list. All are counted.
        """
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
        """How many sentences match, and a page of them.

        Args:
            run: The run whose figures are listed beside them.
            containing: Text that the sentence or its id must have.
            order: One of `runs.SORTABLE`. With a minus before it, the highest come first.
            limit: The length of the page.
            offset: How many sentences come before it.
        """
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
        """One sentence with its vote and its decisions.

        Args:
            recipe: Merges the sentence afresh by these settings, and stores nothing.
            run: Shows the sentence as this run has it, or lets a `recipe` use that run's inputs.
                With neither, the latest run is shown.
        """
        with self._corpus(corpus) as stored:
            chosen = stored.run_or_latest(run) if run is not None or recipe is None else None
            shown = RunInfo.of(stored, chosen) if chosen else None
            recipe = recipe or (shown.own_recipe if shown else Recipe())
            return view_sentence(stored, number, recipe, shown, self._fits)

    def graph(self, corpus: str, system: str, number: int) -> "MultiDiGraph | None":
        """A `system`'s stored graph, or None where it has no readable one."""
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
        """As `compare`, on the parsers and the stored runs.

        Args:
            runs: The runs to include. By default, all.
            baseline: The system to test the others against. By default, the best.
            contributions: Whether to add each parser's contribution to the last of the runs.
            ensembles: Whether to add that, and an ensemble by every method.
            convention: What counts as a triple.
            resamples: The number of draws for intervals and tests.
            seed: For those draws.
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

    def other_scores(
        self, corpus: str, run: int, *, workers: int | None = 1, progress: Progress | None = None
    ) -> dict[str, Counts]:
        """The Smatch of today's parsers that did not vote in a `run`, on that run's gold."""
        with self._corpus(corpus) as stored:
            return other_scores(stored, stored.run(run), Runner(workers, None, progress))

    def stats(
        self,
        corpus: str,
        *,
        run: int | None = None,
        workers: int | None = 1,
        progress: Progress | None = None,
    ) -> Statistics:
        """As `stats`, on the stored parsers, the gold, and a `run`: by default the latest."""
        with self._corpus(corpus) as stored:
            systems = stored.inputs
            if chosen := stored.run_or_latest(run):
                systems = [*systems, stored.output_of(chosen)]
            entries = {
                s.name: filter(None, stored.entries(s, stored.graph_ids(s).values()))
                for s in systems
            }
            size = sum(system.graphs for system in systems)
            return measure(entries, size, Runner(workers, None, progress), Report())

    @contextmanager
    def _deciding(
        self, corpus: str, number: int, seen: History | None
    ) -> Iterator[tuple[StoredCorpus, History]]:
        with self._corpus(corpus, writes=True) as stored:
            history = stored.history(stored.sentence(number).id)
            history.require_same(seen)
            yield stored, history

    def review(
        self,
        corpus: str,
        number: int,
        graph: GraphLike,
        decision: str = "edited",
        *,
        parser: str | int | None = None,
        author: str | None = None,
        note: str | None = None,
        seen: History | None = None,
    ) -> None:
        """Settles a sentence's whole graph.

        Args:
            graph: The right graph, which keeps its comment lines. If it cannot be read, GraphError
                is raised and nothing is stored.
            decision: How it came about, in a few words.
            parser: The name or id of a system to credit after those words, by its later names too.
            author: Who decided. By default, the login name.
            note: Why. By default, the graph's `::note` line.
            seen: The `history` of a view. The review is refused if that has changed since.
        """
        with self._deciding(corpus, number, seen) as (stored, history):
            system = None if parser is None else stored.system_id(parser)
            new = new_review(graph, decision, system, author, note)
            replaces = [history.review.id] if history.review else []
            decisions.add(stored.connection, history.sentence, new, replaces)

    def rule(
        self,
        corpus: str,
        view: SentenceView,
        row: VoteRow,
        parser: str | None,
        *,
        vote: Vote | None = None,
        author: str | None = None,
        note: str | None = None,
    ) -> None:
        """Settles one item of a vote, in place of any earlier ruling on it.

        A ruling that cannot hold raises WorkbenchError with the reason, and so does one on a
        sentence that has been decided on since the view was made.

        Args:
            view: The sentence, as `view` gave it.
            row: A row of the vote's `table()`.
            parser: The one who has the item right, or None if it should not be there.
            vote: Another of the view's votes than the winning one.
            author: Who decided. By default, the login name.
            note: Why.
        """
        if not (vote := vote or view.vote) or view.review:
            raise WorkbenchError("only a sentence with a vote and without a review takes rulings")
        new = new_ruling(view, vote, row, parser, author, note)
        with self._deciding(corpus, view.sentence.position + 1, view.history) as (stored, history):
            if not new.is_repeat:
                decisions.add(stored.connection, history.sentence, new.decision, new.replaces)

    def undo(
        self, corpus: str, number: int, *, redo: bool = False, seen: History | None = None
    ) -> None:
        """Takes back a sentence's latest review or ruling. What that replaced stands again.

        Args:
            redo: Whether to bring back the one that was undone last instead.
            seen: The `history` of a view. Nothing is done if that has changed since.
        """
        with self._deciding(corpus, number, seen) as (stored, history):
            if step := history.to_redo if redo else history.to_undo:
                decisions.set_undone(stored.connection, step.id, not redo)

    def undo_review(self, corpus: str, number: int) -> None:
        """Takes back a sentence's latest review, but never a ruling."""
        with self._deciding(corpus, number, None) as (stored, history):
            if history.review:
                decisions.set_undone(stored.connection, history.review.id, True)

    def last_decision(self, corpus: str, *, redo: bool = False) -> tuple[int, Decision] | None:
        """The latest decision in a corpus, after the number of its sentence.

        With `redo`, it is the one that was undone last, unless another has been made since.
        """
        with self._corpus(corpus) as stored:
            if found := decisions.last(stored.connection, stored.id, redo=redo):
                return stored.sentences(id=found.sentence_id)[0].position + 1, found
            return None

    def questions(self, corpus: str, run: int | None = None, limit: int = 100) -> list[int]:
        """The sentence of each open question, the most useful first.

        Args:
            run: The run whose doubts they are. By default, the latest.
            limit: How many to give.
        """
        with self._corpus(corpus) as stored:
            chosen = stored.run_or_latest(run)
            found = runs.open_questions(stored.connection, chosen.id, limit) if chosen else []
            return [position + 1 for position in found]
