"""The examples in the docs run, and print what the docs show."""

import doctest
import inspect
import re
import shlex
import shutil
import subprocess
from operator import attrgetter
from pathlib import Path

import pytest

import amr_workbench as workbench
from amr_workbench.cli.arguments import build_parser
from amr_workbench.ensembles.consensus.constants import FITTED
from amr_workbench.graph.rules import CHECKS
from tests.support.data import ROOT

RELEASED_PAGES = [
    *(
        f"28479f2:{name}"
        for name in ("README.md", "docs/tutorial.md", "docs/cli.md", "docs/api.md")
    ),
    *(f"c971ee6:docs/{name}.md" for name in ("how-to", "cli", "api")),
]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def pages_with(text):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if text in PAGES[p]], ids=lambda p: p.name
    )


@pytest.fixture
def _in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def run_commands(text, cli):
    blocks = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    examples = blocks.split("$ amr-workbench ")[1:]
    for example in examples:
        command, *shown = example.splitlines()
        words = [
            sorted(Path().glob(w)) if w.endswith("*.amr") else [w] for w in shlex.split(command)
        ]
        status, out, message = cli(*(word for expanded in words for word in expanded))
        assert status == 0, message
        assert [line for line in shown if line not in out.splitlines()] == [], out
    return len(examples)


def run_python(text):
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "", "", 0))
    assert result.failed == 0
    return result.attempted


@pages_with("```console")
@pytest.mark.usefixtures("_in_a_copy")
def test_commands(page, cli):
    assert run_commands(PAGES[page], cli) > 0


@pages_with("```pycon")
@pytest.mark.usefixtures("_in_a_copy")
def test_python(page):
    assert run_python(PAGES[page]) > 0


@pages_with("](")
def test_links_lead_somewhere(page):
    for file, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", PAGES[page])
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_option_check_and_coefficient_is_documented():
    [commands] = build_parser()._subparsers._group_actions
    options = {
        name
        for sub in commands.choices.values()
        for name in re.findall(r"--[a-z-]+", sub.format_usage())
    }
    assert [name for name in options if name not in PAGES[ROOT / "docs" / "cli.md"]] == []
    assert all(f"`{check}`" in PAGES[ROOT / "docs" / "inputs.md"] for check in CHECKS)
    listed = re.findall(r"(?m)\| (.?\d\.\d+) \|$", PAGES[ROOT / "docs" / "methods.md"])
    assert [float(n.replace("\u2212", "-")) for n in listed] == [
        *FITTED.coefficients.values(),
        *FITTED.confidence.values(),
    ]


def test_every_public_function_is_listed_with_its_signature():
    listed = dict(
        re.findall(
            r"(?ms)^([\w.]+)(\(.*?\))$", PAGES[ROOT / "docs" / "api.md"].split("## Signatures")[1]
        )
    )
    assert {
        n for n in workbench.__all__ if inspect.isfunction(getattr(workbench, n))
    } <= listed.keys()
    for name, shown in listed.items():
        own = inspect.signature(attrgetter(name)(workbench)).parameters.values()
        plain = [each.replace(annotation=each.empty) for each in own if each.name != "self"]
        assert " ".join(shown.split()) == str(inspect.Signature(plain)), name


@pytest.mark.parametrize("page", RELEASED_PAGES)
@pytest.mark.usefixtures("_in_a_copy")
def test_the_examples_of_earlier_releases(page, cli):
    shown = shutil.which("git") and subprocess.run(
        ["git", "show", page], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    if not shown or shown.returncode:
        pytest.skip("this copy has no git history")
    assert run_commands(shown.stdout, cli) + run_python(shown.stdout) > 0
