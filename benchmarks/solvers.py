"""How the solvers and smatch scale with graph size. Redraws docs/images/solvers.png."""

import json
import sys
import tempfile
import time
from pathlib import Path

import amr_workbench as workbench
from benchmarks.harness import DATA, ROOT, duration, process, require_data, show, show_machine

GRAMMAR = DATA / "gold" / "bio-test.txt"
SIZES = (4, 6, 8, 9, 11, 16, 32, 64, 128, 250, 500)
FIXED_SIZE, EDIT_RATE = 4, 0.1
SOLVERS = ("exact", "hill-climbing", "exhaustive", "smatch")
# The largest size that each slow solver is given: with both graphs growing, and with one fixed.
LARGEST = {"exhaustive": (11, 64), "smatch": (128, 500)}
SHAPES = ("Both graphs grow", f"One graph has {FIXED_SIZE} nodes")


def make_pairs(grammar: object, size: int, *, both_grow: bool) -> list[tuple[str, str]]:
    """Against an edited copy of the same size, or against an unrelated small graph."""
    count = 100 if size <= 64 else 10
    graphs = workbench.synth(grammar, count=count, size=size, seed=size).graphs
    if both_grow:
        others = workbench.synth(graphs, rate=EDIT_RATE).graphs
    else:
        others = workbench.synth(grammar, count=count, size=FIXED_SIZE).graphs
    pairs = sorted(
        zip(others, graphs, strict=True), key=lambda pair: len(pair[0].variables) != size
    )
    return [
        tuple(" ".join(workbench.write(g.with_comments(())).split()) for g in pair)
        for pair in pairs
    ]


def solve(solver: str, path: str) -> None:
    """Runs in a process of its own, so that its peak memory is its own."""
    if solver == "smatch":
        import smatch

    def matched(predicted: str, reference: str) -> tuple[int, int]:
        if solver == "smatch":
            smatch.match_triple_dict.clear()
            return smatch.get_amr_match(predicted, reference)[0], 0
        found = workbench.score_pair(predicted, reference, solver=solver, max_maps=10**9)
        return found.matched, found.proven

    matched("(a / b)", "(a / b)")
    results, start = [], time.perf_counter()
    for pair in json.loads(Path(path).read_text()):
        results.append(matched(*pair))
        if time.perf_counter() - start > 2:
            break
    print(json.dumps([(time.perf_counter() - start) / len(results), results]))


def plot(figures: dict[tuple[str, str], list[tuple[int, float, float]]]) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(2, 2, figsize=(10, 7), sharex=True, layout="constrained")
    for (shape, solver), points in figures.items():
        sizes, times, peaks = zip(*points, strict=True)
        top, bottom = axes[:, SHAPES.index(shape)]
        style = {"label": solver, "marker": "os^D"[SOLVERS.index(solver)]}
        top.loglog(sizes, times, **style)
        bottom.semilogx(sizes, peaks, **style)
        top.set(title=shape, ylabel="Seconds a pair")
        bottom.set(xlabel="Nodes", ylabel="Peak MB of the process", ylim=(0, 300))
    axes[0, 1].legend(loc="upper left")
    figure.savefig(ROOT / "docs" / "images" / "solvers.png", dpi=90)


def main() -> None:
    require_data()
    show_machine()
    grammar = workbench.read(GRAMMAR)
    figures: dict[tuple[str, str], list[tuple[int, float, float]]] = {}
    for kind, shape in enumerate(SHAPES):
        rows = []
        for size in SIZES:
            cells, found = [], {}
            with tempfile.NamedTemporaryFile("w") as file:
                print(
                    json.dumps(make_pairs(grammar, size, both_grow=kind == 0)),
                    file=file,
                    flush=True,
                )
                for solver in SOLVERS:
                    if size > LARGEST.get(solver, (size, size))[kind]:
                        cells.append("")
                        continue
                    run = process(sys.executable, "-m", __spec__.name, solver, file.name)
                    each, found[solver] = json.loads(run.output)
                    figures.setdefault((shape, solver), []).append((size, each, run.megabytes))
                    cells.append(f"{duration(each)}, {run.megabytes:.0f} MB")
            both = list(zip(found["exact"], found["hill-climbing"], strict=False))
            missed = sum(climbed < best for (best, _), (climbed, _) in both)
            proven = sum(is_proven for _, is_proven in found["exact"])
            rows.append(
                [size, *cells, f"{proven} of {len(found['exact'])}", f"{missed} of {len(both)}"]
            )
        show(shape, ["Nodes", *SOLVERS, "exact proves", "hill-climbing misses"], rows)
    plot(figures)


if __name__ == "__main__":
    if sys.argv[1:]:
        solve(*sys.argv[1:])
    else:
        main()
