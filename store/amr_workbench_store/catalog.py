"""Corpora, their sentences and their systems."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from amr_workbench_store import schema

Kind = Literal["parser", "gold", "ensemble"]


class System(NamedTuple):
    id: int
    corpus_id: int
    name: str
    kind: Kind
    file: str
    digest: str
    writes_wiki: bool
    repaired: bool
    graphs: int
    unreadable: int


class Sentence(NamedTuple):
    id: int
    corpus_id: int
    position: int
    identifier: str | None
    text: str | None


def corpora(connection: Connection) -> dict[str, int]:
    """Ids by name, oldest first."""
    table = schema.corpus.c
    rows = connection.execute(select(table.name, table.id).order_by(table.id))
    return {row.name: row.id for row in rows}


def add_corpus(connection: Connection, name: str) -> int:
    return connection.execute(insert(schema.corpus).values(name=name)).lastrowid


def remove_corpus(connection: Connection, corpus: int) -> None:
    connection.execute(delete(schema.corpus).filter_by(id=corpus))


def systems(connection: Connection, corpus: int) -> list[System]:
    query = select(schema.system).filter_by(corpus_id=corpus).order_by(schema.system.c.id)
    return list(map(System._make, connection.execute(query)))


def add_system(connection: Connection, corpus: int, name: str, kind: Kind) -> int:
    """An empty system; `update_system` describes it once its graphs are in."""
    blank = System(0, corpus, name, kind, "", "", False, False, 0, 0)._asdict() | {"id": None}
    return connection.execute(insert(schema.system).values(blank)).lastrowid


def update_system(connection: Connection, system: int, **values: object) -> None:
    connection.execute(update(schema.system).filter_by(id=system).values(values))


def empty_system(connection: Connection, system: int) -> None:
    connection.execute(delete(schema.graph).filter_by(system_id=system))


def remove_system(connection: Connection, system: int) -> None:
    connection.execute(delete(schema.system).filter_by(id=system))


def sentence_count(connection: Connection, corpus: int) -> int:
    last = connection.scalar(
        select(func.max(schema.sentence.c.position)).filter_by(corpus_id=corpus)
    )
    return 0 if last is None else int(last) + 1


def sentences(connection: Connection, corpus: int, **equal: int) -> Iterator[Sentence]:
    """In order. `equal` narrows them down by `id` or `position`."""
    query = select(schema.sentence).filter_by(corpus_id=corpus, **equal)
    return map(Sentence._make, connection.execute(query.order_by(schema.sentence.c.position)))


def describe_sentences(
    connection: Connection, corpus: int, described: Iterable[tuple[str | None, str | None]]
) -> list[int]:
    """Takes an identifier and a text for every position, adding sentences as needed.

    Returns the ids by position.
    """
    known = list(sentences(connection, corpus))
    changed, added = [], []
    for position, (identifier, text) in enumerate(described):
        values = {"identifier": identifier, "text": text}
        if position >= len(known):
            added.append({"corpus_id": corpus, "position": position, **values})
        elif (identifier, text) != known[position][-2:]:
            changed.append({"key": known[position].id, **values})
    if changed:
        connection.execute(update(schema.sentence).filter_by(id=bindparam("key")), changed)
    if added:
        connection.execute(insert(schema.sentence), added)
    return [sentence.id for sentence in sentences(connection, corpus)]


def drop_unused_sentences(connection: Connection, corpus: int) -> None:
    """Those with no graph and no review. The others close up."""
    sentence = schema.sentence.c
    unused = [
        ~exists().where(t.c.sentence_id == sentence.id) for t in (schema.graph, schema.review)
    ]
    if connection.execute(
        delete(schema.sentence).where(sentence.corpus_id == corpus, *unused)
    ).rowcount:
        moves = [
            {"key": each.id, "position": at}
            for at, each in enumerate(sentences(connection, corpus))
        ]
        if moves:
            connection.execute(update(schema.sentence).filter_by(id=bindparam("key")), moves)
