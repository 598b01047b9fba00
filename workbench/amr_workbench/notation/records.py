"""Records with a graph in one field, whichever file they come from."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from amr_workbench.errors import Problem, WorkbenchError, abridged
from amr_workbench.graph.metadata import format_metadata, without_header
from amr_workbench.notation.entries import Entry
from amr_workbench.notation.extraction import NODE_START, text_of
from amr_workbench.notation.splitting import one_entry

# A line, and the values there by name.
Record = tuple[int, Mapping[str, object]]

SAMPLED_RECORDS = 200
_ID_FIELDS = ("id", "sent_id", "sentence_id", "snt_id")
_SENTENCE_FIELDS = ("snt", "sentence", "sent", "text", "utt", "utterance")


def holds_graph(text: str) -> bool:
    # "(and/or" and "(km/h)" are prose.
    found = NODE_START.search(text)
    is_node = found and (text.lstrip()[0] == "(" or text[found.end() - 2].isspace())
    return bool(is_node) or "<pointer:" in text


def record_entries(
    records: Iterable[Record | Problem], file: str, field: str | None, default: str | None
) -> Iterator[Entry | Problem]:
    """`field` must be there. `default` was named for several inputs, of which some may lack it."""
    records = iter(records)
    sample = list(islice(records, SAMPLED_RECORDS))
    chosen = _graph_field(
        [r[1] for r in sample if not isinstance(r, Problem)], file, field, default
    )
    for record in chain(sample, records):
        if isinstance(record, Problem):
            yield record
        else:
            yield from _entries(*record, chosen, file)


def fields_with_graphs(sample: list[Mapping[str, object]]) -> list[str]:
    """The names of those that hold a graph in any of these records."""
    names = dict.fromkeys(name for values in sample for name in values)
    return [
        name
        for name in names
        if any(holds_graph(text) for values in sample for text in _texts(values.get(name)))
    ]


def _graph_field(
    sample: list[Mapping[str, object]], file: str, field: str | None, default: str | None
) -> str:
    names = list(dict.fromkeys(name for values in sample for name in values))
    wanted = field or default or ""
    if alike := [name for name in names if wanted and _key(name) == _key(wanted)]:
        return wanted if wanted in alike else alike[0]
    fields = fields_with_graphs(sample)
    if len(fields) == 1 and not field:
        return fields[0]
    listed = abridged(", ".join(fields or names), 300)
    if field or (default and fields):
        message = (
            f'has no field "{abridged(wanted)}"; {"graphs are in" if fields else "it has"} {listed}'
        )
    elif fields:
        message = f"has graphs in several fields: {listed}. Name one with --field"
    else:
        message = "holds no graph" + f" in any of its fields: {listed}" * bool(names)
    raise WorkbenchError(message, file)


def _key(name: str) -> str:
    return "_".join(name.lower().split())


def _texts(value: object) -> list[str]:
    """A list of texts is a sentence's samples."""
    if isinstance(value, list) and value and text_of(value) is None:
        return [text_of(each) or "" for each in value]
    return [text_of(value) or ""]


def _entries(line: int, values: Mapping[str, object], field: str, file: str) -> Iterator[Entry]:
    plain = {
        _key(name): " ".join(str(value).split())
        for name, value in values.items()
        if name != field and isinstance(value, str | int | float)
    }
    texts = _texts(values.get(field))
    header = {
        key: value
        for key, names in (("id", _ID_FIELDS), ("snt", _SENTENCE_FIELDS))
        if (value := next(filter(None, map(plain.get, names)), None)) and not holds_graph(value)
    }
    if isinstance(values.get(field), list) and len(texts) > 1:
        header = {"id": str(line)} | header
    comments = format_metadata(header)
    for text in texts:
        entry = one_entry(text, file, line)
        yield entry._replace(comments=comments + without_header(entry.comments, header))
