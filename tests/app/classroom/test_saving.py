"""The room's file: what comes back from it, what never goes into it, and its mishaps."""

import errno
import os
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import pytest
from fastapi.testclient import TestClient

from wordlens.app.api import Settings, create_app
from wordlens.app.classroom import room as rooms
from wordlens.app.classroom import saving

from ...fixtures.processes import PATIENCE_SECONDS, eventually
from ...fixtures.small_lesson import is_anywhere_in
from .visitors import KEY, Browser

FROZEN = Path(__file__).parents[2] / "fixtures/format-1-room/room.json"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def file(home):
    return home / ".room/room.json"


@contextmanager
def started(home, **settings):
    app = create_app(Settings(home=home, key=KEY, classroom=True, **settings))
    with TestClient(app, base_url="http://localhost") as client:
        yield Browser(client, Authorization=f"Bearer {KEY}")


def left_behind(file, content):
    file.parent.mkdir(parents=True)
    file.write_bytes(content)


def make_old(file):
    os.utime(file, (0, time.time() - saving.KEPT_SECONDS - 1))


def test_all_that_was_answered_is_on_disk_for_the_next_server(
    home, file, tmp_path, teacher, student, poll
):
    ada = student()
    ada.post("vote", poll=poll, option=1)
    teacher.post("reveal", poll=poll)
    teacher.submit("/room/joining", is_open=False)
    # The first server is still running, so nothing was saved on its way out.
    left_behind(tmp_path / "copy/.room/room.json", file.read_bytes())
    assert ada.headers["Cookie"].partition("=")[2] not in file.read_text("utf-8")

    with started(tmp_path / "copy", public_url="https://school.example/7b") as again:
        state = Browser(again.client, **ada.headers).get("/api/room").json()
        assert (state["joined"], state["address"]) == (True, f"/7b/room/question?poll={poll}")
        tally = again.get("/api/room/tally", poll=poll).json()
        assert (tally["question"], tally["votes"], tally["correct"]) == ("Nouns?", [0, 1], "No")
        assert Browser(again.client).join().status_code == 409


def test_a_seat_that_came_back_outranks_a_flood(monkeypatch):
    monkeypatch.setattr(rooms, "MAX_SEATS", 2)
    before, after = rooms.Room(), rooms.Room()
    ticket = before.join()
    after.resume(before.saved())
    for _ in range(3):
        after.join()
    assert after.seat(ticket)


def test_format_1_opens_and_emptying_deletes_it(home, file):
    left_behind(file, FROZEN.read_bytes())
    with started(home) as teacher:
        ada = Browser(teacher.client, Cookie="wordlens_seat=frozen-ticket")
        assert ada.get("/api/room").json()["address"] == "/room/question?poll=5eed"
        assert "You said “3,000”" in ada.get("/room/question?poll=5eed").text
        teacher.submit("/room/empty")
        assert not file.exists()
    assert not file.exists()


def test_what_students_send_in_is_never_written(home, teacher, student):
    def moves_to(address, **more):
        state = teacher.post("show", address=address, **more).json()
        assert not is_anywhere_in(home, "quokka"), address
        return state["detour"]

    teacher.post("show", address="/probe")
    ada = student()
    picked = ada.post("send", text="my quokka sings").json()
    ada.post("send", text="another quokka")
    teacher.submit(f"/room/inbox/{picked['id']}", shown=True)
    assert moves_to("/attention/steps?text=my+quokka+sings&position=1")
    assert moves_to("/word?word=quokka")
    teacher.submit("/room/back")
    assert teacher.get("/api/room").json()["address"] == "/probe"

    assert moves_to("/attention?text=My+quokka+sings+well")  # from another tab
    assert not moves_to("/lessons/any?state=text%3Dmy%2Bquokka%2Bsings")
    assert moves_to("/attention?text=a+quokka", sent_in=True)  # from before a restart
    assert not moves_to("/lessons/any?screen=2") and is_anywhere_in(home, "screen=2")


def test_a_room_expires_whether_or_not_the_server_runs(home, file, monkeypatch):
    monkeypatch.setattr(saving, "CHECK_SECONDS", 0.01)
    left_behind(file, FROZEN.read_bytes())
    make_old(file)
    with started(home) as teacher:
        assert teacher.get("/api/room").json()["address"] is None and not file.exists()
        teacher.post("show", address="/probe")
        make_old(file)
        eventually(lambda: not file.exists())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"]}", b"", "cut short or damaged"),
        (b'"format":1', b'"format":2', "newer Wordlens"),
        (b'"/room/question', b'"//other.example/', "damaged"),
        (b':0},"revealed_at"', b':7},"revealed_at"', "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_gives_a_new_room_and_says_so(home, file, old, new, cause):
    left_behind(file, FROZEN.read_bytes().replace(old, new))
    with started(home) as teacher:
        assert cause in teacher.get("/room").text
        assert cause not in Browser(teacher.client).get("/room").text
        assert teacher.post("show", address="/probe").json()["idle"] == 0
        assert "/probe" in file.read_text("utf-8")


def test_the_class_goes_on_while_nothing_can_be_saved(file, teacher, student, poll, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(saving, "write_through", full)
        assert student().post("vote", poll=poll, option=0).json()["votes"] == [1, 0]
        assert "No space left" in teacher.get("/room").text
    eventually(lambda: teacher.get("/api/room").json()["unsaved"] is None)
    assert '"votes":{"' in file.read_text("utf-8")


def test_a_home_that_cannot_hold_the_room_does_not_stop_the_server(home):
    home.mkdir()
    (home / ".room").touch()
    with started(home) as teacher:
        assert "cannot be saved" in teacher.post("show", address="/probe").json()["unsaved"]


def test_a_second_server_leaves_the_first_ones_room_alone(home, file, teacher, poll):
    saved = file.read_bytes()
    with started(home) as second:
        assert "another Wordlens" in second.get("/room").text
        assert second.get("/api/room").json()["address"] is None
        second.post("show", address="/probe")
        second.submit("/room/empty")
    assert file.read_bytes() == saved


def test_a_stuck_disk_holds_nobody_up_and_votes_share_a_write(teacher, student, poll, monkeypatch):
    voters, writes, freed = [student() for _ in range(8)], [], Event()
    write = saving.write_through

    def stuck(path, data):
        writes.append(data)
        freed.wait(PATIENCE_SECONDS)
        write(path, data)

    monkeypatch.setattr(saving, "write_through", stuck)
    monkeypatch.setattr(saving, "PATIENCE_SECONDS", 0.01)
    for voter in voters:
        assert voter.post("vote", poll=poll, option=0).status_code == 200
    freed.set()
    eventually(lambda: writes and writes[-1].count(b'":0') > len(voters))
    for voter in voters:
        voter.get("/api/room")
        voter.post("send", text="whale")
    assert len(writes) <= 2


def test_a_server_with_no_room_writes_nothing(serve, home):
    serve().get("/room")
    assert not home.exists()
