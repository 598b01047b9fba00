"""Corpora, sentences, systems, graphs, runs and reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "corpus",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_corpus"),
        sa.UniqueConstraint("name", name="uq_corpus_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sentence",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("identifier", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpus.id"], name="fk_sentence_corpus_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sentence"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sentence_corpus_id", "sentence", ["corpus_id", "position"])
    op.create_table(
        "system",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("writes_wiki", sa.Boolean(), nullable=False),
        sa.Column("repaired", sa.Boolean(), nullable=False),
        sa.Column("graphs", sa.Integer(), nullable=False),
        sa.Column("unreadable", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpus.id"], name="fk_system_corpus_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_system"),
        sa.UniqueConstraint("corpus_id", "name", name="uq_system_corpus_id_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "graph",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("system_id", sa.Integer(), nullable=False),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("comments", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("body_line", sa.Integer(), nullable=False),
        sa.Column("original", sa.Text(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("attributes", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["sentence_id"], ["sentence.id"], name="fk_graph_sentence_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["system_id"], ["system.id"], name="fk_graph_system_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_graph"),
        sa.UniqueConstraint("system_id", "sentence_id", name="uq_graph_system_id_sentence_id"),
    )
    op.create_index("ix_graph_sentence_id", "graph", ["sentence_id"])
    op.create_table(
        "review",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("created", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sentence_id"], ["sentence.id"], name="fk_review_sentence_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_review"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_review_sentence_id", "review", ["sentence_id"])
    op.create_table(
        "run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("system_id", sa.Integer(), nullable=False),
        sa.Column("created", sa.Text(), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["system_id"], ["system.id"], name="fk_run_system_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_run"),
        sa.UniqueConstraint("system_id", name="uq_run_system_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "edge",
        sa.Column("graph_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("source", sa.Integer(), nullable=False),
        sa.Column("target", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("role_key", sa.Text(), nullable=False),
        sa.Column("written", sa.Text(), nullable=False),
        sa.Column("declares", sa.Boolean(), nullable=False),
        sa.Column("marker", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["graph_id"], ["graph.id"], name="fk_edge_graph_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("graph_id", "number", name="pk_edge"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_edge_role_key", "edge", ["role_key", "graph_id", "source", "target"])
    op.create_table(
        "node",
        sa.Column("graph_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("label_key", sa.Text(), nullable=False),
        sa.Column("marker", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["graph_id"], ["graph.id"], name="fk_node_graph_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("graph_id", "number", name="pk_node"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_node_label_key", "node", ["label_key", "graph_id", "number"])
    op.create_table(
        "result",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("agreement", sa.Float(), nullable=True),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.Column("doubt", sa.Float(), nullable=True),
        sa.Column("f1", sa.Float(), nullable=True),
        sa.Column("gain", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(
            ["run_id"], ["run.id"], name="fk_result_run_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sentence_id"], ["sentence.id"], name="fk_result_sentence_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "sentence_id", name="pk_result"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_result_sentence_id", "result", ["sentence_id"])
