"""The one click by which consensus learns from the gold, or from the user's rulings."""

from dataclasses import replace

import streamlit as st

from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.errors import counted
from amr_workbench.options import TrainOn
from amr_workbench.tables import points
from amr_workbench.ui import background
from amr_workbench.ui.widgets import notice
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace


def offer_rulings(workspace: Workspace, info: CorpusInfo, run: RunInfo | None) -> None:
    """A button, if there are rulings that the run on show has not learned from."""
    has_learned = run and run.is_current and "rulings" in run.recipe.train_on
    if info.rulings and len(info.parsers) > 1 and not has_learned:
        _button(f"Learn from {counted(info.rulings, 'ruling')}", workspace, info, run, "rulings")


def offer_gold(workspace: Workspace, info: CorpusInfo, run: RunInfo) -> None:
    """A warning and a button, if one of the run's own parsers beats it."""
    if not (run.score and info.gold) or "gold" in run.recipe.train_on:
        return
    best = max(run.scores, key=lambda name: run.scores[name].f1)
    lead = run.scores[best].f1 - run.score.f1
    if lead > 0:
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(f"{run.system} is {points(lead)} points behind {best}.", "warning")
            _button("Learn from the gold", workspace, info, run, "gold")


def _button(
    text: str, workspace: Workspace, info: CorpusInfo, run: RunInfo | None, source: TrainOn
) -> None:
    recipe = _consensus_like(run)
    recipe = replace(recipe, train_on=[*recipe.train_on, source])
    recipe, _ = recipe.applicable(info.parsers, info.training)
    st.button(text, on_click=background.start_run, args=(workspace, info.name, recipe))


def _consensus_like(run: RunInfo | None) -> Recipe:
    """As much of a run's recipe as a consensus that is still to learn can take."""
    if run is None:
        return Recipe()
    if run.recipe.method == "consensus":
        return replace(run.recipe, model=None)
    return Recipe(parsers=run.recipe.parsers, repair=run.recipe.repair)
