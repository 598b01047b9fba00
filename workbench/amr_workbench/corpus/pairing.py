"""Lines up the sentences of several inputs, by the rules in docs/conventions.md."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from amr_workbench.corpus.misplacement import UNPAIRED, Partners, check_graphs
from amr_workbench.corpus.pair_index import PairIndex, Places
from amr_workbench.corpus.pairing_order import Pairer
from amr_workbench.corpus.spool import Spool
from amr_workbench.errors import Problem
from amr_workbench.graph.metadata import id_and_sentence
from amr_workbench.notation.entries import Entry
from amr_workbench.options import PAIRINGS, PairBy, check_choice

Entries = tuple[Entry | None, ...]


class Stray(NamedTuple):
    input: int
    place: int


class Pairing:
    """One row a sentence. Rows follow the first input; sentences that it lacks come after.

    `settled` gives, for inputs that are paired already, a key for the sentence of each entry.
    With `may_extend`, an input that pairs with no other brings sentences of its own.
    """

    def __init__(
        self,
        spools: Sequence[Spool],
        pair_by: PairBy | None = None,
        settled: Mapping[int, Sequence[int]] | None = None,
        *,
        may_extend: bool = False,
    ) -> None:
        check_choice("pair_by", pair_by, (*PAIRINGS, None))
        self.spools, self._is_forced = spools, pair_by is not None
        self._index: PairIndex | None = None
        self.rules: dict[int, PairBy] = {
            number: "id" if spool.has_ids and spools[0].has_ids else "position"
            for number, spool in enumerate(spools)
        }
        self.is_in_same_order = not (pair_by or settled) and _in_same_order(spools)
        if pair_by == "position" and not settled and len(set(map(len, spools))) == 1:
            self.rules = dict.fromkeys(self.rules, pair_by)
        elif not self.is_in_same_order:
            self._index = PairIndex(spools)
            pairer = Pairer(self._index, pair_by, may_extend=may_extend)
            pairer.pair_all(settled or {})
            self.rules = pairer.rules

    def check_graphs(self, inputs: Sequence[int]) -> None:
        """Stops if graphs of these inputs fit those of the first far better when paired otherwise.

        A pairing that the user chose is not questioned.
        """
        for number in () if self._is_forced else inputs[1:]:
            check_graphs(self._partners(number, inputs[0]), self.rules.get(number, "position"))

    def _partners(self, one: int, other: int) -> Partners:
        ours, theirs = self.spools[one], self.spools[other]
        if self._index is None:
            return Partners(ours, theirs, range(len(ours)), range(len(theirs)))
        forward, backward = (array("i", [UNPAIRED]) * len(spool) for spool in (ours, theirs))
        for place, partner in self._index.partners(one, other):
            forward[place], backward[partner] = partner, place
        return Partners(ours, theirs, forward, backward)

    def strays(self) -> dict[int, Stray]:
        """By row, each entry that pairs with nothing, and is no sentence of its own either.

        It has no graph at all, or has neither id nor sentence in a file whose other entries do. A
        record that was cut off is one, and so is a second graph that a model offered.
        """
        if len(self) == min(map(len, self.spools)):
            return {}
        alone: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for row, places in enumerate(self.places()):
            (number, place), *others = ((n, at) for n, at in enumerate(places) if at is not None)
            if not others:
                alone[number][row] = place
        found = {}
        for number, rows in alone.items():
            spool = self.spools[number]
            for row, entry in zip(rows, spool.with_graphs(rows.values()), strict=True):
                has_no_graph = isinstance(entry.body, str) and "(" not in entry.body
                is_nameless = not any(id_and_sentence(entry.comments))
                if has_no_graph or (is_nameless and (spool.has_ids or spool.has_text)):
                    found[row] = Stray(number, rows[row])
        return dict(sorted(found.items()))

    def stray_problem(self, stray: Stray) -> Problem:
        entry = self.spools[stray.input][stray.place]
        message = "this entry is incomplete and pairs with nothing, so it adds no sentence"
        return Problem(entry.file, entry.line, message)

    def covered(self, inputs: int) -> int:
        """How many rows the first so many inputs have between them."""
        if self._index:
            return self._index.count(f"ordering WHERE first >> 32 < {inputs}")
        return len(self.spools[0])

    def __len__(self) -> int:
        return self.covered(len(self.spools))

    def __iter__(self) -> Iterator[Entries]:
        if self._index is None:
            return zip(*self.spools, strict=True)
        return map(self._entries, self.places())

    def __getitem__(self, row: int) -> Entries:
        return self._entries(next(self.places(row)))

    def _entries(self, places: Places) -> Entries:
        found = zip(self.spools, places, strict=True)
        return tuple(None if place is None else spool[place] for spool, place in found)

    def places(self, start: int = 0) -> Iterator[Places]:
        if self._index:
            return self._index.places(start)
        return ([row] * len(self.spools) for row in range(start, len(self)))


def _in_same_order(spools: Sequence[Spool]) -> bool:
    return (
        len({len(spool) for spool in spools}) == 1
        and len({spool.ids_digest for spool in spools if spool.has_ids}) <= 1
        and len({spool.text_digest for spool in spools if spool.has_text}) <= 1
    )
