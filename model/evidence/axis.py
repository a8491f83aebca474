"""An axis of the user's own: from one group of words to another."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, largest, unit_rows
from ..errors import InputError, blaming
from ..experiment.record import Experiment, RunName
from ..results.words import Neighbour, label_of
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..text.tokens import words_of
from ..text.user_input import example_words, read_sentence

GROUP_LIMIT = 50
LISTED = 10
# Model-written, from words that are common in the shipped novels.
_EXAMPLES = (
    ("house letter friend day room word", "see take give make tell find"),
    ("walk look seem want", "walked looked seemed wanted"),
    ("day word friend hour", "days words friends hours"),
    ("man girl sister lady", "emma anne elinor harriet"),
)


@dataclass(frozen=True)
class AxisInRun:
    cosines: list[float]
    """With the axis, for every word of the vocabulary."""
    ends: tuple[list[Neighbour], list[Neighbour]]
    """The words furthest toward each group, leaving out the groups themselves."""


@dataclass(frozen=True)
class Axis:
    finding: str
    groups: tuple[list[str], list[str]]
    dropped: list[str]
    words: list[str]
    runs: dict[RunName, AxisInRun]


def example_axes(corpus: Corpus) -> list[tuple[str, str]]:
    usable = [it for it in _EXAMPLES if set(" ".join(it).split()) <= corpus.index.keys()]
    words = example_words(corpus.word_list)
    return usable or [(words[0], words[1])]


def lay_along(experiment: Experiment, labels: LabelSet | None, start: str, end: str) -> Axis:
    """The axis is the difference between the two groups' mean directions."""
    corpus = experiment.corpus
    with blaming("start"):
        first, lost = _group(start, corpus)
    with blaming("end"):
        second, also_lost = _group(end, corpus)
        if set(first) == set(second):
            raise InputError("The two groups have the same words, so no axis runs between them.")
    others = np.setdiff1d(np.arange(1, len(corpus.vocabulary)), [*first, *second])

    def furthest(cosines: Floats, sign: int) -> list[Neighbour]:
        return [
            Neighbour(corpus.vocabulary[word], float(cosines[word]), label_of(word, labels))
            for word in others[largest(sign * cosines[others], LISTED)].tolist()
        ]

    runs = {}
    for name, run in experiment.runs.items():
        unit = run.final.unit_embeddings
        cosines = unit @ unit_rows(unit[second].mean(axis=0) - unit[first].mean(axis=0))
        ends = furthest(cosines, -1), furthest(cosines, 1)
        runs[name] = AxisInRun(cosines.astype(float).round(3).tolist(), ends)
    groups = [corpus.vocabulary[it] for it in first], [corpus.vocabulary[it] for it in second]
    real, shuffled = (
        "“" + "”, “".join(it.word for it in run.ends[1][:3]) + "”" for run in runs.values()
    )
    finding = (
        f"Furthest toward “{groups[1][0]}” and its group are {real}; "
        f"in the shuffled run they are {shuffled}."
    )
    return Axis(finding, groups, lost + also_lost, corpus.vocabulary, runs)


def _group(text: str, corpus: Corpus) -> tuple[list[int], list[str]]:
    """The group's known words, and whatever else was typed."""
    if not text.strip():
        raise InputError("Type some words in both groups.")
    if (count := len(words_of(text))) > GROUP_LIMIT:
        raise InputError(f"A group may have {GROUP_LIMIT} words, and one here has {count:,}.")
    typed = read_sentence(text.replace(",", " "), corpus, GROUP_LIMIT)
    unknown = [token.text for token in typed.tokens if not token.known]
    if not any(typed.ids):
        raise InputError(f"None of “{' '.join(unknown)[:80]}” is in this vocabulary.")
    return [word for word in dict.fromkeys(typed.ids) if word], unknown + typed.dropped
