"""A written text as a column of the Write page. Every writer's looks alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ...model.experiment.record import RunName
from ...model.lab.experiments.writing import TokenOdds, Written, WrittenToken
from ...model.lab.tokenizing.spelling import in_running_text
from ...model.network.sampling import Cut
from ...model.results.ngram_writing import COUNTED, ContextCounts, NgramWriting
from ...model.results.writing import WordOdds, Writing, WrittenWord
from ...model.text.copying import Copied, find_copies
from ...model.text.corpus import Corpus
from ...model.text.tokens import normalise, words_of
from ...model.text.user_input import Token

MOST_ATTENDED = 3

Odds = WordOdds | TokenOdds


@dataclass(frozen=True)
class TextPiece:
    """A word or a token of the text."""

    name: str
    text: str
    """What it adds to the running text, with its leading space."""
    place: int | None = None
    """Among the written ones. None if it was typed."""
    odds: float = 0
    is_picked: bool = False
    """Whether a person chose it."""
    is_rolled: bool = False
    """Whether the roll falls on it. A word before a pick stays, wherever a later roll falls."""


@dataclass(frozen=True)
class Option:
    name: str
    stretch: Odds
    is_written: bool
    changes: dict[str, Any]
    """To the address, so that this one is written instead."""


@dataclass(frozen=True)
class Column:
    pieces: list[TextPiece]
    at: int
    """The piece that is looked at."""
    roll: float
    options: list[Option]
    attention: dict[int, float]
    """By piece, for those that the model saw when it drew."""
    first_seen: int
    """The earliest piece that the model saw."""
    cut: Cut | None
    counts: ContextCounts | None = None
    """Only an n-gram model has them."""
    context: str = ""
    """The words that those are the counts after."""
    copied: Copied | None = None

    @property
    def words(self) -> list[list[int]]:
        """The pieces, in groups that a line should not break."""
        groups: list[list[int]] = []
        for at, piece in enumerate(self.pieces):
            if not groups or piece.text[:1].isspace() or "\n" in self.pieces[at - 1].text:
                groups.append([])
            groups[-1].append(at)
        return groups

    @property
    def passages(self) -> list[tuple[bool, list[list[int]]]]:
        """The words again, divided into those that are copied and those that are not."""
        stretches = self.copied.stretches if self.copied else []
        copies: dict[int | None, int] = {place: own[0] for own in stretches for place in own}
        divided = groupby(self.words, lambda word: copies.get(self.pieces[word[0]].place))
        return [(start is not None, list(words)) for start, words in divided]

    @property
    def most_attended(self) -> list[int]:
        return sorted(self.attention, key=lambda at: -self.attention[at])[:MOST_ATTENDED]

    def without_attention(self) -> "Column":
        return replace(self, attention={}, first_seen=self.first_seen if self.counts else 0)

    @property
    def rest(self) -> float:
        """The probability of all that are not among the options."""
        return max(1 - sum(option.stretch.odds for option in self.options), 0)

    @property
    def is_rest_cut(self) -> bool:
        listed = sum(option.stretch.odds > 0 for option in self.options)
        return self.cut is not None and self.cut.count <= listed


def picks_among(kept: Sequence[object], earlier: Sequence[int]) -> list[int]:
    """The places of a column's picks. The last kept word is one; the address names the others."""
    return [at for at in range(len(kept)) if at in earlier or at == len(kept) - 1]


def run_column(
    writing: Writing, run: RunName, asked: int, corpus: Corpus, copied: Copied | None
) -> Column:
    column = _word_column(writing.tokens, writing.runs[run].words, run, asked, corpus)
    return replace(column, copied=copied)


def ngram_column(writing: NgramWriting, asked: int, corpus: Corpus) -> Column:
    column = _word_column(writing.tokens, writing.words, COUNTED.name, asked, corpus)
    first_seen = max(column.at - writing.n + 1, 0)
    unknown = {at for at, token in enumerate(writing.tokens) if not token.known}
    context = (
        "(a rare word)" if at in unknown else column.pieces[at].text.strip()
        for at in range(first_seen, column.at)
    )
    return replace(
        column,
        first_seen=first_seen,
        counts=writing.counts[_place(asked, len(writing.words))],
        context=" ".join(context),
        copied=writing.copied[COUNTED.name],
    )


def longest_copy(column: Column, corpus: Corpus) -> int:
    """For a lab model's text, which first has to be read as the corpus was."""
    ids: list[int] = []
    written = (piece for piece in column.pieces if piece.place is not None)
    for is_picked, pieces in groupby(written, lambda piece: piece.is_picked):
        words = words_of(normalise("".join(piece.text for piece in pieces)))
        ids += [0] if is_picked else [corpus.index.get(word, 0) for word in words]
    return find_copies(tuple(ids), corpus).longest


def _word_column(
    tokens: Sequence[Token], words: Sequence[WrittenWord], key: str, asked: int, corpus: Corpus
) -> Column:
    """`key` is the parameter that holds this writer's kept words."""
    place = _place(asked, len(words))
    own, before = words[place], [earlier.word for earlier in words[:place]]
    typed = [TextPiece(token.text, f" {token.text}") for token in tokens]
    texts = corpus.as_shown([typed[-1].text, *(f" {drawn.word}" for drawn in words)])[1:]
    written = [
        TextPiece(drawn.word, texts[at], at, drawn.odds, drawn.picked, drawn.word == drawn.rolled)
        for at, drawn in enumerate(words)
    ]
    picks = {f"{key}_picks": _picks_before(place, written)}
    options = [
        Option(
            rival.word,
            rival,
            rival.word == own.word,
            {key: " ".join([*before, rival.word])} | picks,
        )
        for rival in own.candidates
    ]
    return _column(typed, written, place, own, options)


def lab_column(result: Written, asked: int, picked: Collection[int]) -> Column:
    tokens = result.tokens
    place = _place(asked, len(tokens))
    own, before = tokens[place], [earlier.id for earlier in tokens[:place]]
    typed = list(map(TextPiece, result.prompt, in_running_text(result.prompt)))
    added = in_running_text([token.text for token in tokens])
    written = [
        TextPiece(token.text, added[at], at, token.odds, at in picked, token.id == token.rolled)
        for at, token in enumerate(tokens)
    ]
    picks = {"kept_picks": _picks_before(place, written)}
    options = [
        Option(token.text, token, token.id == own.id, {"kept": [*before, token.id]} | picks)
        for token in own.candidates
    ]
    return _column(typed, written, place, own, options)


def _picks_before(place: int, written: Sequence[TextPiece]) -> list[int] | None:
    return [at for at, piece in enumerate(written[:place]) if piece.is_picked] or None


def _place(asked: int, count: int) -> int:
    return min(asked, count - 1) % count


def _column(
    typed: list[TextPiece],
    written: list[TextPiece],
    place: int,
    own: WrittenWord | WrittenToken,
    options: list[Option],
) -> Column:
    at = len(typed) + place
    first_seen = at - len(own.attention) if own.attention else 0
    attention = dict(enumerate(own.attention or (), first_seen))
    return Column(typed + written, at, own.roll, options, attention, first_seen, own.cut)
