"""What counts as a triple under each convention, and the sub-scores."""

import networkx
import penman
import pytest

import amr_workbench as workbench
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, counts, entry


@pytest.mark.parametrize(
    ("predicted", "reference", "standard", "damonte"),
    [
        ("(a / bark-01 :ARG0 (d / dog))", "(h / howl-01 :ARG0 (d / dog))", 3, 2),
        ("(s / sky :mod (b / blue))", "(s / sky :domain-of (b / blue))", 4, 3),
        ("(r / rope :consist-of (h / hemp))", "(h / hemp :consist (r / rope))", 2, 3),
        ("(r / rope :consist-of (h / hemp))", "(h / hemp :consist-of-of (r / rope))", 3, 2),
        ('(n / Name~e.1 :op1 "New York"~e.2)', '(n / name :op1 "new york")', 3, 3),
        ("(r / room :mod 4 :mod 4)", "(r / room :mod 4.0)", 2, 2),
        ("(c / caf\u00e9)", "(c / cafe\u0301)", 2, 2),
    ],
)
def test_conventions(predicted, reference, standard, damonte):
    assert workbench.score_pair(predicted, reference).matched == standard
    assert workbench.score_pair(predicted, reference, convention="damonte").matched == damonte


def test_no_top_leaves_out_one_triple():
    graph = "(w / want-01 :ARG0 (j / john) :ARG1 (b / believe-01 :ARG0 (m / mary) :ARG1 j))"
    assert counts(workbench.score_pair(graph, graph, convention="no-top")) == (8, 8, 8)


def test_f1_is_the_harmonic_mean_and_the_map_names_variables():
    result = workbench.score_pair("(x / dog)", "(d / dog :quant 2 :poss (i / i))")
    assert (result.precision, result.recall, result.f1) == (1, 0.4, pytest.approx(4 / 7))
    assert result.node_map == {"x": "d"}


def test_wiki_can_be_ignored():
    assert workbench.score_pair('(c / city :wiki "Oslo")', "(c / city)", ignore_wiki=True).f1 == 1


def test_sub_scores():
    predicted = '(t / try-02 :ARG0 (c / cat :name (n / name :op1 "Bo")) :ARG2 (e / eat-01 :ARG0 c))'
    reference = """(t / try-01 :ARG0 (c / cat :name (n / name :op1 "Bo"))
        :ARG1 (e / eat-01 :ARG0 c :polarity -))"""
    fine = workbench.score_pair(predicted, reference, fine=True).fine
    assert {name: counts(each) for name, each in fine.items()} == {
        "unlabeled": (9, 10, 11),
        "no_wsd": (9, 10, 11),
        "concepts": (3, 4, 4),
        "named_entities": (1, 1, 1),
        "negations": (0, 0, 1),
        "wikification": (0, 0, 0),
        "reentrancies": (4, 5, 5),
        "srl": (4, 6, 6),
    }
    assert fine["wikification"].as_dict()["f1"] is None


def test_unlabeled_keeps_parallel_edges_apart():
    result = workbench.score_pair(
        "(h / hurt :ARG0 (i / i) :ARG1 i)", "(h / hurt :ARG2 (i / i))", fine=True
    )
    assert counts(result.fine["unlabeled"]) == (4, 5, 4)


def test_two_modifiers_are_no_reentrancy():
    graph = "(d / dog :mod (b / big) :mod (o / old))"
    assert workbench.score_pair(graph, graph, fine=True).fine["reentrancies"].is_absent


def test_every_kind_of_input_scores_alike():
    text = "(w / wall :consist-of (c / clay :ARG1-of (d / dry-01)) :quant 2)"
    multigraph = networkx.MultiDiGraph(root=0)
    multigraph.add_nodes_from(enumerate({"concept": name} for name in ("wall", "clay", "dry-01")))
    multigraph.add_node("two", constant=2)
    for source, role, target in ((0, "consist-of", 1), (2, ":ARG1", 1), (0, ":quant", "two")):
        multigraph.add_edge(source, target, role=role)
    for graph in (penman.decode(text), penman.parse(text), multigraph):
        assert counts(workbench.score_pair(graph, text)) == (7, 7, 7)
        assert counts(workbench.score([graph, graph], [text, text])) == (14, 14, 14)


def test_corpus_scores_sum_the_sentences_whatever_the_workers():
    result = workbench.score(SAMPLE_PARSERS[0], SAMPLE_GOLD, per_sentence=True, workers=2)
    assert counts(result) == counts(workbench.Counts.total(s.score for s in result.sentences))
    assert (result.pairs, result.sentences[0].id) == (40, "sample.1")
    assert "convention:standard|solver:exact" in result.signature


def test_an_unreadable_prediction_has_no_triples_but_a_reference_stops_scoring():
    good, bad = entry(id="a") + entry(id="b"), entry(id="a") + entry("(b / ", id="b")
    result = workbench.score(bad, good)
    assert (counts(result), [problem.line for problem in result.problems]) == ((2, 2, 4), [5])
    with pytest.raises(workbench.WorkbenchError):
        workbench.score(bad, good, strict=True)
    with pytest.raises(workbench.GraphError, match="reference graph"):
        workbench.score(good, bad)
