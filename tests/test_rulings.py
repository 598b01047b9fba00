"""Rulings: what they do to a vote, how they are kept, and what consensus learns from them."""

from datetime import datetime
from random import Random

import pytest

import amr_workbench as workbench
from amr_workbench.graph.checks import find_flaws
from amr_workbench.options import METHODS
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, document, entry, is_same_graph, one_line

PARSERS = {
    "a": "(g / go-02 :ARG0 (s / she) :ARG4 (h / home) :time (n / now))",
    "b": "(g / go-02 :ARG0 (s / she) :destination (h / home))",
    "c": "(g / go-01 :ARG0 (s / she) :destination (h / home) :polarity -)",
}


@pytest.fixture
def going(workspace):
    workspace.import_files("c", PARSERS, entry("(g / go-01 :ARG0 (s / she) :time (n / now))"))
    workspace.run("c")
    return workspace


def rule(workspace, name, parser, number=1, **options):
    view = workspace.view("c", number, **options)
    [row] = [row for row in view.vote.table() if row.name == name]
    workspace.rule("c", view, row, parser)
    return workspace.view("c", number, **options).vote.graph


def exported(workspace, **choice):
    return workbench.read(workspace.export("c", **choice).text)[0]


def test_a_ruling_brings_what_it_needs_and_takes_what_hangs_from_it(going):
    assert ":time (n / now)" in one_line(rule(going, "n / now", "a"))
    graph = rule(going, "h / home", None)
    assert is_same_graph(graph, "(g / go-02 :ARG0 (s / she) :time (n / now))")
    reasons = {row.name: row.candidates[0].reason for row in going.view("c", 1).vote.table()}
    assert reasons["h / home"] == "you ruled so"
    assert reasons["go-02 \u2192 now"] == "that follows from a ruling"


def test_a_ruling_that_cannot_hold_is_refused_with_the_reason(going):
    rule(going, "go-02 \u2192 home", "a")
    before = going.export("c").text
    for name, reason in (
        ("h / home", 'cannot hold beside "go-02 \u2192 home: :ARG4"'),
        ("g / go-02", "it is the root in every parser's graph"),
        ("root", "a graph needs a root"),
    ):
        with pytest.raises(workbench.WorkbenchError, match=reason):
            rule(going, name, None)
    assert (going.export("c").text, going.describe("c").rulings) == (before, 1)


def test_a_later_ruling_on_an_item_replaces_the_earlier(going):
    for parser in "aaac":
        rule(going, "g / go-02", parser)
    assert exported(going).metadata["ensemble-reviewed"] == "1 ruling"
    taught = going.run("c", train_on=["rulings"])
    rights = {name: why.partition(";")[0] for name, _, why in taught.weights}
    assert (rights["a"], rights["c"]) == ("right in 0 of 1 rulings", "right in 1 of 1 rulings")
    going.undo("c", 1)
    assert [each.words for each in going.view("c", 1).history.rulings] == ["g / go-02: go-02"]
    going.undo("c", 1)
    assert going.describe("c").rulings == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("later", [["a", "b"], ["x", "y"]], ids=["others", "strangers"])
def test_a_ruling_holds_whichever_parsers_are_left(method, later, going):
    rule(going, "g / go-02", "c")
    rule(going, "go-01 :polarity", "c")
    rule(going, "n / now", None)
    strangers = {
        "x": "(l / leave-11 :ARG0 (s / she) :time (n / now) :manner (q / quick))",
        "y": "(l / leave-11 :time (n / now) :manner (q / quick) :ARG0 (s / she))",
    }
    going.import_files("c", strangers)
    going.remove("c", "c")
    going.run("c", method=method, parsers=later)
    going.remove("c", run=1)
    graph = exported(going)
    assert (graph.concepts[0], "now" in graph.concepts) == ("go-01", False)
    assert ":polarity -" in one_line(graph)
    assert ("quick" in graph.concepts) == ("x" in later)
    [row] = [row for row in going.view("c", 1).vote.table() if row.name.endswith("/ go-01")]
    assert (row.is_ruled, row.candidates[0].voters, sorted(row.cells)) == (True, (), later)


