import html
import re
import socket
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlens.app.classroom.course import routes_through
from wordlens.app.classroom.lesson_file import read_lesson
from wordlens.app.classroom.lesson_folders import (
    SHIPPED_FOLDER,
    SHIPPED_LESSONS,
    lesson_entries,
    open_lesson,
)
from wordlens.model.errors import InputError
from wordlens.model.storage.library import SHIPPED_ONLY, Library

from ...fixtures.samples import LABEL_FILE, label_table

LESSON = """\
title = "Tiere und Orte"

[[screen]]
title = "First"
text = "Of {measured} words, <b>{neighbours_real}</b> are *near* “{nearest:sister}”."

[[screen]]
title = "Second"
view = "/word?word=light&show=probe"
"""


@pytest.fixture
def save(tmp_path):
    def write(text, name="mine", encoding="utf-8"):
        (tmp_path / "home/lessons").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"home/lessons/{name}.toml").write_bytes(text.encode(encoding))

    return write


@pytest.mark.parametrize("name", [name for name in SHIPPED_LESSONS if name != "tour"])
def test_a_shipped_lesson_is_whole(name):
    lesson = open_lesson(Library(), name)
    assert 18 <= lesson.minutes <= 22
    assert len(lesson.task) >= 5 and all(screen.notes for screen in lesson.screen)
    assert lesson.needs
    for screen in (lesson.screen[0], lesson.screen[-1]):
        assert re.search("phone|chatbot|answer trickles", screen.title + screen.text)
    questions = [screen for screen in lesson.screen if screen.options]
    assert questions and all(screen.correct in screen.options for screen in questions)


JARGON = r"\de-\d|\b(swing|contrasts?|nats|stored|variance|cosine|loss|probe|on the (left|right))\b"


@pytest.mark.parametrize("name", SHIPPED_LESSONS)
def test_a_shipped_lesson_needs_no_download_and_no_jargon(serve, no_models, name):
    client = serve()
    for number in range(1, len(open_lesson(Library(), name).screen) + 1):
        page = client.get(f"/lessons/{name}?screen={number}&guess=0").raise_for_status()
        lesson = BeautifulSoup(page.text, "html.parser").select_one(".lesson")
        assert [note.text for note in lesson.select(".missing, .error") if note.text] == [], number
        assert re.findall(JARGON, lesson.get_text(" "), re.I) == [], number


@pytest.mark.parametrize("name", SHIPPED_LESSONS)
def test_a_learner_types_something_of_their_own_before_the_first_control(serve, no_models, name):
    client = serve()

    def shown(number, **query):
        page = client.get(f"/lessons/{name}", params={"screen": number, "guess": 0, **query})
        return BeautifulSoup(page.raise_for_status().text, "lxml").select_one(".lesson")

    for number, screen in enumerate(open_lesson(Library(), name).screen, 1):
        lesson = shown(number)
        seen = lesson.select_one(".idea") if screen.view and "real" in screen.parts else lesson
        assert not re.search("control|shuffl|at random", seen.get_text(), re.I), number
        if box := lesson.select_one(".own-sentence textarea, #query :is(#text, #prompt, #word)"):
            break
    assert re.search(r"\btype\b", screen.title + screen.text + screen.reveal, re.I)
    own = {box["name"]: "garden" if box["name"] == "word" else "Zara lost my garden"}
    query = own if box.find_parent(class_="own-sentence") else {"state": urlencode(own)}
    view = shown(number, **query).select_one(".view")
    assert not view.select(".missing, .error:not(:empty)")
    assert str(view.select_one("#result")) != str(lesson.select_one("#result"))


def test_the_routes_take_one_hour_and_five_and_the_longer_has_every_lesson(client):
    short, long = routes_through(lesson_entries(Library()))
    for route, hours in ((short, 1), (long, 5)):
        assert [sum(one.minutes for one in hour) for hour in route.hours] == [60] * hours
    taken = [one.path for hour in long.hours for one in hour if one.kind == "lesson"]
    assert taken == [f"/lessons/{name}" for name in SHIPPED_LESSONS]
    page = BeautifulSoup(client.get("/lessons").text, "lxml")
    assert page.select_one("main a.button")["href"] == "/lessons/tour"
    assert "165 minutes of lessons" in page.select_one("#five-hours").text
    assert "/lessons/tour/worksheet" not in str(page) + client.get("/lessons/tour/notes").text


