"""The table of votes as the screen takes it, with each row's reasons in words."""

import re
from collections import deque
from typing import Any

from amr_workbench.ensembles.vote import Proposal, Vote, VoteRow, short_label
from amr_workbench.figures.placement import shown_label, visible
from amr_workbench.graph.labels import unquoted, without_sense
from amr_workbench.graph.triples import is_instance
from amr_workbench.ui.screen.contents import Shown

_WORD = re.compile(r"[^\W_]+")


def columns_data(shown: Shown) -> list[dict[str, Any]]:
    view, columns, weights = shown.view, [], _weights(shown)
    model, names = view.model, view.merged.panel.parsers.names
    reasons = dict(zip(model.parsers, model.reasons, strict=True)) if model else {}
    for name in (name for name in view.graphs if name in names):
        abstains = not (shown.vote and names.index(name) in shown.vote.tally.slots)
        own, reason = view.graphs[name], reasons.get(name, "")
        detail = f"{weights[name]:.0%}" if name in weights else ""
        if abstains:
            cause = "no vote" if own.graph else "unreadable" if own.text else "no graph"
            detail, reason = f"abstains: {cause}", own.problem or reason
        columns.append({"name": name, "detail": detail, "reason": reason, "abstains": abstains})
    return columns


def _weights(shown: Shown) -> dict[str, float]:
    """Of those who vote on this sentence."""
    if not (shown.vote and (model := shown.view.model)):
        return {}
    own = {model.parsers[voter]: model.influence[voter] for voter in shown.vote.tally.slots}
    return {name: weight / sum(own.values()) for name, weight in own.items()}


def rows_data(shown: Shown, parsers: list[str]) -> list[dict[str, Any]]:
    if not (shown.vote and shown.overlay):
        return []
    drawn = {node.item[0] for node in shown.overlay.nodes if not node.is_constant}
    near, concepts, weights = _nearest(shown.vote, drawn), _concepts(shown.vote), _weights(shown)
    rows = []
    for key, row in shown.rows.items():
        first, kept = row.candidates[0], [each for each in row.candidates if each.kept]
        slots = list(dict.fromkeys(first.triple[::2]))
        ends = [
            {
                "near": near.get(slot, min(drawn)),
                "label": None if slot in drawn else concepts.get(slot, "?"),
            }
            for slot in slots
        ]
        role, _, value = visible(first.label).partition(" ")
        words = [concepts.get(slot, "") for slot in slots]
        if row.kind == "attribute":
            ends.append({"near": ends[0]["near"], "label": value})
            words = [short_label(each, first) for each in row.candidates]
        rows.append(
            {
                "key": visible(key),
                "name": visible(row.name),
                "isDisputed": row.disputed,
                "isRuled": row.is_ruled,
                "cells": [_cell(row, parser, kept) for parser in parsers],
                "mayBeNone": row.kind != "root",
                "isNone": not kept,
                "why": [_why(row, each, weights, parsers) for each in row.candidates],
                "ends": ends,
                "role": role if row.kind in ("edge", "attribute") else None,
                "ghost": visible(row.name if row.kind == "node" else f"{first.label} ({row.name})"),
                "stems": [
                    w[:4] for word in words for w in _WORD.findall(without_sense(word).lower())[:1]
                ],
            }
        )
    return rows


def _cell(row: VoteRow, parser: str, kept: list[Proposal]) -> dict[str, Any] | None:
    if parser not in row.cells:
        return None
    own = [each for each in row.candidates if parser in each.voters]
    is_offered = bool(own) or row.kind != "root"
    return {"text": visible(row.cells[parser]), "isKept": own == kept, "isOffered": is_offered}


def _why(row: VoteRow, proposal: Proposal, weights: dict[str, float], parsers: list[str]) -> str:
    *others, last = sorted(proposal.voters, key=parsers.index)
    who = f"{', '.join(others)} and {last}" if others else last
    total = sum(weights.get(parser, 0) for parser in row.cells)
    share = f"{len(proposal.voters)} of {len(row.cells)}"
    if total:
        share = f"{sum(weights[voter] for voter in proposal.voters) / total:.0%} of the weight"
    chance = "" if proposal.probability is None else f" Probability {proposal.probability:.2f}."
    label = row.cells[last] if row.kind == "root" else short_label(proposal, row.candidates[0])
    fate = "Kept" if proposal.kept else "Left out"
    return visible(f"{label} \u2014 {who} ({share}).{chance} {fate}: {proposal.reason}.")


def _concepts(vote: Vote) -> dict[int, str]:
    instances = sorted(
        (t for t in vote.tally.voters if is_instance(t[1])), key=vote.kept.__contains__
    )
    return {slot: shown_label(unquoted(label[1:])) for slot, label, _ in instances}


def _nearest(vote: Vote, drawn: set[int]) -> dict[int, int]:
    """For each slot, the closest one that is drawn."""
    neighbours: dict[int, list[int]] = {}
    for source, _, target in vote.tally.voters:
        neighbours.setdefault(source, []).append(target)
        neighbours.setdefault(target, []).append(source)
    near, waiting = {slot: slot for slot in drawn}, deque(sorted(drawn))
    while waiting:
        slot = waiting.popleft()
        for other in neighbours.get(slot, ()):
            if other not in near:
                near[other] = near[slot]
                waiting.append(other)
    return near
