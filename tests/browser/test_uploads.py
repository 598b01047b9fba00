"""From files to an export, and what can go wrong on the way."""

import gzip
import json
import re
import resource

from playwright.sync_api import expect

import amr_workbench as workbench
from tests.browser.steps import (
    choose,
    click,
    download,
    drawing,
    press,
    rows,
    upload,
    visit,
)
from tests.support.browser import serving, settle
from tests.support.data import (
    SAMPLE_GOLD,
    SAMPLE_PARSERS,
    one_line,
)
from tests.support.saved_files import WAYS_TO_SAVE


def test_from_upload_to_export(page, workspace):
    files = [SAMPLE_PARSERS[at] for at in (0, 1, 4)]
    with serving(workspace.path) as url:
        visit(page, url)
        click(page, "Upload parser outputs")
        upload(page, {path.name: path.read_bytes() for path in files})
        expect(page.get_by_text('the graph lacks its last ")"')).to_be_attached()
        assert workspace.corpora() == []
        click(page, "Import")
        choose(page, "Method", "graphene")
        click(page, "Run the ensemble")
        expect(page.get_by_text("Smatch between parsers")).to_be_visible()
        rows(page).nth(2).click()
        page.get_by_role("tab", name="alder").click()
        expect(drawing(page, 0)).to_contain_text("\u2260 and")
        expect(drawing(page, 1)).to_contain_text("\u2260 contrast-01")
        page.get_by_role("button", name="Settings").click()
        page.get_by_role("slider").focus()
        page.keyboard.press("End")
        expect(drawing(page, 1)).not_to_contain_text("contrast-01")
        click(page, "Default threshold")
        expect(drawing(page, 1)).to_contain_text("contrast-01")
        click(page, "Export", "link")
        exported = list(workbench.read(download(page, "Download Penman"), strict=True))
    assert exported == workbench.ensemble(files, method="graphene").graphs


def test_uploads_as_people_save_them_and_managing_systems(page, workspace):
    clean = SAMPLE_GOLD.read_text()
    with serving(workspace.path) as url:
        visit(page, f"{url}/upload")
        upload(page, {"wide.amr": clean.encode("utf-16")})
        expect(page.locator(".notice.error")).to_contain_text("save it as UTF-8")
        visit(page, f"{url}/upload")
        upload(
            page, {f"{way} \u732b.txt": save(clean).encode() for way, save in WAYS_TO_SAVE.items()}
        )
        click(page, "Import")
        [corpus] = workspace.corpora()
        for name in workspace.describe(corpus).parsers:
            stored = workbench.read(workspace.export(corpus, system=name).text)
            assert list(stored) == list(workbench.read(SAMPLE_GOLD)), name

        choose(page, "System", workspace.describe(corpus).parsers[1])
        click(page, "Mark as gold")
        page.get_by_role("button", name="Rename").click()
        for name in ("truth", "the truth"):
            page.get_by_role("textbox", name="New name").fill(name)
            click(page, "Save the name")
            assert workspace.describe(corpus).gold == name
        page.keyboard.press("Escape")
        page.get_by_test_id("stPopoverButton").filter(has_text="Remove").first.click()
        click(page, "Remove the system")
        assert len(workspace.describe(corpus).systems) == len(WAYS_TO_SAVE) - 1


def test_the_choice_of_corpus_and_the_warnings(page, site):
    site.workspace.import_files("second", SAMPLE_PARSERS[:1])
    visit(page, f"{site.url}/upload")
    for name in (site.name, "second", site.name, "(a new corpus)"):
        page.get_by_role("combobox", name="Corpus").fill(name)
        click(page, name, "option")
        expect(page.get_by_role("combobox", name="Corpus")).to_have_value(name)
    upload(page, {"alder.amr": workbench.write(workbench.read(SAMPLE_PARSERS[1])[:10]).encode()})
    page.get_by_role("textbox", name="Name of the new corpus").fill("second")
    press(page, "Enter")
    expect(page.get_by_text("There is a corpus second already")).to_be_visible()
    page.get_by_role("combobox", name="Corpus").fill("second")
    click(page, "second", "option")
    expect(page.locator(".notice.error")).to_contain_text('use "Replace systems" or another name')
    page.get_by_text("Replace systems of the same name").click()
    settle(page)
    page.get_by_role("textbox", name="System name").fill("cut")
    press(page, "Enter")
    expect(page.get_by_text("has only 10 of the corpus's 40 sentences")).to_be_visible()


def test_an_upload_past_the_limit_is_refused(page, server):
    visit(page, f"{server[1]}/upload?corpus=")
    upload(page, {"huge.amr.gz": gzip.compress(b"\n" * 10**7) * 51})
    expect(page.locator(".notice.error")).to_contain_text("larger than the limit")


def test_a_full_disk_stores_nothing_and_says_so(page, sample, files):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    with serving(sample.path, preexec_fn=small_disk) as url:
        visit(page, f"{url}/upload?corpus=")
        upload(page, {"long.amr": workbench.write(workbench.read(files[0])[:4_000]).encode()})
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator(".notice.error")).to_contain_text("failed")
    assert sample.corpora() == ["sample"]


