"""The commands that work on a workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import amr_workbench as library
from amr_workbench.cli import summaries
from amr_workbench.cli.console import Console
from amr_workbench.corpus.report import problems_as_dicts
from amr_workbench.errors import abridged, counted
from amr_workbench.tables import local_time, points, render

if TYPE_CHECKING:
    from amr_workbench.workspace.overview import CorpusInfo
    from amr_workbench.workspace.records import RunInfo


def ui(console: Console, db: Path | None, **options: Any) -> None:
    from amr_workbench.ui.server import serve

    serve(library.Workspace(db), **options)


def demo(console: Console, db: Path | None, **options: Any) -> None:
    from amr_workbench.workspace.sample import load_sample

    ui(console, db, corpus=load_sample(library.Workspace(db)), **options)


def sample(console: Console, folder: Path) -> None:
    from amr_workbench.workspace.sample import copy_sample

    copy_sample(folder)
    console.result({"folder": str(folder)}, f"The sample is in {folder}")


def import_files(console: Console, db: Path | None, **options: Any) -> None:
    result = library.Workspace(db).import_files(**options, progress=console.progress)
    text = (
        f"{render(*result.cells())}\n\n{result.corpus} has {counted(result.sentences, 'sentence')}"
    )
    console.result(result.as_dict(), text, result.problems)


def run(console: Console, db: Path | None, **options: Any) -> None:
    result = library.Workspace(db).run(**options, progress=console.progress)
    text = f"Stored run {result.id}: {result.description}"
    if result.score:
        scores = [*result.scores.items(), (result.label, result.score)]
        text += "\n\n" + render(["System", "Smatch"], [[n, points(c.f1)] for n, c in scores])
    data = result.as_dict() | {"problems": problems_as_dicts(result.problems)}
    console.result(data, text, result.problems)


def list_contents(console: Console, db: Path | None, corpus: str | None = None) -> None:
    workspace = library.Workspace(db)
    if corpus is not None:
        info = workspace.describe(corpus)
        console.result(info.as_dict(), _describe_corpus(info))
        return
    corpora = [workspace.describe(name) for name in workspace.corpora()]
    rows = [
        [c.name, c.sentences, len(c.parsers), c.gold or "", len(c.runs), c.reviews, c.rulings]
        for c in corpora
    ]
    table = render(["Corpus", "Sentences", "Parsers", "Gold", "Runs", "Reviews", "Rulings"], rows)
    text = table if rows else f"{workspace.path} is empty. Try `amr-workbench demo` or `import`."
    console.result({"corpora": [info.as_dict() for info in corpora]}, text)


def _describe_corpus(info: "CorpusInfo") -> str:
    systems = [
        [s.name, s.kind, s.graphs, s.unreadable, "yes" * s.repaired, s.file] for s in info.systems
    ]
    parts = [
        f"{info.name}: {counted(info.sentences, 'sentence')}, {info.reviews:,} reviewed"
        + f", {counted(info.rulings, 'ruling')}" * bool(info.rulings),
        render(["System", "Kind", "Entries", "Unreadable", "Repairs", "File"], systems),
    ]
    return "\n\n".join([*parts, _describe_runs(info.runs)] if info.runs else parts)


def _describe_runs(runs: "list[RunInfo]") -> str:
    rows = [
        [
            run.label,
            local_time(run.created),
            points(run.score.f1 if run.score else None),
            run.state,
            run.description,
        ]
        for run in runs
    ]
    return render(["Run", "Created", "Smatch", "State", "Recipe"], rows)


def compare_runs(console: Console, db: Path | None, **options: Any) -> None:
    result = library.Workspace(db).compare_runs(**options, progress=console.progress)
    listed = ": " * bool(result.sentences) + abridged(" ".join(map(str, result.sentences)), 200)
    parts = [
        _describe_runs(result.runs),
        f"Smatch between them is {points(result.agreement.f1)}. "
        f"Sentences that differ ({result.differing:,}){listed}",
        *(
            [summaries.describe_league(result.league, "table", with_errors=False)]
            if result.league
            else []
        ),
    ]
    console.result(result.as_dict(), "\n\n".join(parts))


def remove(console: Console, db: Path | None, corpus: str, **options: Any) -> None:
    library.Workspace(db).remove(corpus, **options)
    parts = [f"{kind} {name} of" for kind, name in options.items()]
    console.result(
        {"removed": {"corpus": corpus, **options}}, " ".join(["Removed", *parts, corpus])
    )


def export(console: Console, db: Path | None, output: Path, **options: Any) -> None:
    result = library.Workspace(db).export(output=output, **options, progress=console.progress)
    text = f"Wrote {counted(result.graphs, 'graph')} of {result.system} to {output}"
    data = {"system": result.system, "graphs": result.graphs, "reviewed": result.reviewed}
    if run := result.run:
        text += f"\n{run.label}: {run.description} ({run.state}; {result.reviewed:,} reviewed)"
        data["run"] = run.as_dict()
    console.result(data, text, result.problems)


def search(console: Console, db: Path | None, **options: Any) -> None:
    result = library.Workspace(db).search(**options)
    rows = [
        [
            m.number,
            m.id or "",
            m.system,
            " ".join(map("=".join, m.variables.items()))
            + "".join(f" ({name} is unreadable)" for name in m.unreadable),
            abridged(m.sentence or "", 60),
        ]
        for m in result.matches
    ]
    table = f"{render(['Number', 'Id', 'System', 'Match', 'Sentence'], rows)}\n\n" if rows else ""
    shown = f"; --limit showed {len(rows):,}" if len(rows) < result.total else ""
    console.result(
        result.as_dict(), f"{table}{counted(result.total, 'graph matches', 'graphs match')}{shown}"
    )
