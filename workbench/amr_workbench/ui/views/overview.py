"""The Overview of a corpus: the scores, agreement and weights of a run, and the sentences."""

from collections.abc import Callable

import streamlit as st

from amr_workbench.errors import counted
from amr_workbench.figures.charts import agreement_map, score_bars
from amr_workbench.scoring.counts import Counts
from amr_workbench.tables import points
from amr_workbench.ui import navigation, results
from amr_workbench.ui.address import Address, Section
from amr_workbench.ui.views import learning, lists, running
from amr_workbench.ui.widgets import chart, notice, paragraph, title
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.records import RunInfo
from amr_workbench.workspace.workspace import Workspace


def show(workspace: Workspace, info: CorpusInfo, address: Address) -> None:
    run = address.run_in(info)
    paragraph(_facts(info, run))
    with st.container(border=run is None):
        if run:
            others = _scores_of_non_voters(workspace, info, run)
            _warn_of_better_non_voter(run, others, address)
            learning.offer_gold(workspace, info, run)
            _summary(run, others)
        else:
            running.show(workspace, info, address)
    lists.show_sentences(workspace, info, address)


def _facts(info: CorpusInfo, run: RunInfo | None) -> str:
    facts = [
        counted(info.sentences, "sentence"),
        counted(len(info.parsers), "parser"),
        "with gold" if info.gold else "no gold",
        f"{info.reviews:,} reviewed",
        counted(info.rulings, "ruling"),
    ]
    text = " \u00b7 ".join(facts)
    return f"{text}. {run.label}: {run.description}." if run else text


def _scores_of_non_voters(
    workspace: Workspace, info: CorpusInfo, run: RunInfo
) -> dict[str, Counts]:
    absent = [name for name in info.parsers if name not in run.parsers]
    if not (run.score and absent):
        return {}
    label = f"Score the {counted(len(absent), 'parser')} that did not vote"
    return results.other_scores(workspace, info, run).on_request(info, label) or {}


def _warn_of_better_non_voter(run: RunInfo, others: dict[str, Counts], address: Address) -> None:
    if not (run.score and others):
        return
    name = max(others, key=lambda each: others[each].f1)
    lead = others[name].f1 - run.score.f1
    if lead > 0:
        with st.container(horizontal=True, vertical_alignment="center"):
            behind = f"{run.system} is {points(lead)} points behind {name}, which did not vote."
            notice(behind, "warning")
            navigation.link("Choose the parsers of a new run", address.in_section(Section.NEW_RUN))


def _summary(run: RunInfo, others: dict[str, Counts]) -> None:
    panes: list[Callable[[], None]] = []
    if run.score:
        panes.append(lambda: _scores(run, others))
    panes.append(lambda: _agreement(run))
    if run.weights:
        panes.append(lambda: _weights(run))
    for column, draw in zip(st.columns(len(panes), border=True), panes, strict=True):
        with column:
            draw()


def _scores(run: RunInfo, others: dict[str, Counts]) -> None:
    assert run.score is not None
    detail = run.system
    if run.trained_on:
        detail += f", cross-validated on the {run.trained_on} training sentences"
    title("Smatch against the gold", detail)
    parsers = {name: counts.f1 for name, counts in run.scores.items()}
    parsers |= {f"{name} (did not vote)": counts.f1 for name, counts in others.items()}
    chart(score_bars(parsers, (run.label, run.score.f1)))


def _agreement(run: RunInfo) -> None:
    title("Agreement", "Smatch between parsers")
    chart(agreement_map(run.parsers, run.agreement))


def _weights(run: RunInfo) -> None:
    title("Weights", "how much each parser's vote counts")
    for parser, weight, reason in run.weights:
        with st.container(gap=None):
            title(parser, weight)
            paragraph(reason)
