"""The trainer against a plain autograd loop over the same model, with no sliced output layer."""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

from wordlens.model.api import Library, OneHead, choose_recipe, shipped_corpus
from wordlens.model.training.stepper import Stepper, initial_model, native_precision

from .plain_loop import PlainLoop
from .tools import WORDLENS, Row, in_turns, run_watched

REFERENCE = choose_recipe("reference")
STEPS_A_TURN = 10


def fresh_model() -> OneHead:
    return initial_model(len(shipped_corpus("novels").vocabulary), REFERENCE, 0)


def floor() -> Callable[[], None]:
    """The output layer's three float32 products, which no exact step can avoid."""
    rows = torch.randn(REFERENCE.windows * REFERENCE.context, REFERENCE.dim)
    weight = fresh_model().output.weight.detach()
    scores = torch.empty(len(rows), len(weight))

    def products() -> None:
        torch.mm(rows, weight.T, out=scores)
        torch.mm(scores, weight)
        torch.mm(scores.T, rows)

    return products


def step_seconds() -> dict[str, float]:
    plain = PlainLoop(REFERENCE, shipped_corpus("novels").ids)
    ways: dict[str, Callable[[], object]] = {"plain": plain.step, "floor": floor()}
    for precision in {torch.float32, native_precision()}:
        stepper = Stepper(fresh_model(), shipped_corpus("novels").ids, REFERENCE, 0, precision)
        ways[str(precision).removeprefix("torch.")] = stepper.step
    turns = {
        name: lambda way=way: [way() for _ in range(STEPS_A_TURN)] for name, way in ways.items()
    }
    return {name: seconds / STEPS_A_TURN for name, seconds in in_turns(turns, rounds=15).items()}


def train(home: str, name: str, *options: str) -> tuple[float, float]:
    return run_watched(*WORDLENS, "train", *options, "--name", name, "--home", home)


def quick(home: str, plain_seconds: float) -> Iterator[Row]:
    runs = [train(home, f"seed {seed}", "--seed", str(seed)) for seed in range(3)]
    seconds = statistics.median(seconds for seconds, _ in runs)
    histories = [Library(home).open(f"seed {seed}").runs["real"].history for seed in range(3)]
    yield "quick, seconds from command to result", seconds, ""
    yield (
        "quick, speed-up over reference in the plain loop, taken as 8,000 times its step",
        2 * REFERENCE.steps * plain_seconds / seconds,
        "at least 100",
    )
    loss = Path(home) / "loss.txt"
    plain, _ = run_watched(sys.executable, "-m", "benchmarks.plain_loop", str(loss))
    yield "quick, speed-up over the same recipe in the plain loop, run whole", plain / seconds, ""
    yield "quick in the plain loop, held-out loss", float(loss.read_text()), ""
    held_out = statistics.mean(history.held_out_loss[-1] for history in histories)
    yield "quick, held-out loss over three seeds", held_out, "at most 4.80"
    yield "quick, peak resident GB", max(peak for _, peak in runs), "under 1.5"


def ten_times_the_text(home: str) -> Iterator[Row]:
    """Each copy after the first spells its long words its own way, so the vocabulary grows too."""
    words = " ".join(shipped_corpus("novels").sentences).split()
    copies = [
        " ".join(f"{mark}{word}" if len(word) > 6 else word for word in words)
        for mark in ["", *"bcdfghjkl"]
    ]
    costs = []
    for times in (1, 10):
        file = Path(home) / f"{times}.txt"
        file.write_text(" ".join(copies[:times]), "utf-8")
        costs.append(train(home, f"prepared {times}", str(file), "--steps", "1"))
    yield "Ten times the text, × the time to prepare", costs[1][0] / costs[0][0], "at most 10"
    yield "Ten times the text, × the memory", costs[1][1] / costs[0][1], "at most 10"
    seconds, peak = train(home, "large", str(Path(home) / "10.txt"))
    yield (
        "Ten times the text, vocabulary",
        len(Library(home).open("large").corpus.vocabulary),
        "at most 8,000",
    )
    yield "Ten times the text, seconds for all of quick", seconds, ""
    yield "Ten times the text, peak resident GB", peak, "under 1.5"


def measure() -> Iterator[Row]:
    step = step_seconds()
    yield "Plain step, ms", step["plain"] * 1000, ""
    yield "float32 step, speed-up", step["plain"] / step["float32"], "at least 2.2"
    yield "float32 step, × the three matrix products alone", step["float32"] / step["floor"], ""
    if "bfloat16" in step:
        yield "bfloat16 step, speed-up", step["plain"] / step["bfloat16"], "at least 4"
    with tempfile.TemporaryDirectory() as home:
        yield from quick(home, step["plain"])
        yield from ten_times_the_text(home)
