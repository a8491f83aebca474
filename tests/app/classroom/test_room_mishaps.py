"""Edited lessons, rehearsals, double taps, odd questions, floods and picks."""

import time
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from wordlens.app.classroom import room as rooms

from ...fixtures.small_lesson import write_lesson
from .visitors import Browser

QUESTION = "/lessons/small?screen=2"


@pytest.fixture
def home(tmp_path):
    write_lesson(tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture
def clock(monkeypatch):
    """The room's own, which moves on a little each time that it is read."""
    clock = SimpleNamespace(now=time.time())

    def read():
        clock.now += 0.001
        return clock.now

    monkeypatch.setattr(rooms, "time", SimpleNamespace(time=read))
    return clock


def votes(browser, poll="small-2"):
    return browser.get("/api/room/tally", poll=poll).json()["votes"]


def test_a_phone_never_votes_on_options_that_it_did_not_see(home, teacher, student):
    ada, ben = student(), student()
    teacher.get(QUESTION)
    ada.post("vote", poll="small-2", option=0)
    page = BeautifulSoup(ben.get(QUESTION).text, "html.parser")
    stale = {field["name"]: field["value"] for field in page.select("form.poll [type=hidden]")}
    version = ada.get("/api/room").json()["version"]

    write_lesson(home, '"Birds", "Dogs", "Cats"')
    assert "Birds" in ada.get(QUESTION).text  # before the teacher has reloaded
    assert ada.get("/api/room").json()["version"] != version
    refused = ben.submit("/room/vote", **stale, option=0)
    assert (refused.status_code, refused.headers["HX-Trigger"]) == (409, "page-outdated")
    assert votes(teacher) == [0, 0, 0]
    assert ben.submit("/room/vote", poll="small-2", option=2).status_code == 200


def test_what_a_rehearsal_revealed_is_asked_again_but_not_for_a_latecomer(
    home, clock, teacher, student
):
    def revealed_to(voters):
        assert "Reveal the answer" in teacher.get(QUESTION).text
        for voter in voters:
            voter.post("vote", poll="small-2", option=0)
        teacher.post("reveal", poll="small-2")

    revealed_to([student()])
    ada, ben = student(), student()
    revealed_to([ada, ben])
    student()
    assert "Dogs it is" in teacher.get(QUESTION).text and votes(teacher) == [2, 0]

    teacher.post("show", address="/lessons/small?screen=4", starts=True)
    teacher.post("show", address="/lessons/small")
    assert votes(teacher) == [2, 0]
    teacher.post("show", address="/lessons/small", starts=True)
    assert votes(teacher) == [0, 0] and "Dogs it is" not in ada.get(QUESTION).text


def test_a_guess_made_alone_never_gives_away_the_rooms_vote(home, teacher, student):
    ada, stranger = student(), Browser(teacher.client)

    def is_told(visitor, more=""):
        return "Dogs it is" in visitor.get(f"{QUESTION}&guess=0{more}").text

    assert is_told(ada) and is_told(stranger)
    teacher.post("show", address="/lessons/small")
    teacher.post("show", address="/probe")
    assert not is_told(ada) and not is_told(stranger)
    teacher.get(QUESTION)
    teacher.post("show", address=QUESTION)
    assert not is_told(ada) and not is_told(stranger) and not is_told(ada, "&show=framed")
    teacher.post("reveal", poll="small-2")
    assert is_told(ada) and is_told(stranger)
    write_lesson(home, '"Birds", "Dogs"')
    assert not is_told(stranger)


@pytest.mark.parametrize("ending", ["last screen", "finish", "another lesson", "teacher leaves"])
def test_a_learner_can_guess_once_the_lesson_is_over(home, clock, teacher, student, ending):
    ada, learner = student(), Browser(teacher.client)
    teacher.post("lead", tab="laptop")
    teacher.get(QUESTION)
    teacher.post("show", address=QUESTION)
    teacher.post("finish", tab="another tab")
    assert "The class will vote" in learner.get(QUESTION).text
    assert "Tap an answer to vote" in ada.get(QUESTION).text

    if ending == "finish":
        teacher.post("finish", tab="laptop")
    elif ending == "teacher leaves":
        clock.now += rooms.TEACHER_GONE_SECONDS + 1
    else:
        onward = "/lessons/small?screen=4" if ending == "last screen" else "/lessons/nouns"
        teacher.post("show", address=onward)
    for visitor in (ada, learner):
        assert "Make a guess" in visitor.get(QUESTION).text
        assert "Dogs it is" in visitor.get(f"{QUESTION}&guess=0").text


def test_a_question_that_the_teacher_only_previews_can_be_guessed(home, clock, teacher, student):
    def can_guess(visitor):
        return "Make a guess" in visitor.get(QUESTION).text

    learner = Browser(teacher.client)
    teacher.post("lead", tab="laptop")
    ada = student()
    teacher.get(QUESTION)  # in a tab that does not lead
    assert can_guess(ada) and can_guess(learner)
    teacher.post("show", address=QUESTION)
    assert not can_guess(learner)
    clock.now += rooms.GONE_SECONDS + 1  # the teacher is still there, but no class is
    teacher.get("/api/room")
    assert can_guess(learner)


def test_while_a_class_is_under_way_answers_need_the_key(home, teacher, student):
    secrets = {
        "/lessons/small/notes": "answer: Dogs",
        "/lessons/small/file": "Dogs it is",
        "/lessons/small/worksheet?answers=true": "Because.",
        "/api/lessons": "Dogs it is",
    }

    def told(visitor):
        return [path for path, secret in secrets.items() if secret in visitor.get(path).text]

    stranger = Browser(teacher.client)
    assert told(stranger) == list(secrets)
    ada = student()
    assert (told(ada), told(stranger), told(teacher)) == ([], [], list(secrets))
    listed = ada.get("/api/lessons").json()["lessons"][-1]["lesson"]
    assert (listed["screen"][1]["correct"], listed["task"][0]["answer"]) == ("", "")
    assert "Why?" in ada.get("/lessons/small/worksheet").text
    teacher.submit("/room/empty")
    assert told(stranger) == list(secrets)


def test_a_framed_view_has_no_bar_to_lure_a_click_on(teacher):
    teacher.headers["Accept"] = "text/html"
    assert "room-bar" in teacher.get("/probe?show=main").text
    assert "room-bar" not in teacher.get("/probe?show=framed").text


@pytest.mark.parametrize(
    ("form", "options", "correct"),
    [
        ({"lines": "Yes\nNo", "correct": "no"}, ["Yes", "No"], "No"),
        ({"lines": "3,000\r\n\r\nWell, 30", "correct": "2"}, ["3,000", "Well, 30"], "Well, 30"),
        ({"lines": "2\n1", "correct": "2"}, ["2", "1"], "2"),
    ],
)
def test_the_options_of_a_question_of_ones_own(teacher, form, options, correct):
    teacher.submit("/room/ask", question="How many?", **form)
    poll = teacher.get("/api/room").json()["address"].partition("poll=")[2]
    tally = teacher.post("reveal", poll=poll).json()
    assert (tally["options"], tally["correct"]) == (options, correct)


def test_sending_twice_sends_once(teacher, student):
    ada, ben = student(), student()
    for sender in (ada, ada, ben):
        sender.post("send", text="a whale")
    assert len(teacher.get("/api/room").json()["inbox"]) == 2


def test_a_tab_that_does_not_lead_cannot_move_the_room(teacher):
    for tab in ("first", "second"):
        teacher.post("lead", tab=tab)
    assert teacher.post("show", address="/probe", tab="first").json()["address"] is None
    assert teacher.post("show", address="/probe", tab="second").json()["address"] == "/probe"


def test_a_flood_of_joins_costs_no_student_a_seat(teacher, student, clock, monkeypatch):
    monkeypatch.setattr(rooms, "MAX_SEATS", 4)
    asleep = student()
    clock.now += 300
    asleep.get("/api/room")
    clock.now += 60
    for _ in range(10):
        flooder = Browser(teacher.client)
        flooder.join()
        flooder.get("/join")  # as a browser does after the form
    student()
    student(), student()  # two that ask once, and then go silent
    assert Browser(teacher.client).join().status_code == 503
    clock.now += rooms.PRESENT_SECONDS + 1
    student()
    assert asleep.get("/api/room").json()["joined"]


def test_the_teacher_clears_idle_seats_with_their_open_votes(teacher, student, poll, clock):
    idle, ada = student(), student()
    for voter in (idle, ada):
        voter.post("vote", poll=poll, option=0)
    clock.now += rooms.PRESENT_SECONDS + 1
    ada.get("/api/room")
    assert "<span data-idle>1</span>" in teacher.get("/room").text
    teacher.submit("/room/clear-idle")
    assert [voter.get("/api/room").json()["joined"] for voter in (idle, ada)] == [False, True]
    assert votes(teacher, poll) == [1, 0] and "Join again" in idle.get("/probe").text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("zzzqq", "does not know"),
        ("1 + 2 🙂", "no words"),
        ("a " + "w" * 150, "100 letters"),
    ],
)
def test_what_a_view_would_refuse_stays_in_the_inbox(teacher, student, text, cause):
    teacher.post("show", address="/probe")
    sent = student().post("send", text=text).json()
    refusal = teacher.submit(f"/room/inbox/{sent['id']}", shown=True).text
    assert cause in refusal and "was not shown to the room" in refusal
    state = teacher.get("/api/room").json()
    assert (state["address"], state["inbox"]) == ("/probe", [sent])


def test_a_sentence_is_shown_though_the_inbox_was_opened_on_a_space(teacher, student):
    sent = student().post("send", text="she was").json()
    teacher.submit(f"/room/inbox/{sent['id']}?space=everyday", shown=True)
    assert teacher.get("/api/room").json()["address"].startswith("/attention?text=she+was&show=")
