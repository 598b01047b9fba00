"""A run means the same as its files would, stays what it was, and says what it owes to gold."""

import pickle
from dataclasses import FrozenInstanceError

import pytest

import amr_workbench as workbench
from amr_workbench.ensembles.consensus import fitting
from amr_workbench.ensembles.methods import PROCEDURES
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, counts, one_line

FILES = {path.stem: path for path in SAMPLE_PARSERS}
THREE = {name: FILES[name] for name in ("alder", "birch", "elm")}
SCORES = {"alder": 70, "birch": 70, "elm": 90}
GOLD = workbench.read(SAMPLE_GOLD)


@pytest.fixture
def three(workspace):
    workspace.import_files("c", THREE, SAMPLE_GOLD)
    return workspace


@pytest.fixture(scope="module")
def model():
    return workbench.ensemble(THREE, train_gold=GOLD[:20]).model


def bodies(graphs):
    return list(map(one_line, workbench.read(graphs)))


def standings(league):
    return {system.name: system for system in league.systems}


def test_a_recipe_cannot_be_changed():
    scores = dict(SCORES)
    recipe = workbench.Recipe(parsers=list(SCORES), scores=scores)
    scores["elm"] = 1
    with pytest.raises(FrozenInstanceError):
        recipe.method = "pivot"
    with pytest.raises(TypeError):
        recipe.scores["elm"] = 1
    assert recipe.scores == SCORES
    assert {recipe, pickle.loads(pickle.dumps(recipe))} == {recipe}


@pytest.mark.parametrize("kind", ["scores", "pivot", "parsers", "model"])
def test_names_are_only_labels(kind, three, model):
    options = {
        "scores": {"scores": SCORES},
        "pivot": {"method": "pivot", "pivot": "elm"},
        "parsers": {"method": "graphene", "parsers": ["elm", "alder"]},
        "model": {"model": model},
    }[kind]
    three.run("c", **options)
    before = three.export("c").text
    for old, new in (("elm", "oak"), ("alder", "elm")):
        three.rename("c", old, new)
    renamed = {"elm": FILES["alder"], "birch": FILES["birch"], "oak": FILES["elm"]}
    expected = workbench.ensemble(renamed, recipe=three.describe("c").latest_run.recipe).graphs
    assert three.export("c").text == workbench.write(expected)
    assert (bodies(expected), len(three.describe("c").runs)) == (bodies(before), 1)
    assert [one_line(three.view("c", n).merged.graph) for n in range(1, 41)] == bodies(before)
    # Other gold makes the run out of date, so that it is made again under the new names.
    three.import_files("c", gold=GOLD[:30], replace=True)
    again = three.export("c")
    assert (again.system, bodies(again.text)) == ("run-2", bodies(before))


@pytest.mark.parametrize(
    ("options", "removed", "cause"),
    [
        ({"scores": SCORES}, None, "give a known score for cedar"),
        ({"method": "pivot"}, "alder", r"not alder \(removed\)"),
        ({"parsers": ["alder", "birch", "elm"]}, "elm", r"no parser elm \(removed\)"),
    ],
)
def test_an_export_never_remakes_a_run_without_one_of_its_settings(options, removed, cause, three):
    three.run("c", **options)
    before = three.export("c").text
    three.import_files("c", [FILES["cedar"]])
    if removed:
        three.remove("c", removed)
        assert f"{removed} (removed)" in three.view("c", 1).merged.panel.parsers.names
    with pytest.raises(workbench.WorkbenchError, match=f"{cause}.*--run 1"):
        three.export("c")
    assert three.export("c", run=1).text == before


def test_parsers_vote_in_the_order_named(three):
    order = ["elm", "birch", "alder"]
    expected = workbench.ensemble([FILES[name] for name in order], method="pivot").graphs
    assert expected != workbench.ensemble(THREE, method="pivot").graphs
    assert three.run("c", method="pivot", parsers=order).parsers == order
    assert three.export("c").text == workbench.write(expected)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"solver": "hill-climbing"}, "consensus takes no choice of solver"),
        ({"method": "select", "threshold": 0.3}, "select takes no threshold"),
        ({"method": "graphene", "seed": 4}, "the seed is not used"),
        ({"parsers": ["alder", "birch"], "scores": SCORES}, "the score of elm is not used"),
    ],
)
def test_a_setting_without_effect_is_named_and_not_recorded(options, note, three):
    run, made = three.run("c", **options), workbench.ensemble(THREE, **options)
    assert made.recipe == run.recipe != workbench.Recipe(**options)
    for result in (run, made):
        assert sum(note in problem.message for problem in result.problems) == 1


def test_compare_shows_the_stored_runs(three):
    runs = [three.run("c", threshold=0.95), three.run("c", parsers=["birch", "elm"])]
    shown = standings(three.compare("c", ensembles=True))
    assert [shown[run.system].scores["smatch"].counts for run in runs] == [r.score for r in runs]
    assert shown["consensus"].scores["smatch"].counts == runs[1].score != runs[0].score
    assert [shown[name].contribution is None for name in THREE] == [True, False, False]


def test_contributions_keep_the_saved_model(three, model):
    run = three.run("c", model=model)
    shown = standings(three.compare("c", contributions=True))
    silent = THREE | {"alder": ["(" for _ in GOLD]}
    without = workbench.score(workbench.ensemble(silent, model=model).graphs, GOLD)
    assert shown["alder"].contribution == run.score.f1 - without.f1
    by_file = standings(workbench.compare(THREE, SAMPLE_GOLD, ensembles=True, model=model))
    assert [by_file[name].contribution for name in THREE] == [shown[n].contribution for n in THREE]


