"""Starts jobs from a page, and shows their progress and their outcomes above every page."""

import time
from dataclasses import dataclass, field, replace

import streamlit as st

from amr_workbench.ensembles.recipe import Recipe
from amr_workbench.runtime.parallel import Progress
from amr_workbench.ui import navigation, session
from amr_workbench.ui.address import Address, Page
from amr_workbench.ui.job_queue import Job, JobQueue, Outcome, Status, queue_of
from amr_workbench.ui.widgets import Tone, in_page_words, notice, paragraph
from amr_workbench.workspace.workspace import Workspace

# A job that is done by then needs no progress bar.
_QUICK_SECONDS = 1.0
_REFRESH_SECONDS = 0.5
# News of a success that has stood for so long goes when the user moves on.
_READING_SECONDS = 10.0
_TONES: dict[Status, Tone] = {
    Status.SUCCEEDED: "success",
    Status.FAILED: "error",
    Status.CANCELLED: "info",
}


@dataclass(eq=False)
class _Watch:
    """A job as one tab knows it. Only the tab that started it has a `request`."""

    job: Job
    request: object = None
    # Where the user waits for a run, and is shown it when it ends.
    awaited_at: Address | None = None
    has_just_started: bool = False
    # Whether the outcome has been drawn, and since when it has been on a finished page.
    is_drawn: bool = False
    shown_since: float | None = None


@dataclass
class _Watches:
    """Each tab keeps its own, so that none can take an outcome from another."""

    watches: list[_Watch] = field(default_factory=list)
    last_address: Address | None = None


def start(
    workspace: Workspace, job: Job, request: object, awaited_at: Address | None = None
) -> None:
    """Queues a job, unless it comes from the second click of a double click.

    Args:
        workspace: Whose queue it joins.
        job: What to do.
        request: Equal for two jobs only if they would do the same.
        awaited_at: If the tab is still there when a run ends, it then shows that run.
    """
    watches, queue = session.state(_Watches).watches, queue_of(workspace.path)
    for watch in watches:
        is_open = watch.shown_since is None and not watch.job.is_cancelling
        if is_open and watch.request == request and queue.is_latest(watch.job):
            return
    has_started = queue.add(job)
    watches.append(_Watch(job, request, awaited_at, has_just_started=has_started))


def start_run(
    workspace: Workspace, corpus: str, recipe: Recipe | None, awaited_at: Address | None = None
) -> None:
    """Queues a run. It is awaited at the tab's address, unless another is given."""

    def task(progress: Progress) -> Outcome:
        run = workspace.run(corpus, recipe, workers=None, progress=progress)
        notes = [problem.message for problem in run.problems if not problem.file]
        return Outcome(". ".join([f"Stored {run.system}: {run.description}", *notes]) + ".", run.id)

    recipe = recipe or Recipe()
    title = f"The run of {corpus} ({recipe.describe(['all parsers'])})"
    # The same recipe gives another run once what it reads has changed.
    request = (recipe, workspace.describe(corpus).systems, workspace.last_decision(corpus))
    start(workspace, Job(title, corpus, task), request, awaited_at or navigation.current())


def show(workspace: Workspace) -> None:
    """Call it before the page reads its address, which a run that has ended may change."""
    tab, queue = session.state(_Watches), queue_of(workspace.path)
    known = [watch.job for watch in tab.watches]
    tab.watches += [_Watch(job) for job in queue.open_jobs() if job not in known]
    address = navigation.current()
    if address != tab.last_address:
        tab.watches = [watch for watch in tab.watches if not _is_old_news(watch)]
    tab.last_address = address
    for watch in tab.watches:
        if watch.has_just_started:
            watch.has_just_started = False
            watch.job.finished.wait(_QUICK_SECONDS)

    finished = [watch for watch in tab.watches if watch.job.finished.is_set()]
    for watch in finished:
        _show_awaited_run(watch)
    for watch in finished:
        _report(watch)
    if unfinished := [watch.job for watch in tab.watches if watch not in finished]:
        st.fragment(_show_progress, run_every=_REFRESH_SECONDS)(queue, unfinished)


def mark_as_shown() -> None:
    """Call it once the page is drawn. Until then, a rerun could keep `show` from the browser."""
    for watch in session.state(_Watches).watches:
        if watch.is_drawn and watch.shown_since is None:
            watch.shown_since = time.monotonic()
            watch.job.is_reported = True


def _is_old_news(watch: _Watch) -> bool:
    if watch.job.status is not Status.SUCCEEDED or watch.shown_since is None:
        return False
    return time.monotonic() - watch.shown_since > _READING_SECONDS


def _show_awaited_run(watch: _Watch) -> None:
    run, address = watch.job.outcome.run, navigation.current()
    if run is None or watch.awaited_at is None or watch.shown_since is not None:
        return
    if _place(address) == _place(watch.awaited_at):
        export = replace(address.export, system=None)
        navigation.go(replace(address.with_run(run), export=export))


def _place(address: Address) -> Address:
    """Without what changes as the user reads on: the sentence, and the order of a list."""
    return Address(
        address.page, address.corpus, address.run, address.section, export=address.export
    )


def _report(watch: _Watch) -> None:
    job, address = watch.job, navigation.current()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        notice(in_page_words(job.outcome.message), _TONES[job.status])
        run = job.outcome.run
        if run is not None and run != address.run:
            if address.corpus == job.corpus and address.page is not Page.UPLOAD:
                navigation.link(f"Show run-{run}", address.with_run(run))
            else:
                navigation.link(f"Show run-{run}", Address(Page.CORPUS, job.corpus, run))
        st.button(
            "Dismiss", f"dismiss-{id(job)}", type="tertiary", on_click=_dismiss, args=(watch,)
        )
    watch.is_drawn = True


def _dismiss(watch: _Watch) -> None:
    tab = session.state(_Watches)
    tab.watches = [other for other in tab.watches if other is not watch]
    watch.job.is_reported = True


def _show_progress(queue: JobQueue, jobs: list[Job]) -> None:
    if any(job.finished.is_set() for job in jobs):
        st.rerun()
    for job in jobs:
        with st.container(horizontal=True, vertical_alignment="center", key=f"job-{id(job)}"):
            paragraph(_progress_in_words(job))
            st.progress(min(job.done / job.total, 1.0) if job.total else 0.0)
            st.button(
                "Cancel",
                f"cancel-{id(job)}",
                on_click=queue.cancel,
                args=(job,),
                disabled=job.is_cancelling,
            )


def _progress_in_words(job: Job) -> str:
    if job.status is Status.WAITING:
        return f"{job.title} waits for its turn"
    if job.total:
        return f"{job.title}: {job.done:,} of {job.total:,}"
    return job.title
