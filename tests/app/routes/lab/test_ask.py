"""The page Ask and its routes: with stored replies, with tiny models, and in a room."""

from dataclasses import asdict

import pytest

from wordlens.app.cli import main
from wordlens.app.jobs import lab_answers
from wordlens.model.lab.chat.prompts import START, Prompt
from wordlens.model.lab.chat.twins import TWINS
from wordlens.model.lab.experiments.ask import reply_to
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.files.model_files import is_downloaded
from wordlens.model.lab.running.models import load_model

from ....fixtures.mock_hub import mock_hub
from ....fixtures.pages import finding, link, soup, text_of
from ....model.lab.conftest import tiny_chat_folder  # noqa: F401
from ...classroom.conftest import student, teacher  # noqa: F401

ASK, OWN = "/write/ask", "Is <b>this</b> mine?"


@pytest.fixture
def chat_hub(tiny_chat_folder, tmp_path, monkeypatch, jobs_at_once):  # noqa: F811
    """Every model is the tiny one, and none is left in memory under a real model's name."""
    with mock_hub(tiny_chat_folder, tmp_path / "cache", monkeypatch) as server:
        server.flowing.set()
        yield server
    lab_answers._models.cache_clear()


@pytest.fixture
def with_twins(chat_hub):
    return [download(name) for name in TWINS["135M"]]


def replies(page):
    return [reply.text for reply in soup(page).select(".reply:not(.awaited)")]


@pytest.mark.parametrize("size", TWINS)
@pytest.mark.parametrize("discovery", [1, 2, 3])
def test_every_example_is_whole_with_nothing_downloaded(without_models, size, discovery):
    first = without_models.get(ASK, params={"discovery": discovery, "size": size})
    examples = soup(first).select(".examples a")
    assert len(examples) == 3
    for example in examples:
        pages = [without_models.get(example["href"])]
        if discovery == 1:
            revealed = without_models.get(link(pages[0], "#reveal"))
            pirate = without_models.get(link(revealed, "#other-instruction"))
            pages += [
                without_models.get(page.url.copy_set_param("template", template))
                for page, template in ((revealed, "neither"), (revealed, "both"), (pirate, "chat"))
            ]
        if discovery == 3:
            pages.append(without_models.get(link(pages[0], "#hide-words")))
            assert "hidden" in text_of(pages[-1], ".actions .verdict")
        for page in pages:
            assert page.status_code == 200 and replies(page) and not soup(page).select(".awaited")


def test_a_shortened_reply_shows_the_name_that_the_finding_counts(without_models):
    page = without_models.get(ASK, params={"discovery": 2})
    brief, whole = (soup(page).select(f"{place} > .pair .reply") for place in ("#result", ".fold"))
    assert "“Paris” every time" in finding(page) and len(brief) == len(whole) == 10
    assert all("Paris" in reply.select(".name")[-1].text for reply in brief[5:])
    assert all(len(reply.text.split()) < 20 for reply in brief)
    assert max(len(reply.text.split()) for reply in whole) > 25


def test_the_page_and_its_json_agree(without_models):
    page = without_models.get(ASK)
    twin = without_models.get(link(page, ".twin a")).json()
    runs = twin["result"]["runs"]
    assert twin["stored"] and twin["finding"] == finding(page)
    assert runs["chat"]["text"] in replies(page)[-1]
    assert (runs["base"]["stopped"], runs["chat"]["stopped"]) == (False, True)

    board = without_models.get("/api/lab/ask/scores").json()["1"]
    score = board["rows"]["Base model, bare question"][0]
    listing = without_models.get(link(page, f"#score-{score['name']}"))
    counted = soup(listing).select(".marked-replies .stamp:not(.not-counted)")
    assert len(counted) == score["count"] and board["finding"] in text_of(page, ".scoreboard")


def test_a_reply_is_marked_only_where_the_true_answer_is_known(without_models):
    def markings(question):
        page = without_models.get(ASK, params={"discovery": 3, "question": question})
        return [marking.text for marking in soup(page).select(".marking")]

    aided, unaided, *_ = markings("What is the capital of Palau?")
    assert "the right answer, Ngerulmud" in unaided and "✓" in aided
    assert markings("What is the capital of Zandoria?") == []


def test_the_readers_question_goes_to_the_next_discovery_and_an_example_does_not(without_models):
    def next_question(question):
        page = without_models.get(ASK, params={"question": question})
        return soup(without_models.get(link(page, "#next-discovery"))).select_one("#question")

    assert next_question(OWN).text.strip() == OWN
    assert "Zandoria" in next_question("Who are you?").text


