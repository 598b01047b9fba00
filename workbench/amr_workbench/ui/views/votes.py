"""The three panes of the sentence page."""

from functools import partial

import streamlit as st

from amr_workbench.engine.merging.tally import ROOT_ITEM, Item
from amr_workbench.engine.merging.vote import Candidate, Vote, VoteRow
from amr_workbench.figures.drawing import rgba, scenes_as_svg
from amr_workbench.figures.overlay import AFTER, BEFORE, Face, Overlay, Part
from amr_workbench.figures.scene import COLOURS
from amr_workbench.graph.amr import Amr
from amr_workbench.graph.checks import find_flaws
from amr_workbench.jobs.score import score_pair
from amr_workbench.tables import points
from amr_workbench.ui import links
from amr_workbench.ui.canvas import COLUMN_GAP, Canvas, legend
from amr_workbench.ui.widgets import (
    notice,
    page_width,
    paragraph,
    pickable_table,
    table,
    title,
    verbatim,
)
from amr_workbench.workspace.viewing import SentenceView

_NARROWEST_TABLE, _ROOMY_TABLE = 420, 720
_NOTHING = "\u2205"  # A dash would look like a negation.
_ROW_HEIGHT = 28
_LISTED_FLAWS = 5
_LOST = f"background-color: {rgba(COLOURS['dropped'], 0.14)}"
_DISPUTED = f"background-color: {rgba(COLOURS['relabelled'], 0.16)}"


def show(view: SentenceView) -> Vote:
    """Returns the vote that is shown."""
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        vote, base = _choose_pivot(view)
    before, name = vote.panel.graph(base), vote.panel.parsers.names[base]
    rows = vote.table()
    table_key = f"votes-{view.sentence.id}-{hash(tuple(row.item for row in rows))}"
    selected = _selected_row(rows, table_key)
    overlay = Overlay(before, vote.tally.slots[base], *vote.assembled)
    canvas = Canvas(overlay, partial(_is_part_of, selected.item if selected else None))

    is_winner = vote is view.merged.winner
    headings = {
        BEFORE: f"{'Parser' if view.model else 'Pivot'}: {name}",
        AFTER: "Ensemble" if is_winner else "Corrected pivot (lost)",
    }

    def pane(side: int, width: float) -> None:
        graph = vote.graph if side == AFTER else before
        with st.container(border=True):
            title(
                headings[side],
                _figures(view, graph, vote.confidence if side == AFTER else None),
                "stacked",
            )
            canvas.draw(side, width, f"pane-{side}")
            show_flaws(graph)

    page = page_width()
    if 2 * canvas.pane_width() + _NARROWEST_TABLE + 2 * COLUMN_GAP <= page:
        width = max(
            canvas.pane_width(), min(canvas.pane_width(1.4), (page - _ROOMY_TABLE) / 2 - COLUMN_GAP)
        )
        left, middle, right = st.columns([width, page - 2 * (width + COLUMN_GAP), width])
        visible_rows = 14
    elif canvas.fits_twice:
        left, right = st.columns(2)
        middle, visible_rows, width = st.container(), 8, (page - COLUMN_GAP) / 2
    else:
        middle, left, right = st.container(), st.container(), st.container()
        visible_rows, width = 6, page
    with left:
        pane(BEFORE, width)
    with middle:
        _vote_table(view, vote, rows, table_key, selected, visible_rows)
    with right:
        pane(AFTER, width)
    with bar:
        legend()
        st.download_button(
            "Download figure",
            lambda: scenes_as_svg(
                {heading: canvas.scene(side) for side, heading in headings.items()}
            ),
            f"sentence-{view.sentence.position + 1}.svg",
            "image/svg+xml",
            on_click="ignore",
            disabled=not canvas.is_drawable,
        )
    if view.model:
        with st.expander("Each parser's weight, and why"):
            table(["Parser", "Weight", "Why"], view.model.explanation())
    return vote


def show_flaws(graph: Amr) -> None:
    flaws = find_flaws(graph)
    lines = [f"{flaw.check}: {flaw.message}" for flaw in flaws[:_LISTED_FLAWS]]
    if len(flaws) > _LISTED_FLAWS:
        lines.append(f"and {len(flaws) - _LISTED_FLAWS} more")
    if lines:
        paragraph("\n".join(lines), "notice warning aside")


def _figures(view: SentenceView, graph: Amr, confidence: float | None) -> str:
    figures = [] if confidence is None else [f"confidence {confidence:.2f}"]
    figures += [f"Smatch {points(score_pair(graph, view.gold).f1)}"] if view.gold else []
    return " \u00b7 ".join(figures)


