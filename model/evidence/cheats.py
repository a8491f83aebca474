"""Four demonstrations that look convincing and prove nothing, each with its exposing check."""

import math
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from ..arrays import Floats, Ints
from ..experiment.record import RUNS, Experiment, run_text
from ..text.corpus import Corpus, count_words
from ..text.labels import WORD_CLASS, WORD_CLASSES, LabelSet, label_set
from ..text.tagging import tag
from ..training.recipes import RECIPES
from ..training.recorder import Recorder
from ..vectors.measures import NEIGHBOURS, chance, fit_probe, nearest, neighbour_agreement
from .records import Cheats, Design, Designed, Noise, OwnWords, Points, Sixty

TOY_RECIPE = replace(RECIPES["quick"], candidates=None, holds_out=False)
DESIGNED_SLOTS = {
    "ADJ": ("big", "small"),
    "NOUN": ("cats", "dogs"),
    "VERB": ("run", "sleep"),
    "ADV": ("quickly", "quietly"),
}
PROBED_WORDS = 100
DRAWS = 20


def run_cheats(experiment: Experiment, labels: LabelSet) -> Cheats:
    trained = experiment.runs["real"].final.embeddings
    return Cheats(
        clusters_in_noise(experiment, labels),
        designed_sentences(),
        sixty_sentences(),
        probe_on_its_own_words(trained[labels.measured], len(labels.classes)),
    )


def clusters_in_noise(experiment: Experiment, labels: LabelSet) -> Noise:
    """k-means on the map of random vectors, one for each measured word."""
    vectors = np.random.default_rng(0).normal(size=(len(labels.measured), experiment.recipe.dim))
    points = Points.of(vectors)
    flat = np.column_stack([points.x, points.y])
    clusters = KMeans(len(labels.classes), n_init=10, random_state=0).fit_predict(flat)
    beside = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(flat).kneighbors(return_distance=False)
    return Noise(
        [experiment.corpus.vocabulary[word] for word in labels.measured],
        [labels.classes[place] for place in labels.truth],
        clusters.tolist(),
        points,
        same_cluster=float((clusters[beside] == clusters[:, None]).mean()),
        same_class=float(neighbour_agreement(vectors, labels.truth).mean()),
        chance=chance(labels).neighbours,
    )


def designed_sentences() -> Designed:
    """One sentence pattern, with its slots filled by word class and then filled arbitrarily."""
    words = [word for slot in DESIGNED_SLOTS.values() for word in slot]
    classes = np.arange(len(words)) // 2

    def design(slots: Ints) -> Design:
        random, members = np.random.default_rng(0), np.array(words)
        sentences = [
            " ".join(random.choice(members[slots == slot]) for slot in range(len(DESIGNED_SLOTS)))
            for _ in range(500)
        ]
        corpus = count_words("designed sentences", sentences, min_count=1)
        vectors = _trained(corpus, corpus.ids).embeddings[[corpus.index[word] for word in words]]
        closest = nearest(vectors, 1)[:, 0]
        return Design(
            sentences[0],
            slots.tolist(),
            Points.of(vectors),
            same_slot=float((slots[closest] == slots).mean()),
            same_class=float((classes[closest] == classes).mean()),
        )

    named = [label for label, slot in DESIGNED_SLOTS.items() for _ in slot]
    return Designed(
        words, named, design(classes), design(np.roll(classes, 1)), 1 / (len(words) - 1)
    )


def sixty_sentences() -> Sixty:
    """Model-written sentences, with every word in the vocabulary however rare it is."""
    sentences = Path(__file__).with_name("sixty.txt").read_text("utf-8").splitlines()
    corpus = count_words("sixty sentences", sentences, min_count=1)
    tags = tag(corpus, lambda share: None)
    table = {word: next(iter(counts)) for word, counts in tags.universal.items()}
    labels = label_set(corpus.word_list, WORD_CLASS, "word class", tags.source, table, WORD_CLASSES)
    runs = {run: _trained(corpus, run_text(corpus, run, 0), labels) for run in RUNS}
    return Sixty(
        len(sentences),
        sentences[0],
        [corpus.vocabulary[word] for word in labels.measured],
        [labels.classes[place] for place in labels.truth],
        seen_twice_at_most=float((corpus.counts[labels.measured] <= 2).mean()),
        steps=runs["real"].steps,
        loss={run: recorder.loss for run, recorder in runs.items()},
        chance_loss=math.log(len(corpus.vocabulary)),
        points=Points.of(runs["real"].embeddings[labels.measured]),
        runs={run: recorder.outcome() for run, recorder in runs.items()},
        chance=chance(labels),
    )


def probe_on_its_own_words(vectors: Floats, classes: int) -> OwnWords:
    """The same probe as everywhere, taught labels that were drawn at random."""
    random, own, unseen = np.random.default_rng(0), [], []
    for _ in range(DRAWS):
        drawn = vectors[random.choice(len(vectors), 2 * PROBED_WORDS, replace=False)]
        labels = random.integers(classes, size=len(drawn))
        said = fit_probe(drawn[:PROBED_WORDS], labels[:PROBED_WORDS], drawn).argmax(axis=1)
        own.append((said == labels)[:PROBED_WORDS].mean())
        unseen.append((said == labels)[PROBED_WORDS:].mean())
    return OwnWords(PROBED_WORDS, DRAWS, float(np.mean(own)), float(np.mean(unseen)), 1 / classes)


def _trained(corpus: Corpus, ids: Ints, *labels: LabelSet) -> Recorder:
    recorder = Recorder(corpus, ids, TOY_RECIPE, 0, labels)
    recorder.train(Event(), [0, 5, 10, 25, 50, *range(100, TOY_RECIPE.steps + 1, 100)])
    return recorder