def test_a_kill_during_an_import_leaves_the_workspace_as_it_was(page, sample, files):
    before, started = sample.export("sample").text, []
    with serving(sample.path, started=started) as url:
        visit(page, f"{url}/upload?corpus=")
        upload(page, {path.name: path.read_bytes() for path in files})
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        started[0].kill()
    assert (sample.corpora(), sample.export("sample").text) == (["sample"], before)


def test_a_table_with_two_columns_of_graphs_and_json_lines(page, workspace):
    table = "id,mine,other\n1,(a / ant),(b / bee)\n2,(c / cat),(d / dog)\n"
    lines = '{"id": 2, "amr": "( <pointer:0> cat )"}\n{"id": 1, "amr": "( <pointer:0> ant )"}\n'
    with serving(workspace.path) as url:
        visit(page, f"{url}/upload")
        upload(page, {"results.csv": table.encode(), "gold.jsonl": lines.encode()}, systems=3)
        page.get_by_role("button", name="Leave out").nth(1).click()
        expect(page.get_by_role("textbox", name="System name")).to_have_count(2)
        click(page, "Import")
        expect(page.get_by_text("Imported mine, gold.")).to_be_visible()
    assert workspace.compare("corpus 1").best.scores["smatch"].f1 == 1


def test_the_columns_of_a_table_import_in_one_go_and_one_is_the_gold(page, server):
    workspace, url = server
    table = (
        "id,mine,truth,other\n1,(a / ant),(a / ant),(b / bee)\n2,(c / cat),(c / cat),(d / dog)\n"
    )
    visit(page, f"{url}/upload")
    page.get_by_role("textbox", name="Name of the new corpus").fill("columns")
    press(page, "Enter")
    upload(page, {"results.csv": table.encode()}, systems=3)
    page.get_by_text("Gold", exact=True).nth(1).click()
    click(page, "Import")
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("columns")
    info = workspace.describe("columns")
    assert (info.parsers, info.gold) == (["mine", "other"], "truth")
    assert "(d / dog)" in workspace.export("columns", system="other").text


def test_json_lines_cut_off_in_a_line_add_no_sentence(page, site):
    records = [
        json.dumps({"id": graph.metadata["id"], "amr": one_line(graph)})
        for graph in workbench.read(SAMPLE_GOLD)
    ]
    visit(page, f"{site.url}/upload?corpus={site.name}")
    upload(page, {"cut.jsonl": "\n".join(records)[:-20].encode()})
    expect(page.get_by_text("the corpus would have 40 sentences")).to_be_visible()
    problem = page.get_by_text("not JSON")
    expect(problem).to_have_text(re.compile(r"^not JSON: .* at column \d+$"))
    click(page, "Import")
    expect(page.get_by_text(f"Imported cut. {site.name} has 40 sentences.")).to_be_visible()


def test_a_second_graph_that_a_model_offered_adds_no_sentence(page, site):
    second = "Or alternatively:\n\n(o / other)\n\n# ::id sample.9\n"
    text = SAMPLE_PARSERS[2].read_text().replace("# ::id sample.9\n", second)
    visit(page, f"{site.url}/upload?corpus={site.name}")
    upload(page, {"model.amr": text.encode()})
    expect(page.get_by_text("pairs with nothing")).to_be_attached()
    click(page, "Import")
    expect(page.get_by_text(f"Imported model. {site.name} has 40 sentences.")).to_be_visible()


def test_a_system_of_unreadable_answers_downloads_as_one_entry_each(page, site):
    chatty = "Sure!\n\n(a / ant)\n\nOr perhaps:\n\n(b / bee)"
    records = [
        json.dumps({"id": graph.id, "amr": chatty if number % 4 else one_line(graph)})
        for number, graph in enumerate(workbench.read(SAMPLE_GOLD))
    ]
    site.workspace.import_files(site.name, {"chat": "\n".join(records)})
    visit(page, f"{site.url}/export?corpus={site.name}&export=chat")
    graphs = list(workbench.read(download(page, "Download Penman")))
    assert (len(graphs), graphs.count(None)) == (40, 30)


def test_a_recipe_whose_parsers_are_all_gone_is_refused_in_a_whole_sentence(page, site):
    run = site.workspace.run(site.name, parsers=["alder", "birch"])
    for name in site.info().parsers:
        site.workspace.remove(site.name, name)
    visit(page, site.corpus(f"run={run.id}"))
    click(page, "Run it again")
    expect(page.locator(".notice.error")).to_contain_text("there are none")


def test_bare_graphs_of_another_corpus_are_refused(page, site):
    graphs = [f"(a / quasar-{n} :mod (b / nebula-{n}) :part (c / comet-{n}))" for n in range(40)]
    visit(page, f"{site.url}/upload?corpus={site.name}")
    upload(page, {"stranger.amr": "\n\n".join(graphs).encode()})
    expect(page.locator(".notice.error")).to_contain_text("no better than by chance")
    click(page, "Import")
    expect(page.get_by_role("textbox", name="System name")).to_have_value("stranger")
    assert "stranger" not in site.info().parsers
