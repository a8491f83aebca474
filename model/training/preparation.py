"""Making a corpus: from users' documents, or from NLTK's Gutenberg collection."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nltk.corpus import gutenberg
from nltk.tokenize import PunktTokenizer

from ..errors import UnavailableError
from ..progress import Progress, Report, ignore
from ..storage.experiment_format import shipped_corpus
from ..text import nltk_data
from ..text.corpus import Corpus, count_words
from ..text.documents import Document, doubting_letters
from ..text.english import is_english, is_in_capitals
from ..text.named_corpora import SHIPPED_CORPORA
from ..text.preview import Preview, TextRead, check_enough_text
from ..text.sentences import split_document
from ..text.tagging import borrow_tags, tag

_NOT_ENGLISH = (
    "This text does not look like English, so we cannot tell its nouns from its verbs. "
    "Add a label file, with lines such as “cat,animal”, to colour the map and measure it."
)
_CAPITALS = "Much of this text is in capitals, so its words are labelled as if it were not."


def corpus_from_documents(documents: Sequence[Document], report: Report = ignore) -> Corpus:
    report(Progress("Reading the text"))
    corpus = _counted(documents)
    report(TextRead("Reading the text", preview=Preview.of(corpus, documents)))
    with doubting_letters(*documents):
        check_enough_text(corpus)
    return _tagged(corpus, report)


def preview_documents(documents: Sequence[Document]) -> Preview:
    """What training would read. A text that is too short to train on is shown too."""
    return Preview.of(_counted(documents), documents)


def _counted(documents: Sequence[Document]) -> Corpus:
    sentences: list[str] = []
    notes: list[str] = []
    for document in documents:
        with doubting_letters(document):
            own_sentences, own_notes = split_document(document)
        sentences += own_sentences
        notes += own_notes
    names = [document.name for document in documents]
    title = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more files"
    corpus = count_words(title, sentences, dict.fromkeys(notes))
    if not is_english(corpus):
        return replace(corpus, notes=(*corpus.notes, _NOT_ENGLISH))
    return replace(corpus, notes=(*corpus.notes, _CAPITALS)) if is_in_capitals(corpus) else corpus


def corpus_from_gutenberg(title: str, texts: Sequence[str], report: Report = ignore) -> Corpus:
    """The sentences of `gutenberg.sents`, but kept as written."""
    report(Progress("Reading the text"))
    nltk_data.require(*nltk_data.TEXTS)
    splitter = PunktTokenizer()
    sentences = [
        " ".join(sentence.split())
        for text in texts
        for paragraph in re.split(r"\n\s*\n", gutenberg.raw(f"{text}.txt"))
        for sentence in splitter.tokenize(paragraph)
    ]
    return _tagged(count_words(title, sentences), report)


def _tagged(corpus: Corpus, report: Report) -> Corpus:
    if not is_english(corpus):
        return corpus
    try:
        tags = tag(corpus, lambda share: report(Progress("Labelling the words", share)))
    except UnavailableError:
        tags = borrow_tags(corpus, map(shipped_corpus, SHIPPED_CORPORA))
        note = f"NLTK's tagger could not be had, so the labels come from {tags.source}."
        return replace(corpus, tags=tags, notes=(*corpus.notes, note))
    return replace(corpus, tags=tags)
