"""An experiment or a space goes from one home to another, with its labels."""

import shutil
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from wordlens.model import api
from wordlens.model.storage import bundle_format
from wordlens.model.storage.library import Library

from ...fixtures.bundles import EXPERIMENT, FROZEN, SPACE, files_of, forged, zip_of
from ...fixtures.samples import ANIMALS, LABEL_FILE, PLACES, label_table, tiny_experiment


@pytest.fixture
def here(tmp_path):
    return Library(tmp_path / "here")


@pytest.fixture
def there(tmp_path):
    return Library(tmp_path / "there")


@pytest.fixture
def send(here, there, tmp_path):
    def run(name, to="copy"):
        return api.import_bundle(there, api.export_bundle(here, name, tmp_path), to)

    return run


@pytest.fixture
def receive(there, tmp_path):
    def run(content):
        (file := tmp_path / "renamed.txt").write_bytes(content)
        return api.import_bundle(there, file)

    return run


def labelled(first, second, name):
    text = "".join(
        f"{word},{first if word in ANIMALS else second}\n" for word in (*ANIMALS, *PLACES)
    )
    return label_table(text, name)


def classes(library, name):
    space = library.space(name)
    return {
        label_set: library.labels(space, label_set).classes
        for label_set in library.label_set_titles(space)
    }


def assert_same(original, copy):
    assert copy.words == original.words
    for table in ("vectors", "control", "twin", "counts", "umap"):
        np.testing.assert_equal(getattr(copy, table), getattr(original, table))
    word = original.words[5]
    assert api.neighbours(copy, word).runs == api.neighbours(original, word).runs


@pytest.mark.parametrize("name", ["reference", "everyday"])
def test_what_ships_comes_back_under_a_new_name(here, there, send, name):
    send(name)
    assert_same(here.space(name), there.space("copy"))
    assert there.space("copy").twin is not None or name == "everyday"
    assert there.space("copy").umap is not None
    assert there.space("copy").key == here.space(name).key
    assert classes(there, "copy") == classes(here, name)


@pytest.mark.parametrize(
    ("folder", "name"),
    [("format-1", "frozen"), ("format-1", "Frozen space"), ("format-1-checksums", "summed")],
)
def test_what_older_releases_stored_is_bundled(here, there, send, folder, name):
    shutil.copytree(FROZEN.with_name(folder), here.home)
    assert send(name, to=None).name == name
    assert_same(here.space(name), there.space(name))
    assert classes(there, name) == classes(here, name) != {}


def test_the_frozen_experiment_opens(there):
    imported = api.import_bundle(there, EXPERIMENT)
    assert (imported.name, imported.corpus) == ("frozen", "emma.txt")
    frozen = there.open("frozen")
    assert frozen.corpus.sentences[1].startswith("She was the youngest of the two daughters")
    assert frozen.runs["real"].final.embeddings[32, 0] == approx(-0.308265, 1e-5)
    assert frozen.umap["shuffled"][32] == approx([-0.21722603, 0.09330654])
    assert [other.seed for other in frozen.other_seeds] == [6]
    assert there.labels(frozen, "roles").classes == ("person", "link")


def test_the_frozen_space_opens(there):
    assert api.import_bundle(there, SPACE).label_sets == ("kind", "hälften")
    fruit = there.space("fruit")
    assert (fruit.words[:2], fruit.counts[0], fruit.is_dealt) == (["Apple", "apple"], 24, False)
    assert fruit.vectors[1].tolist() == approx([0.905, 0.446, -0.537, 0.581])
    assert classes(there, "fruit") == {"kind": ("name", "fruit"), "hälften": ("früh", "spät")}


def test_label_sets_are_kept_once_and_never_overwritten(here, there, send):
    here.save(experiment := tiny_experiment())
    for table in (label_table(), labelled("a", "b", "things.csv"), labelled("c", "d", "both.csv")):
        here.add_labels(experiment, table)
    there.add_labels(experiment, labelled("x", "y", "things.csv"))
    there.add_labels(experiment, labelled("c", "d", "Both.txt"))
    expected = {
        "both": ("c", "d"),
        "things": ("x", "y"),
        "things-2": ("a", "b"),
        "things-3": ("ort", "tier"),
    }
    for name in ("copy", "second copy"):
        [note] = send("tiny", name).notes
        assert "“things” is taken here, so the bundle's label set is called “things-3”" in note
        assert classes(there, name) == expected
    assert there.labels(there.open("copy")).name == "things-3"  # the set that it was trained with


