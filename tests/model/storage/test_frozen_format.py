"""A home folder in format 1, which every later version must open. Never make it again."""

import json
import shutil
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from pytest import approx

from wordlens.app.classroom.lesson_file import Lesson, Screen, WorksheetTask
from wordlens.app.classroom.lesson_folders import open_lesson
from wordlens.app.classroom.saving import _SAVED_ROOM
from wordlens.app.jobs.journal import Journal, Note
from wordlens.app.site_export.folder import check_folder
from wordlens.model.errors import StorageError
from wordlens.model.experiment.recipe import Recipe
from wordlens.model.results.attention import attend
from wordlens.model.results.neighbours import neighbours
from wordlens.model.results.summary import summarise
from wordlens.model.storage.atomic_files import RecordKind
from wordlens.model.storage.bundle_import import import_bundle
from wordlens.model.storage.library import Library
from wordlens.model.storage.sharing import SharedLibrary

from ...fixtures.bundles import files_of
from ...fixtures.samples import label_table

ROOT = Path(__file__).parents[3]
FIXTURES = ROOT / "tests" / "fixtures"
FROZEN = FIXTURES / "format-1"
EMMA = 32


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library(shutil.copytree(FROZEN, tmp_path_factory.mktemp("frozen") / "home"))


@pytest.fixture(scope="module")
def frozen(library):
    return library.open("frozen")


def test_it_is_listed(library):
    [entry] = (entry for entry in library.entries() if not entry.shipped)
    assert (entry.name, entry.corpus, entry.recipe) == ("frozen", "emma.txt", "quick")
    assert (entry.label_sets, entry.unreadable) == (("roles",), None)


def test_its_corpus(frozen):
    corpus = frozen.corpus
    assert (len(corpus.sentences), len(corpus.ids), len(corpus.vocabulary)) == (239, 6043, 135)
    assert corpus.sentences[1].startswith("She was the youngest of the two daughters")
    assert (corpus.vocabulary[EMMA], corpus.counts[EMMA]) == ("emma", 28)
    assert corpus.tags.universal["emma"] == {"NOUN": 28}
    assert corpus.tags.penn["emma"] == {"NNP": 27, "NNS": 1}
    assert corpus.notes[0].startswith("“emma.txt” was split into sentences")


def test_how_it_was_made(frozen):
    assert frozen.recipe == Recipe(
        "quick",
        steps=40,
        windows=4,
        learning_rate=0.03,
        dim=4,
        context=96,
        weight_decay=0.1,
        head_decay=0.1,
        betas=(0.8, 0.95),
        cooldown=0.8,
        embedding_std=0.05,
        candidates=400,
        holds_out=True,
    )
    assert (frozen.seed, frozen.parameters, frozen.stored_steps) == (5, 1647, [0, 10, 20, 30, 40])
    made = frozen.provenance
    assert (made.corpus_hash, made.precision) == ("178fec7731df7e90", "bfloat16")
    assert made.versions["wordlens"] == "0.1.0"
    [other] = frozen.other_seeds
    assert (other.seed, other.runs["shuffled"].probe) == (6, 0.75)


def test_its_weights_and_maps(frozen):
    real, shuffled = frozen.runs["real"], frozen.runs["shuffled"]
    assert real.final.embeddings[EMMA] == approx([-0.308265, -0.21387, 0.247132, 0.381733], 1e-5)
    assert shuffled.final.embeddings[EMMA, 0] == approx(-0.37342918)
    assert shuffled.at(0).embeddings[EMMA].tolist() == approx(
        [0.0193, 0.0485, 0.0095, 0.0092], 0.01
    )
    assert real.frames[-1, EMMA].tolist() == approx([0.2092, 0.01955], 1e-3)
    assert frozen.umap["shuffled"][EMMA] == approx([-0.21722603, 0.09330654])
    weights = attend(frozen, None, "emma was very").runs["real"].weights
    assert weights[2] == approx([0.28434, 0.26339, 0.45227], 1e-4)


