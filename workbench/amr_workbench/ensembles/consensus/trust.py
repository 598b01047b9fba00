"""What a sample shows of each parser without gold: whether it votes, and with what weight."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations

import numpy as np

from amr_workbench.corpus.likeness import FEWEST_TO_JUDGE, related_groups
from amr_workbench.ensembles.consensus.proposals import Floats
from amr_workbench.ensembles.panel import Panel
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.checks import find_flaws
from amr_workbench.graph.labels import normalise, remembered, without_sense
from amr_workbench.graph.rules import Observance
from amr_workbench.graph.triples import is_wiki

_FEWEST_FOR_A_COPY = 20
# Below this share of the largest parser's size, a parser's weight falls by this power.
_SMALL, _SIZE_POWER = 0.92, 8
# A small parser may still be the only one left when others abstain.
_LEAST_WEIGHT = 0.01
# Sentences in which rules are counted, and the uses of a rule that show a parser to keep it.
_CHECKED, _FEWEST_USES = 100, 25
AGREES_WITH_NOBODY = "agrees with no other parser: is the file shifted, or of other sentences?"


def reasons_to_silence(
    sample: Sequence[Panel], graphs_of: Callable[[int], Iterator[Amr | None]]
) -> dict[int, str]:
    """The parsers that get no vote. `graphs_of` reads the corpus where a sample cannot tell."""
    sampled = [
        [_content(panel.graphs[at]) for panel in sample] for at in range(len(sample[0].graphs))
    ]
    silent = {
        at: "has no readable graph"
        for at, own in enumerate(sampled)
        if not (any(own) or any(graphs_of(at)))
    }
    for one, other in combinations(range(len(sampled)), 2):
        is_alike = len(sample) >= _FEWEST_FOR_A_COPY and sampled[one] == sampled[other]
        pairs = zip(map(_content, graphs_of(one)), map(_content, graphs_of(other)), strict=False)
        if is_alike and silent.keys().isdisjoint((one, other)) and all(a == b for a, b in pairs):
            silent[other] = "is a copy of another file, which votes for both"
    others = [at for at in range(len(sampled)) if at not in silent]
    concepts = {at: [_concepts(panel.graphs[at]) for panel in sample] for at in others}
    groups = related_groups(concepts, if_in_doubt=True)
    largest = max(map(len, groups.values()))
    for at, group in groups.items():
        if len(group) < largest:
            silent[at] = (
                AGREES_WITH_NOBODY
                if len(group) == 1
                else "agrees with none of the main group of parsers"
            )
    return silent


def _content(graph: Amr | None) -> object:
    return graph and (graph.concepts, graph.branches)


def _concepts(graph: Amr | None) -> set[str]:
    return set(map(_lemma, graph.concepts)) if graph else set()


@remembered
def _lemma(concept: str) -> str:
    return without_sense(normalise(concept))


def weights_by_size(
    sample: Sequence[Panel], voting: Collection[int]
) -> tuple[list[float], list[float]]:
    """Weights, and each parser's size against the largest. Weak parsers leave things out.

    A few sentences show little, so their sizes count for less.
    """
    sizes = np.array(
        [[sum(not is_wiki(t[1]) for t in each.branch_of) for each in p.triples] for p in sample]
    )
    met = sizes[(sizes > 0).sum(1) > 1]
    ratios = met / (met.sum(1) / (met > 0).sum(1))[:, None]
    relative = np.array([_middle(own[own > 0]) * (at in voting) for at, own in enumerate(ratios.T)])
    relative /= relative.max()
    believed = 1 - (1 - relative) * len(sample) / (len(sample) + FEWEST_TO_JUDGE)
    weights = np.minimum(1, believed / _SMALL) ** _SIZE_POWER * (relative > 0)
    weights = np.maximum(weights / weights.sum(), _LEAST_WEIGHT) * (relative > 0)
    return (weights / weights.sum()).round(6).tolist(), relative.tolist()


def _middle(ratios: Floats) -> float:
    """The mean of the middle half. A graph that was cut short is weighed in its own sentence."""
    quarter = len(ratios) // 4
    return float(np.sort(ratios)[quarter : len(ratios) - quarter].mean()) if len(ratios) else 1.0


def waived_rules(sample: Sequence[Panel]) -> list[int]:
    """The rules that none of the parsers keeps."""
    kept: set[int] = set()
    broken: set[int] = set()
    for parser in range(len(sample[0].graphs)):
        seen = Observance()
        for graph in filter(None, (panel.graphs[parser] for panel in sample[:_CHECKED])):
            find_flaws(graph, seen)
        # A parser that never has occasion to break a rule says nothing about it.
        kept |= {
            rule for rule, count in seen.applied.items() if count >= _FEWEST_USES
        } - seen.waived
        broken |= seen.waived
    return sorted(broken - kept)
