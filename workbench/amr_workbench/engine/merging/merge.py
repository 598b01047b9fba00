"""From each sentence's entries to its merged graph, by any method."""

from collections.abc import Sequence
from dataclasses import dataclass

from amr_workbench.engine.merging.graphene import graphene_votes
from amr_workbench.engine.merging.header import merged_comments
from amr_workbench.engine.merging.panel import Panel, Parsers
from amr_workbench.engine.merging.vote import Vote
from amr_workbench.errors import Problem
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.entries import Row, read_entry
from amr_workbench.options import Merging, check_choice

_PLACEHOLDER = Amr(["a"], ["amr-empty"], [])


@dataclass(frozen=True)
class Merged:
    """One sentence's result. `winner` is None, and `graph` a placeholder, if nobody could vote."""

    graph: Amr
    winner: Vote | None
    votes: list[Vote]
    panel: Panel
    problems: list[Problem]


@dataclass(frozen=True)
class Merger:
    """Everything that decides a merged graph besides the entries themselves."""

    parsers: Parsers
    merging: Merging
    repair: bool = False

    def __post_init__(self) -> None:
        check_choice("pivot", self.merging.pivot, (*self.parsers.names, None))

    def read(self, row: Row, problems: list[Problem]) -> Panel:
        graphs = [read_entry(entry, problems, repair=self.repair) for entry in row]
        return Panel(self.parsers, graphs)

    def merge(self, rows: Sequence[Row]) -> list[Merged]:
        problems: list[list[Problem]] = [[] for _ in rows]
        panels = [self.read(row, found) for row, found in zip(rows, problems, strict=True)]
        outcomes = iter(graphene_votes([panel for panel in panels if panel.voters], self.merging))
        results = []
        for row, panel, found in zip(rows, panels, problems, strict=True):
            winner, votes = next(outcomes) if panel.voters else (None, [])
            graph = winner.graph if winner else _PLACEHOLDER
            comments = merged_comments(
                [entry.comments for entry in row if entry],
                graph.comments if winner and winner.is_unchanged else (),
                self._provenance(winner),
            )
            results.append(Merged(graph.with_comments(comments), winner, votes, panel, found))
        return results

    def _provenance(self, winner: Vote | None) -> dict[str, object]:
        if winner is None:
            return {"placeholder": "no parser has a readable graph"}
        return {
            "method": self.merging.method,
            "parsers": ", ".join(self.parsers.names[voter] for voter in winner.tally.slots),
            "pivot": winner.pivot,
            "support": round(winner.support, 4),
        }
