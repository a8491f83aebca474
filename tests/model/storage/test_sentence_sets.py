"""A set of sentences on the disk: its frozen format, bundles, exports and ready-made vectors."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from wordlens.app.api import export_files
from wordlens.model.api import InputError, Library, export_bundle, import_bundle, read_vectors

from ...fixtures import bundles
from ...fixtures.sentences import ROWS, TEXTS, TOPICS, delimited, json_lines, workbook

FROZEN = Path(__file__).parents[2] / "fixtures" / "format-2-sentences"
BUNDLE = bundles.FROZEN / "sentences.wordlens"
VECTORS = np.random.default_rng(0).normal(size=(12, 4)).astype(np.float32)


def assert_is_the_frozen_set(library, name):
    space = library.space(name)
    sentences, labels = space.sentences, library.labels(space)
    assert space.words[1:3] == ["Où est la gare ?", "We had soup for lunch."]
    assert space.vectors[1] == approx([0.10490011, -0.5356694, 0.36159506])
    assert (sentences.model, sentences.cut_off) == ("someone/encoder", {3: 24})
    assert sentences.columns["id"] == ["1", "2", "4", "5"]
    assert (labels.name, labels.classes, labels.labels.tolist()) == (
        "topic",
        ("food", "travel"),
        [1, 1, 0, 1],
    )
    assert sentences.layout.points["shuffled"][3] == approx([-0.7434993, -0.9217254])
    assert sentences.layout.control[0] == approx([-0.45772582, 0.22019513, -1.0096182])
    assert space.notes[0].endswith("blank: row 3.")


def test_the_frozen_set_opens_and_travels(tmp_path):
    """Never make these fixtures again: every later version must open them."""
    library = Library(shutil.copytree(FROZEN, tmp_path / "home"))
    assert_is_the_frozen_set(library, "Frozen set")
    library.rename("Frozen set", "moved")
    for name, file in {"old": BUNDLE, "new": export_bundle(library, "moved", tmp_path)}.items():
        assert import_bundle(library, file, name).is_sentences
        assert_is_the_frozen_set(library, name)


def test_a_space_of_words_is_still_written_in_format_1(tmp_path):
    library = Library(tmp_path)
    import_bundle(library, bundles.SPACE, "fruit")
    assert json.loads((library.folder("fruit") / "space.json").read_text())["format"] == 1


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("sentences.json", lambda content: content["columns"]["id"].pop()),
        ("space.json", lambda content: content["sentences"]["cut_off"].update({"9": 1})),
        ("space.json", lambda content: content.pop("sentences") and None),
        ("layout.safetensors", lambda arrays: arrays.update(real=arrays["real"] * np.nan)),
        ("layout.safetensors", lambda arrays: arrays.update(control=arrays["control"][:2])),
    ],
)
def test_a_bundle_whose_files_disagree_is_refused(tmp_path, file, change):
    (tmp_path / "a.wordlens").write_bytes(bundles.forged(BUNDLE, file, change))
    with pytest.raises(InputError, match="cannot be imported"):
        import_bundle(Library(tmp_path), tmp_path / "a.wordlens")


def read(tmp_path, metadata, name="texts.csv", vectors=VECTORS, **options):
    np.save(tmp_path / "vectors.npy", vectors)
    (tmp_path / name).write_bytes(metadata.encode() if isinstance(metadata, str) else metadata)
    return read_vectors(tmp_path / "vectors.npy", metadata=tmp_path / name, name="a", **options)


METADATA = {
    "a.csv": delimited(),
    "wrapped.csv": delimited([ROWS[0], *((t.replace(" ", "\n", 2), c) for t, c in ROWS[1:])]),
    "ids.tsv": delimited(
        [(f"T-{at}", *row) for at, row in enumerate(ROWS)], delimiter="\t"
    ).replace("T-0", "ticket"),
    "a.txt": "\n".join(TEXTS),
    "a.jsonl": json_lines(),
    "a.xlsx": workbook(),
}


@pytest.mark.parametrize("name", METADATA)
def test_ready_made_vectors_keep_their_texts(tmp_path, name):
    space = read(tmp_path, METADATA[name], name)
    assert (space.words, space.sentences.model) == (TEXTS, None)
    assert (space.vectors == VECTORS).all()
    assert space.sentences.columns.get("topic") == (None if name == "a.txt" else TOPICS)


def test_a_row_that_is_left_out_takes_its_vector_with_it(tmp_path):
    texts, vectors = [*TEXTS], VECTORS.copy()
    texts[1], texts[3], texts[4], vectors[6] = "", texts[2], "Very long. " * 100, np.nan
    space = read(tmp_path, "\n".join(texts), "a.txt", vectors)
    kept = [0, 2, 4, 5, *range(7, 12)]
    assert space.words == [texts[row].strip() for row in kept] and len(space.notes) == 3
    assert (space.vectors == VECTORS[kept]).all()


@pytest.mark.parametrize("rows", [ROWS[:-1], [*ROWS, ("One row too many here", "app")]])
def test_texts_and_vectors_that_differ_in_number_are_refused(tmp_path, rows):
    with pytest.raises(InputError, match="cannot be matched up"):
        read(tmp_path, delimited(rows))


@pytest.mark.parametrize("blank", [6, 11])
def test_a_blank_row_and_a_doubtful_heading_never_cancel_out(tmp_path, blank):
    texts = ("Tell us what went wrong this time", *TEXTS[:blank], "", *TEXTS[blank + 1 :])
    rows = [(text,) for text in texts]
    with pytest.raises(InputError, match="may or may not begin with a heading"):
        read(tmp_path, delimited(rows))


@pytest.mark.parametrize("first", ["Thanks", "Yes, this is the first one"])
def test_a_plain_list_keeps_every_line_whole(tmp_path, first):
    lines = [first, *(f"{'Yes' if at % 2 else 'No'}, this is number {at}" for at in range(11))]
    assert read(tmp_path, "\n".join(lines), "a.txt").words == lines


@pytest.mark.parametrize("heading", [("word", "text"), ("name", "description")])
def test_words_with_definitions_stay_words(tmp_path, heading):
    table = delimited([heading, *zip("abcdefghijkl", TEXTS, strict=True)])
    assert read(tmp_path, table).sentences is None
    assert read(tmp_path, table, column=heading[1]).words == TEXTS


def test_long_phrases_under_the_heading_word_stay_words(tmp_path):
    phrases = "".join(f"kick the old bucket {letter}\n" for letter in "abcdefghijkl")
    assert read(tmp_path, f"word\n{phrases}", "a.txt").sentences is None


def test_texts_with_no_vectors_are_sent_to_be_embedded(tmp_path):
    (file := tmp_path / "a.csv").write_text(delimited(), "utf-8", newline="")
    with pytest.raises(InputError, match="wordlens embed"):
        read_vectors(file, name="a")


def test_json_lines_can_hold_the_vectors_too(tmp_path):
    records = json_lines(
        [(*ROWS[0], "embedding"), *zip(TEXTS, TOPICS, VECTORS.tolist(), strict=True)]
    )
    (file := tmp_path / "a.jsonl").write_text(records, "utf-8")
    space = read_vectors(file, name="a")
    assert (space.words, space.sentences.columns) == (TEXTS, {"topic": TOPICS})
    assert (space.vectors == VECTORS).all()
    file.write_text(records + '{"text": "Short", "embedding": [1, 2]}', "utf-8")
    with pytest.raises(InputError, match="Line 13"):
        read_vectors(file, name="a")


@pytest.mark.parametrize("format", ["csv", "projector"])
def test_an_export_comes_back_the_same(tmp_path, format):
    files = export_files(read(tmp_path, delimited()), None, format)
    assert b"'=Can I pay" in b"".join(files.values())
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    vectors, *metadata = (tmp_path / name for name in files)
    space = read_vectors(vectors, metadata=next(iter(metadata), None), name="b")
    assert (space.words, space.sentences.columns) == (TEXTS, {"topic": TOPICS})
    assert (space.vectors == VECTORS).all()
