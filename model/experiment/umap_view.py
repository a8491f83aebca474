"""UMAP, the second kind of map. It exaggerates groups, so it is never the evidence."""

import numpy as np

from ..arrays import Floats, Ints
from ..text.labels import LabelSet
from ..vectors.projection import mapped_words
from .record import Experiment, RunName


def umap_view(experiment: Experiment, labels: LabelSet | None) -> dict[RunName, Floats]:
    """Every word's place (V, 2) in each run's final state."""
    fitted = mapped_words(experiment.corpus, labels)
    return {
        name: _points(run.final.embeddings, fitted, experiment.seed)
        for name, run in experiment.runs.items()
    }


def _points(vectors: Floats, fitted: Ints, seed: int) -> Floats:
    """Fitted on the mapped words. Others, which another label set may show, are placed after."""
    from umap import UMAP  # its first import compiles for about a minute

    neighbours = min(15, len(fitted) - 1)
    mapper = UMAP(
        neighbours,
        metric="cosine",
        min_dist=0.3,
        random_state=seed,
        n_jobs=1,
        compatibility_layout=True,
    )
    points = np.empty((len(vectors), 2), dtype=np.float32)
    points[fitted] = mapper.fit_transform(vectors[fitted])
    others = np.setdiff1d(np.arange(len(vectors)), fitted)
    points[others] = mapper.transform(vectors[others])
    centred: Floats = points - (points[fitted].min(axis=0) + points[fitted].max(axis=0)) / 2
    return centred
