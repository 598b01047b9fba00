"""Every page in every state of a corpus, without a browser."""

import pytest

from amr_workbench.ui.widgets import in_page_words
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS, entry
from tests.support.pages import control, enter, open_page

SECTIONS = (
    "Overview",
    "Questions",
    "Review queue",
    "Compare",
    "Search",
    "Statistics",
    "Runs",
    "New run",
)


def texts(page):
    return " ".join(element.proto.body for element in page.get("html"))


@pytest.mark.parametrize(
    ("parsers", "has_gold", "has_run"),
    [
        (0, True, False),
        (1, False, False),
        (1, True, False),
        (2, False, False),
        (2, False, True),
        (0, True, True),
    ],
)
def test_every_page_opens(parsers, has_gold, has_run, workspace):
    workspace.import_files(
        "c", SAMPLE_PARSERS[: max(parsers, 2 * has_run)], SAMPLE_GOLD if has_gold else None
    )
    if has_run:
        workspace.run("c")
    for name in workspace.describe("c").parsers[parsers:]:
        workspace.remove("c", name)
    pages = [open_page(workspace, "corpus", section=name, pattern="(x / *)") for name in SECTIONS]
    pages += [open_page(workspace, "sentence", left="gold"), open_page(workspace, "export")]
    assert not any("notice error" in texts(page) for page in pages)
    assert all(page.selectbox[0].value == "c" for page in pages)


def test_one_is_no_plural(workspace):
    workspace.import_files("c", {"p": entry()})
    shown = texts(open_page(workspace, "corpus")) + texts(open_page(workspace, "export"))
    assert "1 sentence \xb7 1 parser \xb7" in shown
    assert "1 sentences" not in shown


def test_the_form_of_a_run_shows_the_last_recipe_and_can_be_emptied(workspace):
    workspace.import_files("c", SAMPLE_PARSERS[:2])
    workspace.run("c", method="pivot", pivot="birch")
    assert control(open_page(workspace, "corpus", section="New run"), "Pivot").value == "birch"
    workspace.run("c", threshold=0.4, scores={"alder": 80, "birch": 70}, train_gold=SAMPLE_GOLD)
    page = open_page(workspace, "corpus", section="New run")
    assert control(page, "Learn from that run's file").value is True
    for label in ("Threshold", "` alder `", "` birch `"):
        assert control(page, label).value
        enter(page, label, "")
    enter(page, "Learn from that run's file", False)
    enter(page, "Run the ensemble", True)
    assert workspace.describe("c").latest_run.recipe.settings() == {}


@pytest.mark.parametrize(
    ("label", "typed", "reason"),
    [
        ("Threshold", "50", "the threshold is a number from 0 to 1"),
        ("Threshold", "nan", "the threshold is a number from 0 to 1"),
        ("Threshold", "0,5", "the threshold is a number from 0 to 1"),
        ("` alder `", "-1", "the known score of alder is a number from 0 to 100"),
        ("` alder `", "", "give a known score for alder"),
        ("Parsers that vote", ["alder"], "choose at least two parsers"),
    ],
)
def test_the_form_of_a_run_refuses_with_a_reason(label, typed, reason, workspace):
    workspace.import_files("c", SAMPLE_PARSERS[:2])
    workspace.run("c", scores={"alder": 80, "birch": 70})
    page = open_page(workspace, "corpus", section="New run")
    enter(page, label, typed)
    enter(page, "Run the ensemble", True)
    assert f"Nothing was started: {reason}" in texts(page)
    assert (control(page, label).value, len(workspace.describe("c").runs)) == (typed, 1)


def test_the_slider_has_the_threshold_that_is_used(workspace):
    workspace.import_files("c", SAMPLE_PARSERS)
    [slider] = open_page(workspace, "sentence").slider
    assert slider.value == workspace.view("c", 1).model.threshold


def test_an_import_tells_of_a_file_that_is_cut_off_and_of_gold_beyond_the_parsers(workspace):
    def numbered(count):
        return "".join(entry(id=f"s{number}") for number in range(count))

    done = workspace.import_files("c", {"whole": numbered(8), "cut": numbered(2)}, numbered(20))
    assert [problem.message for problem in done.problems] == [
        "has only 8 of the corpus's 20 sentences",
        "has only 2 of the corpus's 20 sentences",
        "no parser has 12 of its 20 sentences",
    ]


def test_messages_name_controls():
    assert in_page_words("use --replace or --name") == 'use "Replace systems" or another name'


def test_a_search_marks_every_match_and_only_its_edges(workspace):
    graph = "(a / and :op1 (b / go-01 :ARG0 (c / cat) :ARG1 c) :op2 (d / go-01 :ARG0 c))"
    workspace.import_files("c", {"p": entry(id="1", graph="(a /")}, entry(graph, id="1"))
    pattern = "(x / go-01 :ARG0 (y / cat))"
    assert workspace.matched_parts("c", pattern, "gold", 1) == {
        *[("b",), ("c",), ("d",)],
        *[("b", "c", ":arg0"), ("d", "c", ":arg0")],
    }
    assert workspace.search("c", pattern, not_in="p").matches[0].unreadable == ["p"]
