"""Job queues, with real worker processes and tasks that cost nothing."""

import os
import sys
from functools import partial

import psutil
import pytest

from wordlens.app.jobs.job_queue import JobQueue
from wordlens.model.errors import NotFoundError, UnavailableError

from ...fixtures import job_tasks as tasks
from ...fixtures.processes import eventually, has_ended


@pytest.fixture
def new_queue(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # where a worker finds the tasks
    queues = []

    def make(limit=3, remembered=5, shared=False):
        queues.append(JobQueue("test", limit, remembered, shared))
        return queues[-1]

    yield make
    for queue in queues:
        queue.close()


def submit(queue, task, *arguments, **more):
    return queue.submit("test", task.__name__, partial(task, *arguments), **more)


def ended(job):
    eventually(lambda: not job.active)
    return job


def test_jobs_run_one_at_a_time_behind_a_bounded_queue(new_queue, tmp_path):
    queue = new_queue()
    jobs = [submit(queue, tasks.wait_for_file, tmp_path / name) for name in "abc"]
    with pytest.raises(UnavailableError, match="queue is full, with 3 jobs"):
        submit(queue, tasks.process_id)

    first = eventually(lambda: jobs[0].progress)
    assert [job.state for job in jobs] == ["running", "queued", "queued"]
    (tmp_path / "a").touch()
    eventually(lambda: jobs[1].progress)
    assert [job.state for job in jobs] == ["done", "running", "queued"]
    assert has_ended(first)
    assert submit(queue, tasks.process_id).state == "queued"


def test_work_has_another_process_and_the_lowest_priority(new_queue):
    queue = new_queue(shared=True)
    lowest = psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19
    assert ended(submit(queue, tasks.priority)).result == lowest
    assert psutil.Process(ended(submit(queue, tasks.process_id)).result).pid != os.getpid()


def test_stop_ends_the_process_and_a_stopped_waiting_job_never_runs(new_queue, tmp_path):
    queue = new_queue()
    running = submit(queue, tasks.wait_for_file, tmp_path / "never")
    waiting, last = (submit(queue, tasks.leave_a_mark, tmp_path / "marks") for _ in range(2))
    worker = eventually(lambda: running.progress)
    queue.stop(waiting)
    queue.stop(running)
    assert ended(last).result == "x"
    assert has_ended(worker)
    queue.stop(last)
    assert [job.state for job in queue.jobs] == ["stopped", "stopped", "done"]


@pytest.mark.parametrize(("how", "unsaved"), [("stopped", "stopped"), ("killed", "failed")])
def test_a_job_that_is_cut_short_after_it_has_saved_is_done(new_queue, tmp_path, how, unsaved):
    queue, file = new_queue(), tmp_path / "result"

    def cut_short(task):
        job = queue.submit(
            "test", "", partial(task, file), kept=lambda: file.exists() and file.read_text()
        )
        worker = psutil.Process(eventually(lambda: job.progress))
        queue.stop(job) if how == "stopped" else worker.kill()
        return ended(job).state, job.result

    assert cut_short(tasks.wait_for_file) == (unsaved, None)
    assert cut_short(tasks.save_and_linger) == ("done", "saved")


@pytest.mark.parametrize("shared", [False, True])
def test_a_killed_worker_fails_its_job_and_the_next_one_runs(new_queue, tmp_path, shared):
    queue = new_queue(shared=shared)
    job = submit(queue, tasks.wait_for_file, tmp_path / "never")
    psutil.Process(eventually(lambda: job.progress)).kill()
    assert ended(job).state == "failed"
    assert "worker process ended before its work did" in str(job.error)
    assert ended(submit(queue, tasks.echo, 7)).result == 7


def test_closing_leaves_no_process(new_queue, tmp_path):
    queue = new_queue()
    job = submit(queue, tasks.wait_for_file, tmp_path / "never")
    worker = eventually(lambda: job.progress)
    queue.close()
    assert (job.state, has_ended(worker)) == ("stopped", True)
    with pytest.raises(UnavailableError, match="stopping"):
        submit(queue, tasks.process_id)


def test_errors_come_back_and_harm_no_other_job(new_queue):
    queue = new_queue(shared=True)
    unsendable = ended(submit(queue, tasks.echo, lambda: None))
    refused, crashed, fine = (
        submit(queue, task) for task in (tasks.refuse, tasks.crash, tasks.process_id)
    )
    assert isinstance(ended(refused).error, NotFoundError)
    assert refused.error.suggestions == ["this", "that"]
    assert "(KeyError)" in str(ended(crashed).error)
    assert "a secret" not in str(crashed.error)
    assert (unsendable.state, ended(fine).state) == ("failed", "done")


def test_the_same_key_is_computed_once_while_it_is_remembered(new_queue, tmp_path):
    queue = new_queue(remembered=2, shared=True)

    def ask(key):
        return submit(queue, tasks.leave_a_mark, tmp_path / key, key=key)

    first = ask("a")
    assert ask("a") is first
    assert ended(first).result == "x"
    assert ask("a") is first
    assert [ended(ask(key)).result for key in "bca"] == ["x", "x", "xx"]
    with pytest.raises(NotFoundError):
        queue.find(first.id)


def test_long_work_does_not_starve_short_work(new_queue):
    queue = new_queue(shared=True)
    endless = submit(queue, tasks.count_for_ever)
    eventually(lambda: endless.progress)
    assert ended(submit(queue, tasks.echo, "short")).result == "short"
    assert ended(submit(queue, tasks.count_to, 20)).result == 20
    so_far = endless.progress
    assert eventually(lambda: endless.progress > so_far and endless.state) == "running"

    worker = ended(submit(queue, tasks.process_id)).result
    queue.stop(endless)
    assert ended(submit(queue, tasks.process_id)).result == worker


def test_a_shared_worker_serves_the_teacher_and_then_each_student(new_queue, monkeypatch):
    monkeypatch.setattr("wordlens.app.jobs.line.TURN_SECONDS", 0.05)
    queue = new_queue(shared=True)
    endless = submit(queue, tasks.count_for_ever, owner="ada")
    teachers = submit(queue, tasks.count_for_ever)
    short = submit(queue, tasks.count_to, 3, owner="bo")
    eventually(lambda: (teachers.progress or 0) > 50)
    assert not short.has_begun
    queue.stop(teachers)
    assert ended(short).result == 3 and endless.has_begun and endless.active


def test_large_tasks_and_large_results_do_not_block_each_other(new_queue):
    queue = new_queue(limit=20, remembered=20, shared=True)
    ended(submit(queue, tasks.process_id))
    jobs = [submit(queue, tasks.echo, bytes([number]) * 2_000_000) for number in range(12)]
    assert [ended(job).result[-1] for job in jobs] == list(range(12))
