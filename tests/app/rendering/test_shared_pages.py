"""A page is rendered once for all who ask, and never outlives what it shows."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from jinja2 import Template

from wordlens.app.jobs.job_queue import JobQueue
from wordlens.app.rendering import shared_pages
from wordlens.model.errors import UnavailableError
from wordlens.model.storage.library import Library
from wordlens.model.storage.sharing import share

from ...fixtures.pages import finding
from ...fixtures.samples import label_table
from ..classroom.visitors import KEY, Browser

LESSON = """
title = "Pets"
[[screen]]
title = "Which?"
text = "Pick."
options = ["Cats", "Dogs"]
correct = "Dogs"
reveal = "Dogs, of course."
"""


@pytest.fixture
def rendered(monkeypatch):
    """The path of each page that was really rendered."""
    paths, render = [], Template.render

    def noting(template, *context, page):
        paths.append(page.path)
        return render(template, *context, page=page)

    monkeypatch.setattr(Template, "render", noting)
    return paths


@pytest.fixture
def teacher(serve, home):
    share(Library(home), "tiny", None, shared=True)
    return Browser(serve(classroom=True, key=KEY), Authorization=f"Bearer {KEY}")


@pytest.fixture
def phones(teacher):
    phones = [Browser(teacher.client, Accept="text/html") for _ in range(6)]
    for phone in phones:
        phone.join()
    return phones


def test_phones_that_ask_at_once_share_one_rendering(phones, rendered):
    with ThreadPoolExecutor(len(phones)) as pool:
        replies = list(pool.map(lambda phone: phone.get("/?show=maps"), phones))
    assert rendered == ["/"]
    assert (
        len({(reply.status_code, reply.text) for reply in replies}) == 1
        and replies[0].status_code == 200
    )


def test_a_shared_page_comes_as_the_first_did(phones, rendered):
    address = "/word?show=neighbours,framed"
    first, again = phones[0].get(address), phones[1].get(address)
    for name in ("content-type", "content-encoding", "content-security-policy", "cache-control"):
        assert again.headers[name] == first.headers[name]
    assert again.headers["vary"] == first.headers["vary"] == "Accept, X-Unseen, Accept-Encoding"
    phones[2].headers["Accept-Encoding"] = "identity"
    plain = phones[2].get(address)
    assert "content-encoding" not in plain.headers and plain.text == first.text
    assert len(rendered) == 1


def test_each_role_experiment_and_label_set_has_its_own_page(teacher, phones):
    stranger = Browser(teacher.client, Accept="text/html")
    former = Browser(teacher.client, Accept="text/html", Cookie="wordlens_seat=gone")
    program = Browser(teacher.client, Cookie=phones[0].headers["Cookie"])
    for _ in range(2):
        assert 'data-role="student"' in phones[0].get("/word?show=main").text
        assert "room-bar" not in stranger.get("/word?show=main").text
        assert "no longer in the room" in former.get("/word?show=main").text
        assert "<html" not in program.get("/word?show=main").text
        assert 'data-role="teacher"' in teacher.get("/word").text
        addresses = ("/probe", "/probe?labels=number", "/probe?experiment=tuned")
        assert len({finding(phones[0].get(address)) for address in addresses}) == 3


def test_the_teachers_bar_keeps_counting(teacher, phones):
    assert "<span data-present>0</span>" in teacher.get("/word").text
    phones[0].get("/api/room")
    assert "<span data-present>1</span>" in teacher.get("/word").text


def test_a_rename_a_delete_and_a_label_set_show_at_once(teacher, phones, home, rendered):
    def seen(address):
        first, shared = phones[0].get(address), phones[1].get(address)
        assert first.text == shared.text
        return shared

    assert 'value="tiny"' in seen("/word").text
    assert "other-things" not in seen("/probe?experiment=tiny").text
    assert len(rendered) == 2

    # As a command or a notebook would, with no word to the server.
    library = Library(home)
    library.add_labels(library.open("tiny"), label_table(name="other-things.csv"))
    share(library, "tiny", "other-things", shared=True)
    assert "other-things" in seen("/probe?experiment=tiny").text
    assert seen("/probe?experiment=tiny&labels=other-things").status_code == 200
    library.delete_labels(library.open("tiny"), "other-things")
    assert seen("/probe?experiment=tiny&labels=other-things").status_code == 404

    teacher.submit("/experiments/tiny/rename", to="small")
    assert seen("/probe?experiment=tiny").status_code == 404
    assert 'value="small"' in seen("/word").text and 'value="tiny"' not in seen("/word").text
    assert seen("/probe?experiment=small").status_code == 200
    teacher.submit("/experiments/small/delete")
    assert seen("/probe?experiment=small").status_code == 404
    assert 'value="small"' not in seen("/word").text


def test_a_question_is_shared_only_by_those_who_voted_alike(teacher, phones, home, rendered):
    (home / "lessons").mkdir(exist_ok=True)
    (file := home / "lessons" / "pets.toml").write_text(LESSON)
    assert "Make a guess" in phones[0].get("/lessons/pets").text
    teacher.get("/lessons/pets")
    for phone, option in zip(phones, (0, 0, 1, 1), strict=False):
        phone.post("vote", poll="pets-1", option=option)
    rendered.clear()
    pages = [phone.get("/lessons/pets").text for phone in phones]
    assert len(rendered) == 3
    for page, said in zip(pages[1::2], ("for “Cats”", "for “Dogs”", "Tap an answer"), strict=True):
        assert said in page and "of course" not in page

    teacher.post("reveal", poll="pets-1")
    assert "Dogs, of course." in phones[0].get("/lessons/pets").text
    file.write_text(LESSON.replace("of course", "naturally"))
    assert "Dogs, naturally." in phones[0].get("/lessons/pets").text
    assert "must be a whole number" in phones[0].get("/lessons/pets?screen=x").text


def test_a_lab_page_is_shared_until_a_model_arrives(
    phones, rendered, no_models, jobs_wait, monkeypatch
):
    assert "Running" not in phones[0].get("/lab/order").text + phones[1].get("/lab/order").text
    assert len(rendered) == 1
    monkeypatch.setattr("wordlens.app.jobs.lab_answers.is_downloaded", lambda name: True)
    assert all("Running GPT-2" in phone.get("/lab/order").text for phone in phones[:2])
    assert len(rendered) == 3


def test_a_stored_answer_that_stands_in_for_a_refused_one_is_not_kept(
    phones, rendered, monkeypatch
):
    def refuse(*_, **__):
        raise UnavailableError("The queue is full.")

    monkeypatch.setattr("wordlens.app.jobs.lab_answers.is_downloaded", lambda name: True)
    monkeypatch.setattr(JobQueue, "submit", refuse)
    assert all("Stored" in phone.get("/lab/order").text for phone in phones[:2])
    assert len(rendered) == 2


def test_those_who_wait_together_for_the_lab_wait_once(phones, rendered, jobs_wait, monkeypatch):
    monkeypatch.setattr("wordlens.app.jobs.lab_answers.is_downloaded", lambda name: True)
    monkeypatch.setattr("wordlens.app.routes.lab.heads.ONE_PASS_SECONDS", 1)
    with ThreadPoolExecutor(3) as pool:
        pages = list(pool.map(lambda phone: phone.get("/lab?text=A+new+one").text, phones[:3]))
    assert all("data-polls" in page for page in pages) and len(rendered) == 1


def test_a_lessons_screen_that_trains_is_not_kept(teacher, phones, jobs_wait):
    teacher.post("show", address=(screen := "/lessons/nouns?screen=5"))
    assert "whale" not in phones[0].get(screen).text
    teacher.submit("/api/train", name="whale", corpus="moby-dick")
    assert "whale" in phones[0].get(screen).text


def test_a_page_that_waits_for_its_checks_is_not_kept(phones, rendered, jobs_wait):
    assert all("data-polls" in phone.get("/evidence?experiment=tiny").text for phone in phones[:2])
    assert len(rendered) == 2


def test_the_page_that_was_asked_for_longest_ago_makes_room(serve, rendered, monkeypatch):
    monkeypatch.setattr(shared_pages, "MOST_BYTES", 300_000)
    client = serve()
    words = ["the", "to", "and", "of", "a", "her", "was", "in", "it", "she", "not", "be"]
    for word in words:
        client.get("/attention?text=happy")
        client.get(f"/attention?text={word}")
    assert len(rendered) == len(words) + 1
    client.get(f"/attention?text={words[0]}")
    assert len(rendered) == len(words) + 2


def test_phones_that_watch_training_share_each_state_of_it(phones, teacher, rendered):
    before = [phone.get("/train").text for phone in phones]
    assert rendered == ["/train"] and "Stop" not in before[0]
    started = teacher.client.post(
        "/api/train", data={"name": "watched", "steps": 20_000}, headers=teacher.headers
    )
    assert "watched" in phones[0].get("/train").text
    teacher.client.post(f"/train/{started.json()['id']}/stop", headers=teacher.headers)
