"""The parts of the pages that run in the browser, where a click needs no trip to the server."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_FOLDER = Path(__file__).parent
# The scripts of each component, the last of which exports it.
_SCRIPTS = {
    "screen": ("elements", "panes", "votes", "editor", "screen"),
    "pair": ("elements", "panes", "pair"),
    "picker": ("elements", "picker"),
}
Event = dict[str, Any]


@cache
def _sources(name: str) -> dict[str, Any]:
    scripts = (
        (_FOLDER / "scripts" / f"{script}.js").read_text("utf-8") for script in _SCRIPTS[name]
    )
    return {"js": "\n".join(scripts), "css": (_FOLDER / "components.css").read_text("utf-8")}


def mount(name: str, key: str, data: object, handle: Callable[[Event], None] | None = None) -> None:
    """`handle` hears what the user does, before the page is drawn again."""

    def hear() -> None:
        if handle and (event := st.session_state[key].get("event")):
            handle(event)

    st.components.v2.component(name, **_sources(name))(key=key, data=data, on_event_change=hear)
