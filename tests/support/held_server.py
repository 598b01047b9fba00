"""The workbench, but runs, imports and previews wait for as long as a test holds them."""

import time
from contextlib import contextmanager
from functools import wraps

from amr_workbench.cli.main import main
from amr_workbench.workspace.workspace import Workspace


def _flag(workspace):
    return workspace.path.with_suffix(".hold")


@contextmanager
def holding(workspace):
    _flag(workspace).touch()
    try:
        yield
    finally:
        _flag(workspace).unlink()


def _held(method):
    @wraps(method)
    def wait_and_call(workspace, *arguments, progress, **options):
        while _flag(workspace).exists():
            progress(0, 1)
            time.sleep(0.05)
        return method(workspace, *arguments, progress=progress, **options)

    return wait_and_call


if __name__ == "__main__":
    Workspace.run = _held(Workspace.run)
    Workspace.import_files = _held(Workspace.import_files)
    raise SystemExit(main())
