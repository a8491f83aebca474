"""Knock-out on GPT-2: its speed against a plain loop of single passes, and its memory."""

import sys
from collections.abc import Iterable
from typing import Any

import torch

from wordlens.model.lab.examples import DEFAULT_PAIR, filler, prompts_of
from wordlens.model.lab.experiments.effects import run_knockout
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.limits import TOKEN_LIMIT
from wordlens.model.lab.running.models import load_model
from wordlens.model.lab.running.tokens import encode

from .against_loop import against_loop
from .tools import Row, run_watched

ROUNDS = 5


@torch.inference_mode()
def plain_loop(network: Any, ids: list[int], x: int, y: int, **options: Any) -> list[float]:
    """The same experiment, one pass at a time: the mask check's two, the intact prompt, and one
    for each hidden token. Returns the effects."""

    def contrast(hidden: Iterable[int]) -> float:
        allowed = torch.ones(len(ids), len(ids), dtype=torch.bool).tril()
        for position in hidden:
            allowed[position + 1 :, position] = False
        mask = torch.where(allowed, 0.0, torch.finfo(torch.float32).min)[None, None]
        logits = network(torch.tensor([ids]), attention_mask=mask, **options).logits[0, -1]
        return float(logits[x] - logits[y])

    earlier = range(len(ids) - 1)
    contrast(earlier)
    network(torch.tensor([ids[-1:]]), position_ids=torch.tensor([[len(ids) - 1]]))
    intact = contrast([])
    return [contrast([position]) - intact for position in earlier]


def speed() -> list[Row]:
    return against_loop(
        "Knock-out",
        lambda *asked: run_knockout(*asked).effect,
        plain_loop,
        prompts_of(DEFAULT_PAIR)[0],
        DEFAULT_PAIR.candidates,
        prompt_name="suitcase",
        rounds=ROUNDS,
    )


def run_at_the_limit() -> None:
    model = load_model(DEFAULT_MODEL)
    prompt = "".join(encode(model, filler(TOKEN_LIMIT)).tokens[:TOKEN_LIMIT])
    assert len(run_knockout(model, prompt, DEFAULT_PAIR.candidates).tokens) == TOKEN_LIMIT


def measure() -> list[Row]:
    download(DEFAULT_MODEL)
    _, peak = run_watched(sys.executable, "-m", __name__)
    return [*speed(), (f"Knock-out, peak resident GB at {TOKEN_LIMIT} tokens", peak, "under 2")]


if __name__ == "__main__":
    run_at_the_limit()
