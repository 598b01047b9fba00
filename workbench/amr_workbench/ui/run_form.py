"""What the user has entered for a new run, and the check that turns it into a recipe."""

from dataclasses import dataclass, field
from uuid import uuid4

from amr_workbench.corpus.report import Report
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.recipe import Recipe, RecipeOptions
from amr_workbench.errors import WorkbenchError, abridged
from amr_workbench.options import Method, Solver, TrainOn
from amr_workbench.workspace.overview import CorpusInfo

_LARGEST_SEED = 2**32 - 1


@dataclass
class RunForm:
    """Numbers stay as they were typed: a number box would put back its old value unasked."""

    # The recipe that the form started from, whose model and file of gold it can pass on.
    basis: Recipe
    method: Method
    solver: Solver
    seed: str
    # By method, since a threshold means something else to each.
    thresholds: dict[Method, str]
    # None stands for all of them, whichever are added.
    parsers: list[str] | None
    pivot: str | None
    repair: bool
    train_on: set[TrainOn]
    uses_model: bool
    uses_gold_file: bool
    uses_scores: bool
    scores: dict[str, str]
    # Sets the widgets of this form apart from those of an earlier one.
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, recipe: Recipe) -> "RunForm":
        """A form that is filled in from a recipe."""
        return cls(
            basis=recipe,
            method=recipe.method,
            solver=recipe.solver,
            seed=str(recipe.seed % (_LARGEST_SEED + 1)),
            thresholds={} if recipe.threshold is None else {recipe.method: str(recipe.threshold)},
            parsers=list(recipe.parsers) or None,
            pivot=recipe.pivot,
            repair=recipe.repair,
            train_on=set(recipe.train_on),
            uses_model=recipe.model is not None,
            uses_gold_file=recipe.train_gold is not None,
            uses_scores=bool(recipe.scores),
            scores={name: str(score) for name, score in (recipe.scores or {}).items()},
        )

    def takes(self, setting: str) -> bool:
        """Whether a setting of `Recipe` applies, given the other choices."""
        if setting == "seed":
            return Recipe(self.method, self.solver).aligner == "hill-climbing"
        if setting in ("scores", "train_on", "train_gold") and self.uses_model:
            # A saved model is complete.
            return False
        return setting in PROCEDURES[self.method].settings

    def voters(self, info: CorpusInfo) -> list[str]:
        """The chosen parsers that the corpus has, in order."""
        if self.parsers is None:
            return info.parsers
        return [name for name in self.parsers if name in info.parsers]

    def recipe(self, info: CorpusInfo) -> Recipe:
        """Raises WorkbenchError, with the reason, if the corpus cannot be run like this."""
        voters = self.voters(info)
        if len(voters) < 2:
            raise WorkbenchError("choose at least two parsers to vote")
        options = RecipeOptions(method=self.method, repair=self.repair)
        if voters != info.parsers:
            options["parsers"] = voters
        if self.takes("solver"):
            options["solver"] = self.solver
        if self.takes("seed"):
            options["seed"] = _seed(self.seed)
        threshold = self.thresholds.get(self.method, "")
        if self.takes("threshold") and threshold.strip():
            options["threshold"] = _number("the threshold", threshold, 1)
        if self.takes("pivot"):
            options["pivot"] = self.pivot
        if self.takes("model") and self.uses_model:
            options["model"] = self.basis.model
        if self.takes("train_on"):
            options["train_on"] = [source for source in info.training if source in self.train_on]
        if self.takes("train_gold") and self.uses_gold_file:
            options["train_gold"] = self.basis.train_gold
            options["pair_by"] = self.basis.pair_by
        if self.takes("scores") and self.uses_scores:
            options["scores"] = {
                name: _number(f"the known score of {name}", typed, 100)
                for name in voters
                if (typed := self.scores.get(name, "").strip())
            }
        recipe = Recipe(**options)
        recipe.checked(info.parsers, Report(), info.training)
        return recipe


def _number(name: str, typed: str, most: int) -> float:
    try:
        if 0 <= float(typed) <= most:
            return float(typed)
    except ValueError:
        pass
    raise WorkbenchError(f'{name} is a number from 0 to {most}, not "{abridged(typed)}"')


def _seed(typed: str) -> int:
    try:
        if 0 <= (seed := int(typed.strip() or 0)) <= _LARGEST_SEED:
            return seed
    except ValueError:
        pass
    limits = f"from 0 to {_LARGEST_SEED:,}"
    raise WorkbenchError(f'the seed is a whole number {limits}, not "{abridged(typed)}"')
