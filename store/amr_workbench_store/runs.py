"""Ensemble runs, and their figures for each sentence."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, insert, select

from amr_workbench_store import schema
from amr_workbench_store.catalog import EDITION_COLUMNS, System
from amr_workbench_store.decisions import STANDS
from amr_workbench_store.graphs import insert_rows
from amr_workbench_store.times import now

# What sentences can be listed by. With a minus, the highest come first.
SORTABLE = ("number", "id", "text", "reviewed", "agreement", "confidence", "doubt", "f1", "gain")
QUEUE = "-doubt"


class Run(NamedTuple):
    """Its graphs are those of the system `system_id`."""

    id: int
    system_id: int
    created: str
    inputs: str
    version: int
    recipe: dict[str, Any]
    summary: dict[str, Any]


class Result(NamedTuple):
    agreement: float | None
    confidence: float | None
    doubt: float | None
    f1: float | None
    gain: float | None


class Listed(NamedTuple):
    id: int
    position: int
    identifier: str | None
    text: str | None
    is_reviewed: bool
    result: Result


def add_run(connection: Connection, system: int, **values: object) -> int:
    statement = insert(schema.run).values(system_id=system, created=now(), **values)
    return connection.execute(statement).lastrowid


def add_inputs(connection: Connection, run: int, systems: Iterable[System]) -> None:
    """Keeps these editions for as long as the run lives."""
    rows = [(run, system.id, system.kind, system.edition) for system in systems]
    insert_rows(connection, schema.run_input, rows)


def inputs(connection: Connection, corpus: int) -> dict[int, list[System]]:
    """By run, the systems that it read: under today's names, but otherwise as they were."""
    system, read = schema.system.c, schema.run_input.c
    query = (
        select(read.run_id, system.id, system.name, read.kind, system.is_pinned, *EDITION_COLUMNS)
        .join_from(schema.run_input, schema.system)
        .join(schema.edition, schema.edition.c.id == read.edition_id)
        .where(system.corpus_id == corpus)
    )
    found: dict[int, list[System]] = {}
    for run, *fields in connection.execute(query):
        found.setdefault(run, []).append(System._make(fields))
    return found


def add_results(connection: Connection, run: int, results: dict[int, Result]) -> None:
    """`results` is by sentence id."""
    insert_rows(connection, schema.result, [(run, key, *each) for key, each in results.items()])


def results(connection: Connection, run: int) -> dict[int, Result]:
    rows = connection.execute(select(schema.result).filter_by(run_id=run))
    return {row.sentence_id: Result._make(row[2:]) for row in rows}


def runs(connection: Connection, corpus: int) -> list[Run]:
    """Oldest first."""
    query = (
        select(*(schema.run.c[name] for name in Run._fields))
        .join_from(schema.run, schema.system)
        .where(schema.system.c.corpus_id == corpus)
        .order_by(schema.run.c.id)
    )
    return list(map(Run._make, connection.execute(query)))


def learned_by(connection: Connection, run: int) -> dict[str, Any]:
    return dict(connection.execute(select(schema.run.c.learned).filter_by(id=run)).scalar_one())


def _is_reviewed() -> ColumnElement[bool]:
    """Of the sentence in the query round this condition."""
    log = schema.decision.c
    return exists().where(
        log.sentence_id == schema.sentence.c.id, log.kind == "review", ~log.is_undone
    )


def list_sentences(
    connection: Connection,
    corpus: int,
    run: int | None,
    containing: str,
    order: str,
    limit: int | None,
    offset: int,
) -> tuple[int, list[Listed]]:
    """How many sentences match, and a page of them. The order `QUEUE` omits reviewed ones."""
    sentence, result = schema.sentence.c, schema.result.c
    is_reviewed = _is_reviewed()
    conditions = [sentence.corpus_id == corpus, sentence.position.is_not(None)]
    if containing:
        both = (
            func.coalesce(sentence.identifier, "")
            .concat(" ")
            .concat(func.coalesce(sentence.text, ""))
        )
        conditions.append(func.instr(func.casefold(both), containing.casefold()) > 0)
    if order == QUEUE:
        conditions.append(~is_reviewed)
    figure = {
        "number": sentence.position,
        "id": sentence.identifier,
        "text": sentence.text,
        "reviewed": is_reviewed,
    }
    name = order.removeprefix("-")
    column = figure[name] if name in figure else result[name]
    # Sentences without the figure come last either way.
    keys = [column.is_(None), column.desc() if order[0] == "-" else column.asc()]
    if order == "number":
        keys = []
    in_run = (result.sentence_id == sentence.id) & (result.run_id == (run or 0))
    query = (
        select(sentence.id, sentence.position, sentence.identifier, sentence.text, is_reviewed)
        .add_columns(*(result[name] for name in Result._fields))
        .outerjoin_from(schema.sentence, schema.result, in_run)
        .where(*conditions)
        .order_by(*keys, sentence.position)
        .limit(limit)
        .offset(offset)
    )
    total = connection.execute(select(func.count()).where(*conditions)).scalar_one()
    rows = connection.execute(query)
    return total, [Listed._make((*row[:5], Result._make(row[5:]))) for row in rows]


def add_questions(connection: Connection, run: int, worths: dict[int, list[float]]) -> None:
    """`worths` is by sentence id, the highest first."""
    rows = [(run, w, key, nth) for key, own in worths.items() for nth, w in enumerate(own)]
    insert_rows(connection, schema.question, sorted(rows))


def open_questions(connection: Connection, run: int, limit: int) -> list[int]:
    """The positions of their sentences, best first. A ruling settles its sentence's next one."""
    question, sentence, log = schema.question.c, schema.sentence.c, schema.decision.c
    rulings = select(func.count()).where(
        log.sentence_id == sentence.id, log.kind == "ruling", STANDS
    )
    query = (
        select(sentence.position)
        .join_from(schema.question, schema.sentence, sentence.id == question.sentence_id)
        .where(question.run_id == run, sentence.position.is_not(None), ~_is_reviewed())
        .where(question.nth >= rulings.correlate(schema.sentence).scalar_subquery())
        .order_by(question.worth.desc(), question.sentence_id.desc())
        .limit(limit)
    )
    return list(connection.scalars(query))
