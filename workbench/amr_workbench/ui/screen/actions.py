"""Carries out what the user did, on what was on the screen at the time."""

import secrets
from typing import Any

import streamlit as st

from amr_workbench.errors import WorkbenchError
from amr_workbench.figures.placement import visible
from amr_workbench.ui import links
from amr_workbench.ui.components import Event
from amr_workbench.ui.screen.contents import Shown
from amr_workbench.ui.trails import Trail
from amr_workbench.ui.widgets import in_page_words
from amr_workbench.workspace.workspace import Workspace

# The browser can be a few drawings behind.
_SCREENS_KEPT = 4


def remember(shown: Shown, trail: Trail) -> str:
    """Returns the token that the browser sends back with an action."""
    screens: dict[str, Any] = st.session_state.setdefault("screens", {})
    screens[token := secrets.token_hex(8)] = shown, trail
    for old in list(screens)[:-_SCREENS_KEPT]:
        del screens[old]
    return token


def handle(workspace: Workspace, event: Event) -> None:
    """A token serves once."""
    try:
        if not (screen := st.session_state.get("screens", {}).pop(event["token"], None)):
            raise WorkbenchError("nothing was done, as the page was out of date; try again")
        _carry_out(workspace, screen[0], screen[1], event)
    except WorkbenchError as error:
        st.session_state["refusal"] = in_page_words(error)


def _carry_out(workspace: Workspace, shown: Shown, trail: Trail, event: Event) -> None:
    view, corpus = shown.view, shown.corpus
    number, seen = view.sentence.position + 1, view.history
    match event["action"]:
        case "step":
            links.go_to_sentence(
                workspace, corpus, event.get("to") or trail.step(event.get("by", 0))
            )
        case "list":
            st.session_state["leaves for"] = "corpus", trail.address
        case "compare":
            links.update(pivot=event["key"])
        case "accept" if shown.vote:
            workspace.review(corpus, number, shown.vote.graph, shown.acceptance, seen=seen)
        case "use" if shown.before:
            workspace.review(corpus, number, shown.before[1], f"chose {shown.before[0]}", seen=seen)
        case "save":
            workspace.review(corpus, number, event["text"], "edited", seen=seen)
            st.session_state["saved"] = event["text"]
        case "undo" | "redo":
            workspace.undo(corpus, number, redo=event["action"] == "redo", seen=seen)
        case "rule":
            row = next(row for key, row in shown.rows.items() if visible(key) == event["row"])
            workspace.rule(corpus, view, row, event["parser"], vote=shown.vote)
            if trail.is_asking and row == view.question:
                links.go_to_sentence(workspace, corpus, trail.next_question(is_answered=True))
