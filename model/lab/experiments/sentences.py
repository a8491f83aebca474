"""Compare: how alike a sentence encoder finds some sentences, beside two controls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from ...arrays import Floats, unit_rows
from ...errors import InputError, blaming
from ...questions import Argument, Parameter, Values, typed
from ...results.findings import briefly_quoted
from ...results.numbers import fixed
from ...results.readable import Readable
from ...text.keywords import share_of_words, shared_words, shuffled, spaced_words
from ...text.passages import many
from ...text.text_lists import MAX_TYPED, one_line, typed_lines
from ..files.catalogue import DEFAULT_SENTENCE_MODEL, MULTILINGUAL_MODEL
from ..questions import LabQuestion
from ..running.encoders import SentenceEncoder
from ..steps import Steps, in_steps

MOST_SENTENCES = 20
MOST_WORDS_LEFT_OUT = 120

# Model-written.
PARAPHRASE = (
    "My dog is ill.",
    "Our puppy feels sick.",
    "My bus is late.",
    "We had pasta for lunch.",
)
NEGATION = (
    "I like this film.",
    "I do not like this film.",
    "That movie was great.",
    "The train leaves at noon.",
)
WHO_BIT_WHOM = ("The dog bit the man.", "The man bit the dog.", "A hound sank its teeth into him.")
TRANSLATION = (
    "The cat is asleep on the sofa.",
    "El gato duerme en el sofá.",
    "猫がソファで寝ています。",
    "The bill is on the table.",
)
_EXAMPLES = {
    "Same meaning, other words": PARAPHRASE,
    "Translations": TRANSLATION,
    "Does it notice “not”?": NEGATION,
    "Who bit whom?": WHO_BIT_WHOM,
}


@dataclass(frozen=True)
class Compared(Readable):
    model: str
    dimensions: int
    sentences: list[str]
    cosines: list[list[float]]
    shared_words: list[list[float]]
    """Of the different words in either sentence, the share that is in both."""
    shuffled: list[str]
    shuffled_cosines: list[list[float]]
    cut_off: dict[int, int]
    """For each sentence that is too long for the model, how many of its characters were read."""
    unknown: list[str]
    """The pieces of them that the model has no token for."""

    def others(self, anchor: int) -> list[int]:
        """The other sentences' places, from the one that is most like this one."""
        with blaming("anchor"):
            check_place(anchor, self.sentences)
        places = (place for place in range(len(self.sentences)) if place != anchor)
        return sorted(places, key=lambda place: -self.cosines[anchor][place])


@dataclass(frozen=True)
class WordLeftOut:
    word: str
    cosine: float
    """Of the two sentences, without this word."""


@dataclass(frozen=True)
class LeftOutInTurn(Readable):
    model: str
    cosine: float
    words: list[list[WordLeftOut]]
    """For each of the two sentences. One that has a single word has none."""

    @property
    def most_telling(self) -> WordLeftOut | None:
        words = (word for sentence in self.words for word in sentence)
        return max(words, key=lambda word: abs(word.cosine - self.cosine), default=None)


@blaming("sentences")
def check_sentences(sentences: Sequence[str]) -> None:
    if not 2 <= len(sentences) <= MOST_SENTENCES:
        raise InputError(
            f"Give from 2 to {MOST_SENTENCES} sentences, one on each line. "
            f"There {'is' if len(sentences) == 1 else 'are'} {len(sentences):,} here."
        )
    for number, sentence in enumerate(sentences, 1):
        if not one_line(sentence):
            raise InputError(f"Sentence {number} is empty.")
        if len(sentence) > MAX_TYPED:
            raise InputError(
                f"Sentence {number} has {len(sentence):,} characters, "
                f"and the limit is {MAX_TYPED:,}."
            )


def check_place(place: int, sentences: Sequence[str]) -> None:
    if not 0 <= place < len(sentences):
        raise InputError(f"There are only {len(sentences)} sentences to choose from.")


def can_leave_out(sentences: Sequence[str]) -> bool:
    return sum(len(spaced_words(sentence)) for sentence in sentences) <= MOST_WORDS_LEFT_OUT


@blaming("sentences")
def check_pair(sentences: Sequence[str]) -> None:
    if len(sentences) != 2 or not can_leave_out(sentences):
        raise InputError(f"Give two sentences, with {MOST_WORDS_LEFT_OUT} words at most in all.")
    check_sentences(sentences)


