"""Penman tokens with their places, for explaining and mending text that penman cannot parse."""

import re
from collections.abc import Iterator
from io import StringIO

from amr_workbench.graph.labels import STRING, SYMBOL

_TOKEN = re.compile(rf'#.*|(?:{STRING}|:[^\s"()/:~]*|{SYMBOL})(?:~[a-z]?\.?[0-9,]+)?|\S')


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Every token but comments. A quote that opens no whole string is a token of its own."""
    return (token for token in _TOKEN.finditer(text) if token[0][0] != "#")


def without_comments(text: str) -> str:
    """The text with comments gone and its lines where they were."""
    return _TOKEN.sub(lambda token: "" if token[0][0] == "#" else token[0], text)


def comments_in(text: str) -> tuple[str, ...]:
    """Every comment of one graph's text, whether it stands above, within or below the graph."""
    return tuple(token[0].strip() for token in _TOKEN.finditer(text) if token[0][0] == "#")


def open_brackets(text: str) -> int:
    """How many brackets the text leaves open; negative if it closes too many."""
    if '"' in text or "#" in text:
        text = "".join(token[0] for token in tokens(text) if token[0] in "()")
    return text.count("(") - text.count(")")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def with_plain_line_ends(text: str) -> str:
    return StringIO(text, newline=None).read() if "\r" in text else text
