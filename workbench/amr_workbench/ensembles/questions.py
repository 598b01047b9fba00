"""The items of a vote that are most worth a ruling."""

from collections import defaultdict
from typing import NamedTuple

from amr_workbench.ensembles.overruling import RuledVote
from amr_workbench.ensembles.tally import Item, Tally, item_of
from amr_workbench.ensembles.vote import Vote
from amr_workbench.graph.triples import TOP, Triple, is_instance

# In triples. A concept helps its neighbours to align, and a node that may go takes an edge with it.
_CONCEPT, _NODE, _ROOT = 1.5, 2.5, 2.0


class Question(NamedTuple):
    """`worth` is the number of triples that settling the item can be expected to gain."""

    worth: float
    item: Item


def questions(vote: Vote) -> list[Question]:
    """The disputed items that are still open, the most useful first."""
    panel, kept, threshold = vote.panel, vote.kept, vote.threshold
    settled = vote.verdicts if isinstance(vote, RuledVote) else {}
    worths: defaultdict[Item, float] = defaultdict(float)
    for triple, mask in vote.tally.voters.items():
        if mask in (0, panel.present) or mask == panel.electorate(triple[1]) or triple in settled:
            continue
        chance = vote.probability(triple) or mask.bit_count() / (1 + len(panel.voters))
        worth = (1 - chance) * threshold if triple in kept else chance * (1 - threshold)
        worths[item_of(triple)] += worth * _at_stake(vote.tally, triple)
    return sorted((Question(round(worth, 6), item) for item, worth in worths.items()), reverse=True)


def _at_stake(tally: Tally, triple: Triple) -> float:
    slot, label, _ = triple
    if is_instance(label):
        return _CONCEPT if all(slot in own for own in tally.slots.values()) else _NODE
    return _ROOT if label == TOP else 1.0
