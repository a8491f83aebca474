"""The lab as visitors reach it: through the queue and the worker, or from the stored answers."""

import html
import json
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.constants
import pytest
from fastapi.testclient import TestClient

from wordlens.app.api import Settings, create_app
from wordlens.app.jobs import on_demand
from wordlens.model.lab.catalogue import DEFAULT_MODEL
from wordlens.model.lab.examples import DEFAULT_PAIR, HEADS_TEXTS, prompts_of
from wordlens.model.lab.knockout import run_knockout

from ....fixtures.processes import eventually

PROMPTS = prompts_of(DEFAULT_PAIR)
CANDIDATES = DEFAULT_PAIR.candidates
VIEWS = ["", "/pairs", "/effects", "/order", "/distance", "/classes"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory, tiny_folder):
    """One server for all these tests, since its worker takes seconds to start."""
    models = tuple(map(tiny_folder, ("gpt2", "qwen3_5_text")))
    app = create_app(Settings(home=tmp_path_factory.mktemp("home"), models=models))
    with TestClient(app, base_url="http://localhost") as client:
        yield client


@pytest.fixture
def without_models(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "no-models"))
    return serve()


def settled(client, path, **query):
    def page():
        reply = client.get(path, params=query)
        return "data-polls" not in reply.text and [reply]

    return eventually(page)[0]


def jobs(client):
    return client.app.state.services.on_demand.queue.jobs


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
    assert "Only layers 1, 3 have attention weights" in said["/effects"].text
    assert "has no position table" in said.pop("/order").text
    assert {said[view].status_code for view in ("", "/pairs", "/effects", "/distance")} == {200}
    assert said["/classes"].status_code < 500
    assert (
        "2 of its 4 layers use full attention"
        in lab.get("/lab/anatomy", params={"model": model}).text
    )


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


@pytest.mark.parametrize("view", VIEWS)
def test_without_a_model_the_examples_are_shown_as_stored(without_models, view):
    page = without_models.get(f"/lab{view}")
    assert page.status_code == 200
    assert ">Stored<" in page.text and 'class="finding"' in page.text
    assert "Download it (551 MB)" in page.text and "What this does not show" in page.text
    assert jobs(without_models) == []


def test_without_a_model_other_questions_say_what_is_missing(without_models):
    page = without_models.get("/lab", params={"text": "my own words"}).text
    assert "the stored examples" in page and 'class="finding"' not in page
    reply = without_models.post(
        "/api/lab/pair", json={"prompts": PROMPTS, "candidates": CANDIDATES}
    )
    assert (reply.status_code, "wordlens fetch" in reply.json()["detail"]) == (503, True)
    assert without_models.get("/api/lab/pair").json()["stored"] is True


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
    assert len(address) < 200 and "all its 3 layers" in client.get(address).text
    needed = paste(text_config={"hidden_size": 8, "num_hidden_layers": 5, "id2label": labels})
    assert (needed.status_code, "address holds 8,000" in needed.text) == (422, True)
    assert "half of a character" in paste(model_type="\ud800").text
