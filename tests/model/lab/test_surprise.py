import math
from dataclasses import replace

import pytest
import torch

from wordlens.model.errors import InputError
from wordlens.model.lab.censored import censored_answer
from wordlens.model.lab.experiments.surprise import SURPRISE, measure_surprise
from wordlens.model.lab.guesses import Guess, NextAfter
from wordlens.model.lab.surprise.findings import surprise_finding
from wordlens.model.lab.surprise.one_head import one_head_surprise
from wordlens.model.lab.surprise.reading import (
    ControlledReading,
    ReadToken,
    Surprise,
    another_order,
    reading_of,
)

TEXT = "The suitcase would not fit in the car."


def text_of(reading):
    return "".join(token.text for token in reading.all_tokens)


def assert_as_transformers(reading, plain, text):
    ids = plain.ids(text)
    output = plain.run(text, labels=torch.tensor([ids]))
    chances = output.logits[0, :-1].log_softmax(-1).exp()
    assert [token.id for token in reading.tokens] == ids[1:]
    expected = chances[range(len(ids) - 1), ids[1:]].tolist()
    assert [token.probability for token in reading.tokens] == pytest.approx(expected, rel=2e-3)
    assert [token.expected.guesses[0].id for token in reading.tokens] == chances.argmax(-1).tolist()
    assert reading.perplexity == pytest.approx(output.loss.exp().item(), rel=1e-3)


@pytest.mark.parametrize(("kind", "starts"), [("gpt2", False), ("llama", True)])
def test_probabilities_and_perplexity_are_those_of_transformers(tiny, plain, kind, starts):
    model = tiny(kind, starts=True) if starts else tiny(kind)
    result = measure_surprise(model, TEXT, "It was too big")
    assert_as_transformers(result, plain(model), TEXT)
    assert_as_transformers(result.other, plain(model), "It was too big")
    jumble = text_of(result.shuffled).removeprefix("<s>")
    assert jumble != TEXT and sorted(jumble.split()) == sorted(TEXT.split())
    assert_as_transformers(result.shuffled, plain(model), jumble)


@pytest.mark.slow
def test_the_stored_answer_is_what_gpt2_gives(gpt2, plain):
    call = SURPRISE.ask_from({})
    assert_as_transformers(call.stored, plain(gpt2), call.text)


def test_the_control_never_has_the_original_order():
    for words in ("ab", "aab", "aba", "abc", "aaaaab"):
        shuffled = "".join(words[place] for place in another_order(words))
        assert shuffled != words and sorted(shuffled) == sorted(words)
    assert another_order("aaa") is another_order("a") is None


def test_split_characters_are_readable_and_one_word_has_no_control(tiny):
    result = measure_surprise(tiny("gpt2"), "猫")
    assert [token.text for token in result.all_tokens] == ["猫 (1/3)", "猫 (2/3)", "猫 (3/3)"]
    assert result.shuffled is None and "no other order" in surprise_finding(result)
    assert "surprised by part of “猫”," in surprise_finding(result)