def test_a_route_follows_a_teachers_copy_and_passes_over_a_broken_one(serve, save):
    save(LESSON, "chatbot")
    save("title = ", "hallucination")
    hour = BeautifulSoup(serve().get("/lessons").text, "lxml").select_one("#one-hour").text
    assert "Tiere und Orte" in hour and "If you have 24 minutes" in hour


def test_the_first_lesson_keeps_its_space_when_an_experiment_has_taken_the_name(serve, home):
    Library(home).rename("tiny", "everyday")
    page = serve().get("/lessons/meaning?screen=3").text
    assert 'data-subject="everyday (shipped)"' in page and ">pasta<" in page


def test_a_table_waits_for_the_reveal_and_its_text_stays_text(serve, save):
    table = 'table = [["A", "B"], ["<i>", "{like:pizza}"]]\noptions = ["a", "b"]\nreveal = "So"'
    save(LESSON.replace('"First"', f'"First"\n{table}'))
    client = serve()
    assert "<table" not in client.get("/lessons/mine").text
    nearest = client.get("/api/spaces/everyday/word?word=pizza").json()["neighbours"][0]["word"]
    revealed = client.get("/lessons/mine?guess=0").text
    assert "<p>&lt;i&gt;</p>" in revealed and f"<td><p>{nearest}</p></td>" in revealed


def test_figures_come_from_the_named_experiment_and_text_stays_text(serve, save):
    client = serve()
    for experiment in ("reference", "tuned"):
        save(f'experiment = "{experiment}"\n{LESSON}', experiment)
        api = f"/api/experiments/{experiment}"
        share = client.get(api).json()["runs"]["real"]["neighbours"]
        word = client.get(f"{api}/word?word=sister").json()["runs"]["real"]["neighbours"][0]["word"]
        expected = f"Of 1,320 words, &lt;b&gt;{share:.0%}&lt;/b&gt; are <em>near</em> “{word}”."
        assert expected in client.get(f"/lessons/{experiment}").text
        screen = client.get(f"/lessons/{experiment}?screen=2").text
        assert f'data-subject="{experiment}"' in screen.partition("<main")[2]
        assert "Do its numbers show what type of word" in screen


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_lesson_as_an_editor_saves_it(serve, save, encoding):
    save(LESSON.replace("\n", "\r\n"), "saved", encoding)
    save(LESSON, "clean")
    entries = serve().get("/api/lessons").json()["lessons"]
    lessons = {entry["name"]: entry["lesson"] for entry in entries}
    assert lessons["saved"] == lessons["clean"] is not None