def test_a_ruling_finds_its_node_where_parsers_were_aligned_by_position(workspace):
    opening = "(o / open-01 :ARG0 b :ARG1 (m / mouth :part-of b))"
    finding = "(f / find-0{} :ARG0 (b / businessman) :ARG1 {})"
    saying = "(s / say-01 :ARG0 b :ARG1 (n / nothing) :ARG2-of (a / answer-01))"
    nothing = "(n / nothing :ARG1-of (a / answer-01 :ARG0 b))"
    parsers = {
        "p": f"(h / have-concession-91 :ARG1 {finding.format(1, saying)} :ARG2 {opening})",
        "q": f"(c / contrast-01 :ARG1 {opening} :ARG2 {finding.format(2, nothing)})",
        "r": f"(c / contrast-01 :ARG1 {opening} :ARG2 {finding.format(1, nothing)})",
    }
    workspace.import_files("c", parsers)
    for method in METHODS:
        workspace.run("c", method=method, parsers=["p", "q"])
    view = workspace.view("c", 1, workbench.Recipe(method="pivot", pivot="q"))
    [row] = [row for row in view.vote.table() if row.cells["q"] == "find-02"]
    workspace.rule("c", view, row, "q")
    for run in workspace.describe("c").runs:
        concepts = exported(workspace, run=run.id).concepts
        assert [concepts.count(each) for each in ("open-01", "find-02", "find-01")] == [1, 1, 0]


def test_a_ruled_run_is_not_merged_again_from_other_files(going):
    rule(going, "n / now", "a")
    before = going.export("c").text
    going.import_files("c", {"a": "(x / other)"}, replace=True)
    going.remove("c", "b")
    going.mark_gold("c", "gold", False)
    assert going.export("c", run=1).text == before
    view = going.view("c", 1, run=1)
    assert one_line(view.graph) == one_line(exported(going, run=1))
    assert view.run.parsers == ["a (as it was)", "b (removed)", "c"]
    assert [name for name in view.graphs if name in view.run.parsers] == view.run.parsers
    assert (view.graphs["a"].text, view.graphs["a (as it was)"].text) == (
        "(x / other)",
        PARSERS["a"],
    )
    assert "go-01" in one_line(rule(going, "g / go-02", "c", run=1))


@pytest.mark.parametrize("method", ["graphene", "pivot", "select"])
def test_a_root_that_the_pivot_lacks_can_be_chosen(method, workspace):
    plain = "(g / go-02 :ARG0 (s / she))"
    workspace.import_files("c", {"a": plain, "b": plain, "c": f"(p / possible-01 :ARG1 {plain})"})
    workspace.run("c", method=method)
    assert is_same_graph(rule(workspace, "root", "c"), f"(p / possible-01 :ARG1 {plain})")


def test_what_the_pivot_lacks_is_one_item_whoever_has_it(workspace):
    parsers = {name: f"(g / go-02 :time (t / {name}))" for name in ("now", "today")}
    workspace.import_files("c", {"bare": "(g / go-01)"} | parsers)
    workspace.run("c", method="pivot")
    rule(workspace, "g / go-02", "bare")
    [row] = [row for row in workspace.view("c", 1).vote.table() if "today" in row.cells.values()]
    assert row.cells == {"bare": "", "now": "now", "today": "today"}
    assert is_same_graph(rule(workspace, row.name, "today"), "(g / go-01 :time (t / today))")


def test_a_ruling_holds_where_no_parser_of_a_run_has_a_graph(going):
    rule(going, "n / now", "a")
    going.import_files("c", {"x": "(a /", "y": "(b /"})
    going.run("c", parsers=["x", "y"])
    assert one_line(exported(going)) == one_line(exported(going, run=1))
    assert one_line(going.view("c", 1).graph) == one_line(exported(going))


