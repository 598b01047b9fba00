"""The export page. Its address holds every choice, and so does the link to the file."""

from dataclasses import replace

import streamlit as st

from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.errors import counted
from amr_workbench.ui import background, downloads, navigation, pickers
from amr_workbench.ui.address import Address
from amr_workbench.ui.widgets import notice, paragraph, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

_PREVIEWED_GRAPHS = 3


def show(workspace: Workspace, info: CorpusInfo) -> None:
    address = navigation.current()
    if address.run is None and address.export.system is None:
        address = address.with_export(system=info.systems[0].name)
        navigation.go(address)
    # Here no other run may stand in for one that is gone.
    run = next((each for each in info.runs if each.id == address.run), None)
    pickers.corpus_picker(workspace, info.name)
    lost = _lost_source(info, address, run)
    with st.container(key="warnings"):
        if lost:
            notice(f"{lost} Choose what to export.", "warning")
        else:
            _offer_run(workspace, info, run)

    what, agreement, confidence = st.columns([2, 1, 1], gap="medium")
    with what:
        _choose_source(info, None if lost else address)
    if lost:
        return
    address = _applicable(info, address, run)
    choice = address.export
    agreement.slider(
        "Least agreement between parsers",
        0.0,
        1.0,
        disabled=run is None,
        **navigation.bound(
            "agreement", choice.min_agreement, lambda at, new: at.with_export(min_agreement=new)
        ),
    )
    confidence.slider(
        "Least confidence",
        0.0,
        1.0,
        disabled=not _has_confidence(run),
        **navigation.bound(
            "confidence", choice.min_confidence, lambda at, new: at.with_export(min_confidence=new)
        ),
    )
    _options(info, address, run)
    _offer_file(workspace, info, address)


def _lost_source(info: CorpusInfo, address: Address, run: RunInfo | None) -> str | None:
    choice = address.export
    if choice.system is not None and choice.system not in [each.name for each in info.systems]:
        return f"This address names the system {choice.system}, which {info.name} does not have."
    needs_run = choice.system is None or choice.min_agreement or choice.min_confidence
    if needs_run and run is None and address.run is not None:
        return f"This address names run {address.run}, which {info.name} does not have."
    return None


def _offer_run(workspace: Workspace, info: CorpusInfo, run: RunInfo | None) -> None:
    if len(info.parsers) < 2:
        return
    if not info.runs:
        warning, recipe = "This corpus has no run yet.", None
    elif run and not run.is_current:
        warning, recipe = f"{run.system} is out of date. It exports as it was made.", run.recipe
    else:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(warning, "warning")
        st.button(
            "Run the ensemble now",
            on_click=background.start_run,
            args=(workspace, info.name, recipe),
        )


def _choose_source(info: CorpusInfo, address: Address | None) -> None:
    """Offers the runs by id and the systems by name. With no address, none is chosen."""
    labels: dict[int | str, str] = {
        run.id: pickers.run_label(info, run) for run in reversed(info.runs)
    }
    labels |= {system.name: f"System {system.name}" for system in info.systems}

    def choose(at: Address, source: int | str | None) -> Address:
        if isinstance(source, int):
            return at.with_run(source).with_export(system=None)
        if at.run not in labels:
            at = at.with_run(None)
        return at.with_export(system=source)

    chosen = (address.export.system or address.run) if address else None
    st.selectbox(
        "What to export",
        labels,
        index=0 if address else None,
        format_func=labels.__getitem__,
        **navigation.bound("source", chosen, choose),
    )


def _has_confidence(run: RunInfo | None) -> bool:
    return run is not None and PROCEDURES[run.recipe.method].learn is not None


def _is_repaired(info: CorpusInfo, name: str | None) -> bool:
    return any(system.repaired for system in info.systems if system.name == name)


def _applicable(info: CorpusInfo, address: Address, run: RunInfo | None) -> Address:
    """Without the choices that were made for another source, and mean nothing for this one."""
    choice = address.export
    if run is None:
        choice = replace(choice, min_agreement=0.0)
    if not _has_confidence(run):
        choice = replace(choice, min_confidence=0.0)
    if not _is_repaired(info, choice.system):
        choice = replace(choice, original=False)
    return replace(address, export=choice)


def _options(info: CorpusInfo, address: Address, run: RunInfo | None) -> None:
    choice = address.export
    if choice.system is None:
        st.checkbox(
            "Use the reviews and rulings, which pass every filter",
            **navigation.bound(
                "reviews", choice.reviews, lambda at, on: at.with_export(reviews=on)
            ),
        )
        return
    if _is_repaired(info, choice.system):
        st.checkbox(
            "Write repaired graphs as their file had them",
            **navigation.bound(
                "original", choice.original, lambda at, on: at.with_export(original=on)
            ),
        )
    if run:
        paragraph(f"The filters use the figures of {run.system}.")


def _offer_file(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    start = downloads.export(workspace, address, limit=_PREVIEWED_GRAPHS)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.link_button(
            "Download Penman", downloads.url(address), type="primary", disabled=not start.graphs
        )
        paragraph(f"{start.graphs:,} of {counted(info.sentences, 'sentence')}.")
    if start.text:
        title("The start of the file")
        st.code(start.text, language=None)
