"""The Surprise and Tokens pages."""

import pytest

from wordlens.model.lab.files.catalogue import DEFAULT_ENCODER
from wordlens.model.lab.surprise.inputs import EXAMPLES

from ....fixtures.pages import finding, soup, text_of
from ....model.lab.test_other_tokenizers import word_pieces

SURPRISE, TOKENS = "/write/surprise", "/write/tokens"


def texts(page, selector):
    return [" ".join(found.text.split()) for found in soup(page).select(selector)]


def test_surprise_opens_on_stored_answers_that_agree_with_their_json(without_models):
    for example in EXAMPLES.values():
        page = without_models.get(SURPRISE, params=example)
        reply = without_models.get("/api/lab/surprise", params=example).json()
        assert reply["stored"] and finding(page) == reply["finding"]
        tokens = reply["result"]["tokens"]
        shaded = soup(page).select_one(".surprise .card").select(".weighted .heat")
        shades = [float(tile["style"].partition(":")[2]) for tile in shaded]
        by_chance = sorted(zip([token["probability"] for token in tokens], shades, strict=True))
        assert [shade for _, shade in by_chance] == sorted(shades, reverse=True)


def test_a_tapped_token_shows_what_was_expected_there(without_models):
    pair = EXAMPLES["are or is"]
    parting = text_of(without_models.get(SURPRISE, params=pair), "#expected")
    assert "expect after “The keys to the cabinet”" in parting
    assert "gave “are”" in parting and "gave “is”" in parting
    second = without_models.get(SURPRISE, params=pair | {"at": 18})
    assert "cabinet is on the”? The model gave “table”" in text_of(second, "#expected")
    assert "comes first" in text_of(without_models.get(f"{SURPRISE}?at=0"), "#expected")


def test_a_text_without_a_stored_answer_is_one_tap_from_the_small_model(without_models):
    page = without_models.get(SURPRISE, params={"text": "she was <b>wifi</b>"})
    small = without_models.get(soup(page).select_one(".notice a.button")["href"])
    assert "does not know b, wifi." in text_of(small, ".notice")
    assert "<b>wifi" not in small.text


def test_a_lab_model_reads_any_text(serve, tiny_folder, jobs_at_once):
    model = tiny_folder("gpt2")
    client = serve(models=(model,))
    reply = client.post("/api/lab/surprise", json={"model": model, "text": "It was too big"}).json()
    assert "".join(token["text"] for token in reply["tokens"]).endswith(" was too big")
    assert reply["perplexity"] > 1
    page = client.get(SURPRISE, params={"model": model, "text": "שלום <b>x</b>"})
    assert soup(page).select_one(".surprise .weighted")["dir"] == "rtl"
    assert "<b>x" not in page.text and "\ufffd" not in page.text


def test_the_merges_of_a_tapped_word_appear_one_stage_at_a_time(without_models):
    asked = {"text": "naïve the", "token": 2}
    page = without_models.get(TOKENS, params=asked | {"stage": 2})
    assert texts(page, ".merges tr") == ["bytes ␣ t h e", "rule 1 ␣t h e", "rule 3 ␣t he"]
    assert text_of(page, ".merge-step").startswith("Rule 3 joins h and e.")
    whole = without_models.get(TOKENS, params={"text": asked["text"]})
    steps = without_models.get("/api/tokens/merges", params={"text": "naïve"}).json()
    assert texts(whole, ".merges .latest td") == [tile["text"] for tile in steps["tokens"]]
    assert "up to 48 bytes" in text_of(without_models.get(f"{TOKENS}?text={'x' * 49}"), "#merges")


def test_a_tokenizer_that_arrives_later_reaches_a_cached_page(serve, no_models, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    client, address = serve(models=(str(folder),)), f"{TOKENS}?text=cats&models=true"
    assert texts(client.get(address), "#tokenizers h2") == ["GPT-2"]
    word_pieces().save(str(folder / "tokenizer.json"))
    assert texts(client.get(address), "#tokenizers h2") == ["GPT-2", "mine"]
    (folder / "tokenizer.json").write_text("{")
    assert "of mine is damaged" in client.get(address).text
    assert client.get("/api/tokens/models?text=cats").json()["unreadable"] == ["mine"]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        (f"{SURPRISE}?at=99", "no token number 99"),
        (f"{SURPRISE}?model={DEFAULT_ENCODER}", "does not guess the next word"),
        (f"{SURPRISE}?other={'a+' * 129}", "limit here is 128"),
        (f"{TOKENS}?token=-1", "from 0 to 13"),
        (f"{TOKENS}?stage=9", "from 0 to 4"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_address_says_why(client, address, cause):
    page = client.get(address)
    assert page.status_code == 422 and cause in text_of(page, ".ask .error")
