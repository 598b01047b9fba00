"""The commands that work on files."""

from pathlib import Path
from typing import Any

import amr_workbench as library
from amr_workbench.cli.console import Console


def score(console: Console, **options: Any) -> None:
    from amr_workbench.cli.summaries import describe_score

    result = library.score(**options, progress=console.progress)
    console.result(
        result.as_dict(), "" if console.as_json else describe_score(result), result.problems
    )


def ensemble(console: Console, output: Path, **options: Any) -> None:
    from amr_workbench.cli.summaries import describe_ensemble

    result = library.ensemble(output=output, **options, progress=console.progress)
    text = describe_ensemble(result, output)
    console.result(result.as_dict(), text, result.problems, aside=str(output) == "-")
