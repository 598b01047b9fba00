"""Carries out what the user did, on what was on the screen at the time, and only once."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from amr_workbench.errors import GraphError, WorkbenchError, abridged
from amr_workbench.ui import navigation, session
from amr_workbench.ui.address import Address
from amr_workbench.ui.components.payloads import Receipt, Request, Rule
from amr_workbench.ui.screen.contents import SentenceScreen
from amr_workbench.ui.trails import QuestionTrail, Trail
from amr_workbench.ui.widgets import in_page_words
from amr_workbench.workspace.workspace import Workspace

_MOVES = ("step", "jump", "tab", "list")
_CHANGED = (
    "nothing was stored, as this sentence has had another decision, or its graphs have changed, "
    "since it was shown; this is how it is now"
)


@dataclass
class LastRequest:
    """The browser sends a request again until it sees this."""

    receipt: Receipt | None = None


class _Outcome(NamedTuple):
    """Where the user goes next, and what they are told."""

    address: Address | None = None
    message: str | None = None


def handle(workspace: Workspace, screen: SentenceScreen, trail: Trail, request: Request) -> None:
    """Carries out a request or refuses it, and leaves a receipt for the page.

    `screen` is the one that this server drew last. The request's fingerprint shows whether the
    user saw the same, even if it was another server that drew theirs.
    """
    last, refusal = session.state(LastRequest), session.state(session.Refusal)
    if last.receipt and last.receipt["id"] == request["id"]:
        return
    try:
        _require_seen(screen, request)
        outcome = _carry_out(workspace, screen, trail, request)
    except WorkbenchError as error:
        is_in_editor = isinstance(error, GraphError) and request["action"]["kind"] == "save"
        line = error.line if is_in_editor else None
        # The page shows this in place of the screen, should the sentence be gone.
        refusal.reason = in_page_words(error)
        last.receipt = Receipt(id=request["id"], is_refused=True, message=refusal.reason, line=line)
        return
    last.receipt = Receipt(id=request["id"], is_refused=False, message=outcome.message, line=None)
    if outcome.address:
        navigation.go(outcome.address)


def _require_seen(screen: SentenceScreen, request: Request) -> None:
    if request["sentence_key"] != screen.sentence_key:
        raise WorkbenchError("nothing was done, as the page had moved on to another sentence")
    is_move = request["action"]["kind"] in _MOVES
    if not is_move and request["fingerprint"] != screen.fingerprint:
        raise WorkbenchError(_CHANGED)


def _carry_out(
    workspace: Workspace, screen: SentenceScreen, trail: Trail, request: Request
) -> _Outcome:
    action = request["action"]
    match action["kind"]:
        case "step":
            return _Outcome(trail.step(action["by"]))
        case "jump":
            return _Outcome(trail.to(_sentence_number(action["number"], screen.info.sentences)))
        case "tab":
            return _Outcome(replace(screen.address, pivot=action["key"], row=None))
        case "list":
            return _Outcome(trail.back_to_list())
        case "rule":
            return _rule(workspace, screen, trail, action)
        case "undo" | "redo":
            return _undo(workspace, screen, trail, redo=action["kind"] == "redo")
        case "accept":
            _accept(workspace, screen)
        case "use":
            _use_left(workspace, screen)
        case "save":
            history = screen.view.history
            workspace.review(screen.info.name, screen.number, action["text"], seen=history)
    return _Outcome()


def _sentence_number(typed: str, sentences: int) -> int:
    is_whole = typed.isdecimal() and len(typed) <= len(str(2**63))
    if is_whole and 1 <= int(typed) <= sentences:
        return int(typed)
    wanted = f"type a whole number from 1 to {sentences:,}"
    raise WorkbenchError(f"there is no sentence {abridged(typed)}; {wanted}" if typed else wanted)


def _accept(workspace: Workspace, screen: SentenceScreen) -> None:
    """The words of the review name any vote but the run's own."""
    view = screen.view
    if screen.right is None:
        raise WorkbenchError("there is no graph to accept")
    words, pivot = "accepted", None
    if screen.choice and screen.shows_losing_pivot:
        words = f"accepted {view.recipe.method} with pivot"
        pivot = view.system_ids[screen.choice.name]
    elif not view.is_as_run:
        words = f"accepted {view.recipe.method}"
    graph = screen.right.with_comments(())
    workspace.review(screen.info.name, screen.number, graph, words, parser=pivot, seen=view.history)


def _use_left(workspace: Workspace, screen: SentenceScreen) -> None:
    if screen.left is None:
        raise WorkbenchError("there is no graph to use")
    workspace.review(
        screen.info.name,
        screen.number,
        screen.left.graph.with_comments(()),
        "chose",
        parser=screen.view.system_ids[screen.left.name],
        seen=screen.view.history,
    )


def _rule(workspace: Workspace, screen: SentenceScreen, trail: Trail, ruling: Rule) -> _Outcome:
    row = screen.rows[ruling["row"]]
    workspace.rule(screen.info.name, screen.view, row, ruling["parser"], vote=screen.vote)
    if isinstance(trail, QuestionTrail) and ruling["row"] == screen.question:
        return _Outcome(trail.next_question())
    return _Outcome()


def _undo(workspace: Workspace, screen: SentenceScreen, trail: Trail, *, redo: bool) -> _Outcome:
    corpus, step = screen.info.name, screen.to_redo if redo else screen.to_undo
    if step is None:
        raise WorkbenchError(f"there is nothing to {'redo' if redo else 'undo'}")
    if not isinstance(trail, QuestionTrail):
        workspace.undo(corpus, screen.number, redo=redo, seen=screen.view.history)
        return _Outcome()

    # The latest answer is seldom in the sentence on show.
    run = screen.view.run
    history = workspace.view(corpus, step.number, run=run.id if run else None).history
    if step.decision != (history.to_redo if redo else history.to_undo):
        raise WorkbenchError(_CHANGED)
    workspace.undo(corpus, step.number, redo=redo, seen=history)
    answer = f"{step.decision.words} (sentence {step.number:,})"
    if redo:
        return _Outcome(trail.next_question(), f"Answered again: {answer}")
    return _Outcome(trail.ask_about(step.number), f"Taken back: {answer}")
