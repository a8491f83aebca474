"""The built-in examples' stored answers, and the keys that find them."""

import re
from dataclasses import dataclass, field, replace

import pytest

from wordlens.model.lab import questions as ask
from wordlens.model.lab.examples import (
    CLASSIC_PAIRS,
    DEFAULT_PAIR,
    HEADS_TEXTS,
    PAIRS,
    Pair,
    prompts_of,
    written_pair,
)
from wordlens.model.lab.files.catalogue import DEFAULT_ENCODER, DEFAULT_MODEL
from wordlens.model.lab.steps import run_to_end
from wordlens.model.lab.stored import STORED_MODELS, built_in_questions, stored_answer, stored_keys
from wordlens.model.text.censoring import offensive_spans


def as_typed(pair):
    return written_pair(pair.sentence, pair.question, pair.candidates, pair.answer_start)


def test_exactly_the_built_in_questions_are_stored():
    asked = [
        question
        for model in (*STORED_MODELS, DEFAULT_ENCODER)
        for question in built_in_questions(model)
    ]
    assert sorted(it.key for it in asked) == sorted(stored_keys())
    assert [it for it in asked if not isinstance(stored_answer(it), it.shape)] == []


def test_the_stored_writing_has_no_offensive_or_violent_word():
    """A floor, and no more: whoever changes an example start must read what it gives."""
    asked = [it for it in built_in_questions(DEFAULT_MODEL) if isinstance(it, ask.AskWriting)]
    text = " ".join("".join(token.text for token in stored_answer(it).tokens) for it in asked)
    assert text and offensive_spans(text) == []
    assert re.findall(r"(?i)\b(?:kill|murder|sex)", text) == []


@pytest.mark.parametrize("text", HEADS_TEXTS)
def test_each_example_text_has_its_answers(text):
    assert "".join(stored_answer(ask.AskHeads(DEFAULT_MODEL, text)).scores.tokens) == text
    assert "".join(stored_answer(ask.AskOrder(DEFAULT_MODEL, text)).tokens) == text


@pytest.mark.parametrize("model", STORED_MODELS)
def test_each_pair_has_its_answer(model):
    answers = [stored_answer(ask.AskPair(model, as_typed(pair))) for pair in PAIRS]
    assert [(it.model, it.pair) for it in answers] == [(model, pair) for pair in PAIRS]


@pytest.mark.parametrize("pair", CLASSIC_PAIRS, ids=lambda pair: pair.name)
def test_each_classic_pair_has_its_distance_and_effects(pair):
    assert stored_answer(ask.AskDistance(DEFAULT_MODEL, as_typed(pair))).pair == pair
    prompt, candidates = prompts_of(pair)[0], tuple(pair.candidates)
    for model in STORED_MODELS:
        knockout = stored_answer(ask.AskKnockout(model, prompt, candidates))
        hiding = stored_answer(ask.AskHiding(model, prompt, candidates, ()))
        assert "".join(knockout.tokens) == "".join(hiding.tokens) == prompt
        assert sum(knockout.attention_mean) + knockout.own_attention == pytest.approx(1, abs=1e-5)


def test_a_rename_or_a_new_field_with_a_default_keeps_the_key():
    @dataclass(frozen=True)
    class RicherPair(Pair):
        language: str = "en"
        hints: list[str] = field(default_factory=list)

    @dataclass(frozen=True)
    class Renamed(ask.AskPair):
        temperature: float = 0.0

    pair, key = RicherPair(**vars(DEFAULT_PAIR)), ask.AskPair(DEFAULT_MODEL, DEFAULT_PAIR).key
    assert Renamed(DEFAULT_MODEL, pair).key == key
    assert Renamed(DEFAULT_MODEL, pair, temperature=1).key != key
    assert Renamed(DEFAULT_MODEL, replace(pair, language="de")).key != key


def test_no_two_questions_share_a_kind():
    kinds = [question.kind for question in ask.Question.__subclasses__()]
    assert len(set(kinds)) == len(kinds) > 1


def test_stored_answers_are_what_the_model_gives(gpt2):
    def both(question):
        return stored_answer(question), run_to_end(question.steps(gpt2))

    stored, live = both(ask.AskHeads(DEFAULT_MODEL, HEADS_TEXTS[1]))
    assert abs(stored.weights - live.weights).max() < 2e-3
    prompt = prompts_of(DEFAULT_PAIR)[0]
    stored, live = both(ask.AskKnockout(DEFAULT_MODEL, prompt, DEFAULT_PAIR.candidates))
    assert stored.effect == pytest.approx(live.effect, abs=1e-3)
