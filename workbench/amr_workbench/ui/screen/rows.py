"""The table of votes as the screen takes it, with each row's reasons in words."""

import re
from collections import deque

from amr_workbench.ensembles.vote import Proposal, Vote, VoteRow, short_label
from amr_workbench.figures.overlay import Overlay, item_key
from amr_workbench.figures.placement import shown_label, visible
from amr_workbench.graph.labels import unquoted, without_sense
from amr_workbench.graph.triples import is_instance
from amr_workbench.ui.components.payloads import Cell, End, Row, Sketch, Voter
from amr_workbench.ui.screen.contents import SentenceScreen

_WORD = re.compile(r"[^\W_]+")
_STEM_LENGTH = 4


def voters_of(screen: SentenceScreen) -> list[Voter]:
    """The columns: each parser of the recipe, with its weight or why it abstains."""
    view, weights = screen.view, _weights(screen)
    panel = view.merged.panel.parsers.names
    voting = [panel[parser] for parser in screen.vote.tally.slots] if screen.vote else []
    reasons = dict(zip(view.model.parsers, view.model.reasons, strict=True)) if view.model else {}
    voters = []
    for name, own in view.graphs.items():
        if name not in panel:
            continue
        reason = reasons.get(name, "")
        if name in voting:
            detail = f"{weights[name]:.0%}" if name in weights else ""
        elif own.graph:
            detail = "abstains: no vote"
        else:
            detail = "abstains: unreadable" if own.text else "abstains: no graph"
            reason = own.problem or reason
        voters.append(Voter(name=name, detail=detail, reason=reason, abstains=name not in voting))
    return voters


def rows_of(screen: SentenceScreen, parsers: list[str]) -> list[Row]:
    """Each item of the vote, with a cell for each of `parsers`."""
    if screen.vote is None or screen.overlay is None:
        return []
    concepts, weights = _concepts(screen.vote), _weights(screen)
    ends = _ends(screen.vote, screen.overlay, concepts)
    return [
        Row(
            key=key,
            name=visible(row.name),
            is_root=row.kind == "root",
            is_disputed=row.disputed,
            is_ruled=row.is_ruled,
            is_left_out=not any(proposal.kept for proposal in row.candidates),
            cells=[_cell(row, parser) for parser in parsers],
            reasons=[_reason(row, proposal, weights, parsers) for proposal in row.candidates],
            stems=_stems(row, concepts),
            sketch=_sketch(row, ends),
        )
        for key, row in screen.rows.items()
    ]


def _weights(screen: SentenceScreen) -> dict[str, float]:
    """The share of each parser that votes on this sentence, where the method weighs them."""
    model = screen.view.model
    if screen.vote is None or model is None:
        return {}
    own = {model.parsers[voter]: model.influence[voter] for voter in screen.vote.tally.slots}
    return {name: weight / sum(own.values()) for name, weight in own.items()}


def _cell(row: VoteRow, parser: str) -> Cell | None:
    if parser not in row.cells:
        return None
    is_kept = all(proposal.kept == (parser in proposal.voters) for proposal in row.candidates)
    return Cell(text=visible(row.cells[parser]), is_kept=is_kept)


def _reason(row: VoteRow, proposal: Proposal, weights: dict[str, float], parsers: list[str]) -> str:
    """As in "and — alder (20% of the weight). Probability 0.06. Left out: another label won."."""
    voters = sorted(proposal.voters, key=parsers.index)
    if row.kind == "root" and voters:
        label = row.cells[voters[-1]]
    else:
        label = short_label(proposal, row.candidates[0])
    sentences = [f"{label} \u2014 {_backing(row, voters, weights)}."]
    if proposal.probability is not None:
        sentences.append(f"Probability {proposal.probability:.2f}.")
    sentences.append(f"{'Kept' if proposal.kept else 'Left out'}: {proposal.reason}.")
    return visible(" ".join(sentences))


def _backing(row: VoteRow, voters: list[str], weights: dict[str, float]) -> str:
    if not voters:
        return "none of these parsers"
    *others, last = voters
    names = f"{', '.join(others)} and {last}" if others else last
    total = sum(weights.get(parser, 0) for parser in row.cells)
    if total:
        return f"{names} ({sum(weights[voter] for voter in voters) / total:.0%} of the weight)"
    return f"{names} ({len(voters)} of {len(row.cells)})"


def _slots(row: VoteRow) -> list[int]:
    """The one or two nodes that an item touches."""
    source, _, target = row.candidates[0].triple
    return [source] if source == target else [source, target]


def _stems(row: VoteRow, concepts: dict[int, str]) -> list[str]:
    if row.kind == "attribute":
        labels = [short_label(proposal, row.candidates[0]) for proposal in row.candidates]
    else:
        labels = [concepts.get(slot, "") for slot in _slots(row)]
    first_words = [_WORD.search(without_sense(label).lower()) for label in labels]
    return [word[0][:_STEM_LENGTH] for word in first_words if word]


def _sketch(row: VoteRow, ends: dict[int, End]) -> Sketch:
    label = visible(row.candidates[0].label)
    own_ends = [ends[slot] for slot in _slots(row)]
    role, _, value = label.partition(" ")
    if row.kind == "attribute":
        own_ends.append(End(near=own_ends[0]["near"], label=shown_label(value)))
    return Sketch(
        ends=own_ends,
        role=shown_label(role) if row.kind in ("edge", "attribute") else None,
        line=visible(row.name) if row.kind == "node" else f"{label} ({visible(row.name)})",
    )


def _concepts(vote: Vote) -> dict[int, str]:
    """A concept for each slot: the one that was kept, if any was."""
    instances = [triple for triple in vote.tally.voters if is_instance(triple[1])]
    kept_last = sorted(instances, key=lambda triple: triple in vote.kept)
    return {slot: shown_label(unquoted(label[1:])) for slot, label, _ in kept_last}


def _ends(vote: Vote, overlay: Overlay, concepts: dict[int, str]) -> dict[int, End]:
    """For each slot of the vote, the closest node that is drawn. A breadth-first search."""
    neighbours: dict[int, list[int]] = {}
    for source, _, target in vote.tally.voters:
        neighbours.setdefault(source, []).append(target)
        neighbours.setdefault(target, []).append(source)
    ends = {
        node.item[0]: End(near=visible(item_key(node.item)), label=None)
        for node in overlay.nodes
        if not node.is_constant
    }
    first_drawn = ends[min(ends)]["near"]
    waiting = deque(sorted(ends))
    while waiting:
        slot = waiting.popleft()
        for other in neighbours.get(slot, ()):
            if other not in ends:
                ends[other] = End(near=ends[slot]["near"], label=concepts.get(other, "?"))
                waiting.append(other)
    for slot in neighbours.keys() - ends.keys():
        ends[slot] = End(near=first_drawn, label=concepts.get(slot, "?"))
    return ends
