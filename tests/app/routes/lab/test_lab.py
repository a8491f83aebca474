"""The lab as visitors reach it: through the queue and the worker, or from the stored answers."""

import html
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from safetensors.numpy import save_file

from wordlens.app.api import Settings, create_app
from wordlens.app.jobs import on_demand
from wordlens.model.lab.examples import DEFAULT_PAIR, HEADS_TEXTS, prompts_of
from wordlens.model.lab.experiments.effects import run_knockout
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL

from ....fixtures.pages import soup
from ....fixtures.processes import eventually
from .conftest import jobs

PROMPTS = prompts_of(DEFAULT_PAIR)
CANDIDATES = DEFAULT_PAIR.candidates
VIEWS = ["", "/pairs", "/effects", "/order", "/distance"]
VIEWS += ["/copying", "/layers", "/meanings", "/switch-off"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory, tiny_folder):
    """One server for all these tests, since its worker takes seconds to start."""
    damaged = Path(shutil.copytree(tiny_folder("gpt2"), tmp_path_factory.mktemp("own") / "damaged"))
    save_file({"unrelated": np.zeros(1)}, damaged / "model.safetensors")
    models = (*map(tiny_folder, ("gpt2", "qwen3_5_text")), tiny_folder("bert", encoder=True))
    models += (str(damaged),)
    app = create_app(Settings(home=tmp_path_factory.mktemp("home"), models=models))
    with TestClient(app, base_url="http://localhost") as client:
        yield client


def settled(client, path, **query):
    def page():
        reply = client.get(path, params=query)
        return "data-polls" not in reply.text and [reply]

    return eventually(page)[0]


@pytest.mark.slow
def test_the_public_routes_give_the_published_figures(lab, gpt2):
    def post(path, **body):
        return lab.post(f"/api/lab/{path}", json={"model": DEFAULT_MODEL, **body}).json()

    pair = post("pair", prompts=PROMPTS, candidates=[" suitcase", "car"])
    assert pair["contrasts"] == pytest.approx([2.694, 3.059], abs=0.002)
    knockout = post("knockout", prompt=PROMPTS[0], candidates=CANDIDATES)
    assert len(knockout["tokens"]) == 26 == len(knockout["attention_max"]) + 1
    assert knockout["effect"][1] == pytest.approx(-9.18, abs=0.01)
    assert knockout["attention_mean"][0] == pytest.approx(0.41, abs=0.01)
    gap = post("order", text=HEADS_TEXTS[0])["first_attention_gap"]
    assert gap["without_positions"] < 1e-4 < 0.1 < gap["with_positions"]


def test_the_routes_that_write_and_look_inside_give_their_promised_fields(lab, tiny_folder):
    def post(path, **body):
        return lab.post(f"/api/lab/{path}", json={"model": tiny_folder("gpt2"), **body}).json()

    written = post("write", prompt="The car", tokens=3, temperature=0, seed=0)["tokens"]
    layers = post("layers", prompt="The car")["layers"]
    assert (len(written), len(layers)) == (3, 3)
    first = {name: written[0][name] for name in ("id", "text", "probability")}
    assert first == pytest.approx(layers[-1]["top"][0], abs=1e-5)
    context = post("context", word="car", sentences=["The car", "A red car"])
    assert (np.shape(context["cosines"]), len(context["baseline"])) == ((3, 2, 2), 3)
    assert np.shape(post("ablate", prompt="The", candidates=CANDIDATES)["effect"]) == (2, 4)
    assert np.shape(post("induction")["score"]) == (2, 4)
    filled = post("fill", model=tiny_folder("bert", encoder=True), text="The [MASK] car")
    assert len(filled["top"]) == 10


@pytest.mark.slow
def test_a_pair_of_ones_own_is_live_though_the_scoreboard_is_stored(lab, gpt2):
    asked = {"sentence": "The car was [unwieldy/small].", "question": "What was it?"}
    lab.get("/api/lab/pair", params=asked)
    page = lab.get("/lab/pairs", params=asked).text
    assert ">Live<" in page and "apart from some stored figures" in page


OWN_SENTENCE = "The suitcase would not fit in the car because it was too [heavy/light]."


