"""The Python API for sentences. These names keep working; the modules behind them may move."""

from ..arguments import explain_wrong_types
from ..lab.experiments.sentences import compare_sentences, leave_out_words
from ..lab.files.catalogue import DEFAULT_SENTENCE_MODEL
from ..lab.files.downloads import download
from ..lab.running.encoders import load_encoder
from ..text.text_reading import read_texts
from .embedding import embed_texts, name_model
from .layout import lay_out_texts
from .search import search_texts
from .summary import summarise_texts

__all__ = [
    "DEFAULT_SENTENCE_MODEL",
    "compare_sentences",
    "download",
    "embed_texts",
    "lay_out_texts",
    "leave_out_words",
    "load_encoder",
    "name_model",
    "read_texts",
    "search_texts",
    "summarise_texts",
]

explain_wrong_types(globals())
