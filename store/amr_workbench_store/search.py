"""Finds the graphs that contain a pattern, by joins over the indexed node and edge rows.

A pattern is a connected MultiDiGraph whose `concept_key`, `constant_key` and `role_key` values may
hold `*`. Its nodes match distinct nodes, and its parallel edges match distinct roles.
"""

import json
import re
import sqlite3
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, count
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from amr_workbench_store.database import StoreError
from amr_workbench_store.graphs import integers

if TYPE_CHECKING:
    from networkx import MultiDiGraph

# Millions of steps of SQLite's virtual machine that one search may take: some ten seconds.
MAX_MILLION_STEPS = 500
# Labels are counted up to here, to find the rarest. It is where the search starts.
_COMMON = 40_000
_ANY = ("*", ":*")


class Hit(NamedTuple):
    """`nodes` names the graph's node for each of the pattern's."""

    edition: int
    position: int
    identifier: str | None
    text: str | None
    nodes: dict[Hashable, str]


def find(
    connection: Connection,
    pattern: "MultiDiGraph",
    editions: Sequence[int],
    without: Sequence[int] = (),
    limit: int | None = None,
) -> tuple[int, list[Hit]]:
    """How many graphs match, and the first of them.

    A match in one of the editions `without` rules out its sentence.
    """
    query = _Query(connection, pattern)
    conditions = [
        f"g.edition_id IN ({integers(editions)})",
        "position NOT NULL",
        *query.shortlist,
        f"EXISTS ({query.select('1', 'g')})",
    ]
    if without:
        conditions.append(
            f"""NOT EXISTS (SELECT 1 FROM entry h WHERE h.sentence_id = g.sentence_id
                AND h.edition_id IN ({integers(without)}) AND EXISTS ({query.select("1", "h")}))"""
        )
    names = ", ".join(
        f"(SELECT name FROM node WHERE graph_id = g.graph_id AND number = {number})"
        for number in query.numbers.values()
    )
    statement = f"""
        WITH found AS (
            SELECT graph_id, edition_id, position, identifier, text,
                   (SELECT id FROM system WHERE edition_id = g.edition_id) AS rank FROM entry g
            CROSS JOIN sentence s ON s.id = g.sentence_id WHERE {" AND ".join(conditions)})
        SELECT (SELECT count(*) FROM found), edition_id, position, identifier, text,
               ({query.select(f"json_array({names})", "g")} LIMIT 1)
        FROM (SELECT * FROM found ORDER BY position, rank LIMIT :limit) g
        ORDER BY position, rank"""
    with _step_limit(connection):
        values = query.values | {"limit": -1 if limit is None else limit}
        rows = connection.exec_driver_sql(statement, values).all()
    hits = [
        Hit._make((*row[1:-1], dict(zip(query.numbers, json.loads(row[-1]), strict=True))))
        for row in rows
    ]
    return (rows[0][0] if rows else 0), hits


def occurrences(
    connection: Connection, pattern: "MultiDiGraph", graph: int
) -> set[tuple[str, ...]]:
    """Of all matches in one graph: each node's name, and each edge's ends and role."""
    query = _Query(connection, pattern)
    name = "(SELECT name FROM node WHERE graph_id = g.graph_id AND number = {})".format
    parts = [name(number) for number in query.numbers.values()]
    parts += [f"{name(f'{e}.source')}, {name(f'{e}.target')}, {e}.role_key" for e in query.edges]
    listed = ", ".join(f"json_array({part})" for part in parts)
    source = "(SELECT :graph AS graph_id) g CROSS JOIN"
    statement = f"{query.select(listed, 'g', source)} LIMIT {_COMMON}"
    with _step_limit(connection):
        rows = connection.exec_driver_sql(statement, query.values | {"graph": graph}).all()
    return {tuple(json.loads(part)) for part in {part for row in rows for part in row}}


@contextmanager
def _step_limit(connection: Connection) -> Iterator[None]:
    driver: Any = connection.connection.driver_connection
    millions = count()
    driver.set_progress_handler(lambda: next(millions) > MAX_MILLION_STEPS, 1_000_000)
    try:
        yield
    except OperationalError as error:
        if getattr(error.orig, "sqlite_errorcode", 0) != sqlite3.SQLITE_INTERRUPT:
            raise
        if next(millions) <= MAX_MILLION_STEPS:
            raise KeyboardInterrupt from None  # The handler swallowed it.
        raise StoreError(
            "the pattern can match in too many ways; name more of its labels"
        ) from None
    finally:
        driver.set_progress_handler(None, 0)


