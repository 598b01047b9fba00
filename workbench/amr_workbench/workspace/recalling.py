"""The sentences of a stored run with their votes, from nothing but what the run keeps.

The sentence page and the export both come here, so they cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from amr_workbench.corpus.rows import Row
from amr_workbench.ensembles.fitted import Fitted, Merged
from amr_workbench.ensembles.stored_vote import StoredVote
from amr_workbench.graph.amr import PLACEHOLDER
from amr_workbench.notation.entries import Entry
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench.workspace.fits import Fits
from amr_workbench.workspace.records import RunInfo
from amr_workbench_store.catalog import System


class RecalledRun:
    """A run stores its graphs but not its votes, so each vote is held again when it is needed."""

    def __init__(self, corpus: StoredCorpus, run: RunInfo, fits: Fits) -> None:
        self._corpus, self._run, self._fits = corpus, run, fits
        self._output = corpus.system(run.system)
        self._inputs = corpus.inputs_of(corpus.run(run.id))

    @cached_property
    def _fitted(self) -> Fitted:
        recipe, inputs = self._run.own_recipe, self._inputs
        if self._run.is_by_earlier_method:
            # It has to learn again, and may do so only from what never changes.
            has_gold = inputs.gold is not None and "gold" in recipe.train_on
            recipe = replace(recipe, train_on=["gold"] if has_gold else [])
        return self._fits.fitted(self._corpus, recipe, inputs.parsers, inputs.gold, self._run)

    def merged(self, sentence: int) -> Merged:
        """For a sentence's id, the stored graph with a vote that has this result.

        Where the run lacks the sentence, the graph is a placeholder and there is no vote.
        """
        parsers = self._inputs.parsers
        *read, stored = self._corpus.entries_at([*parsers, self._output], sentence)
        entries = [each and each.entry for each in read]
        again = merge_sentence(self._corpus, self._fitted, parsers, entries)
        if stored is None:
            return replace(again, graph=PLACEHOLDER, winner=None, votes=[])
        graph = stored.entry.parse()
        if again.winner is None or again.graph.is_written_like(graph):
            return replace(again, graph=graph)
        vote = StoredVote(graph, again.panel, again.winner)
        return replace(again, graph=graph, winner=vote, votes=[vote])


def merge_sentence(
    corpus: StoredCorpus, fitted: Fitted, parsers: Sequence[System], entries: list[Entry | None]
) -> Merged:
    """Holds the vote on these parsers' entries for one sentence."""
    return fitted.merge([Row(0, corpus.row(parsers, tuple(entries)))])[0]
