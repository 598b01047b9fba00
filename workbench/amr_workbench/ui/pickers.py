"""The choice of corpus and of run, which the pages share."""

import streamlit as st

from amr_workbench.ui import navigation
from amr_workbench.ui.address import Address
from amr_workbench.ui.widgets import paragraph
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

# In pixels.
_LETTER_WIDTH, _ARROW_WIDTH, _NARROWEST, _WIDEST = 7, 70, 200, 430


def corpus_picker(workspace: Workspace, name: str | None) -> None:
    """Shows the corpus `name`, or none. Choosing another opens it on the same page."""
    st.selectbox(
        "Corpus",
        workspace.corpora(),
        index=None if name is None else 0,
        label_visibility="collapsed",
        width=190,
        **navigation.bound("corpus", name, lambda address, new: Address(address.page, new)),
    )


def run_picker(info: CorpusInfo, address: Address) -> RunInfo | None:
    """Shows the run that the address names, or else the latest, and returns it."""
    run = address.run_in(info)
    if run is None:
        paragraph("No run yet")
        return None
    labels = {each.id: run_label(info, each) for each in reversed(info.runs)}
    width = _LETTER_WIDTH * len(labels[run.id]) + _ARROW_WIDTH
    st.selectbox(
        "Run",
        labels,
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=min(max(width, _NARROWEST), _WIDEST),
        **navigation.bound("run", run.id, Address.with_run),
    )
    return run


def run_label(info: CorpusInfo, run: RunInfo) -> str:
    """Names all that sets a run apart, as in "run-2: graphene of elm, cedar; threshold 0.4"."""
    description = run.description
    if run.parsers == info.parsers:
        description = description.replace(f" of {', '.join(run.parsers)}", "", 1)
    label = f"{run.label}: {description}"
    return label if run.is_current else f"{label} (out of date)"


def lost_run(info: CorpusInfo, address: Address) -> str | None:
    """What to tell the user if the address names a run that the corpus does not have."""
    run = address.run_in(info)
    if address.run is None or (run and run.id == address.run):
        return None
    message = f"This address names run {address.run}, which {info.name} does not have."
    return f"{message} This is {run.system}." if run else message
