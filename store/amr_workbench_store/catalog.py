"""Corpora, their sentences, their systems, and the editions that hold each system's graphs."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from amr_workbench_store import schema
from amr_workbench_store.graphs import insert_rows, next_id

Kind = Literal["parser", "gold", "ensemble"]


class Contents(NamedTuple):
    """What is known of an edition's graphs before they are stored. A run's output has no file."""

    file: str = ""
    digest: str = ""
    writes_wiki: bool = False
    repaired: bool = False
    unreadable: int = 0


class System(NamedTuple):
    """A system with one of its editions, which the fields from `edition` on describe."""

    id: int
    name: str
    kind: Kind
    is_pinned: bool = False
    edition: int | None = None
    file: str = ""
    digest: str = ""
    writes_wiki: bool = False
    repaired: bool = False
    unreadable: int = 0
    graphs: int = 0
    pairing: str = ""

    @property
    def contents(self) -> Contents:
        return Contents(self.file, self.digest, self.writes_wiki, self.repaired, self.unreadable)

    def has_graphs_of(self, other: "System") -> bool:
        """Whether both have the same graphs for the same sentences, in whichever editions."""
        ours = (self.digest, self.repaired, self.pairing)
        return ours == (other.digest, other.repaired, other.pairing)


# As `System` has them.
EDITION_COLUMNS = [column for column in schema.edition.c if column.name != "corpus_id"]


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
    """Those that have not been removed, each with today's edition. Oldest first."""
    system = schema.system.c
    query = (
        select(system.id, system.name, system.kind, system.is_pinned, *EDITION_COLUMNS)
        .join_from(schema.system, schema.edition)
        .where(system.corpus_id == corpus)
        .order_by(system.id)
    )
    return list(map(System._make, connection.execute(query)))


def names(connection: Connection, corpus: int) -> dict[int, str]:
    """By id, what to call each system that the corpus has ever had.

    A removed one keeps its last name, and is marked only where another has that name too.
    """
    rows = connection.execute(select(schema.system).filter_by(corpus_id=corpus)).all()
    bearers = Counter(row.name for row in rows)
    found = {}
    for row in rows:
        is_mistakable = row.edition_id is None and bearers[row.name] > 1
        found[row.id] = f"{row.name} (removed)" if is_mistakable else row.name
    return found


def add_system(connection: Connection, corpus: int, name: str, kind: Kind) -> int:
    """A system without graphs. `add_edition` gives it some."""
    values = {"corpus_id": corpus, "name": name, "kind": kind, "is_pinned": False}
    return connection.execute(insert(schema.system).values(values)).lastrowid


def update_system(connection: Connection, system: int, **values: object) -> None:
    connection.execute(update(schema.system).filter_by(id=system).values(values))


def remove_system(connection: Connection, system: System) -> None:
    """Removing the output of a run removes the run. The next sweep deletes what nothing needs."""
    if system.kind == "ensemble":
        # The name of a run never changes, so a review that credits it can spell it out.
        label = schema.decision.c.label + f" {system.name}"
        connection.execute(
            update(schema.decision).filter_by(system_id=system.id).values(label=label)
        )
        connection.execute(delete(schema.system).filter_by(id=system.id))
    else:
        update_system(connection, system.id, edition_id=None)


def add_edition(
    connection: Connection, corpus: int, system: int, contents: Contents, graphs: dict[int, int]
) -> None:
    """Gives a system new graphs: their ids by sentence id, in the system's own order."""
    pairing = hashlib.sha256(ascii(list(graphs)).encode()).hexdigest()
    values = contents._asdict() | {"corpus_id": corpus, "graphs": len(graphs), "pairing": pairing}
    edition = connection.execute(insert(schema.edition).values(values)).lastrowid
    rows = [(edition, place, *ids) for place, ids in enumerate(graphs.items())]
    insert_rows(connection, schema.entry, rows)
    update_system(connection, system, edition_id=edition)


def entries(connection: Connection, edition: int | None) -> dict[int, int]:
    """Graph ids by sentence id, in the edition's own order."""
    entry = schema.entry.c
    query = select(entry.sentence_id, entry.graph_id).filter_by(edition_id=edition)
    return {row[0]: row[1] for row in connection.execute(query.order_by(entry.place))}


def entries_of_sentence(connection: Connection, sentence: int) -> dict[int | None, int]:
    """Graph ids by edition."""
    entry = schema.entry.c
    query = select(entry.edition_id, entry.graph_id).filter_by(sentence_id=sentence)
    return {row[0]: row[1] for row in connection.execute(query)}


def sentence_count(connection: Connection, corpus: int) -> int:
    last = connection.scalar(
        select(func.max(schema.sentence.c.position)).filter_by(corpus_id=corpus)
    )
    return 0 if last is None else int(last) + 1


def sentence_numbers(connection: Connection, corpus: int) -> dict[int, int]:
    """From 1, by id."""
    sentence = schema.sentence.c
    query = select(sentence.id, sentence.position + 1).filter_by(corpus_id=corpus)
    return {row[0]: row[1] for row in connection.execute(query) if row[1]}


def sentences(connection: Connection, corpus: int, **equal: int) -> list[Sentence]:
    """In order, after those that have left. `equal` narrows them down by `id` or `position`."""
    query = select(schema.sentence).filter_by(corpus_id=corpus, **equal)
    return list(map(Sentence._make, connection.execute(query.order_by(schema.sentence.c.position))))


class Wanted(NamedTuple):
    """A sentence as it should be. A new one has no `id`, and one outside the corpus no position."""

    id: int | None
    identifier: str | None
    text: str | None
    has_position: bool = True


def set_sentences(connection: Connection, corpus: int, wanted: Iterable[Wanted]) -> list[int]:
    """Takes them in order, and returns their ids. All other sentences leave the corpus."""
    known = {each.id: each for each in sentences(connection, corpus)}
    fresh, positions = count(next_id(connection, schema.sentence)), count()
    rows = []
    for key, identifier, text, has_position in wanted:
        position = next(positions) if has_position else None
        rows.append(Sentence._make((key or next(fresh), corpus, position, identifier, text)))
    ids = [row.id for row in rows]
    changed = [row._asdict() for row in rows if known.get(row.id, row) != row]
    changed += [known[key]._asdict() | {"position": None} for key in known.keys() - ids]
    if changed:
        connection.exec_driver_sql(
            "UPDATE sentence SET position = :position, identifier = :identifier, text = :text "
            "WHERE id = :id",
            changed,
        )
    insert_rows(connection, schema.sentence, [row for row in rows if row.id not in known])
    return ids
