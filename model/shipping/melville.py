"""The space `melville`: the `tuned` recipe on Moby Dick, with its control and a second seed."""

from functools import partial

from ..progress import Report
from ..storage.experiment_format import shipped_corpus
from ..text.labels import (
    MIN_MEASURED_COUNT,
    WORD_CLASS,
    label_set,
    tagged_label_sets,
    with_other_tags,
)
from ..text.word_list import WordList
from ..training.recipes import RECIPES
from ..training.trials import RunPlan, final_embeddings
from ..vectors.space import Space

NAME = "melville"
CORPUS = "moby-dick"
RECIPE = RECIPES["tuned"]
SEED = 0
LEFT_OUT = ("negro", "savages", "damn")
"""The model reads them, but they are not for a school's projector."""


def melville_space(report: Report) -> Space:
    corpus = shipped_corpus(CORPUS)
    trials = [
        RunPlan(lambda: corpus.ids, RECIPE, SEED),
        RunPlan(partial(corpus.shuffled, SEED), RECIPE, SEED),
        RunPlan(lambda: corpus.ids, RECIPE, SEED + 1),
    ]
    real, shuffled, second_seed = final_embeddings(trials, corpus, f"Training {NAME}", report)

    rows = [row for word, row in corpus.index.items() if word not in LEFT_OUT]
    words = WordList([corpus.vocabulary[row] for row in rows], counts=corpus.counts[rows])
    tagged = tagged_label_sets(corpus)[WORD_CLASS]
    table = {word: tagged.label_of(row) or "" for word, row in corpus.index.items()}
    labels = label_set(
        words, WORD_CLASS, tagged.title, tagged.source, table, tagged.classes, MIN_MEASURED_COUNT
    )
    return Space(
        NAME,
        words.words,
        real[rows],
        control=shuffled[rows],
        twin=second_seed[rows],
        source=f"the {RECIPE.name} recipe, trained on {corpus.title}",
        notes=("The book is from 1851, and its neighbours show the prejudices of that time.",),
        label_sets={WORD_CLASS: with_other_tags(labels, words, table)},
        counts=words.counts,
        key=NAME,
    )
