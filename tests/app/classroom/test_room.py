import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest
import segno

from wordlens.app.classroom import room as rooms
from wordlens.app.classroom import throttle
from wordlens.app.jobs.on_demand import JOBS_PER_SEAT
from wordlens.model.errors import InputError

from .visitors import KEY, Browser


def test_only_the_teacher_moves_the_room(teacher, student):
    ada = student()
    assert ada.post("show", address="/probe").status_code == 403
    teacher.post("show", address=f"/word?word=light&key={KEY}")
    first = ada.get("/api/room").json()
    assert (first["address"], first["present"]) == ("/word?word=light", 1)
    teacher.post("show", address="/word?word=light")
    assert ada.get("/api/room").json()["version"] == first["version"]


@pytest.mark.parametrize(
    "address", ["//other.example", "/\\other.example", "/\t/x", "javascript:1", ""]
)
def test_the_room_cannot_be_sent_to_another_site(teacher, address):
    assert teacher.post("show", address=address).status_code == 422


def test_one_vote_a_browser_changeable_until_the_reveal(teacher, student, poll):
    ada, ben = student(), student()
    for voter, option in ((ada, 0), (ada, 0), (ben, 0), (ben, 1)):
        tally = voter.post("vote", poll=poll, option=option).json()
    assert (tally["votes"], tally["correct"]) == ([1, 1], None)
    ada.join()
    assert ada.post("vote", poll=poll, option=1).json()["votes"] == [0, 2]
    assert ada.post("vote", poll=poll, option=2).status_code == 422
    assert Browser(teacher.client).post("vote", poll=poll, option=0).status_code == 409

    assert ada.post("reveal", poll=poll).status_code == 403
    assert teacher.post("reveal", poll=poll).json()["correct"] == "No"
    assert "closed" in ada.post("vote", poll=poll, option=0).json()["detail"]
    assert ben.get("/api/room/tally", poll=poll).json()["votes"] == [0, 2]
    assert teacher.post("reveal", poll=poll, revealed=False).json()["votes"] == [0, 0]


def test_in_a_room_a_lessons_answer_waits_for_the_teacher(teacher, student):
    ada = student()
    assert "Reveal the answer" in teacher.get("/lessons/nouns", screen=4).text
    assert "It scores" not in ada.get("/lessons/nouns", screen=4, guess=0).text
    teacher.post("reveal", poll="nouns-4")
    assert "It scores" in ada.get("/lessons/nouns", screen=4).text


def test_what_is_sent_in_stays_unseen_until_picked(teacher, student):
    ada, ben = student(), student()
    sent = ada.post("send", text="<b>my  own</b> words").json()
    for visitor, path in (
        (ben, "/api/room"),
        (ben, "/room/inbox"),
        (teacher, "/room"),
        (teacher, "/"),
    ):
        assert "b&gt;my" not in visitor.get(path).text and "b>my" not in visitor.get(path).text
    assert "&lt;b&gt;my own" in teacher.get("/room/inbox").text

    teacher.client.post(
        f"/room/inbox/{sent['id']}", data={"shown": "true"}, headers=teacher.headers
    )
    address = ben.get("/api/room").json()["address"]
    assert address.startswith("/attention?text=%3Cb%3Emy+own%3C%2Fb%3E+words&show=")


def test_one_student_cannot_fill_the_inbox(teacher, student):
    student().post("send", text="whale")
    ben = student()
    for number in range(8):
        ben.post("send", text=str(number))
    assert ben.post("send", text="x" * 201).status_code == 422
    assert [sent["text"] for sent in teacher.get("/api/room").json()["inbox"]] == [
        "whale",
        "5",
        "6",
        "7",
    ]


def test_the_room_has_a_cap_that_joining_over_and_over_cannot_use_up(teacher, student, monkeypatch):
    monkeypatch.setattr(rooms, "MAX_SEATS", 3)
    ada = student()
    for _ in range(10):
        Browser(teacher.client).join()
    student(), student()
    refused = Browser(teacher.client).join()
    assert (refused.status_code, "full" in refused.text) == (503, True)
    assert ada.get("/api/room").json()["joined"]


@pytest.mark.parametrize("joined", [True, False])
def test_a_flood_from_the_same_address_holds_up_only_the_flooder(
    teacher, student, monkeypatch, joined
):
    clock = SimpleNamespace(now=0.0)  # stands still, so that no allowance comes back by itself
    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: clock.now))
    for name, value in {"SEAT_RATE": 2, "CROWD_RATE": 2, "BURST_SECONDS": 2}.items():
        monkeypatch.setattr(throttle, name, value)
    flooder = student() if joined else Browser(teacher.client)
    assert len(flooder.get("/probe").text) > 4 * throttle.BYTES_A_REQUEST  # its whole burst

    with ThreadPoolExecutor(3) as pool:
        requests = [pool.submit(flooder.get, "/api/jobs") for _ in range(3)]
        try:
            assert next(as_completed(requests)).result().status_code == 429
            assert student().get("/word").status_code == teacher.get("/word").status_code == 200
            assert sum(request.done() for request in requests) == 1
        finally:
            clock.now = 100.0
            monkeypatch.setattr(throttle, "BURST_SECONDS", 100)
    assert sorted(request.result().status_code for request in requests) == [200, 200, 429]