def test_an_edited_copy_takes_a_shipped_lessons_place(serve, save):
    client = serve()
    copy = client.get("/lessons/nouns/file").content.decode()
    save(copy.replace("Your phone guesses", "Our game guesses"), "nouns")
    assert "Our game guesses" in client.get("/lessons/nouns").text
    assert len(client.get("/api/lessons").json()["lessons"]) == len(SHIPPED_LESSONS)


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"Second"', '"Second', 'Line 8: The text that begins with " is not closed'),
        ('"Second"', "“Second”", "Line 8: This value cannot be read. Text goes between straight"),
        ('title = "Second"', 'titel = "Second"', "Line 8: “titel” is not a key"),
        ('title = "Second"', "", "Line 7: “title” is missing"),
        (
            "{measured}",
            "{mesured}",
            "Line 5: There is no figure {mesured}. Did you mean {measured}?",
        ),
        ("nearest:sister", "angle:cat", "Line 5: This figure needs two words or more"),
        ("nearest:sister", "gpt2_writes:9 Hi", "Line 5: Write a temperature from 0 to 2"),
        (":sister", ":zzyzx", "Line 5: This model does not know the word “zzyzx”"),
        ("/word?", "/lessons?", "Line 9: “/lessons?word=light&show=probe” is not a view"),
        ("/word?", "//other.example/word?", "is not a view"),
        ("&show=probe", "", "Line 9: A view needs show="),
        ('"First"', '"First"\nminutes = "soon"', "Line 5: “minutes” cannot be used"),
        ('"Second"', '"Second"\noptions = ["Yes"]', "Line 7: A question needs two options"),
        (
            '"Second"',
            '"Second"\noptions = ["a", "b"]\nreveal = "x"\ncorrect = "c"',
            "not one of the",
        ),
        ('Orte"', 'Orte"\nexperiment = "gone"', "Line 2: There is no experiment called “gone”"),
        ('[[screen]]\ntitle = "Second"', '[[screens]]\ntitle = "Second"', "Line 7: “screens”"),
    ],
)
def test_a_broken_lesson_is_reported_with_its_line(serve, save, right, wrong, said):
    save(LESSON.replace(right, wrong))
    client = serve()
    assert said in html.unescape(client.get("/lessons").text)
    assert client.get("/lessons/mine").status_code == 422
    assert client.get("/lessons/nouns").status_code == 200


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(st.integers(0, 4000), st.integers(0, 60), st.text("[]{}=\"'\n :,.01ax\\", max_size=8))
def test_a_mangled_lesson_opens_or_names_a_line(at, cut, inserted):
    text = (SHIPPED_FOLDER / "nouns.toml").read_text("utf-8")
    try:
        lesson = read_lesson(text[:at] + inserted + text[at + cut :], SHIPPED_ONLY)
    except InputError as error:
        assert re.match(r"Line \d+: \S", str(error))
    else:
        assert lesson.screen


def test_alone_the_answer_waits_for_a_guess(client):
    asked = client.get("/lessons/nouns?screen=4").text
    assert "data-nested" not in asked and "It scores" not in asked
    answered = client.get("/lessons/nouns?screen=4&guess=0").text
    assert (
        "data-nested" in answered and "It scores" in answered and 'aria-label="wrong"' in answered
    )
    assert "very She happy was" in asked and "very She happy was" in answered


def test_the_worksheet_has_its_answers_only_when_asked(client):
    answer = "It destroys their order."
    blank = client.get("/lessons/nouns/worksheet").text
    assert answer not in blank and "<span>Name</span>" in blank
    assert answer in client.get("/lessons/nouns/worksheet?answers=true").text
    assert "18.5–20" in client.get("/lessons/nouns/notes").text


def test_check_says_what_to_fix(command, save, no_models, loopback_only):
    status, printed, _ = command("check", "--port", 0)
    assert status == 0 and "Ready for an offline lesson, with the limits noted" in printed
    assert re.search("note GPT-2 is missing.*wordlens fetch", printed)

    save("title = ")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, printed, _ = command("check", "--port", taken.getsockname()[1])
    assert status == 1
    assert re.search(r"FIX  The lesson file mine.toml is broken. Line 1", printed)
    assert re.search(r"FIX  Port \d+ is taken", printed)


@pytest.mark.parametrize(
    ("slip", "warning"),
    [
        (",neighbors", "has no part “neighbors”. Its parts are neighbours, probe"),
        ("&step=last", "“step” cannot be used: it must be a whole number."),
        ("&wrod=dark", "has no setting “wrod”. Did you mean “word”?"),
        ("&among=few", "“among” cannot be used: it must be"),
    ],
)
def test_a_slip_in_a_view_is_a_warning_and_the_lesson_opens(
    serve, save, command, loopback_only, slip, warning
):
    status_before = command("check", "--port", 0)[0]
    save(LESSON.replace("show=probe", f"show=probe{slip}"))
    client = serve()
    for path in ("/lessons", "/lessons/mine/notes", "/lessons/mine?screen=2"):
        page = client.get(path)
        assert (page.status_code, warning in page.text) == (200, True), path
        assert "Line 9, screen 2: " in page.text, path
    assert "Do its numbers show what type of word" in page.text
    status, printed, _ = command("check", "--port", 0)
    assert (status, warning in printed) == (status_before, True)


