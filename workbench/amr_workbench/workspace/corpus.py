"""One stored corpus, as one transaction sees it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import compress, islice
from typing import NamedTuple

from sqlalchemy import Connection

from amr_workbench.corpus.pairing import Entries
from amr_workbench.corpus.report import Report
from amr_workbench.corpus.spool import Spool
from amr_workbench.corpus.stale_headers import without_stale_headers
from amr_workbench.ensembles.header import Credits
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.errors import Problem, WorkbenchError
from amr_workbench.graph.metadata import format_metadata
from amr_workbench.graph.stored import StoredGraph, nodes_and_edges
from amr_workbench.notation.entries import Entry, graph_of
from amr_workbench.options import TRAINING_SOURCES, TrainOn
from amr_workbench.workspace.history import History
from amr_workbench.workspace.run_inputs import RunInputs
from amr_workbench_store import catalog, decisions, runs
from amr_workbench_store.catalog import Sentence, System
from amr_workbench_store.decisions import Decision
from amr_workbench_store.graphs import GraphRows, Head, load_graphs
from amr_workbench_store.runs import Run

_GRAPHS_A_QUERY = 500


class StoredEntry(NamedTuple):
    """An entry, with its graph's `text` as the file had it. The output of a run has no text."""

    entry: Entry
    text: str | None


class StoredCorpus:
    """A `name` that is not stored gives an empty corpus where `may_be_new` is set."""

    def __init__(self, connection: Connection, name: str, *, may_be_new: bool = False) -> None:
        known = catalog.corpora(connection)
        if name not in known and not may_be_new:
            raise WorkbenchError(f"there is no corpus {name!r}; {_choices(list(known))}")
        self.connection, self.name, self.id = connection, name, known.get(name, 0)
        self._headers: dict[int | None, Spool] = {}

    @cached_property
    def systems(self) -> list[System]:
        """Parsers, gold and the outputs of runs."""
        return catalog.systems(self.connection, self.id)

    @property
    def inputs(self) -> list[System]:
        return [system for system in self.systems if system.kind != "ensemble"]

    @property
    def parsers(self) -> list[System]:
        return [system for system in self.systems if system.kind == "parser"]

    @property
    def gold(self) -> System | None:
        return next((system for system in self.systems if system.kind == "gold"), None)

    @cached_property
    def runs(self) -> list[Run]:
        return runs.runs(self.connection, self.id)

    @cached_property
    def names(self) -> dict[int, str]:
        """By id, of every system that is or was here."""
        return catalog.names(self.connection, self.id)

    @cached_property
    def _read_by_run(self) -> dict[int, list[System]]:
        return runs.inputs(self.connection, self.id)

    def inputs_of(self, run: Run) -> RunInputs:
        return RunInputs.of(run, self._read_by_run.get(run.id, []), self.inputs)

    @cached_property
    def reviews(self) -> dict[int, Decision]:
        """The one that stands, by sentence id."""
        return {d.sentence_id: d for d in decisions.standing(self.connection, self.id, "review")}

    @cached_property
    def rulings(self) -> dict[int, list[Decision]]:
        """By sentence id, oldest first."""
        found: dict[int, list[Decision]] = {}
        for each in decisions.standing(self.connection, self.id, "ruling"):
            found.setdefault(each.sentence_id, []).append(each)
        return found

    @cached_property
    def review_ids(self) -> list[int]:
        return decisions.standing_ids(self.connection, self.id, "review")

    @cached_property
    def ruling_ids(self) -> list[int]:
        return decisions.standing_ids(self.connection, self.id, "ruling")

    @cached_property
    def worked_on(self) -> set[int]:
        """The sentences on which a decision stands."""
        return decisions.decided_sentences(self.connection, self.id)

    def history(self, sentence: int) -> History:
        return History(sentence, decisions.of_sentence(self.connection, self.id, sentence))

    @property
    def training(self) -> list[TrainOn]:
        """What there is to train on."""
        present = (self.gold, self.review_ids, self.ruling_ids)
        return list(compress(TRAINING_SOURCES, present))

    def voting(self, recipe: Recipe) -> list[System]:
        """The parsers of a recipe that are here, in its order."""
        known = {parser.name: parser for parser in self.parsers}
        return [known[name] for name in recipe.parsers or known if name in known]

    @cached_property
    def size(self) -> int:
        return catalog.sentence_count(self.connection, self.id)

    @cached_property
    def numbers(self) -> dict[int, int]:
        return catalog.sentence_numbers(self.connection, self.id)

    def system(self, name: str, among: Sequence[System] | None = None) -> System:
        systems = {system.name: system for system in (self.systems if among is None else among)}
        if name not in systems:
            raise WorkbenchError(f"{self.name} has no system {name!r}; {_choices(list(systems))}")
        return systems[name]

    def system_id(self, system: str | int) -> int:
        """From a name of today; or from the id of a system that is or was here."""
        if isinstance(system, str):
            return self.system(system).id
        if system not in self.names:
            raise WorkbenchError(f"{self.name} no longer has that system")
        return system

    def run(self, number: int) -> Run:
        for run in self.runs:
            if run.id == number:
                return run
        raise WorkbenchError(
            f"{self.name} has no run {number}; {_choices([r.id for r in self.runs])}"
        )

    def run_or_latest(self, number: int | None) -> Run | None:
        if number is not None:
            return self.run(number)
        return self.runs[-1] if self.runs else None

    def run_of(self, output: System) -> Run | None:
        """None for a parser or the gold."""
        return next((run for run in self.runs if run.system_id == output.id), None)

    def output_of(self, run: Run) -> System:
        return next(system for system in self.systems if system.id == run.system_id)

    def sentences(self, **equal: int) -> list[Sentence]:
        return catalog.sentences(self.connection, self.id, **equal)

    def sentence(self, number: int) -> Sentence:
        """Numbers count from 1, as users see them."""
        if not 1 <= number <= self.size:
            raise WorkbenchError(f"{self.name} has sentences 1 to {self.size:,}, not {number}")
        return self.sentences(position=number - 1)[0]

    def graph_ids(self, system: System) -> dict[int, int]:
        """By sentence id, in the system's own order."""
        return catalog.entries(self.connection, system.edition)

    def graph_ids_at(self, systems: Sequence[System], sentence: int) -> list[int | None]:
        """Of each system's graph for one sentence."""
        by_edition = catalog.entries_of_sentence(self.connection, sentence)
        return [by_edition.get(system.edition) for system in systems]

    def entry(self, system: System, sentence: int) -> Entry | None:
        return next(self.entries(system, self.graph_ids_at([system], sentence)))

    def entries_at(self, systems: Sequence[System], sentence: int) -> list[StoredEntry | None]:
        """Each system's entry for one sentence."""
        ids = self.graph_ids_at(systems, sentence)
        loaded = load_graphs(self.connection, filter(None, ids), with_rows=True, with_text=True)
        found: list[StoredEntry | None] = []
        for system, key in zip(systems, ids, strict=True):
            if key is None:
                found.append(None)
            else:
                head, columns = loaded[key]
                found.append(StoredEntry(self._entry(system, head, columns), head.text))
        return found

    def entries(
        self, system: System, ids: Iterable[int | None], *, graphs: bool = True, text: bool = False
    ) -> Iterator[Entry | None]:
        """The entries with these graph ids: as `graphs`, as `text`, or else as headers only."""
        remaining = iter(ids)
        while batch := list(islice(remaining, _GRAPHS_A_QUERY)):
            found = load_graphs(
                self.connection, filter(None, batch), with_rows=graphs, with_text=text
            )
            yield from (self._entry(system, *found[key]) if key else None for key in batch)

    def _entry(self, system: System, head: Head, columns: str | None) -> Entry:
        file = system.file or system.name
        comments = tuple(head.comments.split("\n")) if head.comments else ()
        if system.kind == "ensemble" and system.id in self._credits:
            comments = self._credits[system.id].renamed(comments)
        fault = Problem(file, head.fault_line, head.fault) if head.fault else None
        body = StoredGraph(columns) if columns else head.text or ""
        return Entry(file, head.line, comments, body, head.body_line, fault)

    @cached_property
    def _credits(self) -> dict[int, Credits]:
        """For the output of each run whose parsers have had other names."""
        found = {}
        for run in self.runs:
            parsers = run.summary["parsers"].items()
            names = {then: self.names.get(int(key), then) for key, then in parsers}
            if any(then != now for then, now in names.items()):
                learns = PROCEDURES[run.recipe["method"]].learn is not None
                found[run.system_id] = Credits(names, is_sorted=learns)
        return found

    def let_go(self) -> None:
        """Ends the consistent view, which would make the log grow. Graphs can still be read."""
        self.connection.exec_driver_sql("COMMIT")

    def text(self, graph: int | None) -> str:
        """As its file had it, before any repair."""
        found = load_graphs(self.connection, filter(None, [graph]), with_rows=False, with_text=True)
        return "".join(head.text or "" for head, _ in found.values())

    def headers(self, system: System) -> Spool:
        if system.edition not in self._headers:
            self._headers[system.edition] = _Headers(self, system)
        return self._headers[system.edition]

    def row(self, systems: Sequence[System], entries: Entries) -> Entries:
        """Some systems' entries for one sentence, as pairing their files gives them."""
        return without_stale_headers(entries, lambda at: self.headers(systems[at]))


