"""How surprised the small model is by a text. It runs in NumPy, in the server."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import largest, softmax
from ...errors import InputError, blaming
from ...experiment.record import Experiment
from ...network.sentence_pass import SentencePass
from ...questions import Examples, Question
from ...results.inputs import sentence_examples
from ...text.corpus import Corpus
from ...text.tokens import words_of
from ...text.user_input import Sentence, read_sentence
from ..guesses import Guess, NextAfter
from ..limits import TOKEN_LIMIT
from ..questions import ONE_HEAD
from .findings import surprise_finding
from .inputs import INPUTS
from .reading import (
    GUESSES,
    ControlledReading,
    Reading,
    ReadToken,
    Surprise,
    another_order,
    reading_of,
)

# Model-written, from words that are common in the shipped novels.
_PAIR = {"text": "They were very happy to see her", "other": "They was very happy to see her"}


@dataclass(frozen=True)
class OneHeadSurprise(Surprise):
    finding: str
    unknown: list[str]
    """The typed words that it reads as the unknown token. They have no probability."""
    dropped: list[str]
    window: int
    """How many of the latest words the model sees."""


def one_head_surprise(experiment: Experiment, text: str, other: str = "") -> OneHeadSurprise:
    """The probability that the real run gives each word of a text, and its perplexity."""
    texts = {"text": text} | ({"other": other} if other.strip() else {})
    sentences = [_sentence(typed, field, experiment.corpus) for field, typed in texts.items()]
    first, *second = (_with_control(experiment, sentence) for sentence in sentences)
    result = Surprise(
        **vars(first),
        model=ONE_HEAD,
        vocabulary=len(experiment.corpus.vocabulary),
        other=second[0] if second else None,
    )
    unknown = (token.text for own in sentences for token in own.tokens if not token.known)
    return OneHeadSurprise(
        **vars(result),
        finding=surprise_finding(result),
        unknown=list(dict.fromkeys(unknown)),
        dropped=list(dict.fromkeys(piece for own in sentences for piece in own.dropped)),
        window=experiment.recipe.context,
    )


def _sentence(text: str, field: str, corpus: Corpus) -> Sentence:
    with blaming(field):
        sentence = read_sentence(text, corpus, None)
        if (words := len(sentence.ids)) > TOKEN_LIMIT:
            raise InputError(f"That is {words:,} words, and the limit here is {TOKEN_LIMIT}.")
        if words == 1:
            raise InputError("The model needs one word before it can guess the next. Type more.")
    return sentence


def _with_control(experiment: Experiment, sentence: Sentence) -> ControlledReading:
    def read(order: Sequence[int]) -> Reading:
        words = [sentence.tokens[place].text for place in order]
        return _read(experiment, words, [sentence.ids[place] for place in order])

    order = another_order(sentence.ids)
    as_typed = read(range(len(sentence.ids)))
    return ControlledReading(**vars(as_typed), shuffled=read(order) if order else None)


def _read(experiment: Experiment, words: Sequence[str], ids: Sequence[int]) -> Reading:
    weights, names = experiment.runs["real"].final.exact_weights, experiment.corpus.vocabulary
    tokens = [ReadToken(ids[0], words[0], known=ids[0] > 0)]
    for place in range(1, len(ids)):
        seen = slice(max(0, place - experiment.recipe.context), place)
        passed = SentencePass(weights, ids[seen], last_only=True)
        chances = softmax(passed.next_scores(passed.stream[-1]).astype(np.float64))
        best = largest(chances, GUESSES).tolist()
        guesses = [Guess(word, names[word], float(chances[word])) for word in best]
        # The unknown token stands for every rare word at once, so it is easy to guess. Giving its
        # probability to one of them would make nonsense look well predicted.
        chance = float(chances[ids[place]]) if ids[place] else None
        expected = NextAfter(" ".join(words[seen]), guesses)
        tokens.append(ReadToken(ids[place], words[place], chance, expected, ids[place] > 0))
    return reading_of(tokens)


def _examples(corpus: Corpus) -> Examples:
    knows_pair = set(words_of(" ".join(_PAIR.values()))) <= corpus.index.keys()
    return {**sentence_examples(corpus), **({"were or was": _PAIR} if knows_pair else {})}


ONE_HEAD_SURPRISE = Question("surprise", one_head_surprise, INPUTS, examples=_examples)
