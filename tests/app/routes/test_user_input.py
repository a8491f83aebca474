"""What people type as a word or a sentence."""

import html
import json
import re
import unicodedata

import numpy as np
import pytest
from bs4 import BeautifulSoup


@pytest.fixture
def word(client):
    return lambda typed: client.get("/api/experiments/reference/word", params={"word": typed})


@pytest.fixture
def attention(client):
    return lambda text: client.get("/api/experiments/reference/attention", params={"text": text})


@pytest.fixture
def page(client):
    return lambda path, **query: BeautifulSoup(client.get(path, params=query).text, "html.parser")


def heatmaps(page):
    values = (value for tag in page.find_all() for value in tag.attrs.values())
    return [json.loads(value) for value in values if '"type":"heatmap"' in value]


def test_repeated_words_never_merge(attention, page):
    text = "the dog saw the other dog"
    for run in attention(text).json()["runs"].values():
        assert np.shape(run["weights"]) == (6, 6)
        assert not np.triu(run["weights"], 1).any()
        np.testing.assert_allclose(np.sum(run["weights"], axis=1), 1, rtol=1e-5)
    real, shuffled = heatmaps(page("/attention", text=text))
    for axis in (real["layout"]["xaxis"], shuffled["layout"]["yaxis"]):
        assert axis["tickvals"] == [0, 1, 2, 3, 4, 5]
        assert [tick.split()[0] for tick in axis["ticktext"]] == text.split()


def test_unknown_words_keep_their_places_and_are_marked(attention, page):
    tokens = attention("WiFi emoji selfie").json()["tokens"]
    assert [token["text"] for token in tokens] == ["WiFi", "emoji", "selfie"]
    assert [token["known"] for token in tokens] == [False] * 3
    assert "wife" in tokens[0]["suggestions"]
    shown = page("/attention", text="WiFi emoji selfie")
    assert [mark.text for mark in shown.select(".notice .unknown-word")] == [
        "WiFi?",
        "emoji?",
        "selfie?",
    ]


def test_the_offered_sentences_have_no_unknown_word(attention, page):
    offered = [link.text for link in page("/attention").select(".examples a")]
    assert len(offered) >= 3
    assert all(token["known"] for text in offered for token in attention(text).json()["tokens"])


@pytest.mark.parametrize("typed", [" Emma ", "EMMA", "emma.", "“Emma!”", "_emma_"])
def test_case_space_and_punctuation_do_not_hide_a_word(word, page, typed):
    assert word(typed).json()["word"] == "emma"
    assert "“emma” is most like" in page("/word", experiment="reference", word=typed).h1.text


def test_a_curly_apostrophe_is_a_straight_one(attention, word):
    curly = attention("I don’t").json()
    assert curly == attention("I don't").json()
    assert [token["text"] for token in curly["tokens"]] == ["I", "don", "t"]
    assert word("don’t").json()["suggestions"] == ["don", "t"]


@pytest.mark.parametrize("typed", ["zzyzx", "(", "नदी", ".*", "<unknown>x"])
def test_a_word_outside_the_vocabulary_gets_suggestions(word, page, typed):
    reply = word(typed)
    assert reply.status_code == 404
    assert f"“{typed}”" in reply.json()["detail"] and "does not know" in reply.json()["detail"]
    suggested = reply.json()["suggestions"][0]
    assert word(suggested).json()["word"] == suggested
    assert (
        page("/word", experiment="reference", word=typed).select_one(".error a").text == suggested
    )


def test_completions_match_literally(page):
    def completed(typed):
        return [
            option["value"] for option in page("/word/completions", word=typed).select("option")
        ]

    assert completed("Happ")[:2] == ["happy", "happiness"]
    assert completed("h.pp") == completed("(") == []


def test_a_slip_suggests_the_word(word):
    assert word("hapy").json()["suggestions"][0] == "happy"


def test_a_word_outside_the_classes_has_neighbours_and_no_probe(word):
    the = word("the").json()
    assert "in none of the 4 types of word" in the["note"]
    assert [(len(run["neighbours"]), run["probe"]) for run in the["runs"].values()] == [
        (10, None)
    ] * 2


@pytest.mark.parametrize("text", ["", "   ", "123 !!!"])
def test_no_words_get_a_prompt(attention, page, text):
    reply = attention(text)
    assert reply.status_code == 422
    assert reply.json()["detail"].startswith("Type some words.")
    assert ("“123 !!!” was left out" in reply.json()["detail"]) == bool(text.strip())
    assert "Type some words." in page("/attention", text=text).select_one("form .error").text


