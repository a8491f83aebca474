"""When work that a page asked for is dropped. The clock is the test's own."""

from contextvars import copy_context

import pytest
from starlette.requests import Request

from wordlens.app.jobs.job_queue import JobQueue
from wordlens.app.jobs.on_demand import (
    FORGOTTEN_AFTER_SECONDS,
    LONGEST_SILENCE_SECONDS,
    MISSED_POLLS,
    POLL_HEADER,
    Asker,
    OnDemand,
    asker,
)

from ...fixtures.job_tasks import count_for_ever


class Visit:
    """A page that has asked one question, whose work never ends."""

    def __init__(self):
        self.now = 0
        self.work = OnDemand(JobQueue("lab", 4, 4, shared=True), lambda: self.now)
        self.ask()

    def ask(self, headers=()):
        context = copy_context()
        request = Request({"type": "http", "headers": headers, "state": {"has_key": True}})
        context.run(asker.set, Asker(request=request))
        return context.run(self.work.ask, "question", count_for_ever)

    def wait(self, seconds):
        for _ in range(int(seconds)):
            self.now += 1
            self.work.drop_forgotten_now()

    def poll_after(self, seconds):
        self.wait(seconds)
        return self.ask([(POLL_HEADER.encode(), b"nothing")])


@pytest.fixture
def visit(jobs_wait):
    return Visit()


@pytest.mark.parametrize("delay", [1, 5, 20, 60])
def test_work_goes_on_while_a_slow_page_polls_and_is_dropped_when_it_leaves(visit, delay):
    job = visit.poll_after(delay)
    uneven_gaps = [delay, 1, 2 * delay, delay]
    assert all(visit.poll_after(gap) is job for gap in uneven_gaps) and job.active
    visit.wait(min(MISSED_POLLS * 2 * delay, LONGEST_SILENCE_SECONDS) + 1)
    assert job.state == "stopped"


def test_asking_afresh_later_is_no_sign_of_a_slow_link(visit):
    visit.wait(60)
    job = visit.ask()
    visit.wait(FORGOTTEN_AFTER_SECONDS + 1)
    assert job.state == "stopped"


def test_a_silent_student_keeps_their_place_until_their_turn(visit):
    def ask(who, key):
        context = copy_context()
        request = Request({"type": "http", "headers": [], "state": {"has_key": False}})
        context.run(asker.set, Asker(who, True, request))
        return context.run(visit.work.ask, key, count_for_ever)

    old, other = ask("ada", "half typed"), ask("bo", "another")
    for _ in range(10):
        visit.poll_after(1)
    assert old.active and other.active

    new = ask("ada", "whole")
    visit.poll_after(1)
    assert (old.state, visit.work.ahead_of(new), visit.work.ahead_of(other)) == ("stopped", 1, 2)
    visit.wait(FORGOTTEN_AFTER_SECONDS + 3)
    assert not (new.active or other.active)


def test_a_phone_that_slept_is_not_waited_for_as_long_again(visit):
    job = visit.poll_after(LONGEST_SILENCE_SECONDS + 1)
    visit.wait(FORGOTTEN_AFTER_SECONDS + 1)
    assert job.state == "stopped"
