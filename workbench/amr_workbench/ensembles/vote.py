"""One vote over a sentence's graphs: who said what, what was kept, and why."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from amr_workbench.ensembles.assembly import assemble
from amr_workbench.ensembles.panel import Panel, members
from amr_workbench.ensembles.tally import Item, Tally, item_of
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.labels import turn_round, unmarked
from amr_workbench.graph.triples import (
    TOP,
    Triple,
    branch_triple,
    instance_label,
    is_attribute,
    is_instance,
    is_relation,
)

if TYPE_CHECKING:
    from amr_workbench.ensembles.consensus.model import Model

Kind = Literal["root", "node", "edge", "attribute"]


@dataclass(frozen=True, slots=True)
class Proposal:
    """One label for an item, as its first voter spelled it. An edge's runs between `ends`."""

    triple: Triple
    label: str
    ends: tuple[str, str]
    voters: tuple[str, ...]
    kept: bool
    reason: str
    probability: float | None


@dataclass(frozen=True, slots=True)
class VoteRow:
    """A node, the edges between two nodes, or one role's constants on a node.

    `candidates` has the proposals for it, those that were kept first. `cells` has what each parser
    with a say wrote here, which may be nothing.
    """

    item: Item
    kind: Kind
    name: str
    candidates: tuple[Proposal, ...]
    disputed: bool
    cells: dict[str, str]
    is_ruled: bool = False


def short_label(proposal: Proposal, first: Proposal) -> str:
    """As it reads in a row that is named after its `first` proposal."""
    if is_attribute(proposal.triple[1]):
        return proposal.label.partition(" ")[2]
    return proposal.label + "-of" * (
        is_relation(proposal.triple[1]) and proposal.ends != first.ends
    )


