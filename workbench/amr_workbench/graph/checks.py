"""Named checks for graphs that can be read but are ill-formed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from amr_workbench.graph.amr import CONSTANT, Amr
from amr_workbench.graph.labels import CORE_ROLE, normalise, remembered, turn_round, unmarked

CHECKS = {
    "repeated-core-role": "a node has one :ARGn twice",
    "repeated-role": "a node has one :opN, :sntN, :name, :wiki or part of a date twice",
    "op-gap": "a node's :opN roles skip a number",
    "empty-name": "a name has no parts",
    "constant-for-node": "a constant or an undeclared variable stands where a node belongs",
    "node-for-constant": "a number, string or sign stands as a concept",
    "cycle": "the edges form a directed cycle",
}

_SINGLE_ROLE = re.compile(r":(?:op[0-9]+|snt[0-9]+|name|wiki|year|month|day)")
_OP = re.compile(r":op([0-9]{1,9})")
_LITERAL = re.compile(r'".*"|[-+]|[-+]?[0-9][0-9.,]*')
_LIKE_A_VARIABLE = re.compile(r"[a-z]{1,2}[0-9]+|[a-z]")
# A sentence that starts with "And" has only a second operand.
_CONJUNCTIONS = ("and", "or")


class Flaw(NamedTuple):
    """`branches` are those that make up the flaw, by their place in the graph.

    `missing_role` is a role that would mend it, if the node had it.
    """

    check: str
    variable: str
    message: str
    branches: tuple[int, ...]
    missing_role: str | None


@remembered
def is_single_role(role: str) -> bool:
    """Whether a node may have this normalised role only once."""
    return bool(CORE_ROLE.fullmatch(role) or _SINGLE_ROLE.fullmatch(role))


def find_flaws(graph: Amr) -> list[Flaw]:
    # For each node and role, the distinct values, each with a branch that states it.
    values: defaultdict[tuple[int, str], dict[int | str, int]] = defaultdict(dict)
    for at, (parent, written, child, token) in enumerate(graph.branches):
        if child == CONSTANT:
            values[parent, normalise(written)][normalise(token)] = at
        else:
            role, inverted = turn_round(normalise(written))
            values[child if inverted else parent, role][parent if inverted else child] = at
    return [
        Flaw(
            check, graph.variables[node], f"{_describe(graph, node)} {message}", tuple(at), missing
        )
        for finder in (_repeats, _operands, _misplaced, _cycle)
        for check, node, message, at, missing in finder(graph, values)
    ]


_Values = dict[tuple[int, str], dict[int | str, int]]
_Findings = Iterator[tuple[str, int, str, list[int], str | None]]


def _describe(graph: Amr, node: int) -> str:
    return f"{graph.variables[node]} / {unmarked(graph.concepts[node])}"


def _repeats(graph: Amr, values: _Values) -> _Findings:
    for (node, role), found in values.items():
        if len(found) > 1 and is_single_role(role):
            check = "repeated-core-role" if CORE_ROLE.fullmatch(role) else "repeated-role"
            shown = role.replace(":arg", ":ARG")
            yield check, node, f"has {len(found)} values for {shown}", list(found.values()), None


def _operands(graph: Amr, values: _Values) -> _Findings:
    operands: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
    for (node, role), found in values.items():
        if role.startswith(":op") and (op := _OP.fullmatch(role)):
            operands[node][int(op[1])] = list(found.values())
    for node, numbered in operands.items():
        opens_sentence = min(numbered) == 2 and normalise(graph.concepts[node]) in _CONJUNCTIONS
        for before, number in pairwise([int(opens_sentence), *sorted(numbered)]):
            if number > before + 1:
                missing = f":op{number - 1}"
                yield "op-gap", node, f"has :op{number} but no {missing}", numbered[number], missing
    for (_, role), found in values.items():
        if role == ":name":
            for name, at in found.items():
                if isinstance(name, int) and name not in operands:
                    yield "empty-name", name, "is a name without :op parts", [at], ":op1"


def _misplaced(graph: Amr, values: _Values) -> _Findings:
    for at, (parent, written, child, token) in enumerate(graph.branches):
        if child == CONSTANT:
            role, value = normalise(written), unmarked(token)
            takes_node = role == ":name" or (
                CORE_ROLE.match(role) and not _LITERAL.fullmatch(value)
            )
            is_name_part = normalise(graph.concepts[parent]) == "name"
            if takes_node or (_LIKE_A_VARIABLE.fullmatch(value) and not is_name_part):
                message = f"has the constant {value} under {unmarked(written)}"
                yield "constant-for-node", parent, message, [at], None
    for node, concept in enumerate(graph.concepts):
        if not concept[0].isalpha() and _LITERAL.fullmatch(unmarked(concept)):
            around = [at for at, (p, _, c, _) in enumerate(graph.branches) if node in (p, c)]
            yield "node-for-constant", node, "has a constant for its concept", around, None


def _cycle(graph: Amr, values: _Values) -> _Findings:
    edges = {
        (source, target): at
        for (source, _), found in values.items()
        for target, at in found.items()
        if isinstance(target, int)
    }
    if sum(branch[2] != CONSTANT for branch in graph.branches) < len(graph.variables):
        return
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for source, target in edges:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError as error:
        nodes = error.args[1]
        path = " \u2192 ".join(graph.variables[node] for node in nodes)
        branches = [edges[edge] for edge in pairwise(nodes)]
        yield "cycle", nodes[0], f"lies on the cycle {path}", branches, None
