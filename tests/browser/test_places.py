"""The address keeps the user's place, and runs can be seen."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.browser.steps import (
    address_of,
    choose,
    click,
    download,
    press,
    rows,
    visit,
    vote,
)
from tests.support.browser import settle
from tests.support.data import (
    entry,
    imitation_files,
)


def number_on(page):
    return int(page.get_by_role("spinbutton", name="Sentence number").input_value())


def test_sorting_covers_the_corpus_and_next_and_back_follow_the_list(page, server, tmp_path):
    workspace, url = server
    workspace.import_files("long", imitation_files(tmp_path, 450))
    run = workspace.run("long")
    order = [e.position + 1 for e in workspace.sentences("long", run.id, order="-agreement")[1]]
    visit(page, f"{url}/corpus?corpus=long")
    click(page, "Agreement")
    click(page, "Agreement \u25b2")
    page.get_by_label("Page 2", exact=True).click()
    first = rows(page).first.locator("td").first
    expect(first).to_have_text(str(order[200]))
    rows(page).first.click()
    expect(page.locator(".facts")).to_contain_text("201 of 450 in the list")
    settle(page)
    page.go_back()
    expect(first).to_have_text(str(order[200]))
    rows(page).first.click()
    expect(page.locator(".facts")).to_be_visible()
    settle(page)
    press(page, "ArrowRight")
    assert number_on(page) == order[201]
    click(page, "Back to the list")
    expect(first).to_have_text(str(order[200]))


def test_the_queue_opens_on_enter_alone_and_keeps_its_order(page, site):
    queue = [
        e.position + 1 for e in site.workspace.sentences(site.name, site.run.id, order="-doubt")[1]
    ]
    visit(page, site.corpus("section=Review+queue"))
    rows(page).first.focus()
    press(page, "Tab")
    expect(rows(page).nth(1)).to_be_focused()
    press(page, "Enter")
    expect(page.locator(".facts")).to_contain_text("2 of 40 in the list")
    settle(page)
    press(page, "a")
    press(page, "ArrowRight")
    assert (number_on(page), site.info().reviews) == (queue[2], 1)


def test_a_copied_address_opens_the_same_view_or_says_why_not(page, site):
    visit(page, f"{site.url}/?corpus={site.name}")
    vote(page, "h / hurt-01").locator("th").click()
    address = page.url
    site.workspace.run(site.name, method="pivot")
    visit(page, address)
    expect(page.get_by_role("combobox", name="Run")).to_have_value(f"{site.run.system}: consensus")
    expect(vote(page, "h / hurt-01")).to_have_class(re.compile("chosen"))
    site.workspace.remove(site.name, run=site.run.id)
    visit(page, address)
    expect(page.locator(".notice.warning")).to_contain_text(f"names run {site.run.id}, which")
    for sentence in ("99999999", "x"):
        visit(page, f"{site.url}/?corpus={site.name}&sentence={sentence}")
        expect(page.locator(".notice.warning")).to_contain_text("names a sentence that")
    visit(
        page,
        site.sentence(24, "threshold=nan&method=no&pivot=?&row=1&parsers=elm&section=x&order=?"),
    )
    expect(page.get_by_text("None of the parsers")).to_be_visible()


def test_runs_are_listed_compared_shown_and_removed(page, site):
    weak = site.workspace.run(site.name, method="pivot", parsers=["elm", "cedar"])
    visit(page, site.corpus("section=Runs"))
    expect(rows(page)).to_have_count(2)
    choose(page, "Compare it with", f"{site.run.label}: consensus")
    differing = site.workspace.compare_runs(site.name, weak.id, site.run.id).sentences
    expect(rows(page, 1)).to_have_count(len(differing))
    rows(page, 1).first.click()
    expect(page.get_by_role("dialog")).to_contain_text("shared of")
    press(page, "Escape")
    expect(page.locator(".facts")).to_contain_text(f"1 of {len(differing)} in the list")
    visit(page, site.corpus())
    expect(page.get_by_text("points behind cedar.")).to_be_visible()
    click(page, "Learn from the gold")
    expect(page.get_by_role("combobox", name="Run")).to_have_value(re.compile("training gold"))
    click(page, "Runs", "radio")
    rows(page).nth(1).click()
    page.get_by_role("button", name=f"Remove {weak.system}").click()
    click(page, "Remove the run")
    assert weak.id not in [run.id for run in site.info().runs]
    site.workspace.remove(site.name, "elm")
    visit(page, site.corpus(f"run={site.run.id}"))
    expect(page.get_by_text(f"{site.run.system} is out of date")).to_be_visible()


def test_comparing_searching_and_statistics(page, site):
    visit(page, site.corpus("section=Compare"))
    expected = site.workspace.compare(site.name, contributions=True).table("csv") + "\n"
    assert download(page, "CSV") == expected
    rows(page).first.click()
    rows(page, 1).first.click()
    expect(page.get_by_text("shared of")).to_be_visible()

    pattern = quote("(h / hurt-01 :ARG0 (i / *))")
    visit(page, site.corpus(f"section=Search&pattern={pattern}&in=gold"))
    expect(page.get_by_text("1 graph matches")).to_be_visible()
    expect(page.locator(".pair .marked")).to_have_count(3)
    click(page, "Open the sentence")
    expect(page.get_by_role("combobox", name="Show")).to_have_value("alder")
    expect(page.get_by_role("combobox", name="Against")).to_have_value("gold")
    visit(page, site.corpus("section=Statistics"))
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(7)


def test_back_restores_the_runs_the_system_and_the_error_of_compare(page, site):
    unwanted = site.workspace.run(site.name, method="select")
    shown = site.workspace.run(site.name, method="graphene")
    visit(page, site.corpus("section=Compare"))
    page.get_by_role("button", name=f"Remove {unwanted.system}").click()
    page.get_by_text("Try every method too").click()
    compared = page.locator(".legend")
    expect(compared.get_by_text("graphene-smatch", exact=True)).to_be_visible()
    settle(page)
    choose(page, "System", "elm")
    rows(page).nth(1).click()
    expect(rows(page, 1).first).to_be_visible()
    error, sentences = rows(page).nth(1).text_content(), rows(page, 1).all_text_contents()
    rows(page, 1).first.click()
    expect(page.get_by_role("combobox", name="Show")).to_have_value("elm")
    settle(page)
    page.go_back()
    for _ in ("as Back left it", "after a reload"):
        expect(page.get_by_role("combobox", name="System")).to_have_value("elm")
        expect(page.locator(".picker .chosen")).to_have_text(error)
        expect(rows(page, 1)).to_have_text(sentences)
        expect(page.get_by_role("checkbox", name="Try every method too")).to_be_checked()
        expect(compared.get_by_text(shown.system, exact=True)).to_be_visible()
        expect(compared.get_by_text(unwanted.system, exact=True)).to_have_count(0)
        page.reload()


def test_long_lists_of_differences_and_errors_have_pages_and_survive_back(page, server):
    workspace, url = server
    # Enough graphs that the page asks before it computes.
    numbers = range(1, 521)
    ants, bees = (
        "".join(entry(graph, id=number, snt=f"Sentence {number}") for number in numbers)
        for graph in ("(a / ant)", "(b / bee)")
    )
    workspace.import_files("pests", {"ants": ants, "bees": bees}, ants)
    one, other = (
        workspace.run("pests", method="pivot", pivot=name, threshold=1) for name in ("ants", "bees")
    )

    def open_the_last_and_return():
        page.get_by_label("Page 3", exact=True).click()
        expect(rows(page, 1)).to_have_count(120)
        rows(page, 1).last.click()
        expect(page.locator(".sentence")).to_have_text("Sentence 520")
        expect(page.locator(".facts")).to_contain_text("520 of 520 in the list")
        settle(page)
        page.go_back()
        expect(rows(page, 1).last).to_contain_text("Sentence 520")

    visit(page, f"{url}/corpus?corpus=pests&section=Runs&run={one.id}&against={other.id}")
    click(page, "Compute for 1,560 graphs")
    open_the_last_and_return()
    click(page, "Compare", "radio")
    click(page, "Compute for 1,560 graphs")
    choose(page, "System", "bees")
    rows(page).first.click()
    open_the_last_and_return()


def test_past_ten_runs_a_differing_sentence_opens_against_the_chosen_run(page, site):
    for _ in range(11):
        latest = site.workspace.run(site.name, method="select")
    visit(page, site.corpus(f"section=Runs&run={latest.id}&against={site.run.id}"))
    rows(page, 1).first.click()
    for label, run in (("Show", latest), ("Against", site.run)):
        expect(page.get_by_role("combobox", name=label)).to_have_value(
            re.compile(rf"^{run.system}\b")
        )


def test_enter_starts_the_questions_straight_after_the_click_on_their_section(page, site):
    visit(page, site.corpus())
    click(page, "Questions", "radio")
    expect(page.get_by_role("button", name="Answer questions")).to_be_visible()
    press(page, "Enter")
    expect(page.locator(".votes .chosen")).to_have_count(1)
    assert address_of(page)["section"] == "Questions"