class Vote(ABC):
    """`base` is the parser whose layout and spelling lead: in Graphene, the pivot."""

    # What the vote owes to gold.
    evidence: Sequence[str] = ()
    # The rules that the corpus does not keep, where the method has looked.
    waived: Collection[int] = ()
    # Where the method learns: what it learned, and whether this sentence had training gold.
    model: "Model | None" = None
    trained_on: str | None = None
    # Whether the support is a share from 0 to 1, and not a count.
    is_share = False
    # The probability above which a triple is kept, where the method has one.
    threshold = 0.5
    # False where a search for the best graph was cut short.
    is_proven = True

    def __init__(self, tally: Tally, base: int) -> None:
        self.tally, self.base, self.support = tally, base, 0.0

    @cached_property
    def kept(self) -> set[Triple]:
        """Unless a method decides otherwise, the base's own triples."""
        return set(self.tally.of_parser(self.base))

    @abstractmethod
    def reason(self, triple: Triple, rivals: list[Triple]) -> str:
        """Why a triple was kept or not, among the others of its item."""

    def probability(self, triple: Triple) -> float | None:
        return None

    def gain(self, triple: Triple) -> float:
        """What keeping a triple is worth, should the graph have to be decoded again."""
        share = self.tally.voters[triple].bit_count() / max(len(self.tally.slots), 1)
        return (share - 2 * (triple not in self.kept) + 1 / 2) / 4

    @property
    def confidence(self) -> float | None:
        """The Smatch that the graph can be expected to score, where the method can tell."""
        return None

    def summary(self) -> dict[str, str]:
        """What the metadata of the result says about this vote."""
        return {"pivot": self.pivot, "support": str(round(self.support, 4))}

    def confidences(self, probabilities: Sequence[float]) -> dict[str, str]:
        """The summary of a method that learns, given a probability for each triple as written."""
        variables = self.graph.variables
        names = ["TOP", variables[0]]
        for parent, role, child, token in self.graph.branches:
            names.append(variables[parent] + unmarked(role))
            if not token:
                names.append(variables[child])
        parts = [f"{name}={p:.2f}" for name, p in zip(names, probabilities, strict=True)]
        summary = {"confidence": str(self.confidence), "triple-confidence": " ".join(parts)}
        return summary | ({"trained-on": self.trained_on} if self.trained_on else {})

    @property
    def panel(self) -> Panel:
        return self.tally.panel

    @property
    def pivot(self) -> str:
        return self.panel.parsers.names[self.base]

    @cached_property
    def assembled(self) -> tuple[Amr, list[int]]:
        """The corrected graph, and the slot of each of its nodes."""
        return assemble(self.tally, self.base, self.kept)

    @property
    def graph(self) -> Amr:
        return self.assembled[0]

    @property
    def is_unchanged(self) -> bool:
        return self.graph is self.panel.graphs[self.base]

    @cached_property
    def slot_names(self) -> dict[int, str]:
        """A variable for each slot: the corrected graph's, where it has the node."""
        return self.tally.name_slots(self.base, *self.assembled)

    @property
    def alignments(self) -> dict[str, dict[str, str]]:
        """For each parser, its variables' names in this vote."""
        return {
            self.panel.parsers.names[parser]: {
                variable: self.slot_names[slot]
                for variable, slot in zip(self.panel.graph(parser).variables, slots, strict=True)
                if slot >= 0
            }
            for parser, slots in self.tally.slots.items()
        }

    @cached_property
    def _concepts(self) -> dict[str, str]:
        """A concept to call each node by: the one that was kept, if any was."""
        instances = [triple for triple in self.tally.voters if is_instance(triple[1])]
        return {
            self.slot_names[triple[0]]: unmarked(self.tally.concept(triple, self.base))
            for triple in sorted(instances, key=self.kept.__contains__)
        }

    def table(self) -> list[VoteRow]:
        """Every item that anyone voted on, disputed ones first."""
        items: defaultdict[Item, list[Triple]] = defaultdict(list)
        for triple in self.tally.voters:
            items[item_of(triple)].append(triple)
        rows = [self._row(item, triples) for item, triples in items.items()]
        return sorted(rows, key=lambda row: (not row.disputed, row.item[::2]))

    def _row(self, item: Item, triples: list[Triple]) -> VoteRow:
        voters = self.tally.voters
        triples.sort(key=lambda triple: (triple not in self.kept, -voters[triple].bit_count()))
        proposals = tuple(self._proposal(triple, triples) for triple in triples)
        source, target = map(self._told_apart, proposals[0].ends)
        label = triples[0][1]
        kind: Kind
        if label == TOP:
            kind, name = "root", "root"
        elif is_instance(label):
            kind, name = "node", f"{proposals[0].ends[0]} / {self._concepts[proposals[0].ends[0]]}"
        elif is_attribute(label):
            kind, name = "attribute", f"{source} {proposals[0].label.partition(' ')[0]}"
        else:
            kind, name = "edge", f"{source} \u2192 {target}"
        disputed = any(voters[triple] != self.panel.electorate(triple[1]) for triple in triples)
        names, cells = self.panel.parsers.names, {}
        for voter in members(self.panel.electorate(label)):
            own = [each for each in proposals if names[voter] in each.voters]
            cells[names[voter]] = (
                unmarked(self.panel.graph(voter).concepts[0])
                if kind == "root"
                else " ".join(short_label(each, proposals[0]) for each in own)
            )
        return VoteRow(item, kind, name, proposals, disputed, cells)

    def _told_apart(self, variable: str) -> str:
        concept = self._concepts[variable]
        return concept if self._concept_counts[concept] == 1 else f"{concept} ({variable})"

    @cached_property
    def _concept_counts(self) -> Counter[str]:
        return Counter(self._concepts.values())

    def _proposal(self, triple: Triple, triples: list[Triple]) -> Proposal:
        source, label, target = triple
        if label == TOP:
            label = self._concepts[self.slot_names[source]]
        elif is_instance(label):
            label = unmarked(self.tally.concept(triple, self.base))
        else:
            source, role, child, token = self.tally.branch(triple, self.base)
            if is_attribute(label):
                label = f"{unmarked(role)} {unmarked(token)}"
            else:
                label, inverted = turn_round(role)
                source, target = (child, source) if inverted else (source, child)
        return Proposal(
            triple,
            label,
            (self.slot_names[source], self.slot_names[target]),
            tuple(self.panel.parsers.names[voter] for voter in members(self.tally.voters[triple])),
            triple in self.kept,
            self.reason(triple, [other for other in triples if other != triple]),
            self.probability(triple),
        )


class Unchanged(Vote):
    """An input as it stands, with what the others say of it."""

    def reason(self, triple: Triple, rivals: list[Triple]) -> str:
        return "this graph is taken as it is"


def triples_as_written(graph: Amr, slots: Sequence[int]) -> list[Triple]:
    """The root, and then each concept and role in the order of the text, on slots."""
    concepts = [
        (slot, instance_label(c), slot) for slot, c in zip(slots, graph.concepts, strict=True)
    ]
    triples = [(slots[0], TOP, slots[0]), concepts[0]]
    for branch in graph.branches:
        triples += [branch_triple(branch, slots), *([] if branch[3] else [concepts[branch[2]]])]
    return triples
