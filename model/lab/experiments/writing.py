"""A pretrained model carries a text on: it predicts a token, samples one, and repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...errors import InputError, blaming
from ...network.sampling import (
    MOST_DRAWS,
    NOTCHES,
    USUAL_TEMPERATURE,
    Cut,
    Draw,
    Stretch,
    check_drawing,
    draw,
    rolls,
)
from ...questions import Parameter, Values, typed
from ...results.numbers import four_digits
from ...results.writing import SEED, TEMPERATURE, TOP_K, TOP_P
from ...text.user_input import EXAMPLE_STARTS
from ..questions import Call, LabQuestion
from ..running.long_prompts import Foreseen, Reader
from ..running.models import LabModel
from ..running.tokens import closing_tokens, encode_prompt, token_text, token_texts
from ..steps import Steps, in_steps
from ..tokenizing.spelling import STRAY_BYTES

BLOCKS = (24, MOST_DRAWS)
"""The lengths that a page asks for, so that one more word is seldom one more job."""
Ending = Literal["end of text", "context"]
TOKENS_A_TURN = 4
WRITING_TOKEN_LIMIT = 256
STORED_STARTS = (*EXAMPLE_STARTS, "She was very happy to", "It was a dark and")
"""No page offers the last two, but users' lessons show and quote them."""
UNFIT = {("She was very happy to", 1.6), ("It was a dark and", 0.1), ("It was a dark and", 1.3)}
"""At these temperatures GPT-2's text is not fit for a class, so it is not stored."""


@dataclass(frozen=True)
class TokenOdds:
    id: int
    text: str
    probability: float
    """The model's own, before temperature."""
    odds: float
    """After temperature and any cut."""
    start: float
    """Where its stretch of the strip begins. The likeliest token's begins at 0."""


@dataclass(frozen=True)
class WrittenToken(TokenOdds):
    roll: float
    rolled: int
    """The id that the roll fell on. It is the one written, unless another was kept."""
    candidates: list[TokenOdds]
    """The five likeliest, with the rolled and the written token."""
    attention: list[float] | None
    """Paid by the token before this one to each token so far: the mean of all heads, if any."""
    cut: Cut | None = None
    """What top-k and top-p left, if they cut anything. Its list follows `candidates`."""


@dataclass(frozen=True)
class Written:
    model: str
    prompt: list[str]
    """Its tokens, as they were fed in."""
    tokens: list[WrittenToken]
    ended: Ending | None = None
    """Why there can be no more: the model wrote its closing token, or can hold no longer text."""

    def first(self, count: int) -> "Written":
        is_cut = count < len(self.tokens)
        return replace(self, tokens=self.tokens[:count], ended=None) if is_cut else self


@in_steps
def write_tokens(
    model: LabModel,
    prompt: str,
    tokens: int = BLOCKS[0],
    temperature: float = USUAL_TEMPERATURE,
    seed: int = 0,
    kept: Sequence[int] = (),
    top_k: int | None = 0,
    top_p: float = 1.0,
) -> Steps[Written]:
    """A lab model carries the prompt on. Each new token has its probability, rivals and attention.

    `kept` are the ids that it must begin with. They count among the `tokens`.
    """
    check_writing(tokens, temperature, seed, kept, top_k, top_p)
    with blaming("prompt"):
        text = encode_prompt(model, prompt, WRITING_TOKEN_LIMIT)
    _check_kept(model, kept)
    room = model.context - len(text.ids) + 1  # the last token is never read
    count, closing = min(tokens, room), closing_tokens(model)
    kept, ids, reader = list(kept[:count]), list(text.ids), Reader(model)

    # The kept tokens are known already, so they are read with the prompt.
    known = kept[: count - 1]
    ahead = yield from reader.read_on(ids + known, last=len(known) + 1)
    written: list[WrittenToken] = []
    for place, roll in enumerate(rolls(seed, count)):
        foreseen = (ahead := ahead or (yield from reader.read_on(ids))).pop(0)
        forced = kept[place] if place < len(kept) else None
        logits = foreseen.logits.cpu().numpy()
        drawn = draw(logits, temperature, roll, forced, top_k=top_k, top_p=top_p)
        ids.append(drawn.taken.id)
        written.append(_written(model, drawn, foreseen))
        ended: Ending | None = "context" if len(written) == room else None
        ended = "end of text" if ids[-1] in closing else ended
        if ended or len(written) == count or (not ahead and len(written) % TOKENS_A_TURN == 0):
            yield Written(model.name, text.tokens, _joined(model, written), ended)
        elif reader.cache is None:
            yield None  # each token costs a whole pass
        if ended:
            return


