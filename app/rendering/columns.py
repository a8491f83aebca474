"""A written text as a column of the Write page. The small model's and a lab model's look alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...model.experiment.record import RunName
from ...model.lab.experiments.writing import TokenOdds, Written, in_running_text
from ...model.results.writing import WordOdds, Writing
from ...model.text.corpus import Corpus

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
    def most_attended(self) -> list[int]:
        return sorted(self.attention, key=lambda at: -self.attention[at])[:MOST_ATTENDED]

    def without_attention(self) -> "Column":
        return replace(self, attention={})

    @property
    def rest(self) -> float:
        """The odds of all that are not among the options."""
        return max(1 - sum(option.stretch.odds for option in self.options), 0)


def picks_among(kept: Sequence[object], earlier: Sequence[int]) -> list[int]:
    """The places of a column's picks. The last kept word is one; the address names the others."""
    return [at for at in range(len(kept)) if at in earlier or at == len(kept) - 1]


def run_column(writing: Writing, run: RunName, asked: int, corpus: Corpus) -> Column:
    words = writing.runs[run].words
    place = _place(asked, len(words))
    own, before = words[place], [earlier.word for earlier in words[:place]]
    typed = [TextPiece(token.text, f" {token.text}") for token in writing.tokens]
    texts = corpus.as_shown([typed[-1].text, *(f" {drawn.word}" for drawn in words)])[1:]
    written = [
        TextPiece(drawn.word, texts[at], at, drawn.odds, drawn.picked, drawn.word == drawn.rolled)
        for at, drawn in enumerate(words)
    ]
    picks = {f"{run}_picks": _picks_before(place, written)}
    options = [
        Option(
            rival.word,
            rival,
            rival.word == own.word,
            {run: " ".join([*before, rival.word])} | picks,
        )
        for rival in own.candidates
    ]
    return _column(typed, written, place, own.roll, options, own.attention)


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
    return _column(typed, written, place, own.roll, options, own.attention or [])


def _picks_before(place: int, written: Sequence[TextPiece]) -> list[int] | None:
    return [at for at, piece in enumerate(written[:place]) if piece.is_picked] or None


def _place(asked: int, count: int) -> int:
    return min(asked, count - 1) % count


def _column(
    typed: list[TextPiece],
    written: list[TextPiece],
    place: int,
    roll: float,
    options: list[Option],
    attention: Sequence[float],
) -> Column:
    at = len(typed) + place
    return Column(
        typed + written, at, roll, options, dict(enumerate(attention, at - len(attention)))
    )
