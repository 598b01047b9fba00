"""The commands, as scripts rely on them."""

import subprocess
import sys

import pytest

import amr_workbench as workbench
from tests.support.data import SAMPLE_GOLD, SAMPLE_PARSERS

ELM = SAMPLE_PARSERS[4]
SCORE_KEYS = {"matched", "predicted", "reference", "precision", "recall", "f1"}


def test_score_json(cli):
    outcome = cli("score", ELM, SAMPLE_GOLD, "--json", "--fine", "--per-sentence")
    result = outcome.json
    assert SCORE_KEYS | {"pairs", "proven", "signature", "problems"} <= result.keys()
    assert result["f1"] == workbench.score(ELM, SAMPLE_GOLD).f1
    assert (len(result["fine"]), len(result["sentences"])) == (8, 40)
    assert all(each.keys() >= SCORE_KEYS for each in result["fine"].values())
    [problem] = result["problems"]
    assert outcome.err.endswith(f"{ELM}:{problem['line']}: {problem['message']}\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ("score", ELM, SAMPLE_GOLD, "--fine", "--per-sentence", "--solver", "hill-climbing"),
        (
            "compare",
            *SAMPLE_PARSERS[:2],
            "--gold",
            SAMPLE_GOLD,
            "--errors",
            "--ensembles",
            "--seed",
            "-1",
        ),
        ("nbest", ELM, "--gold", SAMPLE_GOLD, "--per-sentence"),
        ("nbest", ELM),
        ("check", *SAMPLE_PARSERS),
        ("stats", *SAMPLE_PARSERS),
        ("synth", SAMPLE_GOLD, "-o", "out.amr", "--count", "3"),
        ("ensemble", *SAMPLE_PARSERS[:2], "-o", "out.amr", "--scores", "alder=90,birch=88"),
        ("import", "new", ELM, "--db", "workspace.db"),
        ("run", "sample", "--db", "workspace.db", "--method", "select"),
        ("list", "--db", "workspace.db"),
        ("list", "sample", "--db", "workspace.db"),
        ("export", "sample", "-o", "out.amr", "--db", "workspace.db"),
        ("search", "sample", "(w / want-01)", "--db", "workspace.db"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_every_command_prints_text_or_json(arguments, cli, sample, monkeypatch):
    monkeypatch.chdir(sample.path.parent)
    status, text, _ = cli(*arguments)
    assert (status, text.strip() != "") == (0, True)
    assert isinstance(cli(*arguments, "--json").json, dict)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("score", "absent.amr", SAMPLE_GOLD), "absent.amr: cannot be read"),
        (("score", ".", SAMPLE_GOLD), "cannot be read"),
        (("score", ELM, SAMPLE_GOLD, "--strict"), "elm.amr:"),
        (("score", SAMPLE_GOLD, ELM), "reference graph"),
        (("score", "-", "-"), "only one input"),
        (("score", ELM, SAMPLE_GOLD, "--workers", "0"), "at least 1"),
        (("ensemble", ELM, "-o", "out.amr"), "two parsers"),
        (("ensemble", *SAMPLE_PARSERS, "-o", "out.amr", "--strict"), "elm.amr:"),
        (("ensemble", *SAMPLE_PARSERS, "-o", "no/out.amr"), "folder does not exist"),
        (("check", ELM, "--strict"), "elm.amr:"),
        (("compare", ELM, "--gold", SAMPLE_GOLD, "--resamples", "0"), "resamples"),
        (("export", "nothing", "-o", "out.amr", "--db", "w.db"), "no corpus"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_output(arguments, cause, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, message = cli(*arguments)
    assert (status, out, message.count("\n"), cause in message) == (1, "", 1, True)
    assert [path.name for path in tmp_path.iterdir() if "out" in path.name] == []


def test_an_output_never_replaces_an_input(cli, sample, tmp_path):
    mine, link = tmp_path / "mine.amr", tmp_path / "link.amr"
    mine.write_bytes(ELM.read_bytes())
    link.symlink_to(mine)
    assert "also an input" in cli("ensemble", mine, SAMPLE_GOLD, "-o", link).err
    assert "also an input" in cli("ensemble", ELM, ELM, "--train-gold", mine, "-o", mine).err
    assert "also an input" in cli("export", "sample", "-o", sample.path, "--db", sample.path).err
    assert mine.read_bytes() == ELM.read_bytes()


def test_parsers_are_named_by_stem_and_then_by_folder(cli, tmp_path):
    paths = [tmp_path / name for name in ("a/out.amr", "b/out.amr", "b/\u732b (1) -x\n.txt")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("# ::snt \u732b\u559d\u6c34\n(x / \u559d-01)\n", encoding="utf-8")
    result = cli("ensemble", *paths, "-o", tmp_path / "merged.amr", "--json").json
    assert result["parsers"] == ["a/out", "b/out", "\u732b (1) -x_"]
    assert workbench.read(tmp_path / "merged.amr", strict=True)[0].concepts == ["\u559d-01"]


def test_pipes_in_and_out(launch):
    merging = launch("ensemble", "-", *SAMPLE_PARSERS[1:], "-o", "-", stdin=subprocess.PIPE)
    text, _ = merging.communicate(SAMPLE_PARSERS[0].read_text())
    assert workbench.score(text, workbench.ensemble(SAMPLE_PARSERS).graphs).f1 == 1


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "amr_workbench", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not any(name in imported for name in ("numpy", "networkx", "sqlalchemy", "streamlit"))
