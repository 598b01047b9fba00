"""What every page view runs: the navigation, and the choice of corpus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from amr_workbench.ui import background, links, navigation, session
from amr_workbench.ui.address import Page
from amr_workbench.ui.views import corpus, export, sentence, upload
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
View = Callable[[Workspace, CorpusInfo], None]


def show(workspace: Workspace) -> None:
    st.set_page_config("AMR Workbench", _ICON, layout="wide")
    st.html(_STYLE)
    page = navigation.route(
        {
            Page.SENTENCE: partial(_with_corpus, workspace, sentence.show),
            Page.CORPUS: partial(_with_corpus, workspace, corpus.show),
            Page.UPLOAD: partial(upload.show, workspace),
            Page.EXPORT: partial(_with_corpus, workspace, export.show),
        }
    )
    if leaves := st.session_state.pop("leaves for", None):
        # A callback cannot change the page itself.
        links.open_page(leaves[0], **leaves[1])
    with st.container(key="jobs"):
        background.show(workspace)
    with explaining_errors():
        page.run()


def _with_corpus(workspace: Workspace, view: View) -> None:
    names = workspace.corpora()
    if not names:
        _welcome(workspace)
        return
    remembered = st.session_state.get("corpus")
    name = st.query_params.get("corpus", remembered if remembered in names else names[-1])
    if name not in names:
        links.corpus_picker(workspace, None)
        _refusal()
        notice(f"This address names the corpus {name}, which is not in this workspace.", "warning")
        return
    st.session_state["corpus"] = name
    info = workspace.describe(name)
    if info.systems:
        view(workspace, info)
    else:
        links.corpus_picker(workspace, name)
        notice("This corpus has no graphs. Add some on the Upload page.")


def _refusal() -> None:
    if refusal := st.session_state.pop("refusal", None) or session.state(session.Refusal).take():
        notice(refusal, "error")


def _welcome(workspace: Workspace) -> None:
    _refusal()
    st.subheader("This workspace is empty")
    st.write(
        "Upload the Penman files that two or more parsers wrote for the same sentences, and gold "
        "if you have it. Or look around first, with 40 sample sentences."
    )
    row = st.container(horizontal=True)
    if row.button("Upload parser outputs", type="primary"):
        links.open_page("upload")
    if row.button("Load the sample corpus"):
        with st.spinner("Loading. The very first time, the solver is compiled too."):
            name = load_sample(workspace)
        links.open_page("sentence", corpus=name)
