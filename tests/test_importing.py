"""What an import may change, what it refuses, and what it leaves behind."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import permutations

import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

import amr_workbench as workbench
from amr_workbench_store import database, staging
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, entry, imitation_files
from tests.support.strategies import graphs

ELM = SAMPLE_PARSERS[4]
WORDS = ("one", "two", "again", "four", "again", "six", "seven", "eight")


def numbered(numbers, ids=True, text=True):
    return "".join(
        entry(
            f"(x / n{n})", **({"id": f"s{n}"} if ids else {}), **({"snt": WORDS[n]} if text else {})
        )
        for n in numbers
    )


def concepts(workspace, **choice):
    return [graph.concepts[0] for graph in workbench.read(workspace.export("c", **choice).text)]


def stored_graphs(workspace):
    with closing(sqlite3.connect(workspace.path)) as connection:
        return connection.execute("SELECT count(*) FROM graph").fetchone()[0]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return workbench.Workspace(tmp_path_factory.mktemp("shared") / "workspace.db")


@given(texts=st.lists(graphs(8), min_size=1, max_size=4))
def test_any_graph_comes_back_from_its_rows(shared, texts):
    texts = [text.replace(":mod v", ":mod~e.2 v").replace("Cat", "Cat~e.7") for text in texts]
    shared.import_files("c", {"p": texts}, replace=True)
    stored = [shared.graph("c", "p", number + 1) for number in range(len(texts))]
    assert list(map(workbench.from_networkx, stored)) == list(map(workbench.as_graph, texts))


def test_a_stored_graph_is_never_parsed_again(sample, monkeypatch):
    expected = workbench.ensemble(SAMPLE_PARSERS, train_gold=SAMPLE_GOLD).graphs
    monkeypatch.delattr(penman, "iterparse")
    sample.run("sample", train_on=["gold"])
    assert sample.view("sample", 24).merged.graph == expected[23]
    assert (
        sample.compare("sample", ensembles=True).systems[4].scores["smatch"].counts.matched == 522
    )
    assert sample.stats("sample").systems["elm"].graphs == 39
    assert sample.export("sample").text == workbench.write(expected)


@pytest.mark.parametrize("order", [*permutations(("gold", "named", "worded"))], ids=" ".join)
def test_the_order_of_imports_does_not_matter(order, workspace):
    files = {
        "gold": {"gold": numbered(range(8))},
        "named": {"inputs": {"named": numbered((6, 4, 1))}},
        "worded": {"inputs": {"worded": numbered((6, 4, 1), ids=False)}},
    }
    for name in order:
        workspace.import_files("c", **files[name])
    assert (workspace.describe("c").sentences, concepts(workspace)) == (8, ["n6", "n4", "n1"])
    assert [counts.matched for counts in workspace.run("c").scores.values()] == [6, 6]
    assert concepts(workspace, system="gold") == [f"n{n}" for n in range(8)]


def test_a_file_of_other_sentences_needs_consent_and_leaves_nothing_behind(workspace):
    workspace.import_files("c", dict.fromkeys("pq", numbered((0, 1, 2))))
    others = {"r": numbered((4, 5, 6, 7))}
    with pytest.raises(workbench.PairingError, match=r"only 1 of 3 .*--extend"):
        workspace.import_files("c", others)
    with pytest.raises(workbench.PairingError, match="only 1 of 3"):
        workspace.import_files("d", dict.fromkeys("pq", numbered((0, 1, 2))) | others)
    assert workspace.import_files("c", others, extend=True).sentences == 6
    run = workspace.run("c")
    before = workspace.export("c").text
    workspace.remove("c", "r")
    assert (workspace.describe("c").sentences, concepts(workspace)) == (3, ["n0", "n1", "n2"])
    assert workspace.search("c", "(x / *)", system=run.system).total == 3
    assert workspace.export("c", run=run.id).text == before


def test_a_corpus_can_be_extended_by_a_file_that_shares_nothing(workspace):
    workspace.import_files("c", {"p": numbered((0, 1))})
    with pytest.raises(workbench.PairingError, match="--extend"):
        workspace.import_files("c", {"q": numbered((5, 6, 7))})
    assert workspace.import_files("c", {"q": numbered((5, 6, 7))}, extend=True).sentences == 5
    assert workspace.import_files("c", {"r": numbered((7, 0, 5))}).sentences == 5


def as_json_lines(path):
    return "".join(
        json.dumps({"id": entry.metadata["id"], "amr": entry.body_text}) + "\n"
        for entry in workbench.read(path).entries
    )


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("slip", ["cut off", "alternative", "no ids", "cut in a sentence"])
def test_a_stray_entry_is_reported_and_adds_no_sentence(slip, is_first, workspace, tmp_path):
    path = tmp_path / "model.txt"
    if slip == "cut off":
        path.write_text(as_json_lines(SAMPLE_PARSERS[2]).partition("sample.35")[0])
    elif slip == "no ids":
        text = re.sub(r"# ::id .*\n", "", SAMPLE_PARSERS[2].read_text())
        path.write_text(text.replace("# ::snt The kettle", "(o / other)\n\n# ::snt The kettle"))
    elif slip == "cut in a sentence":
        text = re.sub(r"# ::id .*\n", "", SAMPLE_PARSERS[2].read_text())
        path.write_text(text.partition("way exports")[0])
    else:
        second = "Or alternatively:\n\n(o / other)\n\n# ::id sample.9\n"
        path.write_text(SAMPLE_PARSERS[2].read_text().replace("# ::id sample.9\n", second))
    files = [path, *SAMPLE_PARSERS[:2]] if is_first else [*SAMPLE_PARSERS[:2], path]
    imports = [workspace.import_files("c", [file]) for file in files]
    assert imports[-1].sentences == workspace.describe("c").sentences == 40
    made = workbench.ensemble(files)
    assert workspace.export("c").text == workbench.write(made.graphs)
    assert made.count == 40
    for problems in (made.problems, [each for done in imports for each in done.problems]):
        assert sum("pairs with nothing" in each.message for each in problems) == 1
        assert not any(each.message.endswith(" at") for each in problems)
    kept = workbench.read(workspace.export("c", system="model").text)
    assert list(kept) == list(workbench.read(path))


def test_new_sentences_are_named_and_repeated_ones_need_consent(workspace):
    entries = [each._replace(comments=each.comments[1:]) for each in workbench.read(ELM).entries]
    workspace.import_files("c", {"p": entries[:30]})
    [note] = workspace.import_files("c", {"q": entries[10:32]}).problems[-1:]
    assert note.message == "adds 2 sentences to the corpus"
    restarted = {"r": entries[:20] + entries[:32]}
    with pytest.raises(workbench.PairingError, match=r"add 20 sentences .* already.*--extend"):
        workspace.import_files("c", restarted)
    assert workspace.import_files("c", restarted, extend=True).sentences == 52


@pytest.mark.parametrize("as_gold", [False, True])
def test_graphs_of_other_sentences_are_refused_unless_the_user_insists(as_gold, workspace):
    strangers = [f"(x / thing{n} :mod (y / sort{n}))" for n in range(40)]
    given = {"gold": strangers} if as_gold else {"inputs": {"x": strangers}}
    # A system that is too small to judge by must not vouch for them.
    workspace.import_files("c", {"p": SAMPLE_PARSERS[0], "few": workbench.read(ELM)[:3]})
    with pytest.raises(workbench.PairingError, match=r"by chance.*--pair-by"):
        workspace.import_files("c", **given)
    with pytest.raises(workbench.PairingError, match=r"^x: .* by chance"):
        workspace.import_files("d", {"x": strangers, "p": SAMPLE_PARSERS[0], "q": ELM})
    [note] = workspace.import_files("c", **given, pair_by="position").problems
    assert "by chance" in note.message


ANSWERS = [
    "Sure!\n\n```\n(a / ant)\n```\n\n# Notes\n(b / bee) is possible too.",
    "I cannot parse that.",
    "(a / ant\n\n:mod (b / big))",
    "(a / ant",
    ":mod (b / big))",
    "",
    "<think>(a / ant)",
    "# ::id one\n(a / ant)\n\n# ::id two\n(b / bee)",
    '{"amr": 1}',
    "(a / ant)\n(b / bee)",
    "(c / cat)",
]


@given(answers=st.lists(st.sampled_from(ANSWERS), max_size=6), has_ids=st.booleans())
def test_a_system_exports_one_entry_for_each_that_it_has(shared, answers, has_ids):
    answers = [*answers, "(z / last)"]
    records = ({"amr": text} | ({"id": n} if has_ids else {}) for n, text in enumerate(answers))
    given = workbench.read("".join(f"{json.dumps(record)}\n" for record in records))
    shared.import_files("chat", {"p": given}, replace=True)
    text = shared.export("chat", system="p").text
    assert list(workbench.read(text)) == list(given)
    assert ("I cannot parse that." in text) == (ANSWERS[1] in answers)


def test_a_wrong_pairing_can_be_replaced(workspace):
    files = {"p": numbered((0, 1, 3), text=False), "q": numbered((3, 1, 0), text=False)}
    workspace.import_files("c", files, pair_by="position")
    wrong = workspace.run("c")
    workspace.import_files("c", gold=files["p"])
    assert [each.matched for each in workspace.run("c").scores.values()] == [6, 4]
    again = {"q": files["q"]}
    with pytest.raises(workbench.WorkbenchError, match="paired otherwise; use --replace"):
        workspace.import_files("c", again, pair_by="id")
    for action in ("paired anew", "unchanged"):
        assert (
            workspace.import_files("c", again, pair_by="id", replace=True).files[0].action == action
        )
    assert not any(run.is_current for run in workspace.describe("c").runs)
    assert workspace.run("c").agreement[0][1] == 1 > wrong.agreement[0][1]


def test_reviews_stay_with_their_sentences(workspace):
    workspace.import_files("c", {"p": numbered((0, 1, 3))})
    workspace.review("c", 2, "(r / reviewed)")
    workspace.import_files("c", {"p": numbered((1, 0))}, replace=True)
    assert workspace.view("c", 1).reviewed.concepts == ["reviewed"]
    workspace.remove("c", "p")
    workspace.import_files("c", dict.fromkeys("qr", numbered((3, 0, 1), ids=False)))
    assert concepts(workspace) == ["n3", "n0", "reviewed"]


def test_reviews_find_their_places_again_in_files_without_metadata(workspace):
    files = dict.fromkeys("pq", numbered((0, 1, 3), ids=False, text=False))
    workspace.import_files("c", files)
    workspace.run("c")
    workspace.review("c", 1, "(r / reviewed)")
    for name in files:
        workspace.remove("c", name)
    workspace.import_files("c", files)
    assert concepts(workspace) == ["reviewed", "n1", "n3"]


def test_a_repair_is_marked_and_can_be_undone(workspace):
    workspace.import_files("c", [ELM], repair=True)
    marks = [
        g.metadata.get("repaired") for g in workbench.read(workspace.export("c", system="elm").text)
    ]
    assert marks == [None] * 23 + ['the graph lacks its last ")"'] + [None] * 16
    assert workspace.export("c", system="elm", original=True).text == workbench.write(ELM)
    assert workspace.import_files("c", [ELM]).files[0].action == "unchanged"
    [undone] = workspace.import_files("c", [ELM], replace=True).files
    assert (undone.action, undone.unreadable) == ("replaced", 1)
    assert workspace.export("c", system="elm").text == workbench.write(ELM)


def test_replacing_never_deletes_a_gold_of_another_name(sample):
    with pytest.raises(workbench.WorkbenchError, match="gold already, named gold"):
        sample.import_files("sample", gold=SAMPLE_PARSERS[0], name="truth", replace=True)
    sample.import_files("sample", gold=SAMPLE_PARSERS[0], name="gold", replace=True)
    assert sample.export("sample", system="gold").text == workbench.write(SAMPLE_PARSERS[0])


def test_others_can_write_during_an_import_and_see_none_of_it(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    monkeypatch.setattr(staging, "_VALUES_A_WRITE", 10_000)
    seen = []

    def meanwhile(done, total):
        sample.review("sample", 1, "(a / b)")
        sample.remove("sample", run=sample.run("sample", method="select").id)
        seen.append(sample.corpora())

    files = imitation_files(tmp_path, 1_000)
    assert sample.import_files("c", files, progress=meanwhile).sentences == 1_000
    assert len(seen) > 3
    assert all(corpora == ["sample"] for corpora in seen)
    assert stored_graphs(sample) == 7 * 40 + 3_000


def test_parsers_can_be_imported_into_one_corpus_at_once(workspace):
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda path: workspace.import_files("c", [path]), SAMPLE_PARSERS))
    assert (workspace.describe("c").sentences, len(workspace.describe("c").parsers)) == (40, 5)


def test_removing_gives_the_space_back(sample, tmp_path):
    before = sample.path.stat().st_size
    sample.import_files("c", imitation_files(tmp_path, 1_000))
    assert sample.path.stat().st_size > 5 * before
    sample.remove("c")
    assert sample.path.stat().st_size < 1.2 * before
