"""Pairs inputs one by one, best evidence first. The order in which they came plays no part."""

from collections.abc import Mapping, Sequence
from itertools import product

from amr_workbench.corpus.pair_index import PairIndex
from amr_workbench.corpus.pairing_rules import Rules
from amr_workbench.corpus.sentences import sentence_key
from amr_workbench.corpus.spool import Spool, describe
from amr_workbench.errors import PairingError
from amr_workbench.graph.metadata import id_and_sentence
from amr_workbench.options import PAIRINGS, PairBy


class Pairer:
    """Fills an index. `rules` has the rule that paired each input."""

    def __init__(self, index: PairIndex, pair_by: PairBy | None, *, may_extend: bool) -> None:
        self._index, self._forced, self._may_extend = index, pair_by, may_extend
        self._judge = Rules(index, is_forced=pair_by is not None, may_extend=may_extend)
        self.rules: dict[int, PairBy] = {}
        self._objections: dict[tuple[int, PairBy], str] = {}

    def pair_all(self, settled: Mapping[int, Sequence[int]]) -> None:
        def evidence(number: int) -> tuple[object, ...]:
            each = self._index.spools[number]
            return (
                not each.has_text,
                -len(each),
                not each.has_ids,
                each.ids_digest,
                each.text_digest,
            )

        for known, keys in settled.items():
            self._index.load(known)
            self._index.pair(enumerate(keys))
            self._index.place(known)
        waiting = sorted(set(range(len(self._index.spools))) - settled.keys(), key=evidence)
        starts = not settled
        while waiting:
            number = None if starts else self._pair_one(waiting)
            if number is None:
                if not (starts or self._may_extend):
                    raise self._parting(min(waiting))
                self._index.load(number := waiting[0])
            self._index.place(number)
            waiting.remove(number)
            starts = False
        self._index.finish()

    def _pair_one(self, waiting: list[int]) -> int | None:
        """Fills `pair` for the input with the best evidence, so that weaker ones can lean on it."""
        with_text = [number for number in waiting if self._index.spools[number].has_text]
        # The last resorts spare a file whose only entries without an id or a sentence are debris.
        rounds: list[tuple[list[int], tuple[PairBy, ...], bool]] = [
            (with_text, ("id", "position"), False),
            (with_text, ("text",), False),
            (waiting, PAIRINGS, False),
            (waiting, ("id",), True),
            (with_text, ("text",), True),
        ]
        for numbers, rules, with_gaps in (
            [(waiting, (self._forced,), True)] if self._forced else rounds
        ):
            for number, rule in product(numbers, rules):
                self._index.load(number)
                if (objection := self._judge.objection(rule, with_gaps=with_gaps)) is None:
                    self.rules.setdefault(next(iter(self._index.scheme_of)), rule)
                    self.rules[number] = rule
                    return number
                self._objections.setdefault((number, rule), objection)
        return None

    def _parting(self, number: int) -> PairingError:
        """Names the first place where this input and one that is paired differ."""
        theirs, ours = (
            self._index.spools[each] for each in sorted((number, min(self._index.scheme_of)))
        )
        place = _first_difference(ours, theirs)
        objections = (
            f"by {r} ({self._objections[number, r]})"
            for r in PAIRINGS
            if (number, r) in self._objections
        )
        message = (
            f"cannot be paired with {theirs.file} {', '.join(objections)}. They part at entry "
            f"{place + 1}: {describe(ours, place)} against {describe(theirs, place)}."
        )
        if not self._forced:
            message += " If you know how they pair, say so with --pair-by."
        return PairingError(message, ours.file, ours[min(place, len(ours) - 1)].line)


def _first_difference(one: Spool, other: Spool) -> int:
    """By sentence, or else by id, or else where the shorter ends."""
    by_id = None
    for place, entries in enumerate(zip(one, other, strict=False)):
        ids, texts = zip(*(id_and_sentence(entry.comments) for entry in entries), strict=True)
        if all(texts) and sentence_key(texts[0]) != sentence_key(texts[1]):
            return place
        if by_id is None and all(ids) and ids[0] != ids[1]:
            by_id = place
    if by_id is None:
        return 0 if len(one) == len(other) else min(len(one), len(other))
    return by_id