def test_one_browser_cannot_fill_the_labs_queue(teacher, student, jobs_wait, monkeypatch):
    monkeypatch.setattr("wordlens.app.jobs.lab_answers.is_downloaded", lambda name: True)
    monkeypatch.setattr("wordlens.app.routes.lab.heads.ONE_PASS_SECONDS", 0)
    monkeypatch.setattr("wordlens.app.jobs.on_demand.FORGOTTEN_AFTER_SECONDS", 600)
    ada = student()
    statuses = [ada.get("/lab", text=f"text {at}").status_code for at in range(JOBS_PER_SEAT + 1)]
    assert statuses == [200] * JOBS_PER_SEAT + [503]
    assert ">Stored<" in ada.get("/lab").text
    assert student().get("/lab", text="another").status_code == 200


@pytest.mark.parametrize("kept", ["", "/class/7b"])
def test_the_join_screen_behind_a_proxy_and_without_the_key(serve, kept):
    client = serve(public_url="https://school.example/class/7b/", key=KEY)
    page = Browser(client, Authorization=f"Bearer {KEY}").get(f"{kept}/room").text
    url = "https://school.example/class/7b/join"
    assert url in page and KEY not in page
    code = segno.make(url, error="m").svg_data_uri(scale=8, light="#fff", border=3)
    assert code.replace("'", "&#39;") in page
    addresses = re.findall(r'(?:href|src|hx-get|hx-post|data-api|data-join-page)="(/[^"]*)"', page)
    assert len(addresses) > 20 and all(link.startswith("/class/7b/") for link in addresses)


def test_without_the_flags_there_is_no_room(client):
    assert "--classroom" in client.post("/api/room/join").json()["detail"]
    assert "No room is open" in client.get("/room").text


def test_a_closed_room_keeps_its_seats_and_takes_no_more(teacher, student):
    ada = student()
    teacher.client.post("/room/joining", data={"is_open": "false"}, headers=teacher.headers)
    assert "closed the room" in Browser(teacher.client).join().json()["detail"]
    assert ada.join().status_code == 204


def test_an_edited_question_starts_afresh():
    room = rooms.Room()
    room.ask("one", "Nouns?", ["Yes", "No"], "Yes").revealed = True
    assert room.ask("one", "Nouns?", ["Yes", "No"], "Yes").revealed
    edited = room.ask("one", "Verbs?", ["Yes", "No"], "No")
    assert (edited.question, edited.correct, edited.revealed) == ("Verbs?", "No", False)


def test_cookies_and_addresses_stay_inside_the_prefix(serve):
    client = serve(public_url="https://school.example/7b", key=KEY)
    host = {"Host": "school.example"}
    for reply in (
        client.get(f"/?key={KEY}", headers=host, follow_redirects=False),
        client.post("/api/room/join", headers=host),
    ):
        assert "Path=/7b; SameSite=lax; Secure" in reply.headers["set-cookie"]
    teacher = Browser(client, Authorization=f"Bearer {KEY}")
    for address in ("/probe", "/7b/probe"):
        assert teacher.post("show", address=address).json()["address"] == "/7b/probe"
    with pytest.raises(InputError, match="cannot be /lab"):
        serve(public_url="https://school.example/lab")


def test_a_lab_models_text_reaches_the_room_only_as_far_as_it_is_shown(teacher, student, no_models):
    def tokens(browser, **query):
        page = browser.get("/write", **{"seed": 1} | query)
        return len(re.findall(r'id="lab-\d+"', page.text))

    def show(browser, count):
        form = {"writing": key, "tokens": count}
        return browser.client.post("/room/writing", data=form, headers=browser.headers).status_code

    ada = student()
    key = re.search(r'name="writing" value="(\w+)"', teacher.get("/write", seed=1).text)[1]
    assert (tokens(teacher), tokens(ada), show(ada, 20)) == (20, 0, 403)
    assert ada.get("/api/lab/write").status_code == 403
    show(teacher, 12)
    assert (tokens(ada), tokens(ada, words=5), tokens(ada, temperature=1)) == (12, 5, 0)
    assert (tokens(ada, top_k=5), tokens(ada, top_p=0.5)) == (0, 0)
    show(teacher, 0)
    assert tokens(ada) == 0
