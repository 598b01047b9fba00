"""Long sequences of everything that a user does to a workspace, against a plain model."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

import amr_workbench as workbench
from amr_workbench.options import METHODS
from amr_workbench.ui.address import Address
from amr_workbench.ui.views.sentence import screen_at
from tests.support.data import entry, one_line
from tests.support.workspace_model import (
    ITEM_OF_LABEL,
    File,
    Model,
    Review,
    Ruling,
    Run,
    System,
    can_all_hold,
    draw_file,
    draw_graph,
    labels_in,
)

NAMES = ("ash", "box", "elm", "fir", "oak", "yew")
MOST_RUNS, STEPS = 3, 120


def as_text(file):
    return "".join(entry(graph, id=key) for key, graph in file.graphs.items())


def by_id(text):
    return {graph.id: graph for graph in workbench.read(text, strict=True)}


class User:
    """Each action changes the workspace and the model alike, or does nothing if it cannot apply."""

    def __init__(self, seed, path):
        self.random, self.model = Random(seed), Model()
        self.workspace = workbench.Workspace(path)
        # By run and sentence, the decisions that stood and the graph that they gave.
        self.exported = {}

    def numbers(self):
        return {each.identifier: each.position + 1 for each in self.workspace.sentences("c")[1]}

    def unused_name(self):
        return self.random.choice(sorted(set(NAMES) - {each.name for each in self.model.present}))

    def upload(self, system, **options):
        given = {system.name: as_text(system.file)}
        where = {"gold": given} if system.is_gold else {"inputs": given}
        self.workspace.import_files("c", **where, pair_by="id", **options)

    def add(self):
        if len(self.model.present) < len(NAMES) - 1:
            is_gold = self.model.gold is None and self.random.random() < 0.3
            file = File(draw_file(self.random, is_gold=is_gold))
            self.model.systems.append(System(self.unused_name(), file, is_gold))
            self.upload(self.model.systems[-1])

    def replace(self):
        system = self.random.choice(self.model.present)
        system.file = File(draw_file(self.random, is_gold=system.is_gold))
        self.upload(system, replace=True)

    def rename(self):
        system, name = self.random.choice(self.model.present), self.unused_name()
        self.workspace.rename("c", system.name, name)
        system.name = name

    def remove_system(self):
        if len(self.model.present) > 1:
            system = self.random.choice(self.model.present)
            self.workspace.remove("c", system.name)
            system.is_removed = True

    def change_gold(self):
        system = self.model.gold or self.random.choice(self.model.present)
        if all(graph.count("(") == graph.count(")") for graph in system.file.graphs.values()):
            system.is_gold = not system.is_gold
            self.workspace.mark_gold("c", system.name, system.is_gold)

    def run(self):
        model, random = self.model, self.random
        if len(model.parsers) < 2:
            return
        if len(model.runs) == MOST_RUNS:
            self.remove_run()
        parsers = random.sample(model.parsers, random.randint(2, len(model.parsers)))
        recipe = {"method": random.choice((*METHODS, "consensus")), "pair_by": "id"}
        merged = workbench.ensemble({each.name: as_text(each.file) for each in parsers}, **recipe)
        run = self.workspace.run("c", method=recipe["method"], parsers=merged.parsers)
        model.runs[run.id] = Run(
            {graph.id: graph for graph in merged.graphs},
            {each.name: each for each in parsers},
            [each.file for each in (*parsers, model.gold) if each],
        )

    def remove_run(self):
        if self.model.runs:
            run = self.random.choice(sorted(self.model.runs))
            self.workspace.remove("c", run=run)
            del self.model.runs[run]

    def any_sentence(self):
        key, number = self.random.choice(sorted(self.numbers().items()))
        return number, self.model.logs[key]

    def rule(self):
        number, log = self.any_sentence()
        run = self.random.choice([*self.model.runs, None])
        view = self.workspace.view("c", number, None if run else workbench.Recipe(), run=run)
        rows = view.vote.table() if view.vote and not log.review else []
        rows = [r for r in rows if r.kind != "root" and r.candidates[0].label in ITEM_OF_LABEL]
        if not rows:
            return
        row = self.random.choice(rows)
        parser = self.random.choice([*row.cells, None])
        label = next((each.label for each in row.candidates if parser in each.voters), None)
        ruling = Ruling(ITEM_OF_LABEL[row.candidates[0].label], label)
        if not can_all_hold(log.claims | {ruling.item: label}):
            with pytest.raises(workbench.WorkbenchError, match="cannot hold"):
                self.workspace.rule("c", view, row, parser)
            return
        self.workspace.rule("c", view, row, parser)
        if log.claims.get(ruling.item, "unsettled") != label:
            log.add(ruling)

    def review(self):
        number, log = self.any_sentence()
        review = Review(draw_graph(self.random), self.random.choice([*self.model.present, None]))
        words = {"decision": "chose", "parser": review.chose.name} if review.chose else {}
        self.workspace.review("c", number, review.graph, **words)
        log.add(review)

    def undo(self):
        (number, log), redo = self.any_sentence(), self.random.random() < 0.25
        self.workspace.undo("c", number, redo=redo)
        log.undo(redo=redo)

    def reopen(self):
        self.workspace = workbench.Workspace(self.workspace.path)

    def check(self):
        for number, run in self.model.runs.items():
            self.check_as_merged(number, run)
            self.check_as_decided(number, run)
        with closing(sqlite3.connect(self.workspace.path)) as connection:
            [(stored,)] = connection.execute("SELECT count(*) FROM graph")
        assert stored == self.model.graphs_needed
        logs = self.model.logs.values()
        assert self.workspace.describe("c").rulings == sum(len(log.claims) for log in logs)

    def check_as_merged(self, number, run):
        graphs = by_id(self.workspace.export("c", run=number, reviews=False).text)
        assert list(map(one_line, graphs.values())) == list(map(one_line, run.graphs.values()))
        for key, graph in graphs.items():
            for field in ("ensemble-pivot", "ensemble-parsers"):
                if then := run.graphs[key].metadata.get(field):
                    now = [self.model.credit(run.credits[name]) for name in then.split(", ")]
                    assert sorted(graph.metadata[field].split(", ")) == sorted(now)

    def check_as_decided(self, number, run):
        graphs, numbers = by_id(self.workspace.export("c", run=number).text), self.numbers()
        info = self.workspace.describe("c")
        reviewed = {key for key, log in self.model.logs.items() if log.review}
        assert graphs.keys() == run.graphs.keys() | reviewed
        for key, graph in graphs.items():
            log = self.model.logs[key]
            if review := log.review:
                words = f"chose {self.model.credit(review.chose)}" if review.chose else "edited"
                assert (one_line(graph), graph.metadata["ensemble-reviewed"]) == (
                    review.graph,
                    words,
                )
            elif log.claims:
                labels = labels_in(graph)
                for item, label in log.claims.items():
                    assert labels.get(item) == (label and [label]), (item, one_line(graph))
            else:
                assert one_line(graph) == one_line(run.graphs[key])
            # The very same decisions give the very same graph, whatever has happened since.
            standing = tuple(map(id, log.done))
            _, first = self.exported.setdefault(
                (number, key, standing), (log.done[:], one_line(graph))
            )
            assert one_line(graph) == first
            if key in numbers and "ensemble-placeholder" not in graph.metadata:
                screen = screen_at(self.workspace, info, Address(run=number), numbers[key])
                assert one_line(screen.right) == one_line(graph)


ACTIONS = {
    User.add: 3,
    User.replace: 2,
    User.rename: 2,
    User.remove_system: 2,
    User.change_gold: 1,
    User.run: 3,
    User.remove_run: 0.5,
    User.rule: 10,
    User.review: 0.7,
    User.undo: 4,
    User.reopen: 1,
}


@pytest.mark.parametrize("seed", range(6))
def test_runs_never_change_and_decisions_hold(seed, tmp_path):
    user = User(seed, tmp_path / "workspace.db")
    drawn = user.random.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS)
    for action in (User.add, User.add, User.add, User.run, *drawn):
        action(user)
        user.check()
    assert any(standing for _, _, standing in user.exported)
