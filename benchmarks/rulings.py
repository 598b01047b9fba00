"""What rulings are worth. They are simulated from the gold, in the order of the queue."""

import tempfile
from pathlib import Path

import amr_workbench as workbench
from amr_workbench.alignment.solvers import align
from amr_workbench.graph.triples import Triples, shared_triples, triples_of
from amr_workbench.options import Scoring
from amr_workbench.scoring.counts import Counts
from benchmarks.harness import DATA, require_data, show

LINE_UPS = {
    "prince200": ("bart", "t5", "llm"),
    "prince143": ("amrbart", "camr-prince", "camr-wsj"),
    "prince143, all": ("amrbart", "amrbart-base", "amrbart-other", "camr-prince", "camr-wsj"),
    "bio179": ("structbart", "elit", "gpt4"),
    "pmb4": (),
    "pmb5": (),
    # No constant was chosen with these in view.
    "prince143, unseen": ("amrbart-base", "amrbart-other", "camr-wsj"),
    "bio179, unseen": ("elit", "gpt4", "gpt35"),
    "pmb4, unseen": ("amparser", "udboxer", "t5"),
    "pmb5, unseen": ("amparser", "mbart", "neuralboxer"),
}
TEACHING = 50


def answer(workspace: workbench.Workspace, skipped: set[int]) -> int:
    """Rules on the next question for the cell that is most right. Returns its sentence.

    If that ruling is refused, the answer is spent, and its sentence joins those that are `skipped`.
    """
    number, view = next(
        (number, view)
        for number in workspace.questions("c", limit=100 + 6 * len(skipped))
        if number not in skipped and (view := workspace.view("c", number)).question
    )
    voters, row = view.vote.tally.voters, view.question
    union, gold = Triples(1 + max(triple[0] for triple in voters), voters), triples_of(view.gold)
    right = set(shared_triples(union, gold, align(union, gold, Scoring()).node_map))

    def worth(parser: str | None) -> float:
        own = [each for each in row.candidates if parser in each.voters]
        return sum((each.triple in right) - 0.5 + each.kept / 100 for each in own)

    choices = [p for p in row.cells if any(p in each.voters for each in row.candidates)]
    if row.kind != "root":
        choices.append(None)
    try:
        workspace.rule("c", view, row, max(choices, key=worth))
    except workbench.WorkbenchError:
        skipped.add(number)
    return number


def measure(name: str, folder: Path) -> list[str]:
    data = DATA / name.partition(",")[0]
    files = [data / f"{parser}.amr" for parser in LINE_UPS[name]]
    files = files or [path for path in sorted(data.glob("*.amr")) if path.stem != "gold"]
    workspace = workbench.Workspace(folder / f"{name}.db")
    size = workspace.import_files("c", files, data / "gold.amr").sentences

    def smatch(run: int, *, reviews: bool = False, without: frozenset[int] = frozenset()) -> float:
        text = workspace.export("c", run=run, reviews=reviews).text
        scored = workbench.score(text, data / "gold.amr", pair_by="position", per_sentence=True)
        kept = (each.score for at, each in enumerate(scored.sentences, 1) if at not in without)
        return 100 * Counts.total(kept).f1

    plain, skipped = workspace.run("c").id, set[int]()
    ruled = frozenset(answer(workspace, skipped) for _ in range(TEACHING))
    taught = workspace.run("c", train_on=["rulings"]).id
    before, after = (smatch(run, without=ruled) for run in (plain, taught))
    workspace.remove("c", run=taught)
    for _ in range(size - TEACHING):
        answer(workspace, skipped)
    corrected, untouched = smatch(plain, reviews=True), smatch(plain)
    figures = (before, after, after - before, untouched, corrected, corrected - untouched)
    return [name, *(f"{figure:{'+' * (at % 3 == 2)}.2f}" for at, figure in enumerate(figures))]


def main() -> None:
    require_data()
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(name, Path(folder)) for name in LINE_UPS]
    teaching = ["Others, before", f"After learning from {TEACHING}", "Gain"]
    show("Rulings", ["Parsers", *teaching, "All, before", "One ruling a sentence", "Gain"], rows)


if __name__ == "__main__":
    main()
