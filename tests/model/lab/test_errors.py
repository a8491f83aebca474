"""The lab's errors name the field that caused them."""

from dataclasses import replace

import pytest

from wordlens.model.errors import WordlensError
from wordlens.model.lab.api import (
    fill_blank,
    run_ablation,
    run_context,
    run_induction,
    run_layers,
    switch_off,
    write_tokens,
)
from wordlens.model.lab.examples import DEFAULT_PAIR, find_pair
from wordlens.model.lab.experiments.distance import distance_steps
from wordlens.model.lab.experiments.effects import hide_tokens, run_knockout
from wordlens.model.lab.experiments.heads import head_maps, open_head
from wordlens.model.lab.experiments.order import run_order
from wordlens.model.lab.experiments.pairs import compare_prompts, run_pair
from wordlens.model.lab.files.catalogue import find_model
from wordlens.model.lab.running.models import load_model

TEXT, LONG, WORDS = "The car was too", "the car " * 100, ["big", "small"]


def pair(**changes):
    return replace(DEFAULT_PAIR, **changes)


MISTAKES = [
    ("text", "gpt2", lambda model: head_maps(model, " ")),
    ("text", "gpt2", lambda model: run_order(model, "The")),
    ("head", "gpt2", lambda model: open_head(head_maps(model, TEXT), "9.9")),
    ("prompt", "gpt2", lambda model: run_knockout(model, LONG, WORDS)),
    ("prompt", "gpt2", lambda model: compare_prompts(model, [TEXT, ""], WORDS)),
    ("first", "gpt2", lambda model: run_knockout(model, TEXT, ["", "big"])),
    ("second", "gpt2", lambda model: run_knockout(model, TEXT, ["big", LONG])),
    ("second", "gpt2", lambda model: run_pair(model, pair(candidates=["big", "big"]))),
    ("hidden", "gpt2", lambda model: hide_tokens(model, TEXT, WORDS, [99])),
    ("sentence", "gpt2", lambda model: run_pair(model, pair(sentence=TEXT))),
    ("sentence", "gpt2", lambda model: run_pair(model, pair(sentence=f"{LONG}[a/b]"))),
    ("question", "gpt2", lambda model: run_pair(model, pair(question="[big]"))),
    ("question", "gpt2", lambda model: next(distance_steps(model, pair(question=LONG)))),
    ("pair", "gpt2", lambda model: find_pair("teapot")),
    ("model", "gpt2", lambda model: find_model("teapot")),
    ("model", "gpt2", lambda model: load_model("nobody/teapot")),
    ("model", "llama", lambda model: run_order(model, TEXT)),
    ("model", "bloom", lambda model: run_knockout(model, TEXT, WORDS)),
    ("prompt", "gpt2", lambda model: run_layers(model, LONG)),
    ("word", "gpt2", lambda model: run_layers(model, TEXT, LONG)),
    ("sentences", "gpt2", lambda model: run_context(model, "car", [TEXT])),
    ("sentences", "gpt2", lambda model: run_context(model, "car", [TEXT, "The carpet"])),
    ("prompt", "gpt2", lambda model: run_ablation(model, "the " * 49, WORDS)),
    ("off", "gpt2", lambda model: switch_off(model, TEXT, WORDS, ["9.9"])),
    ("model", "mamba", lambda model: run_ablation(model, TEXT, WORDS)),
    ("model", "rwkv", run_induction),
    ("model", "gpt2", lambda model: fill_blank(model, "The [MASK] was too big")),
    ("tokens", "gpt2", lambda model: write_tokens(model, TEXT, 201)),
    ("temperature", "gpt2", lambda model: write_tokens(model, TEXT, temperature=float("nan"))),
    ("kept", "gpt2", lambda model: write_tokens(model, TEXT, kept=[1200])),
]


@pytest.mark.parametrize(
    ("field", "kind", "mistake"), MISTAKES, ids=[mistake[0] for mistake in MISTAKES]
)
def test_the_field_at_fault_is_named(tiny, field, kind, mistake):
    model = tiny(kind)
    with pytest.raises(WordlensError) as raised:
        mistake(model)
    assert raised.value.field == field
