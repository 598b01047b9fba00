"""One sentence's reviews and rulings: what stands, and what can be undone or redone."""

from dataclasses import dataclass

from amr_workbench.errors import WorkbenchError
from amr_workbench_store.decisions import Decision, Kind


@dataclass(frozen=True)
class History:
    """`log` has every decision on the sentence with this id, oldest first.

    Decisions are undone from the end, so those that are undone come last.
    """

    sentence: int
    log: list[Decision]

    @property
    def review(self) -> Decision | None:
        """The one that stands."""
        return next(iter(self._standing("review")), None)

    @property
    def rulings(self) -> list[Decision]:
        """Those that stand, oldest first."""
        return self._standing("ruling")

    def _standing(self, kind: Kind) -> list[Decision]:
        """By the rule of `decisions.STANDS`."""
        done = {each.id: each for each in self.log if not each.is_undone}
        return [
            each for each in done.values() if each.kind == kind and each.replaced_by not in done
        ]

    @property
    def to_undo(self) -> Decision | None:
        return next((each for each in reversed(self.log) if not each.is_undone), None)

    @property
    def to_redo(self) -> Decision | None:
        return next((each for each in self.log if each.is_undone), None)

    @property
    def state(self) -> list[tuple[int, bool]]:
        """Changes with every decision, undo and redo, and with nothing else."""
        return [(each.id, each.is_undone) for each in self.log]

    def require_same(self, seen: "History | None") -> None:
        """Raises WorkbenchError if the user was looking at something else."""
        if seen and seen.sentence != self.sentence:
            raise WorkbenchError("nothing was stored, as that sentence is no longer in its place")
        if seen and seen.state != self.state:
            raise WorkbenchError("nothing was stored, as this sentence has had another decision")
