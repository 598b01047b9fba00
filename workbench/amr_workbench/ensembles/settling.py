"""Turns a click on a cell of the vote table into a ruling, or finds why it cannot hold."""

from enum import Enum
from typing import NamedTuple

from amr_workbench.ensembles.guests import Placed
from amr_workbench.ensembles.locating import Verdict
from amr_workbench.ensembles.overruling import RuledVote, broken_rulings, follow
from amr_workbench.ensembles.rulings import Choice, Ruling, record
from amr_workbench.ensembles.tally import ROOT_ITEM, item_of
from amr_workbench.ensembles.vote import VoteRow
from amr_workbench.graph.triples import TOP, Triple


class Obstacle(Enum):
    NO_ROOT = "a graph needs a root; choose that of a parser"
    ONLY_ROOT = "it is the root in every parser's graph, and a graph needs a root"
    NEEDED = "every well-formed graph that can be made from the parsers' triples needs it"
    MISFIT = "no well-formed graph that can be made from the parsers' triples has it"
    ELSEWHERE = "it only stands in for a node of another sentence; rule on that node or its edge"


class Settled(NamedTuple):
    """A ruling that holds, and the places of the earlier ones on its item.

    It `is_repeat` if it only says again what one of them says.
    """

    ruling: Ruling
    replaces: set[int]
    is_repeat: bool


class Contradiction(NamedTuple):
    """The places of the earlier rulings, on other items, that could not hold beside a new one."""

    rulings: set[int]


def settle(vote: RuledVote, row: VoteRow, parser: str | None) -> Settled | Contradiction | Obstacle:
    """Tries a ruling out.

    Args:
        vote: The vote as the user sees it, under the rulings that stand.
        row: A row of its table.
        parser: The one who has the item right, or None if it should not be there.
    """
    chosen = _chosen_triples(vote, row, parser)
    if isinstance(chosen, Obstacle):
        return chosen
    located, proposed = vote.located, {each.triple for each in row.candidates}
    items = set(map(item_of, proposed | chosen))
    if not any(located.rivals[item] for item in items):
        return Obstacle.ELSEWHERE
    rivals = proposed.union(*(located.rivals[item] for item in items))
    replaces = {place for place, own in enumerate(located.items) if own & items}

    place = len(located.items)
    own = {triple: Verdict(triple in chosen, place) for triple in rivals | chosen}
    verdicts = {t: each for t, each in vote.verdicts.items() if each.ruling not in replaces} | own
    before = Placed(*vote.assembled)
    if broken_rulings(own, before):
        result = follow(vote.unruled, vote.unruled_tally, verdicts, located.graphs.values())
    else:
        result = before

    broken = broken_rulings(verdicts, result)
    if place in broken:
        return _obstacle(vote, row, chosen)
    if contradicted := broken - broken_rulings(vote.verdicts, before):
        return Contradiction(contradicted)
    choice = Choice(chosen, rivals - chosen)
    ruling = record(choice, vote.unruled_tally, result, located.graphs, vote.unruled.graph)
    is_repeat = all(
        triple in vote.verdicts and vote.verdicts[triple].is_right == (triple in chosen)
        for triple in proposed | chosen
    )
    return Settled(ruling, replaces, is_repeat and result is before)


def _chosen_triples(vote: RuledVote, row: VoteRow, parser: str | None) -> set[Triple] | Obstacle:
    """What the parser wrote in this row, on the slots of its whole graph."""
    if parser is None:
        return Obstacle.NO_ROOT if row.kind == "root" else set()
    written = vote.unruled_tally.of_parser(vote.panel.parsers.names.index(parser))
    proposed = [each.triple for each in row.candidates if parser in each.voters]
    if row.kind == "root" and not proposed:
        # Its root has no place in the pivot. In a document, a sentence's root ends a :sntN.
        source, label, _ = row.candidates[0].triple
        roots = {t for t in written if t[1] == label and (label == TOP or t[0] == source)}
        return roots or Obstacle.NO_ROOT
    chosen = set()
    for triple in proposed:
        if triple in written or triple in vote.unruled_tally.voters:
            chosen.add(triple)
        elif row.kind == "edge" and (far := _edges_to_other_sentences(triple, set(written))):
            chosen |= far
        else:
            return Obstacle.ELSEWHERE
    return chosen


def _edges_to_other_sentences(edge: Triple, written: set[Triple]) -> set[Triple]:
    """In the vote on one sentence of a document, such an edge ends at a stand-in."""
    source, label, target = edge
    return {t for t in written if t[1] == label and (t[0] == source or t[2] == target)}


def _obstacle(vote: RuledVote, row: VoteRow, chosen: set[Triple]) -> Obstacle:
    if chosen:
        return Obstacle.MISFIT
    roots = {slot for slot, _, _ in vote.located.rivals[ROOT_ITEM]}
    is_only_root = row.kind == "node" and roots == {row.candidates[0].triple[0]}
    return Obstacle.ONLY_ROOT if is_only_root else Obstacle.NEEDED
