"""Switching each of GPT-2's heads off: its speed against a plain loop, and its memory."""

import sys
from functools import partial
from typing import Any

import torch
from transformers import AutoModelForCausalLM

from wordlens.model.lab.ablation import run_ablation
from wordlens.model.lab.catalogue import DEFAULT_MODEL
from wordlens.model.lab.downloads import download
from wordlens.model.lab.examples import ABLATION_PROMPTS, filler
from wordlens.model.lab.limits import ABLATION_TOKEN_LIMIT
from wordlens.model.lab.models import load_model
from wordlens.model.lab.tokens import encode, encode_candidates

from .tools import Row, in_turns, run_watched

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
    model = load_model(DEFAULT_MODEL)
    plain = AutoModelForCausalLM.from_pretrained(
        download(DEFAULT_MODEL), attn_implementation="eager"
    )
    answers = encode_candidates(model, CANDIDATES)
    task = (plain, encode(model, PROMPT).ids, answers.first.ids[0], answers.second.ids[0])
    ways = {
        "ours": lambda: [
            it for row in run_ablation(model, PROMPT, CANDIDATES).effect for it in row
        ],
        "plain": lambda: plain_loop(*task),
        "trimmed": lambda: plain_loop(*task, logits_to_keep=1),
    }
    error = max(abs(a - b) for a, b in zip(ways["ours"](), ways["plain"](), strict=True))
    median, what = in_turns(ways, ROUNDS), "Each head off"
    return [
        (f"{what}, speed-up over a plain loop", median["plain"] / median["ours"], "at least 5"),
        (
            f"{what}, speed-up over a loop that scores only the last position",
            median["trimmed"] / median["ours"],
            "",
        ),
        (f"{what}, seconds for the Mary and John prompt", median["ours"], ""),
        (f"{what}, largest difference from the loop in nats", error, "at most 0.001"),
    ]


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
