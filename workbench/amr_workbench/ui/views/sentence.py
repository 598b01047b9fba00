"""The sentence page: a parser's graph, the votes and the result, on one screen."""

import hashlib
import re
from functools import partial
from typing import Any

import streamlit as st

from amr_workbench.errors import counted
from amr_workbench.figures.drawing import figure
from amr_workbench.figures.overlay import item_key
from amr_workbench.figures.placement import visible
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.metadata import OWN_PREFIX
from amr_workbench.jobs.score import score_pair
from amr_workbench.notation.writing import format_body
from amr_workbench.tables import points
from amr_workbench.ui import links
from amr_workbench.ui.components import mount
from amr_workbench.ui.drawings import flaws_of, graphs_data
from amr_workbench.ui.screen import actions
from amr_workbench.ui.screen.contents import Shown
from amr_workbench.ui.screen.rows import columns_data, rows_data
from amr_workbench.ui.trails import Trail
from amr_workbench.ui.views import comparison, learning, settings
from amr_workbench.ui.widgets import notice
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace

_HINTS = [
    "Click a row to see it in the graphs, or a cell to rule that it is right.",
    "Keys: \u2191 \u2193 choose a row, a number rules for that column, O shows the outline.",
    "In the graphs, \u2260 is relabelled, + added and \u2212 dropped. Drag, and scroll to zoom.",
]


def show(workspace: Workspace, info: CorpusInfo) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center", key="bar")
    with bar:
        links.corpus_picker(workspace, info.name)
        lost_run, run = links.lost_run(info), links.run_picker(info)
    if (number := _current_number(workspace, info)) is None:
        notice(f"This address names a sentence that {info.name} does not have.", "warning")
        st.button("Open the first sentence", on_click=partial(links.update, sentence=None))
        return
    recipe = settings.recipe_in_address(info, run)
    view = workspace.view(info.name, number, recipe, run=run.id if run else None)
    st.session_state[f"sentence in {info.name}"] = view.sentence.id
    links.complete(corpus=info.name, sentence=view.sentence.id, run=run.id if run else None)
    is_as_run = bool(run and recipe == run.own_recipe and run.state == "current")
    shown = Shown(info.name, view, st.query_params.get("pivot"), is_as_run)
    with bar:
        settings.show(info, view, run)
        comparison.offer(shown)
        _offer_figure(shown)
        learning.offer_rulings(workspace, info, run)
    trail = Trail(workspace, info, run, number)
    data = _screen_data(workspace, shown, trail) | {
        "facts": _facts(shown, trail, run),
        "notices": _notices(shown, info, lost_run),
    }
    mount("screen", "screen", data, partial(actions.handle, workspace))


def _current_number(workspace: Workspace, info: CorpusInfo) -> int | None:
    """None if the address names a sentence that is not there."""
    key = links.parsed("sentence", int, st.session_state.get(f"sentence in {info.name}", 0))
    found = workspace.sentence(info.name, 1, key=key if 0 < key < 2**63 else 0)
    return (
        found.position + 1
        if st.query_params.get("sentence", str(found.id)) == str(found.id)
        else None
    )


