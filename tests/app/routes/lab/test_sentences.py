"""The Sentences section, from a table to its map, and in a room."""

import json
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from wordlens.app.views.site import COMPARE, SEARCH, SENTENCE_MAP
from wordlens.model.api import Library
from wordlens.model.sentences.api import embed_texts, load_encoder

from ....fixtures.pages import finding, link, soup, text_of
from ....fixtures.sentences import MORE_ROWS, ROWS, TEXTS, TOPICS, delimited
from ...classroom.visitors import KEY, Browser

RUDE = "This <b>shit</b> parcel never came. " + "It is late. " * 20


@pytest.fixture
def tickets(tmp_path, tiny_encoder_folder):
    texts, topics = [*TEXTS, RUDE], [*TOPICS, "post"]
    space = embed_texts(
        load_encoder(tiny_encoder_folder),
        texts,
        name="tickets",
        columns={"topic": topics, "shit": topics},
    )
    Library(tmp_path / "home").save_space(space)
    return space


@pytest.fixture
def teacher(serve, no_models, jobs_at_once, tickets):
    return Browser(serve(classroom=True, key=KEY), Authorization=f"Bearer {KEY}")


@pytest.mark.parametrize("view", [COMPARE, SEARCH, SENTENCE_MAP], ids=lambda view: view.name)
def test_each_example_opens_with_no_model(without_models, view):
    examples = [
        without_models.get(a["href"])
        for a in soup(without_models.get(view.path)).select(".examples a")
    ]
    assert len({finding(page) for page in examples}) >= 4
    assert all(">Stored<" in page.text and "No result" not in page.text for page in examples)


def test_with_no_model_a_new_question_still_gets_its_keywords(without_models):
    page = without_models.get(SEARCH.path, params={"text": "cheetah"})
    assert "Download it (92 MB)" in page.text and text_of(page, ".results mark") == "cheetah"
    assert without_models.get("/api/spaces/school-facts/search?text=cheetah").status_code == 503


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("/sentences?sentences=Just+one", "from 2 to 20"),
        ("/sentences?anchor=4", "only 4 sentences"),
        ("/sentences?model=openai-community/gpt2", "one vector for a whole sentence"),
        ("/lab?model=sentence-transformers/all-MiniLM-L6-v2", "only gives one vector"),
        ("/sentences/search?text=+", "Type a question"),
        ("/sentences/search?set=everyday", "has single words"),
        (f"/sentences/map?text={'a' * 2001}", "limit is 2,000"),
        ("/sentences/map?row=240", "no text number"),
        ("/sentences/map?group=maths", "has the label"),
        ("/sentences/map?region=_A", "not on the map"),
        *(
            (f"{path}?space=school-facts", "Open it under Sentences")
            for path in ("/word", "/probe", "/attention")
        ),
        ("/axis?space=school-facts", "needs single words"),
        ("/two-spaces?other=school-facts", "needs single words"),
    ],
    ids=lambda value: value[:40],
)
def test_what_cannot_be_shown_says_why(without_models, address, cause):
    page = without_models.get(address)
    assert (page.status_code, cause in page.text) == (422, True)


def test_a_table_is_previewed_embedded_mapped_and_searched(
    serve, jobs_at_once, tiny_encoder_folder
):
    client = serve(models=(tiny_encoder_folder,))
    sent = {
        "files": {"file": ("Help desk.csv", delimited(MORE_ROWS))},
        "data": {"model": tiny_encoder_folder},
    }
    preview = client.post("/api/sentences/preview", **sent).json()
    assert (preview["texts"], preview["column"], preview["label_sets"]) == (24, "text", ["topic"])
    job = client.post("/api/sentences", **sent).json()
    assert (job["title"], job["state"]) == ("Help desk", "done")

    page = client.get("/", params={"space": "Help desk"})
    assert page.url.path == SENTENCE_MAP.path and "Asking for the full map" in page.text
    client.post("/api/spaces/Help desk/umap")
    page = client.get(page.url)
    assert "Asking for" not in page.text and "words shuffled" in text_of(page, ".still")
    found = client.get("/api/spaces/Help desk/search", params={"text": "refund"}).json()
    assert (len(found["results"]), [near["text"] for near in found["keywords"]]) == (
        10,
        [TEXTS[0], f"Hello! {TEXTS[0]}"],
    )


