"""An entry: one sentence's place in an input, whether or not its graph can be read."""

from collections.abc import Iterable
from typing import NamedTuple

from amr_workbench.errors import GraphError, LimitError, Problem
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.labels import normalise
from amr_workbench.graph.metadata import (
    format_metadata,
    id_and_sentence,
    parse_metadata,
    without_key_marks,
)
from amr_workbench.graph.stored import StoredGraph
from amr_workbench.limits import MAX_ENTRY_CHARACTERS
from amr_workbench.notation.parsing import parse_graph
from amr_workbench.notation.repair import REPAIRED, repair_graph
from amr_workbench.notation.tokens import tokens
from amr_workbench.notation.writing import format_body


class Entry(NamedTuple):
    """One sentence's place in an input: its comment lines and its graph, as a rule unparsed.

    `fault` is known once the text has failed to parse. A graph in `body` is then a repaired one.
    `body_line` is 0 where the graph has no lines of its own, as in a list or a record.
    """

    file: str
    line: int
    comments: tuple[str, ...]
    body: str | Amr | StoredGraph
    body_line: int
    fault: Problem | None = None

    @property
    def metadata(self) -> dict[str, str]:
        return parse_metadata(self.comments)

    @property
    def text(self) -> str:
        return "\n".join((*self.comments, self.body_text)).rstrip()

    @property
    def body_text(self) -> str:
        return self.body if isinstance(self.body, str) else format_body(self.parse())

    @property
    def weight(self) -> int:
        """About how much work it is, in characters."""
        if isinstance(self.body, Amr):
            return 100 + 40 * len(self.body.branches)
        return 100 + len(self.body if isinstance(self.body, str) else self.body.columns)

    @property
    def has_wiki(self) -> bool:
        if not isinstance(self.body, str):
            return any(normalise(branch[1]) == ":wiki" for branch in self.parse().branches)
        return ":wiki" in self.body.lower() and any(
            normalise(token[0]) == ":wiki" for token in tokens(self.body)
        )

    def marked_as_repaired(self) -> "Entry":
        """With a comment that says what was wrong."""
        mark = format_metadata({"repaired": self.fault.message}) if self.fault else ()
        return self._replace(comments=self.comments + mark)

    def as_placeholder(self) -> "Entry":
        """An unreadable entry as `()`, with its text in comment lines."""
        text = without_key_marks(self.body_text)
        kept = format_metadata({"unreadable": text}) if text else ()
        return self._replace(comments=self.comments + kept, body="()")

    def parse(self) -> Amr:
        """The graph, or a GraphError with this file and the line of the fault."""
        if isinstance(self.body, Amr):
            return self.body
        if isinstance(self.body, StoredGraph):
            return self.body.unpack(self.comments)
        if self.fault:
            raise GraphError(self.fault.message, self.file, self.fault.line)
        try:
            return parse_graph(self.body, self.comments)
        except GraphError as error:
            line = self.body_line + (error.line or 1) - 1 if self.body_line else self.line
            raise GraphError(error.message, self.file, line) from None


def check_length(characters: int, file: str, line: int) -> None:
    if characters > MAX_ENTRY_CHARACTERS:
        message = f"an entry is longer than the limit of {MAX_ENTRY_CHARACTERS:,} characters"
        raise LimitError(message, file, line)


def identify(entries: Iterable[Entry | None]) -> tuple[str | None, str | None]:
    """The id and the sentence of some entries, each from the first entry that has one."""
    identifier = sentence = None
    for entry in filter(None, entries):
        found = id_and_sentence(entry.comments)
        identifier, sentence = identifier or found[0], sentence or found[1]
        if identifier and sentence:
            break
    return identifier, sentence


def parsed(entry: Entry, problems: list[Problem], *, repair: bool = False) -> Entry:
    """The entry with its graph or its fault. Faults and repairs go to `problems`."""
    if type(entry.body) is Amr:
        return entry
    try:
        return Entry(*entry[:3], entry.parse(), *entry[4:])
    except GraphError as error:
        mended = repair_graph(entry.body_text, entry.comments) if repair else None
        notes = [f"{REPAIRED}{what}" for what in mended[1]] if mended else [error.message]
        problems += [Problem(entry.file, error.line, note) for note in notes]
        return entry._replace(body=mended[0] if mended else entry.body, fault=error.problem)


def graph_of(entry: Entry | None) -> Amr | None:
    """The graph of a parsed entry, if it has one."""
    return entry.body if entry and isinstance(entry.body, Amr) else None


def read_entry(entry: Entry | None, problems: list[Problem], *, repair: bool = False) -> Amr | None:
    return graph_of(entry and parsed(entry, problems, repair=repair))
