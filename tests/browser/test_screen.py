"""The sentence screen: what it shows, and rulings."""

import re

import pytest
from playwright.sync_api import expect

import amr_workbench as workbench
from tests.browser.screen_steps import (
    keys,
    message,
    number_box,
    open_screen,
    push,
    ready,
)
from tests.browser.steps import drawing, pane, vote
from tests.support.data import DATA, needs_data
from tests.support.firefox import FIREFOX, firefox

# Clicks each row in turn, and gives the names of those that do not show in both panes.
_EVERY_ROW_LIGHTS = """root => [...root.querySelectorAll(".votes tbody th")].filter(name => {
    name.click();
    const isSeen = body => [...body.querySelectorAll(".lit")].some(part => {
        const [a, b] = [part, body].map(each => each.getBoundingClientRect());
        return a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;
    });
    return ![...root.querySelectorAll("[data-shows]")].every(isSeen);
}).map(name => name.textContent)"""
# Clicks each row in turn, and measures the smallest text and the labels that a ghost covers.
_MEASURE_EVERY_ROW = """root => [...root.querySelectorAll(".votes tbody th")].map(name => {
    name.click();
    const overlap = (one, other) => {
        const [a, b] = [one, other].map(each => each.getBoundingClientRect());
        return a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;
    };
    const size = text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    const covered = [...root.querySelectorAll(".drawing")].flatMap(drawing => {
        const ghosts = [...drawing.querySelectorAll(".ghost rect, .ghost text")];
        const labels = [...drawing.querySelectorAll("text:not(.ghost *)")];
        return labels.filter(label => ghosts.some(ghost => overlap(ghost, label)));
    });
    return {
        name: name.textContent,
        pixels: Math.min(...[...root.querySelectorAll(".drawing text")].map(size)),
        covered: covered.map(label => label.textContent),
        is_sketched: root.querySelector(".loose") !== null,
    };
})"""
_CONTRAST = """button => {
    const luminance = colour => {
        const [red, green, blue] = colour.match(/[\\d.]+/g).map(part => part / 255).map(part => {
            return part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4;
        });
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const { color, backgroundColor } = getComputedStyle(button);
    const both = [luminance(color), luminance(backgroundColor)];
    return Math.max(...both) / Math.min(...both);
}"""


def assert_is_one_screen(page):
    for part in (".sentence", "main", "nav button.primary"):
        expect(page.locator(f".screen {part}")).to_be_in_viewport(ratio=1)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    assert page.locator(".sentence").evaluate("text => text.scrollHeight <= text.clientHeight + 1")
    box = pane(page, 1).bounding_box()
    assert box["height"] > 400
    assert box["y"] + box["height"] > 750


def assert_every_row_lights(page):
    for _ in ("drawing", "outline"):
        assert page.locator(".screen").evaluate(_EVERY_ROW_LIGHTS) == []
        page.keyboard.press("o")


@pytest.mark.parametrize("method", ["consensus", "graphene"])
def test_all_is_in_view_and_every_row_lights_up_both_panes(method, page, site):
    largest = max(range(1, 41), key=lambda n: len(site.workspace.graph(site.name, "gold", n)))
    for number in (1, 24, largest):
        open_screen(page, site.sentence(number, f"method={method}"))
        assert_is_one_screen(page)
        assert_every_row_lights(page)


@needs_data
def test_the_longest_real_sentences_fit(page, server):
    workspace, url = server
    files = [DATA / "bio179" / f"{name}.amr" for name in ("structbart", "elit", "gpt4")]
    workspace.import_files("bio", files)
    listed = sorted(workspace.sentences("bio")[1], key=lambda each: len(each.text))
    for each in listed[-3:]:
        open_screen(page, f"{url}/?corpus=bio&sentence={each.id}")
        assert_is_one_screen(page)
        assert_every_row_lights(page)


def test_the_drawings_move_together_and_a_node_finds_its_row(page, site):
    open_screen(page, site.sentence(3))
    stages = [drawing(page, side).locator("> g") for side in (0, 1)]
    before = stages[0].get_attribute("transform")
    drawing(page, 0).hover(position={"x": 20, "y": 20})
    page.mouse.wheel(0, -100)
    page.mouse.down()
    page.mouse.move(90, 260, steps=3)
    page.mouse.up()
    assert before != stages[0].get_attribute("transform") == stages[1].get_attribute("transform")
    push(page, "Fit")
    expect(vote(page, "m / money")).to_be_hidden()
    drawing(page, 1).locator("text", has_text="money").click()
    expect(vote(page, "m / money")).to_have_class(re.compile("chosen"))
    expect(page.locator(".sentence mark")).to_have_text("money")
    vote(page, "c / contrast-01").locator("th").click()
    expect(page.locator(".why")).to_contain_text("birch, cedar, damson and elm (80% of the weight)")


