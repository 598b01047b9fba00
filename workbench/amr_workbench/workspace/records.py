"""The record of a run. It knows parsers by id, so that their names are only labels."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from amr_workbench.corpus.report import Report
from amr_workbench.corpus.rows import read_reference
from amr_workbench.ensembles.consensus.model import Model
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.errors import Problem
from amr_workbench.jobs.ensemble import open_training
from amr_workbench.jobs.transfer import write
from amr_workbench.scoring.counts import Counts
from amr_workbench.scoring.evidence import labelled
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench_store.runs import Run


@dataclass(frozen=True)
class RunInfo:
    """A stored run. `scores` are its parsers' and `score` its own, where the corpus had gold.

    It `is_current` while its `recipe` would read the same graphs, paired in the same way. That
    recipe names today's parsers, so that it can be run again. Everything else names the parsers as
    the run read them, such as "bart (as it was)" for one that has been replaced.
    """

    id: int
    system: str
    created: str
    is_current: bool
    version: int
    recipe: Recipe
    own_recipe: Recipe
    parsers: list[str]
    scores: dict[str, Counts]
    score: Counts | None
    agreement: list[list[float | None]]
    weights: list[list[str]]
    trained_on: int
    informed_by: list[str]
    # Met while running, and not stored.
    problems: Sequence[Problem] = ()

    @classmethod
    def of(cls, corpus: StoredCorpus, run: Run, problems: Sequence[Problem] = ()) -> "RunInfo":
        summary, inputs = run.summary, corpus.inputs_of(run)
        model = run.recipe.get("model")
        by_id = replace(Recipe(**run.recipe), model=model and Model.from_json(model))
        recipe, names = by_id.renamed(inputs.successors), inputs.names
        parsers, scores = list(names.values()), [Counts(*counts) for counts in summary["scores"]]
        agreement: list[list[float | None]] = [[None] * len(parsers) for _ in parsers]
        for one, other, f1 in summary["agreement"]:
            agreement[one][other] = agreement[other][one] = f1
        return cls(
            id=run.id,
            system=corpus.output_of(run).name,
            created=run.created,
            is_current=inputs_digest(corpus, recipe) == run.inputs,
            version=run.version,
            recipe=recipe,
            own_recipe=replace(by_id.renamed(names), parsers=parsers),
            parsers=parsers,
            scores=dict(zip(parsers, scores, strict=False)),
            score=scores[-1] if scores else None,
            agreement=agreement,
            weights=[[names[key], *rest] for key, *rest in summary["weights"]],
            trained_on=summary["trained_on"],
            informed_by=summary["evidence"],
            problems=problems,
        )

    @property
    def is_by_earlier_method(self) -> bool:
        return self.version < PROCEDURES[self.recipe.method].version

    def has_learned(self, recipe: Recipe) -> bool:
        """Whether what this run learned serves a recipe. A threshold changes none of it."""
        is_alike = replace(recipe, threshold=self.recipe.threshold) == self.own_recipe
        return is_alike and not self.is_by_earlier_method

    @property
    def label(self) -> str:
        return labelled(self.system, self.informed_by)

    @property
    def description(self) -> str:
        return self.own_recipe.describe(self.parsers)

    @property
    def state(self) -> str:
        state = "current" if self.is_current else "out of date"
        if self.is_by_earlier_method:
            return f"{state}, by an earlier version of {self.recipe.method}"
        return state

    def as_dict(self) -> dict[str, Any]:
        recipe = self.recipe
        shown = {"model": recipe.model is not None, "train_gold": recipe.train_gold is not None}
        return {
            "run": self.id,
            "created": self.created,
            "is_current": self.is_current,
            "method": recipe.method,
            "version": self.version,
            "is_by_earlier_method": self.is_by_earlier_method,
            "recipe": {name: shown.get(name, value) for name, value in recipe.settings().items()},
            "parsers": self.parsers,
            "trained_on": self.trained_on,
            "informed_by": self.informed_by,
            "scores": {name: counts.as_dict() for name, counts in self.scores.items()},
            "score": self.score and self.score.as_dict(),
        }


def ids_of(corpus: StoredCorpus) -> dict[str, str]:
    return {system.name: str(system.id) for system in corpus.inputs}


def as_json(recipe: Recipe) -> dict[str, Any]:
    model = {"model": Model.load(recipe.model).to_json()} if recipe.model else {}
    return {"method": recipe.method, **recipe.settings(), **model}


def self_contained(recipe: Recipe, corpus: StoredCorpus, report: Report) -> Recipe:
    """Checked, and with no file or default left that could mean something else later."""
    recipe = recipe.checked([parser.name for parser in corpus.parsers], report, corpus.training)
    if gold := open_training(recipe, report):
        for entry in gold:
            read_reference(entry, repair=recipe.repair)
        recipe = replace(recipe, train_gold=write(gold))
    elif recipe.pair_by:
        report.note(["the pairing is not used: a run pairs only a file of training gold"])
        recipe = replace(recipe, pair_by=None)
    if "pivot" in PROCEDURES[recipe.method].settings:
        recipe = replace(recipe, pivot=recipe.pivot or corpus.voting(recipe)[0].name)
    return recipe


def inputs_digest(corpus: StoredCorpus, recipe: Recipe) -> str:
    """Changes with anything stored that a run by this recipe would read."""
    parsers, gold = (
        [(s.id, s.digest, s.repaired, s.pairing) for s in systems if s]
        for systems in (corpus.voting(recipe), [corpus.gold])
    )
    read = (parsers, gold, *decisions_read(corpus, recipe))
    return hashlib.sha256(ascii(read).encode()).hexdigest()


def decisions_read(corpus: StoredCorpus, recipe: Recipe) -> list[list[int]]:
    """The ids of the reviews that a recipe learns from; and of the rulings, if it does."""
    reviews = corpus.review_ids if "reviews" in recipe.train_on else []
    return [reviews, corpus.ruling_ids] if "rulings" in recipe.train_on else [reviews]