class _Query:
    """Joins in a fixed order: from the rarest label outwards. Labels are only ever bound values."""

    def __init__(self, connection: Connection, pattern: "MultiDiGraph") -> None:
        self._connection, self._pattern = connection, pattern
        self.values: dict[str, object] = {}
        self.numbers: dict[Hashable, str] = {}
        self._tables: list[tuple[str, str]] = []
        self._conditions: list[str] = []
        self._labels = {
            node: data.get("concept_key", data.get("constant_key"))
            for node, data in pattern.nodes(data=True)
        }
        edges = list(pattern.edges(data="role_key"))
        node_counts = {
            node: self._count("node", "label_key", key) for node, key in self._labels.items()
        }
        edge_counts = {edge: self._count("edge", "role_key", edge[2]) for edge in edges}
        rarest = min(node_counts, key=node_counts.__getitem__)
        counted = [(node_counts[rarest], "node", "label_key", self._labels[rarest])]
        counted += [(found, "edge", "role_key", edge[2]) for edge, found in edge_counts.items()]
        fewest, table, column, label = min(counted)
        shortlist = (
            f"g.graph_id IN (SELECT graph_id FROM {table} WHERE {self._test(column, label)})"
        )
        self.shortlist = [shortlist] if fewest < _COMMON else []

        if not edges or (table == "node" and label not in _ANY):
            self._bind(rarest, None)
        placed: list[tuple[tuple[Hashable, ...], str]] = []
        while edges:
            edge = min(
                edges,
                key=lambda e: (
                    -sum(end in self.numbers for end in e[:2]),
                    min(edge_counts[e], node_counts[e[0]], node_counts[e[1]]),
                    e[2] in _ANY,
                ),
            )
            edges.remove(edge)
            alias = self._join("edge", "role_key", edge[2])
            self._conditions += [
                f"{alias}.role_key <> {other}.role_key"
                for ends, other in placed
                if ends == edge[:2]
            ]
            placed.append((edge[:2], alias))
            self._bind(edge[0], f"{alias}.source")
            self._bind(edge[1], f"{alias}.target")
        self._conditions += [f"{a} <> {b}" for a, b in combinations(self.numbers.values(), 2)]

    @property
    def edges(self) -> list[str]:
        return [alias for table, alias in self._tables if table == "edge"]

    def select(self, what: str, graph: str, source: str = "") -> str:
        tables = " CROSS JOIN ".join(f"{table} {alias}" for table, alias in self._tables)
        in_graph = [f"{alias}.graph_id = {graph}.graph_id" for _, alias in self._tables]
        conditions = " AND ".join(in_graph + self._conditions)
        return f"SELECT {what} FROM {source} {tables} WHERE {conditions}"

    def _test(self, column: str, label: str, *, indexed: bool = True) -> str:
        name = f"v{len(self.values)}"
        if "*" not in label:
            self.values[name] = label
            return f"{column} = :{name}"
        self.values[name] = re.sub(r"[?[]", r"[\g<0>]", label)
        return f"{'' if indexed else '+'}{column} GLOB :{name}"

    def _count(self, table: str, column: str, label: str) -> int:
        if label.removeprefix(":").startswith("*"):
            return _COMMON + 1
        rows = f"SELECT 1 FROM {table} WHERE {self._test(column, label)} LIMIT {_COMMON}"
        return int(
            self._connection.exec_driver_sql(
                f"SELECT count(*) FROM ({rows})", self.values
            ).scalar_one()
        )

    def _join(self, table: str, column: str, label: str) -> str:
        alias = f"t{len(self._tables)}"
        self._tables.append((table, alias))
        if label not in _ANY:
            self._conditions.append(self._test(f"{alias}.{column}", label, indexed=False))
        return alias

    def _bind(self, node: Hashable, number: str | None) -> None:
        """Ties a pattern node to a column that holds node numbers."""
        if node in self.numbers:
            self._conditions.append(f"{number} = {self.numbers[node]}")
            return
        if number is None or self._labels[node] != "*":
            row = f"{self._join('node', 'label_key', self._labels[node])}.number"
            self._conditions += [f"{row} = {number}"] if number else []
            number = number or row
        self.numbers[node] = number
        self._conditions.append(
            f"+{number} {'<' if 'constant' in self._pattern.nodes[node] else '>='} 0"
        )
