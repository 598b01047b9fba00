"""Works out a corpus's sentences from the systems that it holds, as if all had come at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

from amr_workbench.corpus.likeness import are_strangers, related_groups, words_of
from amr_workbench.corpus.pair_index import Places
from amr_workbench.corpus.pairing import Pairing, Stray
from amr_workbench.corpus.sentences import sentence_key
from amr_workbench.corpus.spool import Spool
from amr_workbench.corpus.stale_headers import without_stale_headers
from amr_workbench.errors import PairingError, Problem
from amr_workbench.graph.metadata import Header
from amr_workbench.notation.entries import identify
from amr_workbench.options import PairBy
from amr_workbench.workspace.corpus import StoredCorpus
from amr_workbench_store import catalog
from amr_workbench_store.catalog import Contents, System, Wanted

# Rows in which the graphs of the members are compared.
_SAMPLED_ROWS = 250


class Member(NamedTuple):
    """A stored system, or a file that `is_incoming` and may replace that system."""

    spool: Spool
    system: System | None
    is_incoming: bool = False


class Staged(NamedTuple):
    """The graphs of an incoming file, in its order, and the system that is to have them."""

    system: int
    contents: Contents
    graphs: list[int]


class Added(NamedTuple):
    """Of so many new `sentences`, some are `repeats` of a sentence that is there."""

    sentences: int
    repeats: int


class Arrangement:
    """Stored systems are paired afresh, since a new file can tell equal sentences apart.

    They keep their pairing where the user chose it, and where the rules no longer find one.
    """

    def __init__(
        self,
        corpus: StoredCorpus,
        members: Sequence[Member],
        pair_by: PairBy | None = None,
        extend: bool = False,
    ) -> None:
        self.members, self._pins = members, pair_by is not None
        self.before = {at: corpus.graph_ids(m.system) for at, m in enumerate(members) if m.system}
        self._kept = {
            at: list(ids) for at, ids in self.before.items() if not members[at].is_incoming
        }
        self.rows: list[Places] = []
        self.rules: dict[int, PairBy] = {}
        self._headers: list[Header] = []
        self._strays: dict[int, Stray] = {}
        if members:
            self._pairing = pairing = self._pair(pair_by, extend)
            self.rows, self.rules = list(pairing.places()), pairing.rules
            self._strays = pairing.strays()
            self._headers = [
                identify(without_stale_headers(row, pairing.spools.__getitem__)) for row in pairing
            ]

    def _pair(self, pair_by: PairBy | None, extend: bool) -> Pairing:
        spools = [member.spool for member in self.members]
        if pair_by is None and 0 < len(self._kept) < len(spools):
            pinned = {at for at, m in enumerate(self.members) if m.system and m.system.is_pinned}
            with suppress(PairingError):
                return Pairing(
                    spools, None, {at: self._kept[at] for at in pinned & self._kept.keys()}
                )
        return Pairing(spools, pair_by, self._kept, may_extend=extend)

    def check_graphs(self) -> None:
        """Of the new files, against a stored system that the rules paired if there is one."""
        stored = [at for at in self._kept if (s := self.members[at].system) and not s.is_pinned]
        incoming = [at for at, member in enumerate(self.members) if member.is_incoming]
        self._pairing.check_graphs(stored[-1:] + incoming)

    def unrelated(self) -> list[int]:
        """The incoming members whose graphs agree with the main group's no better than by chance.

        That group has a stored system if there is one, and is otherwise the largest.
        """
        shared = [places for places in self.rows if len(places) - places.count(None) > 1]
        sample = shared[:: 1 + len(shared) // _SAMPLED_ROWS]
        words = {}
        for at, member in enumerate(self.members):
            entries = member.spool.with_graphs([p for row in sample if (p := row[at]) is not None])
            words[at] = [set() if row[at] is None else words_of(next(entries)) for row in sample]
        groups = related_groups(words, if_in_doubt=False)
        trusted = self._kept or [max(groups, key=lambda at: (len(groups[at]), self.size_of(at)))]
        main = frozenset[int]().union(*(groups[at] for at in trusted))
        return [
            at
            for at in groups
            if at not in main and any(are_strangers(words[at], words[m]) for m in main)
        ]

    def is_confirmed(self, member: int) -> bool:
        """Whether the user, its sentences, or ids that are not mere numbers say how it pairs."""
        spool = self.members[member].spool
        if self._pins or (spool.has_text and sum(m.spool.has_text for m in self.members) > 1):
            return True
        identifier = identify(spool)[0]
        return self.rules.get(member) == "id" and not (identifier or "0").isdigit()

    @property
    def size(self) -> int:
        """The number of sentences that the members have between them."""
        return len(self.rows) - len(self._strays)

    def size_of(self, member: int) -> int:
        """The number of sentences that one of them has."""
        return sum(row not in self._strays for row in self.rows_of(member))

    def added_by(self, member: int) -> Added:
        """The sentences that an incoming member has, and none of the stored ones."""
        is_known = [any(places[at] is not None for at in self._kept) for places in self.rows]
        new = [r for r in self.rows_of(member) if not (is_known[r] or r in self._strays)]
        if not (new and self._kept):
            return Added(0, 0)
        texts = [sentence_key(text) for _, text in self._headers]
        known = set(compress(texts, is_known)) - {None}
        return Added(len(new), sum(texts[row] in known for row in new))

    def rows_of(self, member: int) -> list[int]:
        """The row of each of its entries."""
        rows = [0] * len(self.members[member].spool)
        for row, places in enumerate(self.rows):
            if (place := places[member]) is not None:
                rows[place] = row
        return rows

    def require_overlap(self, corpus: str) -> None:
        """Two sets of sentences belong together if they share half of the smaller."""
        waiting = {at: set(self.rows_of(at)) for at in range(len(self.members))}
        known: set[int] = set().union(*(waiting.pop(at) for at in self._kept or [0]))
        while waiting:
            at = max(
                waiting, key=lambda at: len(waiting[at] & known) / min(len(waiting[at]), len(known))
            )
            rows, shared = waiting[at], len(waiting[at] & known)
            if 2 * shared < min(len(rows), len(known)):
                raise PairingError(
                    f"shares only {shared:,} of its {len(rows):,} sentences with the "
                    f"{len(known):,} of {corpus}, which would grow to {len(known | rows):,}.",
                    self.members[at].spool.file,
                )
            known |= waiting.pop(at)

    def sentence_ids(self, corpus: StoredCorpus) -> list[int | None]:
        """The stored sentence that each row continues, so that reviews and runs stay with it."""
        ids: list[int | None] = [None] * len(self.rows)
        unclaimed = {sentence.id: sentence for sentence in corpus.sentences()}
        for at in sorted(self.before, key=lambda at: at not in self._kept):
            spool, system, _ = self.members[at]
            if at in self._kept or (system and system.digest == spool.digest):
                for row, key in zip(self.rows_of(at), self.before[at], strict=True):
                    if ids[row] is None and key in unclaimed:
                        ids[row] = unclaimed.pop(key).id
        for key_of in _WAYS_TO_RECOGNISE:
            rows, stored = defaultdict(list), defaultdict(list)
            for row in (row for row, key in enumerate(ids) if key is None and unclaimed):
                rows[key_of(self._headers[row])].append(row)
            for each in sorted(unclaimed.values()):
                stored[key_of((each.identifier, each.text))].append(each.id)
            for alike in rows.keys() & stored.keys() - {None}:
                if alike != (None, None) or len(rows[alike]) == len(stored[alike]):
                    for row, known in zip(rows[alike], stored[alike], strict=False):
                        ids[row] = unclaimed.pop(known).id
        return ids

    def moved(self, sentences: Sequence[Wanted], member: int) -> int:
        """How many entries of a stored system have come to belong to another sentence."""
        pairs = zip(self.rows_of(member), self.before[member], strict=False)
        return sum(sentences[row].id != key for row, key in pairs)

    def new_strays(self, corpus: StoredCorpus, sentences: Sequence[Wanted]) -> list[Problem]:
        """One for each entry that is stored, but from now on belongs to no sentence."""
        return [
            self._pairing.stray_problem(stray)
            for row, stray in self._strays.items()
            if self.members[stray.input].is_incoming or sentences[row].id in corpus.numbers
        ]

    def sentences(self, corpus: StoredCorpus) -> list[Wanted]:
        """One for each row, and then those that stay although no file has them.

        A sentence with a decision holds the user's own work, and never leaves the corpus.
        """
        ids, decided = self.sentence_ids(corpus), corpus.worked_on
        wanted = [
            Wanted(key, *header, has_position=row not in self._strays or key in decided)
            for row, (key, header) in enumerate(zip(ids, self._headers, strict=True))
        ]
        orphans = decided.difference(ids)
        staying = (each for each in corpus.sentences() if each.id in orphans) if orphans else ()
        return wanted + [Wanted(each.id, each.identifier, each.text) for each in staying]

    def store(self, corpus: StoredCorpus, incoming: Mapping[int, Staged]) -> None:
        """Gives a new edition to each member that is `incoming`, or whose pairing has changed."""
        connection = corpus.connection
        stored = catalog.set_sentences(connection, corpus.id, self.sentences(corpus))
        for at, member in enumerate(self.members):
            sentences = [stored[row] for row in self.rows_of(at)]
            if member.system and not member.is_incoming:
                graphs = list(self.before[at].values())
                staged = Staged(member.system.id, member.system.contents, graphs)
            else:
                staged = incoming[at]
            if member.is_incoming or sentences != list(self.before[at]):
                paired = dict(zip(sentences, staged.graphs, strict=True))
                catalog.add_edition(connection, corpus.id, staged.system, staged.contents, paired)
            if member.is_incoming or self._pins:
                catalog.update_system(connection, staged.system, is_pinned=self._pins)


_WAYS_TO_RECOGNISE: tuple[Callable[[Header], object], ...] = (
    lambda header: (header[0], sentence_key(header[1])),
    lambda header: sentence_key(header[1]),
    # A running number says too little: another sentence may have taken it.
    lambda header: None if (header[0] or "0").isdigit() else header[0],
)


def rearrange(corpus: StoredCorpus) -> None:
    """After a system has gone."""
    systems = sorted(corpus.inputs, key=lambda system: system.kind == "gold")
    Arrangement(corpus, [Member(corpus.headers(s), s) for s in systems]).store(corpus, {})
