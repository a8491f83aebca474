"""The vectors of typed texts, with which the server searches a set and places them on its map."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...arrays import Array
from ...questions import Parameter, Values
from ...text.keywords import shuffled
from ..chat.quiz import SEARCHED
from ..files.catalogue import DEFAULT_SENTENCE_MODEL
from ..questions import LabQuestion
from ..running.encoders import SentenceEncoder

# Model-written, for the included set. The last two are there to go wrong.
QUESTIONS = (
    "Why is my tummy rumbling?",
    "Which creature runs quickest?",
    "Could people live on Mars?",
    "Who won Eurovision?",
    "Which birds can fly?",
)
ADDED = ("My cat caught a mouse.", "I burnt the toast again.", "We won on penalties!")


@dataclass(frozen=True)
class Encoded:
    vectors: Array
    shuffled: Array
    """Of the same texts with their words shuffled. It is empty unless that was asked for."""
    cut_off: dict[int, int]
    unknown: list[str]


def encode_texts(
    model: SentenceEncoder,
    texts: Sequence[str],
    are_questions: bool = True,
    with_control: bool = False,
) -> Encoded:
    mixed = [shuffled(text) for text in texts if with_control]
    vectors = model.encode([*texts, *mixed], are_questions)
    return Encoded(
        vectors[: len(texts)], vectors[len(texts) :], model.cut_off(texts), model.unknown(texts)
    )


def _stored(model: str) -> Iterator[Values]:
    for question in QUESTIONS:
        yield from ({"texts": [question], "with_control": flag} for flag in (False, True))
    yield {"texts": [SEARCHED.question]}
    yield {"texts": ADDED, "are_questions": False, "with_control": True}


ENCODE = LabQuestion(
    "encode",
    encode_texts,
    (
        Parameter("texts", list[str], []),
        Parameter("are_questions", bool, True),
        Parameter("with_control", bool, False),
    ),
    needs="sentences",
    stored_for=(DEFAULT_SENTENCE_MODEL,),
    stored=_stored,
    methods=(),
)
