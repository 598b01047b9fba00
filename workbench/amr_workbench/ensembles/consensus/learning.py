"""One model of the parsers, from whatever is known: their scores, gold, rulings, or nothing.

The default coefficients and offsets of zero are the mean of a normal prior. Scores and gold are
evidence on the same parameters, and the model is the most probable one given all of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from amr_workbench.alignment.solvers import align_all
from amr_workbench.ensembles.consensus.features import TRUSTED_BY_KIND, Ballot
from amr_workbench.ensembles.consensus.lexicon import Lexicon
from amr_workbench.ensembles.consensus.model import Model, design, logistic
from amr_workbench.ensembles.consensus.proposals import Flags, Floats, Longs
from amr_workbench.ensembles.guests import OpenTally
from amr_workbench.ensembles.locating import locate
from amr_workbench.ensembles.panel import Panel
from amr_workbench.ensembles.rulings import Ruling
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.triples import Triples, shared_triples, triples_of
from amr_workbench.options import Scoring
from amr_workbench.scoring.counts import f1_score

# Deviations of the prior: for the constant, the other coefficients, a parser's offset, and
# whatever is particular to one kind of triple.
_CONSTANT, _GENERAL, _OFFSET, _BY_KIND = 1.0, 0.3, 1.5, 0.2
# How far a difference between two known scores may be from that on this corpus.
_SCORE_NOISE = 0.002
# The rivals of one ruling are not independent examples.
_RULING_WEIGHT = 0.1
_STEPS, _STEP_LENGTH = 15, 0.7


@dataclass(frozen=True)
class Examples:
    """The proposals for the sentences that have gold, and which of them the gold has."""

    design: Floats
    is_right: Flags
    sentence: Longs
    # For each sentence and parser: triples that are right, and both graphs' triples together.
    counts: Floats

    @classmethod
    def label(cls, ballot: Ballot, gold: Sequence[Amr], lexicon: Lexicon) -> "Examples":
        p, graphs = ballot.proposals, []
        for tally, graph in zip(p.tallies, gold, strict=True):
            graphs += [
                Triples(1 + max(triple[0] for triple in tally.voters), tally.voters),
                triples_of(graph),
            ]
        pairs = [(at, at + 1) for at in range(0, len(graphs), 2)]
        is_right: list[bool] = []
        for (union, reference), found in zip(
            pairs, align_all(graphs, pairs, Scoring()), strict=True
        ):
            right = set(shared_triples(graphs[union], graphs[reference], found.node_map))
            is_right += [triple in right for triple in graphs[union].branch_of]
        labels, sizes = np.array(is_right), np.array([graph.total for graph in graphs[1::2]])
        counts = [p.by_sentence(p.votes & labels[:, None]), p.by_sentence(p.votes) + sizes[:, None]]
        return cls(design(ballot, lexicon), labels, p.sentence, np.stack(counts, -1))

    def among(self, used: Flags) -> "Examples":
        rows = used[self.sentence]
        return Examples(
            self.design[rows], self.is_right[rows], self.sentence[rows], self.counts[used]
        )


class Ruled(NamedTuple):
    """The proposals that rulings settled. For each parser: those that it had right, and all."""

    design: Floats
    is_right: Flags
    agreement: Longs

    @classmethod
    def of(cls, ballot: Ballot, rulings: Sequence[Sequence[Ruling]], lexicon: Lexicon) -> "Ruled":
        p, rows, labels = ballot.proposals, [], []
        agreement = np.zeros((p.votes.shape[1], 2), np.int64)
        for tally, own, start in zip(p.tallies, rulings, p.starts.tolist(), strict=False):
            found = locate(OpenTally(tally.panel, tally.slots), own).verdicts
            for row, triple in enumerate(tally.voters, start):
                if triple in found:
                    rows.append(row)
                    labels.append(found[triple].is_right)
            for voter in tally.slots:
                said = [r.agrees[d] for r in own if (d := tally.panel.digest_of(voter)) in r.agrees]
                agreement[voter] += sum(said), len(said)
        return cls(design(ballot, lexicon)[rows], np.array(labels, np.bool_), agreement)

    def evidence(self, parameters: Floats, offsets: slice, kinds: slice) -> tuple[Floats, Floats]:
        """The slope and curvature of the log-likelihood in the parsers' offsets.

        Rulings are no fair sample, so how often each kind of triple is right among them is
        fitted apart, and says nothing of any parser.
        """
        log_odds, stands = self.design @ parameters, self.design[:, offsets]
        levels = np.column_stack([np.ones(len(stands)), self.design[:, kinds]])
        own, prior = np.zeros(levels.shape[1]), np.eye(levels.shape[1]) / _CONSTANT**2
        for _ in range(_STEPS):
            p = logistic(log_odds + levels @ own)
            spread = (levels.T * p * (1 - p)) @ levels + prior
            own += _STEP_LENGTH * np.linalg.solve(
                spread, levels.T @ (self.is_right - p) - prior @ own
            )
        firmness = (stands.T * p * (1 - p)) @ stands
        return _RULING_WEIGHT * stands.T @ (self.is_right - p), _RULING_WEIGHT * firmness


class Survey:
    """A sample of the corpus, under the weights of a model that has been taught nothing yet."""

    def __init__(self, sample: Sequence[Panel], model: Model) -> None:
        self.ballot, self._model = Ballot(sample, model.weights), model
        self.ruled: Ruled | None = None
        self.lexicon = Lexicon.of_sample(
            self.ballot.proposals, self.ballot.share, self.ballot.confirmed
        )

    @cached_property
    def _design(self) -> Floats:
        return design(self.ballot, self.lexicon)

    def model(self, scores: Sequence[float] | None, examples: Examples | None = None) -> Model:
        model, reasons = self._model, [[reason] for reason in self._model.reasons]
        if scores or examples or self.ruled:
            model = model.with_parameters(self._most_probable(scores, examples))
        for own, score in zip(reasons, scores or (), strict=False):
            own.insert(0, f"known Smatch {100 * score:.1f}")
        for own, (right, size) in zip(
            reasons, examples.counts.sum(0) if examples else (), strict=False
        ):
            own.insert(
                0, f"Smatch about {100 * f1_score(right, size):.0f} on the training sentences"
            )
        for own, (right, ruled) in zip(
            reasons, self.ruled.agreement if self.ruled else (), strict=False
        ):
            own.insert(0, f"right in {right:,} of {ruled:,} rulings")
        return replace(
            model,
            reasons=[
                "; ".join(own if weight else own[-1:])
                for own, weight in zip(reasons, model.weights, strict=True)
            ],
            trained_on=len(examples.counts) if examples else 0,
            threshold=self._threshold(model),
        )

    def _most_probable(self, scores: Sequence[float] | None, examples: Examples | None) -> Floats:
        """By Gauss-Newton steps."""
        prior, parsers, kinds = (
            self._model.parameters,
            len(self._model.parsers),
            len(TRUSTED_BY_KIND),
        )
        general = len(self._model.coefficients) - kinds
        deviations = np.repeat(
            [_CONSTANT, _GENERAL, _BY_KIND, _OFFSET, _BY_KIND],
            [1, general - 1, kinds, parsers, kinds * parsers],
        )
        parameters = prior.copy()
        for _ in range(_STEPS):
            slope, curvature = (prior - parameters) / deviations**2, np.diag(deviations**-2.0)
            if examples:
                p = logistic(examples.design @ parameters)
                slope += examples.design.T @ (examples.is_right - p)
                curvature += (examples.design.T * p * (1 - p)) @ examples.design
            if self.ruled:
                offsets = slice(general + kinds, general + kinds + parsers)
                pull, firmness = self.ruled.evidence(
                    parameters, offsets, slice(general, general + kinds)
                )
                slope[offsets] += pull
                curvature[offsets, offsets] += firmness
            if scores:
                misfit, change = self._misfit(parameters, np.array(scores))
                # Scores say whom to trust, and nothing of how far votes can be trusted at all.
                change[:, : general + kinds] = change[:, general + kinds + parsers :] = 0
                slope += change.T @ misfit / _SCORE_NOISE**2
                curvature += change.T @ change / _SCORE_NOISE**2
            parameters += _STEP_LENGTH * np.linalg.solve(curvature, slope)
        return parameters

    @cached_property
    def _worth(self) -> tuple[Floats, Floats]:
        """What each right triple adds to each parser's Smatch, where it meets other parsers.

        With it comes the factor that rids a known score of the graphs that the parser lacks.
        """
        p, expected = self.ballot.proposals, self.ballot.expected_size
        is_met, sizes = ~np.isnan(self.ballot.agreement), p.by_sentence(p.votes)
        both = (sizes + expected[:, None]) * p.present
        worth = 2 * (p.votes * is_met[p.sentence, None]).T / (1 + both[is_met].sum(0))[:, None]
        return worth, (1 + sizes.sum(0) + expected.sum()) / (1 + both.sum(0))

    def _misfit(self, parameters: Floats, scores: Floats) -> tuple[Floats, Floats]:
        """Known less expected Smatch, and the latter's gradient, both up to a common shift."""
        worth, scale = self._worth
        voting, p = worth.any(1), logistic(self._design @ parameters)
        known = np.minimum(scores * scale, scores.max())[voting]
        misfit, change = known - worth[voting] @ p, (worth[voting] * p * (1 - p)) @ self._design
        centring = np.eye(len(misfit)) - 1 / max(len(misfit), 1)
        return centring @ misfit, centring @ change

    def _threshold(self, model: Model) -> float:
        """A triple raises the expected F1 if its probability is more than half of that F1."""
        probabilities, threshold = model.probabilities(self.ballot, self.lexicon), 0.0
        for _ in range(8):
            kept = probabilities[probabilities > threshold]
            threshold = kept.sum() / (len(kept) + self.ballot.expected_size.sum())
        return round(float(threshold), 4)
