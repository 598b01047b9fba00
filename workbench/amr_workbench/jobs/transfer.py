"""`read`, `write` and `convert`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from amr_workbench.corpus.files import File, check_output, write_pieces
from amr_workbench.corpus.report import Report, nothing_readable, problems_as_dicts
from amr_workbench.corpus.rows import open_source
from amr_workbench.corpus.sources import Corpus, Source, entries_of, path_of, stem_of
from amr_workbench.errors import Problem
from amr_workbench.graph.labels import without_rare_breaks
from amr_workbench.notation.entries import Entry, graph_of, parsed, read_entry
from amr_workbench.notation.splitting import stays_one_entry


class Converted(NamedTuple):
    """`text` is None where the graphs went to a file."""

    graphs: int
    unreadable: int
    repaired: int
    text: str | None
    problems: list[Problem]

    def as_dict(self) -> dict[str, object]:
        counts = {name: getattr(self, name) for name in ("graphs", "unreadable", "repaired")}
        return counts | {"problems": problems_as_dicts(self.problems)}


def read(
    source: Source, *, strict: bool = False, repair: bool = False, field: str | None = None
) -> Corpus:
    """All the graphs of a file or text, in memory."""
    path, report = path_of(source), Report(strict)
    entries = []
    for entry in open_source("" if path else "text", source, report, field):
        problems: list[Problem] = []
        graph = read_entry(entry, problems, repair=repair)
        report.add(problems)
        entries.append(entry._replace(body=graph) if graph else entry)
    return Corpus(stem_of(path) if path else "", entries, report.problems)


def stream(source: Source, *, field: str | None = None) -> Iterator[Entry | Problem]:
    """Entries one at a time and unparsed, with a Problem for each stray line."""
    return entries_of(source, "", field)


def write(graphs: Source, path: File | None = None) -> str | None:
    """Writes graphs as Penman, or returns the text if there is no path.

    Every entry reads back as one entry, so positions hold. An unreadable one is written as it was
    read if it then does, and otherwise as `()` under its text. A missing graph is `()` too.
    """
    pieces = (
        f"{without_rare_breaks(_writable(entry).text)}\n\n"
        for entry in entries_of(graphs)
        if isinstance(entry, Entry)
    )
    if path is None:
        return "".join(pieces)
    write_pieces(path, pieces)
    return None


def _writable(entry: Entry) -> Entry:
    if stays_one_entry(entry):
        return entry
    entry = parsed(entry, [])
    return entry if graph_of(entry) else entry.as_placeholder()


def convert(
    source: Source,
    output: File | None = None,
    *,
    repair: bool = False,
    field: str | None = None,
    strict: bool = False,
) -> Converted:
    """Any input as Penman. An unreadable graph becomes `()`, under its text as metadata."""
    if output is not None:
        check_output(output, [path_of(source)])
    report, kinds = Report(strict), Counter[str]()
    spool = open_source("text", source, report, field)

    def cleaned() -> Iterator[Entry]:
        for given in spool:
            problems: list[Problem] = []
            entry = parsed(given, problems, repair=repair)
            report.add(problems)
            if not entry.fault:
                yield entry
            elif graph_of(entry):
                kinds["repaired"] += 1
                yield entry.marked_as_repaired()
            else:
                kinds["unreadable"] += 1
                yield entry.as_placeholder()
        if kinds["unreadable"] == len(spool):
            raise nothing_readable(report.problems, spool.file, repair=repair)

    text = write(cleaned(), output)
    return Converted(len(spool), kinds["unreadable"], kinds["repaired"], text, report.problems)