@pytest.mark.parametrize(("page", "route"), [("pairs", "pair"), ("distance", "distance")])
def test_the_examples_question_follows_your_own_deciding_word(lab, tiny_folder, page, route):
    asked = {"sentence": OWN_SENTENCE, "model": tiny_folder("gpt2"), "other": tiny_folder("gpt2")}
    reply = lab.get(f"/api/lab/{route}", params=asked).json()
    assert reply["result"]["pair"]["question"] == "What was too [heavy/light]?"
    shown = soup(settled(lab, f"/lab/{page}", **asked))
    assert shown.select_one("#question")["value"] == "What was too [heavy/light]?"
    assert reply["finding"] in shown.text and "question changes" not in reply["finding"]


@pytest.mark.parametrize(("page", "route"), [("pairs", "pair"), ("distance", "distance")])
def test_other_words_in_the_question_share_the_credit(lab, tiny_folder, page, route):
    asked = {"sentence": OWN_SENTENCE, "model": tiny_folder("gpt2"), "other": tiny_folder("gpt2")}
    asked["question"] = "Was it [Heavy/Light], or too [big/small]?"
    finding = lab.get(f"/api/lab/{route}", params=asked).json()["finding"]
    assert "The question changes too, from “big” to “small”, so" in finding
    shown = soup(settled(lab, f"/lab/{page}", **asked)).text
    assert finding in shown and "With heavy and big," in shown and "With light and small," in shown


def test_answers_left_over_from_the_example_are_pointed_out(without_models):
    def page(**asked):
        return " ".join(soup(without_models.get("/lab/pairs", params=asked)).text.split())

    sentence = "The dog chased the car because it was [bored/noisy]."
    assert "does not mention “suitcase”, which" in page(sentence=sentence)
    assert "does not mention" not in page(sentence=sentence, first="yes") + page(pair="fox")


def test_a_model_that_fails_to_load_ends_the_polling_and_can_be_asked_again(lab, tiny_folder):
    damaged = lab.get("/api/lab/models").json()["models"][-1]["name"]
    failed = settled(lab, "/lab/layers", model=damaged)
    assert "The weights of" in failed.text and "Try again" in failed.text
    late_poll = lab.get("/lab/layers", params={"model": damaged}, headers={"X-Seen": "older"})
    assert "The weights of" in late_poll.text and "data-polls" not in late_poll.text
    shutil.copy(Path(tiny_folder("gpt2"), "model.safetensors"), damaged)
    assert ">Live<" in settled(lab, "/lab/layers", model=damaged).text


def test_the_third_column_is_written_live_and_a_moving_slider_starts_no_work(lab, tiny_folder):
    asked, before = {"model": tiny_folder("gpt2"), "words": 30}, len(jobs(lab))
    passing = lab.get("/write", params=asked, headers={"X-Passing": "1"})
    assert "data-polls" in passing.text and len(jobs(lab)) == before
    assert len(re.findall(r'id="lab-\d+"', settled(lab, "/write", **asked).text)) == 30


def test_only_the_tokens_that_were_picked_count_as_picked(lab, tiny_folder):
    asked = {"model": tiny_folder("gpt2"), "kept": [40, 41, 42, 43, 44], "kept_picks": 1}
    page = soup(settled(lab, "/write", **asked))
    assert [token["id"] for token in page.select(".picked")] == ["lab-1", "lab-4"]
    assert "an earlier roll gave" in page.select(".writers h3")[-1].text


@pytest.mark.slow
def test_a_line_break_from_a_browser_is_one_token(lab, gpt2):
    reply = lab.get("/api/lab/knockout", params={"prompt": PROMPTS[0].replace("\n", "\r\n")}).json()
    assert (reply["stored"], len(reply["result"]["tokens"])) == (False, 26)


def test_thirty_identical_requests_compute_once(lab, tiny_folder):
    body = {"model": tiny_folder("gpt2"), "text": "one and the same text"}
    before = set(jobs(lab))
    with ThreadPoolExecutor(30) as pool:
        replies = list(pool.map(lambda _: lab.post("/api/lab/order", json=body), range(30)))
    assert {(reply.status_code, reply.text) for reply in replies} == {(200, replies[0].text)}
    assert len(set(jobs(lab)) - before) == 1


