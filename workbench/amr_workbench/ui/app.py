"""What every page view runs: the top bar, the jobs, and the choice of corpus and run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from amr_workbench.ui import background, navigation, pickers, session
from amr_workbench.ui.address import Address, Listing, Page
from amr_workbench.ui.views import corpus, export, running, sentence, upload
from amr_workbench.ui.widgets import explaining_errors, notice
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.sample import load_sample
from amr_workbench.workspace.workspace import Workspace

_STYLE = Path(__file__).with_name("style.css")
# Streamlit would fetch an icon or emoji from the web.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="#3d8bff" stroke="#3d8bff">'
    '<path d="M3 13 8 3l5 10" fill="none"/><circle cx="8" cy="3" r="2"/>'
    '<circle cx="3" cy="13" r="2"/><circle cx="13" cy="13" r="2"/></svg>'
)
_VIEWS: dict[Page, Callable[[Workspace, CorpusInfo], None]] = {
    Page.SENTENCE: sentence.show,
    Page.CORPUS: corpus.show,
    Page.EXPORT: export.show,
}


def show(workspace: Workspace) -> None:
    """Draws the page that the tab's address names."""
    st.set_page_config("AMR Workbench", _ICON, layout="wide")
    st.html(_STYLE)
    navigation.route(partial(_show_page, workspace)).run()


def _show_page(workspace: Workspace) -> None:
    top_bar = st.container(horizontal=True, gap="xsmall", width="content", key="top-bar")
    with st.container(key="jobs", gap="xsmall"):
        background.show(workspace)
    with explaining_errors():
        address = navigation.current()
        info = _corpus_named(workspace, address)
        if info:
            address = _completed(address, info)
            running.keep_form_only_for(info, address.run_in(info))
        with top_bar:
            _show_links(address)
        if address.page is Page.UPLOAD:
            upload.show(workspace, info)
        elif info and info.systems:
            _VIEWS[address.page](workspace, info)
        else:
            _explain_absence(workspace, address, info)
    background.mark_as_shown()


def _corpus_named(workspace: Workspace, address: Address) -> CorpusInfo | None:
    """An address without a corpus means the last one, except on the page that makes a new one."""
    names = workspace.corpora()
    if address.corpus in names:
        return workspace.describe(address.corpus)
    if names and not address.corpus and address.page is not Page.UPLOAD:
        return workspace.describe(names[-1])
    return None


def _completed(address: Address, info: CorpusInfo) -> Address:
    """Names the corpus and the run, so that neither a later run nor a copy changes the view."""
    address = replace(address, corpus=info.name)
    if address.run is None and info.latest_run:
        address = replace(address, run=info.latest_run.id)
    # The sentence page adds its sentence too, in the same step of the browser's history.
    if address.page is not Page.SENTENCE:
        navigation.go(address)
    return address


def _show_links(address: Address) -> None:
    for page in Page:
        target = address.on_page(page)
        if page is address.page:
            target = address
        elif page is Page.SENTENCE:
            # Previous and Next follow a list only for a sentence that was opened from it.
            target = replace(target, section=None, listing=Listing())
        navigation.link(page.title(), target)


def _explain_absence(workspace: Workspace, address: Address, info: CorpusInfo | None) -> None:
    if refusal := session.state(session.Refusal).take():
        notice(refusal, "error")
    if info:
        pickers.corpus_picker(workspace, info.name)
        notice("This corpus has no graphs. Add some on the Upload page.")
    elif workspace.corpora():
        pickers.corpus_picker(workspace, None)
        lost = f"This address names the corpus {address.corpus}, which is not in this workspace."
        notice(lost, "warning")
    else:
        _welcome(workspace)


def _welcome(workspace: Workspace) -> None:
    st.subheader("This workspace is empty")
    st.write(
        "Upload the Penman files that two or more parsers wrote for the same sentences, and gold "
        "if you have it. Or look around first, with 40 sample sentences."
    )
    row = st.container(horizontal=True)
    row.button(
        "Upload parser outputs",
        type="primary",
        on_click=navigation.go,
        args=(Address(Page.UPLOAD),),
    )
    if row.button("Load the sample corpus"):
        with st.spinner("Loading. The very first time, the solver is compiled too."):
            name = load_sample(workspace)
        navigation.go(Address(Page.SENTENCE, name))
        st.rerun()
