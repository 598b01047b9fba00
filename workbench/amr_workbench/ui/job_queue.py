"""Runs and imports, which go on in the server whatever the page or the browser does.

The jobs of one corpus work one at a time, in the order in which they were asked for.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from threading import Event, Lock, Thread
from weakref import WeakValueDictionary

from amr_workbench.errors import WorkbenchError
from amr_workbench.runtime.parallel import Progress

_log = logging.getLogger("amr_workbench")


class Status(Enum):
    WAITING = auto()
    WORKING = auto()
    SUCCEEDED = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass(frozen=True)
class Outcome:
    """What to tell the user, and the run that was stored, if any."""

    message: str
    run: int | None = None


Task = Callable[[Progress], Outcome]


class _Cancelled(Exception):
    """Raised where a job reports its progress, so that it stores nothing."""


@dataclass(eq=False)
class Job:
    """`title` can start a sentence. `outcome` is there once `finished` is set."""

    title: str
    corpus: str
    task: Task
    status: Status = Status.WAITING
    done: int = 0
    total: int = 0
    outcome: Outcome = field(default=Outcome(""))
    is_reported: bool = False
    is_cancelling: bool = False
    finished: Event = field(default_factory=Event)

    def work(self) -> None:
        try:
            self.finish(Status.SUCCEEDED, self.task(self._hear))
        except _Cancelled:
            self.finish_cancelled()
        except Exception as error:
            if not isinstance(error, WorkbenchError | OSError):
                _log.exception("%s failed", self.title)
            self.finish(Status.FAILED, Outcome(f"{self.title} failed: {error}"))

    def finish(self, status: Status, outcome: Outcome) -> None:
        self.outcome, self.status = outcome, status
        self.finished.set()

    def finish_cancelled(self) -> None:
        self.finish(Status.CANCELLED, Outcome(f"{self.title} was cancelled. Nothing was stored."))

    def _hear(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.is_cancelling:
            raise _Cancelled


class JobQueue:
    """The jobs of one workspace. Any thread may use it."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._busy_corpora: set[str] = set()
        self._latest: WeakValueDictionary[str, Job] = WeakValueDictionary()
        self._lock = Lock()

    def add(self, job: Job) -> bool:
        """Starts a job and returns True, or leaves it to wait if its corpus is busy."""
        with self._lock:
            self._jobs.append(job)
            self._latest[job.corpus] = job
            if job.corpus in self._busy_corpora:
                return False
            self._busy_corpora.add(job.corpus)
        Thread(target=self._work_through, args=(job.corpus,), daemon=True).start()
        return True

    def cancel(self, job: Job) -> None:
        """A job that waits ends at once, and one that works when it next reports progress."""
        with self._lock:
            job.is_cancelling = True
            if job.status is Status.WAITING:
                job.finish_cancelled()

    def is_latest(self, job: Job) -> bool:
        """Whether nothing has been asked for in the job's corpus since."""
        with self._lock:
            return self._latest.get(job.corpus) is job

    def open_jobs(self) -> list[Job]:
        """Those that have not finished, and those whose outcome nobody has seen."""
        with self._lock:
            self._jobs = [job for job in self._jobs if not job.is_reported]
            return list(self._jobs)

    def _work_through(self, corpus: str) -> None:
        while job := self._take_next(corpus):
            job.work()

    def _take_next(self, corpus: str) -> Job | None:
        with self._lock:
            for job in self._jobs:
                if job.corpus == corpus and job.status is Status.WAITING:
                    job.status = Status.WORKING
                    return job
            self._busy_corpora.remove(corpus)
            return None


_queues: dict[Path, JobQueue] = {}


def queue_of(workspace: Path) -> JobQueue:
    """The queue that all tabs share for a workspace file."""
    return _queues.setdefault(workspace, JobQueue())
