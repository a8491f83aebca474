"""The routes and fields that scripts depend on, and what every reply carries."""

import hashlib
import json
import re
import socket
from collections import Counter

import numpy as np
import pytest

from ...fixtures.pages import finding

REFERENCE = "/api/experiments/reference"


def test_health(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_the_shipped_experiments_are_listed(client):
    listed = client.get("/api/experiments").json()["experiments"]
    assert {entry["name"]: entry["unreadable"] for entry in listed} == {
        "reference": None,
        "tuned": None,
    }


def test_the_summary(client):
    summary = client.get(REFERENCE).json()
    counts = {"words": 393_787, "vocabulary": 3110, "measured": 1320}
    assert summary["corpus"].items() >= counts.items()
    assert summary["parameters"] == 419_622
    expected = {"loss": 8.042, "neighbours": 0.340, "probe": 0.467}
    assert summary["chance"] == pytest.approx(expected, abs=1e-3)
    for run, published in {"real": (4.25, 0.64, 0.83), "shuffled": (5.45, 0.36, 0.47)}.items():
        figures = [summary["runs"][run][name] for name in ("loss", "neighbours", "probe")]
        assert figures == pytest.approx(published, abs=0.05)


def test_the_report_prints_what_the_api_returns(client, command):
    status, printed, _ = command("report", "reference", "--json")
    assert (status, json.loads(printed)) == (0, client.get(REFERENCE).json())


def test_a_command_offers_the_names_that_there_are(command):
    assert command("report", "refrence")[2].endswith(
        "Try: reference, tuned, everyday, melville, school-facts.\n"
    )
    assert command("report", "everyday", "--label-set=topic")[2].endswith(
        "has no label set “topic”. Try: word-class, topics.\n"
    )


def test_the_report_puts_each_measure_beside_its_control_and_chance(client, command):
    real, shuffled = client.get(REFERENCE).json()["runs"].values()
    rows = [line.split() for line in command("report", "reference")[1].splitlines()]
    assert ["probe", f"{real['probe']:.1%}", f"{shuffled['probe']:.1%}", "46.7%"] in rows
    assert ["loss", f"{real['loss']:.2f}", f"{shuffled['loss']:.2f}", "8.04"] in rows


@pytest.mark.parametrize(("query", "run"), [("", "real"), ("?run=shuffled", "shuffled")])
def test_embeddings(client, reference, query, run):
    table = client.get(f"{REFERENCE}/embeddings{query}").json()
    assert (len(table["words"]), len(table["counts"]), sum(table["counts"])) == (3110, 3110, 393787)
    sizes = {"NOUN": 616, "VERB": 409, "ADJ": 184, "ADV": 111, None: 1790}
    assert Counter(table["classes"]) == sizes
    assert table["classes"][table["words"].index("happy")] == "ADJ"
    assert np.array_equal(table["vectors"], reference.runs[run].final.embeddings)


@pytest.mark.parametrize("run", ["real", "shuffled"])
@pytest.mark.parametrize("step", [200, 4000])
def test_a_words_neighbours_are_its_nearest_by_cosine(client, reference, run, step):
    vectors = reference.runs[run].at(step).embeddings.astype(float)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = {
        word: unit[place] @ unit[reference.corpus.index["light"]]
        for word, place in reference.corpus.index.items()
    }
    nearest = sorted(cosines, key=cosines.get, reverse=True)[1:11]

    found = client.get(f"{REFERENCE}/word?word=light&step={step}").json()["runs"][run]
    assert [near["word"] for near in found["neighbours"]] == nearest
    expected = [cosines[word] for word in nearest]
    assert [near["cosine"] for near in found["neighbours"]] == pytest.approx(expected, abs=1e-5)
    assert list(found["probe"]) == ["NOUN", "VERB", "ADJ", "ADV"]
    assert sum(found["probe"].values()) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("run", ["real", "shuffled"])
def test_attention_recomputed_from_the_weights(client, reference, run):
    def softmax(scores):
        raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return raised / raised.sum(axis=-1, keepdims=True)

    text, stored = "she was very happy", reference.runs[run].final.weights
    ids = [reference.corpus.index[word] for word in text.split()]
    held = stored["embedding.weight"][ids] + stored["position.weight"][:4]
    queries, keys, values = (
        held @ stored[f"{role}.weight"].T for role in ("query", "key", "value")
    )
    weights = softmax(np.where(np.tri(4), queries @ keys.T / 8, -np.inf))
    after = softmax(
        (held + weights @ values)[3] @ stored["output.weight"].T + stored["output.bias"]
    )

    found = client.get(f"{REFERENCE}/attention", params={"text": text}).json()["runs"][run]
    np.testing.assert_allclose(found["weights"], weights, atol=1e-4)
    assert found["next"][0]["word"] == reference.corpus.vocabulary[after.argmax()]
    assert found["next"][0]["probability"] == pytest.approx(after.max(), abs=1e-4)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/experiments/nothing", 404, "no experiment called “nothing”"),
        ("/api/nothing", 404, "nothing at this address"),
        (f"{REFERENCE}?labels=nothing", 404, "no label set “nothing”"),
        (f"{REFERENCE}/word", 422, "“word” cannot be used"),
        (f"{REFERENCE}/word?word=happy&step=7", 422, "stored at steps 0, 200"),
        (f"{REFERENCE}/embeddings?run=other", 422, "“run” cannot be used"),
        (f"{REFERENCE}/attention?text=a&position=1", 422, "from 0 to 0, not 1"),
        ("/api/jobs/nothing", 404, "no such job"),
        ("/api/train", 405, "Not Allowed"),
    ],
)
def test_an_error_is_a_sentence_that_names_the_cause(client, path, status, cause):
    reply = client.get(path)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
    assert reply.json()["detail"].endswith(".")


