"""Which part decided the answer: what each one adds directly, and what happens without it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ...arrays import Floats, largest, softmax, turned_at_random
from ...errors import InputError, blaming
from ...results.numbers import probability, signed
from ...results.words import spoken_token
from ..guesses import Guess
from ..questions import ONE_HEAD
from .recording import Part, Recording
from .stages import last_words

DRAWS = 5
GUESSES = 3
CLEAR_DIFFERENCE = 0.25
Pair = tuple[int, int]


@dataclass(frozen=True)
class BlockResult:
    """The contrast is the first candidate's logit minus the second's. The rest sum to it."""

    model: str
    tokens: list[str]
    candidates: list[Guess]  # the first token of each
    contrast: float
    embedding: float  # with the position's vector, if the model adds one
    attention: list[float]
    feed_forward: list[float]  # empty for the one-head model
    bias: float

    @property
    def parts(self) -> dict[str, float]:
        """What each attention and feed-forward layer adds, by name, in the order that they run."""
        kinds = {"attention": self.attention, "feed-forward": self.feed_forward}
        layers = range(len(self.attention))
        return {f"{kind}-{at}": own[at] for at in layers for kind, own in kinds.items() if own}


@dataclass(frozen=True)
class Outcome:
    next: list[Guess]  # the same tokens in every outcome of one result
    contrast: float
    moved: float  # the share of the probability that went to other tokens (total variation)


@dataclass(frozen=True)
class SkipResult:
    model: str
    part: str
    direct: float  # what the part adds to the contrast directly
    intact: Outcome
    skipped: Outcome
    draws: list[Outcome]  # the control: with a random change of the same size instead

    @property
    def random(self) -> Outcome:
        """The mean of the draws."""
        by_token = zip(*(draw.next for draw in self.draws), strict=True)
        return Outcome(
            [Guess(own[0].id, own[0].text, fmean(g.probability for g in own)) for own in by_token],
            fmean(draw.contrast for draw in self.draws),
            fmean(draw.moved for draw in self.draws),
        )


def choose_pair(
    recording: Recording, candidates: Sequence[str], token_of: Callable[[str], int]
) -> Pair:
    """The two tokens to compare. A blank candidate is the model's best guess besides the other."""
    if len(candidates) != 2:
        raise InputError("Give exactly two candidates to compare.")
    tokens: list[int | None] = []
    for field, word in zip(("first", "second"), candidates, strict=True):
        with blaming(field):
            token = token_of(word) if word.strip() else None
            if token is not None and token in tokens:
                raise InputError(
                    f"“{candidates[0]}” and “{word}” begin with the same token, "
                    "so they cannot be told apart. Give two words that start differently."
                )
        tokens.append(token)
    best = (token for token in largest(recording.logits[-1], 2).tolist() if token not in tokens)
    first, second = (next(best) if token is None else token for token in tokens)
    return first, second


def split_answer(recording: Recording, pair: Pair) -> BlockResult:
    """Direct logit attribution (Elhage and others, 2021).

    The last token's final vector is its embedding plus every part's output. With the final norm's
    divisor held at its real value, the rest of the model is linear, so the contrast splits exactly.
    """
    (first, first_bias), (second, second_bias) = map(recording.output_row, pair)
    direction, norm = first.astype(float) - second, recording.norm

    def share(vectors: Floats) -> float:
        last = vectors[-1].astype(float)
        if norm:
            last = (last - norm.mean(last)) / norm.spread(recording.stream[-1]) * norm.gain
        return float(last @ direction)

    blocks, logits = recording.blocks, recording.logits[-1]
    return BlockResult(
        model=recording.model,
        tokens=recording.tokens,
        candidates=[recording.guess(token, softmax(logits)) for token in pair],
        contrast=float(logits[pair[0]] - logits[pair[1]]),
        embedding=share(blocks[0].stream),
        attention=[share(block.attention.output) for block in blocks],
        feed_forward=[share(block.feed_forward.output) for block in blocks if block.feed_forward],
        bias=first_bias - second_bias + (float(norm.bias @ direction) if norm else 0),
    )


