"""Every page, link and download is of the run that the address names."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from amr_workbench.tables import local_time
from tests.browser.steps import address_of, choose, click, download, rows, visit
from tests.support.browser import serving, settle
from tests.support.data import SAMPLE_PARSERS

PAGES = ("Sentence", "Corpus", "Upload", "Export")


@pytest.fixture
def runs(site):
    """Four runs of the site, which is not the last corpus either."""
    recipes = [
        {"method": "graphene", "threshold": 0.3},
        {"method": "graphene", "threshold": 0.8},
        {"method": "graphene", "threshold": 0.8, "parsers": ["alder", "birch", "cedar", "damson"]},
    ]
    later = [site.workspace.run(site.name, **recipe) for recipe in recipes]
    site.workspace.import_files(f"after {site.name}", SAMPLE_PARSERS[:2])
    return [site.run, *later]


def test_every_link_and_section_keeps_a_run_that_is_not_the_latest(page, site, runs):
    first, latest = runs[0], runs[-1]
    place = {"corpus": site.name, "run": str(first.id)}
    visit(page, site.corpus())
    choose(page, "Run", f"{first.system}: consensus")
    for name in (*PAGES, "Corpus"):
        click(page, name, "link")
        assert address_of(page).items() >= place.items()
        targets = page.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
        assert len(targets) >= len(PAGES)
        for target in targets:
            assert f"corpus={site.name}&run={first.id}" in target

    click(page, "Statistics", "radio")
    measured = page.locator(".legend").first
    expect(measured.get_by_text(first.system, exact=True)).to_be_visible()
    expect(measured.get_by_text(latest.system, exact=True)).to_have_count(0)
    click(page, "Compare", "radio")
    in_table = [run.id for run in (*runs[1:], first)]
    league = site.workspace.compare(site.name, runs=in_table, contributions=True)
    assert download(page, "CSV") == league.table("csv") + "\n"
    click(page, "New run", "radio")
    expect(page.get_by_role("combobox", name="Method")).to_have_value("consensus")
    for section in ("Questions", "Review queue", "Search", "Runs", "Overview"):
        click(page, section, "radio")
        assert address_of(page).items() >= place.items()
    rows(page).nth(4).click()
    expect(page.get_by_role("combobox", name="Run")).to_have_value(f"{first.system}: consensus")
    settle(page)
    click(page, "Export", "link")
    page.reload()
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value(site.name)
    assert download(page, "Download Penman") == site.workspace.export(site.name, run=first.id).text
    click(page, "Sentence", "link")
    expect(page.get_by_label("Sentence number")).to_have_value("5")


@pytest.mark.parametrize("path", ["", "corpus", "export"])
def test_an_address_names_its_corpus_and_run_so_that_a_copy_stays_the_same(path, page, site):
    visit(page, f"{site.url}/{path}")
    expect(page).to_have_url(re.compile(rf"corpus={site.name}&run={site.run.id}\b"))


def test_runs_that_differ_in_threshold_or_voters_read_differently(page, site, runs):
    recipes = [
        "graphene without elm; threshold 0.8",
        "graphene; threshold 0.8",
        "graphene; threshold 0.3",
        "consensus",
    ]
    labels = [f"{run.system}: {text}" for run, text in zip(reversed(runs), recipes, strict=True)]
    for address, picker, expected in (
        (site.sentence(1), "Run", labels),
        (f"{site.url}/export?corpus={site.name}", "What to export", labels),
        (site.corpus("section=Search"), "But not in", labels[::-1]),
        (site.corpus("section=Runs"), "Compare it with", labels[1:]),
    ):
        visit(page, address)
        page.get_by_role("combobox", name=picker).click()
        expect(page.get_by_role("option")).to_contain_text(expected)
    expect(rows(page)).to_contain_text(recipes)
    expect(rows(page).last).to_contain_text(local_time(site.run.created))
    expect(rows(page).last).not_to_contain_text(site.run.created)


def test_the_overview_shows_a_better_parser_that_did_not_vote(page, site):
    site.workspace.run(site.name, method="pivot", parsers=["elm", "birch"])
    visit(page, site.corpus())
    expect(page.get_by_text("points behind cedar, which did not vote")).to_be_visible()
    expect(page.get_by_test_id("stPlotlyChart").first).to_contain_text("cedar (did not vote)")


def test_download_in_an_old_tab_gives_what_it_names_or_says_why_not(page, sample):
    [run] = sample.describe("sample").runs
    graphs = sample.export("sample", run=run.id).text
    filtered = page.context.new_page()
    with serving(sample.path) as url:
        visit(page, f"{url}/export")
        visit(filtered, f"{url}/export?export=alder&min_agreement=0.9")
    agreed = sample.export("sample", system="alder", run=run.id, min_agreement=0.9).text
    later = sample.run("sample", method="select")
    sample.import_files("sample", {"birch": SAMPLE_PARSERS[0]}, replace=True)
    with serving(sample.path, port=urlsplit(url).port):
        for tab in (page, filtered):
            expect(tab.get_by_role("dialog")).to_have_count(0)
        assert download(page, "Download Penman") == graphs
        assert download(filtered, "Download Penman") == agreed
        visit(page, page.url)
        sample.remove("sample", run=run.id)
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Download Penman").click()
        expect(opened.value.locator("body")).to_contain_text(
            re.compile(f"Nothing was downloaded: .*run {run.id}")
        )
        visit(page, page.url)
        expect(page.locator(".notice.warning")).to_contain_text(f"names run {run.id}, which")
        expect(page.get_by_role("link", name="Download Penman")).to_have_count(0)
        choose(page, "What to export", "System alder")
        assert download(page, "Download Penman") == sample.export("sample", system="alder").text
    assert [each.id for each in sample.describe("sample").runs] == [later.id]


def test_the_choices_of_export_are_in_its_address_and_in_its_file(page, site):
    visit(page, f"{site.url}/export?corpus={site.name}")
    choose(page, "What to export", "System elm")
    page.get_by_role("slider", name="Least agreement").focus()
    page.keyboard.press("End")
    expect(page.get_by_text("0 of 40 sentences.", exact=True)).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(r"min_agreement=0\.9"))
    site.workspace.run(site.name, parsers=["alder", "elm"])
    page.reload()
    expect(page.get_by_role("combobox", name="What to export")).to_have_value("System elm")
    agreed = site.workspace.export(site.name, system="elm", run=site.run.id, min_agreement=0.9)
    assert 0 < agreed.graphs < 40
    assert download(page, "Download Penman") == agreed.text


def test_export_makes_a_first_run_on_request_and_then_offers_it(page, server):
    workspace, url = server
    workspace.import_files("unrun", SAMPLE_PARSERS[:2])
    visit(page, f"{url}/export?corpus=unrun")
    assert download(page, "Download Penman") == workspace.export("unrun", system="alder").text
    assert workspace.describe("unrun").runs == []
    click(page, "Run the ensemble now")
    chosen = page.get_by_role("combobox", name="What to export")
    expect(chosen).to_have_value(re.compile(r"run-\d+: consensus"))
