"""Jobs queue and report their own results, and forms keep what was typed."""

import re

import pytest
from playwright.sync_api import expect

import amr_workbench as workbench
from tests.browser.steps import address_of, choose, click, upload, visit
from tests.support.browser import serving, settle
from tests.support.data import ROOT, SAMPLE_PARSERS
from tests.support.held_server import holding

ELM = SAMPLE_PARSERS[-1].read_bytes()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    workspace = workbench.Workspace(tmp_path_factory.mktemp("held") / "workspace.db")
    with serving(workspace.path, module="tests.support.held_server", cwd=ROOT) as url:
        yield workspace, url


def box(page, name):
    return page.get_by_role("textbox", name=name)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def outcomes(page):
    return page.locator(".st-key-jobs .notice")


def start_run(page, threshold):
    page.get_by_role("radio", name="New run").click()
    box(page, "Threshold").fill(threshold)
    button(page, "Run the ensemble").click()
    expect(page.get_by_role("radio", name="Overview")).to_be_checked()


def thresholds(site):
    """Of the runs after the site's own."""
    return [run.recipe.threshold for run in site.info().runs[1:]]


def test_runs_wait_their_turn_and_each_can_be_cancelled(page, site):
    visit(page, site.corpus())
    with holding(site.workspace):
        for threshold in ("0.1", "0.2", "0.3", "0.4"):
            start_run(page, threshold)
        expect(page.get_by_text("waits for its turn")).to_have_count(3)
        button(page, "Cancel").nth(2).click()
        expect(outcomes(page)).to_have_text([re.compile(r"0\.3\) was cancelled")])
        expect(button(page, "Cancel")).to_have_count(3)
        button(page, "Cancel").first.click()
        expect(outcomes(page)).to_have_count(2)
        page.get_by_role("link", name="Upload").click()
        expect(page.get_by_text("Add files")).to_be_visible()
    expect(outcomes(page)).to_contain_text(
        ["0.1) was cancelled", "threshold 0.2.", "0.3) was cancelled", "threshold 0.4."]
    )
    assert thresholds(site) == [0.2, 0.4]


def test_a_run_that_is_asked_for_again_after_another_job_is_made_again(page, site):
    visit(page, site.corpus())
    with holding(site.workspace):
        for threshold in ("0.1", "0.2", "0.1"):
            start_run(page, threshold)
        expect(page.get_by_text("waits for its turn")).to_have_count(2)
    expect(outcomes(page)).to_have_count(3)
    assert thresholds(site) == [0.1, 0.2, 0.1]


def test_an_outcome_reaches_every_tab_and_stays_until_it_is_dismissed(page, site):
    other = page.context.new_page()
    visit(page, site.corpus())
    with holding(site.workspace):
        start_run(page, "0.3")
        other.goto(site.corpus())
        expect(button(other, "Cancel")).to_be_visible()
    for tab in (other, page):
        expect(outcomes(tab)).to_contain_text("Stored run-")
    new = site.info().latest_run
    expect(page).to_have_url(re.compile(f"run={new.id}"))
    assert address_of(other)["run"] == str(site.run.id)
    click(other, f"Show {new.system}", "link")
    assert address_of(other)["run"] == str(new.id)
    click(other, "Dismiss")
    expect(outcomes(other)).to_have_count(0)
    click(page, "Overview", "radio")
    expect(outcomes(page)).to_contain_text("Stored run-")


def test_a_job_that_ends_with_no_tab_open_is_reported_to_the_next(page, site):
    first = page.context.new_page()
    visit(first, site.corpus())
    with holding(site.workspace):
        start_run(first, "0.3")
        first.close()
    page.goto(site.corpus())
    expect(outcomes(page)).to_contain_text("threshold 0.3.")


def test_a_double_click_starts_one_job(page, site):
    visit(page, site.corpus("section=New+run"))
    with holding(site.workspace):
        button(page, "Run the ensemble").dblclick(delay=40)
        expect(page.get_by_role("radio", name="Overview")).to_be_checked()
    expect(outcomes(page)).to_contain_text("Stored run-")
    click(page, "Upload", "link")
    upload(page, {"again.amr": ELM})
    button(page, "Import").dblclick(delay=40)
    expect(outcomes(page).last).to_contain_text("Imported again.")
    settle(page)
    expect(page.get_by_text("Imported again.")).to_have_count(1)
    expect(button(page, "Cancel")).to_have_count(0)
    assert len(site.info().runs) == 2


