"""Says in plain words what surprised a model, or which of two texts it finds likelier."""

import math

import regex

from ...results.findings import quoted
from ...results.numbers import rough
from ...results.words import spoken_token
from ..questions import ONE_HEAD
from ..tokenizing.spelling import NUMBERED, STRAY_BYTES
from .reading import Reading, Surprise

ABOUT_EQUAL = math.log(1.05)
"""Two figures whose logarithms are closer than this would round to a ratio of 1.0."""
_WORD = regex.compile(r"\b\p{L}{1,30}\b")


def surprise_finding(result: Surprise) -> str:
    if result.other:
        return _comparison(result, result.other)
    if not result.scored:
        return "The model knows none of the words after the first, so it cannot score this text."
    return f"{_biggest_surprise(result)} {_against_shuffled(result, result.shuffled)}"


def _biggest_surprise(reading: Surprise) -> str:
    token = reading.all_tokens[reading.most_surprising]
    assert token.expected
    best = token.expected.guesses[0]
    among = "The" if reading.scored == len(reading.tokens) else "Among the words it knows, the"
    start = f"{among} model was most surprised by {_named(token.text)}"
    if reading.model != ONE_HEAD and (word := _word_around(reading)) != token.text.strip():
        start += f" in {quoted(word)}"
    if best.id == token.id:
        return f"{start}, and even that was its best guess."
    return f"{start}, where it expected {_named(best.text)}."


def _named(token: str) -> str:
    if token.endswith(STRAY_BYTES):
        return "part of a character"
    if part := NUMBERED.fullmatch(token):
        return f"part of {quoted(part[1])}"
    return spoken_token(token)


def _word_around(reading: Reading) -> str:
    """The whole word, if the most surprising token is only some of its letters."""
    texts, place = [token.text for token in reading.all_tokens], reading.most_surprising
    start = len("".join(texts[:place]))
    end = start + len(texts[place])
    # A character that is split over tokens is written in each, which would garble the word.
    for word in () if any(map(NUMBERED.fullmatch, texts)) else _WORD.finditer("".join(texts)):
        if word.start() < end <= word.end():
            return str(word[0])
    return texts[place].strip()


def _against_shuffled(real: Reading, shuffled: Reading | None) -> str:
    if shuffled is None:
        return "These words have no other order, so we cannot shuffle them to compare."
    if not shuffled.scored:
        return "When we shuffle the words, it has none left that it can guess."
    lead = _lead_per_token(real, shuffled)
    if abs(lead) < ABOUT_EQUAL:
        return "When we shuffled the words, they were about as hard to guess."
    way = "hard" if lead > 0 else "easy"
    return f"When we shuffled the words, they were {_times(lead)} as {way} to guess."


def _comparison(first: Surprise, second: Reading) -> str:
    """A whole text's probability falls with every token, so unequal texts get a second verdict."""
    if first.parting is None:
        return "The model reads both texts in exactly the same way, so it cannot prefer either."
    if _unknown(first) != _unknown(second) or not (first.scored and second.scored):
        return "The model does not know some of these words, so it cannot compare the texts fairly."
    start = "The model"
    if first.parting == 0:
        start = "Not counting their first tokens, which it does not guess, the model"
    lead = first.log_probability - second.log_probability
    if first.scored == second.scored:
        return f"{start} finds {_preference(lead)}."
    return (
        f"{start} finds {_preference(_lead_per_token(first, second))}, token for token. As "
        f"whole texts, where being shorter helps, it finds {_preference(lead, is_brief=True)}."
    )


def _unknown(reading: Reading) -> list[str]:
    return sorted(token.text.lower() for token in reading.all_tokens if not token.known)


def _lead_per_token(one: Reading, other: Reading) -> float:
    """The logarithm of the ratio of their perplexities."""
    return one.log_probability / one.scored - other.log_probability / other.scored


def _preference(lead: float, is_brief: bool = False) -> str:
    if abs(lead) < ABOUT_EQUAL:
        return "both texts about equally likely"
    winner, loser = ("first", "second") if lead > 0 else ("second", "first")
    if is_brief:
        return f"the {winner} {_times(lead)} as likely"
    return f"the {winner} text {_times(lead)} as likely as the {loser}"


def _times(log_ratio: float) -> str:
    if abs(log_ratio) > math.log(1e12):
        return "over a trillion times"
    return f"{two_figures(math.exp(abs(log_ratio)))} times"


def two_figures(number: float) -> str:
    """A number of 1 or more, as in 2.5, 19, 77,000 or 1.2 million."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,g}" if rounded < 1e6 else rough(int(rounded))
