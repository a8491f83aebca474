"""Search by meaning, beside search by keyword."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, largest
from ..errors import InputError, blaming
from ..lab.experiments.encoding import ENCODE, QUESTIONS, Encoded, encode_texts
from ..lab.questions import Call
from ..lab.running.encoders import SentenceEncoder
from ..questions import Parameter, typed
from ..results.numbers import fixed
from ..results.readable import Readable
from ..storage.library import SCHOOL_FACTS, SHIPPED_ONLY
from ..text.keywords import KeywordIndex, Piece, marked, shared_words
from ..text.passages import many, shortened
from ..text.text_lists import MAX_TYPED, one_line
from ..vectors.remembering import remembered
from ..vectors.space import Space
from .embedding import sentences_of

RESULTS = 10
WEAK = 0.4
"""A match is weak if it is less than this share of the way from an unrelated text to the same."""

SET: Parameter[str] = Parameter("set", str, "", "By default, the included set.")
QUESTION: Parameter[str | None] = typed("text", None, "The question.", "set")


@dataclass(frozen=True)
class Found:
    row: int = field(repr=False)
    text: str
    shared: list[str]
    """The words that it shares with the question."""
    read: int | None = field(repr=False)
    """How many of its characters the model read, if that is not all of them."""
    columns: dict[str, str]
    """Its other cells in the table."""

    @property
    def pieces(self) -> list[Piece]:
        return marked(self.text, self.shared, self.read)


@dataclass(frozen=True)
class ByMeaning(Found):
    cosine: float


@dataclass(frozen=True)
class ByKeyword(Found):
    score: float
    """The cosine of the two texts' TF-IDF weights."""


@dataclass(frozen=True)
class Searched(Readable):
    finding: str
    question: str
    read: int | None
    """How many of the question's characters the model read, if that is not all of them."""
    unknown: list[str]
    """The pieces of the question that the model has no token for."""
    is_weak: bool
    results: list[ByMeaning]
    keywords: list[ByKeyword]


def search_texts(model: SentenceEncoder, space: Space, text: str) -> Searched:
    """The ten texts that are nearest in meaning, beside those that share the most telling words."""
    check_model(model, space)
    question = checked_question(text)
    return search_with(encode_texts(model, [question]), space, question)


def check_model(model: SentenceEncoder, space: Space) -> None:
    if model.lasting_name != (own := model_of(space)):
        raise InputError(f"The vectors of “{space.name}” come from {own}, so load that model.")


def model_of(space: Space) -> str:
    if (model := sentences_of(space).model) is None:
        raise InputError(
            f"“{space.name}” came with ready-made vectors, and cannot be searched by meaning "
            "until the model that made them is named."
        )
    return model


@blaming("text")
def checked_question(text: str) -> str:
    if len(text) > MAX_TYPED:
        raise InputError(
            f"The question has {len(text):,} characters, and the limit is {MAX_TYPED:,}."
        )
    if not (question := one_line(text)):
        raise InputError("Type a question, or a few words that say what you are looking for.")
    return question


def encoding_of(space: Space, question: str, with_control: bool = False) -> Call[Encoded]:
    """What to ask of the lab's worker, which has the model."""
    return ENCODE.ask(model_of(space), texts=[question], with_control=with_control)


def search_with(encoded: Encoded, space: Space, question: str) -> Searched:
    cosines = cosines_with(space, encoded.vectors[0])
    results, keywords = nearest_texts(space, cosines, question), by_keyword(space, question)
    weak = is_weak(results[0].cosine, float(cosines.min()))
    finding = _finding(results[0], keywords, weak)
    return Searched(
        finding, question, encoded.cut_off.get(0), encoded.unknown, weak, results, keywords
    )


def is_weak(best: float, worst: float) -> bool:
    """Some models give any two texts a high cosine, so the scale starts at the worst match."""
    unrelated = max(worst, 0)
    return best < unrelated + WEAK * (1 - unrelated)


def cosines_with(space: Space, vector: Floats) -> Floats:
    if len(vector) != space.dimensions:
        raise InputError(f"The model that “{space.name}” names cannot have made its vectors.")
    return space.runs["real"].cosines(vector)


def nearest_texts(space: Space, cosines: Floats, question: str) -> list[ByMeaning]:
    return [
        ByMeaning(**vars(text_at(space, row, question)), cosine=min(float(cosines[row]), 1))
        for row in largest(cosines, RESULTS).tolist()
        if np.isfinite(cosines[row])
    ]


def by_keyword(space: Space, question: str) -> list[ByKeyword]:
    scores = keyword_index(space).scores(question)
    matches = np.flatnonzero(scores)
    rows = matches[largest(scores[matches], RESULTS)].tolist() if len(matches) else []
    return [
        ByKeyword(**vars(text_at(space, row, question)), score=float(scores[row])) for row in rows
    ]


def text_at(space: Space, row: int, question: str = "") -> Found:
    sentences, text = sentences_of(space), space.words[row]
    cells = {heading: cells[row] for heading, cells in sentences.columns.items() if cells[row]}
    return Found(row, text, shared_words(text, question), sentences.cut_off.get(row), cells)


@remembered
def keyword_index(space: Space) -> KeywordIndex:
    return KeywordIndex(space.words)


def example_questions(space: Space) -> list[str]:
    """The included set has stored ones. Any other offers a few of its own short texts."""
    if space.key == SHIPPED_ONLY.entry(SCHOOL_FACTS).key:
        return list(QUESTIONS)
    some = space.words[:: -(-space.size // 60)]
    thirds = (some[start::3] for start in range(3))
    fitting = (min(texts, key=lambda text: abs(len(text) - 40)) for texts in thirds)
    return [shortened(text, 60).removesuffix(" …") for text in fitting]


def _finding(best: ByMeaning, keywords: list[ByKeyword], is_weak: bool) -> str:
    if is_weak:
        return (
            f"Even the best match is weak ({fixed(best.cosine)} out of 1), so the answer is "
            "probably not here. Searching by meaning always finds something."
        )
    sharing = many(len(best.shared), "word") if best.shared else "no words"
    rank = next((at for at, found in enumerate(keywords, 1) if found.row == best.row), None)
    if rank is None:
        control = "misses it"
    else:
        control = "puts it first too" if rank == 1 else f"puts it at number {rank}"
    return (
        f"Searching by meaning finds a sentence that shares {sharing} with your question. "
        f"Searching by keyword {control}."
    )
