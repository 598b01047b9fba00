"""A recipe: everything that decides an ensemble, besides the parsers' graphs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from types import MappingProxyType
from typing import Any, TypedDict

from amr_workbench.corpus.files import File, is_open_file
from amr_workbench.corpus.report import Report
from amr_workbench.corpus.sources import Source, entries_of
from amr_workbench.ensembles.consensus.model import Model
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.errors import WorkbenchError
from amr_workbench.options import (
    FAST_SOLVERS,
    METHODS,
    TRAINING_SOURCES,
    Method,
    PairBy,
    Solver,
    TrainOn,
    check_choice,
    check_share,
)

# Setting one of these in vain changes nothing that the user could have wanted.
_HARMLESS = ("solver", "seed", "threshold", "spare scores")


class RecipeOptions(TypedDict, total=False):
    """The settings of a `Recipe`, as keywords."""

    method: Method
    solver: Solver
    seed: int
    threshold: float | None
    parsers: Sequence[str]
    pivot: str | None
    scores: Mapping[str, float] | None
    train_gold: "Source | None"
    train_on: Sequence[TrainOn]
    model: Model | File | None
    repair: bool
    pair_by: PairBy | None


@dataclass(frozen=True)
class Recipe:
    """`parsers` vote in the order given. Where none is named, all vote, in their own order."""

    method: Method = "consensus"
    solver: Solver = "exact"
    seed: int = 0
    threshold: float | None = None
    parsers: Sequence[str] = ()
    pivot: str | None = None
    scores: Mapping[str, float] | None = field(default=None, hash=False)
    train_gold: "Source | None" = field(default=None, hash=False, repr=False)
    train_on: Sequence[TrainOn] = ()
    model: Model | File | None = field(default=None, hash=False, repr=False)
    repair: bool = False
    pair_by: PairBy | None = None

    def __post_init__(self) -> None:
        frozen: dict[str, object] = {
            "parsers": _as_tuple(self.parsers),
            "train_on": tuple(sorted(set(_as_tuple(self.train_on)))),
            "scores": MappingProxyType(dict(self.scores)) if self.scores else None,
        }
        if is_open_file(self.train_gold):
            frozen["train_gold"] = tuple(entries_of(self.train_gold, "training gold"))
        elif isinstance(self.train_gold, list | Iterator):
            frozen["train_gold"] = tuple(self.train_gold)
        if is_open_file(self.model):
            frozen["model"] = Model.load(self.model)
        vars(self).update(frozen)
        check_choice("method", self.method, METHODS)
        check_choice("solver", self.solver, FAST_SOLVERS)
        check_share("threshold", self.threshold)
        for source in self.train_on:
            check_choice("train_on", source, TRAINING_SOURCES)
        if len(set(self.parsers)) < len(self.parsers):
            raise WorkbenchError("a parser can vote only once")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"scores": self.scores and dict(self.scores)}

    @property
    def aligner(self) -> Solver:
        """The solver that the method has for its own, or else the one that was chosen."""
        return PROCEDURES[self.method].solver or self.solver

    def applicable(
        self, parsers: Sequence[str], training: Collection[TrainOn] = ()
    ) -> tuple["Recipe", dict[str, str]]:
        """What can apply where there are these parsers, and why each other setting cannot."""
        faults: dict[str, str] = {}
        kept: dict[str, Any] = {"parsers": [name for name in self.parsers if name in parsers]}
        if unknown := [name for name in self.parsers if name not in parsers]:
            faults["parsers"] = (
                f"there is no parser {_joined(unknown)}; there are {_joined(parsers)}"
            )
        voting = kept["parsers"] or parsers
        for name, fault in self._faults(voting, training):
            if name not in faults and getattr(self, name) != _DEFAULTS[name]:
                faults[name], kept[name] = fault, _DEFAULTS[name]
        if self.scores and "scores" not in faults:
            kept["scores"] = {name: self.scores[name] for name in voting}
            if spare := [name for name in self.scores if name not in voting]:
                faults["spare scores"] = (
                    f"the score of {_joined(spare)} is not used: it has no vote"
                )
        return replace(self, **kept), faults

    def _faults(
        self, voting: Sequence[str], training: Collection[TrainOn]
    ) -> Iterator[tuple[str, str]]:
        for name, words in _WORDS.items():
            if name not in PROCEDURES[self.method].settings:
                users = [method for method, each in PROCEDURES.items() if name in each.settings]
                yield name, f"{self.method} takes no {words}; that is for {_joined(users)}"
        if self.aligner != "hill-climbing":
            yield "seed", "the seed is not used: only the hill-climbing solver takes one"
        if self.pivot not in voting:
            yield "pivot", f"the pivot must be one of {_joined(voting)}, not {self.pivot}"
        if lacking := [name for name in voting if name not in (self.scores or {})]:
            yield "scores", f"give a known score for {_joined(lacking)}, as for every parser"
        if lacking := [source for source in self.train_on if source not in training]:
            yield "train_on", f"there are no stored graphs to train on as {_joined(lacking)}"
        if self.model is not None:
            if self.scores or self.train_on or self.train_gold is not None:
                yield "model", "a saved model is complete: leave out known scores and training"
            if sorted(own := Model.load(self.model).parsers) != sorted(voting):
                ours, theirs = _joined(sorted(own)), _joined(sorted(voting))
                yield "model", f"the model is for the parsers {ours}, and these are {theirs}"

    def checked(
        self, parsers: Sequence[str], report: Report, training: Collection[TrainOn] = ()
    ) -> "Recipe":
        """As `applicable`. A setting that cannot apply is an error, or a note if it is harmless."""
        recipe, faults = self.applicable(parsers, training)
        if grave := [fault for name, fault in faults.items() if name not in _HARMLESS]:
            raise WorkbenchError(grave[0])
        if len(recipe.parsers or parsers) < 2:
            raise WorkbenchError("an ensemble needs the graphs of at least two parsers")
        report.note(faults.values())
        return replace(recipe, model=None if recipe.model is None else Model.load(recipe.model))

    def require_learning(self) -> None:
        if not PROCEDURES[self.method].learn:
            raise WorkbenchError("models and confidence need --method consensus")

    def renamed(self, names: Mapping[str, str]) -> "Recipe":
        return replace(
            self,
            parsers=[names[name] for name in self.parsers],
            pivot=self.pivot and names[self.pivot],
            scores={names[name]: score for name, score in (self.scores or {}).items()},
            model=self.model and Model.load(self.model).renamed(names),
        )

    def settings(self) -> dict[str, Any]:
        """Those that differ from their defaults, as plain values."""
        return {name: v for name, v in self.__getstate__().items() if v != _DEFAULTS[name]}

    def describe(self, parsers: Sequence[str]) -> str:
        scores = _joined([f"{name}={score:g}" for name, score in (self.scores or {}).items()])
        phrases = {
            "solver": f"solver {self.solver}",
            "seed": f"seed {self.seed}",
            "threshold": f"threshold {self.threshold}",
            "pivot": f"pivot {self.pivot}",
            "scores": f"known scores {scores}",
            "train_gold": "trained on a file of gold",
            "train_on": f"trained on the {' and '.join(self.train_on)}",
            "model": "a saved model",
            "repair": "with repairs",
            "pair_by": f"paired by {self.pair_by}",
        }
        chosen = (phrase for name, phrase in phrases.items() if name in self.settings())
        return "; ".join([f"{self.method} of {_joined(self.parsers or parsers)}", *chosen])


_DEFAULTS = {each.name: each.default for each in fields(Recipe)}
# The settings that only some methods take.
_WORDS = {
    "solver": "choice of solver",
    "seed": "seed",
    "threshold": "threshold",
    "pivot": "pivot",
    "scores": "known scores",
    "train_gold": "training gold",
    "train_on": "training",
    "model": "saved model",
}


def _as_tuple(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _joined(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"
