"""How far the deciding word reaches: filler prose between the sentence and its question."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from ...errors import blaming
from ..examples import NAME_PAIR, Pair, deciding_words, filler, longer_part, prompts_of
from ..files.catalogue import DEFAULT_MODEL
from ..questions import SMALL_MODELS, LabQuestion
from ..running.long_prompts import Reader
from ..running.models import LabModel
from ..running.tokens import encode, encode_candidates, encode_prompt, shared_length
from ..steps import Steps
from .pairs import PAIR, other_choices_note, pair_score, pair_verdict

FILLER_LENGTHS = (0, 32, 128, 512, 2048, 8192)


@dataclass(frozen=True)
class DistancePoint:
    filler_words: int
    tokens: int  # of the longer prompt
    contrasts: list[float]
    swing: float
    right: bool


@dataclass(frozen=True)
class DistanceResult:
    model: str
    pair: Pair
    context: int
    planned: list[int]  # filler lengths, in words
    points: list[DistancePoint]
    words_in_filler: list[str]  # candidates or deciding words for which the filler is not neutral


def distance_steps(
    model: LabModel, pair: Pair, most_words: int = FILLER_LENGTHS[-1]
) -> Steps[DistanceResult]:
    """A pair's scores with ever more filler before the question. It may take minutes.

    It yields a result with no points, and then one with each further point.
    """
    for prompt in prompts_of(pair):
        with blaming(longer_part(pair)):
            encode_prompt(model, prompt)
    answers = encode_candidates(model, pair.candidates)
    planned = _lengths_that_fit(model, pair, most_words)
    prompts = [[encode(model, text).ids for text in prompts_of(pair, words)] for words in planned]
    prose = filler(planned[-1])
    words_in_filler = [
        word
        for word in (answers.first.text, answers.second.text, *deciding_words(pair))
        if re.search(rf"\b{re.escape(word)}\b", prose, re.IGNORECASE)
    ]
    points: list[DistancePoint] = []
    yield DistanceResult(model.name, pair, model.context, planned, points, words_in_filler)

    # Each filler extends the one before, so each version of the sentence reads it only once.
    readers = [Reader(model), Reader(model)]
    for number, words in enumerate(planned):
        contrasts = []
        for version, reader in enumerate(readers):
            ids, *later = (both[version] for both in prompts[number:])
            keep = min((shared_length(ids, other) for other in later), default=0)
            logits = yield from reader.predict(ids, keep)
            contrasts.append(answers.contrast(logits))
        score, tokens = pair_score(contrasts), max(map(len, prompts[number]))
        points = [*points, DistancePoint(words, tokens, contrasts, score.swing, score.right)]
        yield DistanceResult(model.name, pair, model.context, planned, points, words_in_filler)


def _lengths_that_fit(model: LabModel, pair: Pair, most_words: int) -> list[int]:
    """The standard lengths, ending with the longest filler that the model's context can hold."""

    def tokens(words: int) -> int:
        return max(len(encode(model, text).ids) for text in prompts_of(pair, words))

    lengths = range(1, min(most_words, FILLER_LENGTHS[-1], model.context) + 1)
    longest = bisect_right(lengths, model.context, key=tokens)
    return [*(words for words in FILLER_LENGTHS if words < longest), longest]


def distance_finding(result: DistanceResult) -> str:
    points = result.points
    if not points:
        return "The model is starting with the shortest distance."
    return _reach(points, result.pair) + other_choices_note(result.pair)


def _reach(points: list[DistancePoint], pair: Pair) -> str:
    """A riddle that fails with no words in between says nothing about distance."""
    nearest, *further = points
    if not nearest.right:
        verdict = pair_verdict(pair_score(nearest.contrasts), pair.candidates)
        fails = f"The model cannot use this clue even from close by: it {verdict}."
        if any(point.right for point in further):
            return f"{fails} So getting it right from further away may be luck."
        return f"{fails} So this riddle cannot show what distance does."
    solves = "The model gets this right with the clue close by"
    if lost := next((point for point in further if not point.right), None):
        return f"{solves}, but fails with {lost.filler_words:,} words in between."
    if further:
        return f"{solves}, and still does with {further[-1].filler_words:,} words in between."
    return f"{solves}."


_EXAMPLES = {"a name": {"pair": NAME_PAIR.name}, **PAIR.examples}
DISTANCE: LabQuestion[DistanceResult] = LabQuestion(
    "distance",
    distance_steps,
    PAIR.inputs,
    finding=distance_finding,
    examples=_EXAMPLES,
    stored_for=SMALL_MODELS,
    stored=lambda model: _EXAMPLES.values() if model == DEFAULT_MODEL else [{}],
    methods=("GET",),
)
