"""Guests: graphs that join a vote without a say in it, such as the one that a ruling kept.

A guest shares the slots of the parsers, so a result can have a node or an edge that only it has.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from amr_workbench.alignment.solvers import align
from amr_workbench.ensembles.panel import Panel, graph_digest
from amr_workbench.ensembles.tally import Tally
from amr_workbench.ensembles.vote import Vote, triples_as_written
from amr_workbench.graph.amr import Amr, Branch
from amr_workbench.graph.triples import (
    NO_BRANCH,
    UNMAPPED,
    Triple,
    Triples,
    instance_label,
    shared_triples,
    triples_of,
)
from amr_workbench.options import Scoring


class Placed(NamedTuple):
    """A graph, and the slot of each of its nodes."""

    graph: Amr
    slots: list[int]

    @property
    def triples(self) -> set[Triple]:
        return set(triples_as_written(self.graph, self.slots))


@dataclass
class OpenTally(Tally):
    """A tally in which every node has a slot, and which can take guests.

    Its triples are the parsers', and those of the guests that are `adopted`, which have no voter.
    """

    guests: tuple[Placed, ...] = ()
    adopted: frozenset[Triple] = frozenset()

    @classmethod
    def of_vote(cls, vote: Vote) -> "OpenTally":
        """The nodes that have no place in a pivot are aligned with each other, on new slots."""
        tally = vote.tally
        if isinstance(tally, OpenTally):
            return tally
        first_new = _first_unused_slot(vote)
        fresh, slots = count(first_new), dict[int, list[int]]()
        for voter, own in tally.slots.items():
            known = {node: slot for node, slot in enumerate(own) if slot != UNMAPPED}
            graph, so_far = tally.panel.graph(voter), cls(tally.panel, dict(slots))
            slots[voter] = so_far.place(graph, known, fresh, reserved=range(first_new)).slots
        # The result of a document can have a leaf that stands for a node of another sentence.
        return cls(tally.panel, slots).holding(Placed(*vote.assembled))

    @classmethod
    def of_vote_unaligned(cls, vote: Vote) -> "OpenTally":
        """Each node that has no place in a pivot gets a slot of its own.

        Rulings from before revision 0005 were made on such a tally, and keep their graphs on it.
        """
        if isinstance(vote.tally, OpenTally):
            return vote.tally
        fresh = count(_first_unused_slot(vote))
        slots = {
            voter: [next(fresh) if slot == UNMAPPED else slot for slot in own]
            for voter, own in vote.tally.slots.items()
        }
        return cls(vote.panel, slots)

    def with_guest(self, guest: Placed) -> "OpenTally":
        return replace(self, guests=(*self.guests, guest))

    def holding(self, result: Placed) -> "OpenTally":
        """With all triples of a result, which becomes a guest if it has any that are not here."""
        triples = result.triples
        if triples <= self.voters.keys():
            return self
        return replace(self.with_guest(result), adopted=self.adopted | triples)

    @property
    def members(self) -> list[Placed]:
        """The parsers' graphs, and then the guests."""
        parsers = [Placed(self.panel.graph(voter), own) for voter, own in self.slots.items()]
        return [*parsers, *self.guests]

    @cached_property
    def members_by_digest(self) -> dict[str, Placed]:
        found: dict[str, Placed] = {}
        for member in self.members:
            found.setdefault(graph_digest(member.graph), member)
        return found

    @cached_property
    def everyone(self) -> Tally:
        """The tally that there would be if the guests were further parsers."""
        if not self.guests:
            return Tally(self.panel, self.slots)
        parsers, seats = self.panel.parsers, len(self.panel.graphs)
        names = (*parsers.names, *("" for _ in self.guests))
        graphs = [*self.panel.graphs, *(guest.graph for guest in self.guests)]
        slots = {seat: guest.slots for seat, guest in enumerate(self.guests, seats)}
        return Tally(Panel(replace(parsers, names=names), graphs), self.slots | slots)

    @cached_property
    def voters(self) -> dict[Triple, int]:
        present = self.panel.present
        return {
            triple: mask & present
            for triple, mask in self.everyone.voters.items()
            if mask & present or triple in self.adopted
        }

    def concept(self, triple: Triple, preferred: int) -> str:
        return self.everyone.concept(triple, preferred)

    def branch(self, triple: Triple, preferred: int) -> Branch:
        return self.everyone.branch(triple, preferred)

    @property
    def slot_count(self) -> int:
        return 1 + max((max(member.slots) for member in self.members), default=-1)

    def place(
        self,
        graph: Amr,
        known: Mapping[int, int],
        fresh: Iterator[int],
        reserved: Iterable[int] = (),
    ) -> Placed:
        """Finds a slot for each node of a graph.

        Args:
            graph: Any graph of this sentence.
            known: The slots of some of its nodes. Given those, the others go where they share the
                most triples with the members.
            fresh: Unused slots, for the nodes that match nothing.
            reserved: Slots that none of the other nodes may take.
        """
        slots = dict(known)
        if len(slots) < len(graph.variables):
            taken = {slot: slot for slot in (*known.values(), *reserved)}
            ours = _left_to_align(len(graph.variables), triples_of(graph).branch_of, known)
            theirs = _left_to_align(self.slot_count, self.everyone.voters, taken)
            slots |= _matches(ours, theirs)
        nodes = range(len(graph.variables))
        return Placed(graph, [slots[node] if node in slots else next(fresh) for node in nodes])