def test_a_parser_that_abstains_says_why_and_the_figure_has_a_telling_name(page, site):
    number = next(n for n in range(1, 41) if site.workspace.graph(site.name, "elm", n) is None)
    open_screen(page, site.sentence(number))
    expect(page.locator(".votes thead")).to_contain_text("abstains: unreadable")
    expect(page.locator(".why")).to_contain_text("elm abstains: line 184: the graph lacks")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download figure").click()
    assert re.fullmatch(
        rf"{site.name}-sample.{number}-\w+-consensus.svg", started.value.suggested_filename
    )
    assert site.workspace.sentence(site.name, number).text in started.value.path().read_text(
        "utf-8"
    )


def test_a_click_rules(page, site):
    open_screen(page, site.sentence(3))
    vote(page, "c / contrast-01").get_by_role("button", name="and").click()
    ready(page)
    expect(drawing(page, 1)).not_to_contain_text("contrast-01")
    expect(page.locator(".why")).to_contain_text("you ruled so")
    push(page, "Undo")
    expect(drawing(page, 1)).to_contain_text("contrast-01")
    keys(page, "r")
    expect(pane(page, 1)).to_contain_text("under your rulings")
    assert "and" in workbench.read(site.workspace.export(site.name).text)[2].concepts
    keys(page, "ArrowRight")
    expect(page.locator(".sentence")).to_have_text("The kettle boiled.")
    push(page, "Accept")
    assert (site.info().rulings, site.info().reviews) == (1, 1)


@pytest.mark.skipif(FIREFOX is None, reason="no firefox on PATH")
def test_the_same_in_firefox(site, tmp_path):
    result = """screen.querySelector('[data-side="1"] .drawing').textContent"""
    with firefox(tmp_path) as tab:
        tab.visit(site.sentence(3))
        tab.wait_for(f"{result}.includes('contrast-01')")
        assert 0 <= tab.evaluate("innerHeight - screen.getBoundingClientRect().bottom") < 20
        assert tab.evaluate(f"({_EVERY_ROW_LIGHTS})(screen)") == []
        tab.click("and")
        tab.wait_for(f"!{result}.includes('contrast-01')")
        tab.press("u")
        tab.wait_for(f"{result}.includes('contrast-01')")
        tab.click("Next")
        tab.wait_for(f"{result}.includes('kettle')")
        tab.click("Accept")
        tab.wait_for("screen.textContent.includes('Your review')")
    assert (site.info().rulings, site.info().reviews) == (0, 1)


def test_long_names_of_parsers_are_told_apart(page, site):
    names = [f"amrbart-large-finetuned-amr3-seed-{seed}" for seed in range(5)]
    for parser, name in zip(site.info().parsers, names, strict=True):
        site.workspace.rename(site.name, parser, name)
    open_screen(page, site.sentence(1))
    assert_is_one_screen(page)
    for parts in (".votes thead .long", ".tabs .tab"):
        shown = page.locator(f".screen {parts}")
        assert len({text.split()[0] for text in shown.all_inner_texts()}) == len(names)
        assert shown.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth + 1)")
    expect(page.locator(".screen .tab").last).to_be_in_viewport(ratio=1)


def assert_rows_are_readable_and_cover_nothing(page):
    if page.get_by_role("button", name="Show the drawing").count():
        push(page, "Show the drawing")
    rows = page.locator(".screen").evaluate(_MEASURE_EVERY_ROW)
    assert any(row["is_sketched"] for row in rows)
    assert [row for row in rows if row["pixels"] < 9 or row["covered"]] == []


def test_walking_down_the_rows_keeps_the_text_readable_and_uncovered(page, server):
    def graph(extras):
        branches = [
            f":op{n} (n{n} / long-concept-{n} :ARG0 (m{n} / part-{n}) {extras(n)})"
            for n in range(1, 13)
        ]
        return [f"(a / and {' '.join(branches)} :mod (z / last :ARG1 m1 :ARG2 m12))"]

    workspace, url = server
    plain = graph(lambda n: "")
    odd = graph(lambda n: f":polarity - :time (t{n} / extra-{n}) :ARG2 m{13 - n}")
    workspace.import_files("wide", {"one": plain, "two": plain, "odd": odd})
    open_screen(page, f"{url}/?corpus=wide&pivot=one")
    assert_rows_are_readable_and_cover_nothing(page)


@needs_data
def test_a_large_real_graph_stays_readable_and_uncovered(page, server):
    workspace, url = server
    files = [DATA / "bio179" / f"{name}.amr" for name in ("structbart", "elit", "gpt4", "gpt35")]
    workspace.import_files("bio4", files)
    open_screen(page, f"{url}/?corpus=bio4&sentence={workspace.sentence('bio4', 78).id}")
    assert_rows_are_readable_and_cover_nothing(page)


