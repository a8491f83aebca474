"""Watch a copying head appear: two layers of attention learn to copy, and one layer cannot.

The idea is from "In-context Learning and Induction Heads" (Olsson and others, 2022).
"""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

import numpy as np

from ...arrays import Array, Ints
from ...errors import InputError, blaming
from ...questions import Parameter, typed
from ...results.numbers import percent
from ..files.catalogue import NO_MODEL
from ..growing.replay import Replay, Rounded, replay
from ..growing.sequences import SYMBOLS, as_ids, random_sequences, read_symbols, repeats
from ..habits import NAMED_FROM
from ..head_names import Grid, head_named, highest_first, name_of
from ..questions import LabQuestion
from ..steps import Steps, in_steps

ModelName = Literal["two_layers", "one_layer"]
SIZES: dict[ModelName, tuple[int, int]] = {"two_layers": (2, 4), "one_layer": (1, 8)}
"""Layers, and heads in each. Both have eight heads, and as many weights in them."""
STEPS, SAVED_EVERY, STEPS_IN_A_SLICE = 300, 20, 5
TEST_SEQUENCES, DRAWS, SEEDS = 64, 3, 5
LARGEST_SEED = 2**32 - 1
LEARNT = 0.8
"""The accuracy from which a model is said to have learnt to copy."""

SEQUENCES = {
    "ten letters": "Q W E R T Y U I O P",
    "eight words": "red fox blue owl green frog pink crab",
    "a shorter loop than it ever saw": "do re mi fa do re mi fa do re mi fa",
}


@dataclass(frozen=True)
class Growth:
    """The lists by step have an entry for each of the result's `steps`."""

    accuracy: list[float] = field(default_factory=list)
    induction: Grid = field(default_factory=list)  # at the last step, as is `previous`
    previous: Grid = field(default_factory=list)  # attention to the symbol just before
    induction_by_step: list[Grid] = field(default_factory=list)
    weights: list[dict[str, Rounded]] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class GrowResult:
    seed: int
    steps: list[int]
    planned: int
    chance: float
    runs: dict[ModelName, Growth]


@in_steps
def grow_heads(seed: int = 0) -> Steps[GrowResult]:
    """Train two tiny transformers on repeated symbols, one with two layers and one with one."""
    from ..growing.training import saved, train  # late, since it imports torch

    _check(seed)
    trainings = {name: train(*sizes, seed) for name, sizes in SIZES.items()}
    result = GrowResult(seed, [], STEPS, 1 / SYMBOLS, dict.fromkeys(SIZES, Growth()))
    for step in range(STEPS + 1):
        models = {name: next(training) for name, training in trainings.items()}
        if step % SAVED_EVERY == 0:
            runs = {name: _with(result.runs[name], saved(models[name]), seed) for name in models}
            yield (result := replace(result, steps=[*result.steps, step], runs=runs))
        elif step % STEPS_IN_A_SLICE == 0:
            yield None


def _with(growth: Growth, weights: dict[str, Rounded], seed: int) -> Growth:
    tested = replay(weights, _test_sequences(seed))
    induction = tested.induction
    return Growth(
        [*growth.accuracy, tested.accuracy],
        induction,
        tested.previous,
        [*growth.induction_by_step, induction],
        [*growth.weights, weights],
    )


def _test_sequences(seed: int) -> Ints:
    """They come from another stream of random numbers than the training's."""
    return random_sequences(np.random.default_rng([seed, 1]), TEST_SEQUENCES)


@dataclass(frozen=True)
class SeedsResult:
    steps: list[int]
    seeds: list[dict[ModelName, Growth]]  # from seed 0 on, without their weights


def grow_five_seeds() -> SeedsResult:
    """The same training from each of the first five seeds."""
    grown = [grow_heads(seed) for seed in range(SEEDS)]
    seeds = [{name: replace(run, weights=[]) for name, run in own.runs.items()} for own in grown]
    return SeedsResult(grown[0].steps, seeds)


@dataclass(frozen=True)
class SeenRun:
    """One model at one step. `weights` and `guesses` are for the typed sequence."""

    accuracy: list[float]
    induction: Grid
    best_head: str  # the one that copies most at this step
    weights: Array  # (layers, heads, T, T)
    guesses: list[str | None]  # after each symbol but the last; None for one that was not typed

    @property
    def copying_heads(self) -> list[str]:
        heads = sorted(highest_first(self.induction))
        return [name_of(head) for head in heads if self.induction[head[0]][head[1]] >= NAMED_FROM]


@dataclass(frozen=True)
class HeadsOff:
    """The accuracy of the model with two layers, on fresh sequences."""

    heads: list[str]
    accuracy: float
    random: float  # the control: with those heads on, and a random change of the same size


