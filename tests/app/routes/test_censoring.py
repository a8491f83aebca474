"""No obscenity from a model reaches a page, a saved file, or JSON without the key."""

import re
from dataclasses import replace
from functools import cache
from html import unescape

import pytest
from fastapi.testclient import TestClient

from wordlens.app.api import Settings, create_app
from wordlens.app.jobs.job_queue import JobQueue
from wordlens.app.views.site import VIEWS
from wordlens.model.api import Library, make_space, train
from wordlens.model.storage.sharing import share
from wordlens.model.text.corpus import count_words

from ...fixtures.pages import soup, text_of
from ...fixtures.processes import eventually
from ...fixtures.samples import GERMAN, LABEL_FILE, TINY, designed_text, label_table
from ...model.lab.conftest import gpt2  # noqa: F401

KEY = "the-teachers-key"
TEACHER = {"Authorization": f"Bearer {KEY}"}
RUDE = re.compile("fuck|shit|bitch", re.IGNORECASE)
NOTE = "stands for an obscenity or a slur"
FIRST_WORDS = "B" + "A" * 20
"""As a lasso packs them."""
SLOTS = (GERMAN[0], ["fucking", "müde"], [*GERMAN[2], "Shit"], *GERMAN[3:])
TEXT = designed_text(SLOTS, end=".\n").replace("Hund", "Hund bitch", 1)


@cache
def rude_experiment():
    return train("rude", count_words("designed", TEXT.splitlines()), TINY)


@pytest.fixture(scope="module")
def rude_home(tmp_path_factory):
    library, experiment = Library(tmp_path_factory.mktemp("home")), rude_experiment()
    library.save(experiment)
    library.add_labels(experiment.corpus, label_table(f"{LABEL_FILE}shit,tier\n"))
    space = experiment.space()
    library.save_space(make_space("imported", space.words[1:], space.vectors[1:]))
    for name in ("rude", "imported"):
        share(library, name, None, shared=True)
    return library.home


@pytest.fixture(scope="module")
def server(rude_home):
    app = create_app(Settings(home=rude_home, host="0.0.0.0", key=KEY))
    with TestClient(app, base_url="http://localhost") as client:
        yield client


def settled(client, path, **query):
    def page():
        reply = client.get(path, params=query, headers=TEACHER)
        return "data-polls" not in reply.text and [reply]

    return eventually(page)[0]


@pytest.mark.parametrize("name", ["rude", "imported"])
def test_no_view_of_a_vocabulary_shows_its_obscenities(server, name):
    views = [view for view in VIEWS if view.picks_experiment]
    views = [
        view for view in views if view.section.name != "Evidence"
    ]  # their words are shipped ones
    query = {"experiment": name, "word": "hund", "show": "", "model": "none"}
    pages = [server.get(view.path, params=query, headers=TEACHER).text for view in views]
    assert [view.path for view, page in zip(views, pages, strict=True) if RUDE.search(page)] == []
    censored = [page for page in pages if "[censored" in page]
    assert len(censored) >= 2 and all(page.count(NOTE) == 1 for page in censored)
    assert NOTE not in server.get("/word").text


def test_json_is_censored_without_the_key_and_keeps_every_figure(server):
    paths = ["/word?word=hund", "/embeddings", "/map", "/probe", "/write?text=der&temperature=2"]
    paths.append("/ngrams?text=der&temperature=2")
    for address in (f"/api/experiments/rude{path}" for path in paths):
        true, shown = server.get(address, headers=TEACHER).text, server.get(address).text
        assert RUDE.search(true) and not RUDE.search(shown), address
        assert re.findall(r"\d+\.\d+", true) == re.findall(r"\d+\.\d+", shown)
    frames = soup(server.get("/?experiment=rude", headers=TEACHER)).select_one("[data-frames]")
    assert not RUDE.search(server.get(frames["data-frames"], headers=TEACHER).text)
    assert "shit" not in server.get("/word/completions?experiment=rude&word=sh").text


def test_a_censored_word_can_be_typed_followed_and_picked(server):
    typed = server.get("/api/experiments/rude/word?word=Shit").json()
    assert typed["label"] == "tier" and typed["lines"][0]["word"] == "[censored]"
    page = soup(server.get("/word?experiment=rude&word=müde"))
    link = next(link for link in page.select("a.word") if typed["word"] in link.text)
    assert f"“{typed['word']}”" in soup(server.get(link["href"])).h1.text
    kept = {"text": "der", "words": 1, "real": typed["word"]}
    written = server.get("/api/experiments/rude/write", params=kept).json()
    assert written["runs"]["real"]["words"][0]["word"] == typed["word"]
    sums = server.get("/api/spaces/rude/arithmetic", params={"sum": f"{typed['word']} - hund"})
    assert sums.status_code == 200