def test_a_second_import_waits_and_a_cancelled_one_gives_its_files_back(page, site):
    visit(page, site.corpus())
    click(page, "Upload", "link")
    with holding(site.workspace):
        for name in ("first", "second", "third"):
            file = {"name": "out.amr", "mimeType": "text/plain", "buffer": ELM}
            page.locator("input[type=file]").set_input_files(file)
            box(page, "System name").fill(name)
            button(page, "Import").click()
            expect(page.get_by_text(f"The import of {name} into")).to_be_visible()
            expect(box(page, "System name")).to_have_count(0)
        button(page, "Cancel").nth(1).click()
        expect(box(page, "System name")).to_have_value("second")
    expect(outcomes(page)).to_contain_text(["Imported first.", "was cancelled", "Imported third."])
    click(page, "Import")
    expect(page.get_by_text("Imported second.")).to_be_visible()
    assert site.info().parsers[-3:] == ["first", "third", "second"]


@pytest.mark.parametrize("label", ["System name", "Name of the new corpus"])
def test_the_first_click_on_import_counts_while_a_name_has_the_focus(label, page, server):
    workspace, url = server
    visit(page, f"{url}/upload")
    upload(page, {"elm.amr": ELM})
    with holding(workspace):
        box(page, label).fill("typed last")
        button(page, "Import").hover()
        page.mouse.down()
        expect(page.get_by_text("Reading")).to_be_visible()
        page.mouse.up()
        expect(button(page, "Cancel")).to_be_visible()
    expect(outcomes(page)).to_contain_text(re.compile(r"Imported .*typed last"))


def test_a_run_that_ends_changes_neither_the_form_nor_the_export(page, site):
    visit(page, site.corpus())
    with holding(site.workspace):
        start_run(page, "0.3")
        page.get_by_role("radio", name="New run").click()
        page.get_by_role("combobox", name="Method").click()
        page.get_by_role("option", name="graphene", exact=True).click()
        expect(page.get_by_role("combobox", name="Solver")).to_be_visible()
        box(page, "Threshold").fill("0.77")
        export = page.context.new_page()
        export.goto(f"{site.url}/export?corpus={site.name}")
        expect(button(export, "Cancel")).to_be_visible()
    for tab in (page, export):
        expect(outcomes(tab)).to_contain_text("Stored run-")
        settle(tab)
    expect(page.get_by_role("combobox", name="Method")).to_have_value("graphene")
    expect(box(page, "Threshold")).to_have_value("0.77")
    chosen = export.get_by_role("combobox", name="What to export")
    expect(chosen).to_have_value(f"{site.run.system}: consensus")


def test_a_threshold_of_50_starts_nothing(page, site):
    visit(page, site.corpus("section=New+run"))
    box(page, "Threshold").fill("50")
    click(page, "Run the ensemble")
    expect(page.locator(".notice.error")).to_have_text(
        'Nothing was started: the threshold is a number from 0 to 1, not "50".'
    )
    expect(box(page, "Threshold")).to_have_value("50")
    start_run(page, "0.5")
    expect(outcomes(page)).to_contain_text("Stored run-")
    assert thresholds(site) == [0.5]


def test_a_failed_run_leaves_the_typed_scores(page, site):
    visit(page, site.corpus("section=New+run"))
    page.get_by_text("Use each parser's known Smatch").click()
    typed = {name: f"8{place}.5" for place, name in enumerate(site.info().parsers)}
    for name, score in typed.items():
        box(page, name).fill(score)
    with holding(site.workspace):
        start_run(page, "0.3")
        site.workspace.import_files(site.name, {"unscored": SAMPLE_PARSERS[0]})
    expect(outcomes(page)).to_contain_text("failed: give a known score for unscored")
    click(page, "New run", "radio")
    for name, score in typed.items():
        expect(box(page, name)).to_have_value(score)
    choose(page, "Method", "select")
    choose(page, "Method", "consensus")
    expect(box(page, "Threshold")).to_have_value("0.3")


@pytest.mark.parametrize(
    ("section", "label"), [("Search", "Penman pattern"), ("Overview", "Search the text")]
)
def test_a_run_that_ends_leaves_half_typed_text(section, label, page, site):
    visit(page, site.corpus())
    with holding(site.workspace):
        start_run(page, "0.3")
        page.get_by_role("radio", name=section).click()
        box(page, label).press_sequentially("(w / wan")
    expect(outcomes(page)).to_contain_text("Stored run-")
    settle(page)
    page.keyboard.type("t-01)")
    expect(box(page, label)).to_have_value("(w / want-01)")