@pytest.mark.parametrize("path", ["/", "/word", "/probe", "/attention", "/train"])
@pytest.mark.parametrize("experiment", ["reference", "tiny"])
def test_each_page_opens_on_a_finding(serve, home, path, experiment):
    page = serve().get(path, params={"experiment": experiment})
    assert page.status_code == 200
    assert re.fullmatch(r".{40,}\.", finding(page))
    assert f'href="/word?experiment={experiment}"' in page.text


def test_htmx_is_served_byte_for_byte(client):
    address = re.search(r'src="([^"]*htmx[^"]*)"', client.get("/").text)[1]
    script = client.get(address)
    assert (
        hashlib.sha256(script.content).hexdigest()
        == "491955cd1810747d7d7b9ccb936400afb760e06d25d53e4572b64b6563b2784e"
    )
    assert "immutable" in script.headers["cache-control"]


@pytest.mark.parametrize("path", ["/", "/nothing", REFERENCE, "/?key=wrong"])
def test_every_reply_forbids_outside_and_inline_scripts(client, path):
    header = client.get(path, follow_redirects=False).headers["content-security-policy"]
    policy = dict(rule.split(" ", 1) for rule in header.split("; "))
    assert policy["default-src"] == policy.get("script-src", "'self'") == "'self'"
    assert policy["frame-ancestors"] == policy["object-src"] == "'none'"


def test_a_taken_port_is_said_plainly(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, errors = command("serve", "--port", port, "--no-browser")
    assert status == 1
    assert f"Port {port} is taken" in errors


def test_the_description_says_that_a_refusal_is_one_sentence(client):
    described = client.get("/openapi.json").json()
    replies = described["paths"]["/api/experiments/{name}/attention"]["get"]["responses"]
    assert list(replies) == ["200", "4XX", "503"]
    name = replies["4XX"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert described["components"]["schemas"][name]["properties"]["detail"]["type"] == "string"
    assert isinstance(client.get("/api/experiments/reference/attention").json()["detail"], str)
