"""The figures that a lesson's text can name in braces, so that none is ever typed in."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache, cached_property

from ...model.errors import InputError
from ...model.evidence.argument import stored_checks
from ...model.evidence.records import Cheats
from ...model.experiment.record import Experiment
from ...model.results.arithmetic import arithmetic
from ...model.results.attention import attend
from ...model.results.axis import EXAMPLES, JOBS, along_axis
from ...model.results.findings import clearly_above
from ...model.results.learning import learn
from ...model.results.neighbours import neighbours
from ...model.results.numbers import fixed, percent, thousands, yes_or_no
from ...model.results.similarity import similarity
from ...model.results.space_summary import summarise_space
from ...model.results.summary import summarise
from ...model.results.word import look_up
from ...model.storage.library import EVERYDAY, SHIPPED_ONLY
from ...model.storage.shipped import read_shipped
from ...model.text.labels import LabelSet
from ...model.text.user_input import find_word
from ...model.vectors.measures import MEASURES
from ...model.vectors.space import Space
from .chat_facts import CHAT_LOOK_UPS, chat_figures
from .lab_facts import LAB_LOOK_UPS, lab_figures
from .sentence_facts import sentence_figures
from .transformer_facts import transformer_figures

_PLACE = re.compile(r"\{(\w+)(?::([^{}]*))?\}")


class Facts:
    def __init__(self, experiment: Experiment, labels: LabelSet | None) -> None:
        self._experiment, self._labels = experiment, labels

    def fill(self, text: str) -> str:
        return _PLACE.sub(lambda place: self._value(place[1], place[2]), text)

    @cached_property
    def figures(self) -> dict[str, str]:
        """Written as {name}."""
        of_the_lab = lab_figures() | transformer_figures() | sentence_figures() | chat_figures()
        return self._of_the_experiment() | _of_the_cheats() | of_the_lab | _of_everyday()

    @cached_property
    def look_ups(self) -> dict[str, Callable[[str], str]]:
        """Written as {name:words}. Those about an experiment mean its real run."""
        experiment, labels = self._experiment, self._labels

        def attended(text: str) -> tuple[str, float]:
            attention = attend(experiment, labels, text)
            weights = attention.runs["real"].weights[-1]
            return attention.tokens[weights.index(max(weights))].text, max(weights)

        def nearest(word: str) -> str:
            return look_up(experiment, labels, word).runs["real"].neighbours[0].word

        def expected(text: str) -> str:
            likeliest = attend(experiment, labels, text).runs["real"].next
            return next(guess.word for guess in likeliest if guess.word in experiment.corpus.index)

        return {
            **_EVERYDAY_LOOK_UPS,
            **LAB_LOOK_UPS,
            **CHAT_LOOK_UPS,
            "nearest": nearest,
            "next": expected,
            "attends": lambda text: attended(text)[0],
            "weight": lambda text: percent(attended(text)[1]),
            "loss_before": lambda text: fixed(learn(experiment, text).runs["real"].before.loss),
            "loss_after": lambda text: fixed(learn(experiment, text).runs["real"].after.loss),
        }

    def _value(self, name: str, words: str | None) -> str:
        if words is not None and name in self.look_ups:
            return self.look_ups[name](words)
        if words is None and name in self.figures:
            return self.figures[name]
        offered = [*self.figures, *(f"{known}:…" for known in self.look_ups)]
        near = get_close_matches(name, offered, 1)
        hint = f" Did you mean {{{near[0]}}}?" if near else ""
        raise InputError(f"There is no figure {{{name}}}.{hint}")

    def _of_the_experiment(self) -> dict[str, str]:
        summary = summarise(self._experiment, self._labels)
        checks = stored_checks(self._experiment, self._labels)
        counted = checks.vectors[-1].runs["real"].neighbours if checks else None
        figures = {
            "corpus": summary.corpus.title,
            "words": thousands(summary.corpus.words),
            "vocabulary": thousands(summary.corpus.vocabulary),
            "measured": thousands(summary.corpus.measured),
            "numbers": str(summary.recipe.dim),
            "parameters": thousands(summary.parameters),
            "steps": thousands(summary.recipe.steps),
            **{f"{measure}_chance": percent(summary.chance[measure]) for measure in MEASURES},
            "neighbours_counting": percent(counted),
        }
        for name, run in summary.runs.items():
            groups = clearly_above(
                run.neighbours or 0, summary.chance.neighbours or 0, summary.corpus.measured or 1
            )
            figures |= {
                f"loss_{name}": fixed(run.loss),
                **{f"{measure}_{name}": percent(run[measure]) for measure in MEASURES},
                f"{name}_groups": yes_or_no(groups),
            }
        return figures


def _of_the_cheats() -> dict[str, str]:
    cheats = read_shipped("evidence/cheats", Cheats)
    return {
        "noise_same_colour": percent(cheats.noise.same_cluster),
        "noise_same_class": percent(cheats.noise.same_class),
        "sixty_neighbours": percent(cheats.sixty.runs["real"].neighbours),
        "sixty_chance": percent(cheats.sixty.chance.neighbours),
    }


def _everyday() -> Space:
    return SHIPPED_ONLY.space(EVERYDAY)


@cache
def _of_everyday() -> dict[str, str]:
    """The figures of the shipped space `everyday`, whichever experiment the lesson names."""
    space = _everyday()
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
    space = _everyday()
    return ", ".join(map(fixed, space.runs["real"].rows(find_word(word, space.word_list))[:3]))


def _angles(asked: str) -> dict[str, float]:
    """From the first word to each of the others."""
    first, *others = asked.split() or [""]
    if not others:
        raise InputError("This figure needs two words or more, with spaces between them.")
    return {word: similarity(_everyday(), first, word).runs["real"].degrees for word in others}


_EVERYDAY_LOOK_UPS: dict[str, Callable[[str], str]] = {
    "first_numbers": _first_numbers,
    "like": lambda word: neighbours(_everyday(), word).neighbours[0].word,
    "angle": lambda words: ", ".join(f"{degrees:.0f}°" for degrees in _angles(words).values()),
    "likest": lambda words: min(_angles(words).items(), key=lambda angle: angle[1])[0],
    "sum": lambda sum: arithmetic(_everyday(), sum).answers[0].word,
    "sum_with_own": lambda sum: arithmetic(_everyday(), sum).with_inputs[0].word,
}
