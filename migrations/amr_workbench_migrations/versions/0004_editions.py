"""A system's graphs become an edition, which each run that read it keeps alive."""

import hashlib
import json
from typing import Any

from alembic import op

revision = "0004"
down_revision = "0003"

# A system's first edition has the system's id.
_STATEMENTS = """
CREATE TABLE edition (
    id INTEGER NOT NULL CONSTRAINT pk_edition PRIMARY KEY AUTOINCREMENT,
    corpus_id INTEGER NOT NULL,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    writes_wiki BOOLEAN NOT NULL,
    repaired BOOLEAN NOT NULL,
    unreadable INTEGER NOT NULL,
    graphs INTEGER NOT NULL,
    pairing TEXT NOT NULL,
    CONSTRAINT fk_edition_corpus_id FOREIGN KEY (corpus_id) REFERENCES corpus (id) ON DELETE CASCADE
);
INSERT INTO edition
    SELECT id, corpus_id, file, digest, writes_wiki, repaired, unreadable, graphs, pairing
    FROM system;

CREATE TABLE new_system (
    id INTEGER NOT NULL CONSTRAINT pk_system PRIMARY KEY AUTOINCREMENT,
    corpus_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    is_pinned BOOLEAN NOT NULL,
    edition_id INTEGER,
    CONSTRAINT fk_system_corpus_id FOREIGN KEY (corpus_id) REFERENCES corpus (id) ON DELETE CASCADE,
    CONSTRAINT fk_system_edition_id FOREIGN KEY (edition_id) REFERENCES edition (id)
);
INSERT INTO sqlite_sequence SELECT 'new_system', seq FROM sqlite_sequence WHERE name = 'system';
INSERT INTO new_system SELECT id, corpus_id, name, kind, is_pinned, id FROM system;

CREATE TABLE new_entry (
    edition_id INTEGER NOT NULL,
    place INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    graph_id INTEGER NOT NULL,
    CONSTRAINT pk_entry PRIMARY KEY (edition_id, place),
    CONSTRAINT fk_entry_edition_id FOREIGN KEY (edition_id)
        REFERENCES edition (id) ON DELETE CASCADE,
    CONSTRAINT fk_entry_sentence_id FOREIGN KEY (sentence_id)
        REFERENCES sentence (id) ON DELETE CASCADE,
    CONSTRAINT fk_entry_graph_id FOREIGN KEY (graph_id) REFERENCES graph (id) ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO new_entry SELECT system_id, place, sentence_id, graph_id FROM entry;

DROP TABLE entry;
DROP TABLE system;
ALTER TABLE new_entry RENAME TO entry;
ALTER TABLE new_system RENAME TO system;
CREATE UNIQUE INDEX ix_system_corpus_id ON system (corpus_id, name) WHERE edition_id NOT NULL;
CREATE INDEX ix_entry_sentence_id ON entry (sentence_id);
CREATE INDEX ix_entry_graph_id ON entry (graph_id);

CREATE TABLE run_input (
    run_id INTEGER NOT NULL,
    system_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    edition_id INTEGER NOT NULL,
    CONSTRAINT pk_run_input PRIMARY KEY (run_id, system_id),
    CONSTRAINT fk_run_input_run_id FOREIGN KEY (run_id) REFERENCES run (id) ON DELETE CASCADE,
    CONSTRAINT fk_run_input_system_id FOREIGN KEY (system_id)
        REFERENCES system (id) ON DELETE CASCADE,
    CONSTRAINT fk_run_input_edition_id FOREIGN KEY (edition_id) REFERENCES edition (id)
) WITHOUT ROWID
"""

_SYSTEMS = """
SELECT system.id, kind, digest, repaired, pairing,
       (SELECT coalesce(min(graph_id), 0) FROM entry WHERE edition_id = edition.id) AS first_graph
FROM system JOIN edition ON edition.id = edition_id WHERE system.corpus_id = ?"""


def upgrade() -> None:
    ask = op.get_bind().exec_driver_sql
    for statement in _STATEMENTS.split(";"):
        ask(statement)
    for (corpus,) in ask("SELECT id FROM corpus").all():
        systems = {system.id: system for system in ask(_SYSTEMS, (corpus,))}
        runs = "SELECT run.* FROM run JOIN system ON system.id = system_id WHERE corpus_id = ?"
        for run in ask(runs, (corpus,)).all():
            for system, kind in _intact_inputs(run, systems, corpus).items():
                ask("INSERT INTO run_input VALUES (?, ?, ?, ?)", (run.id, system, kind, system))


def _intact_inputs(run: Any, systems: dict[int, Any], corpus: int) -> dict[int, str]:
    """The kind of each system that still has the graphs that this run read. Others are lost."""
    summary = json.loads(run.summary)
    parsers = [systems[int(key)] for key in summary["parsers"] if int(key) in systems]
    golds = [each for each in systems.values() if each.kind == "gold" and each not in parsers]
    kinds = {parser.id: "parser" for parser in parsers}
    if summary["scores"]:
        kinds |= {gold.id: "gold" for gold in golds}
    if run.inputs == _digest(parsers, golds, json.loads(run.recipe).get("train_on", []), corpus):
        return kinds
    # Graph ids only ever rise, so a file that was imported after the run has higher ones.
    first_merged = systems[run.system_id].first_graph
    return {key: kind for key, kind in kinds.items() if systems[key].first_graph < first_merged}


def _digest(parsers: list[Any], golds: list[Any], train_on: list[str], corpus: int) -> str:
    """What `run.inputs` holds if nothing that the run read has changed."""

    def described(systems: list[Any]) -> list[tuple[int, str, bool, str]]:
        return [(each.id, each.digest, bool(each.repaired), each.pairing) for each in systems]

    def standing(table: str, group: str) -> list[int]:
        query = f"""SELECT max(d.id) FROM {table} d JOIN sentence s ON s.id = sentence_id
                    WHERE corpus_id = ? AND NOT is_undone GROUP BY {group} ORDER BY 1"""
        return list(op.get_bind().exec_driver_sql(query, (corpus,)).scalars())

    read: list[object] = [described(parsers), described(golds)]
    read.append(standing("review", "sentence_id") if "reviews" in train_on else [])
    if "rulings" in train_on:
        read.append(standing("ruling", "d.id"))
    return hashlib.sha256(ascii(tuple(read)).encode()).hexdigest()