def test_a_label_set_keeps_the_name_that_its_file_was_given(here, there, send):
    here.save(experiment := tiny_experiment())
    here.add_labels(experiment, label_table())
    there.add_labels(experiment, labelled("x", "y", "mine.csv"))
    (file,) = here.home.glob("labels/*/things.labels.json")
    shutil.copy(file, file.with_name("Mine.labels.json"))
    file.rename(file.with_name("Week 1 (Ørsted).labels.json"))
    # On Windows and macOS, “Mine” would have replaced “mine”.
    assert send("tiny").label_sets == ("Mine-2", "Week 1 (Ørsted)")


@pytest.mark.parametrize("key", ["melville", "178fec7731df7e90"])
def test_a_space_cannot_put_its_labels_among_another_s(there, receive, key):
    api.import_bundle(there, EXPERIMENT)
    receive(forged(SPACE, "space.json", lambda manifest: manifest.update(key=key)))
    assert "hälften" in classes(there, "fruit")
    assert "hälften" not in classes(there, "melville") | classes(there, "frozen")


def test_a_word_with_a_line_feed_does_not_pass_for_two(here, there, send):
    words, vectors = [*ANIMALS, *PLACES, "a", "b"], np.eye(14)
    there.save_space(api.make_space("theirs", words, vectors))
    here.save_space(api.Space("mine", [*words[:-2], "a\nb"], vectors[:-1]))
    here.add_labels(here.space("mine"), label_table(LABEL_FILE))
    send("mine")
    assert (list(classes(there, "copy")), classes(there, "theirs")) == (["things"], {})


def test_one_that_was_unpacked_and_zipped_again_is_the_same(there, receive):
    files = {
        f"fruit copy/{name}": content for name, content in sorted(files_of(SPACE).items())[::-1]
    }
    litter = ["fruit copy/", "__MACOSX/fruit copy/._bundle.json", "fruit copy/.DS_Store"]
    litter += ["fruit copy/Thumbs.db", "fruit copy/._words.json"]
    again = receive(zip_of(dict.fromkeys(litter, b"") | files, method=zipfile.ZIP_DEFLATED))
    assert replace(again, name="first") == api.import_bundle(there, SPACE, "first")
    assert_same(there.space("first"), there.space("fruit"))


def test_a_name_that_is_taken_meanwhile_is_not_overwritten(there):
    def take_the_name(progress):
        if progress.stage == "Saving":
            there.save(tiny_experiment("Fruit"))

    with pytest.raises(api.ConflictError, match="already an experiment called “fruit”"):
        api.import_bundle(there, SPACE, report=take_the_name)
    assert [entry.name for entry in there.space_entries() if not entry.shipped] == []
    assert not (there.home / "labels").exists()


def test_a_space_is_never_in_memory_whole(here, send):
    vectors = np.ones((1000, 4000), np.float32)
    here.save_space(api.make_space("wide", map(str, range(1000)), vectors))
    tracemalloc.start()
    try:
        assert send("wide").dimensions == 4000
        assert tracemalloc.get_traced_memory()[1] < vectors.nbytes / 2
    finally:
        tracemalloc.stop()


def test_what_could_not_be_imported_is_not_exported(here, tmp_path, monkeypatch):
    api.import_bundle(here, SPACE)
    with monkeypatch.context() as patch, pytest.raises(api.StorageError, match="bundle's limit"):
        patch.setattr(bundle_format, "MAX_OTHER_BYTES", 1000)
        api.export_bundle(here, "fruit", tmp_path / "out")
    next(here.home.glob("labels/*/*.json")).write_text("{")
    with pytest.raises(api.StorageError, match=r"cannot be bundled\. hälften\.labels\.json is cut"):
        api.export_bundle(here, "fruit", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_reader_of_vectors_points_to_the_importer_of_bundles():
    with pytest.raises(api.InputError, match=r"is a Wordlens bundle.*import_bundle"):
        api.read_vectors(SPACE, name="fruit")


def test_a_bundle_can_be_written_under_the_home_folders_sign(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    written = api.export_bundle(Library(), "melville", "~/out")
    assert written == tmp_path / "out" / "melville.wordlens" and written.is_file()
