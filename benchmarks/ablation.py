"""Switching each of GPT-2's heads off: its speed against a plain loop, and its memory."""

import sys
from functools import partial
from typing import Any

import torch

from wordlens.model.lab.examples import filler
from wordlens.model.lab.experiments.switch_off import (
    ABLATION_PROMPTS,
    ABLATION_TOKEN_LIMIT,
    run_ablation,
)
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.running.models import load_model
from wordlens.model.lab.running.tokens import encode

from .against_loop import against_loop
from .tools import Row, run_watched

ROUNDS = 3
PROMPT, CANDIDATES = next(iter(ABLATION_PROMPTS.items()))


@torch.inference_mode()
def plain_loop(network: Any, ids: list[int], x: int, y: int, **options: Any) -> list[float]:
    """One pass for the intact model, and one for each head. Returns the effects."""

    def contrast() -> float:
        logits = network(torch.tensor([ids]), **options).logits[0, -1]
        return float(logits[x] - logits[y])

    def silence(head: int, _: Any, inputs: tuple[torch.Tensor]) -> None:
        inputs[0].unflatten(-1, (network.config.n_head, -1))[:, :, head] = 0

    intact, effects = contrast(), []
    for block in network.transformer.h:
        for head in range(network.config.n_head):
            with block.attn.c_proj.register_forward_pre_hook(partial(silence, head)):
                effects.append(contrast() - intact)
    return effects


def speed() -> list[Row]:
    return against_loop(
        "Each head off",
        lambda *asked: [effect for row in run_ablation(*asked).effect for effect in row],
        plain_loop,
        PROMPT,
        CANDIDATES,
        prompt_name="Mary and John",
        rounds=ROUNDS,
    )


def run_at_the_limit() -> None:
    model, limit = load_model(DEFAULT_MODEL), ABLATION_TOKEN_LIMIT
    prompt = "".join(encode(model, filler(limit)).tokens[:limit])
    assert len(run_ablation(model, prompt, CANDIDATES).tokens) == limit


def measure() -> list[Row]:
    download(DEFAULT_MODEL)
    _, peak = run_watched(sys.executable, "-m", __name__)
    what = f"Each head off, peak resident GB at {ABLATION_TOKEN_LIMIT} tokens"
    return [*speed(), (what, peak, "under 2")]


if __name__ == "__main__":
    run_at_the_limit()
