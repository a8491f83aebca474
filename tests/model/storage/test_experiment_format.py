"""Stored experiments: they come back as they went, or say what is wrong with them."""

import json
import os
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlens.model.errors import NotFoundError, StorageError, WordlensError
from wordlens.model.results.maps import word_map
from wordlens.model.results.summary import summarise
from wordlens.model.storage.experiment_format import (
    MANIFEST,
    UMAP,
    corpus_files,
    experiment_files,
    read_corpus,
    read_experiment,
    shipped_corpus,
    umap_file,
)
from wordlens.model.text.corpus import count_words

from ...fixtures.samples import label_table, tiny_experiment

POINTS = np.arange(52, dtype=np.float32).reshape(26, 2)
STORED = ["corpus.json", "corpus.safetensors", "runs.safetensors", MANIFEST]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")

    def write(files):
        for name, data in files.items():
            (folder / name).write_bytes(data)
        return folder

    return write


def whole_files():
    """As they were saved before checksums, which would hide every later check."""
    files = experiment_files(replace(tiny_experiment(), umap={"real": POINTS, "shuffled": -POINTS}))
    return files | {MANIFEST: json.dumps(json.loads(files[MANIFEST]) | {"checksums": {}}).encode()}


def why_unreadable(library):
    return {entry.name: entry.unreadable for entry in library.entries()}


@given(st.text(), st.lists(st.text(), max_size=6), st.lists(st.text(), max_size=2))
def test_any_corpus_comes_back(written, title, sentences, notes):
    corpus = count_words(title, sentences, notes, min_count=1)
    back = read_corpus(written(corpus_files(corpus)))
    assert (back.title, back.sentences, back.notes) == (title, sentences, tuple(notes))
    assert back.vocabulary == corpus.vocabulary
    assert (back.ids.tolist(), back.starts.tolist()) == (
        corpus.ids.tolist(),
        corpus.starts.tolist(),
    )


@settings(max_examples=10)
@given(st.integers(0, 2**32 - 1), st.floats(1e-9, 1))
def test_an_experiment_comes_back(written, seed, rate):
    tiny = tiny_experiment()
    saved = replace(tiny, seed=seed, recipe=replace(tiny.recipe, learning_rate=rate))
    saved = replace(saved, umap={"real": POINTS, "shuffled": -POINTS})
    back = read_experiment(written(experiment_files(saved)))

    assert (back.seed, back.recipe, back.provenance) == (seed, saved.recipe, saved.provenance)
    np.testing.assert_equal(back.umap, saved.umap)
    [key] = saved.known_scores
    for name, run in saved.runs.items():
        assert back.runs[name].history == run.history
        np.testing.assert_equal(back.runs[name].frames, run.frames)
        for step, snapshot in run.snapshots.items():
            np.testing.assert_equal(back.runs[name].at(step).weights, snapshot.weights)
        scores, expected = back.known_scores[key][name], saved.known_scores[key][name]
        assert scores.measures == expected.measures
        np.testing.assert_equal(scores.probabilities, expected.probabilities)


@pytest.mark.parametrize("file", STORED)
@pytest.mark.parametrize("cause", ["is cut short or damaged", "is missing"])
def test_a_broken_experiment_is_listed_with_why_and_the_rest_works(library, file, cause):
    library.save(tiny_experiment("other"))
    library.open("tiny")  # what is cached must not hide the damage
    path = library.own_folder("tiny") / file
    if cause == "is missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:-20])

    assert why_unreadable(library)["tiny"] == f"{file} {cause}."
    with pytest.raises(StorageError, match=f"“tiny” cannot be opened: {file} {cause}"):
        library.open("tiny")
    assert library.open("other").parameters == tiny_experiment().parameters
    library.delete("tiny")
    assert "tiny" not in why_unreadable(library)


@pytest.mark.parametrize(
    ("content", "why"),
    [('{"format": 2}', "format 2, from a newer Wordlens"), ("[" * 100_000, "damaged")],
    ids=["newer", "nested"],
)
def test_a_manifest_that_this_version_cannot_read(library, content, why):
    (library.own_folder("tiny") / MANIFEST).write_text(content)
    assert why in why_unreadable(library)["tiny"]


def test_a_changed_word_is_noticed(written):
    files = whole_files()
    files["corpus.json"] = files["corpus.json"].replace(b'"hund"', b'"mund"')
    with pytest.raises(StorageError, match="no longer match its hash"):
        read_experiment(written(files))


@pytest.mark.parametrize(
    "content",
    [b"", umap_file({"real": POINTS}), umap_file({"real": POINTS, "shuffled": POINTS[1:]})],
    ids=["empty", "one run", "too few words"],
)
def test_a_damaged_umap_view_is_only_not_made_yet(written, content):
    assert read_experiment(written(whole_files() | {UMAP: content})).umap is None


def test_a_damaged_label_set_is_named_and_can_be_deleted(library):
    experiment = library.open("tiny")
    [file] = (library.home / "labels").glob("*/things.labels.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"table": {}}))
    with pytest.raises(WordlensError, match=r"things\.csv"):
        library.labels(experiment, "things")
    library.delete_labels(experiment.corpus, "things")
    assert library.labels(experiment) is None


def assert_usable_or_refused(folder):
    with suppress(WordlensError):
        experiment = read_experiment(folder)
        labels = label_table().for_corpus(experiment.corpus)
        assert summarise(experiment, labels).corpus.words == 5400
        assert len(word_map(experiment, labels).runs["real"].x[0]) == 12


@settings(max_examples=150)
@given(st.sampled_from([*STORED, UMAP]), st.integers(0, 10**6), st.integers(0, 255))
def test_any_changed_byte_gives_an_experiment_or_a_message(written, file, place, byte):
    files = whole_files()
    data = bytearray(files[file])
    # Numbers may be anything, so only the header of an array file is worth changing.
    data[place % min(len(data), 8 + int.from_bytes(data[:8], "little"))] = byte
    assert_usable_or_refused(written(files | {file: data}))


def variations(value):
    """The JSON value with one part of it emptied, dropped or of another kind."""
    yield from (None, type(value)(), "../x")
    if isinstance(value, list) and value:
        yield value[:-1]
    if isinstance(value, dict):
        for key in list(value)[-1:] if "0" in value else value:
            yield {other: kept for other, kept in value.items() if other != key}
            yield from (value | {key: changed} for changed in variations(value[key]))


def test_any_changed_field_gives_an_experiment_or_a_message(written):
    files = whole_files()
    written(files)
    for manifest in variations(json.loads(files[MANIFEST])):
        assert_usable_or_refused(written({MANIFEST: json.dumps(manifest).encode()}))


@pytest.mark.parametrize("file", ["runs.safetensors", "corpus.safetensors", "corpus.json"])
def test_a_change_that_keeps_a_files_size_and_time_is_listed_as_damage(library, file):
    path = library.own_folder("tiny") / file
    assert (library.entries()[-1].unreadable, library.open("tiny").name) == (None, "tiny")
    before, data = path.stat(), bytearray(path.read_bytes())
    data[-5] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert library.entries()[-1].unreadable.startswith(f"{file} is damaged")
    with pytest.raises(StorageError, match="not the file that was saved"):
        library.open("tiny")


@pytest.mark.parametrize(
    ("asked", "offered"), [("novel", ["novels"]), ("../x", ["novels", "moby-dick"])]
)
def test_a_corpus_that_does_not_ship_is_not_found(asked, offered):
    with pytest.raises(NotFoundError, match=f"Try: {offered[0]}") as raised:
        shipped_corpus(asked)
    assert raised.value.suggestions == offered
