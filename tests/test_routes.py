"""Any recipe gives the same graphs and scores by file, API, workspace and page."""

from random import Random

import pytest

import amr_workbench as workbench
from amr_workbench.ensembles.methods import PROCEDURES
from amr_workbench.options import FAST_SOLVERS, METHODS
from amr_workbench.tables import points
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, counts, one_line
from tests.support.pages import enter, open_page

GOLD = workbench.read(SAMPLE_GOLD)


def draw_files(random, folder):
    """Parsers with gaps and in orders of their own, some without ids."""
    files = {}
    for number, path in enumerate(random.sample(SAMPLE_PARSERS, 4)):
        entries = workbench.read(path).entries
        if random.random() < 0.5:
            entries = random.sample(entries, random.randint(34, 40))
        if number and random.random() < 0.3:
            entries = [entry._replace(comments=entry.comments[1:]) for entry in entries]
        files[path.stem] = folder / path.name
        workbench.write(entries, files[path.stem])
    return files


def draw_recipe(random, seed, files, folder):
    method = METHODS[seed // 2 % len(METHODS)] if seed % 2 else "consensus"
    parsers = random.sample(list(files), random.randint(2, 4))
    options = {"method": method, "parsers": parsers, "repair": random.random() < 0.4}
    training = folder / "training.amr"
    workbench.write(random.sample(list(GOLD), 15), training)
    drawn = {
        "solver": random.choice(FAST_SOLVERS),
        "threshold": random.choice((None, 0.3, 0.8)),
        "pivot": random.choice(parsers),
    }
    options |= {name: v for name, v in drawn.items() if name in PROCEDURES[method].settings and v}
    if workbench.Recipe(**options).aligner == "hill-climbing":
        options["seed"] = random.randrange(1, 99)
    if method == "consensus":
        scores = {name: random.randint(70, 95) for name in parsers}
        model = folder / "model.json"
        workbench.ensemble([files[name] for name in parsers], train_gold=training, save_model=model)
        knowledge = [{}, {"scores": scores}, {"train_gold": training}, {"model": model}]
        options |= [*knowledge, knowledge[1] | knowledge[2]][seed // 2 % 5]
    return options


def arguments(options):
    for name, value in options.items():
        if value is not False and name != "parsers":
            yield f"--{name.replace('_', '-')}"
            if name == "scores":
                yield ",".join(f"{parser}={score}" for parser, score in value.items())
            elif value is not True:
                yield value


def run_by_page(workspace, options):
    """The form cannot take a file, and offers those of the last run."""
    page = open_page(workspace, "corpus", section="New run")
    enter(page, "Method", options["method"])
    enter(page, "Parsers that vote", options["parsers"])
    for name in ("solver", "pivot", "repair"):
        if name in options:
            enter(page, name.title(), options[name])
    for name in ("seed", "threshold"):
        if name in options:
            enter(page, name.title(), str(options[name]))
    if "scores" in options:
        enter(page, "Use each parser's known Smatch", True)
        for name, score in options["scores"].items():
            enter(page, f"` {name} `", str(score))
    enter(page, "Run the ensemble", True)
    return workspace.describe("c").latest_run


@pytest.mark.parametrize("seed", range(20))
def test_every_route_and_every_harmless_edit_gives_the_same(seed, cli, workspace, tmp_path):
    random = Random(seed)
    files = draw_files(random, tmp_path)
    options = draw_recipe(random, seed, files, tmp_path)
    voting = [files[name] for name in options["parsers"]]

    written = cli("ensemble", *voting, "-o", "-", *arguments(options)).out
    graphs = list(workbench.read(written, strict=True))
    expected = counts(workbench.score(written, SAMPLE_GOLD))
    in_memory = {name: workbench.read(path) for name, path in files.items()}
    assert workbench.ensemble(in_memory, recipe=workbench.Recipe(**options)).graphs == graphs

    imports = [{"inputs": [path]} for path in files.values()] + [{"gold": SAMPLE_GOLD}]
    for each in random.sample(imports, len(imports)):
        workspace.import_files("c", **each)
    by_command = ("run", "c", "--parsers", *options["parsers"], *arguments(options))
    assert (
        cli(*by_command, "--db", workspace.path, "--json").json["score"]["matched"] == expected[0]
    )
    run = workspace.run("c", **options)
    assert {name: counts(each) for name, each in run.scores.items()} == {
        path.stem: counts(workbench.score(path, SAMPLE_GOLD)) for path in voting
    }
    if not options.keys() & {"model", "train_gold"}:
        workspace.run("c", method="select")
    by_page = run_by_page(workspace, options)
    assert by_page.id > run.id
    assert by_page.own_recipe == run.own_recipe
    for number in (1, run.id, by_page.id):
        assert workspace.export("c", run=number).text == written
    assert counts(run.score) == counts(by_page.score) == expected

    # Export every system, and import it again under another name and in another order.
    names = dict(zip(files, random.sample("wxyz", 4), strict=True))
    exported = {names[name]: workspace.export("c", system=name).text for name in files}
    workspace.import_files(
        "again", dict(sorted(exported.items())), workspace.export("c", system="gold").text
    )
    assert counts(workspace.run("again", run.own_recipe.renamed(names)).score) == expected
    assert list(map(one_line, workbench.read(workspace.export("again").text))) == list(
        map(one_line, graphs)
    )

    for old, new in names.items():
        workspace.rename("c", old, new)
    renamed = workspace.export("c").text
    assert list(map(one_line, workbench.read(renamed))) == list(map(one_line, graphs))
    assert not any(
        old in line for line in renamed.splitlines() if "::ensemble" in line for old in names
    )
    table = open_page(workspace, "corpus", section="Compare").dataframe[0].value
    assert dict(zip(table["0"], table["1"], strict=True))[by_page.label] == points(run.score.f1)
    numbers = {each.text: each.position + 1 for each in workspace.sentences("c")[1]}
    for graph in random.sample(graphs, 5):
        assert one_line(workspace.view("c", numbers[graph.sentence]).merged.graph) == one_line(
            graph
        )
    key = workspace.sentence("c", numbers[graph.sentence]).id
    page = open_page(workspace, "sentence", sentence=str(key), left="(ensemble)")
    assert " ".join(page.code[0].value.split()) == one_line(graph)
