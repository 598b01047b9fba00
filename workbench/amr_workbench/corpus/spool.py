"""Holds the entries of one input, so that they can be read again and in any order."""

import hashlib
import marshal
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from amr_workbench.corpus.report import Report
from amr_workbench.errors import Problem, abridged
from amr_workbench.graph.metadata import Header, id_and_sentence
from amr_workbench.notation.entries import Entry

# Characters of a file held in memory. The rest goes to a temporary database on disk.
MEMORY_LIMIT = 4_000_000


class Spool:
    """An input, read once. Digests of its ids and sentences show whether others share its order."""

    def __init__(
        self, name: str, items: Iterable[Entry | Problem], report: Report, *, may_spill: bool = True
    ) -> None:
        self.name = self.file = name
        self.has_ids = self.has_text = self.writes_wiki = False
        self._held: list[Entry] = []
        self._spilled = 0
        self._disk: sqlite3.Connection | None = None
        ids, sentences, weight = hashlib.blake2b(), hashlib.blake2b(), 0
        for item in items:
            self.file = item.file or name
            if isinstance(item, Problem):
                report.add([item])
                continue
            self._held.append(item)
            identifier, sentence = id_and_sentence(item.comments)
            ids.update(f"{identifier}\n".encode(errors="replace"))
            sentences.update(f"{sentence}\n".encode(errors="replace"))
            self.has_ids |= identifier is not None
            self.has_text |= sentence is not None
            self.writes_wiki = self.writes_wiki or item.has_wiki
            if may_spill and (weight := weight + item.weight + 400) > MEMORY_LIMIT:
                self._spill()
                weight = MEMORY_LIMIT * 9 // 10
        self.ids_digest, self.text_digest = ids.digest(), sentences.digest()

    def _spill(self) -> None:
        if self._disk is None:
            self._disk = temporary_database()
            self._disk.execute("CREATE TABLE entry (position INTEGER PRIMARY KEY, fields BLOB)")
        rows = (
            (position, marshal.dumps((*entry[:3], entry.body_text, entry.body_line)))
            for position, entry in enumerate(self._held, self._spilled)
        )
        self._disk.executemany("INSERT INTO entry VALUES (?, ?)", rows)
        self._spilled += len(self._held)
        self._held = []

    @cached_property
    def digest(self) -> str:
        """Changes with any comment or graph."""
        digest = hashlib.sha256()
        for entry in self:
            digest.update(f"{entry.text}\0".encode(errors="replace"))
        return digest.hexdigest()

    def __len__(self) -> int:
        return self._spilled + len(self._held)

    def __iter__(self) -> Iterator[Entry]:
        if self._disk:
            for (fields,) in self._disk.execute("SELECT fields FROM entry ORDER BY position"):
                yield Entry(*marshal.loads(fields))
        yield from self._held

    def __getitem__(self, position: int) -> Entry:
        if self._disk is None or position >= self._spilled:
            return self._held[position - self._spilled]
        found = self._disk.execute("SELECT fields FROM entry WHERE position = ?", (position,))
        return Entry(*marshal.loads(found.fetchone()[0]))

    def with_graphs(self, positions: Iterable[int]) -> Iterator[Entry]:
        """These entries with their graphs, which a spool of headers has to fetch."""
        return map(self.__getitem__, positions)

    @cached_property
    def repeated(self) -> set[Header]:
        """Headers that several entries have, as a parser's fallback graphs may."""
        counts = Counter(hash(id_and_sentence(entry.comments)) for entry in self)
        headers = (id_and_sentence(entry.comments) for entry in self)
        return {header for header in headers if any(header) and counts[hash(header)] > 1}

    def __del__(self) -> None:
        if self._disk:
            self._disk.close()


def describe(spool: Spool, place: int) -> str:
    if place >= len(spool):
        return "the end of the file"
    identifier, sentence = id_and_sentence(spool[place].comments)
    details = [f"id {abridged(identifier)}"] if identifier else []
    details += [f'"{abridged(sentence)}"'] if sentence else []
    return f"line {spool[place].line}" + (f" ({', '.join(details)})" if details else "")


def temporary_database() -> sqlite3.Connection:
    """SQLite deletes it on closing, and the system does if the process is killed."""
    database = sqlite3.connect("", check_same_thread=False)
    database.execute("PRAGMA journal_mode = OFF")
    return database
