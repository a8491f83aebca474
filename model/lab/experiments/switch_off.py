"""Ablation: what each head does for an answer, beside the attention that it pays."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from ...errors import InputError, blaming
from ...questions import Argument, Parameter, Values
from ...results.findings import quoted
from ...results.numbers import fixed
from ...results.ranks import chance_agreement, rank_agreement
from ..examples import HEADS_TEXTS, TITLES
from ..guesses import Candidate, ScoredPrediction
from ..head_names import (
    Grid,
    Head,
    Trial,
    head_named,
    highest_first,
    in_order,
    name_of,
    others_like,
)
from ..questions import LabQuestion
from ..running.hooks import (
    blocks_of,
    heads_of,
    heads_off,
    last_feed_forward_only_at,
    logits_only_of,
    replaced,
    states_in,
    with_states,
)
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.packing import PACKABLE
from ..running.tokens import Candidates, Encoded, encode_candidates, encode_prompt, next_tokens
from ..steps import Steps, in_steps
from .effects import prompt_and_candidates

ABLATION_PROMPTS = {
    HEADS_TEXTS[2]: ("Mary", "John"),
    HEADS_TEXTS[1]: ("frog", "fox"),
    HEADS_TEXTS[3]: ("are", "is"),
}
OFFERED_TOGETHER = 3
CONTROL_DRAWS = 8
ABLATION_TOKEN_LIMIT = 48  # the text is run once for each head
SWITCHED_OFF_LIMIT = 64


@dataclass(frozen=True)
class AblationResult:
    model: str
    tokens: list[str]
    candidates: list[Candidate]
    contrast: float
    effect: Grid  # the contrast without that head, less the intact contrast
    attention: list[Grid]  # for each token, what each head pays it from the last position
    rho: list[float | None]  # for each token, of that attention and the effect's size
    rho_chance: float
    answer_position: int  # of the first candidate in the prompt, or else of the last token

    @property
    def sizes(self) -> Grid:
        return [[abs(effect) for effect in row] for row in self.effect]

    @property
    def strongest(self) -> tuple[list[str], list[str]]:
        """The heads that do most for the first candidate, and those that do most for the second."""
        names = [name_of(head) for head in highest_first(self.effect)]
        return in_order(names[-OFFERED_TOGETHER:]), in_order(names[:OFFERED_TOGETHER])

    def position(self, asked: int | None) -> int:
        return self.answer_position if asked is None else min(max(asked, 0), len(self.tokens) - 1)


@dataclass(frozen=True)
class SwitchedOff:
    model: str
    candidates: list[Candidate]
    off: list[str]
    before: ScoredPrediction
    after: ScoredPrediction
    control: ScoredPrediction  # the mean of `draws`
    draws: list[Trial]  # as many other heads from the same layers, at random


@in_steps
def run_ablation(model: LabModel, prompt: str, candidates: Sequence[str]) -> Steps[AblationResult]:
    """For each head: the contrast without it, less the intact contrast."""
    text, answers = _encode(model, prompt), encode_candidates(model, candidates)
    heads = heads_of(model)
    block_outputs: list[Any] = []
    with model.running() as network, ExitStack() as hooks:
        for block in blocks_of(model):
            hooks.enter_context(
                block.register_forward_hook(lambda _, __, output: block_outputs.append(output))
            )
        output = network(
            model.tensor([text.ids]), output_attentions=True, use_cache=False, logits_to_keep=1
        )
    contrast, matrices = answers.contrast(output.logits[0, -1]), model.matrices(output)

    effect: list[list[float]] = [[] for _ in model.layer_types]
    for layer in matrices:
        for batch in model.slices([head for head in heads if head[0] == layer], len(text.ids)):
            yield None
            without = _contrasts_without(model, text.ids, answers, batch, block_outputs[:layer])
            effect[layer] += (without - contrast).tolist()

    paid = {
        layer: weights[0, :, -1].T.cpu().double().round(decimals=6)
        for layer, weights in matrices.items()
    }
    attention = [
        [paid[layer][key].tolist() if layer in paid else [] for layer in range(len(effect))]
        for key in range(len(text.ids))
    ]
    effects, answer = [effect[layer][head] for layer, head in heads], answers.first.ids[0]
    yield AblationResult(
        model=model.name,
        tokens=text.tokens,
        candidates=answers.shown(),
        contrast=contrast,
        effect=effect,
        attention=attention,
        rho=[rank_agreement([grid[a][b] for a, b in heads], effects) for grid in attention],
        rho_chance=chance_agreement(len(heads)),
        answer_position=text.ids.index(answer) if answer in text.ids else len(text.ids) - 1,
    )


def _contrasts_without(
    model: LabModel, ids: list[int], answers: Candidates, heads: Sequence[Head], earlier: list[Any]
) -> torch.Tensor:
    """One row for each head. The blocks before theirs would only give `earlier` again."""
    with model.running(model.fastest_attention) as network, ExitStack() as changes:
        changes.enter_context(heads_off(model, [[head] for head in heads]))
        changes.enter_context(
            logits_only_of(network, [answers.first.ids[0], answers.second.ids[0]])
        )
        if model.config.model_type in PACKABLE:  # their blocks pass on nothing but states
            changes.enter_context(last_feed_forward_only_at(network, model.tensor([len(ids) - 1])))
            if earlier:
                states = states_in(earlier[-1]).repeat(len(heads), 1, 1)
                known, done = with_states(earlier[-1], states), blocks_of(model)[: len(earlier)]
                changes.enter_context(replaced(done, lambda *_, **__: known))
        logits = network(model.tensor([ids] * len(heads)), use_cache=False, logits_to_keep=1).logits
    contrasts: torch.Tensor = logits[:, -1, 0] - logits[:, -1, 1]
    return contrasts


@in_steps
def switch_off(
    model: LabModel, prompt: str, candidates: Sequence[str], heads: Collection[str]
) -> Steps[SwitchedOff]:
    """The prediction without these heads, and without as many others from the same layers."""
    text, answers = _encode(model, prompt), encode_candidates(model, candidates)
    every_head = heads_of(model)
    check_switched_off(heads)
    with blaming("off"):
        chosen = sorted({head_named(name, every_head) for name in heads})
    draws = others_like(chosen, every_head, CONTROL_DRAWS)
    logits: list[torch.Tensor] = []
    for batch in model.slices([[], chosen, *draws], len(text.ids)):
        with model.running() as network, heads_off(model, batch):
            rows = model.tensor([text.ids] * len(batch))
            logits += network(rows, use_cache=False, logits_to_keep=1).logits[:, -1]
        yield None

    def prediction(rows: Iterable[torch.Tensor]) -> ScoredPrediction:
        stacked = torch.stack(list(rows))
        mean_odds = stacked.softmax(-1).mean(0).log()
        return ScoredPrediction(answers.contrast(stacked.mean(0)), next_tokens(model, mean_odds))

    yield SwitchedOff(
        model=model.name,
        candidates=answers.shown(),
        off=[*map(name_of, chosen)],
        before=prediction(logits[:1]),
        after=prediction(logits[1:2]),
        control=prediction(logits[2:]),
        draws=[
            Trial([*map(name_of, draw)], answers.contrast(row))
            for draw, row in zip(draws, logits[2:], strict=True)
        ],
    )


@blaming("prompt")
def _encode(model: LabModel, prompt: str) -> Encoded:
    return encode_prompt(model, prompt, ABLATION_TOKEN_LIMIT)


def _preference(off: SwitchedOff, contrast: float) -> str:
    winner, loser = (candidate.text for candidate in off.candidates[:: 1 if contrast >= 0 else -1])
    return f"“{winner}” {_times(abs(contrast))} times as likely as “{loser}”"


def ablation_finding(result: AblationResult, position: int | None = None) -> str:
    position = result.position(position)
    strongest, watcher = (
        highest_first(grid)[0] for grid in (result.sizes, result.attention[position])
    )
    effect, word = result.effect[strongest[0]][strongest[1]], quoted(result.tokens[position])
    favoured = result.candidates[effect < 0].text
    matters = (
        f"Head {strongest[1]} of layer {strongest[0]} matters most: switching it off pushes the "
        f"model towards “{favoured}”."
    )
    who = "It also" if strongest == watcher else f"Head {watcher[1]} of layer {watcher[0]}"
    return f"{matters} {who} looks most at {word}."


def switching_off_finding(off: SwitchedOff) -> str:
    return f"{outcome_of(off)} {control_of(off)}" if off.off else outcome_of(off)


def outcome_of(off: SwitchedOff) -> str:
    before, after = (_preference(off, side.contrast) for side in (off.before, off.after))
    if not off.off:
        return f"With all its parts switched on, the model finds {before}."
    if (off.before.contrast >= 0) == (off.after.contrast >= 0):
        before = f"that is {_times(abs(off.before.contrast))} times"
    else:
        before = f"it prefers “{off.candidates[off.before.contrast < 0].text}”"
    these = "those heads" if len(off.off) > 1 else "that head"
    return f"Without {these}, the model finds {after}. With every head on, {before}."


def control_of(off: SwitchedOff) -> str:
    moved = abs(off.after.contrast - off.before.contrast)
    matched = sum(abs(draw.value - off.before.contrast) >= moved for draw in off.draws)
    return (
        f"Switching off as many heads at random changed the answer this much in "
        f"{matched or 'none'} of {len(off.draws)} tries."
    )


def _times(nats: float) -> str:
    factor = math.exp(min(nats, 40))
    return fixed(factor, 2 if factor < 1.1 else 1 if factor < 10 else 0)


@blaming("off")
def check_switched_off(heads: Collection[str]) -> None:
    if len(heads) > SWITCHED_OFF_LIMIT:
        raise InputError(
            f"Up to {SWITCHED_OFF_LIMIT} heads can be off at once, not {len(heads):,}."
        )


def _offered_heads(model: str) -> Iterator[Values]:
    """For each example: no heads, and the two sets of heads that its page offers."""
    for example in _EXAMPLES.values():
        ablation = ABLATION.stored_answer(**example, model=model)
        yield from ({**example, "off": heads} for heads in ([], *ablation.strongest))


_EXAMPLES = {
    prompt: {"prompt": prompt, "first": first, "second": second}
    for prompt, (first, second) in ABLATION_PROMPTS.items()
}
_INPUTS = prompt_and_candidates(next(iter(_EXAMPLES.values())))
_POSITION = "The token that the finding names."
_OFF = Parameter("off", tuple[str, ...], (), "Heads, each as layer.head.", stale_after=("model",))
ABLATION = LabQuestion(
    "ablate",
    run_ablation,
    (*_INPUTS, Parameter("position", int, None, _POSITION, stale_after=("model", "prompt"))),
    text="prompt",
    token_limit=ABLATION_TOKEN_LIMIT,
    finding=ablation_finding,
    examples={TITLES[prompt]: {**example, "off": None} for prompt, example in _EXAMPLES.items()},
)
SWITCH_OFF = LabQuestion(
    "switch-off",
    switch_off,
    (*_INPUTS, Argument("heads", (_OFF,), in_order)),
    text="prompt",
    token_limit=ABLATION_TOKEN_LIMIT,
    check=check_switched_off,
    finding=switching_off_finding,
    stored=_offered_heads,
    methods=("GET",),
)
