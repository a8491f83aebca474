"""The built-in examples' stored answers, and the keys that find them."""

import re
from dataclasses import dataclass, field, replace

import pytest

from wordlens.model.lab import stored as storing
from wordlens.model.lab.examples import (
    CLASSIC_PAIRS,
    DEFAULT_PAIR,
    HEADS_TEXTS,
    PAIRS,
    Pair,
    prompts_of,
)
from wordlens.model.lab.experiments import all_questions
from wordlens.model.lab.experiments.distance import DISTANCE
from wordlens.model.lab.experiments.effects import HIDE, KNOCKOUT
from wordlens.model.lab.experiments.heads import HEADS
from wordlens.model.lab.experiments.order import ORDER
from wordlens.model.lab.experiments.pairs import PAIR
from wordlens.model.lab.experiments.switch_off import ABLATION, SWITCH_OFF
from wordlens.model.lab.experiments.writing import WRITING
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.questions import SMALL_MODELS, steps_of
from wordlens.model.lab.steps import run_to_end
from wordlens.model.lab.stored import FOLDER, stored_calls, stored_models
from wordlens.model.progress import ignore
from wordlens.model.text.censoring import offensive_spans


def as_typed(pair):
    first, second = pair.candidates
    texts = {name: getattr(pair, name) for name in ("sentence", "question", "answer_start")}
    return texts | {"first": first, "second": second}


def test_exactly_the_declared_examples_are_stored():
    calls = [call for model in stored_models() for call in stored_calls(model)]
    assert sorted(f"{call.key}.json.gz" for call in calls) == sorted(
        file.name for file in FOLDER.iterdir()
    )
    assert [call for call in calls if not isinstance(call.stored, call.question.result)] == []


def test_rebuilding_stores_each_example_and_removes_the_rest(tiny, tmp_path, monkeypatch):
    for module in ("lab.questions", "storage.shipped"):
        monkeypatch.setattr(f"wordlens.model.{module}.ARTIFACTS", tmp_path)
    monkeypatch.setattr("wordlens.model.storage.shipped._read", {})
    monkeypatch.setattr(storing, "FOLDER", folder := tmp_path / "lab")
    monkeypatch.setattr(storing, "all_questions", lambda: [ABLATION, SWITCH_OFF])
    monkeypatch.setattr(storing, "download", lambda name: None)
    monkeypatch.setattr(storing, "load_any", lambda name: tiny("gpt2"))
    folder.mkdir()
    (folder / "outdated.json.gz").touch()
    storing.store_examples(ignore)
    kinds = sorted(file.name.rpartition("-")[0] for file in folder.iterdir())
    assert kinds == ["ablate"] * 3 + ["switch-off"] * 9
    helping = ABLATION.ask_from({}).stored.strongest[0]
    assert SWITCH_OFF.ask_from({"off": helping}).stored.off == helping


def test_the_stored_writing_has_no_offensive_or_violent_word():
    """A floor, and no more: whoever changes an example start must read what it gives."""
    calls = WRITING.stored_calls(DEFAULT_MODEL)
    text = " ".join("".join(token.text for token in call.stored.tokens) for call in calls)
    assert text and offensive_spans(text) == []
    assert re.findall(r"(?i)\b(?:kill|murder|sex)", text) == []


@pytest.mark.parametrize("text", HEADS_TEXTS)
def test_each_example_text_has_its_answers(text):
    assert "".join(HEADS.ask(DEFAULT_MODEL, text=text).stored.scores.tokens) == text
    assert "".join(ORDER.ask(DEFAULT_MODEL, text=text).stored.tokens) == text


@pytest.mark.parametrize("model", SMALL_MODELS)
def test_each_pair_has_its_answer(model):
    answers = [PAIR.ask_from(as_typed(pair) | {"model": model}).stored for pair in PAIRS]
    assert [(answer.model, answer.pair) for answer in answers] == [(model, pair) for pair in PAIRS]


@pytest.mark.parametrize("pair", CLASSIC_PAIRS, ids=lambda pair: pair.name)
def test_each_classic_pair_has_its_distance_and_effects(pair):
    assert DISTANCE.ask_from(as_typed(pair)).stored.pair == pair
    asked = {"prompt": prompts_of(pair)[0], "candidates": tuple(pair.candidates)}
    for model in SMALL_MODELS:
        knockout, hiding = (
            KNOCKOUT.ask(model, **asked).stored,
            HIDE.ask(model, **asked, hidden=()).stored,
        )
        assert "".join(knockout.tokens) == "".join(hiding.tokens) == asked["prompt"]
        assert sum(knockout.attention_mean) + knockout.own_attention == pytest.approx(1, abs=1e-5)


def test_a_new_input_or_field_with_a_default_keeps_the_key():
    @dataclass(frozen=True)
    class RicherPair(Pair):
        language: str = "en"
        hints: list[str] = field(default_factory=list)

    richer = replace(PAIR, compute=lambda model, pair, temperature=0.0: None)
    pair, key = RicherPair(**vars(DEFAULT_PAIR)), PAIR.ask(DEFAULT_MODEL, pair=DEFAULT_PAIR).key
    assert richer.ask(DEFAULT_MODEL, pair=pair, temperature=0.0).key == key
    assert richer.ask(DEFAULT_MODEL, pair=pair, temperature=1).key != key
    assert richer.ask(DEFAULT_MODEL, pair=replace(pair, language="de")).key != key


def test_no_two_questions_share_a_route():
    routes = [(method, asked.name) for asked in all_questions() for method in asked.methods]
    assert len(set(routes)) == len(routes) > 1


@pytest.mark.slow
def test_stored_answers_are_what_the_model_gives(gpt2):
    def both(call):
        return call.stored, run_to_end(steps_of(call.question.compute, call.arguments, gpt2))

    stored, live = both(HEADS.ask(DEFAULT_MODEL, text=HEADS_TEXTS[1]))
    assert abs(stored.weights - live.weights).max() < 2e-3
    stored, live = both(KNOCKOUT.ask_from({}))
    assert stored.effect == pytest.approx(live.effect, abs=1e-3)
