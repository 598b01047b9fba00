"""Tells which notation a text is in, and hands it to that notation's reader."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice

from amr_workbench.errors import Problem, WorkbenchError
from amr_workbench.notation.delimited import table_records
from amr_workbench.notation.entries import Entry
from amr_workbench.notation.json_records import is_json, json_records
from amr_workbench.notation.records import SAMPLED_RECORDS, fields_with_graphs, record_entries
from amr_workbench.notation.splitting import split_entries
from amr_workbench.notation.umr import is_umr, umr_entries

_TABLE_NAME = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
_JSON_NAME = re.compile(r"\.(jsonl?|ndjson)(\.gz)?$", re.IGNORECASE)
_PENMAN_START = re.compile(r"\s*(?:#\s*::|\(\s*[^\s()]+\s*/[^\t\n]*\n\s*[:(\n])")
_CHINESE_ROLE = re.compile(r":[\w-]+\((?:x[0-9][^()\n]{0,40})?\)\s*\(?x[0-9]")
_CHINESE_TUPLES = re.compile(r"(?m)^sid\tnid1\tconcept1\t")
_ROLE = re.compile(r"\s:\w")


def is_record_file(name: str) -> bool:
    return bool(_TABLE_NAME.search(name) or _JSON_NAME.search(name))


def read_entries(
    pieces: Iterable[str], file: str, field: str | None = None, default_field: str | None = None
) -> Iterator[Entry | Problem]:
    """The entries of a text given in pieces of whole lines. The first piece shows its notation."""
    start, pieces = _with_start(pieces)
    lines = _lines(pieces)
    if _is_chinese_amr(start):
        message = "this is Chinese AMR, whose roles carry alignments; that notation is not read"
        raise WorkbenchError(message, file)
    is_penman = _PENMAN_START.match(start)
    if is_json(start) or (_JSON_NAME.search(file) and not is_penman):
        return record_entries(json_records(start, lines, file), file, field, default_field)
    if not is_penman and (_TABLE_NAME.search(file) or _has_column(start, field or default_field)):
        return record_entries(table_records(start, lines, file), file, field, default_field)
    if field:
        raise WorkbenchError("has no fields: it is neither JSON Lines nor a table", file)
    return umr_entries(lines, file) if is_umr(start) else split_entries(pieces, file)


def graph_columns(pieces: Iterable[str], file: str) -> list[str]:
    """Of a table or a JSON file, the columns or fields that hold graphs in its first records."""
    start, pieces = _with_start(pieces)
    read = json_records if is_json(start) else table_records
    sample = islice(read(start, _lines(pieces), file), SAMPLED_RECORDS)
    return fields_with_graphs([record[1] for record in sample if not isinstance(record, Problem)])


def _with_start(pieces: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The first piece, and all of them."""
    # Files joined with `cat` have byte order marks in the middle.
    cleaned = (piece.replace("\ufeff", "") for piece in pieces)
    start = next(cleaned, "")
    return start, chain([start], cleaned)


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    return (line for piece in pieces for line in StringIO(piece))


def _is_chinese_amr(start: str) -> bool:
    aligned = len(_CHINESE_ROLE.findall(start)) if "(x" in start else 0
    return (aligned and 2 * aligned > len(_ROLE.findall(start))) or bool(
        _CHINESE_TUPLES.search(start, 0, 500)
    )


def _has_column(start: str, name: str | None) -> bool:
    """A pipe has no name to tell that it is a table."""
    return name is not None and name in re.split(r'[,;\t"]', start.partition("\n")[0])
