"""What a workspace should hold, in plain lists and dictionaries, and small graphs to fill it with.

Every part of a graph here has concepts and roles of its own. So the model can tell what a row of a
vote is about, and whether a graph follows a ruling, without aligning anything.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

SENTENCES = ("s1", "s2", "s3")


class Part(NamedTuple):
    """A node. Either its concept or its role varies, so that the other ties it to its like."""

    parent: str | None
    concepts: tuple[str, ...]
    roles: tuple[str, ...]


PARTS = {
    "root": Part(None, ("go-01", "go-02", "leave-11"), ()),
    "time": Part("root", ("now", "today", "tonight"), (":time",)),
    "place": Part("root", ("home",), (":destination", ":ARG4", ":direction")),
    "age": Part("place", ("old", "ancient"), (":mod",)),
}


class Item(NamedTuple):
    part: str
    aspect: str


POLARITY = Item("root", "polarity")
ITEM_OF_LABEL = {":polarity -": POLARITY}
for _name, _part in PARTS.items():
    ITEM_OF_LABEL |= dict.fromkeys(_part.concepts, Item(_name, "concept"))
    ITEM_OF_LABEL |= dict.fromkeys(_part.roles, Item(_name, "role"))


def draw_graph(random, name="root"):
    text = f"({name} / {random.choice(PARTS[name].concepts)}"
    if name == "root":
        text += " :ARG0 (she / she)" + random.choice(("", " :polarity -"))
    for child, part in PARTS.items():
        if part.parent == name and random.random() < 0.6:
            text += f" {random.choice(part.roles)} {draw_graph(random, child)}"
    return f"{text})"


def draw_file(random, *, is_gold):
    """A parser's file may be in any order, lack a sentence, or have an unreadable graph."""
    ids = random.sample(SENTENCES, len(SENTENCES) - (0 if is_gold else random.choice((0, 0, 1))))
    graphs = [draw_graph(random) for _ in ids]
    if not is_gold and random.random() < 0.2:
        graphs[0] = graphs[0][:-1]
    return dict(zip(ids, graphs, strict=True))


def labels_in(graph):
    """By item, every label that a graph has for it."""
    labels = [*graph.concepts, *(role for _, role, _, _ in graph.branches)]
    found = {}
    for label in labels:
        label = ":polarity -" if label == ":polarity" else label
        if label in ITEM_OF_LABEL:
            found.setdefault(ITEM_OF_LABEL[label], []).append(label)
    return found


def can_all_hold(claims):
    """`claims` has a label, or None for nothing, by item."""
    needed = {"root"}
    for item in (item for item, label in claims.items() if label):
        part = item.part
        while part:
            needed.add(part)
            part = PARTS[part].parent
    missing = {item.part for item, label in claims.items() if not label and item != POLARITY}
    return needed.isdisjoint(missing)


@dataclass(eq=False)
class File:
    graphs: dict[str, str]


@dataclass(eq=False)
class System:
    name: str
    file: File
    is_gold: bool
    is_removed: bool = False


class Run(NamedTuple):
    """`graphs` are by sentence, as `ensemble` merged the files. `credits` name its parsers then."""

    graphs: dict
    credits: dict[str, System]
    files: list[File]


class Ruling(NamedTuple):
    item: Item
    label: str | None


class Review(NamedTuple):
    graph: str
    chose: System | None


@dataclass
class Log:
    done: list = field(default_factory=list)
    undone: list = field(default_factory=list)

    def add(self, decision):
        self.done.append(decision)
        self.undone.clear()

    def undo(self, *, redo):
        source, target = (self.undone, self.done) if redo else (self.done, self.undone)
        if source:
            target.append(source.pop())

    @property
    def claims(self):
        return {each.item: each.label for each in self.done if isinstance(each, Ruling)}

    @property
    def review(self):
        return self.done[-1] if self.done and isinstance(self.done[-1], Review) else None


@dataclass
class Model:
    """`systems` has those that were removed too."""

    systems: list[System] = field(default_factory=list)
    runs: dict[int, Run] = field(default_factory=dict)
    logs: dict[str, Log] = field(default_factory=lambda: {key: Log() for key in SENTENCES})

    @property
    def present(self):
        return [system for system in self.systems if not system.is_removed]

    @property
    def parsers(self):
        return [system for system in self.present if not system.is_gold]

    @property
    def gold(self):
        return next((system for system in self.present if system.is_gold), None)

    def credit(self, system):
        namesakes = [other for other in self.systems if other.name == system.name]
        return f"{system.name} (removed)" if system.is_removed and namesakes[1:] else system.name

    @property
    def graphs_needed(self):
        files = {system.file for system in self.present}
        files.update(file for run in self.runs.values() for file in run.files)
        return sum(len(each.graphs) for each in (*files, *self.runs.values()))
