"""One word, in both runs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..experiment.record import Experiment, RunName
from ..text.corpus import Corpus
from ..text.labels import MIN_MEASURED_COUNT, WORD_CLASS, LabelSet, class_name
from ..text.tokens import places_of
from ..text.user_input import find_word
from ..vectors.measures import neighbours_chance
from .words import Neighbour, Prediction, label_of, likeliest, nearest_words, probe_reading

LINES = 5
LINE_MARGIN = 70

Among = Literal["all", "measured"]


@dataclass(frozen=True)
class Line:
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class WordInRun:
    neighbours: list[Neighbour]
    probe: dict[str, float] | None
    next: list[Prediction]


@dataclass(frozen=True)
class Word:
    word: str
    finding: str
    step: int
    count: int
    rank: int
    label: str | None
    measured: bool
    note: str | None
    tags: dict[str, int]
    """How often the tagger gave the word each class."""
    runs: dict[RunName, WordInRun]
    lines: list[Line]


def look_up(
    experiment: Experiment,
    labels: LabelSet | None,
    word: str,
    step: int | None = None,
    among: Among = "all",
) -> Word:
    corpus = experiment.corpus
    word_id = find_word(word, corpus)
    word, step = corpus.vocabulary[word_id], experiment.runs["real"].at(step).step
    everyone = np.arange(1, len(corpus.vocabulary))
    pool = labels.measured if labels and among == "measured" else everyone
    runs = {}
    for name, run in experiment.runs.items():
        snapshot = run.at(step)
        probe = None
        if labels:
            probabilities = experiment.scores(labels)[name].probabilities[step]
            probe = probe_reading(word_id, probabilities, labels)
        runs[name] = WordInRun(
            nearest_words(word_id, snapshot.unit_embeddings, corpus, labels, pool),
            probe,
            likeliest(snapshot.read([word_id]).next_after(0), corpus, labels),
        )

    share = None
    if labels and labels.class_of(word_id):
        share = neighbours_chance(labels, np.array([word_id]), pool)
    label = label_of(word_id, corpus, labels)
    measured = labels is not None and word_id in labels.measured
    return Word(
        word,
        _finding(word, label, share, runs),
        step,
        count=int(corpus.counts[word_id]),
        rank=word_id,
        label=label,
        measured=measured,
        note=None if measured or labels is None else _why_unmeasured(word_id, word, labels),
        tags=corpus.tags.universal.get(word, {}) if corpus.tags else {},
        runs=runs,
        lines=_lines(word_id, corpus),
    )


def _finding(
    word: str, label: str | None, share: float | None, runs: dict[RunName, WordInRun]
) -> str:
    real, shuffled = runs["real"].neighbours, runs["shuffled"].neighbours
    if label is None or share is None:
        return (
            f"The word nearest to “{word}” is “{real[0].word}” in the real run, "
            f"and “{shuffled[0].word}” in the shuffled one."
        )
    same = [sum(neighbour.label == label for neighbour in run) for run in (real, shuffled)]
    return (
        f"Of the {len(real)} words nearest to “{word}”, {same[0]} share its class, "
        f"{class_name(label)}, against {same[1]} in the shuffled run "
        f"and {share * len(real):.1f} by chance."
    )


def _why_unmeasured(word_id: int, word: str, labels: LabelSet) -> str:
    if labels.class_of(word_id):
        return f"“{word}” occurs under {MIN_MEASURED_COUNT} times, so the measures leave it out."
    count = (
        "four" if labels.name == WORD_CLASS and len(labels.classes) == 4 else len(labels.classes)
    )
    return f"“{word}” is outside the {count} measured classes, so the probe gives it no class."


def _lines(word_id: int, corpus: Corpus) -> list[Line]:
    """A few uses of the word, spread through the text."""
    holding = corpus.sentences_with(word_id)
    spread = np.unique((np.arange(LINES) + 0.5) * len(holding) // LINES).astype(int)
    lines = []
    for sentence in (corpus.sentences[at] for at in holding[spread]):
        start, end = places_of(corpus.vocabulary[word_id], sentence)[0]
        before, after = sentence[:start], sentence[end:]
        if len(before) > LINE_MARGIN:
            before = "… " + before[-LINE_MARGIN:].partition(" ")[2]
        if len(after) > LINE_MARGIN:
            after = after[:LINE_MARGIN].rpartition(" ")[0] + " …"
        lines.append(Line(before, sentence[start:end], after))
    return lines
