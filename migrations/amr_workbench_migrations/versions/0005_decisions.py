"""Reviews and rulings become one log, and each ruling keeps a graph that has its item."""

import hashlib
import json
import re
from collections import defaultdict
from typing import Any, NamedTuple

from alembic import op

revision = "0005"
down_revision = "0004"

_TABLE = """
CREATE TABLE decision (
    id INTEGER NOT NULL CONSTRAINT pk_decision PRIMARY KEY AUTOINCREMENT,
    sentence_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    author TEXT,
    created TEXT NOT NULL,
    note TEXT,
    label TEXT NOT NULL,
    system_id INTEGER,
    is_undone BOOLEAN NOT NULL,
    undo_order INTEGER,
    replaced_by INTEGER,
    body TEXT NOT NULL,
    CONSTRAINT fk_decision_sentence_id FOREIGN KEY (sentence_id)
        REFERENCES sentence (id) ON DELETE CASCADE,
    CONSTRAINT fk_decision_system_id FOREIGN KEY (system_id)
        REFERENCES system (id) ON DELETE SET NULL,
    CONSTRAINT fk_decision_replaced_by FOREIGN KEY (replaced_by)
        REFERENCES decision (id) ON DELETE SET NULL
)"""
# On each sentence, reviews were undone before rulings, so they come after them in the log.
_OLD_DECISIONS = """
SELECT 'ruling' AS kind, id, sentence_id, created, decision, body, is_undone FROM ruling
UNION ALL SELECT 'review', id, sentence_id, created, decision, body, is_undone FROM review
ORDER BY kind DESC, id"""
_NAMES_A_PARSER = re.compile(r"(chose|accepted \S+ with pivot) (.+)")
_CONSTANT = _NO_TWIN = -1


class _Graph(NamedTuple):
    """A parser's graph for one sentence. Rulings know it by its `digest`.

    `nodes` has the start of each node's text, such as "(w / want-01".
    """

    system: int
    name: str
    digest: str
    nodes: list[str]
    penman: str


def _ask(statement: str, *values: object) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def upgrade() -> None:
    _ask(_TABLE)
    op.create_index("ix_decision_sentence_id", "decision", ["sentence_id"])
    op.create_index("ix_decision_replaced_by", "decision", ["replaced_by"])
    old = _ask(_OLD_DECISIONS).all()
    logs, ids = defaultdict(list), defaultdict(list)
    for row in old:
        logs[row.sentence_id].append(row)
    # Across sentences, the new ids follow the clock.
    for key, row in enumerate(sorted(old, key=lambda row: row.created), 1):
        ids[row.sentence_id].append(key)
    for sentence, log in logs.items():
        _move(sentence, dict(zip(ids[sentence], log, strict=True)))
    _keep_runs_current()
    op.drop_table("review")
    op.drop_table("ruling")


def _move(sentence: int, log: dict[int, Any]) -> None:
    graphs = _graphs_of(sentence)
    for key, row in log.items():
        label, system, body = row.decision, None, row.body
        if row.kind == "ruling":
            body = _standing_alone(json.loads(body), graphs)
        else:
            label, system = _credited(row, graphs)
        successors = (later for later in log if later > key and _replaces(log[later], row))
        _ask(
            "INSERT INTO decision VALUES (?, ?, ?, NULL, ?, NULL, ?, ?, ?, NULL, ?, ?)",
            *(key, sentence, row.kind, row.created, label, system, row.is_undone),
            *(next(successors, None), body),
        )


def _replaces(later: Any, earlier: Any) -> bool:
    """A review replaces the one before it, and a ruling one whose triples it all settles again."""
    if later.kind != earlier.kind:
        return False
    if later.kind == "review":
        return True
    return bool(_settled(earlier)) and _settled(later) >= _settled(earlier)


def _settled(ruling: Any) -> set[tuple[object, ...]]:
    stored = json.loads(ruling.body)
    return set(map(tuple, stored["chosen"] + stored["rejected"]))


def _credited(review: Any, graphs: list[_Graph]) -> tuple[str, int | None]:
    """A review's label, and the system that it names. Words that no longer fit stay words."""
    if found := _NAMES_A_PARSER.fullmatch(review.decision):
        label, name = found.groups()
        for graph in graphs:
            is_its_graph = graph.penman.split() == review.body.split()
            if graph.name == name and (is_its_graph or label != "chose"):
                return label, graph.system
    return review.decision, None


def _standing_alone(ruling: dict[str, Any], graphs: list[_Graph]) -> str:
    """With the graph of a parser that had the item, if one is left."""
    by_digest = {graph.digest: graph for graph in graphs}
    _restore_concept(ruling, by_digest)
    kept = []
    anchors = [each for each in ruling["chosen"] or ruling["rejected"] if each[0] in by_digest]
    if anchors:
        digest, source, label, target = anchors[0]
        graph = by_digest[digest]
        # The rivals for a concept or a constant are on one node. Those for an edge or a root
        # may be on others, or run the other way.
        is_on_one_node = source == target and label != "^"
        alike = ruling["chosen"] + ruling["rejected"] if is_on_one_node else ruling["chosen"]
        twins: dict[str, list[int]] = {}
        for other, their_source, their_label, their_target in alike:
            if other != digest and (is_on_one_node or their_label == label):
                twins[other] = [_NO_TWIN] * len(graph.nodes)
                twins[other][source], twins[other][target] = their_source, their_target
        kept.append({"name": digest, "graph": graph.penman, "twins": twins})
    return json.dumps(ruling | {"graphs": kept, "overruled": None})


