"""Pattern search over a corpus."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from amr_workbench.errors import WorkbenchError
from amr_workbench.notation.pattern import read_pattern
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench_store.catalog import System
from amr_workbench_store.search import find, occurrences


class Match(NamedTuple):
    """`variables` takes the pattern's variables to the graph's; `nodes` adds its constants.

    `unreadable` has those of the systems `not_in` that lack the pattern for want of a graph.
    """

    number: int
    id: str | None
    sentence: str | None
    system: str
    variables: dict[str, str]
    nodes: list[str]
    unreadable: list[str]


class Matches(NamedTuple):
    total: int
    matches: list[Match]

    def as_dict(self) -> dict[str, Any]:
        return {"total": self.total, "matches": [match._asdict() for match in self.matches]}


def search(
    corpus: StoredCorpus,
    text: str,
    systems: Sequence[str] | str,
    not_in: Sequence[str] | str,
    limit: int | None,
) -> Matches:
    def by_edition(names: Sequence[str] | str) -> dict[int, System]:
        chosen = map(corpus.system, [names] if isinstance(names, str) else names)
        return {system.edition: system for system in chosen if system.edition}

    if limit is not None and not 1 <= limit < 2**63:
        raise WorkbenchError("limit must be at least 1")
    pattern = read_pattern(text)
    searched = by_edition(systems or [system.name for system in corpus.inputs])
    excluded = by_edition(not_in)
    total, hits = find(corpus.connection, pattern, list(searched), list(excluded), limit)
    variables = [node for node, data in pattern.nodes(data=True) if "concept" in data]
    return Matches(
        total,
        [
            Match(
                hit.position + 1,
                hit.identifier,
                hit.text,
                searched[hit.edition].name,
                {variable: hit.nodes[variable] for variable in variables},
                list(hit.nodes.values()),
                [s.name for s in excluded.values() if not _has_graph(corpus, s, hit.position + 1)],
            )
            for hit in hits
        ],
    )


def _has_graph(corpus: StoredCorpus, system: System, number: int) -> bool:
    entry = corpus.entry(system, corpus.sentence(number).id)
    return bool(entry and not isinstance(entry.body, str))


def matched_parts(
    corpus: StoredCorpus, text: str, system: str, number: int
) -> set[tuple[str, ...]]:
    [graph] = corpus.graph_ids_at([corpus.system(system)], corpus.sentence(number).id)
    return occurrences(corpus.connection, read_pattern(text), graph) if graph else set()
