"""Drawings: what they mark, that nothing overlaps, and that text stays text."""

from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings

import amr_workbench as workbench
from amr_workbench.figures.drawing import graph_figure, scenes_as_svg
from amr_workbench.figures.overlay import AFTER, BEFORE, Overlay
from amr_workbench.figures.placement import NODE_HEIGHT, place
from amr_workbench.figures.scene import compose
from amr_workbench.graph.triples import triples_of
from tests.support.data import SAMPLE_PARSERS
from tests.support.strategies import graphs


def scenes(overlay):
    placement = place(overlay, 600)
    return [compose(overlay, placement, side, lambda part, face: False) for side in (BEFORE, AFTER)]


def places(scene):
    return {label.text: label.at for labels in scene.labels.values() for label in labels}


def test_changes_are_marked_and_shared_nodes_stay_in_place():
    before = workbench.as_graph("(g / go-01 :ARG0 (c / cat) :time (n / now))")
    after = workbench.as_graph("(g / go-02 :ARG0-of (c / cat) :polarity -)")
    old, new = map(places, scenes(Overlay.of_pair(before, after, [0, 1, -1])))
    assert old.keys() == {"\u2260 go-01", "cat", "\u2212 now", "\u2260 :ARG0", "\u2212 :time"}
    assert new.keys() == {"\u2260 go-02", "cat", "-", "\u2260 :ARG0", "+ :polarity"}
    assert (old["cat"], old["\u2260 go-01"]) == (new["cat"], new["\u2260 go-02"])


def test_an_arrow_points_at_the_target_of_an_inverted_role():
    scene, _ = scenes(Overlay.of_one(workbench.as_graph("(c / cat :ARG0-of (s / sleep-01))")))
    [[tip, *_]] = next(paths for stroke, paths in scene.paths.items() if stroke.fill == 1)
    heights = {text: y for text, (_, y) in places(scene).items()}
    assert abs(tip[1] - heights["cat"]) < abs(tip[1] - heights["sleep-01"])


@settings(max_examples=40)
@given(graphs(8))
def test_every_triple_is_drawn_once(text):
    graph = workbench.as_graph(text)
    overlay = Overlay.of_one(graph)
    assert len(graph.variables) + len(place(overlay, 600).routes) + 1 == triples_of(graph).total


def test_no_two_nodes_overlap():
    for sentence in workbench.ensemble(SAMPLE_PARSERS).sentences:
        vote = sentence.winner
        overlay = Overlay(vote.panel.graph(vote.base), vote.tally.slots[vote.base], *vote.assembled)
        for (one, width), (other, other_width) in combinations(place(overlay, 600).boxes, 2):
            apart = abs(one[0] - other[0]) >= (width + other_width) / 2
            assert apart or abs(one[1] - other[1]) >= NODE_HEIGHT


def test_markup_stays_text():
    scene, _ = scenes(Overlay.of_one(workbench.as_graph('(a / "<b>x</b> & $y$")')))
    assert "<b>" not in graph_figure(scene).to_json().replace("\\u003c", "<")
    texts = [node.text for node in ElementTree.fromstring(scenes_as_svg({"<i>": scene})).iter()]
    assert {"<i>", '"<b>x</b> & $y$"'} <= set(texts)
