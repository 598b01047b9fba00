"""Import, run, search and page times, on ewt1722 and on 50,000 sentences by 4 parsers."""

import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import amr_workbench as workbench
from benchmarks.harness import (
    EWT,
    cli,
    duration,
    require_data,
    seconds,
    show,
    show_machine,
    write_synthetic_corpus,
)
from tests.support.browser import chromium, serving, settle

PATTERNS = (
    "(w / want-01 :ARG1 (x / * :polarity -))",
    "(x / * :ARG0 (p / person))",
    "(x / * :ARG0 (y / *) :ARG1 (z / * :ARG0 y))",
    "(x / *-01 :ARG* (y / *))",
)
# In the browser: from a key press to the first frame after the screen has changed.
_TIME_KEY = """screen => {
    const before = screen.querySelector("main");
    window.timing = new Promise(resolve => addEventListener("keydown", event => {
        const asksServer = screen.ariaBusy === "true";
        const finish = () => resolve(performance.now() - event.timeStamp);
        const look = () => requestAnimationFrame(() => isDone() ? setTimeout(finish) : look());
        const isDone = () => !asksServer || screen.querySelector("main") !== before;
        look();
    }, {once: true, capture: true}));
}"""


def time_key(page: Any, key: str) -> float:
    page.locator(".screen").evaluate(_TIME_KEY)
    page.keyboard.press(key)
    time = page.evaluate("window.timing") / 1000
    page.wait_for_timeout(300)
    page.wait_for_selector('.screen[aria-busy="false"]')
    return time


def time_pages(browser: Any, url: str) -> dict[str, str]:
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.goto(url)
    page.wait_for_selector(".screen main", timeout=60_000)
    settle(page)
    steps: dict[str, list[float]] = {"Next sentence": [], "A row lights up": [], "A ruling": []}
    for _ in range(30):
        for times, key in zip(steps.values(), ("ArrowRight", "ArrowDown", "1"), strict=True):
            times.append(time_key(page, key))
    page.goto(f"{url}/corpus?section=Questions")
    page.get_by_role("button", name="Answer questions").click()
    page.wait_for_selector(".screen main", timeout=60_000)
    settle(page)
    steps["A ruling, and the next question"] = [time_key(page, "1") for _ in range(30)]

    def visit(name: str, *selectors: str) -> float:
        def go() -> None:
            page.get_by_role("link", name=name).click()
            for selector in selectors:
                page.wait_for_selector(selector, state="attached", timeout=90_000)

        time = seconds(go)
        settle(page)
        return time

    # From a question, the link to Corpus would lead back to Questions, and not to the Overview.
    page.goto(url)
    page.wait_for_selector(".screen main", timeout=60_000)
    settle(page)
    visits: dict[str, list[float]] = {"Corpus": [], "Export": [], "Upload": []}
    for _ in range(3):
        visits["Corpus"].append(visit("Corpus", ".heatmaplayer image", ".picker td"))
        visits["Export"].append(visit("Export", "[data-testid=stCode]"))
        visits["Upload"].append(
            visit("Upload", "[data-testid=stFileUploader]", "canvas[data-testid]")
        )
    page.close()
    return {
        **{
            f"{name}, median (slowest) of 30": f"{duration(median(times))} ({duration(max(times))})"
            for name, times in steps.items()
        },
        **{
            f"{name} page, median (first) of 3": f"{duration(median(times))} ({duration(times[0])})"
            for name, times in visits.items()
        },
    }


def measure(files: list[Path], database: Path, browser: Any) -> dict[str, str]:
    place = ("corpus", "--db", database)
    imported, ran = cli("import", "corpus", *files, "--db", database), cli("run", *place)
    exported = cli("export", *place, "-o", database.with_suffix(".amr"))
    workspace = workbench.Workspace(database)
    graphs = sum(system.graphs for system in workspace.describe("corpus").systems)
    figures = {
        "import": f"{graphs / imported.seconds:,.0f} graphs/s, {imported.megabytes:.0f} MB",
        "run": f"{duration(ran.seconds)}, {ran.megabytes:.0f} MB",
        "export": f"{duration(exported.seconds)}, {exported.megabytes:.0f} MB",
        "list": duration(cli("list", *place, repeats=3).seconds),
    }
    for pattern in PATTERNS:
        inside = seconds(lambda pattern=pattern: workspace.search("corpus", pattern), 3)
        whole = cli("search", "corpus", pattern, "--db", database).seconds
        figures[f"search {pattern}, call (process)"] = f"{duration(inside)} ({duration(whole)})"
    figures["File size"] = f"{database.stat().st_size / 1e6:,.0f} MB"
    with serving(database) as url:
        return figures | time_pages(browser, url)


def main() -> None:
    require_data()
    show_machine()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        cli("ensemble", *EWT, "-o", folder / "warm.amr")
        small = measure(EWT, folder / "small.db", browser)
        large = measure(write_synthetic_corpus(folder, 50_000)[1:], folder / "large.db", browser)
    rows = [[job, small[job], large[job]] for job in small]
    show("Workspace", ["Job", "ewt1722", "50,000 by 4"], rows)


if __name__ == "__main__":
    main()
