"""The workspace file: migrations, and files that must be refused."""

import gzip
import json
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import amr_workbench as workbench
import amr_workbench_migrations as migrations
from amr_workbench_store import database, schema
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, is_same_graph

DATABASES = Path(__file__).with_name("databases")
_REBUILDING_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{head}"

def upgrade():
    with op.batch_alter_table("corpus", recreate="always") as table:
        table.add_column(sa.Column("note", sa.Text))
    assert {succeeds}
"""


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def committed(revision, folder):
    path = folder / "old.db"
    path.write_bytes(gzip.decompress((DATABASES / f"{revision}.db.gz").read_bytes()))
    return path


def assert_is_whole(workspace):
    """Every committed database holds the corpus that databases/README.md describes."""
    info = workspace.describe("kept")
    assert (info.sentences, info.reviews, info.gold, len(info.parsers)) == (40, 1, "gold", 3)
    assert [(run.recipe.method, run.is_current) for run in info.runs] == [
        ("graphene", True),
        ("consensus", True),
    ]
    for name in [system.name for system in info.systems] + [run.system for run in info.runs]:
        for number, graph in enumerate(
            workbench.read(workspace.export("kept", system=name).text), 1
        ):
            stored = workspace.graph("kept", name, number)
            if graph is None or "ensemble-reviewed" not in graph.metadata:
                assert (stored and workbench.from_networkx(stored)) == graph
    assert (
        workspace.export("kept").text
        == gzip.decompress((DATABASES / "export.amr.gz").read_bytes()).decode()
    )
    assert workspace.view("kept", 3).model.trained_on > 0
    assert workspace.search("kept", "(h / hurt-* :ARG0 (i / i) :ARG1 i)").total == 3


@pytest.mark.parametrize("revision", migrations.revisions())
def test_every_revision_opens_whole(revision, tmp_path):
    assert_is_whole(workbench.Workspace(committed(revision, tmp_path)))


def test_the_revisions_build_the_schema(workspace):
    assert migrations.revisions()[-1] == migrations.HEAD
    engine = sqlalchemy.create_engine(f"sqlite:///{workspace.path}", poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.parametrize("succeeds", [True, False])
def test_an_upgrade_backs_up_first_and_loses_nothing(succeeds, tmp_path, monkeypatch):
    head, path = migrations.HEAD, committed(migrations.HEAD, tmp_path)
    location = shutil.copytree(migrations.LOCATION, tmp_path / "migrations")
    (location / "versions" / "next.py").write_text(
        _REBUILDING_REVISION.format(head=head, succeeds=succeeds)
    )
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "LOCATION", location)
        patch.setattr(migrations, "HEAD", "next")
        if succeeds:
            assert_is_whole(workbench.Workspace(path))
        else:
            with pytest.raises(AssertionError):
                workbench.Workspace(path)
    assert len(execute(path, "SELECT * FROM corpus")[0]) == 2 + succeeds
    assert_is_whole(workbench.Workspace(tmp_path / f"old.db.{head}.backup"))


@pytest.mark.parametrize("kind", ["newer", "foreign", "text", "damaged"])
def test_other_files_are_refused_untouched(kind, tmp_path, cli):
    path = committed(migrations.HEAD, tmp_path)
    if kind == "newer":
        execute(path, "UPDATE alembic_version SET version_num = '9999'")
    elif kind == "damaged":
        path.write_bytes(path.read_bytes()[:6_000])
    else:
        path.write_text("(a / b)\n" * 200 if kind == "text" else "")
        if kind == "foreign":
            execute(path, "CREATE TABLE recipes (name)")
    before = path.read_bytes()
    status, _, message = cli("run", "kept", "--db", path)
    cause = {"newer": "newer", "damaged": "damaged"}.get(kind, "not an AMR Workbench")
    assert (status, message.count("\n"), cause in message) == (1, 1, True)
    assert path.read_bytes() == before


def test_a_locked_workspace_can_be_read_and_says_why_it_cannot_be_written(sample, cli, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(sample.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert cli("list", "--db", sample.path, "--json").json["corpora"][0]["sentences"] == 40
        status, _, message = cli("remove", "sample", "--db", sample.path)
    assert (status, message.count("\n"), "another program" in message) == (1, 1, True)
    assert sample.corpora() == ["sample"]


@pytest.mark.parametrize("files", [1, 8])
def test_threads_can_create_workspaces_at_once(files, tmp_path):
    def create(number):
        workspace = workbench.Workspace(tmp_path / f"{number % files}.db")
        return workspace.import_files(f"c{number}", ["(a / b)"]).sentences

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(create, range(8))) == [1] * 8


def test_processes_can_create_one_workspace_at_once(launch, tmp_path):
    processes = [launch("list", "--db", tmp_path / "new.db") for _ in range(6)]
    assert [process.communicate()[1] for process in processes] == [""] * 6


def unpacked(name):
    return gzip.decompress((DATABASES / name).read_bytes()).decode()


@pytest.fixture
def used(tmp_path):
    return workbench.Workspace(committed("0001-used", tmp_path))


def test_a_much_used_workspace_keeps_every_graph(used):
    for corpus, exports in json.loads(unpacked("0001-used.exports.json.gz")).items():
        info = used.describe(corpus)
        assert [s.name for s in info.systems] + [r.system for r in info.runs] == list(exports)
        for name, text in exports.items():
            now = used.export(corpus, system=name).text
            now = now.replace("# ::repaired the graph is not valid Penman\n", "")
            # The parser elm was renamed oak after these runs, and is credited by that name.
            assert now == re.sub(r"(?m)(^# ::ensemble-p.*) elm\b", r"\1 oak", text)
            for number, graph in enumerate(workbench.read(now), 1):
                stored = used.graph(corpus, name, number)
                if graph is None or "ensemble-reviewed" not in graph.metadata:
                    assert (stored and workbench.from_networkx(stored)) == graph
    assert used.export("used", system="oak", original=True).text == workbench.write(
        SAMPLE_PARSERS[4]
    )
    assert used.view("forced", 2).graphs["q"].problem.startswith("line 5: the graph ")


def test_it_keeps_the_history_of_reviews(used):
    history = []
    while review := used.view("used", 5).review:
        history.append((review.words, used.view("used", 5).reviewed.concepts))
        used.undo_review("used", 5)
    assert history == [("edited", ["second~e.1"]), ("accepted", ["first"])]


def test_its_runs_keep_their_recipes_and_find_a_renamed_parser(used):
    everyone = "alder, birch, cedar, oak"
    runs = used.describe("used").runs
    assert [(run.id, run.is_current, run.description) for run in runs] == [
        (1, False, "pivot of alder, cedar, damson (removed); pivot damson (removed)"),
        (2, True, "consensus of alder, birch, cedar; a saved model"),
        (
            3,
            True,
            f"graphene of {everyone}; solver hill-climbing; seed 3; threshold 0.6; with repairs",
        ),
        (5, True, f"consensus of {everyone}; trained on a file of gold"),
        (6, True, f"consensus of {everyone}; threshold 0.5; trained on the reviews"),
        (7, True, f"consensus of {everyone}; known scores alder=94, birch=93, cedar=96, oak=91"),
    ]
    assert all(run.is_by_earlier_method for run in runs)
    trained = ["training gold"]
    assert [run.informed_by for run in runs] == [
        [],
        trained,
        [],
        trained,
        trained,
        ["known scores"],
    ]
    assert "run-7 (with known scores)" in used.compare("used").table()
    again = used.run("used", runs[2].recipe)
    assert (again.id, again.score) == (9, runs[2].score)


@pytest.fixture
def ruled(tmp_path):
    return workbench.Workspace(committed("0003-used", tmp_path))


def uncounted(text):
    """Rulings that a later one replaced used to be counted."""
    return re.sub(r"(?<=::ensemble-reviewed )\d+ rulings?", "rulings", text)


def test_rulings_and_what_was_undone_give_the_graphs_that_they_gave(ruled):
    exports = json.loads(unpacked("0003-used.exports.json.gz"))
    info = ruled.describe("ruled")
    assert [run.is_current for run in info.runs] == exports["current"] == [True] * 5
    for run in info.runs:
        text = ruled.export("ruled", run=run.id).text
        assert uncounted(text) == uncounted(exports["ruled"][run.system])
    for number in range(1, 41):
        ruled.undo("ruled", number, redo=True)
    assert exports["redone"] != exports["ruled"]["run-1"]
    assert uncounted(ruled.export("ruled", run=1).text) == uncounted(exports["redone"])


def test_upgraded_decisions_and_runs_no_longer_need_their_parsers(ruled):
    before = ruled.export("ruled", run=1).text
    ruled.rename("ruled", "birch", "beech")
    assert ruled.view("ruled", 3).review.words == "chose beech"
    ruled.rename("ruled", "beech", "birch")
    for name in ruled.describe("ruled").parsers:
        ruled.remove("ruled", name)
    assert ruled.export("ruled", run=1).text == before


def test_upgraded_rulings_hold_beside_new_ones_in_every_run(ruled):
    def kept_rulings(number, run):
        view = ruled.view("ruled", number, run=run)
        verdicts = view.vote.verdicts.items()
        broken = {each.ruling for t, each in verdicts if each.is_right != (t in view.vote.kept)}
        return {each.id: at not in broken for at, each in enumerate(view.history.rulings)}

    checked = 0
    for number in range(1, 13):
        for run in (2, 1, 3):
            view = ruled.view("ruled", number, run=run)
            if view.rulings and view.question and not view.review:
                before = kept_rulings(number, run)
                try:
                    ruled.rule("ruled", view, view.question, view.question.candidates[0].voters[0])
                except workbench.WorkbenchError as refusal:
                    assert "cannot hold beside" in str(refusal)
                    continue
                for other in (1, 2, 3):
                    after = kept_rulings(number, other)
                    assert all(holds for key, holds in after.items() if before.get(key, True))
                checked += 1
    assert checked > 5


def test_a_run_that_had_lost_its_inputs_keeps_its_graphs_under_its_rulings(ruled):
    exports = json.loads(unpacked("0003-used.exports.json.gz"))["changed"]
    [run] = ruled.describe("changed").runs
    assert run.parsers == ["alder (as it was)", "birch", "elm (removed)"]
    assert ruled.export("changed", run=run.id, reviews=False).text == exports["unruled"]
    now = workbench.read(ruled.export("changed", run=run.id).text)
    before = workbench.read(exports["before"])
    assert "capable-01" in now[9].concepts
    # There, the ruling led to an edge that only a deleted graph had.
    assert [n + 1 for n in range(40) if not is_same_graph(now[n], before[n])] == [6]
    assert "tuesday" not in now[5].concepts
    for number, graph in enumerate(now, 1):
        assert ruled.view("changed", number).graph.branches == graph.branches


def test_a_ruling_whose_graphs_were_all_deleted_claims_nothing(tmp_path):
    path = committed("0003-used", tmp_path)
    parsers = "SELECT id FROM system WHERE kind != 'ensemble' AND corpus_id = 2"
    execute(path, f"DELETE FROM entry WHERE system_id IN ({parsers})")
    execute(path, f"DELETE FROM system WHERE id IN ({parsers})")
    workspace = workbench.Workspace(path)
    [run] = workspace.describe("changed").runs
    graph = workbench.read(workspace.export("changed", run=run.id).text)[9]
    assert "ensemble-reviewed" not in graph.metadata
    assert workspace.view("changed", 10).graph.branches == graph.branches
    workspace.import_files("changed", {"other": workbench.synth(SAMPLE_GOLD, rate=1).graphs})
    [note] = workspace.view("changed", 10, workbench.Recipe()).notes
    assert 'the ruling "p / possible-01: capable-01" cannot apply' in note


def test_a_pairing_that_was_forced_survives_the_next_import(used):
    used.import_files("forced", {"r": "(a / ant)\n\n(b / bee)\n"})
    assert [used.view("forced", 1).graphs[name].text[:8] for name in "pqr"] == ["(a / ant"] * 3


@pytest.mark.parametrize("name", ["model-1", "model-1-scores"])
def test_a_model_of_format_1_trusts_whom_it_did(name):
    old = json.loads((DATABASES / f"{name}.json").read_text())
    result = workbench.ensemble(SAMPLE_PARSERS[:3], model=DATABASES / f"{name}.json")
    model = result.model
    assert (model.parsers, model.weights, model.threshold) == (
        old["parsers"],
        old["weights"],
        old["threshold"],
    )
    assert model.evidence == ["training gold" if old["trained_on"] else "known scores"]
    assert np.any(model.offsets) == bool(old["trained_on"])
    assert workbench.score(result.graphs, unpacked(f"{name}.amr.gz")).f1 > 0.985
