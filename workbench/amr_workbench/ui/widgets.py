"""Small parts that all pages use. Users' text reaches a page only through these, or as data."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, Literal, NamedTuple
from unicodedata import east_asian_width

import streamlit as st

from amr_workbench.errors import WorkbenchError
from amr_workbench.runtime.parallel import Progress
from amr_workbench.ui.components import mount
from amr_workbench.ui.components.payloads import PickerColumn, PickerEvent, PickerPayload, PickerRow

Tone = Literal["info", "success", "warning", "error"]

# Pinned columns keep their width, and leave the rest to the long ones.
_NARROW_COLUMNS = ("#", "File", "Line")
# In pixels.
_LETTER, _WIDE_LETTER, _CELL_PADDING = 7, 13, 20
# Messages are written for the command line.
_CONTROLS = {
    "--extend": '"Extend the corpus"',
    "--pair-by": '"Pair by"',
    "--replace": '"Replace systems"',
    "--field": "the box beside the file",
    "--repair": '"Repair graphs"',
    "--name": "another name",
    "--gold": '"Gold"',
    "--method consensus": "the method consensus",
    "; try fewer --workers": "",
}


def in_page_words(message: object) -> str:
    text = str(message)
    for option, control in _CONTROLS.items():
        text = text.replace(option, control)
    return text


def paragraph(text: str, style: str = "aside") -> None:
    st.html(f'<p class="{style}" dir="auto">{escape(text)}</p>')


def title(text: str, detail: str = "", style: str = "") -> None:
    st.html(f'<p class="title {style}">{escape(text)} <span>{escape(detail)}</span></p>')


def notice(text: object, tone: Tone = "info") -> None:
    paragraph(str(text), f"notice {tone}")


def verbatim(text: str) -> str:
    """For the labels that Streamlit reads as Markdown."""
    return "` {} `".format(text.replace("`", "'"))


@contextmanager
def explaining_errors() -> Iterator[None]:
    try:
        yield
    except (WorkbenchError, OSError) as error:
        notice(in_page_words(error), "error")


@contextmanager
def progress_bar(text: str) -> Iterator[Progress]:
    bar = st.progress(0.0, text)

    def show(done: int, total: int) -> None:
        bar.progress(min(done / total, 1.0), f"{text}: {done:,} of {total:,}")

    try:
        yield show
    finally:
        bar.empty()


def text_width(*texts: str) -> int:
    """About how many pixels the longest of these texts takes."""

    def letter_width(letter: str) -> int:
        is_wide = letter.isupper() or letter in "mw" or east_asian_width(letter) in "WF"
        return _WIDE_LETTER if is_wide else _LETTER

    return max(sum(map(letter_width, text)) for text in texts)


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    has_figures: bool = False,
    **options: Any,
) -> Any:
    """A table to read. `has_figures` aligns all but the names to the right."""
    import pandas

    # Columns are numbered inside, since users' names may clash with ours.
    frame = pandas.DataFrame(rows, columns=[str(number) for number in range(len(header))])
    config = {}
    for number, name in enumerate(header):
        if name == "System":
            # Left to itself, a crowded table cuts names, and what they say about gold.
            width = text_width(name, *(str(row[number]) for row in rows)) + _CELL_PADDING
            column = st.column_config.Column(name, pinned=True, width=width)
        elif has_figures:
            column = st.column_config.Column(name, alignment="right")
        else:
            column = st.column_config.Column(name, pinned=name in _NARROW_COLUMNS)
        config[str(number)] = column
    return st.dataframe(frame, hide_index=True, column_config=config, placeholder="", **options)


class Column(NamedTuple):
    """A `text` column takes the spare room. A click on the name asks for the order `sort`."""

    name: str
    kind: Literal["", "figure", "text"] = ""
    sort: str = ""
    arrow: str = ""


def picker(
    key: str,
    columns: Sequence[Column],
    rows: Sequence[PickerRow],
    on_open: Callable[[int], None],
    *,
    on_sort: Callable[[str], None] | None = None,
    height: str = "260px",
    chosen: int | None = None,
) -> None:
    """A table whose rows open on a click or Enter.

    Args:
        key: Tells it from the others on the page.
        columns: Its headings.
        rows: Each has a key, and a text for each column.
        on_open: Hears the key of the row that was opened.
        on_sort: Hears the `sort` of the heading that was clicked.
        height: The most that it takes, in CSS.
        chosen: The key of the row to highlight.
    """

    def handle(event: PickerEvent) -> None:
        if event["kind"] == "open":
            on_open(event["key"])
        elif on_sort:
            on_sort(event["order"])

    payload = PickerPayload(
        columns=[
            PickerColumn(name=each.name, kind=each.kind, sort=each.sort, arrow=each.arrow)
            for each in columns
        ],
        rows=list(rows),
        height=height,
        chosen=chosen,
        memory=f"{key} {rows[:1]} {len(rows)}",
    )
    mount("picker", key, payload, handle)


def chart(figure: Any) -> None:
    options = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg"},
    }
    st.plotly_chart(figure, config=options)
