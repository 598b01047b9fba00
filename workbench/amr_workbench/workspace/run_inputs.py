"""The graphs that a run read, and what to call them beside today's systems."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from amr_workbench_store.catalog import System
from amr_workbench_store.runs import Run


@dataclass(frozen=True)
class RunInputs:
    """A run's parsers, in their order, and its gold, each with the edition that it read.

    An input has its system's name only while that system has the same graphs. Otherwise its name
    says what happened, so that it can stand in one list with today's systems. `successors` has, by
    system id, the name of each parser as it is today.
    """

    parsers: list[System]
    gold: System | None
    successors: dict[str, str]

    @classmethod
    def of(cls, run: Run, read: Sequence[System], today: Sequence[System]) -> "RunInputs":
        """From the systems that the run has `read`, and the parsers and gold of `today`."""
        held = {system.id: system for system in read}
        present = {system.id: system for system in today}
        taken = {system.name for system in today}

        def named(system: System) -> System:
            now = present.get(system.id)
            if now and now.has_graphs_of(system):
                return system._replace(name=now.name)
            wanted = f"{now.name} (as it was)" if now else f"{system.name} (removed)"
            name = _unused(wanted, taken)
            taken.add(name)
            return system._replace(name=name)

        parsers, successors = [], {}
        for key, name in run.summary["parsers"].items():
            # A run from before revision 0004 may have lost a parser's graphs. That one abstains.
            parser = named(held.get(int(key)) or System(int(key), name, "parser"))
            parsers.append(parser)
            successors[key] = present.get(parser.id, parser).name
        gold = next((named(system) for system in read if system.kind == "gold"), None)
        return cls(parsers, gold, successors)

    @property
    def names(self) -> dict[str, str]:
        """Of the parsers, by system id as the run's JSON has it."""
        return {str(parser.id): parser.name for parser in self.parsers}

    @property
    def systems(self) -> list[System]:
        return [*self.parsers, self.gold] if self.gold else self.parsers


def _unused(wanted: str, taken: Collection[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} {number}"
    return name
