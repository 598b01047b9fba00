"""A vote under the user's rulings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from amr_workbench.ensembles.consensus.decoder import decode
from amr_workbench.ensembles.consensus.proposals import Proposals
from amr_workbench.ensembles.consensus.writing import kept_by_sentence, write_out
from amr_workbench.ensembles.guests import OpenTally, Placed
from amr_workbench.ensembles.locating import Verdict, locate
from amr_workbench.ensembles.panel import graph_digest
from amr_workbench.ensembles.rulings import Ruling
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.errors import GraphError, LimitError
from amr_workbench.graph.amr import check_size
from amr_workbench.graph.triples import Triple

# A ruling outweighs all that it could cost. Of the latest so many, each outweighs all before it.
_RULED, _LATER, _RANKED = 100.0, 4.0, 8


class RuledVote(Vote):
    """The well-formed graph that follows the rulings, and otherwise the vote as far as it can.

    Args:
        vote: Any vote on the rulings' sentence.
        rulings: Those that stand, oldest first.
    """

    def __init__(self, vote: Vote, rulings: Sequence[Ruling]) -> None:
        is_old = bool(rulings) and rulings[-1].seen is None
        self.unruled = vote
        self.unruled_tally = (OpenTally.of_vote_unaligned if is_old else OpenTally.of_vote)(vote)
        is_other_graph = bool(rulings) and rulings[-1].overruled != graph_digest(vote.graph)
        other = Placed(*vote.assembled) if is_other_graph and not is_old else None
        self.located = locate(self.unruled_tally, rulings, other)
        self.verdicts, seen = self.located.verdicts, self.located.seen
        if seen and not is_other_graph:
            # The user ruled on this very graph, and saw what came of it.
            result = seen
        else:
            result = follow(vote, self.unruled_tally, self.verdicts, self.located.graphs.values())
            if seen and broken_rulings(self.verdicts, result):
                result = seen
        super().__init__(self.unruled_tally.holding(result), vote.base)
        self.assembled, self.kept = result, result.triples
        self.evidence, self.waived, self.model = vote.evidence, vote.waived, vote.model
        self.support, self.threshold = vote.support, vote.threshold

    @property
    def lapsed(self) -> list[int]:
        """The places of rulings from before revision 0005 whose graphs were all deleted."""
        return [place for place, items in enumerate(self.located.items) if not items]

    def probability(self, triple: Triple) -> float | None:
        return self.unruled.probability(triple) if triple in self.unruled.tally.voters else None

    @property
    def confidence(self) -> float | None:
        return self.unruled.confidence

    def reason(self, triple: Triple, rivals: list[Triple]) -> str:
        is_kept, known = triple in self.kept, self.unruled.tally.voters
        if verdict := self.verdicts.get(triple):
            if verdict.is_right == is_kept:
                return "you ruled so"
            # Before revision 0005, such a ruling was stored.
            return "your ruling cannot hold in a well-formed graph; rule again"
        if is_kept != (triple in self.unruled.kept):
            return "that follows from a ruling"
        if triple not in known:
            return "the vote kept it" if is_kept else "it has no place in the pivot"
        return self.unruled.reason(triple, [rival for rival in rivals if rival in known])

    def table(self) -> list[VoteRow]:
        return [
            replace(row, is_ruled=any(each.triple in self.verdicts for each in row.candidates))
            for row in super().table()
        ]


def broken_rulings(verdicts: Mapping[Triple, Verdict], result: Placed) -> set[int]:
    """The places of the rulings that a graph does not follow."""
    kept = result.triples
    return {each.ruling for triple, each in verdicts.items() if each.is_right != (triple in kept)}


def follow(
    vote: Vote, tally: OpenTally, verdicts: Mapping[Triple, Verdict], guests: Iterable[Placed]
) -> Placed:
    """The best graph under some verdicts. Where not all of them can hold, the later ones do.

    Args:
        vote: It decides all that the verdicts leave open.
        tally: Its tally, opened.
        verdicts: On the tally's slots.
        guests: Graphs to draw on, one after another, for as long as the parsers' do not suffice.
    """
    result = Placed(*vote.assembled)
    if broken_rulings(verdicts, result):
        result = _decoded(vote, tally, verdicts) or result
    for guest in guests:
        if not broken_rulings(verdicts, result):
            break
        if guest not in tally.members:
            tally = tally.with_guest(guest)
            result = _decoded(vote, tally, verdicts) or result
    return result


def _decoded(vote: Vote, tally: OpenTally, verdicts: Mapping[Triple, Verdict]) -> Placed | None:
    """None where the decoder finds no graph within its limits."""
    latest = max(verdict.ruling for verdict in verdicts.values())

    def gain(triple: Triple) -> float:
        if verdict := verdicts.get(triple):
            weight = _RULED * _LATER ** max(_RANKED - 1 - (latest - verdict.ruling), 0)
            return weight if verdict.is_right else -weight
        if triple in vote.tally.voters or triple in vote.kept:
            return vote.gain(triple)
        return -vote.threshold

    try:
        everyone = tally.everyone
        # The heaviest graph that has a triple spells it: the base, then the parsers in order.
        weights = [0.0] * len(everyone.panel.graphs)
        for place, seat in enumerate(sorted(everyone.slots, key=lambda seat: seat != vote.base)):
            weights[seat] = 1 / (1 + place)
        proposals = Proposals([everyone.panel], weights, [everyone])
        [ordered] = proposals.tallies
        decoded = decode(proposals, np.array(list(map(gain, ordered.voters))), vote.waived)
        if not decoded.is_found[0]:
            return None
        graph, slots, _ = write_out(ordered, kept_by_sentence(proposals, decoded)[0])
        check_size(graph)
    except (GraphError, LimitError):
        return None
    return Placed(graph, slots)