@pytest.mark.parametrize("on_import", [False, True])
def test_a_parser_gets_no_credit_for_a_repair(on_import, workspace):
    workspace.import_files("c", THREE, SAMPLE_GOLD, repair=on_import)
    run = workspace.run("c", repair=not on_import)
    expected = counts(workbench.score(THREE["elm"], SAMPLE_GOLD))
    assert counts(run.scores["elm"]) == expected
    assert counts(standings(workspace.compare("c"))["elm"].scores["smatch"].counts) == expected
    assert workspace.export("c").text == workbench.write(
        workbench.ensemble(THREE, repair=True).graphs
    )


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("scores", "known scores"),
        ("train_gold", "training gold"),
        ("model", "training gold, gold of the same sentences"),
    ],
)
def test_gold_is_named_wherever_it_reaches_a_score(kind, words, three, model, cli):
    options = {kind: {"scores": SCORES, "train_gold": GOLD[:20], "model": model}[kind]}
    signed = "|informed-by:" + words.replace(", ", "+").replace(" ", "-")
    graphs = workbench.ensemble(THREE, **options).graphs
    assert workbench.score(workbench.write(graphs), GOLD).signature.endswith(signed)
    assert workbench.nbest(graphs, GOLD).signature.endswith(signed)
    again = workbench.ensemble([graphs, FILES["cedar"]], method="graphene").graphs
    assert workbench.score(again, GOLD).signature.endswith(signed)
    three.run("c", **options)
    for name, league in (
        ("parser1", workbench.compare([graphs], GOLD)),
        ("consensus", workbench.compare(THREE, GOLD, ensembles=True, **options)),
        ("run-1", three.compare("c")),
    ):
        assert league.signature.endswith(signed)
        for style in ("table", "markdown", "latex", "csv"):
            assert (
                league.table(style).count("(with ")
                == league.table(style).count(f"{name} (with {words})")
                == 1
            )
    assert f"run-1 (with {words})" in cli("list", "c", "--db", three.path).out


def test_a_model_knows_its_training_sentences_with_or_without_their_text(model, tmp_path):
    (tmp_path / "model.json").write_text(model.to_json())
    assert "kettle" not in model.to_json()
    bare = {name: [g and one_line(g) for g in workbench.read(path)] for name, path in THREE.items()}
    for parsers in (THREE, bare):
        graphs = workbench.ensemble(parsers, model=tmp_path / "model.json").graphs
        marks = [graph.metadata.get("ensemble-trained-on") for graph in graphs]
        assert marks == ["seen by the model"] * 20 + [None] * 20
        assert workbench.score(graphs[20:], GOLD[20:]).signature.endswith(":training-gold")


def test_reviews_are_named_in_a_signature_and_can_be_left_out(three, cli, tmp_path):
    merged = three.export("c").text
    three.review("c", 1, GOLD[0])
    assert workbench.score(three.export("c").text, GOLD).signature.endswith("informed-by:reviews")
    cli("export", "c", "--no-reviews", "-o", tmp_path / "out.amr", "--db", three.path)
    assert (tmp_path / "out.amr").read_text() == merged
    assert "informed" not in workbench.score(merged, GOLD).signature


def test_training_takes_a_sample_of_the_gold_and_every_review(three, monkeypatch):
    def trained(graphs):
        return {g.id for g in workbench.read(graphs) if "ensemble-trained-on" in g.metadata}

    monkeypatch.setattr(fitting, "MAX_TRAINING_SENTENCES", 12)
    sampled = trained(workbench.ensemble(THREE, train_gold=GOLD).graphs)
    backwards = {name: workbench.read(path)[::-1] for name, path in THREE.items()}
    assert trained(workbench.ensemble(backwards, train_gold=GOLD).graphs) == sampled
    assert len(sampled) == 12 > len(sampled & {graph.id for graph in GOLD[:20]}) > 2
    number, left_out = next((n, g) for n, g in enumerate(GOLD, 1) if g.id not in sampled)
    three.review("c", number, left_out)
    three.run("c", train_on=["gold", "reviews"])
    assert trained(three.export("c", reviews=False).text) - sampled == {left_out.id}


def test_a_run_by_an_earlier_method_exports_as_it_was_and_says_so(three, monkeypatch, cli):
    three.run("c", method="select")
    before = three.export("c").text
    monkeypatch.setitem(PROCEDURES, "select", PROCEDURES["graphene"]._replace(version=9))
    outcome = cli("export", "c", "-o", "-", "--db", three.path)
    assert outcome.out == before
    for text in (outcome.err, cli("list", "c", "--db", three.path).out):
        assert "by an earlier version of select" in text


def test_any_two_runs_can_be_compared(three, cli):
    texts = []
    for method in ("consensus", "select"):
        three.run("c", method=method)
        texts.append(three.export("c").text)
    between = workbench.score(*texts, per_sentence=True)
    result = cli("compare-runs", "c", 1, 2, "--db", three.path, "--json").json
    assert result["agreement"]["f1"] == between.f1 < 1
    assert result["differing_sentences"] == [
        n for n, s in enumerate(between.sentences, 1) if s.score.f1 < 1
    ]
    assert [s["f1"] for s in result["against_gold"]["systems"]] == [
        workbench.score(t, GOLD).f1 for t in texts
    ]
    three.remove("c", "gold")
    assert three.compare_runs("c", 2, 1).sentences == result["differing_sentences"]
    for name in THREE:
        three.remove("c", name)
    assert three.compare_runs("c", 2, 1).differing == len(result["differing_sentences"])