def test_the_log_has_kind_author_time_and_note(going, monkeypatch):
    monkeypatch.setenv("LOGNAME", "login")
    view = going.view("c", 1)
    going.rule("c", view, view.question, "a", author="second reader", note="see the guidelines")
    going.review("c", 1, "# ::note by ear\n(x / other)")
    log = going.view("c", 1).history.log
    assert [(each.kind, each.author, each.note) for each in log] == [
        ("ruling", "second reader", "see the guidelines"),
        ("review", "login", "by ear"),
    ]
    assert all(datetime.fromisoformat(each.created).tzinfo for each in log)
    assert going.last_decision("c") == (1, log[-1])
    assert "login" not in going.export("c").text


def test_a_corpus_redoes_what_was_undone_last(sample):
    def to_redo():
        found = sample.last_decision("sample", redo=True)
        return found and found[0]

    for number in (1, 2):
        sample.review("sample", number, "(a / b)")
    sample.undo("sample", 2)
    sample.review("sample", 3, "(a / b)")
    assert to_redo() is None
    for number in (3, 1):
        sample.undo("sample", number)
        assert to_redo() == number
    sample.undo("sample", 1, redo=True)
    assert to_redo() == 3


def test_a_review_keeps_its_comments_and_cannot_rename_its_sentence(workspace):
    workspace.import_files("c", dict.fromkeys("pq", entry(id="one", snt="An apple.", date="then")))
    typed = "# ::id two ::date now\n# unsure\n(p / pear # or quince\n  :mod (r / ripe))\n# end"
    workspace.review("c", 1, typed)
    [graph] = workbench.read(workspace.export("c").text, strict=True)
    assert (graph.id, graph.sentence, graph.metadata["date"]) == ("one", "An apple.", "now")
    assert graph.comments[-3:] == ("# unsure", "# or quince", "# end")
    workspace.review("c", 1, "(p / pear)", note="see :::id two")
    assert exported(workspace).metadata["note"] == "see : : :id two"
    with pytest.raises(workbench.GraphError, match="line 3: the role :mod has no value"):
        workspace.review("c", 1, "# why\n(p / pear\n  :mod)")


def test_a_review_names_its_parser_by_its_present_name(going):
    going.review("c", 1, PARSERS["a"], "chose", parser="a")
    for old, new in (("a", "spare"), ("b", "a"), ("spare", "b")):
        going.rename("c", old, new)
    assert exported(going).metadata["ensemble-reviewed"] == "chose b"
    going.remove("c", "b")
    going.rename("c", "a", "b")
    assert exported(going, run=1).metadata["ensemble-reviewed"] == "chose b (removed)"
    going.review("c", 1, PARSERS["a"], "chose", parser="run-1")
    going.remove("c", run=1)
    assert going.view("c", 1).review.words == "chose run-1"


def test_rulings_are_undone_and_redone_with_the_reviews(going):
    def state():
        return one_line(exported(going))

    states = [state()]
    for name, parser in (("g / go-02", "c"), ("n / now", "a")):
        rule(going, name, parser)
        states.append(state())
    going.review("c", 1, "(x / other)")
    states.append(state())
    assert len(set(states)) == 4
    for earlier in (*states[-2::-1], states[0]):
        going.undo("c", 1)
        assert state() == earlier
    for later in (*states[1:], states[-1]):
        going.undo("c", 1, redo=True)
        assert state() == later


def test_a_new_decision_ends_what_could_be_redone(going):
    rule(going, "n / now", "a")
    going.undo("c", 1)
    rule(going, "g / go-02", "c")
    going.undo("c", 1, redo=True)
    assert "now" not in going.export("c").text


def test_rulings_outlive_runs_names_and_parsers_and_earn_no_score(going):
    before = going.describe("c").latest_run.score
    rule(going, "g / go-02", "c")
    assert going.run("c").score == before
    going.rename("c", "c", "z")
    going.import_files("c", {"d": "(x / leave-11 :ARG0 (y / she))"})
    for method in METHODS:
        going.run("c", method=method)
        [graph] = workbench.read(going.export("c").text)
        assert (graph.concepts[0], graph.metadata["ensemble-reviewed"]) == ("go-01", "1 ruling")
        assert "reviewed" not in going.export("c", reviews=False).text
    assert "informed-by:reviews" in workbench.score([graph], [graph]).signature


