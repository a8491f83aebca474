"""Word classes at scale: a pretrained embedding table, on the small model's map and measures."""

import numpy as np

from ...arrays import Floats, Ints, unit_rows
from ...errors import InputError, blaming
from ...experiment.record import Experiment
from ...text.labels import MIN_CLASS_SIZE, LabelSet, label_set
from ...vectors.measures import chance, nearest, neighbour_agreement, probe_accuracy
from ...vectors.projection import Axes
from ..results.classes import ClassesResult, MeasuredTable
from ..running.embeddings import word_embeddings
from ..running.models import LabModel
from ..steps import Steps


def classes_steps(model: LabModel, small: Experiment, labels: LabelSet) -> Steps[ClassesResult]:
    """On the measured words of `small` that the model reads as one token."""
    corpus = small.corpus
    found = word_embeddings(model, [corpus.vocabulary[word] for word in labels.measured])
    table = {word: labels.class_of(corpus.index[word]) or "" for word in found.words}
    shared = label_set(
        corpus.word_list, labels.name, labels.title, labels.source, table, labels.classes
    )
    with blaming("model"):
        if not table or shared.sizes.min() < MIN_CLASS_SIZE:
            raise InputError(f"{model.name} reads too few of the measured words as one token each.")
    yield None
    noise = np.random.default_rng(0).normal(0, found.table_std, found.vectors.shape)
    tables = {}
    for name, vectors in (("pretrained", found.vectors), ("random", noise.astype(np.float32))):
        tables[name] = _measured(vectors, shared.truth)
        yield None
    own = small.runs["real"].final.embeddings[shared.measured]
    yield ClassesResult(
        model.name,
        found.words,
        [table[word] for word in found.words],
        left_out=len(labels.measured) - len(found.words),
        width=found.table_shape[1],
        chance=chance(shared),
        tables=tables,
        small_model_neighbours=float(neighbour_agreement(own, shared.truth).mean()),
        small_model_probe=probe_accuracy(own, shared.truth),
    )


def _measured(vectors: Floats, truth: Ints) -> MeasuredTable:
    axes, unit, closest = Axes.of(vectors), unit_rows(vectors), nearest(vectors)
    cosines = np.einsum("wd,wnd->wn", unit, unit[closest]).astype(np.float64)
    order = np.argsort(-cosines, axis=1)
    x, y = axes.place(vectors).round(3).T.tolist()
    return MeasuredTable(
        float(neighbour_agreement(vectors, truth).mean()),
        probe_accuracy(vectors, truth),
        axes.variance,
        x,
        y,
        np.take_along_axis(closest, order, axis=1).tolist(),
        np.take_along_axis(cosines, order, axis=1).round(2).tolist(),
    )
