"""A result that was stored, where today's method would not arrive at it from the same graphs."""

from itertools import count

from amr_workbench.ensembles.guests import OpenTally
from amr_workbench.ensembles.panel import Panel
from amr_workbench.ensembles.vote import Vote
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.triples import Triple


class StoredVote(Vote):
    """The stored graph as it is, beside what each parser wrote. Its reasons were not stored.

    Args:
        graph: The stored result.
        panel: The parsers' graphs, as far as they are left.
        fresh: Today's vote on them, if any can vote. It aligns them with each other.
    """

    def __init__(self, graph: Amr, panel: Panel, fresh: Vote | None) -> None:
        parsers = OpenTally.of_vote(fresh) if fresh else OpenTally(panel, {})
        stored = parsers.place(graph, {}, count(parsers.slot_count))
        super().__init__(parsers.holding(stored), fresh.base if fresh else 0)
        self.assembled, self.kept = stored, stored.triples
        if fresh:
            self.waived, self.model = fresh.waived, fresh.model

    def reason(self, triple: Triple, rivals: list[Triple]) -> str:
        return "the run stored it so"