def test_its_stored_measures_still_belong_to_its_word_classes(library, frozen):
    labels = library.labels(frozen)
    assert labels.hash in frozen.known_scores
    assert frozen.main_labels == labels.hash
    real, shuffled = summarise(frozen, labels).runs.values()
    assert (labels.classes, labels.sizes.tolist()) == (("NOUN", "VERB"), [5, 7])
    assert (real.loss, real.held_out_loss, shuffled.loss) == approx((3.455336, 3.991208, 3.493092))
    assert (real.neighbours, shuffled.neighbours) == approx((57 / 120, 58 / 120))
    assert real.curves["probe"].values == approx([4 / 12, 7 / 12, 7 / 12, 6 / 12, 6 / 12])


def test_its_added_label_set(library, frozen):
    roles = library.labels(frozen, "roles")
    assert (roles.classes, roles.sizes.tolist()) == (("person", "link"), [6, 5])
    assert roles.class_of(EMMA) == "person"
    assert roles.notes[0].startswith("1 of the 12 words in “roles.csv”")
    assert summarise(frozen, roles).runs["real"].probe == approx(7 / 11)


def test_adding_the_same_label_file_again_keeps_its_name(library, frozen):
    (file,) = FROZEN.glob("labels/*/roles.labels.json")
    lines = (
        f"{word.title()},{label}\n" for word, label in json.loads(file.read_text())["table"].items()
    )
    assert (
        library.add_labels(frozen.corpus, label_table("".join(lines), "roles.csv")).name == "roles"
    )


def test_its_imported_space(library):
    space = library.space("Frozen space")
    assert (space.words[:3], space.source) == (
        ["Apple", "apple", "New_York"],
        "the file “vectors.tsv”",
    )
    assert space.vectors[1].tolist() == approx([0.905, 0.446, -0.537, 0.581])
    labels = library.labels(space)
    assert (labels.name, labels.classes, labels.sizes.tolist()) == (
        "kind",
        ("name", "fruit"),
        [7, 5],
    )
    found = neighbours(space, "apple", labels)
    assert [run.neighbours[0].word for run in found.runs.values()] == ["New_York", "Bär"]


def test_a_space_with_checksums_and_labels_with_a_clash(tmp_path):
    library = Library(shutil.copytree(FROZEN.with_name("format-1-checksums"), tmp_path / "home"))
    space = library.space("summed")
    assert space.vectors[0].tolist() == approx([0.12573022, -0.13210486])
    assert "in two classes" in library.labels(space, "things").notes[1]

    words = library.home / "spaces/summed/words.json"
    words.write_bytes(words.read_bytes().replace(b"hund", b"mund"))
    with pytest.raises(StorageError, match=r"words\.json is damaged"):
        library.space("summed")


def test_the_optional_parts_that_a_bundle_of_shipped_work_brings(tmp_path):
    home = shutil.copytree(FROZEN, tmp_path / "home")
    library = Library(
        shutil.copytree(FROZEN.with_name("format-1-optional"), home, dirs_exist_ok=True)
    )
    assert library.open("frozen").twin[EMMA] == approx([-0.771, 0.577, 1.524, -0.314], abs=1e-3)

    space = library.space("whole")  # its tables have a byte a number
    last = [table[1, -1] for table in (space.vectors, space.control, space.twin)]
    assert last == approx([1.3402152, 0.68291026, 2.2447567])
    assert (space.counts[1], *space.umap["shuffled"][1]) == approx((110, -0.75231147, 0.45478415))
    real, shuffled = space.known_scores[library.labels(space).hash].values()
    assert (real.measures.probe, shuffled.measures.probe) == approx((8 / 12, 4 / 12))
    assert real.probabilities[1] == approx([0.523, 0.477], abs=1e-3)


def test_the_note_of_a_job_that_did_not_end(tmp_path):
    shutil.copytree(FROZEN.with_name("format-1-job"), tmp_path / ".jobs")
    assert Journal(tmp_path).take_left() == [Note("619504cabf9a9211", "train", "Mein Buch", 0)]


