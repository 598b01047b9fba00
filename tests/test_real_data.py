"""Counts and scores on real parser outputs, against independent figures."""

import json
from statistics import fmean

import pytest

import amr_workbench as workbench
from amr_workbench.graph.checks import find_flaws
from amr_workbench.graph.rules import CHECKS
from amr_workbench.options import METHODS
from tests.support.data import DATA, counts, needs_data

pytestmark = needs_data

GOLD = [DATA / "gold" / "little-prince-3.0.txt", DATA / "gold" / "bio-test.txt"]
SETS = {
    "prince200": ("bart", "t5", "llm"),
    "prince143": ("amrbart", "camr-prince", "camr-wsj"),
    "bio179": ("structbart", "elit", "gpt4"),
}


def listed(path):
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []


def load(folder, names=None):
    parsers = {
        name: workbench.read(DATA / folder / f"{name}.amr") for name in names or SETS[folder]
    }
    return parsers, workbench.read(DATA / folder / "gold.amr")


def points(graphs, gold):
    return 100 * workbench.score(graphs, gold, pair_by="position").f1


@pytest.mark.parametrize("case", listed(DATA.parent / "cases.json"), ids=lambda case: case["name"])
def test_case(case, tmp_path):
    files = [tmp_path / name for name in ("predicted", "reference")]
    for file in files:
        file.write_bytes(case[file.name].encode())
    result = workbench.score(*files)
    assert result.proven == result.pairs
    if "counts" in case:
        assert (list(counts(result)), result.problems) == (case["counts"], [])
    else:
        assert [problem.line for problem in result.problems] == [case["line"]]
        assert sum(graph is not None for graph in workbench.read(files[0])) == case["good_graphs"]


@pytest.mark.parametrize("case", listed(DATA.parent / "inputs.json"), ids=lambda case: case["name"])
def test_input(case, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in case["files"].items():
        (tmp_path / name).write_bytes(text.encode())
    *_, last = [cli(*command.split()) for command in case["commands"]]
    if "counts" in case:
        assert [last.json[side] for side in ("matched", "predicted", "reference")] == case["counts"]
    else:
        assert (last.status, case["error"] in last.err) == (1, True)


@pytest.mark.parametrize("case", listed(DATA / "expected.json"), ids=lambda case: case["predicted"])
def test_exact_counts(case):
    result = workbench.score(DATA / case["predicted"], DATA / case["reference"])
    assert (list(counts(result)), result.proven) == (case["counts"], result.pairs)


def test_unrelated_graphs_are_proven():
    graphs = workbench.read(GOLD[1])
    result = workbench.score(graphs[1:], graphs[:-1], pair_by="position")
    assert (counts(result), result.proven) == ((8272, 24729, 24713), 499)


@pytest.mark.parametrize("path", GOLD, ids=lambda path: path.stem)
def test_gold_survives_writing_and_networkx(path):
    graphs = list(workbench.read(path, strict=True))
    assert list(workbench.read(workbench.write(graphs))) == graphs
    assert [workbench.from_networkx(workbench.to_networkx(graph)) for graph in graphs] == graphs


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("path", GOLD, ids=lambda path: path.stem)
def test_gold_survives_an_ensemble_of_copies(path, method):
    gold = workbench.read(path)
    for merged, graph in zip(
        workbench.ensemble([gold] * 3, method=method).graphs, gold, strict=True
    ):
        assert merged.with_comments(merged.comments[: len(graph.comments)]) == graph
        assert all(
            line.startswith("# ::ensemble-") for line in merged.comments[len(graph.comments) :]
        )


@pytest.mark.parametrize("path", GOLD, ids=lambda path: path.stem)
def test_no_check_flags_over_a_twentieth_of_gold(path):
    result = workbench.check([path])
    assert set(result.flagged[path.stem]) <= set(CHECKS)
    assert max(result.flagged[path.stem].values()) <= 0.05 * result.graphs[path.stem]


@pytest.mark.parametrize(("solver", "margin"), [("exact", 0.3), ("hill-climbing", 0.6)])
@pytest.mark.parametrize(
    ("folder", "published"), [("prince200", 78.3), ("prince143", 64.2), ("bio179", 57)]
)
def test_graphene_matches_its_authors_code(folder, published, solver, margin):
    parsers, gold = load(folder)
    merged = workbench.ensemble(parsers, method="graphene", solver=solver)
    assert points(merged.graphs, gold) >= published - margin


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("prince200/bart.amr", [82.31, 54.55, 71.70, None]),
        ("prince143/amrbart.amr", [84.44, 84.85, 61.54, 72.73]),
        ("bio179/structbart.amr", [69.06, 38.81, 63.04, 0.0]),
    ],
)
def test_bags_equal_those_of_amr_evaluation(file, expected):
    path = DATA / file
    fine = workbench.score(path, path.with_name("gold.amr"), convention="damonte", fine=True).fine
    bags = [fine[name] for name in ("concepts", "named_entities", "negations", "wikification")]
    assert [None if bag.is_absent else round(100 * bag.f1, 2) for bag in bags] == expected