@dataclass(frozen=True)
class SeenGrowth:
    seed: int
    steps: list[int]
    planned: int
    step: int
    chance: float
    symbols: list[str]
    repeats: list[bool]  # for each guess, whether copying would make it right
    runs: dict[ModelName, SeenRun]
    off: HeadsOff | None

    @property
    def right_in_sequence(self) -> dict[ModelName, int]:
        def right(run: SeenRun) -> int:
            guessed = zip(run.guesses, self.symbols[1:], self.repeats, strict=True)
            return sum(is_repeat and guess == symbol for guess, symbol, is_repeat in guessed)

        return {name: right(run) for name, run in self.runs.items()}

    def accuracy(self, name: ModelName) -> float:
        return self.runs[name].accuracy[self.steps.index(self.step)]


def try_sequence(
    result: GrowResult,
    sequence: str = SEQUENCES["ten letters"],
    step: int | None = None,
    off: tuple[str, ...] = (),
) -> SeenGrowth:
    """Both models on a sequence of your own, at the last saved step up to `step`.

    `off` names heads of the model with two layers, each as layer.head, to switch off.
    """
    symbols = read_symbols(sequence)
    ids, known = as_ids(symbols), list(dict.fromkeys(symbols))
    _check(step=step)
    at = sum(saved <= (result.planned if step is None else step) for saved in result.steps) - 1
    deep = result.runs["two_layers"]
    with blaming("off"):
        heads = sorted({head_named(name, highest_first(deep.induction)) for name in off})

    def seen(growth: Growth, read: Replay) -> SeenRun:
        guessed = read.logits[0, :-1].argmax(-1).tolist()
        return SeenRun(
            growth.accuracy,
            growth.induction_by_step[at],
            name_of(highest_first(growth.induction_by_step[at])[0]),
            read.weights[:, 0],
            [known[symbol] if symbol < len(known) else None for symbol in guessed],
        )

    def without_heads() -> HeadsOff:
        tests, random = _test_sequences(result.seed), np.random.default_rng(0)
        draws = (replay(deep.weights[at], tests, heads, random).accuracy for _ in range(DRAWS))
        accuracy = replay(deep.weights[at], tests, heads).accuracy
        return HeadsOff([*map(name_of, heads)], accuracy, fmean(draws))

    return SeenGrowth(
        seed=result.seed,
        steps=result.steps,
        planned=result.planned,
        step=result.steps[at],
        chance=result.chance,
        symbols=symbols,
        repeats=repeats(ids)[0].astype(bool).tolist(),
        runs={
            name: seen(run, replay(run.weights[at], ids, heads if run is deep else ()))
            for name, run in result.runs.items()
        },
        off=without_heads() if heads else None,
    )


def grow_finding(seen: SeenGrowth) -> str:
    deep, shallow = (percent(seen.accuracy(name)) for name in SIZES)
    if seen.off:
        these = "those heads" if len(seen.off.heads) > 1 else "that head"
        return (
            f"With {these} switched off, the model with two layers copies correctly "
            f"{percent(seen.off.accuracy)} of the time. After a random change of the same size, "
            f"it gets {percent(seen.off.random)}."
        )
    if seen.accuracy("two_layers") >= LEARNT > seen.accuracy("one_layer"):
        return (
            f"The model with two layers has taught itself to copy, and gets {deep} right. The one "
            f"with a single layer gets only {shallow}."
        )
    when = {0: "Before training", seen.planned: "After training"}.get(seen.step, "So far")
    return (
        f"{when}, the model with two layers copies correctly {deep} of the time. The model with "
        f"one layer gets {shallow}."
    )


def _check(seed: int = 0, sequence: str | None = None, step: int | None = None) -> None:
    """So that a mistake in any of these is reported before the training, and not after it."""
    for name, value, most in (("seed", seed, LARGEST_SEED), ("step", step or 0, STEPS)):
        with blaming(name):
            if not 0 <= value <= most:
                raise InputError(f"The {name} must be from 0 to {most:,}.")
    if sequence is not None:
        read_symbols(sequence)


SEED = Parameter("seed", int, 0, "It picks the starting weights and the training sequences.")
_STEP = "By default, the last."
_OFF = "Heads of the model with two layers, each as layer.head."
GROW = LabQuestion(
    "grow",
    grow_heads,
    (
        SEED,
        typed("sequence", SEQUENCES["ten letters"], "Letters, words or emoji of your own."),
        Parameter("step", int, None, _STEP, stale_after=("seed",)),
        Parameter("off", tuple[str, ...], (), _OFF, stale_after=("seed",)),
    ),
    needs=None,
    check=_check,
    present=try_sequence,
    finding=grow_finding,
    examples={title: {"sequence": sequence} for title, sequence in SEQUENCES.items()},
    stored_for=(NO_MODEL,),
    stored=lambda model: [{}],
)
FIVE_SEEDS = LabQuestion(
    "grow-seeds", grow_five_seeds, needs=None, stored_for=(NO_MODEL,), methods=("GET",)
)