class _Headers(Spool):
    def __init__(self, corpus: StoredCorpus, system: System) -> None:
        self._fetch, self._ids = (
            partial(corpus.entries, system),
            [*corpus.graph_ids(system).values()],
        )
        entries = filter(None, self._fetch(self._ids, graphs=False))
        super().__init__(system.name, entries, Report(), may_spill=False)

    def with_graphs(self, positions: Iterable[int]) -> Iterator[Entry]:
        return filter(
            None, self._fetch(map(self._ids.__getitem__, positions), graphs=False, text=True)
        )


def _choices(names: Sequence[object]) -> str:
    return f"choose from {', '.join(map(str, names))}" if names else "there are none"


def header_of(sentence: Sentence) -> tuple[str, ...]:
    known = {"id": sentence.identifier, "snt": sentence.text}
    return format_metadata({key: value for key, value in known.items() if value})


def rows_to_store(entry: Entry, text: str | None) -> GraphRows:
    """Of a parsed entry."""
    graph, fault = graph_of(entry), entry.fault
    line, message = (fault.line, fault.message) if fault else (None, None)
    head = Head(
        bool(graph), entry.line, entry.body_line, line, message, "\n".join(entry.comments), text
    )
    return GraphRows(head, *nodes_and_edges(graph)) if graph else GraphRows(head)
