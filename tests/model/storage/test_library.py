"""The home folder: names, changes that happen whole or not at all, and added label sets."""

import errno
import json
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from wordlens.model.errors import ConflictError, InputError, NotFoundError, StorageError
from wordlens.model.storage.atomic_files import WAITS
from wordlens.model.storage.experiment_format import MANIFEST
from wordlens.model.storage.library import Library
from wordlens.model.training.trainer import train
from wordlens.model.vectors.measures import measure

from ...fixtures.samples import LABEL_FILE, TINY, designed_corpus, label_table, tiny_experiment

POINTS = dict.fromkeys(["real", "shuffled"], np.ones((26, 2), np.float32))


def own_names(library):
    return [entry.name for entry in library.entries() if not entry.shipped]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("name", ["Moby Dick 2.1", "Ὀδύσσεια", "猫", "console", "𐐀" * 60])
def test_names_that_are_taken(library, name):
    library.save(tiny_experiment(name))
    assert library.open(name).name == name


@pytest.mark.parametrize(
    "name", ["", " ", "..", "../x", "a/b", "a\\b", "/x", ".x", "x.", "a\0b", "nul.txt", "x" * 61]
)
def test_names_that_are_unsafe(library, tmp_path, name):
    before = contents(tmp_path)
    with pytest.raises(InputError, match="name"):
        library.save(tiny_experiment(name))
    with pytest.raises(InputError, match="name"):
        library.rename("tiny", name)
    with pytest.raises(NotFoundError):
        library.delete(name)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["reference", "Tuned", "TINY", " tiny ", "cafe\u0301"])
def test_names_in_use_however_they_are_spelled(library, name):
    library.save(tiny_experiment("café"))
    with pytest.raises(ConflictError, match="already an experiment"):
        library.save(tiny_experiment(name))


def test_of_two_saves_under_one_name_one_wins(library):
    def save(seed):
        Library(library.home).save(replace(tiny_experiment("same"), seed=seed))

    with ThreadPoolExecutor() as pool:
        errors = [saving.exception() for saving in [pool.submit(save, seed) for seed in (0, 1)]]
    assert library.open("same").seed == errors.index(None)
    assert sum(isinstance(error, ConflictError) for error in errors) == 1


def test_rename_and_delete(library):
    assert library.rename("tiny", "Tiny") == "Tiny"
    assert library.rename("tiny", " small ") == "small"
    assert own_names(library) == ["small"]
    assert library.labels(library.open("small")).name == "things"
    library.delete("small")
    assert contents(library.home / "experiments") == {}


def test_a_name_used_again_shows_the_new_experiment(library):
    assert library.open("tiny").seed == 0
    library.delete("tiny")
    library.save(replace(tiny_experiment(), seed=77))
    assert library.open("tiny").seed == 77


def test_shipped_experiments_are_not_ones_own(library):
    with pytest.raises(ConflictError, match="ships with Wordlens"):
        library.own_folder("Reference")