@pytest.mark.parametrize(
    ("query", "field", "cause"),
    [
        ({"question": ""}, "question", "is empty"),
        ({"question": "why " * 100, "discovery": 2}, "question", "the limit is 300"),
        ({"instruction": "a" * 501}, "instruction", "the limit is 500"),
        ({"discovery": 3, "false_passage": "a" * 1001}, "false_passage", "the limit is 1,000"),
        ({"discovery": 3, "hidden": 99}, "hidden", "no word number 99"),
        ({"discovery": 3, "set": "everyday"}, "set", "everyday"),
        ({"score": "gone"}, "score", "no cell “gone”"),
    ],
)
def test_bad_input_names_its_cause_and_stays_in_its_field(without_models, query, field, cause):
    page = without_models.get(ASK, params=query)
    assert page.headers["X-Field"] == field and cause in page.text
    if field in ("question", "instruction", "false_passage"):
        assert query[field] in str(soup(page).select_one(f"#{field}[aria-invalid]"))


def test_both_models_download_in_one_step(chat_hub, serve):
    client = serve()
    notice = soup(client.get(ASK, params={"discovery": 2, "question": OWN})).select(".missing")
    assert [form.button.text for form in notice] == ["Download both (544 MB)"]
    names = [field["value"] for field in notice[0].select("input")]
    client.post(notice[0]["hx-post"], data={"model": names}, follow_redirects=False)
    assert all(map(is_downloaded, TWINS["135M"]))


def test_fetch_brings_the_pair(chat_hub, monkeypatch):
    monkeypatch.setattr("wordlens.model.text.nltk_data.require", lambda *_: None)
    assert main(["fetch", "--no-models", "--chat"]) == 0
    assert all(map(is_downloaded, TWINS["135M"]))


def test_a_post_gives_the_base_model_the_bare_text_and_both_the_same_rolls(with_twins, serve):
    body = {"question": OWN, "passage": "It is.", "tokens": 5, "temperature": 1, "seed": 3}
    runs = serve(host="0.0.0.0").post("/api/lab/ask", json=body).json()["runs"]
    assert runs["base"]["prompt"] == f"It is.\n\n{OWN}" and runs["chat"]["prompt"].startswith(START)
    model = load_model(str(with_twins[0]))
    for role, run in runs.items():
        prompt = Prompt(OWN, "It is.", has_template=role == "chat", seed=3)
        assert run == asdict(reply_to(model, [prompt], 5, 1).replies[0])


def test_a_room_sees_a_reply_only_while_the_teacher_shows_it(with_twins, teacher, student):  # noqa: F811
    ada, query = student(), {"discovery": 3, "question": OWN, "passage": "It is yours."}
    assert text_of(ada.get(ASK), ".stamp") == "Stored" != text_of(teacher.get(ASK), ".stamp")
    assert replies(ada.get(ASK)) and not replies(ada.get(ASK, **query))
    assert "when the teacher shows it" in ada.get(ASK, **query).text
    assert ada.get("/api/lab/ask", question=OWN).status_code == 403
    assert ada.client.post("/api/lab/ask", json={"question": OWN}).status_code == 403

    def press_the_button():
        form = soup(teacher.get(ASK, **query)).select_one("form.showing")
        keys = [field["value"] for field in form.select("input")]
        teacher.submit(form["hx-post"], writing=keys, tokens=form.button["value"])

    press_the_button()
    shown = ada.get(ASK, **query)
    assert replies(shown) == replies(teacher.get(ASK, **query)) and len(replies(shown)) == 3
    assert soup(teacher.get(ASK, **query)).select(".fold[open] .reply")
    assert "<b>this" not in shown.text and not soup(shown).select("#show-room")
    assert replies(ada.get(ASK, **query, hidden=0)) == replies(shown)
    assert "see some of" in text_of(teacher.get(ASK, **query, hidden=0), "form.showing")
    assert not replies(ada.get(ASK, **query, false_passage="It is not."))
    press_the_button()
    assert not replies(ada.get(ASK, **query))


def test_a_question_from_the_inbox_goes_to_the_chatbot(chat_hub, teacher, student):  # noqa: F811
    def pick():
        form = soup(teacher.get("/room/inbox")).select_one(".inbox form")
        return teacher.submit(form["hx-post"], shown="true")

    ada = student()
    teacher.post("show", address="/lessons/chatbot?screen=10&state=instruction%3DBe+brief")
    ada.post("send", text=OWN)
    assert "Download them under Ask" in pick().text
    for name in TWINS["135M"]:
        download(name)
    pick()
    page = ada.get(ada.get("/api/room").json()["address"])
    asked = [page.url.params[name] for name in ("question", "instruction", "fed")]
    assert asked == [OWN, "Be brief", "true"]
    assert "when the teacher shows it" in page.text
