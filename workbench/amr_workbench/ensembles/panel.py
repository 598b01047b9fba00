"""The parsers' graphs for one sentence, and how they align pair by pair."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, compress, count, islice
from math import comb
from operator import lt

from amr_workbench.alignment.solvers import WORK_CAP, Alignment, align_all, count_all
from amr_workbench.corpus.rows import Named, Row
from amr_workbench.corpus.sentences import sentence_key
from amr_workbench.errors import LimitError, Problem
from amr_workbench.graph.amr import CONSTANT, Amr
from amr_workbench.graph.triples import Triples, is_wiki, triples_of
from amr_workbench.limits import MAX_MERGED_NODES
from amr_workbench.notation.entries import Entry, identify, read_entry
from amr_workbench.options import Scoring


def members(mask: int) -> Iterator[int]:
    """Sets of parsers are bit masks; these are the parsers in one."""
    return (parser for parser in range(mask.bit_length()) if mask >> parser & 1)


@dataclass(frozen=True, slots=True)
class Parsers:
    """Who takes part, in order. `wiki_writers` is the mask of those that write `:wiki` anywhere.

    `places` says where each has its entry in a row, in the order that the user gave them.
    """

    names: tuple[str, ...]
    wiki_writers: int
    places: dict[str, int]
    repair: bool

    @classmethod
    def of(cls, systems: Sequence[Named], names: Sequence[str], repair: bool) -> "Parsers":
        known = {system.name: place for place, system in enumerate(systems)}
        places = {name: known[name] for name in names or known}
        writers = sum(systems[place].writes_wiki << at for at, place in enumerate(places.values()))
        return cls(tuple(places), writers, places, repair)

    def in_order(self, names: Sequence[str]) -> "Parsers":
        bits = (self.wiki_writers >> self.names.index(name) & 1 for name in names)
        return replace(
            self, names=tuple(names), wiki_writers=sum(bit << at for at, bit in enumerate(bits))
        )

    def silencing(self, *absent: str | None) -> "Parsers":
        """Those parsers keep their seats, and abstain on every sentence."""
        return replace(
            self, places={name: at for name, at in self.places.items() if name not in absent}
        )

    def entries(self, row: Row) -> list[Entry]:
        return [entry for place in self.places.values() if (entry := row.entries[place])]

    def panel(self, row: Row, problems: list[Problem]) -> "Panel":
        entries = (row.entries[self.places[n]] if n in self.places else None for n in self.names)
        graphs = [read_entry(entry, problems, repair=self.repair) for entry in entries]
        return Panel(self, graphs, identify(self.entries(row))[1])


@dataclass(slots=True)
class Panel:
    """`graphs` has None for a parser that abstains."""

    parsers: Parsers
    graphs: Sequence[Amr | None]
    sentence: str | None = None
    triples: list[Triples] = field(init=False)
    voters: list[int] = field(init=False)
    present: int = field(init=False)
    _sizes: list[int] = field(init=False)
    alignments: dict[tuple[int, int], Alignment] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.triples = [triples_of(graph) for graph in self.graphs]
        self.voters = [parser for parser, graph in enumerate(self.graphs) if graph]
        self._sizes = [self.triples[voter].total for voter in self.voters]
        self.present = sum(1 << parser for parser in self.voters)

        if (nodes := sum(triples.size for triples in self.triples)) > MAX_MERGED_NODES:
            raise LimitError(
                f"the graphs of one sentence have {nodes:,} nodes together; "
                f"the limit for merging is {MAX_MERGED_NODES:,}"
            )

    def graph(self, parser: int) -> Amr:
        graph = self.graphs[parser]
        assert graph is not None, "an abstaining parser has no graph"
        return graph

    def in_order(self, parsers: Parsers, order: Sequence[int | None]) -> "Panel":
        """The graphs at these places, with None for a parser that is to abstain."""
        return Panel(
            parsers, [None if at is None else self.graphs[at] for at in order], self.sentence
        )

    def digests(self) -> Iterator[str]:
        """What the sentence is known by, without its text: first its words, then its graphs."""
        if self.sentence:
            yield digest(sentence_key(self.sentence))
        yield digest(sorted((graph.concepts, graph.branches) for graph in self.graphs if graph))

    def digest_of(self, parser: int) -> str:
        return graph_digest(self.graph(parser))

    def electorate(self, label: str) -> int:
        """The parsers that have a say on a label."""
        return self.present & self.parsers.wiki_writers if is_wiki(label) else self.present

    def alignment(self, left: int, right: int) -> Alignment:
        if left == right:
            size, total = self.triples[left].size, self.triples[left].total
            return Alignment(total, total, list(range(size)))
        if left < right:
            return self.alignments[left, right]
        return self.alignments[right, left].reversed(self.triples[left].size)

    def approval(self, graph: Triples, matched: Sequence[int]) -> float:
        """Mean Smatch of a graph that matches so many triples of each voter."""
        sizes, writers = self._sizes, self.parsers.wiki_writers
        if self.present & ~writers:
            wikis = sum(is_wiki(label) for _, label, _ in graph.branch_of)
            sizes = [
                n - wikis * (not writers >> v & 1) for v, n in zip(self.voters, sizes, strict=True)
            ]
        own = graph.total
        return sum([2 * n / (own + size) for n, size in zip(matched, sizes, strict=True)]) / len(
            sizes
        )


def graph_digest(graph: Amr) -> str:
    """What a graph is known by, whoever wrote it and whatever its variables."""
    branches = [
        (parent, role, child, token if child == CONSTANT else "")
        for parent, role, child, token in graph.branches
    ]
    return digest((graph.concepts, branches))


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def shared_work_cap(panel: Panel) -> int:
    """Many parsers share the work of three pairs, down to a cap that real sentences never reach."""
    return max(WORK_CAP * 3 // max(comb(len(panel.graphs), 2), 3), WORK_CAP // 25)


def align_panels(panels: Sequence[Panel], scoring: Scoring) -> None:
    """Fills in every panel's alignments. A match is symmetric, so each pair is aligned once."""
    graphs, pairs = _pairs(panels)
    found = align_all(graphs, pairs, scoring, shared_work_cap(panels[0]) if panels else 0)
    unproven = (at for at, each in enumerate(found) if each.matched < each.bound)
    for at, alignment in _twins(graphs, pairs, unproven):
        found[at] = alignment
    alignments = iter(found)
    for panel in panels:
        panel.alignments.update(zip(combinations(panel.voters, 2), alignments, strict=False))


