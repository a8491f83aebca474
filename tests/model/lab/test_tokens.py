import pytest

from wordlens.model.errors import InputError
from wordlens.model.lab.running.tokens import encode, encode_candidates, encode_prompt, token_text


@pytest.mark.slow
def test_characters_split_over_tokens_are_readable_and_marked(gpt2):
    tokens = encode(gpt2, "naïve 猫 🙂").tokens
    assert tokens == ["na", "ïve", " 猫 (1/3)", "猫 (2/3)", "猫 (3/3)", " 🙂"]


@pytest.mark.parametrize(("starts", "shown"), [(True, "<s>Hello"), (False, "Hello")])
def test_a_start_token_is_fed_and_shown_where_the_tokenizer_adds_one(tiny, starts, shown):
    model = tiny("llama", starts=starts)
    encoded = encode(model, "Hello")
    assert encoded.ids == model.tokenizer.encode("Hello")
    assert "".join(encoded.tokens) == shown


@pytest.mark.parametrize("text", ["<b>x</b> %{z} {{7*7}}", "  two\n\nlines\t ", "<|endoftext|> a"])
@pytest.mark.slow
def test_tokens_spell_the_text_as_typed(gpt2, text):
    assert "".join(encode(gpt2, text).tokens) == text


def test_no_token_on_its_own_is_unreadable(tiny):
    model = tiny("gpt2")
    texts = [token_text(model, token) for token in range(model.config.vocab_size)]
    assert not any("Ġ" in text or "\ufffd" in text for text in texts)
    assert {" the", "\\xe7 (part of a character)", "(unused token 1199)"} <= set(texts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), (" \n", "empty"), ("x" * 5000, "limit here is 128"), ("a\ud800", "broken")],
    ids=["empty", "blank", "long", "surrogate"],
)
def test_unusable_text_is_refused(tiny, text, cause):
    with pytest.raises(InputError, match=cause):
        encode_prompt(tiny("gpt2"), text)


@pytest.mark.slow
def test_a_leading_space_makes_no_new_candidate(gpt2):
    bare, spaced = (encode_candidates(gpt2, [jar, "councilmen"]) for jar in ("jar", " jar"))
    assert bare == spaced
    assert [candidate.tokens for candidate in bare.shown()] == [[" jar"], [" council", "men"]]


@pytest.mark.parametrize(
    ("candidates", "cause"),
    [
        (["jar", " jar"], "the same"),
        (["council", "councilmen"], "same token, “ council”"),
        (["jar"], "exactly two"),
        (["jar", " "], "empty"),
        (["jar", "lid " * 17], "16 tokens"),
    ],
)
@pytest.mark.slow
def test_unusable_candidates_are_refused(gpt2, candidates, cause):
    with pytest.raises(InputError, match=cause):
        encode_candidates(gpt2, candidates)