def _restore_concept(ruling: dict[str, Any], by_digest: dict[str, _Graph]) -> None:
    """Where the graph with the chosen concept was deleted, a rival's graph gets that concept."""
    rivals = [each for each in ruling["rejected"] if each[0] in by_digest]
    if not (ruling["chosen"] and rivals) or any(each[0] in by_digest for each in ruling["chosen"]):
        return
    (_, _, label, _), (digest, node, _, _) = ruling["chosen"][0], rivals[0]
    if re.fullmatch(r"/[\w.-]+", label):
        graph, name = by_digest[digest], _digest((digest, node, label))[:16]
        restored = f"{graph.nodes[node].partition(' ')[0]} / {label[1:]}"
        penman = graph.penman.replace(graph.nodes[node], restored, 1)
        by_digest[name] = graph._replace(digest=name, penman=penman)
        ruling["chosen"].append([name, node, label, node])


def _graphs_of(sentence: int) -> list[_Graph]:
    query = """SELECT system.id, name, graph_id FROM entry JOIN system USING (edition_id)
               JOIN graph ON graph.id = graph_id
               WHERE sentence_id = ? AND has_nodes AND kind != 'ensemble'"""
    return [_read_graph(*row) for row in _ask(query, sentence).all()]


def _read_graph(system: int, name: str, graph: int) -> _Graph:
    nodes = _ask("SELECT * FROM node WHERE graph_id = ? ORDER BY number", graph).all()
    labels = {node.number: node.spelling or node.label_key for node in nodes}
    variables = [node.name for node in nodes if node.number >= 0]
    concepts = [labels[number] for number in range(len(variables))]
    starts = [f"({variable} / {labels[number]}" for number, variable in enumerate(variables)]
    branches, text, open_nodes = [], [starts[0]], [0]
    for edge in _ask("SELECT * FROM edge WHERE graph_id = ? ORDER BY number", graph).all():
        role, parent, child = edge.spelling or edge.role_key, edge.source, edge.target
        turns = role.partition("~")[0].lower().removeprefix(edge.role_key).count("-of")
        if child >= 0 and turns % 2:
            parent, child = child, parent
        while open_nodes and open_nodes[-1] != parent:
            open_nodes.pop()
            text.append(")")
        if child < 0:
            branches.append((parent, role, _CONSTANT, labels[child]))
            text.append(f" {role} {labels[child]}")
            continue
        branches.append((parent, role, child, ""))
        if edge.declares:
            open_nodes.append(child)
            text.append(f" {role} {starts[child]}")
        else:
            text.append(f" {role} {variables[child]}{edge.marker}")
    penman = "".join(text) + ")" * len(open_nodes)
    return _Graph(system, name, _digest((concepts, branches))[:16], starts, penman)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _keep_runs_current() -> None:
    """`run.inputs` covers the ids of the decisions that a run learned from, and those are new."""
    runs = "SELECT run.*, corpus_id FROM run JOIN system ON system.id = system_id"
    for run in _ask(runs).all():
        train_on = json.loads(run.recipe).get("train_on", [])
        graphs = _graphs_read(run)
        if run.inputs == _digest((*graphs, *_decisions_read(run.corpus_id, train_on, _OLD_IDS))):
            inputs = _digest((*graphs, *_decisions_read(run.corpus_id, train_on, _NEW_IDS)))
            _ask("UPDATE run SET inputs = ? WHERE id = ?", inputs, run.id)


def _graphs_read(run: Any) -> list[list[tuple[int, str, bool, str]]]:
    """Its parsers in order, and its gold."""
    query = "SELECT * FROM run_input JOIN edition ON edition.id = edition_id WHERE run_id = ?"
    read = {row.system_id: row for row in _ask(query, run.id)}
    parsers = [read[int(key)] for key in json.loads(run.summary)["parsers"] if int(key) in read]
    golds = [row for row in read.values() if row.kind == "gold"]
    return [
        [(row.system_id, row.digest, bool(row.repaired), row.pairing) for row in rows]
        for rows in (parsers, golds)
    ]


_IN_CORPUS = "NOT is_undone AND sentence_id IN (SELECT id FROM sentence WHERE corpus_id = ?)"
_STANDING = f"""SELECT id FROM decision WHERE {_IN_CORPUS}
    AND coalesce(replaced_by, 0) NOT IN (SELECT id FROM decision WHERE NOT is_undone)"""
_OLD_IDS = {
    "reviews": f"SELECT max(id) FROM review WHERE {_IN_CORPUS} GROUP BY sentence_id",
    "rulings": f"SELECT id FROM ruling WHERE {_IN_CORPUS}",
}
_NEW_IDS = {
    "reviews": f"{_STANDING} AND kind = 'review'",
    "rulings": f"{_STANDING} AND kind = 'ruling'",
}


def _decisions_read(corpus: int, train_on: list[str], queries: dict[str, str]) -> list[list[int]]:
    def ids(kind: str) -> list[int]:
        return sorted(_ask(queries[kind], corpus).scalars())

    reviews = ids("reviews") if "reviews" in train_on else []
    return [reviews, ids("rulings")] if "rulings" in train_on else [reviews]
