"""The entry point: runs one command, and turns every failure that a user can cause into a line."""

import gc
import os
import signal
import sqlite3
import sys
from collections.abc import Sequence

from amr_workbench.cli.arguments import build_parser
from amr_workbench.cli.console import Console
from amr_workbench.errors import WorkbenchError

FAILED = 1
INTERRUPTED = 128 + signal.SIGINT
CLOSED_PIPE = 141


def main() -> int:
    # No job has large matrices, and idle BLAS threads slow down start-up and forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jobs make millions of short-lived tuples and hardly any cycles.
    gc.set_threshold(100_000, 20, 100)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(sys.argv[1:])
    gc.freeze()  # Spares a last collection over all of Numba's objects at exit.
    return status


def run(arguments: Sequence[str]) -> int:
    options = vars(build_parser().parse_args(arguments))
    command = options.pop("command")
    console = Console(as_json=options.pop("json", False))
    try:
        with console:
            command(console, **options)
    except KeyboardInterrupt:
        return console.fail("stopped", INTERRUPTED)
    except BrokenPipeError:
        return console.fail("the output pipe was closed", CLOSED_PIPE)
    except WorkbenchError as error:
        return console.fail(f"error: {error}", FAILED)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return console.fail(f"error: {place}{error.strerror or error}", FAILED)
    except sqlite3.OperationalError as error:
        return console.fail(f"error: temporary storage failed ({error}); set TMPDIR", FAILED)
    except MemoryError:
        return console.fail("error: out of memory", FAILED)
    return 0
