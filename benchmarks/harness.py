"""What the benchmarks share: data, timing, peak memory and tables."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import amr_workbench as workbench
from amr_workbench.graph.amr import Amr
from amr_workbench.tables import render

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("AMR_WORKBENCH_DATA", ROOT.parent / "shared" / "data"))
SAMPLE_GOLD = ROOT / "sample_data" / "gold.amr"
EWT = [DATA / "ewt1722" / f"{name}.amr" for name in ("amrbart", "bart", "spring", "t5")]

# A child's peak starts at its parent's size, so a small process stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[2:], check=True)
seconds = time.perf_counter() - start
open(sys.argv[1], "w").write(f"{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
"""


class Measured(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    megabytes: float
    output: str


def require_data() -> None:
    if not DATA.is_dir():
        print(f"Skipped: the real corpora are not at {DATA}. Set AMR_WORKBENCH_DATA.")
        raise SystemExit(0)


def process(*command: object, repeats: int = 1, **environment: str) -> Measured:
    """The median of some runs of a whole process."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as figures:
            launch = [sys.executable, "-c", _LAUNCHER, figures.name, *map(str, command)]
            done = subprocess.run(
                launch, capture_output=True, text=True, env=os.environ | environment
            )
            if done.returncode:
                raise RuntimeError(done.stderr)
            seconds, peak = map(float, figures.read().split())
        runs.append(
            Measured(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)
        )
    return sorted(runs)[repeats // 2]


def cli(*arguments: object, repeats: int = 1, **environment: str) -> Measured:
    return process(
        sys.executable, "-m", "amr_workbench", *arguments, repeats=repeats, **environment
    )


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of some calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def duration(time_in_seconds: float) -> str:
    unit, scale = next(
        ((unit, scale) for unit, scale in (("s", 1), ("ms", 1e3)) if time_in_seconds * scale >= 1),
        ("\u00b5s", 1e6),
    )
    value = time_in_seconds * scale
    return f"{value:.3g} {unit}" if value < 999 else f"{value:,.0f} {unit}"


def show(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"## {title}\n\n{render(header, rows, 'markdown')}\n", flush=True)


def show_machine() -> None:
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")


def synthetic_gold(sentences: int) -> list[Amr]:
    """Graphs of 5 to 30 nodes, which on average are as large as those of ewt1722."""
    sizes = range(5, 31)
    drawn = [
        workbench.synth(SAMPLE_GOLD, count=sentences // len(sizes) + 1, size=size, seed=size).graphs
        for size in sizes
    ]
    graphs = [graph for same_rank in zip(*drawn, strict=True) for graph in same_rank][:sentences]
    return [graph.with_comments(()) for graph in graphs]


def write_synthetic_corpus(folder: Path, sentences: int, parsers: int = 4) -> list[Path]:
    """Gold, then imitation parsers. Beyond 10,000 the graphs recur under new ids and sentences."""
    gold = synthetic_gold(min(sentences, 10_000))
    words = [" ".join(graph.concepts) for graph in gold]
    systems = {"gold": gold} | {
        f"parser{seed}": workbench.synth(gold, rate=0.15, shared=0.3, seed=seed).graphs
        for seed in range(1, parsers + 1)
    }
    paths = []
    for name, graphs in systems.items():
        texts = [workbench.write(graph.with_comments(())) for graph in graphs]
        paths.append(folder / f"{name}.amr")
        with paths[-1].open("w", encoding="utf-8") as file:
            for number in range(sentences):
                at = number % len(gold)
                file.write(f"# ::id s{number}\n# ::snt {number} {words[at]}\n{texts[at]}")
    return paths