@pytest.mark.parametrize(
    ("text", "other", "field", "cause"),
    [
        ("a", "", "text", "single token"),
        (" ", "", "text", "empty"),
        (TEXT, "a", "other", "single token"),
        (TEXT, "猫" * 43, "other", "129 tokens, and the limit here is 128"),
    ],
)
def test_unusable_text_is_refused(tiny, text, other, field, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        measure_surprise(tiny("gpt2"), text, other)
    assert refusal.value.field == field


def test_an_encoder_is_refused(tiny):
    with pytest.raises(InputError, match="does not guess the next word"):
        measure_surprise(tiny("bert", encoder=True), TEXT)


def made_up(*chances, first=1, guess=" best"):
    """A token's id follows from its probability, so two of these part where those differ."""
    expected = NextAfter("so far", [Guess(0, guess, 0.5)])
    tokens = [ReadToken(round(1 / chance), " word", chance, expected) for chance in chances]
    return ControlledReading(**vars(reading_of([ReadToken(first, "A"), *tokens])), shuffled=None)


def as_result(reading, other=None):
    return Surprise(**vars(reading), model="made up", vocabulary=100, other=other)


@pytest.mark.parametrize(
    ("other", "parting", "said"),
    [
        (made_up(0.5, 0.01), 2, ["finds the first text 10 times as likely as the second."]),
        (made_up(0.1, 0.5), 1, ["both texts about equally likely"]),
        (made_up(0.5, 0.1), None, ["exactly the same way"]),
        (made_up(0.5, 0.2, first=2), 0, ["Not counting their first", "second text 2 times"]),
        (
            made_up(0.5, 0.1, 0.5, 0.5),
            3,
            ["second text 1.5 times as likely as the first, token for", "the first 4 times"],
        ),
    ],
)
def test_two_texts_are_compared_fairly(other, parting, said):
    result = as_result(made_up(0.5, 0.1), other)
    assert result.parting == parting
    assert [words for words in said if words not in surprise_finding(result)] == []


def test_the_finding_admits_an_easier_shuffle_and_names_the_whole_word():
    result = replace(as_result(made_up(0.01, 0.1)), shuffled=made_up(0.1, 1))
    assert surprise_finding(result).endswith("10 times as easy to guess.")
    result.tokens[1] = replace(result.tokens[1], text="ing")
    assert "by “word” in “wording”, where it expected “best”" in surprise_finding(result)


def test_guesses_are_censored_and_what_was_typed_is_not():
    result = as_result(made_up(0.1, guess=" shit"), made_up(0.2, guess=" shit"))
    result.tokens[0] = replace(result.tokens[0], text=" shit")
    shown = censored_answer("A shit", result)
    guesses = [own.tokens[0].expected.guesses[0].text for own in (shown, shown.other)]
    assert (shown.tokens[0].text, guesses) == (" shit", [" [censored]"] * 2)


def test_the_small_model_agrees_with_its_network_as_the_window_slides(reference):
    words = reference.corpus.vocabulary[1:111]
    result, window = one_head_surprise(reference, " ".join(words)), reference.recipe.context
    assert len(words) > window
    for reading in (result, result.shuffled):
        ids = torch.tensor([token.id for token in reading.all_tokens])
        network, losses = reference.runs["real"].final.model, []
        for place, token in enumerate(reading.tokens, start=1):
            logits = network(ids[None, :place][:, -window:])[0, -1]
            losses.append(torch.nn.functional.cross_entropy(logits, ids[place]).item())
            assert token.expected.guesses[0].id == logits.argmax()
        assert [-math.log(token.probability) for token in reading.tokens] == pytest.approx(
            losses, abs=1e-3
        )
        assert reading.perplexity == pytest.approx(math.exp(sum(losses) / len(losses)), rel=1e-3)


def test_unknown_words_never_pass_for_well_predicted(reference):
    result = one_head_surprise(reference, "She was a Zzyzx, 42!")
    assert [token.probability is None for token in result.tokens] == [False, False, True]
    assert result.perplexity == pytest.approx(one_head_surprise(reference, "she was a").perplexity)
    assert (result.unknown, result.dropped) == (["Zzyzx"], [",", "42", "!"])
    nonsense = one_head_surprise(reference, "wifi emoji selfie")
    assert nonsense.perplexity is None and "cannot score" in nonsense.finding
    for other in ("she was a lady", "she was a wifi"):
        assert "cannot compare" in one_head_surprise(reference, "she was a zzyzx", other).finding
    assert "times as" in one_head_surprise(reference, "the zzyzx are", "the zzyzx is").finding


@pytest.mark.parametrize(
    ("text", "cause"), [("she!", "needs one word"), ("12", "only letters"), ("a " * 129, "is 128")]
)
def test_the_small_model_refuses_unusable_text(reference, text, cause):
    with pytest.raises(InputError, match=cause):
        one_head_surprise(reference, text)
