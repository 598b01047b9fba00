"""The log of what users decided about sentences. It outlives every run and every parser."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from amr_workbench_store import catalog, schema
from amr_workbench_store.times import now

Kind = Literal["ruling", "review"]


class Decision(NamedTuple):
    """One entry of the log. `schema.decision` explains the fields.

    `parser` is the present name of the system that the decision names, if it names one.
    """

    id: int
    sentence_id: int
    kind: Kind
    author: str | None
    created: str
    note: str | None
    label: str
    parser: str | None
    body: str
    is_undone: bool
    replaced_by: int | None

    @property
    def words(self) -> str:
        """What was decided, such as "chose bart"."""
        return f"{self.label} {self.parser}" if self.parser else self.label


class NewDecision(NamedTuple):
    kind: Kind
    author: str | None
    note: str | None
    label: str
    system_id: int | None
    body: str


_LOG, _LATER = schema.decision.c, schema.decision.alias("later").c
# A decision stands until it is undone, or replaced by one that is not undone. The workspace's
# `History` says the same of one sentence's log.
STANDS = ~_LOG.is_undone & ~exists().where(_LATER.id == _LOG.replaced_by, ~_LATER.is_undone)


def add(connection: Connection, sentence: int, new: NewDecision, replaces: Iterable[int]) -> None:
    """What was undone on this sentence can then no longer be redone."""
    connection.execute(delete(schema.decision).filter_by(sentence_id=sentence, is_undone=True))
    values = new._asdict() | {"sentence_id": sentence, "created": now(), "is_undone": False}
    key = connection.execute(insert(schema.decision).values(values)).lastrowid
    connection.execute(update(schema.decision).where(_LOG.id.in_(replaces)).values(replaced_by=key))


def set_undone(connection: Connection, key: int, is_undone: bool) -> None:
    values: dict[str, object] = {"is_undone": is_undone}
    if is_undone:
        values["undo_order"] = 1 + (connection.scalar(select(func.max(_LOG.undo_order))) or 0)
    connection.execute(update(schema.decision).filter_by(id=key).values(values))


def of_sentence(connection: Connection, corpus: int, sentence: int) -> list[Decision]:
    """Oldest first, those that were undone or replaced included."""
    return _decisions(connection, corpus, _LOG.sentence_id == sentence)


def standing(connection: Connection, corpus: int, kind: Kind) -> list[Decision]:
    """Oldest first."""
    return _decisions(connection, corpus, _stands_in(corpus, kind))


def standing_ids(connection: Connection, corpus: int, kind: Kind) -> list[int]:
    """Oldest first."""
    query = select(_LOG.id).where(_stands_in(corpus, kind)).order_by(_LOG.id)
    return list(connection.scalars(query))


def decided_sentences(connection: Connection, corpus: int) -> set[int]:
    return set(connection.scalars(select(_LOG.sentence_id).where(_is_in(corpus), STANDS)))


def last(connection: Connection, corpus: int, *, redo: bool) -> Decision | None:
    """The latest that is not undone; or for a `redo`, the one undone last, if that is later."""
    is_present = _is_in(corpus, schema.sentence.c.position.is_not(None))
    key = connection.scalar(select(func.max(_LOG.id)).where(is_present, ~_LOG.is_undone))
    if redo:
        undone = select(_LOG.id).where(is_present, _LOG.is_undone)
        undone_last = connection.scalar(undone.order_by(_LOG.undo_order.desc(), _LOG.id).limit(1))
        key = undone_last if (undone_last or 0) > (key or 0) else None
    return _decisions(connection, corpus, _LOG.id == key)[0] if key else None


def _is_in(corpus: int, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    sentence = schema.sentence.c
    return exists().where(
        sentence.id == _LOG.sentence_id, sentence.corpus_id == corpus, *conditions
    )


def _stands_in(corpus: int, kind: Kind) -> ColumnElement[bool]:
    return (_LOG.kind == kind) & _is_in(corpus) & STANDS


def _decisions(connection: Connection, corpus: int, which: ColumnElement[bool]) -> list[Decision]:
    rows = connection.execute(select(schema.decision).where(which).order_by(_LOG.id)).all()
    names = catalog.names(connection, corpus) if any(row.system_id for row in rows) else {}
    found = []
    for row in rows:
        fields = row._asdict()
        del fields["undo_order"]
        found.append(Decision(parser=names.get(fields.pop("system_id")), **fields))
    return found
