"""The settings of the sentence page. They apply at once, and store nothing."""

from dataclasses import replace

import streamlit as st

from amr_workbench.ensembles.graphene import DEFAULT_THRESHOLD
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.options import FAST_SOLVERS, METHODS, Method, Solver
from amr_workbench.ui import navigation
from amr_workbench.ui.address import METHODS_THRESHOLD, Address, Settings
from amr_workbench.ui.widgets import paragraph, title
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.viewing import SentenceView


def takes_pivot(method: Method) -> bool:
    """Whether the pivot is a setting of the method, and not only the graph in the left pane."""
    return "pivot" in PROCEDURES[method].settings


def recipe_at(address: Address, run: RunInfo | None) -> Recipe:
    """The run's recipe, with whatever the address changes."""
    recipe, wanted = run.own_recipe if run else Recipe(), address.settings
    if wanted.method and wanted.method != recipe.method:
        # A threshold means something else to another method.
        recipe = replace(recipe, method=wanted.method, threshold=None)
    if wanted.threshold == METHODS_THRESHOLD:
        recipe = replace(recipe, threshold=None)
    elif isinstance(wanted.threshold, float):
        recipe = replace(recipe, threshold=wanted.threshold)
    if wanted.solver and "solver" in PROCEDURES[recipe.method].settings:
        recipe = replace(recipe, solver=wanted.solver)
    if address.pivot and takes_pivot(recipe.method):
        recipe = replace(recipe, pivot=address.pivot)
    if wanted.parsers:
        recipe = replace(recipe, parsers=wanted.parsers)
    return recipe


def show(address: Address, view: SentenceView) -> None:
    """The Settings button, and what it opens."""
    recipe = view.recipe
    takes = PROCEDURES[recipe.method].settings
    with st.popover("Settings", disabled=not view.parsers), st.container(width=440):
        method, solver = st.columns([3, 2])
        method.selectbox(
            "Method", METHODS, **navigation.bound("method", recipe.method, _with_method)
        )
        solver.selectbox(
            "Solver",
            FAST_SOLVERS,
            disabled="solver" not in takes,
            help="Aligns pairs of graphs. Consensus aligns all graphs jointly instead.",
            **navigation.bound("solver", recipe.aligner, _with_solver),
        )
        st.slider(
            "Threshold",
            0.0,
            1.0,
            step=0.01,
            format="%.4g",
            disabled="threshold" not in takes,
            help="The probability that a triple needs in consensus; elsewhere its share of votes.",
            **navigation.bound("threshold", _threshold_in_use(view), _with_threshold),
        )
        st.multiselect(
            "Parsers that vote, in order",
            view.parsers,
            **navigation.bound("parsers", list(recipe.parsers or view.parsers), _with_parsers),
        )
        _offer_resets(address, view)
        if view.model:
            title("Weights")
            weights = [f"{name} {share}: {why}" for name, share, why in view.model.explanation()]
            paragraph("\n".join(weights), "aside lines")


def _threshold_in_use(view: SentenceView) -> float:
    if view.recipe.threshold is not None:
        return view.recipe.threshold
    return view.model.threshold if view.model else DEFAULT_THRESHOLD


def _offer_resets(address: Address, view: SentenceView) -> None:
    run_has_threshold = view.run is not None and view.run.recipe.threshold is not None
    by_default = address.with_settings(threshold=METHODS_THRESHOLD if run_has_threshold else None)
    has_own_pivot = address.pivot is not None and takes_pivot(view.recipe.method)
    row = st.container(horizontal=True)
    row.button(
        "Default threshold",
        on_click=navigation.go,
        args=(by_default,),
        disabled=view.recipe.threshold is None,
    )
    row.button(
        "As the run" if view.run else "Reset",
        on_click=navigation.go,
        args=(replace(address, settings=Settings(), pivot=None, row=None),),
        disabled=address.settings == Settings() and not has_own_pivot,
    )


def _with_method(address: Address, method: Method) -> Address:
    return replace(address.with_settings(method=method, threshold=None), pivot=None, row=None)


def _with_solver(address: Address, solver: Solver) -> Address:
    return replace(address.with_settings(solver=solver), row=None)


def _with_threshold(address: Address, threshold: float) -> Address:
    return address.with_settings(threshold=threshold)


def _with_parsers(address: Address, parsers: list[str]) -> Address:
    return replace(address.with_settings(parsers=tuple(parsers)), pivot=None, row=None)
