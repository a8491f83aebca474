"""A lesson's figures about the shipped space `everyday`, whichever experiment the lesson names."""

from collections.abc import Callable
from functools import cache

from ...model.errors import InputError
from ...model.results.arithmetic import arithmetic
from ...model.results.axis import EXAMPLES, JOBS, along_axis
from ...model.results.findings import clearly_above
from ...model.results.neighbours import neighbours
from ...model.results.numbers import fixed, percent, thousands, yes_or_no
from ...model.results.similarity import similarity
from ...model.results.space_summary import summarise_space
from ...model.storage.library import EVERYDAY, SHIPPED_ONLY
from ...model.text.user_input import find_word
from ...model.vectors.space import Space


def _space() -> Space:
    return SHIPPED_ONLY.space(EVERYDAY)


@cache
def everyday_figures() -> dict[str, str]:
    space = _space()
    topics = summarise_space(space, SHIPPED_ONLY.labels(space, "topics"))
    assert topics.chance
    dealt, level = topics.runs["shuffled"].neighbours, topics.chance.neighbours
    jobs = along_axis(space, **vars(EXAMPLES[JOBS])).runs["real"]
    return {
        "everyday_words": thousands(space.size),
        "everyday_numbers": str(space.dimensions),
        "topics_words": thousands(topics.measured),
        "topics_real": percent(topics.runs["real"].neighbours),
        "topics_dealt": percent(dealt),
        "topics_chance": percent(level),
        "topics_dealt_groups": yes_or_no(clearly_above(dealt, level, topics.measured)),
        "jobs_lean": yes_or_no(jobs.tests["gap"].side > 0),
        "jobs_beaten": percent(jobs.tests["gap"].percentile, 1),
    }


def _first_numbers(word: str) -> str:
    space = _space()
    return ", ".join(map(fixed, space.runs["real"].rows(find_word(word, space.word_list))[:3]))


def _angles(asked: str) -> dict[str, float]:
    """From the first word to each of the others."""
    first, *others = asked.split() or [""]
    if not others:
        raise InputError("This figure needs two words or more, with spaces between them.")
    return {word: similarity(_space(), first, word).runs["real"].degrees for word in others}


EVERYDAY_LOOK_UPS: dict[str, Callable[[str], str]] = {
    "first_numbers": _first_numbers,
    "like": lambda word: neighbours(_space(), word).neighbours[0].word,
    "angle": lambda words: ", ".join(f"{degrees:.0f}°" for degrees in _angles(words).values()),
    "likest": lambda words: min(_angles(words).items(), key=lambda angle: angle[1])[0],
    "sum": lambda sum: arithmetic(_space(), sum).answers[0].word,
    "sum_with_own": lambda sum: arithmetic(_space(), sum).with_inputs[0].word,
}
