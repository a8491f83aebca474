import html
import json
import re
from urllib.parse import unquote_plus

import numpy as np
import pytest
import torch

from wordlens.model.network.one_head import OneHead
from wordlens.model.results.arrows import key_places

from ...fixtures.pages import soup

TEXT = "She was very happy to see"
API = "/api/experiments/reference/attention"


def ask(client, view, **query):
    reply = client.get(f"{API}/{view}", params={"text": TEXT} | query)
    assert reply.status_code == 200, reply.text
    return reply.json()


def ids_of(reference, text=TEXT):
    return torch.tensor([[reference.corpus.index[word] for word in text.lower().split()]])


def softmax(scores):
    raised = np.exp(scores - scores.max())
    return raised / raised.sum()


def assert_predicts(listed, probabilities, reference):
    assert [entry["word"] for entry in listed] == [
        reference.corpus.vocabulary[word] for word in np.argsort(-probabilities)[: len(listed)]
    ]
    assert listed[0]["probability"] == pytest.approx(probabilities.max(), rel=1e-3)


@pytest.mark.parametrize("run", ["real", "shuffled"])
@pytest.mark.parametrize("position", [0, 3, 5])
def test_the_steps_recompose_to_the_models_output(client, reference, run, position):
    steps = ask(client, "steps", position=position)["runs"][run]
    snapshot = reference.runs[run].final
    table = snapshot.weights

    held = np.add(steps["embedding"], steps["position"])
    query = table["query.weight"] @ held
    scores = np.array(steps["keys"]) @ query / np.sqrt(len(query))
    mixed = softmax(scores) @ np.array(steps["values"])
    shown = {"held": held, "query": query, "scores": scores, "weights": softmax(scores)}
    for name, ours in (shown | {"mixed": mixed, "stream": held + mixed}).items():
        assert steps[name] == pytest.approx(ours, abs=1e-4), name

    def predict(vector):
        return softmax(table["output.weight"] @ vector + table["output.bias"])

    own = snapshot.model(ids_of(reference))[0, position].softmax(-1).numpy()
    assert predict(held + mixed) == pytest.approx(own, abs=1e-5)
    assert_predicts(steps["next"], own, reference)
    assert_predicts(steps["changed_next"], own, reference)
    assert_predicts(steps["next_without_attention"], predict(held), reference)


def test_a_hard_look_up_equals_dragging_one_weight_to_the_top(client):
    hard = ask(client, "steps", softness="hard")["runs"]["real"]
    best = int(np.argmax(hard["scores"]))
    assert hard["changed_weights"] == [float(at == best) for at in range(6)]
    dragged = ask(client, "steps", real=[0.4 * (at == best) for at in range(6)])["runs"]["real"]
    assert dragged["changed_next"] == hard["changed_next"] != hard["next"]


def test_all_weights_at_zero_is_no_attention(client):
    run = ask(client, "steps", shuffled=[0] * 6)["runs"]["shuffled"]
    assert run["changed_next"] == run["next_without_attention"]
    even = ask(client, "steps", softness="even")["runs"]["real"]["changed_weights"]
    assert even == pytest.approx([1 / 6] * 6)


def test_one_step_equals_sgd_and_leaves_the_shared_model_alone(client, reference):
    snapshot = reference.runs["real"].final
    before = {name: weights.copy() for name, weights in snapshot.exact_weights.items()}
    change = ask(client, "learn", target=" Her ", rate=0.01)["runs"]["real"]

    model, ids = OneHead.from_arrays(snapshot.weights), ids_of(reference)
    target = torch.tensor(reference.corpus.index["her"])
    loss = torch.nn.functional.cross_entropy(model(ids)[0, -1], target)
    loss.backward()
    torch.optim.SGD(model.parameters(), lr=0.01).step()
    with torch.no_grad():
        after = model.attend(ids)
        new_loss = torch.nn.functional.cross_entropy(model(ids)[0, -1], target)
    query, key = after.queries[0, -1], after.keys[0, 1]

    assert change["before"]["loss"] == pytest.approx(loss.item(), abs=1e-4)
    assert change["after"]["loss"] == pytest.approx(new_loss.item(), abs=1e-4)
    assert change["after"]["weights"] == pytest.approx(after.weights[0, -1].tolist(), abs=1e-5)
    angle = np.degrees(np.arccos(float(query @ key / query.norm() / key.norm())))
    assert change["after"]["angles"][1] == pytest.approx(angle, abs=1e-2)
    assert all(
        np.array_equal(before[name], weights) for name, weights in snapshot.exact_weights.items()
    )


