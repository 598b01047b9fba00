"""The parts of the pages that run in the browser, where a click needs no trip to the server."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

import streamlit as st

from amr_workbench.ui.components.modules import loader
from amr_workbench.ui.components.payloads import (
    PairPayload,
    PickerEvent,
    PickerPayload,
    Request,
    ScreenPayload,
)

Event = TypeVar("Event", PickerEvent, Request)


@cache
def _style() -> str:
    return Path(__file__).with_name("components.css").read_text("utf-8")


def mount(
    name: Literal["screen", "pair", "picker"],
    key: str,
    data: ScreenPayload | PairPayload | PickerPayload,
    handle: Callable[[Event], None] | None = None,
) -> None:
    """Shows a component.

    Args:
        name: Its module in `scripts`.
        key: Tells it from the others on the page.
        data: Its payload.
        handle: Hears what the user does, before the page is drawn again.
    """

    def hear() -> None:
        if handle and (event := st.session_state[key].get("event")):
            handle(event)

    was_listening = key in st.session_state
    component = st.components.v2.component(name, js=loader(name), css=_style())
    event = component(key=key, data=data, on_event_change=hear).get("event")
    if handle and event and not was_listening:
        # The page was drawn by a server that has since restarted, and its callback went with it.
        handle(event)
        st.rerun()