def test_the_chosen_pivot_stays_in_view(page, site):
    for parser in site.info().parsers:
        site.workspace.rename(site.name, parser, f"{parser}-with-a-long-name")
    open_screen(page, site.sentence(3, "method=graphene"))
    page.get_by_role("tab").last.click()
    ready(page)
    expect(page.get_by_role("tab").first).not_to_be_in_viewport()
    expect(page.get_by_role("tab", selected=True)).to_contain_text("elm")
    expect(page.get_by_role("tab", selected=True)).to_be_in_viewport(ratio=0.98)


def test_a_number_that_is_no_sentence_is_refused(page, site):
    open_screen(page, site.sentence(3))
    for typed in ("2.5", "0", "", "1e9", "-1", "41"):
        number_box(page).fill(typed)
        keys(page, "Enter")
        expect(message(page)).to_contain_text("a whole number from 1 to 40")
        expect(number_box(page)).to_have_value("3")
    number_box(page).fill("4")
    keys(page, "Enter")
    expect(page.locator(".sentence")).to_have_text("The kettle boiled.")
    expect(message(page)).to_be_empty()


def test_the_screen_names_changed_settings(page, site):
    open_screen(page, site.sentence(3))
    expect(page.locator(".screen .notice")).to_have_count(0)
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("combobox", name="Method").click()
    page.get_by_role("option", name="graphene", exact=True).click()
    expect(pane(page, 1)).to_contain_text("Ensemble by graphene")
    expect(page.locator(".screen .notice")).to_contain_text("Settings show graphene of alder")
    page.get_by_role("button", name="As the run").click()
    expect(page.locator(".screen .notice")).to_have_count(0)


def test_next_keeps_the_pivot_of_the_method_pivot(page, site):
    open_screen(page, site.sentence(3, "method=pivot"))
    push(page, "cedar", "tab")
    keys(page, "ArrowRight")
    expect(number_box(page)).to_have_value("4")
    expect(page.get_by_role("tab", selected=True)).to_have_text("cedar")
    expect(page.locator(".screen .notice")).to_contain_text("pivot cedar")


def test_the_arrows_work_after_a_run_or_a_corpus_is_chosen(page, site):
    site.workspace.run(site.name, method="pivot")
    site.workspace.import_files(f"{site.name}-b", {"p": ["(a / one)", "(b / two)"]})
    open_screen(page, site.sentence(3))
    page.get_by_role("combobox", name="Run").click()
    page.get_by_role("option", name=f"{site.run.system}:").click()
    expect(pane(page, 0).locator("header b")).to_have_text("Parser")
    keys(page, "ArrowDown")
    expect(page.locator(".votes .chosen")).to_have_count(1)
    keys(page, "ArrowRight")
    expect(number_box(page)).to_have_value("4")

    page.get_by_role("combobox", name="Corpus").fill(f"{site.name}-b")
    page.get_by_role("option", name=f"{site.name}-b").click()
    expect(number_box(page)).to_have_value("1")
    keys(page, "ArrowRight")
    expect(number_box(page)).to_have_value("2")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_primary_button_can_be_read(scheme, page, site):
    page.emulate_media(color_scheme=scheme)
    open_screen(page, site.sentence(3))
    assert page.locator(".screen button.primary").evaluate(_CONTRAST) >= 4.5


def test_the_window_of_two_graphs_steps_along_the_list_with_the_same_two(page, site):
    for _ in range(11):
        last = site.workspace.run(site.name, method="pivot", parsers=["elm", "cedar"])
    differing = site.workspace.compare_runs(site.name, last.id, site.run.id).sentences
    page.goto(site.corpus(f"section=Runs&against={site.run.id}"))
    page.locator(".picker").nth(1).locator("tbody tr").first.click()
    window = page.get_by_role("dialog")

    def expect_place(place):
        expect(window).to_contain_text(f"{place + 1} of {len(differing)} in the list")
        expect(window).to_contain_text(site.workspace.sentence(site.name, differing[place]).text)
        expect(window.locator(".pair header b")).to_have_text([last.system, site.run.system])

    expect_place(0)
    window.get_by_role("button", name="Next").click()
    expect_place(1)
    page.keyboard.press("ArrowRight")
    expect_place(2)
    window.get_by_role("button", name="Previous").click()
    expect_place(1)
    page.keyboard.press("Escape")
    expect(window).to_have_count(0)
    expect(number_box(page)).to_have_value(str(differing[1]))


def test_a_name_that_is_not_there_is_not_swapped_for_another(page, site):
    open_screen(page, site.sentence(3, "left=elm&right=oak"))
    window = page.get_by_role("dialog")
    expect(window).to_contain_text("This address names oak")
    expect(window.locator(".pair header b")).to_have_text(["elm"])
    open_screen(page, site.sentence(3, "pivot=oak"))
    expect(page.locator(".screen .notice")).to_contain_text("names the parser oak")
    open_screen(page, site.sentence(3, "parsers=oak&parsers=elm"))
    expect(page.locator(".screen .notice.warning")).to_contain_text("no parser oak")
