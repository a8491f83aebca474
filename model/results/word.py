"""One word of an experiment: its neighbours, what the model expects after it, and its uses."""

from dataclasses import dataclass

import numpy as np

from ..experiment.record import Experiment, RunName
from ..questions import Question
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from .inputs import STEP, WORD
from .neighbours import AMONG, Among, NeighboursInRun, neighbours, word_examples
from .readable import Readable
from .words import Prediction, likeliest

LINES = 5
LINE_MARGIN = 70


@dataclass(frozen=True)
class Quotation:
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class WordInRun(NeighboursInRun):
    next: list[Prediction]


@dataclass(frozen=True)
class Word(Readable):
    word: str
    finding: str
    step: int
    count: int
    rank: int
    label: str | None
    measured: bool
    note: str | None
    same_label: str | None
    tags: dict[str, int]
    """How often the tagger gave the word each class."""
    runs: dict[RunName, WordInRun]
    lines: list[Quotation]


def look_up(
    experiment: Experiment,
    labels: LabelSet | None,
    word: str,
    step: int | None = None,
    among: Among = "all",
    *,
    brief: bool = False,
) -> Word:
    """A word's neighbours, probe reading and next words in both runs. 404 with `suggestions`.

    A `brief` result has no next words, and no lines from the text.
    """
    corpus, step = experiment.corpus, experiment.runs["real"].at(step).step
    found = neighbours(experiment.space(step), word, labels, among)
    word_id = corpus.index[found.word]
    runs = {
        name: WordInRun(
            found.runs[name].neighbours,
            found.runs[name].probe,
            [] if brief else likeliest(run.at(step).read([word_id]).next_after(0), corpus, labels),
        )
        for name, run in experiment.runs.items()
    }
    return Word(
        found.word,
        found.finding,
        step,
        count=int(corpus.counts[word_id]),
        rank=found.rank,
        label=found.label,
        measured=found.measured,
        note=found.note,
        same_label=found.same_label,
        tags=corpus.tags.universal.get(found.word, {}) if corpus.tags else {},
        runs=runs,
        lines=_lines(word_id, corpus) if corpus.may_be_quoted and not brief else [],
    )


def _lines(word_id: int, corpus: Corpus) -> list[Quotation]:
    """A few uses of the word, spread through the text."""
    holding = corpus.sentences_with(word_id)
    spread = np.unique((np.arange(LINES) + 0.5) * len(holding) // LINES).astype(int)
    lines = []
    for sentence in holding[spread]:
        before, word, after = corpus.quote(sentence, corpus.vocabulary[word_id])
        if len(before) > LINE_MARGIN:
            before = "… " + before[-LINE_MARGIN:].partition(" ")[2]
        if len(after) > LINE_MARGIN:
            after = after[:LINE_MARGIN].rpartition(" ")[0] + " …"
        lines.append(Quotation(before, word, after))
    return lines


LOOK_UP = Question("word", look_up, (WORD, STEP, AMONG), examples=word_examples)
