"""An action applies to what was on screen, once, or is refused; and no work is lost."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from amr_workbench.tables import local_time
from tests.browser.screen_steps import (
    editor,
    exported,
    keys,
    keys_around_a_change,
    keys_at_once,
    message,
    number_box,
    open_screen,
    penman_on_show,
    push,
    ready,
)
from tests.browser.steps import download, drawing, pane, visit, vote
from tests.support.browser import serving
from tests.support.data import DATA, SAMPLE_PARSERS, is_same_graph, needs_data


def reviewed(site, number):
    return site.workspace.view(site.name, number).review


def test_accepting_a_lost_pivot_says_so(page, site):
    open_screen(page, site.sentence(3, "method=graphene&pivot=elm"))
    assert page.get_by_role("button", name="Accept", exact=True).count() == 0
    push(page, "Accept this pivot")
    metadata = exported(site.workspace, site.name, 3).metadata
    assert metadata["ensemble-reviewed"] == "accepted graphene with pivot elm"
    assert "ensemble-method" not in metadata


def test_accept_stores_what_was_shown_whatever_happened_elsewhere(page, site):
    open_screen(page, site.sentence(3))
    shown = site.workspace.view(site.name, 3).vote.graph
    site.workspace.run(site.name, method="pivot", parsers=["alder", "elm"], threshold=1.0)
    push(page, "Accept")
    assert is_same_graph(reviewed(site, 3).body, shown)

    open_screen(page, site.sentence(1))
    site.workspace.remove(site.name)
    site.workspace.import_files("bystander", SAMPLE_PARSERS[:2])
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("which is not in this workspace")).to_be_visible()
    expect(page.locator(".notice.error")).to_contain_text("there is no corpus")
    assert site.workspace.describe("bystander").reviews == 0


def test_questions_go_on_in_the_latest_run_if_the_address_names_a_removed_one(page, site):
    open_questions(page, site.corpus("section=Questions"))
    first = question(page)
    site.workspace.run(site.name)
    site.workspace.remove(site.name, run=site.run.id)
    visit(page, page.url)
    answer(page)
    assert question(page) != first
    keys(page, "u")
    assert (question(page), site.info().rulings) == (first, 0)


@pytest.mark.parametrize("press_both", [keys_at_once, keys_around_a_change])
def test_accept_just_after_an_arrow_does_not_land_on_the_next_sentence(press_both, page, site):
    open_screen(page, site.sentence(3))
    press_both(page, "ArrowRight", "a")
    expect(page.locator(".sentence")).to_have_text("The kettle boiled.")
    expect(message(page)).to_contain_text("was not used")
    assert site.info().reviews == 0


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_acts_once(is_slow, page, site):
    def double_click(name):
        page.get_by_role("button", name=name, exact=True).hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            if is_slow:
                ready(page)
        ready(page)

    open_screen(page, site.sentence(3))
    double_click("Accept")
    site.workspace.undo(site.name, 3)
    assert reviewed(site, 3) is None
    site.workspace.review(site.name, 3, "(t / typed)")
    site.workspace.review(site.name, 3, "(l / later)")
    open_screen(page, site.sentence(3))
    double_click("Undo")
    assert reviewed(site, 3).body == "(t / typed)"


def test_a_second_tab_cannot_undo_what_it_has_not_seen_but_exports_it(page, site):
    site.workspace.review(site.name, 3, "(f / first)")
    other, export = page.context.new_page(), page.context.new_page()
    visit(export, f"{site.url}/export?corpus={site.name}")
    for tab in (other, page):
        open_screen(tab, site.sentence(3))
    push(page, "Use this graph")
    push(other, "Undo")
    expect(other.locator(".notice.error")).to_contain_text("has had another decision")
    assert reviewed(site, 3).words.startswith("chose")
    assert "::ensemble-reviewed chose" in download(export, "Download Penman")


def test_a_draft_outlives_settings_sentences_and_a_restart(page, sample):
    with serving(sample.path) as url:
        open_screen(page, f"{url}/?sentence=3&method=graphene")
        keys(page, "e")
        editor(page).fill("(w / wish-01\n  :ARG0 (i / i)")
        expect(page.locator(".editor pre")).to_have_text("1\n2")
        page.get_by_role("tab", name="elm").click()
        ready(page)
        for step in ("Next", "Previous"):
            push(page, step)
        push(page, "Check and save")
        expect(page.locator(".notice.error")).to_contain_text('lacks its last ")"')
        address = page.url
    with serving(sample.path, port=urlsplit(url).port):
        open_screen(page, address)
        expect(editor(page)).to_have_value("(w / wish-01\n  :ARG0 (i / i)")
        editor(page).fill(editor(page).input_value() + ")")
        push(page, "Check and save")
        expect(pane(page, 1)).to_contain_text("Your review")
        expect(drawing(page, 1)).to_contain_text("wish-01")
        open_screen(page, address)
        expect(editor(page)).to_have_count(0)


def test_accept_stores_the_edit_with_its_comments(page, site):
    typed = "# ::checked twice\n# a doubt\n(w / wish-01)"
    open_screen(page, site.sentence(3))
    keys(page, "e")
    editor(page).fill(typed)
    expect(pane(page, 1)).not_to_contain_text("Your review")
    push(page, "Accept")
    expect(drawing(page, 1)).to_contain_text("wish-01")
    expect(pane(page, 1)).to_contain_text("Your review")
    graph = exported(site.workspace, site.name, 3)
    assert (list(graph.concepts), graph.metadata["checked"]) == (["wish-01"], "twice")
    assert "# a doubt" in site.workspace.export(site.name).text
    open_screen(page, site.sentence(3))
    assert penman_on_show(page) == typed


def test_the_editor_names_the_line_at_fault(page, site):
    open_screen(page, site.sentence(3))
    keys(page, "e")
    editor(page).fill("# a note\n(a / and\n  :op1 (c / cat)\n  :op2 (c / dog))")
    push(page, "Check and save")
    expect(message(page)).to_contain_text("line 4: ")
    expect(page.locator(".editor pre mark")).to_have_text("4")
    assert site.info().reviews == 0


def test_a_review_shows_its_author_time_and_note(page, site):
    site.workspace.review(site.name, 3, "(w / wish-01)", author="Ada", note="<b>unsure</b>")
    open_screen(page, site.sentence(3))
    time = local_time(reviewed(site, 3).created)
    expect(page.locator(".facts")).to_contain_text(f"edited (Ada, {time}) \u201c<b>unsure</b>")


def expect_connection(page, *, is_up):
    app, state = expect(page.get_by_test_id("stApp")), "data-test-connection-state"
    if is_up:
        app.to_have_attribute(state, "CONNECTED", timeout=90_000)
    else:
        app.not_to_have_attribute(state, "CONNECTED")


def test_a_decision_outlives_the_server_that_drew_the_screen(page, sample):
    with serving(sample.path) as url:
        open_screen(page, f"{url}/?sentence=3")
    port = urlsplit(url).port
    expect_connection(page, is_up=False)
    with serving(sample.path, port=port):
        expect_connection(page, is_up=True)
        keys(page, "a")
        assert sample.view("sample", 3).review.words == "accepted"
        keys(page, "ArrowRight")

    # While the server is down, a decision waits. Streamlit may soon cover the button.
    accept = page.locator(".screen nav .primary")
    accept.dispatch_event("click")
    expect(message(page)).to_contain_text("the server cannot be reached")
    with serving(sample.path, port=port):
        ready(page)
        expect(pane(page, 1)).to_contain_text("Your review")
        expect(message(page)).to_be_empty()
        assert sample.describe("sample").reviews == 2
        keys(page, "ArrowRight")

    # It is refused if the sentence has changed by then.
    accept.dispatch_event("click")
    sample.review("sample", 5, "(e / elsewhere)")
    with serving(sample.path, port=port):
        ready(page)
        expect(message(page)).to_contain_text("has had another decision")
        assert sample.view("sample", 5).review.body == "(e / elsewhere)"


def open_questions(page, url):
    page.goto(url)
    page.get_by_role("button", name="Answer questions").click()
    ready(page)


def question(page):
    return number_box(page).input_value(), page.locator(".votes .chosen th").inner_text()


def answer(page):
    """For a parser that has the item as the ensemble has it, or for none."""
    page.locator(".votes .chosen .won button").first.click()
    ready(page)


def test_undo_takes_back_the_latest_answer_and_asks_again(page, site):
    open_questions(page, site.corpus("section=Questions"))
    asked = []
    for _ in range(11):
        asked.append(question(page))
        answer(page)
    twelfth = question(page)
    for answers in (10, 9):
        keys(page, "u")
        assert (question(page), site.info().rulings) == (asked[answers], answers)
    keys(page, "r")
    assert (question(page), site.info().rulings) == (asked[10], 10)
    keys(page, "r")
    assert (question(page), site.info().rulings) == (twelfth, 11)


@pytest.mark.parametrize("press_both", [keys_at_once, keys_around_a_change])
def test_two_quick_presses_answer_one_question(press_both, page, site):
    graphs = {"one": "(a / ant :mod (b / big))", "two": "(a / bee :mod (b / small))"}
    corpus = f"{site.name}-one"
    site.workspace.import_files(corpus, {name: [graph] for name, graph in graphs.items()})
    site.workspace.run(corpus)
    # The next question is in the same sentence, and then in another.
    for name in (corpus, site.name):
        open_questions(page, f"{site.url}/corpus?corpus={name}&section=Questions")
        first = question(page)
        press_both(page, "2", "2")
        assert question(page) != first
        assert site.workspace.describe(name).rulings == 1


def test_questions_are_worked_by_keyboard_and_teach(page, site):
    open_questions(page, site.corpus("section=Questions"))
    asked, best = [], site.workspace.questions(site.name)[0]
    for key in ("2", "ArrowRight", "3", "3"):
        asked.append(int(question(page)[0]))
        keys(page, key)
    assert (site.info().rulings, asked[0], asked.count(asked[1])) == (3, best, 1)
    page.get_by_role("button", name="Learn from 3 rulings").click()
    expect(page.get_by_role("combobox", name="Run")).to_have_value(re.compile("with rulings"))
    assert site.info().latest_run.recipe.train_on == ("rulings",)
    page.get_by_role("button", name="Back to the list").click()
    expect(page.get_by_text("of 3 rulings")).to_be_visible()


@pytest.mark.parametrize("press_all", [keys, keys_at_once])
def test_a_change_of_mind_on_one_row_is_one_ruling(press_all, page, site):
    open_screen(page, site.sentence(3))
    vote(page, "c / contrast-01").locator("th").click()
    press_all(page, "1", "1", "1", "2")
    expect(page.locator(".facts")).to_contain_text("1 ruling ")
    expect(drawing(page, 1)).to_contain_text("contrast-01")
    assert site.info().rulings == 1


def corpus_of(site, **graphs):
    """A corpus of one sentence, with a graph for each parser and a run. Gives its name."""
    name = f"{site.name}-small"
    site.workspace.import_files(name, {parser: [graph] for parser, graph in graphs.items()})
    site.workspace.run(name)
    return name


def test_a_ruling_that_cannot_hold_shows_its_reason(page, site):
    corpus = corpus_of(site, one="(h / hum)", two="(h / hum)", three="(h / hum-02)")
    open_screen(page, f"{site.url}/?corpus={corpus}")
    vote(page, "h / hum").locator("th").click()
    keys(page, "0")
    expect(message(page).locator(".error")).to_contain_text("root")
    expect(drawing(page, 1)).not_to_contain_text("hum-02")
    assert site.workspace.describe(corpus).rulings == 0


@needs_data
def test_a_real_ruling_that_cannot_hold_shows_its_reason(page, server):
    workspace, url = server
    files = [DATA / "prince200" / f"{name}.amr" for name in ("bart", "t5", "llm")]
    workspace.import_files("hum", files)
    workspace.run("hum")
    open_screen(page, f"{url}/?corpus=hum&sentence={workspace.sentence('hum', 10).id}")
    vote(page, "h / hum").first.locator("th").click()
    keys(page, "0")
    expect(message(page).locator(".error")).to_be_visible()
    assert workspace.describe("hum").rulings == 0


def test_under_graphene_a_root_that_the_pivot_lacks_can_be_chosen(page, site):
    plain = "(g / go-02 :ARG0 (b / boy))"
    corpus = corpus_of(site, one=plain, two=plain, three=f"(p / possible-01 :ARG1 {plain})")
    run = site.workspace.run(corpus, method="graphene")
    open_screen(page, f"{site.url}/?corpus={corpus}")
    vote(page, "root").get_by_role("button", name="possible-01").click()
    expect(drawing(page, 1).locator(".root")).to_contain_text("possible-01")
    assert exported(site.workspace, corpus, 1, run=run.id).concepts[0] == "possible-01"


def test_a_ruled_graph_stays_when_its_parsers_are_replaced_or_removed(page, site):
    address = site.sentence(3, f"run={site.run.id}")
    open_screen(page, address)
    vote(page, "c / contrast-01").get_by_role("button", name="and").click()
    ready(page)
    ruled = penman_on_show(page)
    assert "/ and" in ruled

    def assert_is_as_ruled():
        open_screen(page, address)
        assert penman_on_show(page) == ruled
        assert is_same_graph(exported(site.workspace, site.name, 3, run=site.run.id), ruled)

    site.workspace.import_files(site.name, {"alder": SAMPLE_PARSERS[2]}, replace=True)
    assert_is_as_ruled()
    expect(page.locator(".votes thead")).to_contain_text("alder (as it was)")
    site.workspace.remove(site.name, "birch")
    assert_is_as_ruled()
    expect(page.locator(".votes thead")).to_contain_text("birch (removed)")


def test_a_ruled_concept_stays_in_a_run_without_its_parser(page, site):
    lazy = "(w / want-01 :ARG1 (i / idle-01))"
    corpus = corpus_of(site, bart=lazy, t5=lazy, llm=lazy.replace("idle", "loaf"))
    open_screen(page, f"{site.url}/?corpus={corpus}")
    page.locator(".votes").get_by_role("button", name="loaf-01").click()
    ready(page)
    run = site.workspace.run(corpus, parsers=["bart", "t5"])
    open_screen(page, f"{site.url}/?corpus={corpus}&run={run.id}")
    expect(drawing(page, 1)).to_contain_text("loaf-01")
    page.locator(".votes .ruled th").click()
    expect(page.locator(".why")).to_contain_text("loaf-01 \u2014 none of these parsers")
    assert "loaf-01" in exported(site.workspace, corpus, 1, run=run.id).concepts


def test_a_review_and_the_pivot_follow_a_swap_of_names(page, site):
    site.workspace.run(site.name, method="pivot", pivot="alder")
    open_screen(page, site.sentence(3))
    push(page, "Use this graph")
    expect(page.locator(".facts")).to_contain_text("chose alder")
    for old, new in (("alder", "spare"), ("birch", "alder"), ("spare", "birch")):
        site.workspace.rename(site.name, old, new)
    open_screen(page, site.sentence(3))
    expect(page.locator(".facts")).to_contain_text("chose birch")
    expect(page.get_by_role("tab", selected=True)).to_have_text("birch")
    assert exported(site.workspace, site.name, 3).metadata["ensemble-reviewed"] == "chose birch"
    assert exported(site.workspace, site.name, 4).metadata["ensemble-pivot"] == "birch"


def test_a_review_credits_the_system_that_was_on_screen_though_names_have_changed(page, site):
    visit(page, site.sentence(3, "pivot=alder"))
    for old, new in (("alder", "spare"), ("birch", "alder"), ("spare", "birch")):
        site.workspace.rename(site.name, old, new)
    push(page, "Use this graph")
    assert site.workspace.view(site.name, 3).review.words == "chose birch"


def test_a_click_in_a_list_outlives_the_server_that_drew_it(page, sample):
    with serving(sample.path) as url:
        visit(page, f"{url}/corpus?corpus=sample&section=Review+queue")
        first = page.locator(".picker tbody tr").first
        number = first.locator("td").first.inner_text()
    expect_connection(page, is_up=False)
    with serving(sample.path, port=urlsplit(url).port):
        expect_connection(page, is_up=True)
        first.click()
        expect(number_box(page)).to_have_value(number)
