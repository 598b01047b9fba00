"""The `# ::key value` comment lines above a graph."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

_KEY = re.compile(r"(?:^#+\s*|\s)::([^\s:]\S*)")
# The usual line, which is quicker to read in one step.
_ONLY_FIELD = re.compile(r"# ::([a-z]+) ([^:]*)")
_ID_FIRST = re.compile(r"# ::id ([^\s:]++)(?: ::(?!id\b|snt\b|tok\b)[a-z-]++(?: [^\s:]\S*+)*+)*+")
# Their value is free text, in which "::" starts only the keys that corpora are known to have.
_TEXT_KEYS = ("snt", "tok")
_KEY_IN_TEXT = re.compile(
    r"\s::(id|snt|tok|date|annotator|preferred|save-date|file|alignments|lang|snt-type)(?!\S)"
)

OWN_PREFIX = "ensemble-"
# An id and a sentence.
Header = tuple[str | None, str | None]


def fields(comment: str) -> list[tuple[str, str]]:
    """The keys and values on one comment line."""
    if only := _ONLY_FIELD.fullmatch(comment):
        return [(only[1], only[2].strip())]
    found = []
    key = _KEY.search(comment)
    while key:
        name, start = key[1], key.end()
        key = (_KEY_IN_TEXT if name in _TEXT_KEYS else _KEY).search(comment, start)
        found.append((name, comment[start : key.start() if key else None].strip()))
    return found


def parse_metadata(comments: Iterable[str]) -> dict[str, str]:
    """Metadata by key. A key on several lines, such as `::node`, has its values joined by "\\n"."""
    metadata: dict[str, str] = {}
    for comment in comments:
        for key, value in fields(comment):
            metadata[key] = f"{metadata[key]}\n{value}" if key in metadata else value
    return metadata


def format_metadata(metadata: Mapping[str, object]) -> tuple[str, ...]:
    return tuple(
        f"# ::{'-'.join(str(key).split())} {line}".rstrip()
        for key, value in metadata.items()
        for line in re.split(r"\r\n?|\n", str(value))
    )


def without_key_marks(text: str) -> str:
    """Text that can be a value: no "::" is left in it to start another key."""
    return re.sub(r":(?=:)", ": ", text)


def id_and_sentence(comments: Iterable[str]) -> Header:
    """What identifies an entry. The tokens stand in for a missing sentence."""
    found: dict[str, str] = {}
    for comment in comments:
        if comment.startswith("# ::snt ") and comment.count("::") == 1:
            found["snt"] = comment[8:].strip()
        elif first := _ID_FIRST.fullmatch(comment):
            found["id"] = first[1]
        elif "::id" in comment or "::snt" in comment or "::tok" in comment:
            found.update(fields(comment))
    return found.get("id") or None, found.get("snt") or found.get("tok") or None


def without_header(
    comments: Iterable[str], keys: Collection[str] = ("id", "snt", "tok")
) -> tuple[str, ...]:
    """The lines that have none of these keys."""
    return tuple(line for line in comments if not any(key in keys for key, _ in fields(line)))


def without_fields(comments: Iterable[str], is_unwanted: Callable[[str], bool]) -> tuple[str, ...]:
    """The lines without the keys that are unwanted. Other keys on the same line stay."""
    lines = []
    for line in comments:
        found = fields(line)
        kept = [(key, value) for key, value in found if not is_unwanted(key)]
        if kept == found:
            lines.append(line)
        elif kept:
            lines.append(one_line(kept))
    return tuple(lines)


def one_line(found: Iterable[tuple[str, str]]) -> str:
    return "# " + " ".join(f"::{key} {value}".rstrip() for key, value in found)
