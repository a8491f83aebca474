"""The small model's public Python API. These names keep working; the modules behind them may move.

docs/python.md shows them in use.
"""

from .corpus import Corpus
from .errors import (
    ConflictError,
    InputError,
    NotFoundError,
    StorageError,
    UnavailableError,
    WordlensError,
)
from .evidence.axis import lay_along
from .experiment import Experiment
from .export import projector, spreadsheet, word2vec
from .label_file import LabelTable, read_label_table
from .labels import LabelSet
from .library import Library
from .measures import chance, measure
from .network import OneHead
from .prepare import corpus_from_documents
from .reading import Document, read_documents
from .recipe import Recipe
from .recipes import choose_recipe
from .results.attention import attend
from .results.maps import embeddings
from .results.probe import examine_probe
from .results.summary import summarise
from .results.word import look_up
from .store import shipped_corpus
from .training import train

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
    "measure",
    "projector",
    "read_documents",
    "read_label_table",
    "shipped_corpus",
    "spreadsheet",
    "summarise",
    "train",
    "word2vec",
]
