"""What is on the screen for one sentence. Every action is carried out on just this."""

from dataclasses import dataclass
from functools import cached_property

from amr_workbench.ensembles.documents import DocumentVote
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.figures.overlay import Overlay, item_key
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.triples import UNMAPPED
from amr_workbench.options import Scoring
from amr_workbench.scoring.evidence import labelled
from amr_workbench.scoring.pairs import compare_graphs
from amr_workbench.tables import points
from amr_workbench.workspace.viewing import SentenceView


@dataclass(frozen=True)
class Tab:
    """A choice for the left pane: a parser, and the vote that is shown beside it."""

    text: str
    vote: Vote
    parser: int


@dataclass(frozen=True)
class Shown:
    """`is_as_run` says that the vote was held by the recipe of the run that the page names."""

    corpus: str
    view: SentenceView
    wanted_tab: str | None
    is_as_run: bool

    @cached_property
    def tabs(self) -> dict[str, Tab]:
        merged, tabs = self.view.merged, {}
        names = merged.panel.parsers.names
        for vote in merged.votes:
            for parser in vote.tally.slots if len(merged.votes) == 1 else [vote.base]:
                key = names[parser] + " as written" * (names[parser] in tabs)
                support = (
                    f"{vote.support:,}" if isinstance(vote.support, int) else points(vote.support)
                )
                detail = f" {support}" + " \u2605" * (vote is merged.winner)
                tabs[key] = Tab(key + detail * (len(merged.votes) > 1), vote, parser)
        order = list(self.view.graphs)
        return dict(sorted(tabs.items(), key=lambda tab: order.index(names[tab[1].parser])))

    @cached_property
    def tab_key(self) -> str | None:
        winner = self.view.merged.winner
        if self.wanted_tab in self.tabs and self.view.recipe.method != "pivot":
            return self.wanted_tab
        usual = (k for k, t in self.tabs.items() if t.vote is winner and t.parser == winner.base)
        return next(usual, None)

    @property
    def tab(self) -> Tab | None:
        return self.tabs.get(self.tab_key or "")

    @property
    def has_lost(self) -> bool:
        return bool(self.tab and self.tab.vote is not self.view.merged.winner)

    @cached_property
    def vote(self) -> Vote | None:
        """Under the rulings."""
        return (
            self.view.under_rulings(self.tab.vote) if self.tab and self.has_lost else self.view.vote
        )

    @cached_property
    def rows(self) -> dict[str, VoteRow]:
        return {item_key(row.item): row for row in self.vote.table()} if self.vote else {}

    @cached_property
    def before(self) -> tuple[str, Amr] | None:
        """Without a vote, any graph that the sentence has."""
        if self.tab:
            panel = self.tab.vote.panel
            return panel.parsers.names[self.tab.parser], panel.graph(self.tab.parser)
        return next(
            ((name, each.graph) for name, each in self.view.graphs.items() if each.graph), None
        )

    @cached_property
    def after(self) -> Amr | None:
        return self.view.reviewed or (self.vote.graph if self.vote else None)

    @property
    def titles(self) -> tuple[str, str]:
        is_pivot = self.tab and not (self.view.model or isinstance(self.tab.vote, DocumentVote))
        left = "Pivot" if is_pivot else "Parser" if self.tab else "Graph"
        if self.view.review:
            return left, "Your review"
        right = (
            "Corrected pivot (lost)"
            if self.has_lost
            else "Ensemble"
            if self.vote
            else "No ensemble"
        )
        ruled = ", under your rulings" * bool(self.vote and self.view.history.rulings)
        return left, labelled(right, self.view.informed_by) + ruled

    @cached_property
    def overlay(self) -> Overlay | None:
        if not (self.vote and self.tab):
            before, after = self.before and self.before[1], self.after
            if before and after:
                return Overlay.of_pair(before, after, _node_map(before, after))
            return Overlay.of_one(only) if (only := before or after) else None
        graph, slots = self.vote.assembled
        own = self.vote.tally.slots[self.tab.parser]
        if reviewed := self.view.reviewed:
            spare = 1 + max(map(max, self.vote.tally.slots.values()))
            images = enumerate(_node_map(reviewed, graph), spare)
            graph, slots = reviewed, [new if at == UNMAPPED else slots[at] for new, at in images]
        return Overlay(self.tab.vote.panel.graph(self.tab.parser), own, graph, slots)

    @property
    def acceptance(self) -> str:
        """The decision that Accept stores. It names any vote but the run's own."""
        if self.is_as_run and not self.has_lost:
            return "accepted"
        return f"accepted {self.view.recipe.method}" + f" with pivot {self.tab_key}" * self.has_lost


def _node_map(one: Amr, other: Amr) -> list[int]:
    return compare_graphs([one, other], [(0, 1)], Scoring())[0].alignment.node_map
