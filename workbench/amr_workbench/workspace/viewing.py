"""One sentence, as a run has it or merged afresh by any recipe, with all that a viewer shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from amr_workbench.ensembles.consensus.model import Model
from amr_workbench.ensembles.fitted import Merged
from amr_workbench.ensembles.overruling import RuledVote, questions
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.ensembles.rulings import Ruling
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.errors import Problem
from amr_workbench.graph.amr import Amr
from amr_workbench.notation.entries import read_entry
from amr_workbench.notation.parsing import parse_graph
from amr_workbench.notation.writing import format_body
from amr_workbench.options import TrainOn
from amr_workbench.scoring.evidence import evidence_in
from amr_workbench.workspace.corpus import StoredCorpus, StoredEntry
from amr_workbench.workspace.deciding import History
from amr_workbench.workspace.fits import Fits
from amr_workbench.workspace.recalling import RecalledRun, merge_sentence
from amr_workbench.workspace.records import RunInfo
from amr_workbench_store.catalog import Sentence, System
from amr_workbench_store.decisions import Decision


@dataclass(frozen=True)
class SystemGraph:
    """`graph` is None, and `problem` says why, where there is nothing readable."""

    graph: Amr | None
    text: str
    problem: str | None = None


@dataclass(frozen=True)
class SentenceView:
    """One sentence with its vote and its decisions.

    Attributes:
        sentence: Its id, text and position.
        graphs: By name, what each system has: today's, those that `run` read, and the runs.
        parsers: The names that a recipe may let vote here.
        gold_name: The gold that `run` was scored on, or else today's.
        run: The run whose inputs and learning are used, if any.
        is_as_run: Whether this is that run's own result, and not merged by other settings.
        recipe: The settings, as far as they could apply.
        notes: Each setting that could not.
        merged: The result and its votes, before any decision.
        history: The sentence's rulings and reviews.
    """

    sentence: Sentence
    graphs: dict[str, SystemGraph]
    parsers: list[str]
    gold_name: str | None
    run: RunInfo | None
    is_as_run: bool
    recipe: Recipe
    notes: list[str]
    merged: Merged
    history: History

    @property
    def gold(self) -> Amr | None:
        return self.graphs[self.gold_name].graph if self.gold_name else None

    @property
    def review(self) -> Decision | None:
        return self.history.review

    @cached_property
    def vote(self) -> Vote | None:
        """The winning vote, under the sentence's rulings."""
        return self.merged.winner and self.under_rulings(self.merged.winner)

    def under_rulings(self, vote: Vote) -> Vote:
        return ruled(vote, self.history.standing)

    @property
    def question(self) -> VoteRow | None:
        """The open item that is most worth a ruling."""
        asked = questions(self.vote) if self.vote else []
        rows = {row.item: row for row in self.vote.table()} if self.vote and asked else {}
        return next((rows[item] for _, item in asked if item in rows), None)

    @property
    def model(self) -> Model | None:
        return self.merged.winner.model if self.merged.winner else None

    @property
    def informed_by(self) -> set[str]:
        return evidence_in(self.merged.graph.comments)

    @property
    def reviewed(self) -> Amr | None:
        return parse_graph(self.review.body) if self.review else None


def ruled(vote: Vote, rulings: Sequence[Decision]) -> Vote:
    return RuledVote(vote, [Ruling.from_json(each.body) for each in rulings]) if rulings else vote


def view_sentence(
    corpus: StoredCorpus, number: int, recipe: Recipe, run: RunInfo | None, fits: Fits
) -> SentenceView:
    """A recipe other than the run's own may name the run's parsers as well as today's."""
    sentence = corpus.sentence(number)
    inputs = corpus.inputs_of(corpus.run(run.id)) if run else None
    read = inputs.systems if inputs else []
    outputs = map(corpus.output_of, corpus.runs)
    systems = {system.name: system for system in (*corpus.inputs, *read, *outputs)}
    parsers = {each.name: each for each in (*corpus.parsers, *read) if each.kind == "parser"}
    gold = inputs.gold if inputs and inputs.gold else corpus.gold
    entries = dict(zip(systems, corpus.entries_at([*systems.values()], sentence.id), strict=True))

    notes: list[str] = []
    is_as_run = run is not None and recipe == run.own_recipe
    if run and is_as_run:
        merged = RecalledRun(corpus, run, fits).merged(sentence.id)
    else:
        recipe, notes = _applicable(corpus, recipe, list(parsers), gold, run)
        voting = [parsers[name] for name in recipe.parsers] or corpus.parsers
        fitted = fits.fitted(corpus, recipe, voting, gold, run)
        stored = (entries[parser.name] for parser in voting)
        merged = merge_sentence(corpus, fitted, voting, [each and each.entry for each in stored])
    return SentenceView(
        sentence=sentence,
        graphs={
            name: _system_graph(entries[name], repair=recipe.repair)
            for name, system in systems.items()
            if entries[name] or system.kind != "ensemble"
        },
        parsers=list(parsers),
        gold_name=gold.name if gold else None,
        run=run,
        is_as_run=is_as_run,
        recipe=recipe,
        notes=notes,
        merged=merged,
        history=History.of(corpus.connection, sentence.id),
    )


def _applicable(
    corpus: StoredCorpus,
    recipe: Recipe,
    parsers: list[str],
    gold: System | None,
    run: RunInfo | None,
) -> tuple[Recipe, list[str]]:
    """What can apply of a recipe, and why the rest cannot."""
    training: set[TrainOn] = set(corpus.training)
    if gold:
        training.add("gold")
    if run and run.has_learned(recipe):
        # What it learned from need not be there any more.
        training.update(recipe.train_on)
    if not set(recipe.parsers) & set(parsers):
        parsers = [parser.name for parser in corpus.parsers]
    recipe, faults = recipe.applicable(parsers, training)
    return recipe, list(faults.values())


def _system_graph(stored: StoredEntry | None, *, repair: bool) -> SystemGraph:
    if stored is None:
        return SystemGraph(None, "", "no entry")
    problems: list[Problem] = []
    graph = read_entry(stored.entry, problems, repair=repair)
    if graph is None:
        fault = f"line {problems[0].line}: {problems[0].message}"
        return SystemGraph(None, stored.text or "", fault)
    if stored.text is None or stored.entry.fault:
        return SystemGraph(graph, format_body(graph))
    return SystemGraph(graph, stored.text)