def test_the_commands(command, tmp_path, tickets, tiny_encoder_folder):
    (table := tmp_path / "a.csv").write_text(
        delimited([*ROWS, (RUDE, "post")]), "utf-8", newline=""
    )
    assert "from the column “text”" in command("embed", table, "--preview")[1]
    status, printed, _ = command("embed", table, "--name", "a", "--model", tiny_encoder_folder)
    assert (status, "13 texts" in printed, "One text is too long" in printed) == (0, True, True)
    assert "too few labelled" in command("report", "a")[1]
    assert Library(tmp_path / "home").space("a").sentences.layout.control.shape == (13, 32)

    np.save(vectors := tmp_path / "a.npy", tickets.vectors)
    assert "name-model b MODEL" in command("import", vectors, "--metadata", table, "--name", "b")[1]
    assert command("name-model", "b", tiny_encoder_folder)[0] == 0
    named = Library(tmp_path / "home").space("b").sentences
    assert (named.model, named.cut_off) == (tiny_encoder_folder, tickets.sentences.cut_off)

    np.save(vectors, tickets.vectors[:, ::-1])
    flags = ("--metadata", table, "--name", "c", "--model", tiny_encoder_folder)
    assert "did not make the vectors" in command("import", vectors, *flags)[2]
    assert "c" not in Library(tmp_path / "home").names()


def test_a_set_is_private_until_shared_and_then_censored(teacher):
    student, addresses = (
        Browser(teacher.client),
        [f"{view.path}?set=tickets" for view in (SEARCH, SENTENCE_MAP)],
    )
    for address in (*addresses, "/api/spaces/tickets/search?text=parcel", "/?space=tickets"):
        assert student.get(address).status_code == 404
        assert teacher.get(address).status_code == 200
    assert "tickets" not in student.get(SEARCH.path).text
    assert teacher.post("show", address=addresses[1]).status_code == 409

    teacher.submit("/experiments/tickets/shared", shared="true")
    page = student.get(SENTENCE_MAP.path, set="tickets", row=12)
    assert text_of(page, ".tapped .text").startswith("This <b>[censored]</b> parcel")
    assert "the model stops reading here" in text_of(page, ".tapped .unread")
    found = student.get("/api/spaces/tickets/search", text="parcel").text
    assert "[censored]" in found and "shit" not in found + page.text


def test_picked_sentences_land_on_the_map_together_and_are_never_saved(teacher, tmp_path):
    def pick(text):
        sent = student.post("send", text=text).json()
        return teacher.submit(f"/room/inbox/{sent['id']}", shown="map")

    (student := Browser(teacher.client)).join()
    assert "needs MiniLM" in pick("The included set has no model here").text
    teacher.submit("/experiments/tickets/shared", shared="true")
    teacher.post("show", address=f"{SENTENCE_MAP.path}?set=tickets")
    pick("Quokkas"), pick("A mistake")
    teacher.submit("/room/back")
    pick("My <i>bus</i> is late")
    mistake = teacher.client.app.state.services.room.inbox.on_map[1]
    assert mistake.id in teacher.get("/room/inbox").text
    teacher.submit("/room/map", id=mistake.id)

    address = student.get("/api/room").json()["address"]
    assert parse_qs(urlsplit(address).query)["added"] == ["Quokkas\nMy <i>bus</i> is late"]
    drawn = json.loads(soup(student.get(address)).select_one("[data-maps]")["data-maps"])
    assert [drawn["words"][at] for at in drawn["texts"]["typed"]] == [
        "Quokkas",
        "My <i>bus</i> is late",
    ]
    teacher.submit("/room/back")
    teacher.post("show", address=f"{SENTENCE_MAP.path}?added=Quokkas%0Aother")
    assert "Quokkas" not in (tmp_path / "home/.room/room.json").read_text()


def test_a_search_leads_to_the_same_results_on_the_map(without_models):
    search = without_models.get(SEARCH.path)
    landed = without_models.get(link(search, ".ways-on a"))
    texts = (
        [text.text for text in soup(page).select(".results .text")[:5]] for page in (search, landed)
    )
    assert next(texts) == next(texts)
