"""Tables of results as text, Markdown, LaTeX or CSV. In each of them, users' text stays text."""

import csv
import re
from collections.abc import Sequence
from io import StringIO

from amr_workbench.options import TableFormat

ABSENT = "\u2013"

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$!#]")
_NUMBER = re.compile(r"[-+]?[\d,]+(\.\d+)?%?")
_STYLES = {"table": "simple", "markdown": "pipe", "latex": "latex_booktabs"}


def points(fraction: float | None, sign: str = "") -> str:
    """A score from 0 to 100."""
    return ABSENT if fraction is None else f"{100 * fraction:{sign}.2f}"


def render(
    header: Sequence[str], rows: Sequence[Sequence[object]], style: TableFormat = "table"
) -> str:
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
    if style == "markdown":
        cells = [[_MARKDOWN_SYNTAX.sub(r"\\\g<0>", cell) for cell in row] for row in cells]
    if style == "latex":
        # After a line break, LaTeX would read a leading bracket or star as an argument.
        cells = [[re.sub(r"^(?=[\[*])", "\0", cell) for cell in row] for row in cells]
    align = ["right" if numeric else "left" for numeric in is_numeric] if rows else None
    table: str = tabulate(
        cells[1:], cells[0], _STYLES[style], disable_numparse=True, colalign=align
    )
    return table.replace("\0", "{}").replace(ABSENT, "--") if style == "latex" else table


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return "" if cell == ABSENT else cell