def test_an_empty_word_gets_a_prompt(word):
    assert word("  ").json() == {"detail": "Type a word."}


def test_what_was_dropped_is_said(attention, page):
    assert attention("she had 12 cats!").json()["dropped"] == ["12", "!"]
    assert page("/attention", text="she had 12 cats!").select_one(".notice code").text == "12 !"


def test_one_word(attention):
    runs = attention("she").json()["runs"].values()
    assert [(run["weights"], len(run["next"])) for run in runs] == [([[1]], 8)] * 2


def test_the_longest_sentence_and_word_are_read_whole(attention):
    assert np.shape(attention("she " * 96).json()["runs"]["real"]["weights"]) == (96, 96)
    assert attention(("x" * 100).ljust(2000)).json()["tokens"][0]["text"] == "x" * 100


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("she " * 97, "97 words, and the model reads 96 at most"),
        ("x" * 101, "may have 100 letters"),
        ("a" + "\u0301" * 31, "more than 30 accents"),
        ("x" * 5000, "96 words, and 2,000 characters"),
    ],
    ids=["97 words", "101 letters", "stacked accents", "5000 letters"],
)
def test_a_limit_is_stated_and_nothing_is_cut(attention, text, limit):
    reply = attention(text)
    assert reply.status_code == 422
    assert limit in reply.json()["detail"]


def test_a_word_of_5000_letters_gets_the_limit(word):
    assert (
        word("x" * 5000).json()["detail"] == "A word may have 100 letters, and one here has 5,000."
    )


def test_the_longest_word_of_the_dictionary_is_just_not_in_this_vocabulary(word):
    reply = word("pneumonoultramicroscopicsilicovolcanoconiosis")
    assert (reply.status_code, "does not know the word" in reply.text) == (404, True)


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("experiments/reference/word?word=", "more than 30 accents"),
        ("experiments/reference/attention?text=", "more than 30 accents"),
        ("experiments/reference/write?text=", "more than 30 accents"),
        ("experiments/reference/tokens?text=", "GPT-2 cuts this text"),
        ("spaces/reference/axis?end=old&start=", "does not know the word"),
    ],
)
def test_a_tall_stack_of_accents_is_never_sorted(client, monkeypatch, path, said):
    stack, sorted_, normalize = "a" + "\u0301\u0316" * 900, [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: sorted_.append(len(text)) or normalize(form, text),
    )
    assert said in client.get(f"/api/{path}{stack}").text
    client.get(f"/word/completions?word={stack}")
    assert client.get(f"/api/experiments/{stack}").status_code == 404
    assert 30 < max(sorted_) < 50


@pytest.mark.parametrize("typed", ["<b>x</b>", "<a href=//x>y</a>", "%{z}", "{{7*7}}", "\"'><b>x"])
def test_markup_is_shown_as_typed(page, typed):
    for path in ("/word", "/"):
        shown = page(path, word=typed)
        assert shown.select_one("input[name=word]")["value"] == typed
        assert re.search(f"does not know (the word )?“{re.escape(typed)}”", shown.main.text)

    shown = page("/attention", text=f"she {typed}")
    field = shown.select_one("[name=text]")
    assert field.text.removeprefix("\n") == f"she {typed}"
    assert not shown.select("a[href='//x']") + shown.find_all("b", string="x")
    dropped = shown.select_one(".notice code").text
    assert dropped.replace(" ", "") == "".join(
        sign for sign in typed if not sign.isalpha() and sign != " "
    )


def test_a_class_name_with_markup_reaches_plotly_as_text(serve, home):
    name, client = "<b>%{z}</b>", serve()
    words = client.get("/api/experiments/tiny/embeddings").json()["words"][1:11]
    file = "".join(f"{word},{name if at % 2 else 'plain'}\n" for at, word in enumerate(words))
    client.post("/api/experiments/tiny/labels", files={"file": ("odd.csv", file)})

    shown = BeautifulSoup(client.get("/probe?experiment=tiny&labels=odd").text, "html.parser")
    assert name in shown.main.text
    values = [value for tag in shown.find_all() for value in tag.attrs.values()]
    figures = [json.loads(value)["layout"] for value in values if '"ticktext"' in value]
    axes = [axis for layout in figures for axis in layout.values() if "ticktext" in str(axis)]
    ticks = [tick for axis in axes for tick in axis["ticktext"] if "z}" in tick]
    assert ticks
    for tick in ticks:
        assert name in html.unescape(tick)
        assert "<b>" not in tick and "%{" not in tick