def test_lessons_with_every_key_and_every_figure(library):
    shutil.copytree(FROZEN.with_name("format-1-lesson"), library.home / "lessons")
    lesson = open_lesson(library, "frozen")
    assert (lesson.title, lesson.needs, lesson.minutes) == ("Wörter of emma.txt", "Nothing.", 5.5)
    vote = lesson.screen[0]
    assert (vote.options, vote.correct, vote.reveal) == (["135", "1,647"], "135", "It knows 135.")
    assert vote.table == [["Run", "Loss"], ["*real*", "3.46"], ["shuffled", "3.49"]]
    assert (vote.parts, vote.warning) == (["neighbours", "plain"], None)
    assert (vote.notes, lesson.task[0].answer) == ("Nearest to Emma is “some”.", "12")
    assert "{" not in open_lesson(library, "figures").screen[0].text

    own = open_lesson(library, "sentence")
    assert (own.sentence, own.examples) == ("Emma was very", ["She was not"])
    assert own.screen[0].links == {"What does it write next?": "/write?text={sentence}"}


def test_shared_work_is_still_shared_and_the_rest_is_still_private(tmp_path):
    home = shutil.copytree(FROZEN, tmp_path / "home")
    shutil.copytree(FIXTURES / "format-1-shared", home, dirs_exist_ok=True)
    shared = SharedLibrary(Library(home))
    assert shared.labels(shared.open("frozen"), "roles").classes == ("person", "link")
    assert "Frozen space" not in [entry.name for entry in shared.space_entries()]


def test_the_list_of_an_exported_sites_files():
    assert check_folder(FIXTURES / "format-1-site", []) == {"index.html", "word.html"}


def test_every_key_of_a_lesson_is_in_a_frozen_one():
    files = FIXTURES.glob("format-*-lesson/*.toml")
    lessons = [tomllib.loads(file.read_text("utf-8")) for file in files]
    screens = [screen for lesson in lessons for screen in lesson["screen"]]
    tasks = [task for lesson in lessons for task in lesson.get("task", [])]
    for shape, tables in ((Lesson, lessons), (Screen, screens), (WorksheetTask, tasks)):
        assert set(shape.model_fields) - {key for table in tables for key in table} == set()


def record_kinds():
    """Each kind that a module declares, with the name that it has there."""
    for file in (*ROOT.glob("app/**/*.py"), *ROOT.glob("model/**/*.py")):
        if "RecordKind(" in file.read_text("utf-8"):
            parts = file.relative_to(ROOT).with_suffix("").parts
            for name, value in vars(import_module(".".join(("wordlens", *parts)))).items():
                if isinstance(value, RecordKind):
                    yield value, f"{file.stem}.{name}"


def test_every_format_of_every_kind_of_record_is_read_from_a_fixture(tmp_path, monkeypatch):
    bundles = list(FIXTURES.glob("bundle-*/*.wordlens"))
    frozen = {file.read_bytes() for file in FIXTURES.glob("format-*/**/*.json")}
    frozen.update(content for bundle in bundles for content in files_of(bundle).values())
    was_read, parse = set(), RecordKind.parse

    def noting(kind, data, file):
        if data in frozen:  # an import also reads back what it has just written
            was_read.add((kind, json.loads(data)["format"]))
        return parse(kind, data, file)

    monkeypatch.setattr(RecordKind, "parse", noting)
    for fixture in FIXTURES.glob("format-*"):
        library = Library(shutil.copytree(fixture, tmp_path / fixture.name))
        for manifest in fixture.glob("experiments/*/experiment.json"):
            library.open(manifest.parent.name)
        for manifest in fixture.glob("spaces/*/space.json"):
            library.space(manifest.parent.name)
    for bundle in bundles:
        import_bundle(Library(tmp_path / bundle.parent.name / bundle.stem), bundle)
    for room in FIXTURES.glob("format-*-room/room.json"):
        _SAVED_ROOM.read(room)
    for notes in FIXTURES.glob("format-*-job"):
        Journal(shutil.copytree(notes, tmp_path / notes.name / ".jobs").parent).take_left()

    kinds = dict(record_kinds())
    assert _SAVED_ROOM in kinds
    formats = ((kind, number) for kind in kinds for number in range(1, kind.format + 1))
    unread = [(kinds[kind], number) for kind, number in formats if (kind, number) not in was_read]
    assert unread == [], "Freeze a fixture of each, and open it here."
