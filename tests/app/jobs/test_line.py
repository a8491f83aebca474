"""Who is served when at the lab's worker, and the place that a page shows."""

import re
from functools import partial

import pytest

from wordlens.app.jobs.job_queue import JobQueue
from wordlens.app.jobs.line import LONGEST_STEP_SECONDS, TEACHER, TURN_SECONDS, Line
from wordlens.app.jobs.worker import Turns
from wordlens.model.errors import UnavailableError
from wordlens.model.lab.steps import NO_ROOM

from ...fixtures.job_tasks import count_to
from ..classroom.visitors import KEY, Browser


def use_up_turn(line, who):
    for _ in range(round(TURN_SECONDS / LONGEST_STEP_SECONDS)):
        line.note_step(who, LONGEST_STEP_SECONDS)


def test_each_person_has_one_place_and_the_teacher_has_the_first():
    line = Line()
    assert line.places(["ada", "ada", "bo", "ada", "cy"]) == {"ada": 0, "bo": 1, "cy": 2}
    assert list(line.places(["bo", "cy", "ada", TEACHER])) == [TEACHER, "ada", "bo", "cy"]
    line.places(["bo", "cy"])
    assert list(line.places(["ada", "bo", "cy"])) == ["bo", "cy", "ada"]


def test_long_work_goes_to_the_back_but_loading_a_model_costs_no_turn():
    line, people = Line(), ["ada", "bo"]
    line.places(people)
    line.note_step("ada", 60)
    assert list(line.places(people)) == ["ada", "bo"]
    use_up_turn(line, "ada")
    assert list(line.places(people)) == ["bo", "ada"]


def test_someone_who_has_had_the_worker_alone_gives_way_at_the_next_step():
    line = Line()
    line.places(["ada"])
    use_up_turn(line, "ada")
    line.places(["ada", "bo"])
    line.note_step("ada", 0.01)
    assert list(line.places(["ada", "bo"])) == ["bo", "ada"]


def test_a_full_queue_still_takes_the_teacher(jobs_wait):
    submit = partial(JobQueue("lab", 1, 1, shared=True).submit, "test", "", count_to)
    submit(owner="ada")
    with pytest.raises(UnavailableError, match="full"):
        submit(owner="bo")
    assert submit().active


class Worker:
    """A worker without its process."""

    def __init__(self, **tasks):
        self.sent = []
        self.turns = Turns(self.sent.append)
        for job, task in tasks.items():
            self.turns.obey("start", (job, task))

    def run(self, steps, **places):
        self.turns.obey("places", places)
        for _ in range(steps):
            self.turns.step()

    def said(self, kind):
        return [(job, payload) for job, own, payload in self.sent if own == kind]


def test_the_first_in_line_comes_between_the_steps_of_another():
    worker = Worker(a=partial(count_to, 3), b=partial(count_to, 2), c=partial(count_to, 2))
    worker.run(1, a=0, b=1, c=2)
    worker.run(12, c=0, a=1, b=2)
    assert "".join(job for job, _ in worker.said("progress")) == "accaabb"
    assert worker.said("done") == [("c", 2), ("a", 3), ("b", 2)]


def test_work_that_has_no_room_for_its_model_lets_the_others_finish():
    def needs_room(report):
        while not worker.said("done"):
            yield NO_ROOM
        yield "loaded"

    worker = Worker(a=needs_room, b=partial(count_to, 2), c=partial(count_to, 2))
    worker.run(7, a=0, b=1, c=2)
    assert worker.said("done") == [("b", 2), ("a", "loaded")]


@pytest.fixture
def teacher(serve, jobs_wait, monkeypatch):
    monkeypatch.setattr("wordlens.app.jobs.lab_answers.is_downloaded", lambda name: True)
    monkeypatch.setattr("wordlens.app.jobs.on_demand.FORGOTTEN_AFTER_SECONDS", 600)
    monkeypatch.setattr("wordlens.app.jobs.job_queue.Job.settle", lambda job, seconds: _at_once())
    return Browser(serve(classroom=True, key=KEY), Authorization=f"Bearer {KEY}")


async def _at_once():
    pass


@pytest.fixture
def students(teacher):
    """Three, who have each asked about their own number."""
    browsers = [Browser(teacher.client) for _ in range(3)]
    for number, browser in enumerate(browsers):
        browser.join()
        browser.get("/lab", text=f"text {number}")
    return browsers


def place(reply):
    found = re.search(r'class="place">(.*?)<', reply.text)
    return found and found[1]


def test_a_students_place_counts_down(teacher, students):
    queue, last = teacher.client.app.state.services.on_demand.queue, students[2]

    def poll(page):
        last.headers["X-Seen"] = re.search(r'data-seen="(\w+)"', page.text)[1]
        return last.get("/lab", text="text 2")

    page = last.get("/lab", text="text 2")
    assert place(page) == "There are 2 people ahead of you in the queue."
    assert poll(page).status_code == 204
    queue.stop(queue.jobs[0])
    assert place(page := poll(page)) == "You are next in the queue."
    queue.stop(queue.jobs[1])
    assert place(page := poll(page)) is None and "Running GPT-2" in page.text


@pytest.mark.parametrize("asked", [{"text": "text 2"}, {"text": "new", "show": "form,framed"}])
def test_the_teacher_goes_first(teacher, students, asked):
    page = teacher.get("/lab", **asked)
    assert place(page) is None and "Running GPT-2" in page.text
    assert place(students[0].get("/lab", text="text 0")) == "You are next in the queue."


@pytest.mark.parametrize(
    "address",
    [
        "/transformer?prompt=A+new+one",
        "/lab/switch-off?prompt=A+new+one&show=form,plain",
        "/write/surprise?text=A+new+one&model=openai-community/gpt2",
        "/write/ask?discovery=3&set=school-facts&question=A+new+one",
        "/sentences?sentences=A+new+one%0AAnother",
        "/sentences/search?text=A+new+one",
        "/sentences/map?added=A+new+one",
        "/lessons/context?screen=7&guess=0&state=text%3DA%2Bnew%2Bone",
    ],
)
def test_each_page_that_waits_shows_the_place(students, address):
    assert place(students[1].get(address)) == "You are next in the queue."