def test_a_rare_obscenity_is_censored_in_the_lines_of_the_text():
    corpus = Library().censored.open("reference").corpus
    corpus = replace(corpus, sentences=["Emma was a bitch."])
    assert corpus.quote(0, "emma") == ("", "Emma", " was a [censored].")


def test_a_slur_of_two_ordinary_words_is_censored_in_lines_and_in_writing(serve, tmp_path):
    text = designed_text((GERMAN[0], ["white"], ["trash"], *GERMAN[2:]), end=".\n")
    Library(tmp_path / "home").save(train("pair", count_words("pair", text.splitlines()), TINY))
    client = serve()
    lines = text_of(client.get("/word?experiment=pair&word=trash"), ".lines")
    written = client.get("/write?experiment=pair&text=der&real=white+trash&words=2&show=main")
    counted = client.get("/write?experiment=pair&text=der&n=3&words=2&show=main")
    for shown in (lines, text_of(written, ".written"), text_of(counted, "#counting-column")):
        assert "[censored] [censored]" in shown and "trash" not in shown


def test_saved_figures_are_censored_and_the_teachers_vectors_are_exact(server):
    def file(path, **headers):
        return server.get(f"/api/{path}", headers=headers).text

    figures = file("experiments/rude/export?format=figures", **TEACHER).partition("<main>")[2]
    figures = figures.partition("</main>")[0]
    region = file(f"spaces/rude/region.csv?region={FIRST_WORDS}", **TEACHER)
    for text in (figures, region, file("spaces/imported/export?format=word2vec")):
        assert "[censored" in text and not RUDE.search(text)
    assert NOTE in figures
    assert "\nshit " in file("spaces/imported/export?format=word2vec", **TEACHER)


def test_live_training_is_censored(serve, offline, monkeypatch):
    monkeypatch.setattr(JobQueue, "_manage", lambda queue: None)
    client = serve()
    job_id = client.post("/api/train", data={"text": TEXT, "steps": 2, "dim": 4}).json()["id"]
    job = client.app.state.services.training.find(job_id)
    job.task(lambda progress: vars(job).update(state="running", progress=progress))
    page = client.get("/train").text
    assert "[censored" in page and not RUDE.search(page)


def test_the_operator_can_turn_it_off(serve, rude_home, command, tmp_path):
    page = serve(home=rude_home, uncensored=True).get("/?experiment=rude").text
    assert "shit" in page and NOTE not in page
    Library(tmp_path / "home").save(rude_experiment())
    for flags in ((), ("--uncensored",)):
        command("export", "rude", "--format", "figures", "--out", tmp_path, *flags)
        saved = (tmp_path / "figures.html").read_text("utf-8").partition("</main>")[0]
        assert ('"shit"' in saved) is bool(flags)


@pytest.mark.slow
def test_gpt2s_guesses_are_censored_in_every_list(server, gpt2):  # noqa: F811
    asked = {"prompt": "What the", "text": "What the", "first": "hell", "second": "heck"}
    for path in ("/lab/layers", "/transformer", "/lab/effects", "/write"):
        page = unescape(settled(server, path, **asked).text)
        assert "[censored]" in page and NOTE in page and not RUDE.search(page), path
    saved = server.get("/api/lab/heads/file", params=asked, headers=TEACHER).text
    assert not RUDE.search(re.sub(r"[\w+/=]{80,}", "", saved.partition("</main>")[0]))

    true, shown = (
        server.post("/api/lab/layers", json={"prompt": "What the"}, headers=headers).json()
        for headers in (TEACHER, {})
    )
    pairs = zip(true["layers"][-1]["top"], shown["layers"][-1]["top"], strict=True)
    changed = [(own, seen) for own, seen in pairs if own != seen]
    assert changed and all(seen == own | {"text": " [censored]"} for own, seen in changed)


@pytest.mark.slow
def test_a_text_that_is_cut_short_does_not_end_on_an_obscenity(server, gpt2):  # noqa: F811
    kept = [gpt2.tokenizer.encode(piece)[0] for piece in (" ass", "orted")]
    texts = [
        "".join(button.text for button in soup(page).select("button[id^=lab-]"))
        for words in (2, 1)
        for page in [settled(server, "/write", text="It was", kept=kept, words=words)]
    ]
    assert "assorted" in texts[0] and "[censored]" in texts[1]