def test_a_decision_on_a_view_that_is_out_of_date_is_refused(going):
    view = going.view("c", 1)
    going.rule("c", view, view.question, "c")
    for late in (
        lambda: going.rule("c", view, view.question, "c"),
        lambda: going.review("c", 1, "(a / b)", seen=view.history),
        lambda: going.undo("c", 1, seen=view.history),
    ):
        with pytest.raises(workbench.WorkbenchError, match="another decision"):
            late()
    view = going.view("c", 1)
    going.remove("c")
    going.import_files("c", PARSERS)
    with pytest.raises(workbench.WorkbenchError, match="no longer in its place"):
        going.review("c", 1, "(a / b)", seen=view.history)
    assert going.describe("c").reviews == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("is_document", [False, True])
def test_any_rulings_leave_a_readable_graph_in_which_all_hold(method, is_document, workspace):
    random = Random(method)
    parsers = {path.stem: workbench.read(path)[:12] for path in SAMPLE_PARSERS[:4]}
    if is_document:
        parsers = {name: [document(list(graphs)[:5])] for name, graphs in parsers.items()}
    size = workspace.import_files("c", parsers).sentences
    workspace.run("c", method=method)
    for _ in range(25):
        view = workspace.view("c", number := random.randint(1, size))
        if row := view.question:
            chosen = random.choice(row.candidates)
            try:
                workspace.rule("c", view, row, chosen.voters[0])
            except workbench.WorkbenchError as refusal:
                assert "cannot hold beside" in str(refusal)
                continue
            vote = workspace.view("c", number).vote
            assert chosen.triple in vote.kept
            assert all(each.is_right == (t in vote.kept) for t, each in vote.verdicts.items())
            assert workbench.as_graph(workbench.write(vote.graph)).branches == vote.graph.branches
            assert is_same_graph(workbench.read(workspace.export("c").text)[number - 1], vote.graph)
    assert workspace.describe("c").rulings > 3


def test_a_graph_stays_sound_under_a_ruling(workspace):
    named = '(p / person :wiki "Ada" :name (n / name :op1 "Ada") :ARG0-of (s / sing-01))'
    workspace.import_files(
        "c", {"a": named, "b": named, "c": "(p / person :ARG0-of (s / sing-01))"}
    )
    graph = rule(workspace, "n / name", None)
    assert (graph.concepts, find_flaws(graph)) == (["person", "sing-01"], [])


def test_the_queue_moves_on_and_its_answers_teach_whom_to_trust(workspace):
    gold = workbench.synth(SAMPLE_GOLD, count=120).graphs
    parsers = {
        f"weak{s}": workbench.synth(gold, rate=0.3, shared=0.8, seed=s).graphs for s in (1, 2)
    }
    workspace.import_files("c", parsers | {"strong": gold}, gold)
    plain = workspace.run("c")
    for _ in range(30):
        [number] = workspace.questions("c", limit=1)
        view = workspace.view("c", number)
        workspace.rule("c", view, view.question, "strong")
    workspace.review("c", reviewed := workspace.questions("c")[0], "(a / b)")
    assert reviewed not in workspace.questions("c")
    taught = workspace.run("c", train_on=["rulings"])
    assert taught.score.f1 > plain.score.f1 + 0.05
    assert taught.label == f"{taught.system} (with rulings)"
    assert taught.weights[0][0] == "strong"
    assert taught.weights[0][2].startswith("right in 30 of 30 rulings")
    workspace.undo("c", number)
    assert not workspace.describe("c").latest_run.is_current
    assert (
        workspace.view("c", 1).model.influence
        == workspace.view("c", 1, run=taught.id).model.influence
    )


def test_rows_are_told_apart_and_show_what_each_parser_wrote():
    sentences = workbench.ensemble(SAMPLE_PARSERS).sentences
    for table in (sentence.winner.table() for sentence in sentences):
        assert len({row.name for row in table}) == len(table)
    [root] = [row for row in sentences[0].winner.table() if row.kind == "root"]
    assert (root.cells["alder"], root.cells["birch"]) == ("hurt-02", "hurt-01")