def test_by_default_the_last_word_is_the_one_to_learn(client):
    learning = ask(client, "learn")
    assert (learning["position"], learning["target"]) == (4, "see")


@pytest.mark.parametrize("hidden", [0, 3])
def test_an_effect_is_the_change_when_that_words_weight_is_shared_out(client, reference, hidden):
    result = ask(client, "hide", first="him", second="the", hidden=hidden)["runs"]["real"]
    model = reference.runs["real"].final.model
    attended = model.attend(ids_of(reference))
    him, the = (reference.corpus.index[word] for word in ("him", "the"))

    def contrast(weights):
        scores = model.output(attended.held[0, -1] + weights / weights.sum() @ attended.values[0])
        return float(scores[him] - scores[the])

    weights = attended.weights[0, -1]
    without = contrast(weights * (torch.arange(6) != hidden))
    assert result["hidden_contrast"] == pytest.approx(without, abs=1e-4)
    assert result["effect"][hidden] == pytest.approx(without - contrast(weights), abs=1e-4)


@pytest.mark.parametrize(
    ("view", "query", "cause"),
    [
        ("steps", {"real": [0.5, 0.5]}, "Give 6 weights"),
        ("steps", {"real": ["nan"] * 6}, "from 0 to 1"),
        ("learn", {"target": "zzyzx"}, "does not know the word “zzyzx”"),
        ("learn", {"rate": "inf"}, "step size"),
        ("hide", {"text": "hello"}, "at least two words"),
        ("hide", {"hidden": 5}, "positions 0 to 4"),
        ("hide", {"first": "her", "second": "Her"}, "must be different"),
    ],
)
def test_what_cannot_be_done_is_said(client, view, query, cause):
    reply = client.get(f"{API}/{view}", params={"text": TEXT} | query)
    assert 400 <= reply.status_code < 500
    assert cause in reply.json()["detail"]


def test_the_bars_of_attention_paid_add_up_with_the_last_word_s_own(client):
    page = client.get("/attention/hide?text=the+dog+chased+the+cat").text
    assert "“cat” attends most to itself (41%)" in page
    figures = (
        json.loads(html.unescape(figure)) for figure in re.findall(r"data-figure='(.*?)'", page)
    )
    paid = [
        figure["data"][0]["y"] for figure in figures if figure["title"].startswith("The attention")
    ]
    assert [(len(bars), round(sum(bars), 2)) for bars in paid] == [(5, 1), (5, 1)]


def test_a_typo_is_offered_its_spelling_and_slang_is_offered_a_model_that_reads_it(client):
    typed = "Zara has wifi, my freind"
    notice = soup(client.get("/attention", params={"text": typed})).select_one(".caveats")
    assert "four old novels, so it does not know Zara?, wifi? or freind?." in " ".join(
        notice.text.split()
    )
    offers = [unquote_plus(link["href"]) for link in notice.select("a")]
    assert offers == ["/attention?text=Zara has wifi, my friend", f"/lab?text={typed}"]


@pytest.mark.parametrize("text", ["not", "she could not", "the dog saw the other old dog"])
def test_a_drawn_key_reaches_along_the_query_by_its_lead_in_score(client, text):
    run = client.get("/api/experiments/reference/attention/steps", params={"text": text})
    run = run.json()["runs"]["real"]
    along = np.array([x for x, _ in key_places(run["query"], run["keys"])])
    lead = np.array(run["scores"]) - np.mean(run["scores"])
    assert along * np.ptp(lead) == pytest.approx(lead * np.ptp(along), abs=0.01)
    assert (np.ptp(along) > 1) == (len(along) > 1)