def count_matches(panels: Sequence[Panel], scoring: Scoring) -> Iterator[list[list[int]]]:
    """For each panel, the triples that each voter's graph shares with each. No map is kept."""
    graphs, pairs = _pairs(panels)
    matched, bounds = count_all(graphs, pairs, scoring, shared_work_cap(panels[0]) if panels else 0)
    for at, alignment in _twins(graphs, pairs, compress(count(), map(lt, matched, bounds))):
        matched[at] = alignment.matched
    counts = iter(matched)
    for panel in panels:
        rows: list[list[int]] = []
        for at, voter in enumerate(panel.voters):
            later = islice(counts, len(panel.voters) - at - 1)
            rows.append([*[row[at] for row in rows], panel.triples[voter].total, *later])
        yield rows


def _pairs(panels: Sequence[Panel]) -> tuple[list[Triples], list[tuple[int, int]]]:
    graphs: list[Triples] = []
    pairs: list[tuple[int, int]] = []
    for panel in panels:
        pairs += combinations([len(graphs) + voter for voter in panel.voters], 2)
        graphs += panel.triples
    return graphs, pairs


def _twins(
    graphs: list[Triples], pairs: list[tuple[int, int]], unproven: Iterable[int]
) -> Iterator[tuple[int, Alignment]]:
    """A search that was cut short may miss that two graphs are the same, which must never be."""
    twins = [at for at in unproven if graphs[pairs[at][0]].may_equal(graphs[pairs[at][1]])]
    return zip(twins, align_all(graphs, [pairs[at] for at in twins], Scoring()), strict=True)