@pytest.mark.parametrize(
    ("view", "warning"),
    [
        ("/word?word=hapy", "does not know the word “hapy”. Try happy"),
        ("/attention?step=7", "step"),
        ("/?space=evryday", "no experiment or space called “evryday”"),
        ("/?labels=colours", "no label set “colours”"),
        ("/attention?text=she+was&position=5", "position"),
        ("/attention?space=everyday", "needs a trained model"),
        ("/arithmetic?sum=king+-+qqq", "qqq"),
        ("/lab/pairs?model=gtp2", "gtp2"),
        ("/write?model=gtp2&show=lab", "gtp2"),
        ("/lab/layers?prompt=My+own", "It needs GPT-2 to be downloaded."),
    ],
)
def test_a_view_that_would_fail_is_named_by_its_line(serve, save, no_models, view, warning):
    save(LESSON.replace("/word?word=light&show=probe", view.replace("?", "?show=main&")))
    client = serve()
    (said,) = client.get("/api/lessons").json()["lessons"][-1]["warnings"]
    assert said.startswith("Line 9, screen 2: ") and warning in said
    for path in ("/lessons", "/lessons/mine/notes"):
        assert said in html.unescape(client.get(path).raise_for_status().text)


def test_checking_views_starts_no_work_and_follows_what_is_stored(serve, save, home, jobs_wait):
    views = ("/evidence?experiment=tiny", "/lab/order?model=", "/?experiment=later")
    screens = "".join(f'[[screen]]\ntitle = "x"\nview = "{view}&show=main"\n' for view in views)
    save(f'title = "Mine"\n{screens}')
    client = serve()
    (said,) = client.get("/api/lessons").json()["lessons"][-1]["warnings"]
    assert "screen 3" in said and not client.app.state.services.on_demand.queue.jobs
    Library(home).rename("tiny", "later")
    (said,) = client.get("/api/lessons").json()["lessons"][-1]["warnings"]
    assert "screen 1" in said


@pytest.mark.parametrize(
    "view",
    [
        "/arithmetic?space=everyday&a=cat&b=cats&c=dog",
        "/lab/pairs?first=box",
        "/word?space=everyday",
    ],
)
def test_an_example_in_a_lesson_shows_what_it_shows_on_the_page(serve, save, jobs_wait, view):
    save(f'title = "x"\n[[screen]]\ntitle = "x"\nview = "{view}&show=form,examples,finding,pair"')
    client = serve()

    def examples(address):
        page = BeautifulSoup(client.get(address).text, "html.parser")
        return {link.text: link["href"] for link in page.select(".examples a")}

    def finding(address):
        return BeautifulSoup(client.get(address).text, "html.parser").select_one(".finding").text

    in_lesson, on_page = examples("/lessons/mine"), examples(view)
    second = list(in_lesson)[1]
    assert finding(in_lesson[second]) == finding(on_page[second])


def test_a_lesson_follows_a_label_set_that_is_replaced_under_its_name(serve, save, home):
    save('title = "{measured} words"\nexperiment = "tiny"\n[[screen]]\ntitle = "x"')
    client, library = serve(), Library(home)

    def seen():
        the_map = BeautifulSoup(client.get("/?experiment=tiny").text, "html.parser")
        title = client.get("/api/lessons").json()["lessons"][-1]["lesson"]["title"]
        return title, the_map.select_one(".compare")["data-frames"]

    title, old_frames = seen()
    assert title == "12 words"
    library.delete_labels(tiny := library.open("tiny"), "things")
    third_class = "".join(f"{word},other\n" for word in ("der", "ein", "jener", "am", "beim"))
    library.add_labels(tiny, label_table(LABEL_FILE + third_class))
    title, frames = seen()
    assert title == "17 words" and frames != old_frames


def test_a_warning_goes_when_the_label_set_behind_it_is_mended(serve, save, home):
    save(LESSON.replace("/word?word=light&show=probe", "/probe?experiment=tiny&show=main"))
    (file,) = home.glob("labels/*/things.labels.json")
    whole, client = file.read_bytes(), serve()
    file.write_bytes(whole[:20])
    assert client.get("/api/lessons").json()["lessons"][-1]["warnings"]
    file.write_bytes(whole)
    assert not client.get("/api/lessons").json()["lessons"][-1]["warnings"]
