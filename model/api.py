"""The small model's public Python API. These names keep working; the modules behind them may move.

docs/python.md shows them in use.
"""

from .arguments import explain_wrong_types
from .errors import (
    ConflictError,
    InputError,
    NotFoundError,
    StorageError,
    UnavailableError,
    WordlensError,
)
from .experiment.recipe import Recipe
from .experiment.record import Experiment, as_space
from .lab.tokenizing.cutting import cut_into_tokens
from .lab.transformer.one_head import one_head_sums, skip_one_head, split_one_head, trace_one_head
from .network.one_head import OneHead
from .results.arithmetic import analogy, arithmetic
from .results.attention import attend
from .results.axis import along_axis
from .results.maps import embeddings
from .results.neighbours import neighbours
from .results.ngram_writing import write_by_counting
from .results.probe import Probe
from .results.probe import examine_probe as _examine_probe
from .results.region import closeness
from .results.similarity import similarity
from .results.space_map import map_words
from .results.space_summary import summarise_space
from .results.summary import summarise
from .results.two_spaces import compare_spaces
from .results.word import look_up
from .results.writing import write
from .storage.bundle_export import export_bundle
from .storage.bundle_import import import_bundle
from .storage.experiment_format import shipped_corpus
from .storage.library import Library
from .text.corpus import Corpus
from .text.documents import Document
from .text.label_file import LabelTable, read_label_table
from .text.labels import LabelSet
from .text.readers import read_documents
from .training.preparation import corpus_from_documents, preview_documents
from .training.recipes import choose_recipe
from .training.trainer import train
from .vectors.export import projector, spreadsheet, word2vec
from .vectors.making import make_space
from .vectors.measures import chance, measure
from .vectors.reader import preview_vectors, read_vectors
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
    "along_axis",
    "analogy",
    "arithmetic",
    "attend",
    "chance",
    "choose_recipe",
    "closeness",
    "compare_spaces",
    "corpus_from_documents",
    "cut_into_tokens",
    "embeddings",
    "examine_probe",
    "export_bundle",
    "import_bundle",
    "look_up",
    "make_space",
    "map_words",
    "measure",
    "neighbours",
    "one_head_sums",
    "preview_documents",
    "preview_vectors",
    "projector",
    "read_documents",
    "read_label_table",
    "read_vectors",
    "shipped_corpus",
    "similarity",
    "skip_one_head",
    "split_one_head",
    "spreadsheet",
    "summarise",
    "summarise_space",
    "trace_one_head",
    "train",
    "word2vec",
    "write",
    "write_by_counting",
]


def examine_probe(experiment: Experiment | Space, labels: LabelSet | None) -> Probe:
    """The probe in detail, for a space or for an experiment's final state."""
    return _examine_probe(as_space(experiment), labels)


explain_wrong_types(globals())
