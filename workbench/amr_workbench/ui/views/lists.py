"""The lists from which sentences are opened. Their order, filter and page are in the address."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil

import streamlit as st

from amr_workbench.errors import counted
from amr_workbench.tables import points
from amr_workbench.ui import listings, navigation
from amr_workbench.ui.address import Address, Page, Section
from amr_workbench.ui.components.payloads import PickerRow
from amr_workbench.ui.views import learning
from amr_workbench.ui.widgets import Column, notice, paragraph, picker, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace
from amr_workbench_store.runs import Listed

_PAGE_SIZE = 200
_FIGURES = {"agreement": "Agreement", "confidence": "Confidence", "f1": "Smatch", "gain": "Gain"}
_TALL = "max(320px, calc(100vh - 290px))"


def sentence_page(address: Address) -> Address:
    """The sentence page, following the list at this address, for `open_sentence`."""
    return replace(address.on_page(Page.SENTENCE), section=address.section or Section.OVERVIEW)


def open_sentence(workspace: Workspace, info: CorpusInfo, view: Address, number: int) -> None:
    """From a callback, opens the sentence with this number in a `view` of the sentence page."""
    navigation.go(replace(view, sentence=workspace.sentence(info.name, number).id))


def show_numbers(
    workspace: Workspace, info: CorpusInfo, key: str, numbers: Sequence[int], view: Address
) -> None:
    """Lists the sentences with these numbers, a page at a time. A click opens one in `view`."""
    page = _page_on_show(view, len(numbers))
    on_page = numbers[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    rows = [
        PickerRow(key=number, cells=[f"{number}", workspace.sentence(info.name, number).text or ""])
        for number in on_page
    ]
    columns = [Column("#", "figure"), Column("Sentence", "text")]
    picker(key, columns, rows, partial(open_sentence, workspace, info, view))
    _pages(page, len(numbers))


def show_sentences(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title("Sentences", "click one to open it, or a heading to sort them all")
        st.text_input(
            "Search the text",
            placeholder="Search the text or id",
            label_visibility="collapsed",
            **navigation.bound(
                "text", address.listing.text, lambda at, text: at.with_listing(text=text, page=1)
            ),
        )
    _sentence_list(workspace, info, address, is_sortable=True)


def show_queue(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    if not info.runs:
        notice("Run the ensemble first: the queue follows from its doubts.")
        return
    paragraph(
        "The unreviewed sentences where the ensemble is most in doubt, weighed by their size."
    )
    _sentence_list(workspace, info, address, is_sortable=False)


def show_questions(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    if (run := address.run_in(info)) is None:
        notice("Run the ensemble first: the questions follow from its doubts.")
        return
    paragraph(
        "Each question is one disputed item, and those that should mend the most come first. Press "
        "the number of the parser that has it right, or 0 for none. Fifty answers are enough for "
        "consensus to learn whom to trust."
    )
    first = workspace.questions(info.name, run.id, 1)
    with st.container(horizontal=True, vertical_alignment="center"):
        if first:
            start = partial(open_sentence, workspace, info, sentence_page(address), first[0])
            st.button("Answer questions", type="primary", shortcut="Enter", on_click=start)
        learning.offer_rulings(workspace, info, run)
        paragraph(f"{counted(info.rulings, 'ruling')} so far.")
    if not first:
        notice(f"{run.system} has no open questions. A new run may have more.")
    if "rulings" in run.recipe.train_on:
        title("What it has learned")
        paragraph("\n".join(f"{name} {share}: {why}" for name, share, why in run.weights), "lines")


def _sentence_list(
    workspace: Workspace, info: CorpusInfo, address: Address, *, is_sortable: bool
) -> None:
    run, order = address.run_in(info), listings.order_of(address)
    fetch = partial(
        workspace.sentences,
        info.name,
        run.id if run else None,
        containing=address.listing.text,
        order=order,
        limit=_PAGE_SIZE,
    )
    page = _page_on_show(address, info.sentences)
    total, listed = fetch(offset=(page - 1) * _PAGE_SIZE)
    if total and not listed:
        page = 1
        total, listed = fetch()
    figures = [
        name for name in _FIGURES if any(getattr(each.result, name) is not None for each in listed)
    ]
    columns = {
        "number": Column("#", "figure"),
        "id": Column("Id"),
        **{name: Column(_FIGURES[name], "figure") for name in figures},
        "reviewed": Column("Reviewed"),
        "text": Column("Sentence", "text"),
    }
    if is_sortable:
        columns = {name: _sortable(column, name, order) for name, column in columns.items()}

    def sort(wanted: str) -> None:
        navigation.go(navigation.current().with_listing(order=wanted, page=1))

    open_row = partial(open_sentence, workspace, info, sentence_page(address))
    rows = [_row(each, figures) for each in listed]
    picker("sentences", list(columns.values()), rows, open_row, on_sort=sort, height=_TALL)
    _pages(page, total)


def _sortable(column: Column, name: str, order: str) -> Column:
    """A click sorts upward by the column, or downward if the list is sorted upward by it."""
    if order == name:
        return column._replace(sort=f"-{name}", arrow="\u25b2")
    if order == f"-{name}":
        return column._replace(sort=name, arrow="\u25bc")
    return column._replace(sort=name)


def _row(sentence: Listed, figures: list[str]) -> PickerRow:
    number = sentence.position + 1
    scores = [
        points(getattr(sentence.result, name), "+" if name == "gain" else "") for name in figures
    ]
    tick = "\u2713" if sentence.is_reviewed else ""
    cells = [f"{number}", sentence.identifier or "", *scores, tick, sentence.text or ""]
    return PickerRow(key=number, cells=cells)


def _page_on_show(address: Address, total: int) -> int:
    return min(address.listing.page, max(ceil(total / _PAGE_SIZE), 1))


def _pages(page: int, total: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if total > _PAGE_SIZE:
            st.pagination(
                ceil(total / _PAGE_SIZE),
                width=420,
                **navigation.bound("page", page, lambda at, new: at.with_listing(page=new)),
            )
        paragraph(counted(total, "sentence"))
