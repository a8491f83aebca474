"""The copying heads: found on random tokens that are fed twice, then switched off as a proof."""

from __future__ import annotations

from collections.abc import Generator, Sequence

import numpy as np

from ..results.head_names import Head, name_of, others_like
from ..results.switching_off import Grid, InductionResult, Trial, highest_first
from ..running.hooks import heads_of, heads_off
from ..running.late_imports import torch
from ..running.models import ANCHOR, LabModel
from ..running.tokens import encode_prompt, token_text
from ..steps import Steps, run_to_end

TEXTS, LENGTH = 4, 50
SWITCHED_OFF, CONTROL_DRAWS = 5, 5


def run_induction(model: LabModel, seed: int = 0) -> InductionResult:
    """Each head's attention to the token that came next last time; the loss without the best."""
    return run_to_end(induction_steps(model, seed))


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


def induction_steps(model: LabModel, seed: int = 0) -> Steps[InductionResult]:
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
