"""What editors and systems do to a clean Penman file."""

import re


def _in_graphs(change):
    return lambda text: re.sub(r"(?m)^[^#\n].*$", lambda line: change(line[0]), text)


WAYS_TO_SAVE = {
    "byte order mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "doubled line ends": lambda text: text.replace("\n", "\r\r\n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "no final newline": str.rstrip,
    "no blank lines": lambda text: re.sub(r"(?<=\))\n\n", "\n", text),
    "tabs": _in_graphs(lambda line: line.replace("    ", "\t")),
    "non-breaking spaces": _in_graphs(lambda line: line.replace(" ", "\xa0")),
}