def _screen_data(workspace: Workspace, shown: Shown, trail: Trail) -> dict[str, Any]:
    view, vote, history = shown.view, shown.vote, shown.view.history
    columns, steps = columns_data(shown), [history.to_undo, history.to_redo]
    question = view.question if trail.is_asking and not view.review else None
    owner = ascii((str(workspace.path), shown.corpus, view.sentence.id, view.sentence.text))
    weights = view.model.explanation() if view.model and "rulings" in view.model.evidence else []
    learned = "; ".join(f"{name} {share}, {why.partition(';')[0]}" for name, share, why in weights)
    return {
        "token": actions.remember(shown, trail),
        "text": view.sentence.text or "(The files give no sentence text.)",
        "number": trail.number,
        "sentences": trail.info.sentences,
        "hasPrevious": trail.has_previous,
        "hasNext": trail.has_next,
        "list": trail.is_listed,
        "isAsking": trail.is_asking,
        "question": question and visible(item_key(question.item)),
        "graphs": shown.overlay and graphs_data(shown.overlay),
        "left": _pane(shown, 0, shown.before and shown.before[1])
        | {
            "tabs": [{"key": key, "text": tab.text} for key, tab in shown.tabs.items()]
            or [{"key": "", "text": each[0]} for each in [shown.before] if each],
            "chosen": shown.tab_key,
            "mayUse": bool(
                shown.before
                and shown.before[1].branches != (view.reviewed and view.reviewed.branches)
            ),
        },
        "right": _pane(shown, 1, shown.after),
        "columns": columns,
        "rows": rows_data(shown, [column["name"] for column in columns]),
        "hints": [f"Learned from your rulings: {learned}."] * bool(learned)
        + [f"{c['name']} abstains: {c['reason']}." for c in columns if c["abstains"]]
        + _HINTS,
        "mayRule": not view.review,
        "accept": ("Accept this pivot" if shown.has_lost else "Accept")
        if vote and not view.review
        else None,
        "undo": steps[0] and f"Undo {steps[0].words}",
        "redo": steps[1] and f"Redo {steps[1].words}",
        "penman": format_body(shown.after) if shown.after else "",
        "draftKey": hashlib.sha256(owner.encode()).hexdigest()[:20],
        "saved": st.session_state.pop("saved", None),
    }


def _pane(shown: Shown, side: int, graph: Amr | None) -> dict[str, Any]:
    view, figures = shown.view, []
    if side and shown.vote and shown.vote.confidence and not (view.review or view.history.rulings):
        figures.append(f"confidence {shown.vote.confidence:.2f}")
    if graph and view.gold and graph is not view.gold:
        figures.append(f"Smatch {points(score_pair(graph, view.gold).f1)}")
    flaws = flaws_of(graph, shown.vote.waived if shown.vote else ())
    return {"title": shown.titles[side], "figures": " \u00b7 ".join(figures), "flaws": flaws}


def _facts(shown: Shown, trail: Trail, run: RunInfo | None) -> str:
    view, rulings = shown.view, len(shown.view.history.rulings)
    trained = view.merged.graph.metadata.get(f"{OWN_PREFIX}trained-on")
    facts = [
        f"of {trail.info.sentences:,}",
        trail.position,
        view.review and f"reviewed: {view.review.words}",
        counted(rulings, "ruling") if rulings else None,
        view.sentence.identifier,
        trained and f"trained on: {trained}",
        f"merged afresh, and may differ from {run.system}" if run and not shown.is_as_run else None,
    ]
    return " \u00b7 ".join(filter(None, facts))


def _notices(shown: Shown, info: CorpusInfo, lost_run: str | None) -> list[tuple[str, str]]:
    notes, without_vote = shown.view.notes, None
    if not shown.vote:
        without_vote = (
            "None of the parsers that vote has a readable graph for this sentence."
            if info.parsers
            else "This corpus has no parser yet. Add some on the Upload page."
        )
    notices = [
        ("error", st.session_state.pop("refusal", None)),
        ("warning", lost_run),
        ("warning", notes and f"Left out here: {'; '.join(notes)}."),
        ("warning", without_vote),
    ]
    return [(tone, text) for tone, text in notices if text]


def _offer_figure(shown: Shown) -> None:
    sentence, overlay, name = shown.view.sentence, shown.overlay, shown.before and shown.before[0]
    titles = [f"{shown.titles[0]}: {name}", shown.titles[1]][: 1 + bool(shown.after)]
    result = "review" if shown.view.review else shown.view.recipe.method
    words = f"{shown.corpus}-{sentence.identifier or sentence.position + 1}-{name}-{result}"
    st.download_button(
        "Download figure",
        lambda: figure(overlay, titles, sentence.text) if overlay else "",
        re.sub(r"[^\w.-]+", "_", words)[:120] + ".svg",
        "image/svg+xml",
        on_click="ignore",
        disabled=not (overlay and overlay.is_drawable),
    )
