"""The form that starts a run. It shows every setting of the recipe that it builds."""

from dataclasses import dataclass, field

import streamlit as st

from amr_workbench.ensembles.graphene import DEFAULT_THRESHOLD
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.errors import WorkbenchError
from amr_workbench.options import FAST_SOLVERS, METHODS, TRAINING_SOURCES
from amr_workbench.ui import background, navigation, session
from amr_workbench.ui.address import Address, Section
from amr_workbench.ui.run_form import RunForm
from amr_workbench.ui.widgets import in_page_words, notice, text_width, title, verbatim
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace


@dataclass
class _Draft:
    """A form, the run that was on show when it was begun, and whether Run has refused it."""

    form: RunForm
    run: int | None
    was_refused: bool = False


@dataclass
class _Drafts:
    by_corpus: dict[str, _Draft] = field(default_factory=dict)


def keep_form_only_for(info: CorpusInfo, run: RunInfo | None) -> None:
    """What was typed stays, on whichever page, until the tab shows another run."""
    drafts = session.state(_Drafts).by_corpus
    if info.name not in drafts or run is None:
        return
    if drafts[info.name].run is None:
        # The first run comes on show by itself, which is no reason to lose what was typed.
        drafts[info.name].run = run.id
    elif drafts[info.name].run != run.id:
        del drafts[info.name]


def show(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    run = address.run_in(info)
    title("Run the ensemble", f"starting from the recipe of {run.system}" if run else "")
    if len(info.parsers) < 2:
        notice("An ensemble needs at least two parsers. Add another on the Upload page.")
        return
    draft = _draft(info, run)
    form = draft.form
    with st.container(key="warnings-of-recipe"):
        for fault in form.basis.applicable(info.parsers, info.training)[1].values():
            notice(f"That recipe no longer fits: {fault}.", "warning")
    with st.container(horizontal=True):
        _method_and_voters(info, form)
    with st.container(horizontal=True):
        _sources(info, form)
    with st.container(horizontal=True, vertical_alignment="bottom", key="known-scores"):
        if form.takes("scores"):
            _known_scores(info, form)

    # The reason stands below the button, which so stays put while a click commits a text box.
    is_clicked = st.button("Run the ensemble", f"run-{form.key}", type="primary")
    if not (is_clicked or draft.was_refused):
        return
    try:
        recipe = form.recipe(info)
    except WorkbenchError as error:
        draft.was_refused = True
        notice(f"Nothing was started: {in_page_words(error)}.", "error")
        return
    draft.was_refused = False
    if is_clicked:
        overview = address.in_section(Section.OVERVIEW)
        background.start_run(workspace, info.name, recipe, overview)
        navigation.go(overview)
        st.rerun()


def _draft(info: CorpusInfo, run: RunInfo | None) -> _Draft:
    drafts = session.state(_Drafts).by_corpus
    if info.name not in drafts:
        form = RunForm.of(run.recipe if run else Recipe())
        drafts[info.name] = _Draft(form, run.id if run else None)
    return drafts[info.name]


def _method_and_voters(info: CorpusInfo, form: RunForm) -> None:
    form.method = st.selectbox(
        "Method", METHODS, METHODS.index(form.method), key=f"method-{form.key}", width=220
    )
    if form.takes("solver"):
        place = FAST_SOLVERS.index(form.solver)
        form.solver = st.selectbox(
            "Solver", FAST_SOLVERS, place, key=f"solver-{form.key}", width=160
        )
    if form.takes("seed"):
        form.seed = st.text_input("Seed", form.seed, key=f"seed-{form.key}", live=True, width=140)
    if form.takes("threshold"):
        form.thresholds[form.method] = st.text_input(
            "Threshold, from 0 to 1",
            form.thresholds.get(form.method, ""),
            key=f"threshold-{form.method}-{form.key}",
            placeholder="learned" if PROCEDURES[form.method].learn else str(DEFAULT_THRESHOLD),
            live=True,
            width=160,
        )
    voters = st.multiselect(
        "Parsers that vote, in order",
        info.parsers,
        form.voters(info),
        # When the corpus gains or loses a parser, the box starts again from the form.
        key=f"voters-{info.parsers}-{form.key}",
    )
    form.parsers = None if voters == info.parsers else voters
    if form.takes("pivot"):
        place = voters.index(form.pivot) if form.pivot in voters else 0
        form.pivot = st.selectbox(
            "Pivot", voters, place, key=f"pivot-{voters}-{form.key}", width=160
        )


def _sources(info: CorpusInfo, form: RunForm) -> None:
    form.repair = st.checkbox("Repair graphs with a slip", form.repair, f"repair-{form.key}")
    if form.takes("model") and form.basis.model:
        form.uses_model = st.checkbox(
            "Apply that run's saved model", form.uses_model, f"model-{form.key}"
        )
    if form.takes("train_on"):
        labels = {
            "gold": "Learn from the gold",
            "reviews": f"Learn from the reviewed sentences ({info.reviews:,})",
            "rulings": f"Learn from the rulings ({info.rulings:,})",
        }
        form.train_on = {
            source
            for source in TRAINING_SOURCES
            if st.checkbox(
                labels[source],
                source in form.train_on and source in info.training,
                f"{source}-{info.training}-{form.key}",
                disabled=source not in info.training,
            )
        }
    if form.takes("train_gold") and form.basis.train_gold:
        form.uses_gold_file = st.checkbox(
            "Learn from that run's file of gold", form.uses_gold_file, f"gold-file-{form.key}"
        )
    if form.takes("scores"):
        form.uses_scores = st.checkbox(
            "Use each parser's known Smatch, as papers give it",
            form.uses_scores,
            f"scores-{form.key}",
        )


def _known_scores(info: CorpusInfo, form: RunForm) -> None:
    if not form.uses_scores:
        return
    for name in form.voters(info):
        form.scores[name] = st.text_input(
            verbatim(name),
            form.scores.get(name, ""),
            key=f"score-{name}-{form.key}",
            placeholder="0 to 100",
            live=True,
            width=max(160, text_width(name)),
        )