def compare_sentences(model: SentenceEncoder, sentences: Sequence[str]) -> Compared:
    """The cosine of every two sentences, beside their shared words and their words shuffled."""
    check_sentences(sentences)
    mixed = [shuffled(sentence) for sentence in sentences]
    return Compared(
        model.name,
        model.dimensions,
        list(sentences),
        _cosines(model.encode(sentences)),
        [[share_of_words(one, other) for other in sentences] for one in sentences],
        mixed,
        _cosines(model.encode(mixed)),
        model.cut_off(sentences),
        model.unknown(sentences),
    )


def _cosines(vectors: Floats) -> list[list[float]]:
    unit = unit_rows(vectors)
    cosines: list[list[float]] = (unit @ unit.T).clip(-1, 1).tolist()
    return cosines


@in_steps
def leave_out_words(model: SentenceEncoder, sentences: Sequence[str]) -> Steps[LeftOutInTurn]:
    """The cosine of two sentences, with each of their words left out in turn."""
    check_pair(sentences)
    whole, found = unit_rows(model.encode(sentences)), []
    for sentence, other in zip(sentences, whole[::-1], strict=True):
        words = spaced_words(sentence)
        rests = [" ".join([*words[:at], *words[at + 1 :]]) for at in range(len(words))]
        cosines = (unit_rows(model.encode(rests)) @ other).tolist() if words[1:] else []
        found.append([WordLeftOut(*each) for each in zip(words, cosines, strict=False)])
        yield None
    yield LeftOutInTurn(model.name, float(whole[0] @ whole[1]), found)


def compare_finding(result: Compared, anchor: int = 0) -> str:
    closest, *rest = result.others(anchor)
    first, second = (result.sentences[place] for place in (anchor, closest))
    score, share = fixed(result.cosines[anchor][closest]), result.shared_words[anchor]
    if not (common := len(shared_words(first, second))):
        sharing = "They have no word in common."
    elif share[closest] == 1:
        sharing = "They have just the same words."
    else:
        sharing = f"They have {many(common, 'word')} in common."
    if not rest:
        return f"The model gives these two sentences a similarity of {score} out of 1. {sharing}"
    return f"To the model, {briefly_quoted(first)} is most like {briefly_quoted(second)}. {sharing}"


def left_out_finding(result: LeftOutInTurn) -> str:
    if (telling := result.most_telling) is None:
        return "Each sentence is a single word, so there is nothing to leave out."
    change = "falls" if telling.cosine < result.cosine else "rises"
    return (
        f"The word {briefly_quoted(telling.word)} matters most. Without it, the similarity "
        f"{change} from {fixed(result.cosine)} to {fixed(telling.cosine)}."
    )


def _stored_pairs(model: str) -> Iterator[Values]:
    pairs = (pair for sentences in _EXAMPLES.values() for pair in combinations(sentences, 2))
    return ({"sentences": "\n".join(pair)} for pair in pairs)


TYPED_SENTENCES = typed("sentences", "\n".join(PARAPHRASE), "One on each line.")
ANCHOR = Parameter(
    "anchor", int, 0, "Which sentence the others are compared with.", stale_after=("sentences",)
)
_SENTENCES = Argument("sentences", (TYPED_SENTENCES,), typed_lines, list[str])
_BOTH_MODELS = (DEFAULT_SENTENCE_MODEL, MULTILINGUAL_MODEL)

COMPARE = LabQuestion(
    "sentences",
    compare_sentences,
    (_SENTENCES, ANCHOR),
    needs="sentences",
    check=check_sentences,
    finding=compare_finding,
    examples={
        title: {"sentences": "\n".join(sentences)}
        | {"model": MULTILINGUAL_MODEL if sentences is TRANSLATION else None}
        for title, sentences in _EXAMPLES.items()
    },
    stored_for=_BOTH_MODELS,
)
LEAVE_OUT = LabQuestion(
    "leave-out",
    leave_out_words,
    (_SENTENCES,),
    needs="sentences",
    check=check_pair,
    finding=left_out_finding,
    stored_for=_BOTH_MODELS,
    stored=_stored_pairs,
    methods=("POST",),
)
