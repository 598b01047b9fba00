"""Jobs wait for their corpus in order, and each ends with its own outcome."""

from threading import Event

from amr_workbench.errors import WorkbenchError
from amr_workbench.ui.job_queue import Job, JobQueue, Outcome, Status


def test_jobs_take_turns_and_neither_a_failure_nor_a_cancellation_stops_the_rest():
    queue, gate, worked = JobQueue(), Event(), []

    def job(name, corpus="c"):
        def task(progress):
            if name == "first":
                gate.wait()
            worked.append(name)
            if name == "failing":
                raise WorkbenchError("no luck")
            return Outcome(f"did {name}")

        return Job(name, corpus, task)

    jobs = [job("first"), job("failing"), job("unwanted"), job("last"), job("other", "d")]
    assert [queue.add(each) for each in jobs] == [True, False, False, False, True]
    jobs[4].finished.wait()
    queue.cancel(jobs[2])
    assert jobs[2].status is Status.CANCELLED
    gate.set()
    jobs[3].finished.wait()
    assert worked == ["other", "first", "failing", "last"]
    assert [each.outcome.message for each in queue.open_jobs()] == [
        "did first",
        "failing failed: no luck",
        "unwanted was cancelled. Nothing was stored.",
        "did last",
        "did other",
    ]


def test_a_job_at_work_stops_where_it_reports_progress():
    queue, started, gate = JobQueue(), Event(), Event()

    def task(progress):
        started.set()
        gate.wait()
        progress(1, 2)
        return Outcome("stored")

    job = Job("The job", "c", task)
    queue.add(job)
    started.wait()
    queue.cancel(job)
    gate.set()
    job.finished.wait()
    assert job.status is Status.CANCELLED
