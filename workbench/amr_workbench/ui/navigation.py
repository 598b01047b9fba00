"""Ties the `Address` to the browser's address bar. Nothing else reads or writes that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from amr_workbench.ui import session
from amr_workbench.ui.address import Address, Page


@dataclass
class _Place:
    page: Page = Page.SENTENCE
    pages: dict[Page, StreamlitPage] = field(default_factory=dict)
    # A callback cannot open another page itself, so it leaves the address here.
    destination: Address | None = None


def route(draw: Callable[[], None]) -> StreamlitPage:
    """Finds the page that the tab is on, or opens the one that `go` was given.

    Returns Streamlit's page, whose `run` calls `draw`.
    """
    place = session.state(_Place)
    place.pages = {
        page: st.Page(draw, title=page.title(), url_path=page.value, default=page is Page.SENTENCE)
        for page in Page
    }
    # Streamlit's own links would drop the query string.
    chosen = st.navigation(list(place.pages.values()), position="hidden")
    place.page = Page(chosen.url_path or Page.SENTENCE)
    destination, place.destination = place.destination, None
    if destination:
        st.switch_page(place.pages[destination.page], query_params=destination.query())
    return chosen


def current() -> Address:
    """The address of this tab."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    return Address.parse(session.state(_Place).page, query)


def go(address: Address) -> None:
    """Makes `address` the tab's, as one step of the browser's history.

    Call it from a callback, and the page is then drawn from it. A page may also call it while
    it is drawn, to fill in what its own address left open; to go anywhere else from there,
    follow it with `st.rerun()`.
    """
    place = session.state(_Place)
    if address.page is not place.page:
        place.destination = address
    elif address != current():
        st.query_params.from_dict(address.query())


def bound(name: str, value: object, change: Callable[[Address, Any], Address]) -> dict[str, Any]:
    """The arguments that tie a widget to the address.

        st.text_input("Text", **bound("text", text, lambda at, new: at.with_listing(text=new)))

    Args:
        name: Tells the widget from the others on its page.
        value: What it shows, as read from the address.
        change: Takes the current address and the user's new value, and gives the next address.
    """
    key = f"address-{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: go(change(current(), st.session_state[key]))}


def link(label: str, address: Address) -> None:
    """A real link, which can be copied or opened in another tab. `label` is read as Markdown."""
    page = session.state(_Place).pages[address.page]
    st.page_link(page, label=label, query_params=address.query())
