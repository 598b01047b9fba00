"""One sentence, as a run has it or merged afresh by any recipe, with all that a viewer shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from amr_workbench.ensembles.consensus.model import Model
from amr_workbench.ensembles.fitted import Merged
from amr_workbench.ensembles.overruling import RuledVote
from amr_workbench.ensembles.questions import questions
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.ensembles.rulings import Ruling
from amr_workbench.ensembles.stored_vote import StoredVote
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.errors import Problem
from amr_workbench.graph.amr import PLACEHOLDER, Amr
from amr_workbench.notation.entries import read_entry
from amr_workbench.notation.splitting import one_graph
from amr_workbench.notation.writing import format_body
from amr_workbench.options import TrainOn
from amr_workbench.scoring.evidence import evidence_in
from amr_workbench.workspace.corpus import StoredCorpus, StoredEntry
from amr_workbench.workspace.fits import Fits
from amr_workbench.workspace.history import History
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
        system_ids: By the same names, each system's lasting id.
        parsers: The names that a recipe may let vote here.
        gold_name: The gold that `run` was scored on, or else today's.
        run: The run whose inputs and learning are used, if any.
        is_as_run: Whether this is that run's own result, and not merged by other settings.
        recipe: The settings, as far as they could apply.
        unused_settings: Why each of the others could not.
        merged: The result and its votes, before any decision.
        history: The sentence's rulings and reviews.
    """

    sentence: Sentence
    graphs: dict[str, SystemGraph]
    system_ids: dict[str, int]
    parsers: list[str]
    gold_name: str | None
    run: RunInfo | None
    is_as_run: bool
    recipe: Recipe
    unused_settings: list[str]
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

    @cached_property
    def rulings(self) -> list[Ruling]:
        return rulings_of(self.history.rulings)

    def under_rulings(self, vote: Vote) -> Vote:
        return RuledVote(vote, self.rulings) if self.rulings else vote

    @cached_property
    def graph(self) -> Amr | None:
        """What an export writes, under its metadata: the review, or else the ruled result."""
        if self.review:
            return self.reviewed
        if self.vote:
            return self.vote.graph
        if self.merged.graph is PLACEHOLDER:
            return None
        ruled = ruled_graph(self.merged, self.rulings)
        return ruled.graph if ruled else None

    @property
    def notes(self) -> list[str]:
        """Each setting and each ruling that cannot apply here."""
        lapsed = self.vote.lapsed if isinstance(self.vote, RuledVote) else []
        return self.unused_settings + [
            f'the ruling "{self.history.rulings[place].words}" cannot apply, as an earlier '
            "release deleted the graphs that had its item"
            for place in lapsed
        ]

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
        return reviewed_graph(self.review) if self.review else None


def reviewed_graph(review: Decision) -> Amr:
    return one_graph(review.body)


def rulings_of(decisions: Sequence[Decision]) -> list[Ruling]:
    return [Ruling.from_json(each.body) for each in decisions]


class RuledGraph(NamedTuple):
    """A graph, and the number of rulings that it follows."""

    graph: Amr
    rulings: int


def ruled_graph(merged: Merged, rulings: Sequence[Ruling]) -> RuledGraph | None:
    """A result under its sentence's rulings. None where there is nothing but a placeholder."""
    vote = merged.winner
    if vote is None and merged.graph.concepts != PLACEHOLDER.concepts:
        # The run has lost the parsers' graphs, as one from before revision 0004 may.
        vote = StoredVote(merged.graph, merged.panel, None)
    if vote:
        ruled = RuledVote(vote, rulings)
        return RuledGraph(ruled.graph, len(rulings) - len(ruled.lapsed))
    # No parser has a graph, so all that is known is what the user saw elsewhere.
    seen = rulings[-1].seen if rulings else None
    return RuledGraph(seen.graph, len(rulings)) if seen else None


def view_sentence(
    corpus: StoredCorpus, number: int, recipe: Recipe, run: RunInfo | None, fits: Fits
) -> SentenceView:
    """A recipe other than the run's own may name the run's parsers as well as today's."""
    sentence = corpus.sentence(number)
    inputs = corpus.inputs_of(corpus.run(run.id)) if run else None
    read = inputs.systems if inputs else []
    outputs = map(corpus.output_of, corpus.runs)
    # In the order of import, so that a parser keeps its column when it is replaced or removed.
    imported = sorted([*corpus.inputs, *read], key=lambda system: system.id)
    systems = {system.name: system for system in (*imported, *outputs)}
    parsers = {system.name: system for system in imported if system.kind == "parser"}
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
        system_ids={name: system.id for name, system in systems.items()},
        parsers=list(parsers),
        gold_name=gold.name if gold else None,
        run=run,
        is_as_run=is_as_run,
        recipe=recipe,
        unused_settings=notes,
        merged=merged,
        history=corpus.history(sentence.id),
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
