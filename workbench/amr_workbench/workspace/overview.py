"""What a workspace holds, as plain data."""

from dataclasses import dataclass
from typing import Any

from amr_workbench.options import TrainOn
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench.workspace.records import RunInfo
from amr_workbench_store.catalog import System


@dataclass(frozen=True)
class CorpusInfo:
    name: str
    sentences: int
    reviews: int
    systems: list[System]
    runs: list[RunInfo]
    training: list[TrainOn]
    rulings: int

    @classmethod
    def of(cls, corpus: StoredCorpus) -> "CorpusInfo":
        runs = [RunInfo.of(corpus, run) for run in corpus.runs]
        return cls(
            corpus.name,
            corpus.size,
            len(corpus.review_ids),
            corpus.inputs,
            runs,
            corpus.training,
            len(corpus.ruling_ids),
        )

    @property
    def parsers(self) -> list[str]:
        return [system.name for system in self.systems if system.kind == "parser"]

    @property
    def gold(self) -> str | None:
        return next((system.name for system in self.systems if system.kind == "gold"), None)

    @property
    def latest_run(self) -> RunInfo | None:
        return self.runs[-1] if self.runs else None

    def as_dict(self) -> dict[str, Any]:
        shown = ("name", "kind", "file", "graphs", "unreadable", "repaired")
        return {
            "name": self.name,
            "sentences": self.sentences,
            "reviews": self.reviews,
            "rulings": self.rulings,
            "systems": [{key: getattr(system, key) for key in shown} for system in self.systems],
            "runs": [run.as_dict() for run in self.runs],
        }
