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
    ("text", "gpt2", lambda it: head_maps(it, " ")),
    ("text", "gpt2", lambda it: run_order(it, "The")),
    ("head", "gpt2", lambda it: open_head(head_maps(it, TEXT), "9.9")),
    ("prompt", "gpt2", lambda it: run_knockout(it, LONG, WORDS)),
    ("prompt", "gpt2", lambda it: compare_prompts(it, [TEXT, ""], WORDS)),
    ("first", "gpt2", lambda it: run_knockout(it, TEXT, ["", "big"])),
    ("second", "gpt2", lambda it: run_knockout(it, TEXT, ["big", LONG])),
    ("second", "gpt2", lambda it: run_pair(it, pair(candidates=["big", "big"]))),
    ("hidden", "gpt2", lambda it: hide_tokens(it, TEXT, WORDS, [99])),
    ("sentence", "gpt2", lambda it: run_pair(it, pair(sentence=TEXT))),
    ("sentence", "gpt2", lambda it: run_pair(it, pair(sentence=f"{LONG}[a/b]"))),
    ("question", "gpt2", lambda it: run_pair(it, pair(question="[big]"))),
    ("question", "gpt2", lambda it: next(distance_steps(it, pair(question=LONG)))),
    ("pair", "gpt2", lambda it: find_pair("teapot")),
    ("model", "gpt2", lambda it: find_model("teapot")),
    ("model", "gpt2", lambda it: load_model("nobody/teapot")),
    ("model", "llama", lambda it: run_order(it, TEXT)),
    ("model", "bloom", lambda it: run_knockout(it, TEXT, WORDS)),
    ("prompt", "gpt2", lambda it: run_layers(it, LONG)),
    ("word", "gpt2", lambda it: run_layers(it, TEXT, LONG)),
    ("sentences", "gpt2", lambda it: run_context(it, "car", [TEXT])),
    ("sentences", "gpt2", lambda it: run_context(it, "car", [TEXT, "The carpet"])),
    ("prompt", "gpt2", lambda it: run_ablation(it, "the " * 49, WORDS)),
    ("off", "gpt2", lambda it: switch_off(it, TEXT, WORDS, ["9.9"])),
    ("model", "mamba", lambda it: run_ablation(it, TEXT, WORDS)),
    ("model", "rwkv", run_induction),
    ("model", "gpt2", lambda it: fill_blank(it, "The [MASK] was too big")),
    ("tokens", "gpt2", lambda it: write_tokens(it, TEXT, 201)),
    ("temperature", "gpt2", lambda it: write_tokens(it, TEXT, temperature=float("nan"))),
    ("kept", "gpt2", lambda it: write_tokens(it, TEXT, kept=[1200])),
]


@pytest.mark.parametrize(("field", "kind", "mistake"), MISTAKES, ids=[it[0] for it in MISTAKES])
def test_the_field_at_fault_is_named(tiny, field, kind, mistake):
    model = tiny(kind)
    with pytest.raises(WordlensError) as raised:
        mistake(model)
    assert raised.value.field == field
