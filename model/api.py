"""The small model's public Python API. These names keep working; the modules behind them may move.

docs/python.md shows them in use.
"""

from .errors import (
    ConflictError,
    InputError,
    NotFoundError,
    StorageError,
    UnavailableError,
    WordlensError,
)
from .evidence.axis import lay_along
from .experiment.recipe import Recipe
from .experiment.record import Experiment
from .network.one_head import OneHead
from .results.attention import attend
from .results.maps import embeddings
from .results.neighbours import neighbours
from .results.probe import examine_probe
from .results.space_summary import summarise_space
from .results.summary import summarise
from .results.word import look_up
from .storage.experiment_format import shipped_corpus
from .storage.library import Library
from .text.corpus import Corpus
from .text.documents import Document, read_documents
from .text.label_file import LabelTable, read_label_table
from .text.labels import LabelSet
from .training.preparation import corpus_from_documents
from .training.recipes import choose_recipe
from .training.trainer import train
from .vectors.export import projector, spreadsheet, word2vec
from .vectors.making import make_space
from .vectors.measures import chance, measure
from .vectors.space import Space

__all__ = [
    "ConflictError",
    "Corpus",
    "Document",
    "Experiment",
    "InputError",
    "LabelSet",
    "LabelTable",
    "Library",
    "NotFoundError",
    "OneHead",
    "Recipe",
    "Space",
    "StorageError",
    "UnavailableError",
    "WordlensError",
    "attend",
    "chance",
    "choose_recipe",
    "corpus_from_documents",
    "embeddings",
    "examine_probe",
    "lay_along",
    "look_up",
    "make_space",
    "measure",
    "neighbours",
    "projector",
    "read_documents",
    "read_label_table",
    "shipped_corpus",
    "spreadsheet",
    "summarise",
    "summarise_space",
    "train",
    "word2vec",
]
