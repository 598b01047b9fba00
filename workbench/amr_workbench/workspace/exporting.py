"""A run or a system as Penman text."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from amr_workbench.ensembles.header import merged_comments
from amr_workbench.errors import Problem, counted
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.metadata import OWN_PREFIX, parse_metadata, without_fields
from amr_workbench.notation.entries import Entry
from amr_workbench.notation.writing import format_body
from amr_workbench.workspace.corpus import StoredCorpus, header_of
from amr_workbench.workspace.recalling import RecalledRun
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.viewing import reviewed_graph, ruled_graph, rulings_of
from amr_workbench_store import runs
from amr_workbench_store.catalog import System

# An agreement is a mean of fractions, whose last bits must not decide.
_ROUNDING = 1e-9


class Exported(NamedTuple):
    """`text` is None where the graphs went to a file. `run` is the run that they come from."""

    system: str
    graphs: int
    text: str | None
    run: RunInfo | None
    reviewed: int
    problems: Sequence[Problem]


class Export:
    """The sentences to write.

    Args:
        corpus: Where they are.
        system: Whose graphs they are.
        run: For the output of a run, that run, if reviews and rulings are to change its graphs.
    """

    def __init__(self, corpus: StoredCorpus, system: System, run: RecalledRun | None) -> None:
        self._corpus, self._system, self._run = corpus, system, run
        self._reviews = corpus.reviews if run else {}
        self._rulings = corpus.rulings if run else {}
        # Graph ids by sentence id. A review is written even where the run lacks its sentence.
        self.graphs: dict[int, int | None] = {**corpus.graph_ids(system)}
        self.graphs |= {key: None for key in self._reviews if key not in self.graphs}

    @property
    def decided(self) -> set[int]:
        return self._reviews.keys() | (self._rulings.keys() & self.graphs.keys())

    def narrow(self, run: RunInfo, min_agreement: float, min_confidence: float) -> None:
        """Leaves out the undecided sentences whose figures in this run are lower."""
        if min_confidence:
            run.recipe.require_learning()
        passing = self.decided | {
            key
            for key, result in runs.results(self._corpus.connection, run.id).items()
            if (result.agreement or 0) >= min_agreement - _ROUNDING
            and (result.confidence or 0) >= min_confidence
        }
        self.graphs = {key: graph for key, graph in self.graphs.items() if key in passing}

    def entries(self, limit: int | None, *, original: bool) -> Iterator[Entry]:
        """The first so many. With `original`, a repaired graph is as its file had it."""
        corpus, graphs = self._corpus, dict(islice(self.graphs.items(), limit))
        entries = corpus.entries(self._system, graphs.values(), graphs=False, text=True)
        for key, entry in zip(graphs, entries, strict=True):
            if review := self._reviews.get(key):
                header = entry.comments if entry else header_of(corpus.sentences(id=key)[0])
                yield _decided_entry(header, reviewed_graph(review), review.words)
            elif entry:
                yield self._ruled(key, entry) or self._plain(entry, graphs[key], original)

    def _ruled(self, sentence: int, entry: Entry) -> Entry | None:
        if self._run is None or sentence not in self._rulings:
            return None
        ruled = ruled_graph(self._run.merged(sentence), rulings_of(self._rulings[sentence]))
        if ruled is None or not ruled.rulings:
            return None
        words = counted(ruled.rulings, "ruling")
        return _decided_entry(entry.comments, ruled.graph.with_comments(()), words)

    def _plain(self, entry: Entry, graph: int | None, original: bool) -> Entry:
        is_repaired = entry.fault is not None and not isinstance(entry.body, str)
        if not is_repaired:
            return entry
        if original:
            return entry._replace(body=self._corpus.text(graph))
        return entry.marked_as_repaired()


def _decided_entry(header: tuple[str, ...], graph: Amr, words: str) -> Entry:
    """The graph's own comments follow the run's `header`, which alone says what sentence it is."""
    own = without_fields(graph.comments, lambda key: key in ("id", "snt"))
    metadata, overridden = parse_metadata(header), parse_metadata(own).keys()
    # After "accepted", the words name another vote than the run's, so the run gets no credit.
    is_from_another_vote = words.startswith("accepted ")
    keys = () if is_from_another_vote else ("method", "parsers")
    added = {key: value for key in keys if (value := metadata.get(OWN_PREFIX + key))}
    header = without_fields(header, lambda key: key in overridden)
    comments = merged_comments([header], (), added | {"reviewed": words})
    new = tuple(line for line in own if line not in comments)
    return Entry("", 0, comments + new, format_body(graph), 0)
