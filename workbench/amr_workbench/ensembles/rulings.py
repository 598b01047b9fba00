"""A ruling settles one item of a vote, and keeps all that it needs to apply to any later vote."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from amr_workbench.ensembles.guests import OpenTally, Placed
from amr_workbench.ensembles.panel import digest, graph_digest, members
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.triples import UNMAPPED, Triple
from amr_workbench.notation.parsing import parse_graph
from amr_workbench.notation.writing import format_body


class Anchor(NamedTuple):
    """A triple on the nodes of one graph: a parser's, by its digest, or a kept one, by its name."""

    graph: str
    source: int
    label: str
    target: int


class KeptGraph(NamedTuple):
    """A graph that a ruling keeps.

    `twins` has, for each other graph that was there, its node in the same slot as each node of
    this one, or UNMAPPED. So in the vote that was ruled on, nothing has to be aligned again.
    """

    name: str
    graph: Amr
    twins: dict[str, list[int]]


@dataclass(frozen=True)
class Ruling:
    """What the user settled, free of the slots of any one vote.

    Attributes:
        chosen: The item's right triples. There are none if it should not be there.
        rejected: Its wrong triples.
        agrees: By digest, whether each parser's graph with a say had the item right.
        graphs: The graph that the user saw after ruling, in which all rulings up to this one hold.
            If that lacks the item's nodes, a graph that has them follows.
        overruled: The digest of the merged graph before any ruling. It is None in a ruling from
            before revision 0005, which keeps only a parser's graph.
    """

    chosen: list[Anchor]
    rejected: list[Anchor]
    agrees: dict[str, bool]
    graphs: list[KeptGraph]
    overruled: str | None

    @property
    def seen(self) -> KeptGraph | None:
        return self.graphs[0] if self.overruled else None

    def to_json(self) -> str:
        graphs = [kept._asdict() | {"graph": format_body(kept.graph)} for kept in self.graphs]
        return json.dumps(vars(self) | {"graphs": graphs}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Ruling":
        stored = json.loads(text)
        return cls(
            chosen=[Anchor(*anchor) for anchor in stored["chosen"]],
            rejected=[Anchor(*anchor) for anchor in stored["rejected"]],
            agrees=stored["agrees"],
            graphs=[
                KeptGraph(kept["name"], parse_graph(kept["graph"]), kept["twins"])
                for kept in stored["graphs"]
            ],
            overruled=stored["overruled"],
        )


class Choice(NamedTuple):
    """The right and the wrong triples of one item, on the slots of a vote."""

    chosen: set[Triple]
    rejected: set[Triple]


def record(
    choice: Choice, tally: OpenTally, seen: Placed, earlier: Mapping[str, Placed], overruled: Amr
) -> Ruling:
    """Frees a choice from the slots of its vote.

    Args:
        choice: What the user settled.
        tally: The vote's parsers and guests.
        seen: The graph that follows from this ruling and the earlier ones.
        earlier: The graphs that those keep, by name.
        overruled: The result of the vote before any ruling.
    """
    others = {**tally.members_by_digest, **earlier}
    # The same graph can stand on other slots in another ruling, so a name covers those too.
    kept = {
        digest((graph_digest(each.graph), _twins(each, others))): each
        for each in _graphs_to_keep(seen, choice.rejected, others.values())
    }
    graphs = []
    for name, placed in kept.items():
        beside = {other: each for other, each in (others | kept).items() if other != name}
        graphs.append(KeptGraph(name, placed.graph, _twins(placed, beside)))
    rejected = _anchors(choice.rejected, kept)
    if not choice.chosen:
        # No parser's version of it should be there, even if a later vote tells them apart.
        for name, member in tally.members_by_digest.items():
            rejected += _anchors(choice.rejected & member.triples, {name: member})
    return Ruling(
        chosen=_anchors(choice.chosen, {graphs[0].name: seen}),
        rejected=rejected,
        agrees=_who_agrees(choice, tally),
        graphs=graphs,
        overruled=graph_digest(overruled),
    )


def _has_ends(placed: Placed, triple: Triple) -> bool:
    source, _, target = triple
    return source in placed.slots and target in placed.slots


def _graphs_to_keep(
    seen: Placed, rejected: set[Triple], others: Collection[Placed]
) -> list[Placed]:
    graphs = [seen]
    for triple in sorted(rejected):
        if any(_has_ends(placed, triple) for placed in graphs):
            continue
        if holder := next((each for each in others if triple in each.triples), None):
            graphs.append(holder)
    return graphs


def _twins(placed: Placed, others: Mapping[str, Placed]) -> dict[str, list[int]]:
    twins = {}
    for name, other in others.items():
        node_at = {slot: node for node, slot in enumerate(other.slots)}
        twins[name] = [node_at.get(slot, UNMAPPED) for slot in placed.slots]
    return twins


def _anchors(triples: Iterable[Triple], graphs: Mapping[str, Placed]) -> list[Anchor]:
    """Each triple on the first of the graphs that has both its ends."""
    anchors = []
    for triple in sorted(triples):
        source, label, target = triple
        for name, placed in graphs.items():
            if _has_ends(placed, triple):
                nodes = placed.slots
                anchors.append(Anchor(name, nodes.index(source), label, nodes.index(target)))
                break
    return anchors


def _who_agrees(choice: Choice, tally: OpenTally) -> dict[str, bool]:
    rivals = choice.chosen | choice.rejected
    _, label, _ = min(rivals)
    return {
        tally.panel.digest_of(voter): rivals & tally.of_parser(voter).keys() == choice.chosen
        for voter in members(tally.panel.electorate(label))
    }
