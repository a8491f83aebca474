"""Knock-out on GPT-2: its speed against a plain loop of single passes, and its memory."""

import statistics
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psutil
import torch
from transformers import AutoModelForCausalLM

from wordlens.model.lab.catalogue import DEFAULT_MODEL, download
from wordlens.model.lab.examples import DEFAULT_PAIR, filler, prompts_of
from wordlens.model.lab.knockout import run_knockout
from wordlens.model.lab.models import load_model
from wordlens.model.lab.tokens import TOKEN_LIMIT, encode, encode_candidates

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


def speed() -> list[tuple[str, float, str]]:
    model = load_model(DEFAULT_MODEL)
    plain = AutoModelForCausalLM.from_pretrained(
        download(DEFAULT_MODEL), attn_implementation="eager"
    )
    prompt, candidates = prompts_of(DEFAULT_PAIR)[0], DEFAULT_PAIR.candidates
    answers = encode_candidates(model, candidates)
    task = (plain, encode(model, prompt).ids, answers.first.ids[0], answers.second.ids[0])
    ways = {
        "ours": lambda: run_knockout(model, prompt, candidates).effect,
        "plain": lambda: plain_loop(*task),
        "trimmed": lambda: plain_loop(*task, logits_to_keep=1),
    }
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    effects = {}
    for _ in range(ROUNDS):  # in turn, so that other work on the machine slows all alike
        for name, way in ways.items():
            start = time.perf_counter()
            effects[name] = way()
            seconds[name].append(time.perf_counter() - start)
    median = {name: statistics.median(times) for name, times in seconds.items()}
    error = max(abs(a - b) for a, b in zip(effects["ours"], effects["plain"], strict=True))
    return [
        ("Knock-out, speed-up over a plain loop", median["plain"] / median["ours"], "at least 5"),
        (
            "Knock-out, speed-up over a loop that scores only the last position",
            median["trimmed"] / median["ours"],
            "none",
        ),
        ("Knock-out, seconds for the suitcase prompt", median["ours"], "none"),
        ("Knock-out, largest difference from the loop in nats", error, "at most 0.001"),
    ]


def run_at_the_limit() -> None:
    model = load_model(DEFAULT_MODEL)
    prompt = "".join(encode(model, filler(TOKEN_LIMIT)).tokens[:TOKEN_LIMIT])
    assert len(run_knockout(model, prompt, DEFAULT_PAIR.candidates).tokens) == TOKEN_LIMIT


def peak_gigabytes() -> float:
    """Of a fresh process that loads GPT-2 and runs at the limit, sampled every 5 ms."""
    peak = 0
    with psutil.Popen([sys.executable, __file__, "--at-the-limit"]) as child:
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.005)
    if child.returncode:
        raise RuntimeError("Knock-out failed at the token limit.")
    return peak / 1e9


def measure() -> list[tuple[str, float, str]]:
    download(DEFAULT_MODEL)
    memory = (f"Knock-out, peak resident GB at {TOKEN_LIMIT} tokens", peak_gigabytes(), "under 2")
    return [*speed(), memory]


if __name__ == "__main__":
    if "--at-the-limit" in sys.argv:
        run_at_the_limit()
    else:
        for what, figure, target in measure():
            print(f"{what}: {figure:.3g} (target: {target})")
