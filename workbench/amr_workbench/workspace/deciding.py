"""Checks a ruling or a review, and makes of it an entry for the log."""

import getpass
from typing import NamedTuple

from amr_workbench.corpus.sources import GraphLike, as_graph
from amr_workbench.ensembles.overruling import RuledVote
from amr_workbench.ensembles.settling import Contradiction, Obstacle, settle
from amr_workbench.ensembles.vote import Vote, VoteRow
from amr_workbench.errors import WorkbenchError
from amr_workbench.graph.metadata import (
    OWN_PREFIX,
    format_metadata,
    without_fields,
    without_key_marks,
)
from amr_workbench.notation.writing import format_graph
from amr_workbench.workspace.viewing import SentenceView
from amr_workbench_store.decisions import NewDecision


class NewRuling(NamedTuple):
    """`replaces` has the ids of earlier rulings. A repeat of one is not worth storing."""

    decision: NewDecision
    replaces: list[int]
    is_repeat: bool


def new_ruling(
    view: SentenceView,
    vote: Vote,
    row: VoteRow,
    parser: str | None,
    author: str | None,
    note: str | None,
) -> NewRuling:
    """Raises WorkbenchError, with the reason, if the ruling cannot hold."""
    if parser is not None and parser not in row.cells:
        raise WorkbenchError(f"{parser} has no say on {row.name}")
    if not any(each.item == row.item for each in vote.table()):
        raise WorkbenchError(f"this vote has no row {row.name}")
    words = f"{row.name}: {row.cells[parser] if parser and row.cells[parser] else 'none'}"
    standing = view.history.rulings
    ruled = vote if isinstance(vote, RuledVote) else RuledVote(vote, view.rulings)
    outcome = settle(ruled, row, parser)
    if isinstance(outcome, Obstacle):
        raise WorkbenchError(f'the ruling "{words}" cannot hold: {outcome.value}')
    if isinstance(outcome, Contradiction):
        earlier = " and ".join(f'"{standing[place].words}"' for place in sorted(outcome.rulings))
        raise WorkbenchError(
            f'the ruling "{words}" cannot hold beside {earlier}; undo or change that first'
        )
    body = outcome.ruling.to_json()
    return NewRuling(
        NewDecision("ruling", author or _login_name(), note, words, None, body),
        [standing[place].id for place in outcome.replaces],
        outcome.is_repeat and not (author or note),
    )


def new_review(
    graph: GraphLike, label: str, system: int | None, author: str | None, note: str | None
) -> NewDecision:
    """The graph keeps its comment lines, except those by which an ensemble describes itself."""
    reviewed = as_graph(graph)
    comments = without_fields(reviewed.comments, lambda key: key.startswith(OWN_PREFIX))
    if note:
        comments = without_fields(comments, lambda key: key == "note")
        comments += format_metadata({"note": without_key_marks(note)})
    reviewed = reviewed.with_comments(comments)
    note = note or reviewed.metadata.get("note")
    return NewDecision(
        "review", author or _login_name(), note, label, system, format_graph(reviewed)
    )


def _login_name() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # As in a container whose user has no name.
        return None
