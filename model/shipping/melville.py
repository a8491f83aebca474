"""The space `melville`: the `tuned` recipe on Moby Dick, with its control and its twin."""

from dataclasses import replace
from functools import partial

from ..arrays import Floats
from ..progress import Report
from ..storage.experiment_format import shipped_corpus
from ..text.corpus import Corpus
from ..text.labels import MIN_MEASURED_COUNT, WORD_CLASS, label_set, tagged_label_sets
from ..text.word_list import WordList
from ..training.recipes import RECIPES
from ..training.trials import Trial
from ..vectors.space import Space
from .final_tables import final_tables

NAME = "melville"
CORPUS = "moby-dick"
RECIPE = RECIPES["tuned"]
SEED = 0
LEFT_OUT = ("negro", "savages", "damn")
"""The model reads them, but they are not for a school's projector."""


def melville_space(report: Report) -> Space:
    corpus = shipped_corpus(CORPUS)
    trials = [
        Trial(lambda: corpus.ids, RECIPE, SEED),
        Trial(partial(corpus.shuffled, SEED), RECIPE, SEED),
        Trial(lambda: corpus.ids, RECIPE, SEED + 1),
    ]
    real, shuffled, twin = final_tables(trials, corpus, f"Training {NAME}", report)
    return _space(corpus, real, shuffled, twin)


def _space(corpus: Corpus, real: Floats, shuffled: Floats, twin: Floats) -> Space:
    rows = [row for word, row in corpus.index.items() if word not in LEFT_OUT]
    words = WordList([corpus.vocabulary[row] for row in rows], counts=corpus.counts[rows])
    tagged = tagged_label_sets(corpus)[WORD_CLASS]
    tags = [tagged.label_of(row) for row in rows]
    table = {word: tag for word, tag in zip(words.words, tags, strict=True) if tag}
    labels = label_set(
        words, WORD_CLASS, tagged.title, tagged.source, table, tagged.classes, MIN_MEASURED_COUNT
    )
    others = {at: tag for at, tag in enumerate(tags) if tag and tag not in tagged.classes}
    return Space(
        NAME,
        words.words,
        real[rows],
        control=shuffled[rows],
        twin=twin[rows],
        source=f"the {RECIPE.name} recipe, trained on {corpus.title}",
        notes=("The book is from 1851, and its neighbours show the prejudices of that time.",),
        label_sets={WORD_CLASS: replace(labels, other_tags=others)},
        counts=words.counts,
        key=NAME,
    )
