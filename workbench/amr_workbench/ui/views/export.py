"""The export page."""

import re
from typing import Any

import streamlit as st

from amr_workbench.ui import links
from amr_workbench.ui.widgets import notice, paragraph, progress_bar, title
from amr_workbench.workspace.overview import CorpusInfo, RunInfo
from amr_workbench.workspace.workspace import Workspace

_PREVIEWED_GRAPHS = 3


def show(workspace: Workspace, info: CorpusInfo) -> None:
    links.corpus_picker(workspace, info)
    latest = info.latest_run
    if len(info.parsers) > 1 and not (latest and latest.is_current):
        notice(
            "The inputs have changed since the last run."
            if latest
            else "This corpus has no run yet.",
            "warning",
        )
        if st.button("Run the ensemble now", type="primary"):
            with progress_bar("Merging") as progress:
                workspace.run_with(info.name, info.settings, progress)
            st.rerun()

    sources: dict[str, RunInfo | str] = {_describe(run): run for run in reversed(info.runs)}
    sources |= {f"System {system.name}": system.name for system in info.systems}
    what, agreement, confidence = st.columns([2, 1, 1], gap="medium")
    source = sources[what.selectbox("What to export", list(sources))]
    run = (
        source if isinstance(source, RunInfo) else latest if latest and latest.is_current else None
    )
    has_confidence = bool(run and run.settings.merging.method == "consensus")
    least_agreement = agreement.slider(
        "Least agreement between parsers", 0.0, 1.0, disabled=not run
    )
    least_confidence = confidence.slider("Least confidence", 0.0, 1.0, disabled=not has_confidence)
    choice: dict[str, Any] = (
        {"run": source.id} if isinstance(source, RunInfo) else {"system": source}
    )
    choice["min_agreement"] = least_agreement if run else None
    choice["min_confidence"] = least_confidence if has_confidence else None

    exported = workspace.export(info.name, **choice)
    text = exported.text or ""
    with st.container(horizontal=True, vertical_alignment="center"):
        name = re.sub(r"[^\w.-]+", "_", f"{info.name}-{exported.system}")
        st.download_button(
            "Download Penman",
            text,
            f"{name}.amr",
            "text/plain",
            type="primary",
            on_click="ignore",
            disabled=not text,
        )
        reviews = (
            f" Reviews ({info.reviews:,}) take precedence and pass every filter."
            if "run" in choice and info.reviews
            else ""
        )
        paragraph(f"{exported.graphs:,} of {info.sentences:,} sentences.{reviews}")
    if text:
        title("The start of the file")
        st.code(
            "\n\n".join(text.split("\n\n", _PREVIEWED_GRAPHS)[:_PREVIEWED_GRAPHS]), language=None
        )


def _describe(run: RunInfo) -> str:
    state = "" if run.is_current else " (out of date)"
    return f"Run {run.id}: {run.settings.merging.method} of {', '.join(run.parsers)}{state}"
