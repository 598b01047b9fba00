"""Tables of results as text, Markdown, LaTeX or CSV. In each of them, users' text stays text."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import partial
from io import StringIO
from typing import NamedTuple

from amr_workbench.options import TABLE_FORMATS, TableFormat, check_choice

ABSENT = "\u2013"

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$!#]")
_NUMBER = re.compile(r"[-+]?[\d,]+(\.\d+)?%?")
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\^{}",
        "~": r"\textasciitilde{}",
        "<": r"\ensuremath{<}",
        ">": r"\ensuremath{>}",
        "|": r"\textbar\allowbreak{}",
        ABSENT: "--",
    }
)


class _Form(NamedTuple):
    name: str
    escaped: Callable[[str], str]
    bold: str
    note: str
    between: str


def _for_latex(text: str) -> str:
    # After a line break, LaTeX would read a leading bracket or star as an argument.
    return "{}" * text.startswith(("[", "*")) + text.translate(_LATEX)


_FORMS = {
    "table": _Form("simple", str, "%s", "\n\n%s", "\n"),
    "markdown": _Form("pipe", partial(_MARKDOWN_SYNTAX.sub, r"\\\g<0>"), "**%s**", "\n\n%s", " "),
    "latex": _Form(
        "latex_raw",
        _for_latex,
        r"\textbf{%s}",
        "\n\\par\\smallskip{\\raggedright\\footnotesize %s\\par}",
        " ",
    ),
}


def points(fraction: float | None, sign: str = "") -> str:
    """A score from 0 to 100."""
    return ABSENT if fraction is None else f"{100 * fraction:{sign}.2f}"


def local_time(stored: str) -> str:
    """A stored time in this machine's time zone, such as "2026-03-01 14:05"."""
    return f"{datetime.fromisoformat(stored).astimezone():%Y-%m-%d %H:%M}"


def render(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    style: TableFormat = "table",
    bold: Collection[tuple[int, int]] = (),
    notes: Sequence[str] = (),
) -> str:
    """`bold` has cells by row and column. CSV has neither those nor the notes."""
    check_choice("format", style, TABLE_FORMATS)
    cells = [[" ".join(str(cell).split()) for cell in row] for row in (header, *rows)]
    if style == "csv":
        text = StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in cells)
        return text.getvalue().rstrip("\n")

    from tabulate import tabulate

    is_numeric = [
        all(cell in ("", ABSENT) or _NUMBER.fullmatch(cell) for cell in column)
        for _, *column in zip(*cells, strict=True)
    ]
    form = _FORMS[style]
    cells = [list(map(form.escaped, row)) for row in cells]
    for row, column in bold:
        cells[1 + row][column] = form.bold % cells[1 + row][column]
    align = ["right" if numeric else "left" for numeric in is_numeric] if rows else None
    table: str = tabulate(cells[1:], cells[0], form.name, disable_numparse=True, colalign=align)
    if style == "latex":
        # With LaTeX's own gaps, five columns are too wide for a paper's.
        columns = r"@{\enspace}".join("r" if numeric else "l" for numeric in is_numeric)
        table = "\\begin{tabular}{@{}" + columns + "@{}}" + table[table.index("\n") :]
        for rule in ("top", "mid", "bottom"):
            table = table.replace("\\hline", f"\\{rule}rule", 1)
    return table + (form.note % form.between.join(map(form.escaped, notes)) if notes else "")


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return "" if cell == ABSENT else cell
