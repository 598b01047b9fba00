"""The tables, as the newest revision leaves them."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _key() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _part_of(table: str, **options: bool) -> Column[int]:
    owner = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(f"{table}_id", Integer, owner, nullable=False, **options)  # type: ignore[arg-type]


corpus = Table(
    "corpus",
    metadata,
    _key(),
    Column("name", Text, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

# A sentence's id never changes and is never used again. Positions count from 0 without gaps.
sentence = Table(
    "sentence",
    metadata,
    _key(),
    _part_of("corpus"),
    Column("position", Integer, nullable=False),
    Column("identifier", Text),
    Column("text", Text),
    Index(None, "corpus_id", "position"),
    sqlite_autoincrement=True,
)

# A parser, the gold, or the output of a run.
system = Table(
    "system",
    metadata,
    _key(),
    _part_of("corpus"),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("file", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("writes_wiki", Boolean, nullable=False),
    Column("repaired", Boolean, nullable=False),
    Column("graphs", Integer, nullable=False),
    Column("unreadable", Integer, nullable=False),
    UniqueConstraint("corpus_id", "name"),
    sqlite_autoincrement=True,
)

# `body` is the graph's text, and `original` the text before a repair. An unreadable entry has a
# `problem`, and no attributes, nodes or edges.
graph = Table(
    "graph",
    metadata,
    _key(),
    _part_of("system"),
    _part_of("sentence", index=True),
    Column("line", Integer, nullable=False),
    Column("comments", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("body_line", Integer, nullable=False),
    Column("original", Text),
    Column("problem", Text),
    Column("attributes", Text),
    UniqueConstraint("system_id", "sentence_id"),
)

# Nodes with a concept are numbered from 0 up, and constants from -1 down.
node = Table(
    "node",
    metadata,
    _part_of("graph", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("label_key", Text, nullable=False),
    Column("marker", Text, nullable=False),
    Index(None, "label_key", "graph_id", "number"),
    sqlite_with_rowid=False,
)

edge = Table(
    "edge",
    metadata,
    _part_of("graph", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("source", Integer, nullable=False),
    Column("target", Integer, nullable=False),
    Column("role", Text, nullable=False),
    Column("role_key", Text, nullable=False),
    Column("written", Text, nullable=False),
    Column("declares", Boolean, nullable=False),
    Column("marker", Text, nullable=False),
    Index(None, "role_key", "graph_id", "source", "target"),
    sqlite_with_rowid=False,
)

# `inputs` is a digest of everything that the run read.
run = Table(
    "run",
    metadata,
    _key(),
    _part_of("system", unique=True),
    Column("created", Text, nullable=False),
    Column("inputs", Text, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("plan", JSON, nullable=False),
    sqlite_autoincrement=True,
)

result = Table(
    "result",
    metadata,
    _part_of("run", primary_key=True),
    _part_of("sentence", primary_key=True, index=True),
    Column("agreement", Float),
    Column("confidence", Float),
    Column("doubt", Float),
    Column("f1", Float),
    Column("gain", Float),
    sqlite_with_rowid=False,
)

# A sentence's latest review holds; undoing it uncovers the one before.
review = Table(
    "review",
    metadata,
    _key(),
    _part_of("sentence", index=True),
    Column("created", Text, nullable=False),
    Column("decision", Text, nullable=False),
    Column("body", Text, nullable=False),
    sqlite_autoincrement=True,
)
