"""Where inside a model two prompts differ, word beside word."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from .running.late_imports import torch
from .running.tokens import Encoded


@dataclass(frozen=True)
class PositionDifference:
    """The largest difference between the two prompts at one place, over all layers.

    A place is a token, or a stretch of words that the prompts cut into unequally many tokens.
    """

    attention: float
    state: float  # relative to the largest number in that layer's state
    texts: list[str] = field(default_factory=list)  # what each prompt has there


def differences(output: Any, first: Encoded, second: Encoded) -> list[PositionDifference]:
    """The first prompt is the batch's first row, and the second its last.

    A stretch of several tokens speaks through its last, and is paid the sum of their attention.
    """
    edges = list(zip(*_shared_edges(first, second), strict=True))
    lasts = [torch.tensor(own[1:]) - 1 for own in edges]

    def by_place(weights: torch.Tensor, last: torch.Tensor) -> torch.Tensor:
        so_far = weights.cpu().double()[:, last].cumsum(-1)[..., last]  # (head, query, key)
        return so_far.diff(prepend=torch.zeros_like(so_far[..., :1]))

    state = attention = torch.zeros(len(lasts[0]))
    for states in output.hidden_states:  # (row, position, width)
        one, other = states[0].cpu()[lasts[0]], states[-1].cpu()[lasts[1]]
        scale = torch.maximum(one.abs(), other.abs()).amax(-1).clamp_min(1e-12)
        state = state.maximum((one - other).abs().amax(-1) / scale)
    for weights in getattr(output, "attentions", None) or ():
        if weights is not None:
            change = by_place(weights[0], lasts[0]) - by_place(weights[-1], lasts[1])
            attention = attention.maximum(change.abs().amax((0, 2)))
    texts = [
        [_text_of(prompt, start, end) for start, end in pairwise(own)]
        for prompt, own in zip((first, second), edges, strict=True)
    ]
    return [
        PositionDifference(paid, moved, [*both])
        for paid, moved, *both in zip(attention.tolist(), state.tolist(), *texts, strict=True)
    ]


def _shared_edges(first: Encoded, second: Encoded) -> list[tuple[int, int]]:
    """The pairs of positions at which both prompts are at the same point."""
    starts = [_word_starts(first), _word_starts(second)]
    one, other = (
        [tuple(prompt.ids[start:end]) for start, end in pairwise(own)]
        for prompt, own in zip((first, second), starts, strict=True)
    )
    edges = [(0, 0)]
    for _, _, i, _, j in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        (a, b), ends = edges[-1], (starts[0][i], starts[1][j])
        if ends[0] - a == ends[1] - b:
            edges += ((a + step, b + step) for step in range(1, ends[0] - a + 1))
        elif ends[0] > a and ends[1] > b:  # or else words that one side lacks join the next
            edges.append(ends)
    return edges


def _word_starts(prompt: Encoded) -> list[int]:
    """With the prompt's end."""

    def goes_on(before: tuple[int, int], own: tuple[int, int]) -> bool:
        return own[0] < before[1] or (0 < before[1] == own[0] and _in_a_word(prompt.text, own[0]))

    later = (at for at, spans in enumerate(pairwise(prompt.spans), 1) if not goes_on(*spans))
    return [0, *later, len(prompt.ids)]


def _in_a_word(text: str, at: int) -> bool:
    return text[at - 1 : at + 1].isalnum()


def _text_of(prompt: Encoded, start: int, end: int) -> str:
    if end - start == 1:
        return prompt.tokens[start]
    return prompt.text[prompt.spans[start][0] : prompt.spans[end - 1][1]]