def counterparts(
    graph: Amr, result: Placed, known: Mapping[int, int], rivals: Mapping[int, Collection[str]]
) -> dict[int, int]:
    """The slots of those nodes that another graph has too, by the best alignment of the two.

    A counterpart has the node's concept, another sense of its word, or one of its rivals.

    Args:
        graph: Any graph of the sentence.
        result: The other graph.
        known: The slots of nodes that need no counterpart.
        rivals: By node, the labels of concepts that have been ruled out there.
    """
    ours = {node: _marks(c, rivals.get(node, ())) for node, c in enumerate(graph.concepts)}
    theirs = {
        slot: _marks(concept, [instance_label(concept)])
        for slot, concept in zip(result.slots, result.graph.concepts, strict=True)
    }

    def with_marks(triples: Iterable[Triple], marks: dict[int, set[str]]) -> list[Triple]:
        return [*triples, *((node, mark, node) for node in marks for mark in sorted(marks[node]))]

    our_triples = with_marks(triples_of(graph).branch_of, ours)
    their_triples = with_marks(triples_as_written(*result), theirs)
    found = _matches(
        _left_to_align(len(ours), our_triples, known),
        _left_to_align(1 + max(theirs), their_triples, {slot: slot for slot in known.values()}),
    )
    return {node: slot for node, slot in found.items() if ours[node] & theirs[slot]}


def _marks(concept: str, rivals: Iterable[str]) -> set[str]:
    """Further labels for a node, each of which counts as a triple.

    With its own triple, a concept is then worth three edges. Another sense is worth one, and a
    rival two, as the user has said that it stands in this node's place.
    """
    label = instance_label(concept)
    word, _, _ = label.partition("-")
    marks = {f"concept {label}", f"word {word}"}
    return marks.union(*({f"rival {rival}", f"rival again {rival}"} for rival in rivals))


def _first_unused_slot(vote: Vote) -> int:
    _, result = vote.assembled
    return 1 + max(map(max, (result, *vote.tally.slots.values())))


def _left_to_align(size: int, triples: Iterable[Triple], known: Mapping[int, int]) -> Triples:
    """The triples of the nodes whose slots are not known. A known end becomes part of the label."""
    left = []
    for source, label, target in triples:
        if source in known and target in known:
            continue
        if source in known:
            left.append((target, f"{label} from {known[source]}", target))
        elif target in known:
            left.append((source, f"{label} to {known[target]}", source))
        else:
            left.append((source, label, target))
    return Triples(size, dict.fromkeys(left, NO_BRANCH))


def _matches(ours: Triples, theirs: Triples) -> dict[int, int]:
    """The best alignment, without the nodes that it maps although they have nothing in common."""
    if not theirs.total:
        return {}
    node_map = align(ours, theirs, Scoring()).node_map
    return {
        node: node_map[node]
        for source, _, target in shared_triples(ours, theirs, node_map)
        for node in (source, target)
    }
