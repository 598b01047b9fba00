"""What is on the screen for one sentence. Every decision is carried out on just this."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from amr_workbench.ensembles.documents import DocumentVote
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.figures.overlay import Overlay, item_key
from amr_workbench.figures.placement import visible
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.triples import UNMAPPED
from amr_workbench.notation.writing import format_body
from amr_workbench.options import Scoring
from amr_workbench.scoring.evidence import labelled
from amr_workbench.scoring.pairs import compare_graphs
from amr_workbench.tables import points
from amr_workbench.ui.address import Address, Section
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.viewing import SentenceView
from amr_workbench_store.decisions import Decision


class NamedGraph(NamedTuple):
    name: str
    graph: Amr


class SentenceDecision(NamedTuple):
    """A decision, with the number of its sentence."""

    number: int
    decision: Decision


@dataclass(frozen=True)
class PivotChoice:
    """A parser for the left pane, and the vote that is shown beside it.

    `key` names it in the address, and `parser` is its place on the vote's panel.
    """

    key: str
    label: str
    vote: Vote
    parser: int

    @property
    def name(self) -> str:
        return self.vote.panel.parsers.names[self.parser]


@dataclass(frozen=True)
class SentenceScreen:
    """`to_undo` and `to_redo` are the sentence's own, but the corpus's while it asks questions."""

    workspace_file: Path
    info: CorpusInfo
    address: Address
    view: SentenceView
    to_undo: SentenceDecision | None
    to_redo: SentenceDecision | None

    @property
    def number(self) -> int:
        return self.view.sentence.position + 1

    @property
    def is_asking(self) -> bool:
        return self.address.section is Section.QUESTIONS

    @cached_property
    def choices(self) -> list[PivotChoice]:
        """Every parser of the one vote; or where each pivot has its own vote, the pivots."""
        merged = self.view.merged
        if len(merged.votes) == 1:
            [vote] = merged.votes
            names = vote.panel.parsers.names
            choices = [PivotChoice(names[at], names[at], vote, at) for at in vote.tally.slots]
        else:
            choices = []
            for vote in merged.votes:
                is_repeated = any(earlier.name == vote.pivot for earlier in choices)
                key = f"{vote.pivot} as written" if is_repeated else vote.pivot
                star = " \u2605" if vote is merged.winner else ""
                choices.append(PivotChoice(key, f"{key} {_support(vote)}{star}", vote, vote.base))
        order = list(self.view.graphs)
        return sorted(choices, key=lambda choice: order.index(choice.name))

    @cached_property
    def choice(self) -> PivotChoice | None:
        """The one that the address names, or else the parser that led the winning vote."""
        for choice in self.choices:
            if choice.key == self.address.pivot:
                return choice
        winner = self.view.merged.winner
        for choice in self.choices:
            if winner and choice.vote is winner and choice.parser == winner.base:
                return choice
        return None

    @property
    def shows_losing_pivot(self) -> bool:
        return self.choice is not None and self.choice.vote is not self.view.merged.winner

    @cached_property
    def vote(self) -> Vote | None:
        """The vote in the table, under the rulings."""
        if self.choice and self.shows_losing_pivot:
            return self.view.under_rulings(self.choice.vote)
        return self.view.vote

    @cached_property
    def rows(self) -> dict[str, VoteRow]:
        """By the key that the browser knows each by."""
        return {row_key(row): row for row in self.vote.table()} if self.vote else {}

    @cached_property
    def question(self) -> str | None:
        """The key of the row that is being asked about."""
        row = self.view.question if self.is_asking and not self.view.review else None
        return row_key(row) if row else None

    @cached_property
    def left(self) -> NamedGraph | None:
        """The chosen parser's graph. Without a vote, any graph that the sentence has."""
        if self.choice:
            return NamedGraph(self.choice.name, self.choice.vote.panel.graph(self.choice.parser))
        for name, system in self.view.graphs.items():
            if system.graph:
                return NamedGraph(name, system.graph)
        return None

    @cached_property
    def right(self) -> Amr | None:
        """The graph that an export writes, unless the user is looking at a pivot that lost."""
        if self.vote and self.shows_losing_pivot and not self.view.review:
            return self.vote.graph
        return self.view.graph

    @property
    def left_title(self) -> str:
        if self.choice is None:
            return "Graph"
        has_no_pivot = self.view.model or isinstance(self.choice.vote, DocumentVote)
        return "Parser" if has_no_pivot else "Pivot"

    @property
    def right_title(self) -> str:
        view = self.view
        if view.review:
            return "Your review"
        if self.right is None:
            return "No ensemble"
        if self.shows_losing_pivot:
            title = "Corrected pivot (lost)"
        elif view.is_as_run:
            title = "Ensemble"
        else:
            title = f"Ensemble by {view.recipe.method}"
        title = labelled(title, view.informed_by)
        return f"{title}, under your rulings" if view.history.rulings else title

    @cached_property
    def overlay(self) -> Overlay | None:
        """The two graphs over each other. Where there is a vote, its rows name their parts."""
        left, right = self.left.graph if self.left else None, self.right
        if left is None or right is None:
            only = left or right
            return Overlay.of_one(only) if only else None
        if self.vote is None or self.choice is None:
            return Overlay.of_pair(left, right, _node_map(left, right))
        left_slots = self.vote.tally.slots[self.choice.parser]
        return Overlay(left, left_slots, right, _slots_in(self.vote, right))

    @cached_property
    def sentence_key(self) -> str:
        """Tells this sentence from those of every corpus and workspace."""
        sentence = self.view.sentence
        return _digest(str(self.workspace_file), self.info.name, sentence.id, sentence.text)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a decision rests on. Any server finds the same for the same screen."""
        history = self.view.history
        steps = [step.decision if step else None for step in (self.to_undo, self.to_redo)]
        decisions = [history.review, *history.rulings, *steps]
        return _digest(
            self.sentence_key,
            [(each.kind, each.id) if each else None for each in decisions],
            (self.left.name, format_body(self.left.graph)) if self.left else None,
            format_body(self.right) if self.right else None,
            [(key, row.name, row.cells) for key, row in self.rows.items()],
        )


def row_key(row: VoteRow) -> str:
    return visible(item_key(row.item))


def _support(vote: Vote) -> str:
    return f"{vote.support:,}" if isinstance(vote.support, int) else points(vote.support)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def _node_map(one: Amr, other: Amr) -> list[int]:
    return compare_graphs([one, other], [(0, 1)], Scoring())[0].alignment.node_map


def _slots_in(vote: Vote, graph: Amr) -> list[int]:
    """The slot of each node. A graph that is not the vote's own, as a review, is aligned to it."""
    voted, voted_slots = vote.assembled
    if graph.is_written_like(voted):
        return voted_slots
    taken = [*voted_slots, *(slot for own in vote.tally.slots.values() for slot in own)]
    first_free = 1 + max(taken)
    return [
        first_free + node if image == UNMAPPED else voted_slots[image]
        for node, image in enumerate(_node_map(graph, voted))
    ]
