"""The choice of corpus and of run, which the pages share."""

import streamlit as st

from amr_workbench.ui import navigation
from amr_workbench.ui.address import Address
from amr_workbench.ui.widgets import paragraph, text_width
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

# In pixels.
_ARROW_WIDTH, _NARROWEST, _WIDEST = 60, 200, 430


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
    width = text_width(labels[run.id]) + _ARROW_WIDTH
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
    """A run's name, with its `short_recipe`."""
    label = f"{run.label}: {short_recipe(info, run)}"
    return label if run.is_current else f"{label} (out of date)"


def short_recipe(info: CorpusInfo, run: RunInfo) -> str:
    """All that sets a run apart, in few words, as in "graphene without elm; threshold 0.4"."""
    voters = f" of {', '.join(run.parsers)}"
    absent = [name for name in info.parsers if name not in run.parsers]
    is_in_order = run.parsers == [name for name in info.parsers if name in run.parsers]
    if is_in_order and not absent:
        return run.description.replace(voters, "", 1)
    if is_in_order and len(absent) < len(run.parsers):
        return run.description.replace(voters, f" without {', '.join(absent)}", 1)
    return run.description


def system_label(info: CorpusInfo, name: str) -> str:
    """A system's name, or the `run_label` if it is the output of a run."""
    return next((run_label(info, run) for run in info.runs if run.system == name), name)


def lost_run(info: CorpusInfo, address: Address) -> str | None:
    """What to tell the user if the address names a run that the corpus does not have."""
    run = address.run_in(info)
    if address.run is None or (run and run.id == address.run):
        return None
    message = f"This address names run {address.run}, which {info.name} does not have."
    return f"{message} This is {run.system}." if run else message
