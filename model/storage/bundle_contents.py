"""Whether a bundle's files agree with each other.

Whoever changes a file can change its checksum too. So beyond what the readers check, this checks
what the pages take for granted of Wordlens's own work.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import StorageError
from ..experiment.record import RUNS, Experiment, Run
from ..experiment.remeasuring import remeasure_experiment, remeasure_space
from ..text.corpus import UNKNOWN, Corpus
from ..text.label_file import MAX_CLASSES, LabelTable
from ..text.labels import MIN_CLASS_SIZE, LabelSet, tagged_label_sets
from ..text.text_lists import MAX_CHARACTERS, MAX_COLUMNS, MAX_TEXTS, MIN_TEXTS, one_line
from ..text.tokens import lower_case, tokenise
from ..vectors.columns import NOT_TEXT
from ..vectors.file_opening import quoted
from ..vectors.measures import Measures
from ..vectors.rows import BLOCK_NUMBERS, LARGEST, MAX_NUMBERS, MIN_WIDTH
from ..vectors.sentence_set import Sentences
from ..vectors.space import MIN_WORDS, Space
from .experiment_format import SECOND_SEED, UMAP, read_experiment, read_manifest
from .label_store import LABEL_TABLE
from .safe_names import is_file_name
from .sentence_format import LAYOUT, SENTENCES
from .space_format import read_space, read_space_manifest


def checked_experiment(folder: Path, tables: Sequence[LabelTable]) -> tuple[Experiment, bool]:
    """The experiment with its figures measured again, and whether the stored ones were right."""
    manifest = read_manifest(folder)
    if manifest.shipped_corpus is not None:
        raise StorageError("Its experiment names another corpus in place of its own.")
    with _checking("corpus and the model"):
        experiment = read_experiment(folder)
        _check_corpus(corpus := experiment.corpus)
        _require(manifest.corpus_title == corpus.title and _fits_a_reply(manifest))
        _require(set(manifest.histories) == set(RUNS))
    with _checking("sentences of the text"):
        _check_sentences(corpus)
    with _checking("model's weights and history"):
        for run in experiment.runs.values():
            _check_run(run, experiment)
        _require(all(tuple(seed.runs) == RUNS for seed in experiment.other_seeds))
    with _checking("label sets and their measures"):
        added = [table.for_corpus(corpus) for table in tables]
        label_sets = [*tagged_label_sets(corpus).values(), *added]
        for labels in label_sets:
            _check_labels(labels)
            _check_scores(experiment, labels)
    _check_optional(folder / UMAP, (experiment.umap or {}).values())
    second_seed = experiment.twin
    _check_optional(folder / SECOND_SEED, [] if second_seed is None else [second_seed])
    with _checking("model and its figures"):
        remeasured, was_right = remeasure_experiment(experiment, label_sets)
        for run in remeasured.runs.values():
            _require(_fits_a_reply(run.history) and _is_usable(run.frames))
    return remeasured, was_right


def checked_space(folder: Path, tables: Sequence[LabelTable]) -> tuple[Space, bool]:
    """The space with its figures measured again, and whether the stored ones were right."""
    manifest = read_space_manifest(folder)
    if not is_file_name(manifest.key):
        raise StorageError(
            f"Its space has the key {quoted(manifest.key)}, which is not a valid key."
        )
    if manifest.words * manifest.dimensions > MAX_NUMBERS:
        raise StorageError(f"Its space has more than the limit of {MAX_NUMBERS:,} numbers.")
    with _checking("words and their vectors"):
        _require(manifest.dimensions >= MIN_WIDTH)
        space = read_space(folder)
        _check_words(space.words)
        fewest = MIN_TEXTS if space.sentences else MIN_WORDS
        _require(fewest <= space.size == manifest.words and _fits_a_reply(manifest))
        arrays = space.vectors, space.control, space.twin
        _require(all(array is None or _is_usable(array) for array in arrays))
        if (counts := space.counts) is not None:
            _require(counts.shape == (space.size,) and counts.dtype.kind in "iu")
            _require(counts.min() >= 0)
    if space.sentences:
        with _checking("texts and their columns"):
            _require(not (tables or manifest.label_sets) and SENTENCES in manifest.checksums)
            _check_texts(space.words, space.sentences, folder)
        return space, True  # none of its figures is stored
    with _checking("label sets and their measures"):
        added = [table.for_words(space.word_list) for table in tables]
        for labels in (*space.label_sets.values(), *added):
            _check_labels(labels)
            for scored in space.known_scores.get(labels.hash, {}).values():
                _check_measures([scored.measures], [scored.probabilities], labels)
    _check_optional(folder / UMAP, (space.umap or {}).values())
    return remeasure_space(space, space.label_sets.values())


def checked_table(file: Path) -> LabelTable:
    table = LABEL_TABLE.read(file)
    if not is_file_name(table.name):
        raise StorageError(
            f"A label set in it is called {quoted(table.name)}, which is not a valid name."
        )
    with _checking("label sets"):
        _require(_fits_a_reply(table))
    return table


@contextmanager
def _checking(what: str) -> Iterator[None]:
    """A value of the wrong shape or type can fail in any of these ways before it is looked at."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise StorageError(f"Its files do not agree about the {what}.") from error


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _fits_a_reply(*records: object) -> bool:
    """JSON can spell half of a character, or a number that is none, and no reply can."""
    try:
        json.dumps(records, default=vars, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        return False
    return True


def _is_usable(array: NDArray[Any]) -> bool:
    """A block at a time, since it may be mapped from a file of gigabytes."""
    flat = array.reshape(-1)
    blocks = (flat[at : at + BLOCK_NUMBERS] for at in range(0, len(flat), BLOCK_NUMBERS))
    largest = (float(np.abs(block).max()) for block in blocks)
    return array.dtype.kind == "f" and all(number <= LARGEST for number in largest)


def _check_words(words: list[str]) -> None:
    _require(all(words) and len(set(words)) == len(words))
    _require(not NOT_TEXT.search("".join(words)))


def _check_texts(texts: list[str], sentences: Sentences, folder: Path) -> None:
    columns, layout = sentences.columns, sentences.layout
    _require(len(texts) <= MAX_TEXTS and len(columns) <= MAX_COLUMNS)
    _require(max(map(len, texts)) <= MAX_CHARACTERS)
    _require(all(cell == one_line(cell) for cell in chain(texts, columns, *columns.values())))
    _require(
        all(row >= 0 and 0 <= read <= len(texts[row]) for row, read in sentences.cut_off.items())
    )
    arrays = [*layout.points.values(), layout.control] if layout else []
    _check_optional(folder / LAYOUT, [array for array in arrays if array is not None])


def _check_corpus(corpus: Corpus) -> None:
    """The hash runs the words and arrays together, so it identifies only a well-formed corpus."""
    words, ids, starts = corpus.vocabulary, corpus.ids, corpus.starts
    _check_words(words)
    _require(words[0] == UNKNOWN and len(words) <= 2**16 and "\n" not in "".join(words))
    _require(all(array.ndim == 1 and array.dtype.kind in "iu" for array in (ids, starts)))
    _require(ids.min() >= 0 and ids.max() < len(words))
    _require(starts[0] == 0 and starts[-1] == len(ids) and (starts[:-1] <= starts[1:]).all())
    _require(_fits_a_reply(corpus.title, corpus.notes, corpus.sentences, corpus.tags))
    if tags := corpus.tags:
        counted = chain(tags.universal.values(), tags.penn.values())
        _require(all(min(counts.values()) > 0 for counts in counted))


def _check_sentences(corpus: Corpus) -> None:
    """The hash leaves them out, so another text could otherwise go under it."""
    words, ids = [lower_case(word) for word in corpus.vocabulary], corpus.ids
    _require(corpus.counts[1:].min() > 0)
    for sentence, (start, end) in zip(corpus.sentences, pairwise(corpus.starts), strict=True):
        known = {words[row] for row in ids[start:end].tolist() if row}
        _require(known.issubset(map(lower_case, tokenise(sentence))))


def _check_run(run: Run, experiment: Experiment) -> None:
    words, dim = len(experiment.corpus.vocabulary), experiment.recipe.dim
    shapes = dict.fromkeys(("query.weight", "key.weight", "value.weight"), (dim, dim))
    shapes |= dict.fromkeys(("embedding.weight", "output.weight"), (words, dim))
    found = {name: array.shape for name, array in run.final.weights.items()}
    others = {"position.weight": (experiment.recipe.context, dim), "output.bias": (words,)}
    _require(found == shapes | others and dim >= MIN_WIDTH and experiment.recipe.context > 0)
    weights = (array for snapshot in run.snapshots.values() for array in snapshot.weights.values())
    _require(all(map(_is_usable, chain([run.frames], weights))))
    steps = run.history.steps
    _require(steps == sorted(set(experiment.runs["real"].history.steps)) and steps[0] == 0)
    _require([step for step in steps if step in run.snapshots] == list(run.snapshots))


def _check_labels(labels: LabelSet) -> None:
    words, classes, measured = len(labels.labels), len(labels.classes), labels.measured
    _require(2 <= classes == len(set(labels.classes)) <= MAX_CLASSES)
    _require(labels.labels.min() >= -1 and labels.labels.max() < classes)
    _require(measured.min() >= 0 and np.array_equal(measured, np.unique(measured)))
    _require(labels.sizes.min() >= MIN_CLASS_SIZE)
    _require(all(0 <= row < words for row in labels.other_tags))
    _require(_fits_a_reply(dict(labels.other_tags)))


def _check_scores(experiment: Experiment, labels: LabelSet) -> None:
    both = experiment.known_scores.get(labels.hash, {})
    for scores in both.values():
        _require(list(scores.measures) == sorted(both["real"].measures))
        _require(set(experiment.stored_steps) <= set(scores.measures))
        _require(set(scores.measures) <= set(experiment.runs["real"].history.steps))
        _check_measures(scores.measures.values(), scores.probabilities.values(), labels)


def _check_measures(
    measures: Iterable[Measures], probabilities: Iterable[NDArray[Any]], labels: LabelSet
) -> None:
    classes = len(labels.classes)
    for at_step in measures:
        _require(at_step.has_classes(classes))
        _require(all(0 <= round(share, 6) <= 1 for share in at_step.every_share))
    for table in probabilities:
        _require(table.shape == (len(labels.labels), classes) and _is_usable(table))


def _check_optional(file: Path, arrays: Collection[NDArray[Any]]) -> None:
    """The readers pass over one that does not fit, and here that would lose it in silence."""
    if file.exists() and not (arrays and all(map(_is_usable, arrays))):
        raise StorageError(f"{file.name} does not match its list of words.")
