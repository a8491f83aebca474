"""Spaces in the library: their names, their files, and what goes wrong with them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from wordlens.model import api
from wordlens.model.storage.space_format import read_space, write_space
from wordlens.model.text.labels import label_set
from wordlens.model.text.word_list import WordList

from ...fixtures.samples import LABELS, label_table, tiny_experiment

FROZEN = Path(__file__).parents[2] / "fixtures" / "format-1"
WORDS = [*LABELS, "Apple", "apple", "New_York"]


def small_space(name="mine"):
    return api.make_space(name, WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)))


@pytest.fixture
def library(tmp_path):
    library = api.Library(tmp_path)
    library.save_space(small_space())
    return library


def listed(library):
    return [entry.name for entry in library.space_entries()]


def test_a_saved_space_is_mapped_into_memory_and_answers_the_same(library):
    opened = library.space("MINE")
    assert isinstance(opened.vectors, np.memmap)
    assert api.neighbours(opened, "apple") == api.neighbours(small_space(), "apple")


def test_listing_reads_no_words_and_no_vectors(library):
    for file in ("words.json", "vectors.safetensors"):
        path = library.own_folder("mine") / file
        path.write_bytes(b"\xff" * path.stat().st_size)
    entry = library.space_entries()[-1]
    assert (entry.words, entry.dimensions, entry.unreadable) == (15, 5, None)
    with pytest.raises(
        api.StorageError, match=r"“mine” cannot be opened: words\.json is cut short"
    ):
        library.space("mine")


@pytest.mark.parametrize("file", ["space.json", "vectors.safetensors", "extras.safetensors"])
def test_a_space_that_is_cut_short_is_listed_with_why_and_can_be_deleted(library, file):
    path = library.own_folder("mine") / file
    path.write_bytes(path.read_bytes()[:-3])
    assert library.space_entries()[-1].unreadable == f"{file} is cut short or damaged."
    library.delete("mine")
    assert listed(library) == ["everyday", "melville", "school-facts"]


def test_a_newer_kind_of_space_leaves_experiments_readable(library):
    library.save(tiny_experiment())
    path = library.own_folder("mine") / "space.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 3}))
    assert "format 3, from a newer Wordlens" in library.space_entries()[-1].unreadable
    assert library.open("tiny").name == "tiny"


def test_a_run_saved_as_a_space_loses_its_unknown_token_and_keeps_the_rest(library, reference):
    library.save_space(replace(reference.space(), name="austen"))
    opened = library.space("austen")
    assert opened.words == reference.corpus.vocabulary[1:]
    for word in ("the", "happy"):
        ours, theirs = (
            api.neighbours(space, word, library.labels(space))
            for space in (opened, reference.space())
        )
        assert (ours.finding, ours.label, ours.rank) == (theirs.finding, theirs.label, theirs.rank)
        assert ours.runs["real"].probe == pytest.approx(theirs.runs["real"].probe, abs=1e-3)


def test_one_byte_a_number_keeps_each_direction(tmp_path):
    write_space(tmp_path, space := small_space(), compact=True)
    units = [version.runs["real"].unit(slice(None)) for version in (space, read_space(tmp_path))]
    assert (units[0] * units[1]).sum(axis=1).min() > 0.9999


def test_an_experiment_stored_as_everyday_keeps_its_name(tmp_path):
    shutil.copytree(FROZEN / "experiments/frozen", tmp_path / "experiments/Everyday")
    library = api.Library(tmp_path)
    assert library.open("everyday").corpus.title == "emma.txt"
    assert library.space("everyday").words == library.open("Everyday").corpus.vocabulary
    assert listed(library) == ["everyday (shipped)", "melville", "school-facts"]
    assert "pizza" in library.space(library.name_of_shipped("everyday")).words
    library.rename("everyday", "older")
    assert listed(library) == ["everyday", "melville", "school-facts"]


def test_experiments_and_spaces_share_their_names(library):
    library.save(tiny_experiment())
    for taken in ("tiny", "Mine", "everyday", "reference"):
        with pytest.raises(api.ConflictError, match="already"):
            library.save_space(small_space(taken))
    with pytest.raises(api.ConflictError, match="already a space"):
        library.rename("tiny", "mine")
    with pytest.raises(api.ConflictError, match="ships with Wordlens"):
        library.delete("everyday")
    with pytest.raises(api.NotFoundError, match="needs a trained model") as refusal:
        library.open("mine")
    assert refusal.value.suggestions == ["reference", "tuned", "tiny"]


def test_added_labels_follow_a_renamed_space(library):
    library.add_labels(library.space("mine"), label_table())
    library.rename("mine", "Bär")
    assert library.labels(library.space("Bär")).classes == ("ort", "tier")


def test_label_sets_that_differ_beyond_two_bytes_of_rows_have_other_hashes():
    labels = np.zeros(70_000, dtype=int)
    near, far = (
        api.LabelSet("", "", "", ("a",), labels, np.array([row])) for row in (1, 2**16 + 1)
    )
    assert near.hash != far.hash


def test_a_huge_label_set_is_measured_on_the_commonest_of_each_class():
    words = [f"w{at}" for at in range(20_000)]
    table = {word: "rare" if at >= 16_000 else "usual" for at, word in enumerate(words)}
    labels = label_set(WordList(words), "", "", "", table, ["usual", "rare"])
    assert labels.measured.tolist() == [*range(4000), *range(16_000, 17_000)]
    assert "use 5,000 of them" in labels.notes[0]


def test_a_changed_number_keeps_a_space_from_opening(library):
    path = library.own_folder("mine") / "vectors.safetensors"
    path.write_bytes(path.read_bytes()[:-4] + bytes(4))
    with pytest.raises(api.StorageError, match=r"vectors\.safetensors is damaged"):
        library.space("mine")
