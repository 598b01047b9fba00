"""JSON Lines, or one JSON array, as records."""

import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from amr_workbench.errors import LimitError, Problem, WorkbenchError
from amr_workbench.limits import MAX_JSON_CHARACTERS
from amr_workbench.notation.records import Record

_LONE_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
_TRAILING_COMMAS = re.compile(r"(?:, ?\},?|\},)\Z")
_ONE_DOCUMENT = re.compile(r'\s*+(?:\[\s*+[{"]|\{[ \t]*+\n)')


def is_json(start: str) -> bool:
    """A Penman file may start with a log message in JSON."""
    return bool(re.match(r'\s*+(?:\[\s*+)?\{\s*+"', start)) and not re.search(r"\n[#(]", start)


def json_records(start: str, lines: Iterable[str], file: str) -> Iterator[Record | Problem]:
    """In an array, a record's number stands in for its line."""
    if _ONE_DOCUMENT.match(start):
        whole = _decoded(_joined(lines, file), file, 1)
        for number, value in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield number, _fields(value, file)
        return
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = _decoded(_TRAILING_COMMAS.sub("}", line.strip()), file, number)
        except WorkbenchError as error:
            yield error.problem
            # A record that was cut off keeps its place. A log message has none.
            if line.lstrip()[0] not in '{"':
                continue
            value = {}
        yield number, _fields(value, file)


def _joined(lines: Iterable[str], file: str) -> str:
    text = StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > MAX_JSON_CHARACTERS:
            limit = f"the limit of {MAX_JSON_CHARACTERS:,} characters"
            raise LimitError(f"one JSON document past {limit}; write it as JSON Lines", file)
    return text.getvalue()


def _decoded(text: str, file: str, line: int) -> object:
    try:
        value = json.loads(text, parse_int=str, parse_float=str)
        if _LONE_SURROGATE.search(text):
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        message = f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise WorkbenchError(message, file, line + error.lineno - 1) from None
    except RecursionError:
        raise WorkbenchError("the JSON is nested too deep", file, line) from None
    return value


def _fields(value: object, file: str) -> dict[str, object]:
    """Nested fields go by names such as `output.amr`. A message of a chat stays whole."""
    if not isinstance(value, dict):
        return {"1": value}
    if "nodes" in value and value.keys() & {"framework", "tops"}:
        raise WorkbenchError("this is MRP JSON, which is not read; convert it to Penman", file)
    fields, waiting = {}, list(value.items())
    for name, inner in waiting:
        if isinstance(inner, dict) and "role" not in inner:
            waiting += [(f"{name}.{key}", each) for key, each in inner.items()]
        else:
            fields[name] = inner
    return fields
