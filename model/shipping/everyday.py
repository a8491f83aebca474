"""The space `everyday`: GPT-2's own vectors for a reviewed list of words."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from ..arrays import Floats, unit_rows
from ..lab.files.downloads import download
from ..progress import Progress, Report
from ..text.english import everyday_words
from ..text.labels import WORD_CLASS, WORD_CLASSES, LabelSet, label_set, with_other_tags
from ..text.word_list import WordList
from ..vectors.space import Space

NAME = "everyday"
MODEL = "openai-community/gpt2"
DROPPED, KEPT = 3, 256
"""The first principal components are dropped, and the next ones kept."""
TOPICS = Path(__file__).with_name("everyday_topics.toml")
SPACE_BEFORE = "Ġ"
"""How GPT-2's vocabulary spells the space that begins a token."""


def everyday_space(report: Report) -> Space:
    from ..lab.running.models import load_model

    report(Progress(f"Downloading {MODEL}"))
    download(MODEL)
    model, tags = load_model(MODEL), everyday_words()
    rows = word_rows(model.tokenizer.get_vocab(), tags)
    with model.running() as network:
        table = network.get_input_embeddings().weight[list(rows.values())].numpy()
    words = WordList(list(rows))
    return Space(
        NAME,
        words.words,
        reduced(table),
        source="GPT-2's own word vectors",
        notes=(
            "Only words that GPT-2 reads as one token are here, from a model-reviewed list "
            "that leaves out fragments, slurs and obscenities.",
        ),
        label_sets={labels.name: labels for labels in (_word_class(words, tags), _topics(words))},
        key=NAME,
    )


def word_rows(vocabulary: Mapping[str, int], allowed: Iterable[str]) -> dict[str, int]:
    """Each word's row, in the order of the tokens, which is roughly the commonest first."""
    rows = {word: vocabulary[SPACE_BEFORE + word] for word in allowed}
    return {word: rows[word] for word in sorted(rows, key=rows.__getitem__)}


def reduced(table: Floats, dropped: int = DROPPED, kept: int = KEPT) -> Floats:
    """Centred unit rows on their principal components, less the first few, which all share."""
    unit = unit_rows(table - table.mean(axis=0)).astype(np.float64)
    unit -= unit.mean(axis=0)
    components = np.linalg.eigh(unit.T @ unit).eigenvectors.T[::-1][dropped : dropped + kept]
    # A component's sign is arbitrary, and would otherwise depend on the machine's LAPACK.
    largest = components[np.arange(len(components)), np.abs(components).argmax(axis=1)]
    vectors: Floats = (unit @ components.T * np.sign(largest)).astype(np.float32)
    return vectors


def _word_class(words: WordList, tags: Mapping[str, str]) -> LabelSet:
    source = "WordNet's commonest class for each word, with model-labelled corrections"
    labels = label_set(words, WORD_CLASS, "word class", source, tags, WORD_CLASSES)
    return with_other_tags(labels, words, tags)


def _topics(words: WordList) -> LabelSet:
    topics = tomllib.loads(TOPICS.read_text(encoding="utf-8"))
    table = {word: topic for topic, listed in topics.items() for word in listed.split()}
    return label_set(words, "topics", "topic", "model-labelled lists", table, list(topics))
