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
    text,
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
# A sentence without one is outside the corpus: only a run holds it, or a file's stray entry.
sentence = Table(
    "sentence",
    metadata,
    _key(),
    _part_of("corpus"),
    Column("position", Integer),
    Column("identifier", Text),
    Column("text", Text),
    Index(None, "corpus_id", "position"),
    sqlite_autoincrement=True,
)

# The graphs that a system had at one time, each with its sentence. An edition never changes, and
# lives as long as a system or a run names it. `digest` is of its text, and `pairing` of its
# entries' sentences.
edition = Table(
    "edition",
    metadata,
    _key(),
    _part_of("corpus"),
    Column("file", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("writes_wiki", Boolean, nullable=False),
    Column("repaired", Boolean, nullable=False),
    Column("unreadable", Integer, nullable=False),
    Column("graphs", Integer, nullable=False),
    Column("pairing", Text, nullable=False),
    sqlite_autoincrement=True,
)

# A parser, the gold, or the output of a run. One that `is_pinned` keeps its pairing when other
# files arrive. One without an edition was removed, and stays to lend its name to runs and reviews.
system = Table(
    "system",
    metadata,
    _key(),
    _part_of("corpus"),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("is_pinned", Boolean, nullable=False),
    Column("edition_id", Integer, ForeignKey("edition.id")),
    Index(None, "corpus_id", "name", unique=True, sqlite_where=text("edition_id NOT NULL")),
    sqlite_autoincrement=True,
)

# A graph never changes. `text` is as its file had it, and null for the output of a run. One with
# a `fault` was unreadable as written, and has nodes only if it was repaired.
graph = Table(
    "graph",
    metadata,
    _key(),
    Column("has_nodes", Boolean, nullable=False),
    Column("line", Integer, nullable=False),
    Column("body_line", Integer, nullable=False),
    Column("fault_line", Integer),
    Column("fault", Text),
    Column("comments", Text, nullable=False),
    Column("text", Text),
    # Lists the ids without reading the texts.
    Index(None, "id"),
    sqlite_autoincrement=True,
)

# A graph is part of the workspace once an entry names it. `place` is its order in its edition.
entry = Table(
    "entry",
    metadata,
    _part_of("edition", primary_key=True),
    Column("place", Integer, primary_key=True),
    _part_of("sentence", index=True),
    _part_of("graph", index=True),
    sqlite_with_rowid=False,
)

# Nodes with a concept are numbered from 0 up, and constants from -1 down. Here and in edges, a
# `spelling` is empty where it equals the key.
node = Table(
    "node",
    metadata,
    _part_of("graph", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("label_key", Text, nullable=False),
    Column("spelling", Text, nullable=False),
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
    Column("role_key", Text, nullable=False),
    Column("spelling", Text, nullable=False),
    Column("declares", Boolean, nullable=False),
    Column("marker", Text, nullable=False),
    Index(None, "role_key", "graph_id", "source", "target"),
    sqlite_with_rowid=False,
)

# A run never changes. `inputs` is a digest of all that it read, and `version` that of its method.
# In the JSON, a parser goes by the id of its system.
run = Table(
    "run",
    metadata,
    _key(),
    _part_of("system", unique=True),
    Column("created", Text, nullable=False),
    Column("inputs", Text, nullable=False),
    Column("recipe", JSON, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("learned", JSON, nullable=False),
    Column("version", Integer, nullable=False),
    sqlite_autoincrement=True,
)

# The edition of each system that a run read. `kind` is what the system was at the time.
run_input = Table(
    "run_input",
    metadata,
    _part_of("run", primary_key=True),
    _part_of("system", primary_key=True),
    Column("kind", Text, nullable=False),
    Column("edition_id", Integer, ForeignKey("edition.id"), nullable=False),
    sqlite_with_rowid=False,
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

# The items of a sentence's vote that are most worth asking about, from `nth` 0 on.
question = Table(
    "question",
    metadata,
    _part_of("run", primary_key=True),
    Column("worth", Float, primary_key=True),
    Column("sentence_id", Integer, primary_key=True),
    Column("nth", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# The log of reviews and rulings. A review's `body` is Penman, and a ruling's is JSON. `label` says
# in words what was decided, and the name of the system `system_id` follows it. What is undone
# stays, so that it can be redone, until the sentence gets a new decision.
decision = Table(
    "decision",
    metadata,
    _key(),
    _part_of("sentence", index=True),
    Column("kind", Text, nullable=False),
    Column("author", Text),
    Column("created", Text, nullable=False),
    Column("note", Text),
    Column("label", Text, nullable=False),
    Column("system_id", Integer, ForeignKey("system.id", ondelete="SET NULL")),
    Column("is_undone", Boolean, nullable=False),
    # Rises with each undo in the workspace.
    Column("undo_order", Integer),
    Column("replaced_by", Integer, ForeignKey("decision.id", ondelete="SET NULL"), index=True),
    # Last, so that the columns before it can be read without it.
    Column("body", Text, nullable=False),
    sqlite_autoincrement=True,
)