def _choose_pivot(view: SentenceView) -> tuple[Vote, int]:
    """The vote to show, and the parser to show beside its result."""
    merged, winner = view.merged, view.merged.winner
    assert winner is not None
    names = merged.panel.parsers.names
    options: dict[str, tuple[Vote, int, str]] = {}
    if view.model:
        for name, weight in zip(view.model.parsers, view.model.weights, strict=True):
            if (parser := names.index(name)) in winner.tally.slots:
                options[name] = (winner, parser, f"{verbatim(name)} {weight:.0%}")
    elif len(merged.votes) == 1:
        options = {
            names[voter]: (winner, voter, verbatim(names[voter])) for voter in merged.panel.voters
        }
    else:
        for vote in merged.votes:
            as_written = " as written" * (vote.pivot in options)
            support = f"{vote.support:,}" if isinstance(vote.support, int) else points(vote.support)
            label = f"{verbatim(vote.pivot)}{as_written} {support}" + " \u2605 won" * (
                vote is winner
            )
            options[vote.pivot + as_written] = (vote, vote.base, label)
    default = next(
        key for key, (vote, base, _) in options.items() if vote is winner and base == winner.base
    )
    key = links.chosen("pivot", list(options), default)
    if not view.model and len(merged.votes) == 1:
        key = default
    order = list(view.graphs)
    st.caption("Compare with (weight)" if view.model else "Pivot (support)", width="content")
    st.pills(
        "Pivot",
        sorted(options, key=lambda option: order.index(names[options[option][1]])),
        format_func=lambda option: options[option][2],
        required=True,
        label_visibility="collapsed",
        **links.linked("pivot", key, () if view.model else ("row",)),
    )
    return options[key][:2]


def _row_key(row: VoteRow) -> str:
    return "{}_{}_{}".format(*row.item)


def _selected_row(rows: list[VoteRow], table_key: str) -> VoteRow | None:
    """A click goes to the address; the address decides."""
    cells = st.session_state.get(table_key, {}).get("selection", {}).get("cells")
    if (table_key, cells) != st.session_state.get("clicked") and cells is not None:
        was_this_table = st.session_state.get("clicked", ("",))[0] == table_key
        if cells or was_this_table:
            links.update(row=_row_key(rows[cells[0][0]]) if cells else None)
        st.session_state["clicked"] = (table_key, cells)
    return next((row for row in rows if _row_key(row) == st.query_params.get("row")), None)


def _is_part_of(item: Item | None, part: Part, face: Face) -> bool:
    return face.is_root if item == ROOT_ITEM else part.item == item


def _cell(row: VoteRow, candidate: Candidate) -> str:
    if row.kind == "attribute":
        return candidate.label.partition(" ")[2]
    return candidate.label + "-of" * (
        row.kind == "edge" and candidate.ends != row.candidates[0].ends
    )


def _why(row: VoteRow) -> str:
    def one(candidate: Candidate) -> str:
        probability = "" if candidate.probability is None else f"p = {candidate.probability:.2f}, "
        subject = f"{_cell(row, candidate)} \u2014 " if len(row.candidates) > 1 else ""
        return f"{subject}{probability}{candidate.reason}"

    return "; ".join(map(one, row.candidates))


def _vote_table(
    view: SentenceView,
    vote: Vote,
    rows: list[VoteRow],
    key: str,
    selected: VoteRow | None,
    visible: int,
) -> None:
    names = vote.panel.parsers.names
    voters = sorted(vote.tally.slots, key=lambda voter: list(view.graphs).index(names[voter]))
    cells, colours = [], []
    for row in rows:
        result = " ".join(_cell(row, each) for each in row.candidates if each.kept) or _NOTHING
        electorate = vote.panel.electorate(row.candidates[0].triple[1])
        said = [
            " ".join(_cell(row, each) for each in row.candidates if names[voter] in each.voters)
            or (_NOTHING if electorate >> voter & 1 else "")
            for voter in voters
        ]
        cells.append([row.name, result, *said, _why(row)])
        lost = [_LOST if row.disputed and cell not in (result, "") else "" for cell in said]
        colours.append(["", _DISPUTED if row.disputed else "", *lost, ""])
    disputed = sum(row.disputed for row in rows)
    title("Votes", f"{disputed} of {len(rows)} disputed \u00b7 click a row to see it in the graphs")
    pickable_table(
        ["Item", "Result", *(names[voter] for voter in voters), "Why"],
        cells,
        key,
        colours=colours if len(rows) < 500 else None,
        columns={
            0: st.column_config.Column("Item", pinned=True),
            len(voters) + 2: st.column_config.Column("Why", width=520),
        },
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(rows), visible) + 38,
    )
    if explained := selected or (rows[0] if disputed else None):
        notice(f"{explained.name}: {_why(explained)}")