@pytest.mark.parametrize(
    ("folder", "names", "blind", "trained"),
    [
        ("prince200", None, 79, -0.2),
        ("prince143", None, 74, -0.2),
        ("bio179", None, 58.6, 2.5),
        ("pmb4", ("amparser", "t5", "udboxer"), 90.5, 0),
    ],
)
def test_consensus_accuracy(folder, names, blind, trained):
    parsers, gold = load(folder, names)
    scores = {name: points(graphs, gold) for name, graphs in parsers.items()}
    assert points(workbench.ensemble(parsers).graphs, gold) >= blind
    informed = workbench.ensemble(parsers, scores={n: round(s) for n, s in scores.items()})
    assert points(informed.graphs, gold) >= max(scores.values()) - 0.2
    if gold[0].id:
        best_on_the_rest = max(points(graphs[30:], gold[30:]) for graphs in parsers.values())
        learned = workbench.ensemble(parsers, train_gold=gold[:30])
        assert points(learned.graphs[30:], gold[30:]) >= best_on_the_rest + trained


@pytest.mark.parametrize(
    ("folder", "names"),
    [("ewt1722", ("amrbart", "bart", "spring", "t5")), ("bio179", SETS["bio179"])],
)
def test_consensus_has_fewer_flawed_graphs_than_any_input(folder, names):
    def flawed(graphs):
        return sum(bool(find_flaws(graph)) for graph in graphs if graph)

    parsers = [workbench.read(DATA / folder / f"{name}.amr") for name in names]
    result = workbench.ensemble(parsers)
    assert flawed(result.graphs) < min(map(flawed, parsers)) / 2
    assert all(each.winner.is_proven for each in result.sentences)


@pytest.mark.parametrize("folder", SETS)
def test_a_shifted_file_changes_nothing(folder):
    parsers, _ = load(folder)
    first = list(parsers[SETS[folder][1]])
    spoilt = workbench.ensemble(parsers | {"x": [*first[1:], first[0]]}, pair_by="position")
    assert spoilt.graphs == workbench.ensemble(parsers, pair_by="position").graphs


def test_sentences_with_one_parser_are_not_the_most_confident():
    parsers, gold = load("bio179", ("structbart", "gpt4"))
    sentences = workbench.ensemble(parsers).sentences
    alone = [at for at, each in enumerate(sentences) if len(each.panel.voters) == 1]
    told = fmean(sentences[at].confidence for at in alone)
    real = fmean(workbench.score_pair(sentences[at].graph, gold[at]).f1 for at in alone)
    assert (len(alone), abs(told - real) < 0.05) == (62, True)


def files(folder):
    return [DATA / folder / f"{name}.amr" for name in SETS[folder]]


def test_a_run_on_real_parsers_means_what_the_files_do(workspace):
    workspace.import_files("c", gold=GOLD[0])
    for path in files("prince200"):
        workspace.import_files("c", [path])
    gold = workbench.read(DATA / "prince200" / "gold.amr")
    assert (workspace.export("c").graphs, workspace.describe("c").sentences) == (200, 1_562)
    workspace.run("c", method="pivot", parsers=["llm", "bart", "t5"])
    assert points(workspace.export("c").text, gold) == pytest.approx(83.18, abs=0.005)
    workspace.run("c", scores={"bart": 75, "t5": 75, "llm": 85})
    before = workspace.export("c").text
    workspace.rename("c", "llm", "renamed")
    credited = before.replace("parsers bart, llm, t5", "parsers bart, renamed, t5")
    assert workspace.export("c").text == credited
    assert points(before, gold) > 84.7


def test_a_chance_overlap_of_real_files_is_refused(workspace):
    workspace.import_files("c", files("prince143"))
    with pytest.raises(workbench.PairingError, match=r"only 1 of 143 sentences.*--extend"):
        workspace.import_files("c", {"other": workbench.read(GOLD[0])[:145]})


def test_a_repaired_parser_keeps_its_own_score(workspace):
    workspace.import_files("c", files("bio179"), DATA / "bio179" / "gold.amr")
    assert round(100 * workspace.run("c", repair=True).scores["gpt4"].f1, 2) == 29.11
