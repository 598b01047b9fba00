"""A stored corpus as the rows that its files would give."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from amr_workbench.corpus.pairing import Pairing
from amr_workbench.corpus.report import Report
from amr_workbench.corpus.rows import Row
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.jobs.ensemble import open_training
from amr_workbench.notation.entries import Entry
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench_store.catalog import System


class StoredRows:
    """Rows follow the first system, as they do a first file. `recipe` says what they train on."""

    are_samples = False

    def __init__(
        self,
        corpus: StoredCorpus,
        systems: Sequence[System],
        gold: System | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        self._corpus, self.systems, self._gold = corpus, systems, gold
        self._recipe = recipe or Recipe()

    @cached_property
    def _graphs(self) -> dict[System, dict[int, int]]:
        return {s: self._corpus.graph_ids(s) for s in (*self.systems, self._gold) if s}

    @cached_property
    def _paired(self) -> list[int]:
        return list(dict.fromkeys(chain.from_iterable(self._graphs.values())))

    @cached_property
    def sentences(self) -> list[int]:
        """The id of each row's sentence. A parser's stray entries get no row."""
        corpus = self._corpus
        strays = {
            key
            for parser in corpus.parsers
            for key in self._graphs.get(parser, ())
            if key not in corpus.numbers
        }
        return [key for key in self._paired if key not in strays]

    def __len__(self) -> int:
        return len(self.sentences)

    def __iter__(self) -> Iterator[Row]:
        return self._rows(self.sentences)

    def with_gold(self) -> Iterator[Row]:
        return self._rows(list(self._graphs[self._gold]) if self._gold else [])

    def skim(self) -> Iterator[Row]:
        return map(self._with_training, self.sentences, self._rows(self.sentences, graphs=False))

    def __getitem__(self, index: int) -> Row:
        key = self.sentences[index]
        return self._with_training(key, next(self._rows([key])))

    def _rows(self, keys: list[int], *, graphs: bool = True) -> Iterator[Row]:
        corpus, count = self._corpus, len(self.systems)
        by_system = (
            corpus.entries(s, map(self._graphs[s].get, keys), graphs=graphs)
            for s in (*self.systems, self._gold)
            if s
        )
        for key, *entries in zip(keys, *by_system, strict=True):
            yield Row(
                corpus.numbers.get(key, 0),
                corpus.row(self.systems, tuple(entries[:count])),
                *entries[count:],
            )

    def _with_training(self, key: int, row: Row) -> Row:
        train_on = self._recipe.train_on
        if "rulings" in train_on:
            row = row._replace(rulings=[each.body for each in self._corpus.rulings.get(key, ())])
        if "reviews" in train_on and (review := self._corpus.reviews.get(key)):
            return row._replace(
                training=Entry("review", 1, (), review.body, 1), is_training_a_review=True
            )
        return row._replace(
            training=self._outside.get(key) or (row.gold if "gold" in train_on else None)
        )

    @cached_property
    def _outside(self) -> dict[int, Entry]:
        """Training gold from a file, by sentence."""
        if (gold := open_training(self._recipe, Report())) is None:
            return {}
        spools = [self._corpus.headers(system) for system in self._graphs]
        settled = dict(enumerate(map(list, self._graphs.values())))
        pairing = Pairing([*spools, gold], self._recipe.pair_by, settled)
        pairing.check_graphs([len(spools) - 1, len(spools)])
        places = zip(self._paired, pairing.places(), strict=False)
        return {key: gold[at] for key, (*_, at) in places if at is not None}
