"""Results as text for a terminal."""

from pathlib import Path
from typing import TYPE_CHECKING

from amr_workbench.engine.counts import Counts, f1_score
from amr_workbench.engine.subscores import NAMES
from amr_workbench.graph.tokens import abridged
from amr_workbench.tables import points, render

if TYPE_CHECKING:
    from amr_workbench.jobs.ensemble import Ensemble
    from amr_workbench.jobs.score import CorpusScore

_COUNT_COLUMNS = ("Precision", "Recall", "F1", "Matched", "Predicted", "Reference", "Proven")


def _count_cells(counts: Counts) -> list[object]:
    scores = counts.as_dict()
    shares = [points(scores[name]) for name in ("precision", "recall", "f1")]
    return [*shares, counts.matched, counts.predicted, counts.reference, counts.proven]


def describe_score(result: "CorpusScore") -> str:
    parts = []
    if result.sentences:
        rows = [
            [identifier or number, *_count_cells(each), abridged(sentence or "", 50)]
            for number, (identifier, sentence, each) in enumerate(result.sentences, 1)
        ]
        parts.append(render(["Id", *_COUNT_COLUMNS, "Sentence"], rows))
    scores = {"Smatch": result, **{NAMES[name]: counts for name, counts in result.fine.items()}}
    parts.append(render(["", *_COUNT_COLUMNS], [[n, *_count_cells(c)] for n, c in scores.items()]))
    proof = f"{result.proven:,} of {result.pairs:,} pairs proven optimal"
    if result.proven < result.pairs:
        proof += (
            f"; F1 is at most {points(f1_score(result.bound, result.predicted + result.reference))}"
        )
    parts.append(f"{proof}\n{result.signature}")
    return "\n\n".join(parts)


def describe_ensemble(result: "Ensemble", output: Path) -> str:
    return (
        f"Wrote {result.count:,} graphs to {output}: {result.method} of {', '.join(result.parsers)}"
    )
