"""Puts the sentence screen into words and drawings for the browser."""

from amr_workbench.errors import counted
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.checks import find_flaws
from amr_workbench.graph.metadata import OWN_PREFIX
from amr_workbench.jobs.score import score_pair
from amr_workbench.notation.writing import format_body
from amr_workbench.tables import local_time, points
from amr_workbench.ui.components.payloads import (
    Notice,
    Offers,
    Pane,
    Place,
    Receipt,
    ScreenPayload,
    Tab,
    Voter,
)
from amr_workbench.ui.drawings import graphs_of
from amr_workbench.ui.screen.contents import SentenceScreen
from amr_workbench.ui.screen.rows import rows_of, voters_of
from amr_workbench.ui.trails import Trail
from amr_workbench_store.decisions import Decision

_DOT = " \u00b7 "
_HINTS = [
    "Click a row to see it in the graphs, or a cell to rule that it is right.",
    "Keys: \u2191 \u2193 choose a row, a number rules for that column, O shows the outline.",
    "In the graphs, \u2260 is relabelled, + added and \u2212 dropped. Drag, and scroll to zoom.",
]


def payload_of(
    screen: SentenceScreen, trail: Trail, receipt: Receipt | None, lost_run: str | None
) -> ScreenPayload:
    """`receipt` answers the last request, and `lost_run` tells of a run that is not there."""
    voters = voters_of(screen)
    return ScreenPayload(
        sentence_key=screen.sentence_key,
        fingerprint=screen.fingerprint,
        receipt=receipt,
        place=_place(screen, trail),
        text=screen.view.sentence.text or "(The files give no sentence text.)",
        facts=_facts(screen, trail),
        notices=_notices(screen, lost_run),
        offers=_offers(screen),
        graphs=graphs_of(screen.overlay),
        left=_pane(screen, screen.left_title, screen.left.graph if screen.left else None),
        right=_pane(screen, screen.right_title, screen.right, _confidence(screen)),
        tabs=_tabs(screen),
        voters=voters,
        rows=rows_of(screen, [voter["name"] for voter in voters]),
        question=screen.question,
        row=screen.address.row,
        hints=_hints(screen, voters),
        penman=_penman(screen),
    )


def _place(screen: SentenceScreen, trail: Trail) -> Place:
    return Place(
        source=f"{screen.info.name} {screen.address.run}",
        number=screen.number,
        sentences=screen.info.sentences,
        has_previous=trail.has_previous,
        has_next=trail.has_next,
        has_list=screen.address.section is not None,
        is_asking=screen.is_asking,
    )


def _facts(screen: SentenceScreen, trail: Trail) -> str:
    view = screen.view
    facts = [f"of {screen.info.sentences:,}", trail.position]
    if view.review:
        facts.append(_review_in_words(view.review))
    if view.history.rulings:
        facts.append(counted(len(view.history.rulings), "ruling"))
    facts.append(view.sentence.identifier)
    if trained_on := view.merged.graph.metadata.get(f"{OWN_PREFIX}trained-on"):
        facts.append(f"trained on: {trained_on}")
    return _DOT.join(fact for fact in facts if fact)


def _review_in_words(review: Decision) -> str:
    origin = ", ".join(part for part in (review.author, local_time(review.created)) if part)
    words = f"reviewed: {review.words} ({origin})"
    return f"{words} \u201c{review.note}\u201d" if review.note else words


def _notices(screen: SentenceScreen, lost_run: str | None) -> list[Notice]:
    view, pivot = screen.view, screen.address.pivot
    warnings = [lost_run] if lost_run else []
    if view.notes:
        warnings.append(f"Left out here: {'; '.join(view.notes)}.")
    elif pivot and screen.choice and screen.choice.key != pivot:
        warnings.append(f"This address names the parser {pivot}, which has no vote here.")
    if screen.vote is None and view.parsers:
        warnings.append("None of the parsers that vote has a readable graph for this sentence.")
    elif screen.vote is None:
        warnings.append("This corpus has no parser yet. Add some on the Upload page.")
    notices = [Notice(tone="warning", text=text) for text in warnings]
    if view.run and view.recipe != view.run.own_recipe:
        described = view.recipe.describe(view.merged.panel.parsers.names)
        text = (
            f"Settings show {described}. This is not stored, and may "
            f"differ from {view.run.system} and its export."
        )
        notices.append(Notice(tone="info", text=text))
    return notices


def _offers(screen: SentenceScreen) -> Offers:
    left, right, is_reviewed = screen.left, screen.right, screen.view.review is not None
    accept = None
    if right and not is_reviewed:
        accept = "Accept this pivot" if screen.shows_losing_pivot else "Accept"
    is_left_in_use = is_reviewed and left and right and left.graph.is_written_like(right)
    return Offers(
        accept=accept,
        undo=f"Undo {screen.to_undo.decision.words}" if screen.to_undo else None,
        redo=f"Redo {screen.to_redo.decision.words}" if screen.to_redo else None,
        may_rule=not is_reviewed,
        may_use_left=left is not None and not is_left_in_use,
    )


def _confidence(screen: SentenceScreen) -> float | None:
    """The vote's, unless the user's decisions have changed the graph."""
    is_decided = screen.view.review or screen.view.history.rulings
    return screen.vote.confidence if screen.vote and not is_decided else None


def _pane(
    screen: SentenceScreen, title: str, graph: Amr | None, confidence: float | None = None
) -> Pane:
    if graph is None:
        return Pane(title=title, figures="", flaws=[])
    gold = screen.view.gold
    figures = [f"confidence {confidence:.2f}"] if confidence else []
    if gold and graph is not gold:
        figures.append(f"Smatch {points(score_pair(graph, gold).f1)}")
    waived = screen.vote.waived if screen.vote else ()
    flaws = [flaw for flaw in find_flaws(graph) if flaw.rule not in waived]
    return Pane(
        title=title,
        figures=_DOT.join(figures),
        flaws=[f"{flaw.check}: {flaw.message}" for flaw in flaws],
    )


def _tabs(screen: SentenceScreen) -> list[Tab]:
    if screen.left and not screen.choices:
        return [Tab(key=screen.left.name, text=screen.left.name, is_chosen=True)]
    return [
        Tab(key=choice.key, text=choice.label, is_chosen=choice is screen.choice)
        for choice in screen.choices
    ]


def _hints(screen: SentenceScreen, voters: list[Voter]) -> list[str]:
    """What stands below the votes while no row is chosen."""
    hints, model = [], screen.view.model
    if model and "rulings" in model.evidence:
        weights = [
            f"{name} {share}, {reason.partition(';')[0]}"
            for name, share, reason in model.explanation()
        ]
        hints.append(f"Learned from your rulings: {'; '.join(weights)}.")
    for voter in voters:
        if voter["abstains"]:
            hints.append(f"{voter['name']} abstains: {voter['reason']}.")
    return hints + _HINTS


def _penman(screen: SentenceScreen) -> str:
    """What the editor starts from. A review comes with the comments that were typed in it."""
    if screen.view.review:
        return screen.view.review.body
    return format_body(screen.right) if screen.right else ""
