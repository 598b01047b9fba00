"""The sentence page: a parser's graph, the votes and the result, on one screen."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st

from amr_workbench.figures.drawing import figure
from amr_workbench.ui import navigation, pickers, session
from amr_workbench.ui.address import Address, Section
from amr_workbench.ui.components import mount
from amr_workbench.ui.screen import actions
from amr_workbench.ui.screen.contents import SentenceDecision, SentenceScreen
from amr_workbench.ui.screen.payload import payload_of
from amr_workbench.ui.trails import trail_of
from amr_workbench.ui.views import comparison, learning, settings
from amr_workbench.ui.widgets import notice
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.viewing import SentenceView
from amr_workbench.workspace.workspace import Workspace
from amr_workbench_store.catalog import Sentence

_LONGEST_FILE_NAME = 120


def show(workspace: Workspace, info: CorpusInfo) -> None:
    address = navigation.current()
    bar = st.container(horizontal=True, vertical_alignment="center", key="bar")
    with bar:
        pickers.corpus_picker(workspace, info.name)
        run = pickers.run_picker(info, address)
    # The screen has its receipt for a refusal, so this is needed only where there is no screen.
    refusal = session.state(session.Refusal).take()
    sentence = _named_sentence(workspace, info, address)
    if sentence is None:
        _show_no_sentence(info, address, refusal)
        return

    # A copy of the address then opens the same view after later runs.
    address = replace(address, corpus=info.name, sentence=sentence.id)
    if run and address.run is None:
        address = replace(address, run=run.id)
    navigation.go(address)

    screen = screen_at(workspace, info, address, sentence.position + 1)
    keeps_pivot = settings.takes_pivot(screen.view.recipe.method)
    trail = trail_of(workspace, info, address, screen.number, keeps_pivot=keeps_pivot)
    with bar:
        settings.show(address, screen.view)
        comparison.offer(screen, trail)
        _offer_figure(screen)
        learning.offer_rulings(workspace, info, run)
    receipt = session.state(actions.LastRequest).receipt
    payload = payload_of(screen, trail, receipt, pickers.lost_run(info, address))
    mount("screen", "screen", payload, partial(actions.handle, workspace, screen, trail))


def screen_at(
    workspace: Workspace, info: CorpusInfo, address: Address, number: int
) -> SentenceScreen:
    """What the address shows of the sentence `number`."""
    run = address.run_in(info)
    recipe = settings.recipe_at(address, run)
    view = workspace.view(info.name, number, recipe, run=run.id if run else None)
    return SentenceScreen(
        workspace.path,
        info,
        address,
        view,
        to_undo=_next_step(workspace, info, address, view, redo=False),
        to_redo=_next_step(workspace, info, address, view, redo=True),
    )


def _next_step(
    workspace: Workspace, info: CorpusInfo, address: Address, view: SentenceView, *, redo: bool
) -> SentenceDecision | None:
    """Questions lead from sentence to sentence, so there Undo and Redo span the corpus."""
    if address.section is Section.QUESTIONS:
        latest = workspace.last_decision(info.name, redo=redo)
        return SentenceDecision(*latest) if latest else None
    decision = view.history.to_redo if redo else view.history.to_undo
    return SentenceDecision(view.sentence.position + 1, decision) if decision else None


def _named_sentence(workspace: Workspace, info: CorpusInfo, address: Address) -> Sentence | None:
    """The first, if the address names none. None if it names one that is not there."""
    if address.sentence is None:
        return workspace.sentence(info.name, 1)
    found = workspace.sentence(info.name, 1, key=address.sentence)
    return found if found.id == address.sentence else None


def _show_no_sentence(info: CorpusInfo, address: Address, refusal: str | None) -> None:
    if refusal:
        notice(refusal, "error")
    notice(f"This address names a sentence that {info.name} does not have.", "warning")
    first = replace(address, sentence=None)
    st.button("Open the first sentence", on_click=navigation.go, args=(first,))


def _offer_figure(screen: SentenceScreen) -> None:
    sentence, overlay = screen.view.sentence, screen.overlay
    titles, words = [], [screen.info.name, sentence.identifier or str(screen.number)]
    if screen.left:
        titles.append(f"{screen.left_title}: {screen.left.name}")
        words.append(screen.left.name)
    if screen.right:
        titles.append(screen.right_title)
        words.append("review" if screen.view.review else screen.view.recipe.method)
    file_name = re.sub(r"[^\w.-]+", "_", "-".join(words))[:_LONGEST_FILE_NAME]
    st.download_button(
        "Download figure",
        lambda: figure(overlay, titles, sentence.text) if overlay else "",
        f"{file_name}.svg",
        "image/svg+xml",
        on_click="ignore",
        disabled=overlay is None or not overlay.is_drawable,
    )
