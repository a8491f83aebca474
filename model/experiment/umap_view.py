"""The UMAP view of an experiment."""

from ..arrays import Floats
from ..text.labels import LabelSet
from ..vectors.projection import mapped_words
from ..vectors.umap_layout import umap_layout
from .record import Experiment, RunName


def umap_view(experiment: Experiment, labels: LabelSet | None) -> dict[RunName, Floats]:
    """Every word's place (V, 2) in each run's final state, fitted on the words of its map."""
    return umap_layout(experiment.space(), mapped_words(experiment.corpus, labels), experiment.seed)