def skip(recording: Recording, pair: Pair, part: str = "") -> SkipResult:
    """Sets a part's output to 0 at every token. By default, the one that most helps the winner.

    The control moves each token's vector just as far, but in a random direction.
    """
    split = split_answer(recording, pair)
    part = part or _strongest(split.parts, split.contrast)
    kind, layer = found = _part_named(recording, part)
    output = recording.blocks[layer].outputs[kind]
    noise = turned_at_random(np.stack([output] * DRAWS), np.random.default_rng(0))
    rows = [recording.logits[-1], *recording.logits_with(found, np.stack([-output, *noise]))]

    best = (token for logits in rows[:2] for token in largest(logits, GUESSES).tolist())
    shown, before = dict.fromkeys([*pair, *best]), softmax(rows[0])

    def outcome(logits: Floats) -> Outcome:
        after = softmax(logits)
        return Outcome(
            [recording.guess(token, after) for token in shown],
            float(logits[pair[0]] - logits[pair[1]]),
            float(np.abs(after - before).sum() / 2),
        )

    intact, skipped, *draws = map(outcome, rows)
    return SkipResult(recording.model, part, split.parts[part], intact, skipped, draws)


@blaming("part")
def _part_named(recording: Recording, name: str) -> Part:
    parts = recording.shape.parts
    if name not in parts:
        raise InputError(
            f"This model has no part “{name[:30]}”. Its last part is written {[*parts][-1]}."
        )
    return parts[name]


def part_title(name: str, model: str) -> str:
    kind, _, layer = name.rpartition("-")
    if model == ONE_HEAD:
        return kind
    return f"{'attention' if kind == 'attention' else 'the feed-forward layer'} in block {layer}"


def split_finding(result: BlockResult) -> str:
    pushes = {part_title(name, result.model): share for name, share in result.parts.items()}
    pushes["the last token's own embedding"] = result.embedding
    pushes["its fixed liking for that word, whatever the sentence"] = result.bias
    chances = (
        f"{spoken_token(guess.text)} ({probability(guess.probability)})"
        for guess in result.candidates[:: 1 if result.contrast >= 0 else -1]
    )
    return (
        f"{_subject(result.model)} prefers {' to '.join(chances)} in "
        f"“{last_words(result.model, result.tokens).strip()} ___”. The biggest "
        f"push that way comes from {_strongest(pushes, result.contrast)}."
    )


def _subject(model: str) -> str:
    """The one-head model stands beside its control, of which the sentence may not be true."""
    return "The model that read real sentences" if model == ONE_HEAD else "The model"


def _strongest(pushes: dict[str, float], contrast: float) -> str:
    """The one that pushes hardest toward the winner."""
    return (max if contrast >= 0 else min)(pushes, key=pushes.__getitem__)


def skip_finding(result: SkipResult) -> str:
    """It follows whichever candidate the whole model prefers."""
    winner = 0 if result.intact.contrast >= 0 else 1
    intact, skipped, random = (
        probability(outcome.next[winner].probability)
        for outcome in (result.intact, result.skipped, result.random)
    )
    word = spoken_token(result.intact.next[winner].text)
    return (
        f"{_subject(result.model)} gives {word} a chance of {intact}. "
        f"Without {part_title(result.part, result.model)}, that becomes {skipped}. "
        f"A random change of the same size makes it {random}, on average."
    )


def against_its_bar(result: SkipResult) -> str:
    """Says so if skipping the part does something other than its direct share would suggest."""
    change = result.skipped.contrast - result.intact.contrast
    if abs(change + result.direct) < CLEAR_DIFFERENCE:
        return ""
    return (
        f"From its bar alone, you would expect the total to move by {signed(-result.direct)}. It "
        f"moves by {signed(change)}, because the later parts react when this one is missing."
    )
