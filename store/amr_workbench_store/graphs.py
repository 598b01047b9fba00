"""MultiDiGraphs as node and edge rows, with their source text beside them."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection, Table, func, select

from amr_workbench_store import schema

if TYPE_CHECKING:
    from networkx import MultiDiGraph


class SourceText(NamedTuple):
    line: int
    comments: str
    body: str
    body_line: int
    original: str | None = None
    problem: str | None = None


class GraphRows(NamedTuple):
    """A graph ready to insert. Making these needs no database, so that workers can do it."""

    source: SourceText
    attributes: str | None
    nodes: list[tuple[Any, ...]]
    edges: list[tuple[Any, ...]]


def rows_of(graph: "MultiDiGraph | None", source: SourceText) -> GraphRows:
    if graph is None:
        return GraphRows(source, None, [], [])
    nodes: list[tuple[Any, ...]] = []
    numbers, concepts = {}, 0
    for name, data in graph.nodes(data=True):
        if "concept" in data:
            number, label, key = concepts, data["concept"], data["concept_key"]
            concepts += 1
        else:
            number, label, key = concepts - len(nodes) - 1, data["constant"], data["constant_key"]
        numbers[name] = number
        nodes.append((number, name, label, key, data["marker"]))
    edges = [
        (
            e["order"],
            numbers[start],
            numbers[end],
            e["role"],
            e["role_key"],
            e["written"],
            e["declares"],
            e["marker"],
        )
        for start, neighbours in graph.adjacency()
        for end, parallel in neighbours.items()
        for e in parallel.values()
    ]
    return GraphRows(source, json.dumps(graph.graph), sorted(nodes), sorted(edges))


def add_graphs(
    connection: Connection, system: int, graphs: Sequence[tuple[int, GraphRows]]
) -> None:
    """Each graph comes with the id of its sentence."""
    first = 1 + (connection.scalar(select(func.max(schema.graph.c.id))) or 0)
    numbered = list(enumerate(graphs, first))
    heads = [(id_, system, sentence, *g.source, g.attributes) for id_, (sentence, g) in numbered]
    insert_rows(connection, schema.graph, heads)
    insert_rows(connection, schema.node, [(id_, *n) for id_, (_, g) in numbered for n in g.nodes])
    insert_rows(connection, schema.edge, [(id_, *e) for id_, (_, g) in numbered for e in g.edges])


def insert_rows(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Tuples in the order of the table's columns, which spares a dictionary for each row."""
    if rows:
        connection.exec_driver_sql(str(table.insert().compile(connection)), rows)


def load_graph(connection: Connection, system: int, sentence: int) -> "MultiDiGraph | None":
    """None where the system has no readable graph for the sentence."""
    import networkx

    graph, node, edge = schema.graph.c, schema.node.c, schema.edge.c
    query = select(graph.id, graph.attributes).filter_by(system_id=system, sentence_id=sentence)
    head = connection.execute(query).first()
    if head is None or head.attributes is None:
        return None
    result = networkx.MultiDiGraph(**json.loads(head.attributes))
    names = {}
    in_order = (node.number < 0, func.abs(node.number))
    for row in connection.execute(
        select(schema.node).filter_by(graph_id=head.id).order_by(*in_order)
    ):
        kind, names[row.number] = "constant" if row.number < 0 else "concept", row.name
        result.add_node(
            row.name, **{kind: row.label, f"{kind}_key": row.label_key}, marker=row.marker
        )
    for row in connection.execute(
        select(schema.edge).filter_by(graph_id=head.id).order_by(edge.number)
    ):
        result.add_edge(
            names[row.source],
            names[row.target],
            role=row.role,
            role_key=row.role_key,
            written=row.written,
            order=row.number,
            declares=row.declares,
            marker=row.marker,
        )
    return result


def source_texts(
    connection: Connection, corpus: int, systems: Sequence[int], position: int | None = None
) -> Iterator[tuple[int, dict[int, SourceText]]]:
    """For each sentence in order, or the one at `position`: its id, and its texts by system."""
    sentence, graph = schema.sentence.c, schema.graph.c
    is_wanted = (graph.sentence_id == sentence.id) & graph.system_id.in_(systems)
    query = (
        select(sentence.id, graph.system_id, *(graph[name] for name in SourceText._fields))
        .outerjoin_from(schema.sentence, schema.graph, is_wanted)
        .where(sentence.corpus_id == corpus)
        .order_by(sentence.position)
    )
    if position is not None:
        query = query.where(sentence.position == position)
    for key, rows in groupby(connection.execute(query).yield_per(500), lambda row: row[0]):
        yield key, {row[1]: SourceText._make(row[2:]) for row in rows if row[1] is not None}
