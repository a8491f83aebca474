"""Stored lessons and saved rooms that name `/evidence/axis` or `/lab/classes`, which are gone."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from wordlens.app.classroom import lesson_folders
from wordlens.app.classroom.lesson_file import read_lesson
from wordlens.app.views.site import AXIS, EXPORTED, LESSONS, MAP, SCREEN, WORKSHEET
from wordlens.model.errors import InputError
from wordlens.model.storage.library import SHIPPED_ONLY, Library

from ...fixtures.pages import finding, link, soup
from .visitors import KEY, Browser

FIXTURES = Path(__file__).parents[2] / "fixtures"
FROZEN = FIXTURES / "format-1-deleted-pages/old.toml"
HOUSE, SEE = "house letter friend day room word", "see take give make tell find"

# The words that each of the first five screens found while `/evidence/axis` existed.
OLD_FINDINGS = [
    "The words that lean furthest toward “see” are “persuade”, “bring” and “giving”.",
    "The words that lean furthest toward “walked” are “walking”, “hurried” and “came”.",
    "The words that lean furthest toward “see” are “do”, “get” and “be”.",
    "On the line from “he” to “she”, these words run from “house” to “father”.",
    "On the line from “house” to “see”, these words run from “father” to “mother”.",
]


@pytest.fixture
def lesson_file(tmp_path):
    (tmp_path / "home/lessons").mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(FROZEN, tmp_path / "home/lessons"))


def one_screen(view, experiment="reference"):
    return f'title = "x"\nexperiment = "{experiment}"\n[[screen]]\ntitle = "x"\nview = "{view}"'


def axis_fields(page):
    fields = (soup(page).find(id=name) for name in ("start", "end", "words", "against"))
    return [field.get("value", field.text).strip() for field in fields]


def test_each_screen_shows_what_it_did_and_the_file_stays_as_it_is(serve, lesson_file, no_models):
    client = serve()
    pages = [client.get(f"/lessons/old?screen={number}") for number in range(1, 9)]
    for page, start in zip(pages, OLD_FINDINGS, strict=False):
        assert finding(page).startswith(start)
    for page in pages[5:]:
        assert soup(page).select_one(".view")["data-subject"] == "everyday"
        assert soup(page).select("[data-maps]") and soup(page).select(".measures")
    assert ["Nearest to" in page.text for page in pages[5:]] == [False, True, False]

    pages += map(client.get, ("/lessons", "/lessons/old/notes", "/lessons/old/worksheet"))
    for page in pages:
        assert (page.status_code, "Warning" in page.text) == (200, False), page.url
        assert not soup(page).select(".error:not(:empty)"), page.url
    listed = client.get("/api/lessons").json()["lessons"][-1]
    assert (listed["broken"], listed["warnings"]) == (None, [])
    assert [screen["view"] for screen in listed["lesson"]["screen"][5:]] == [
        "/?space=everyday&show=maps,measures",
        "/?space=everyday&word=walked&show=maps,measures,finding,real,plain",
        "/?space=everyday&show=maps,measures,main",
    ]
    assert client.get("/lessons/old/file").content == FROZEN.read_bytes()
    assert lesson_file.read_bytes() == FROZEN.read_bytes()


@pytest.mark.parametrize(
    ("experiment", "query", "ends"),
    [("frozen", "", ["emma", "the"]), ("tuned", "space=Frozen+space", ["Apple", "apple"])],
)
def test_the_axis_opens_as_it_did_on_ones_own_work(serve, lesson_file, experiment, query, ends):
    shutil.copytree(FIXTURES / "format-1", lesson_file.parents[1], dirs_exist_ok=True)
    lesson_file.write_text(one_screen(f"/evidence/axis?{query}&show=finding", experiment))
    page = serve().get("/lessons/old")
    assert axis_fields(page) == [*ends, "", ""]
    assert finding(page).startswith(f"The words that lean furthest toward “{ends[1]}”")


def test_the_map_is_the_shipped_one_where_an_experiment_has_taken_its_name(home, lesson_file):
    Library(home).rename("tiny", "everyday")
    screen = lesson_folders.open_lesson(Library(home), "old").screen[6]
    assert (screen.query["space"], screen.query["word"]) == (["everyday (shipped)"], ["walked"])


def test_the_teachers_own_mistakes_are_still_reported(serve, lesson_file):
    lesson_file.write_text(one_screen("/evidence/axis?space=gone&strat=he&show=main"))
    setting, space = serve().get("/api/lessons").json()["lessons"][-1]["warnings"]
    assert "Did you mean “start”?" in setting and "no experiment or space called “gone”" in space
    with pytest.raises(InputError, match="needs show="):
        read_lesson(one_screen("/lab/classes"), SHIPPED_ONLY)
    with pytest.raises(InputError, match="is not a view"):
        read_lesson(one_screen("//other.example/lab/classes?show=form"), SHIPPED_ONLY)


def test_check_finds_nothing_wrong(command, lesson_file, no_models, loopback_only):
    printed = command("check", "--port", 0)[1]
    assert "ok   All 10 lessons open." in printed
    assert "ok   Every view in the lessons opens." in printed


def test_a_site_has_every_screen(command, lesson_file, tmp_path, monkeypatch):
    for view in set(EXPORTED) - {MAP, AXIS, LESSONS, SCREEN, WORKSHEET}:
        monkeypatch.delitem(EXPORTED, view)
    for view in EXPORTED:
        monkeypatch.setitem(EXPORTED, view, {})
    monkeypatch.setattr(lesson_folders, "SHIPPED_LESSONS", ())
    status, _, said = command("export", "melville", "--format", "site", "--out", tmp_path / "out")
    assert status == 0 and said.endswith("Your lesson old.toml is in it, with its answers.\n")
    files = (tmp_path / "out").glob("lessons-old-*.html")
    pages = [file.read_text("utf-8") for file in files]
    assert sum("data-figure" in page for page in pages) == 5
    assert sum("data-maps" in page for page in pages) == 3


@pytest.fixture
def resumed_at(serve, lesson_file):
    """Starts a server on a room that was saved at this address. Gives the page that it is on."""

    def resume(place, **headers):
        saved = json.loads((FIXTURES / "format-1-room/room.json").read_bytes())
        (lesson_file.parents[1] / ".room").mkdir()
        file = lesson_file.parents[1] / ".room/room.json"
        file.write_text(json.dumps(saved | {"place": place}))
        student = Browser(serve(classroom=True, key=KEY), Cookie="wordlens_seat=frozen-ticket")
        student.headers |= headers
        return student.get(student.get("/api/room").json()["address"]).raise_for_status()

    return resume


def test_a_room_resumes_on_the_successor(resumed_at):
    page = resumed_at("/evidence/axis?experiment=tuned&end=walked")
    assert page.url.path == "/axis" and axis_fields(page) == [HOUSE, "walked", "", ""]
    assert finding(page).startswith(OLD_FINDINGS[1])


def test_a_question_leads_back_to_the_successor(resumed_at):
    query = urlencode({"back": "/lab/classes?word=walked", "poll": "5eed"})
    page = resumed_at(f"/room/question?{query}", Authorization=f"Bearer {KEY}")
    assert link(page, ".turning a") == "/?space=everyday&word=walked"


def test_a_room_keeps_what_was_changed_on_an_axis_screen(resumed_at):
    page = resumed_at(f"/lessons/old?{urlencode({'state': 'start=he&words=&unset=zoom'})}")
    assert axis_fields(page) == ["he", SEE, "", ""]


def test_a_room_keeps_the_word_that_was_picked_on_a_classes_screen(resumed_at):
    state = "model=distilbert%2Fdistilgpt2&word=sister&unset=zoom"
    page = resumed_at(f"/lessons/old?{urlencode({'screen': 6, 'state': state})}")
    assert soup(page).select_one(".marked .word").text.strip() == "sister"
