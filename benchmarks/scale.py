"""Time and memory as the corpus grows. The arguments are sentence counts."""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import (
    SAMPLE_GOLD,
    cli,
    duration,
    show,
    show_machine,
    write_synthetic_corpus,
)

ONE_WORKER_UP_TO = 100_000


def main(counts: list[int]) -> None:
    show_machine()
    cli("ensemble", SAMPLE_GOLD, *SAMPLE_GOLD.with_name("parsers").iterdir(), "-o", "-")
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            gold, *parsers = write_synthetic_corpus(Path(folder), count)
            merge = ("ensemble", *parsers, "-o", Path(folder, "merged.amr"), "--workers")
            runs = {
                "score, 2 workers": cli("score", parsers[0], gold, "--workers", 2),
                "ensemble, 2 workers": cli(*merge, 2),
            }
            if count <= ONE_WORKER_UP_TO:
                runs["ensemble, 1 worker"] = cli(*merge, 1)
        rows = [
            [name, duration(run.seconds), duration(run.seconds / count), f"{run.megabytes:.0f}"]
            for name, run in runs.items()
        ]
        show(f"{count:,} sentences by 4 parsers", ["Job", "Time", "A sentence", "Peak MB"], rows)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [10_000, 100_000, 1_000_000])