@blaming("kept")
def _check_kept(model: LabModel, kept: Sequence[int]) -> None:
    size = model.config.vocab_size
    if wrong := [token for token in kept if not 0 <= token < size]:
        raise InputError(f"There is no token {wrong[0]}. This model's run from 0 to {size - 1:,}.")


def _written(model: LabModel, drawn: Draw, foreseen: Foreseen) -> WrittenToken:
    def described(stretch: Stretch) -> TokenOdds:
        figures = map(four_digits, (stretch.probability, stretch.odds, stretch.start))
        return TokenOdds(stretch.id, token_text(model, stretch.id), *figures)

    candidates = [described(stretch) for stretch in drawn.stretches]
    taken, attention = candidates[drawn.stretches.index(drawn.taken)], foreseen.attention
    return WrittenToken(
        taken.id,
        taken.text,
        drawn.taken.probability,
        taken.odds,
        taken.start,
        four_digits(drawn.roll),
        drawn.rolled.id,
        candidates,
        None if attention is None else attention.cpu().double().round(decimals=3).tolist(),
        drawn.cut,
    )


def _joined(model: LabModel, written: list[WrittenToken]) -> list[WrittenToken]:
    """A copy, in which tokens that make up one character are named after it."""
    if not any(token.text.endswith(STRAY_BYTES) for token in written):
        return list(written)
    texts = token_texts(model, [token.id for token in written])
    return [replace(token, text=text) for token, text in zip(written, texts, strict=True)]


def writing_finding(result: Written) -> str:
    tokens = result.tokens
    likeliest = sum(token.id == token.candidates[0].id for token in tokens)
    expected = sum(token.candidates[0].odds for token in tokens)
    return (
        f"The model's first choice won {likeliest} of {len(tokens)} "
        f"{'roll' if len(tokens) == 1 else 'rolls'}. We would expect about {expected:.0f}."
    )


def check_writing(
    tokens: int,
    temperature: float,
    seed: int,
    kept: Sequence[int],
    top_k: int | None = 0,
    top_p: float = 1.0,
) -> None:
    check_drawing(tokens, "tokens", temperature, seed, top_k, top_p)
    if len(kept) > MOST_DRAWS:
        with blaming("kept"):
            raise InputError(f"At most {MOST_DRAWS} tokens can be kept, not {len(kept):,}.")


def _stored(model: str) -> Iterator[Values]:
    for start in STORED_STARTS:
        fit = (heat for heat in NOTCHES if (start, heat) not in UNFIT)
        yield from ({"prompt": start, "temperature": heat} for heat in fit)
        yield {"prompt": start, "tokens": BLOCKS[1]}


def _whole_block(call: Call[Written]) -> Call[Written]:
    block = call.but(tokens=next(size for size in BLOCKS if size >= call.arguments["tokens"]))
    return block if block.stored else call


def _cut_to_length(written: Written, tokens: int) -> Written:
    return written.first(tokens)


KEPT_TOKENS: Parameter[tuple[int, ...]] = Parameter(
    "kept", tuple[int, ...], (), "Ids that it must begin with.", stale_after=("model", "text")
)
WRITING = LabQuestion(
    "write",
    write_tokens,
    (
        typed("prompt", EXAMPLE_STARTS[0]),
        Parameter("tokens", int, BLOCKS[0], f"How many, up to {MOST_DRAWS}."),
        TEMPERATURE,
        SEED,
        KEPT_TOKENS,
        TOP_K,
        TOP_P,
    ),
    text="prompt",
    token_limit=WRITING_TOKEN_LIMIT,
    check=check_writing,
    present=_cut_to_length,
    finding=writing_finding,
    stored=_stored,
    or_stored=_whole_block,
    writes_text=True,
)