def test_thirty_prompts_at_once_equal_their_solo_runs_though_one_fails(lab, tiny):
    model = tiny("gpt2")
    prompts = [
        f"The car was number {number} in the" if number != 11 else "a " * 200
        for number in range(30)
    ]

    def ask(prompt):
        body = {"model": model.name, "prompt": prompt, "candidates": CANDIDATES}
        return lab.post("/api/lab/knockout", json=body)

    with ThreadPoolExecutor(30) as pool:
        replies = dict(zip(prompts, pool.map(ask, prompts), strict=True))
    failed = replies.pop(prompts[11])
    assert (failed.status_code, "128" in failed.json()["detail"]) == (422, True)
    for prompt, reply in replies.items():
        solo = run_knockout(model, prompt, CANDIDATES)
        assert reply.json()["effect"] == pytest.approx(solo.effect, abs=1e-5)


def test_every_view_copes_with_a_hybrid(lab, tiny_folder):
    model = tiny_folder("qwen3_5_text")
    said = {view: settled(lab, f"/lab{view}", model=model, other=model) for view in VIEWS}
    assert "linear attention layer: it forms no matrix" in said[""].text
    assert "Only layers 1, 3 have attention weights" in soup(said["/effects"]).text
    assert "has no position table" in said.pop("/order").text
    assert {page.status_code for page in said.values()} == {200}
    assert [view for view, page in said.items() if 'class="finding"' not in page.text] == []
    anatomy = lab.get("/api/lab/anatomy", params={"model": model}).json()
    assert [layer["kind"] == "full" for layer in anatomy["layers"]] == [False, True] * 2
    anatomy = soup(lab.get("/lab/anatomy", params={"model": model}))
    assert sum(map(int, re.findall(r"<b>(\d+) ×</b>", str(anatomy)))) == 4


def test_typed_text_stays_text(lab, tiny_folder):
    text = "<b>x</b> naïve 猫 %{z} {{7*7}}"
    page = settled(lab, "/lab", model=tiny_folder("gpt2"), text=text)
    assert page.status_code == 200
    assert "<b>x" not in page.text and "Ġ" not in page.text and "�" not in page.text
    assert "猫 (1/3)" in page.text and text in html.unescape(page.text)


def test_visitors_can_use_only_listed_models(lab, tiny_folder):
    for model in (tiny_folder("llama"), "google-bert/bert-base-cased"):
        for reply in (
            lab.post("/api/lab/order", json={"model": model, "text": "a b c"}),
            lab.post("/api/lab/downloads", json={"model": model}),
            lab.get("/api/lab/anatomy", params={"model": model}),
        ):
            assert (reply.status_code, "not one of this lab's" in reply.text) == (422, True)


def test_work_that_nobody_waits_for_is_dropped(serve, tiny_folder, monkeypatch):
    monkeypatch.setattr(on_demand, "FORGOTTEN_AFTER_SECONDS", 0.1)
    monkeypatch.setattr("wordlens.app.jobs.job_queue.JobQueue._manage", lambda queue: None)
    client = serve(models=(tiny_folder("gpt2"),))
    client.get("/lab/distance", params={"model": tiny_folder("gpt2")})
    eventually(lambda: [job.state for job in jobs(client)] == ["stopped"])


def test_a_pasted_config_with_an_unknown_layer(client):
    config = (
        '{"hidden_size": 8, "num_hidden_layers": 2, "layer_types": ["full_attention", "<i>new"]}'
    )
    page = client.post("/lab/anatomy", data={"config": config})
    assert "does not know the layer type “&lt;i&gt;new”" in page.text
    reply = client.post("/api/lab/anatomy", json={"config": "{"})
    assert (reply.status_code, "line 1" in reply.json()["detail"]) == (422, True)
    base = client.get("/api/lab/anatomy?model=transformer-2017").json()["layers"][0]
    assert (base["attention"], base["feed_forward"]) == (1_048_576, 2_097_152)


def test_a_pasted_config_goes_into_the_address_without_its_bulk(client):
    def paste(**more):
        config = json.dumps({"hidden_size": 8, "num_hidden_layers": 3, **more})
        return client.post("/lab/anatomy", data={"config": config}, headers={"HX-Request": "true"})

    labels = {number: f"label {number**5}" for number in range(2000)}
    address = json.loads(paste(id2label=labels).headers["HX-Trigger"])["go-to"]
    assert len(address) < 200 and "3 layers" in soup(client.get(address)).h1.text
    needed = paste(text_config={"hidden_size": 8, "num_hidden_layers": 5, "id2label": labels})
    assert (needed.status_code, "address holds 8,000" in needed.text) == (422, True)
    assert "half of a character" in paste(model_type="\ud800").text
