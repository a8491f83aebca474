"""Induction heads: found on random tokens that are fed twice, then switched off as a proof."""

from __future__ import annotations

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from ...results.numbers import probability
from ..head_names import Grid, Head, Trial, highest_first, name_of, others_like
from ..questions import SMALL_MODELS, LabQuestion
from ..running.hooks import heads_of, heads_off
from ..running.late_imports import torch
from ..running.models import ANCHOR, LabModel
from ..running.tokens import encode_prompt, token_text
from ..steps import Steps, in_steps

CLEAR_LOSS = math.log(2)
"""The right token becomes half as likely."""
TEXTS, LENGTH = 4, 50
SWITCHED_OFF, CONTROL_DRAWS = 5, 5


@dataclass(frozen=True)
class InductionResult:
    model: str
    tokens: list[str]  # the first of the random texts, once
    texts: int
    score: Grid
    even_score: float  # of a head that spreads its attention evenly
    first_copy_loss: float  # where there is nothing to copy from
    loss: float  # on the second copy, as are those below
    top: Trial  # with the highest scorers off, the highest first
    draws: list[Trial]  # with as many other heads from the same layers off


def random_texts(model: LabModel, seed: int = 0) -> tuple[list[list[int]], int]:
    """Each is any start token, then random tokens twice. Also gives the length of one copy."""
    anchor = encode_prompt(model, ANCHOR)
    start = anchor.ids[: anchor.typed.start]
    with model.lock:
        size = min(len(model.tokenizer), model.config.vocab_size)
        ordinary = np.setdiff1d(np.arange(size), list(model.tokenizer.added_tokens_decoder))
    length, random = min(LENGTH, (model.context - len(start)) // 2), np.random.default_rng(seed)
    copies = (random.choice(ordinary, length, replace=False).tolist() for _ in range(TEXTS))
    return [start + copy * 2 for copy in copies], length


@in_steps
def run_induction(model: LabModel, seed: int = 0) -> Steps[InductionResult]:
    """Each head's induction score, and the loss without the top five and without five others."""
    (rows, length), heads = random_texts(model, seed), heads_of(model)
    second = torch.arange(len(rows[0]) - length, len(rows[0]))
    sums = torch.zeros(len(model.layer_types), model.config.num_attention_heads)
    for batch in model.slices(rows, len(rows[0])):
        with model.running() as network:
            output = network.base_model(
                model.tensor(batch), output_attentions=True, use_cache=False
            )
        matrices = model.matrices(output)
        for layer, weights in matrices.items():
            sums[layer] += weights[:, :, second, second - length + 1].mean(-1).sum(0).cpu()
        yield None
    means: Grid = (sums / len(rows)).tolist()
    score = [row if layer in matrices else [] for layer, row in enumerate(means)]

    top = highest_first(score)[:SWITCHED_OFF]
    intact = yield from _losses(model, rows, [], 2 * length - 1)
    trials = []
    for off in (top, *others_like(top, heads, CONTROL_DRAWS, seed)):
        losses = yield from _losses(model, rows, off, length - 1)
        trials.append(Trial([*map(name_of, off)], float(losses.mean())))
    yield InductionResult(
        model=model.name,
        tokens=[token_text(model, token) for token in rows[0][-length:]],
        texts=len(rows),
        score=score,
        even_score=float((1 / (second + 1)).mean()),
        first_copy_loss=float(intact[: length - 1].mean()),
        loss=float(intact[length:].mean()),  # nothing foretells the second copy's first token
        top=trials[0],
        draws=trials[1:],
    )


def _losses(
    model: LabModel, rows: list[list[int]], off: Sequence[Head], count: int
) -> Generator[None, None, torch.Tensor]:
    """The mean loss on each of the last `count` tokens."""
    losses = []
    for batch in model.slices(rows, len(rows[0])):
        ids = model.tensor(batch)
        with model.running(model.fastest_attention) as network, heads_off(model, [off] * len(ids)):
            logits = network(ids[:, :-1], use_cache=False, logits_to_keep=count).logits[:, -count:]
        losses.append(-logits.log_softmax(-1).gather(-1, ids[:, -count:, None])[..., 0])
        yield None
    return torch.cat(losses).mean(0)


def odds_of(loss: float) -> float:
    """The typical probability of the right token: its geometric mean."""
    return math.exp(-loss)


def induction_finding(result: InductionResult) -> str:
    losses = (result.first_copy_loss, result.loss, result.top.value)
    unseen, intact, top = (probability(odds_of(loss)) for loss in losses)
    if result.first_copy_loss - result.loss < CLEAR_LOSS:
        return (
            f"This model does not clearly copy. Its chance of a right guess is {unseen} the first "
            f"time, and {intact} the second time."
        )
    if result.top.value - max(result.loss, *(draw.value for draw in result.draws)) < CLEAR_LOSS:
        return (
            "The attention heads that seem to copy do not clearly matter more than others. Without "
            f"them, the chance of a right guess goes from {intact} to {top}."
        )
    return (
        "A few copying heads, or induction heads, do this job. Without them, the chance of a "
        f"right guess falls from {intact} to {top}."
    )


INDUCTION = LabQuestion(
    "induction", run_induction, finding=induction_finding, stored_for=SMALL_MODELS
)
