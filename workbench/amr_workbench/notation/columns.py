"""Finds the columns of a table, or the fields of JSON records, that hold graphs."""

from collections.abc import Iterable
from io import StringIO
from itertools import chain, islice

from amr_workbench.errors import Problem
from amr_workbench.notation.delimited import table_records
from amr_workbench.notation.extraction import text_of
from amr_workbench.notation.json_records import is_json, json_records
from amr_workbench.notation.records import SAMPLED_RECORDS, holds_graph


def graph_columns(pieces: Iterable[str], file: str) -> list[str]:
    """Their names, judged by the first records. `pieces` is the text, in runs of whole lines."""
    pieces = (piece.replace("\ufeff", "") for piece in pieces)
    start = next(pieces, "")
    lines = (line for piece in chain([start], pieces) for line in StringIO(piece))
    read = json_records if is_json(start) else table_records
    has_graph: dict[str, bool] = {}
    for record in islice(read(start, lines, file), SAMPLED_RECORDS):
        if isinstance(record, Problem):
            continue
        _, values = record
        for name, value in values.items():
            has_graph[name] = has_graph.get(name, False) or _has_graph(value)
    return [name for name in has_graph if has_graph[name]]


def _has_graph(value: object) -> bool:
    text = text_of(value)
    if text is None and isinstance(value, list):
        return any(holds_graph(text_of(sample) or "") for sample in value)
    return holds_graph(text or "")
