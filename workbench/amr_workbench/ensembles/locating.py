"""Finds the items of rulings in any vote on their sentence, whichever parsers take part in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from amr_workbench.ensembles.guests import OpenTally, Placed, counterparts
from amr_workbench.ensembles.rulings import Anchor, KeptGraph, Ruling
from amr_workbench.ensembles.tally import Item, item_of
from amr_workbench.graph.triples import UNMAPPED, Triple, is_instance

# By the name or digest of a graph, the slots that are known of its nodes.
_Slots = dict[str, dict[int, int]]


class Verdict(NamedTuple):
    """`ruling` is the place of the latest ruling that bears on the triple."""

    is_right: bool
    ruling: int


@dataclass(frozen=True)
class Located:
    """A sentence's rulings on the slots of one vote.

    Attributes:
        graphs: The graphs that they keep, by name. Those of the latest come first.
        seen: Of these, the one that the user saw last.
        rivals: By item, every triple that a parser, a guest or a kept graph has.
        items: The items of each ruling.
        verdicts: On every triple of those items.
    """

    graphs: dict[str, Placed]
    seen: Placed | None
    rivals: dict[Item, set[Triple]]
    items: list[set[Item]]
    verdicts: dict[Triple, Verdict]


def locate(tally: OpenTally, rulings: Sequence[Ruling], result: Placed | None = None) -> Located:
    """Places the rulings' graphs on a vote's slots, and reads their items from there.

    Args:
        tally: Any vote on the sentence.
        rulings: Those that stand, oldest first.
        result: The vote's own graph, if that is not the one that the user last ruled on. The kept
            graphs are then aligned with it. Otherwise their nodes go where their twins are.
    """
    slots = {name: dict(enumerate(each.slots)) for name, each in tally.members_by_digest.items()}
    graphs = _place_graphs(tally, rulings, slots, result)
    seen = graphs[rulings[-1].seen.name] if rulings and rulings[-1].seen else None

    rivals: defaultdict[Item, set[Triple]] = defaultdict(set)
    for triple in set(tally.everyone.voters).union(*(each.triples for each in graphs.values())):
        rivals[item_of(triple)].add(triple)

    # All rulings hold in the graph that the user saw last, so none can be against a part of it.
    approved = seen.triples if seen else set()
    items, verdicts = [], {}
    for place, ruling in enumerate(rulings):
        chosen, rejected = _on_slots(ruling.chosen, slots), _on_slots(ruling.rejected, slots)
        if not chosen <= approved:
            chosen = (_as_seen_later(ruling, rulings, graphs) & approved) or chosen
        has_lapsed = bool(ruling.chosen) and not chosen
        items.append(set() if has_lapsed else set(map(item_of, chosen | rejected)))
        # A rival that has come up since is wrong, as it was not chosen.
        for triple in (triple for item in items[-1] for triple in rivals[item]):
            if triple in chosen or triple not in approved:
                verdicts[triple] = Verdict(triple in chosen, place)
    return Located(graphs, seen, rivals, items, verdicts)


def _as_seen_later(
    ruling: Ruling, rulings: Sequence[Ruling], graphs: dict[str, Placed]
) -> set[Triple]:
    """Where later rulings' graphs have what one from before revision 0005 chose.

    Such a ruling is anchored on parsers' graphs, which this vote may align otherwise.
    """
    found = set()
    for seen in filter(None, (each.seen for each in rulings)):
        found |= _on_slots(ruling.chosen, _twins_slots(seen, graphs[seen.name]))
    return found


def _place_graphs(
    tally: OpenTally, rulings: Sequence[Ruling], slots: _Slots, result: Placed | None
) -> dict[str, Placed]:
    """The latest goes first, and hands its slots down to its twins, so that all agree on them."""
    graphs: dict[str, Placed] = {}
    fresh = count(tally.slot_count)
    for kept in (kept for ruling in reversed(rulings) for kept in ruling.graphs):
        if kept.name in graphs:
            continue
        known = _one_to_one(slots.get(kept.name, {}).items())
        if result is None:
            known = _one_to_one([*known.items(), *_slots_by_twins(kept, slots)])
        elif len(known) < len(kept.graph.variables):
            # Twins may have shared a slot only by their position, and here be far apart.
            known |= counterparts(kept.graph, result, known, _rival_concepts(kept, rulings))
        graphs[kept.name] = placed = tally.place(kept.graph, known, fresh)
        slots[kept.name] = dict(enumerate(placed.slots))
        for name, own in _twins_slots(kept, placed).items():
            # What is known already stays, and stays first.
            known = slots.setdefault(name, {})
            known |= {node: slot for node, slot in own.items() if node not in known}
    return graphs


def _twins_slots(kept: KeptGraph, placed: Placed) -> _Slots:
    """Where the nodes of other graphs are, if they still stand with their twins in this one."""
    return {
        name: {
            twin: slot for twin, slot in zip(twins, placed.slots, strict=True) if twin != UNMAPPED
        }
        for name, twins in kept.twins.items()
    }


def _slots_by_twins(kept: KeptGraph, slots: _Slots) -> list[tuple[int, int]]:
    """Each node with each slot that a twin of it has. Those of the most twins come first."""
    twins_at = Counter(
        (node, slots[name][twin])
        for name, twins in kept.twins.items()
        for node, twin in enumerate(twins)
        if twin in slots.get(name, ())
    )
    return sorted(twins_at, key=lambda pair: (-twins_at[pair], pair))


def _one_to_one(offers: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Gives each node the first slot offered to it that is still free."""
    known: dict[int, int] = {}
    taken = set()
    for node, slot in offers:
        if node not in known and slot not in taken:
            known[node] = slot
            taken.add(slot)
    return known


def _rival_concepts(kept: KeptGraph, rulings: Sequence[Ruling]) -> dict[int, set[str]]:
    """By node of a kept graph, the concepts that any ruling has rejected there."""
    rivals = defaultdict(set)
    for graph, node, label, _ in (anchor for each in rulings for anchor in each.rejected):
        if not is_instance(label):
            continue
        if graph == kept.name:
            rivals[node].add(label)
        elif node in kept.twins.get(graph, ()):
            rivals[kept.twins[graph].index(node)].add(label)
    return rivals


def _on_slots(anchors: Iterable[Anchor], slots: _Slots) -> set[Triple]:
    """Those of the anchors whose nodes are here."""
    triples = set()
    for graph, source, label, target in anchors:
        own = slots.get(graph, {})
        if source in own and target in own:
            triples.add((own[source], label, own[target]))
    return triples