@pytest.mark.parametrize(
    ("change", "files_that_fit"),
    [
        (lambda library: library.save(tiny_experiment("new")), 0),
        (lambda library: library.save(tiny_experiment("new")), 3),
        (lambda library: library.save_umap("tiny", library.identity("tiny"), POINTS), 0),
        (lambda library: library.add_labels(tiny_experiment().corpus, label_table(name="b")), 0),
    ],
    ids=["first file", "last file", "umap", "labels"],
)
def test_a_full_disk_changes_nothing(library, monkeypatch, change, files_that_fit):
    room = iter(range(files_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(library.home)
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(StorageError, match="Nothing was saved or changed: No space left"):
        change(library)
    assert contents(library.home) == before


def test_a_umap_view_goes_only_to_the_experiment_it_was_made_from(library):
    first, identity = library.open("tiny"), library.identity("tiny")
    library.save_umap("tiny", identity, POINTS)
    np.testing.assert_equal(library.open("tiny").umap, POINTS)

    library.delete("tiny")
    library.save(replace(first, provenance=replace(first.provenance, created="later")))
    with pytest.raises(ConflictError, match="was replaced"):
        library.save_umap("tiny", identity, POINTS)


def test_a_label_set_never_replaces_another(library):
    experiment = library.open("tiny")

    def add(text, file):
        return library.add_labels(experiment.corpus, label_table(text, file)).name

    assert add(LABEL_FILE, "things.csv") == "things"
    assert add(LABEL_FILE + "der,tier\n", "things.csv") == "things-2"
    assert add(LABEL_FILE, "Word class.csv") == "word-class-2"
    sizes = [len(library.labels(experiment, name).measured) for name in ("things", "things-2")]
    assert sizes == [12, 13]


def test_the_default_label_set_is_the_one_from_training(library):
    experiment = library.open("tiny")
    library.add_labels(experiment.corpus, label_table(LABEL_FILE + "der,tier\n", "earlier.csv"))
    assert library.labels(experiment).name == "things"
    with pytest.raises(NotFoundError) as raised:
        library.labels(experiment, "word-class")
    assert raised.value.suggestions == ["earlier", "things"]


def test_the_main_label_set_does_not_depend_on_the_order_of_the_scores(library):
    experiment = tiny_experiment("reordered")
    other = library.add_labels(experiment.corpus, label_table(LABEL_FILE + "der,tier\n", "a.csv"))
    scores = {other.hash: experiment.scores(other)} | experiment.known_scores
    library.save(replace(experiment, known_scores=scores))
    assert library.labels(library.open("reordered")).name == "things"


@pytest.mark.parametrize("stated", [True, False], ids=["stated", "an early manifest"])
def test_a_set_scored_later_is_the_main_one_only_in_an_early_manifest(library, stated):
    bare = train("bare", designed_corpus(), TINY)
    bare.scores(library.labels(bare, "things"))
    library.save(bare)
    if not stated:
        file = library.own_folder("bare") / MANIFEST
        manifest = json.loads(file.read_bytes())
        del manifest["main_labels"]
        file.write_text(json.dumps(manifest))
    opened = library.open("bare")
    (scored,) = opened.known_scores
    assert (bare.main_labels, opened.main_labels) == (None, None if stated else scored)


def test_a_shipped_experiments_main_label_set_is_word_class(reference, word_class):
    assert reference.main_labels == word_class.hash


@pytest.mark.parametrize("refusals", [3, 100])
def test_a_file_that_a_scanner_holds_is_waited_for(tmp_path, monkeypatch, refusals):
    library, waited, tries = Library(tmp_path), [], Counter()
    library.save(tiny_experiment("old"))

    def held(move):
        def attempt(path, to):
            tries[to] += 1
            if tries[to] <= refusals:
                raise PermissionError(errno.EACCES, "Access is denied")
            return move(path, to)

        return attempt

    monkeypatch.setattr("time.sleep", waited.append)
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, held(getattr(Path, name)))
    if refusals > len(WAITS):
        with pytest.raises(StorageError, match="Nothing was saved or changed: Access is denied"):
            library.rename("old", "newer")
        assert (own_names(library), waited) == (["old"], list(WAITS))
    else:
        library.save(tiny_experiment("new"))
        library.rename("new", "newer")
        library.delete("old")
        library.add_labels(designed_corpus(), label_table())
        assert library.labels(library.open("newer")).name == "things"
        assert (own_names(library), len(waited)) == (["newer"], 4 * refusals)


@pytest.mark.parametrize(
    "module, opening", [("experiment.record", "open"), ("vectors.space", "space")]
)
def test_those_who_ask_together_share_one_scoring(tmp_path, monkeypatch, module, opening):
    library, scored = Library(tmp_path), []
    library.save(tiny_experiment())
    library.add_labels(library.open("tiny"), label_table(LABEL_FILE.partition("\n")[2], "new.csv"))

    def slow_measure(vectors, labels):
        scored.append(vectors.tobytes())
        time.sleep(0.02)
        return measure(vectors, labels)

    def scores(_):
        subject = getattr(library, opening)("tiny")
        return subject.scores(library.labels(subject, "new"))

    monkeypatch.setattr(f"wordlens.model.{module}.measure", slow_measure)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(scores, range(4))
    assert scored and all(other is first for other in others)


def test_scores_outlast_an_experiment_that_leaves_memory(tmp_path):
    library, names = Library(tmp_path), [f"tiny{number}" for number in range(6)]
    for name in names:
        library.save(replace(tiny_experiment(), name=name))
    first = library.open(names[0])
    labels = library.add_labels(first, label_table(LABEL_FILE.partition("\n")[2], "new.csv"))
    scores = first.scores(labels)
    for name in names[1:]:
        library.open(name)
    assert library.open(names[0]) is not first
    assert library.open(names[0]).scores(labels) is scores
    assert labels.hash not in library.open(names[1]).known_scores
