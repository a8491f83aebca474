"""Files of vectors, as other programs write them and as people spoil them."""

import csv
import gzip
import io
import os
import zipfile
from contextlib import suppress
from threading import Thread

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlens.model.errors import InputError
from wordlens.model.text.user_input import find_word
from wordlens.model.vectors import rows
from wordlens.model.vectors.export import space_files, whole
from wordlens.model.vectors.reader import read_vectors
from wordlens.model.vectors.space import Space

from ...fixtures.vector_files import (
    KINDS,
    VECTORS,
    WORDS,
    binary,
    glove,
    projector_metadata,
    projector_vectors,
    word2vec,
)


def assert_is_the_space(space, words=WORDS, notes=()):
    assert (space.words, space.notes) == (words, notes)
    assert np.array_equal(space.vectors, VECTORS)


def table(heading, separator=",", point=".", **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", **options)
    writer.writerows([heading] if heading else [])
    for word, vector in zip(WORDS, VECTORS, strict=True):
        writer.writerow([word, *(f"{number:.4f}".replace(".", point) for number in vector)])
    return text.getvalue()


def metadata_table(separator, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting)
    writer.writerows([("kind", "word"), *zip(KINDS, WORDS, strict=True)])
    return text.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def with_line(text, number, line):
    lines = text.split("\n")
    return "\n".join([*lines[: number - 1], line, *lines[number:]])


TEXTS = {
    "word2vec": (word2vec(), None),
    "GloVe": (glove(), None),
    "tabs": (glove(after_word="\t", between="\t"), None),
    "a tab after the word": (glove(after_word="\t"), None),
    "aligned": (glove(after_word="    ", between="  "), None),
    "Projector": (projector_vectors(), projector_metadata()),
    "Projector with columns": (projector_vectors(), projector_metadata(kind=KINDS)),
    "savetxt": (projector_vectors().replace("\t", " "), projector_metadata()),
    "bare CSV": (table(None), None),
    "named columns": (table(["word", "w", "x", "y", "z"]), None),
    "pandas": (table(["", 0, 1, 2, 3]), None),
    "pandas with tabs": (table(["", 0, 1, 2, 3], "\t"), None),
    "R": (table(["", "V1", "V2", "V3", "V4"], quoting=csv.QUOTE_ALL), None),
    "a German Excel": ("sep=;\n" + table(["Wort", "d0", "d1", "d2", "d3"], ";", ","), None),
    "a column after the numbers": (
        table(["word", "d0", "d1", "d2", "d3"]).replace("\n", ",\n").replace("d3,", "d3,remarks"),
        None,
    ),
    "quoted metadata": (projector_vectors(), metadata_table("\t", csv.QUOTE_ALL)),
    "metadata as CSV": (projector_vectors(), metadata_table(",", csv.QUOTE_MINIMAL)),
}
SAVED_AS = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "trailing spaces, as fastText": lambda text: text.replace("\n", " \n").encode(),
    "blank last lines": lambda text: f"{text}\n \n".encode(),
    "no last line end": lambda text: text[:-1].encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped({"a/b.vec": text, "__MACOSX/a/._b.vec": "x"}),
}


@pytest.mark.parametrize("saving", SAVED_AS)
@pytest.mark.parametrize("kind", TEXTS)
def test_one_space_however_it_is_written(read, kind, saving):
    assert_is_the_space(read(*(text and SAVED_AS[saving](text) for text in TEXTS[kind])))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", [b"", b"\n"], ids=["gensim", "the C tool"])
def test_word2vec_binary(read, end, pack):
    assert_is_the_space(read(pack(binary(end))))


def test_a_binary_word_may_hold_a_form_feed(read):
    space = read(binary().replace(b"e-mail", b"e\fmail"))
    assert_is_the_space(space, [word.replace("e-mail", "e\fmail") for word in WORDS])


@pytest.mark.parametrize("start", [["cat", "dog", "pig"], ["cow", "bee", "queen"]])
def test_a_list_of_words_is_not_taken_for_a_pickle(read, start):
    words = [*start, *WORDS[3:]]
    assert_is_the_space(read(projector_vectors(), "\n".join(words)), words)


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("test_glove.txt", {"no_header": True}),
        ("lee_fasttext.vec", {}),
        ("crime-and-punishment.vec", {}),
        ("word2vec_pre_kv_c", {}),
        ("euclidean_vectors.bin", {"binary": True}),
    ],
)
def test_a_real_file_gives_the_words_and_neighbours_that_gensim_does(file, options):
    theirs = KeyedVectors.load_word2vec_format(datapath(file), **options)
    ours = read_vectors(datapath(file), name="real")
    assert (ours.words, ours.notes) == (theirs.index_to_key, ())
    assert np.array_equal(ours.vectors, theirs.vectors)
    nearest = np.argsort(-ours.runs["real"].cosines(ours.vectors[7]))[1:4]
    assert [ours.words[row] for row in nearest] == [w for w, _ in theirs.most_similar(7, topn=3)]


@pytest.mark.parametrize("is_binary", [False, True])
def test_a_file_of_many_blocks_is_read_whole_with_progress(tmp_path, is_binary):
    theirs, told = KeyedVectors(300), []
    theirs.add_vectors([f"w{at}" for at in range(700)], np.random.default_rng(0).random((700, 300)))
    theirs.save_word2vec_format(tmp_path / "file", binary=is_binary)
    ours = read_vectors(tmp_path / "file", name="long", report=told.append)
    assert ours.words == theirs.index_to_key
    assert np.array_equal(ours.vectors, theirs.vectors)
    shares = [progress.share for progress in told]
    assert (len(shares) > 1, sorted(shares), shares[-1]) == (True, shares, 1)


def test_each_word_is_found_as_it_is_written(read):
    words = read(glove()).word_list
    typed = ["Apple", "apple", "New_York", "</s>", "3.5", "e-mail"]
    assert [words.words[find_word(word, words)] for word in typed] == typed


@pytest.mark.parametrize("place", [0, 5])
@pytest.mark.parametrize("phrase", [". . .", "at name@domain.com", "Route 66", "a  b"])
def test_a_word_with_spaces_shifts_nothing(read, phrase, place):
    words = [*WORDS[:place], phrase, *WORDS[place + 1 :]]
    assert_is_the_space(read(glove(words)), words)


def test_before_a_tab_even_a_fraction_is_part_of_the_word(read):
    words = ["Web 2.0", *WORDS[1:]]
    assert_is_the_space(read(glove(words, "\t")), words)


def test_words_that_are_all_numbers_are_not_taken_for_a_first_column(read):
    nodes = [str(at) for at in range(len(WORDS))]
    space = read(glove(nodes))
    assert_is_the_space(space, nodes, space.notes)
    assert space.notes[0].startswith("Column 1 holds whole numbers, which were taken for the words")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"x 1 nan 2 3", "a number is missing (nan), infinite or over a trillion: line 5, “x”"),
        (b"x 1 -inf 2 3", "infinite"),
        (b"x 1 1e39 2 3", "infinite"),
        (b"x 1 2e20 2 3", "over a trillion"),
        (b"<pad> 0 0 -0.0 0", "every number is zero"),
        (b"x 1e-30 0 0 0", "every number is zero"),
        (b"apple 1 2 3 4", "came earlier too: line 5, “apple”"),
        (b" 1.5 2 3 4", "blank: line 5."),
        (b"caf\xc3 1 2 3 4", "not UTF-8 text: line 5, “caf\ufffd”"),
        (b"x" * 201 + b" 1 2 3 4", "over 200 characters"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_row_that_cannot_be_used_is_left_out_with_its_line(read, line, cause):
    space = read(with_line(word2vec(), 5, "@").encode().replace(b"@", line))
    (note,) = space.notes
    assert cause in note
    assert space.words == WORDS[:3] + WORDS[4:]
    assert np.array_equal(space.vectors, np.delete(VECTORS, 3, axis=0))


@pytest.mark.parametrize("write", [word2vec, binary])
@pytest.mark.parametrize(("count", "end"), [(15, "has 20."), (99, "It may have been cut short.")])
def test_a_wrong_count_in_the_header_is_noted(read, write, count, end):
    space = read(write(count=count))
    assert space.words == WORDS
    assert space.notes[0].startswith(f"Line 1 promises {count} words")
    assert space.notes[0].endswith(end)


REFUSED = {
    "short row": (with_line(glove(), 9, "x 1 2 3"), "Line 9 .* has 3 of the 4 numbers"),
    "short first row": (with_line(glove(), 1, "x 1 2 3"), "Line 1 .* has 3 of the 4 numbers"),
    "short phrase": (with_line(glove(), 9, "New York 1 2 3"), "Line 9 .* “York” where a number"),
    "cut at a minus": (glove() + "x 1 2 3 -", "Line 21 .* 3 of the 4 .* cut short"),
    "lone word": (with_line(glove(), 9, "x"), "Line 9 .* has 0 of the 4"),
    "long row": (with_line(glove(), 9, "x .1 .2 .3 .4 .5"), "Line 9 .* 5 numbers, but the other"),
    "long whole row": (with_line(glove(), 9, "x 1 2 3 4 5"), "Line 9 .* has 5 numbers"),
    "joined rows": (glove().replace("\nnan", " x"), "Line 7 .* “x” where a number"),
    "not a number": (with_line(glove(), 9, "x 1 2 3x 4"), "Line 9 .* “3x” where a number"),
    "empty cell": (with_line(table(None), 9, "x,1,,3,4"), "Line 9 .* an empty cell"),
    "header too wide": (word2vec(width=5), "Line 2 .* 4 of the 5 numbers that its first line"),
    "header too narrow": (word2vec(width=3), "Line 2 .* 4 numbers, but its first line promises 3"),
    "binary too wide": (binary(width=5), "line 1 is wrong"),
    "binary too narrow": (binary(b"\n", width=3), "Word 2 .* line 1 is wrong"),
    "cut in a row": (glove()[:-12], "Line 20 .* cut short"),
    "cut in a number": (word2vec(99)[:-2], "cut short at line 21"),
    "cut binary": (binary()[:-3], "cut short, in the middle of word 20"),
    "cut gzip": (gzip.compress(glove().encode())[:-30], "cut short"),
    "cut zip": (zipped({"a": glove()})[:-30], "cut short"),
    "empty": (" \n", "is empty"),
    "only a header": ("20 4\n", "gives 0"),
    "few words": ("a 1 2\nb 3 4\nc 0 0\n", "needs 12 words .* gives 2. One row was left out"),
    "one number": ("a 1\nb 2\n", "from 2 to 4,096 numbers"),
    "too wide": ("a" + " 1" * 4097, "from 2 to 4,096 numbers, .* 4,097"),
    "too wide a header": (binary(width=10**11), "from 2 to 4,096 numbers"),
    "too many columns": (
        "x," * 31 + "d0,d1\n" + "a," * 31 + "1,2",
        "31 columns besides the vector's",
    ),
    "no line ends": ("x" * 300_000, "Line 1 .* over the limit of 200,000 characters"),
    "prose": ("It was a dark night.\nIt rained.\n", "line 1 is “It was a dark night.”"),
    "no words": (projector_vectors(), "numbers but no words"),
    "an image": (b"\x89PNG\r\n\x1a\n" + bytes(50), "not a file of word vectors"),
    "a cut array": (b"\x93NUMPY\x01\x00", "cut short"),
    "bzip2": (b"BZh91AY&SY", "Unpack it"),
    "several files": (zipped({"50d.txt": glove(), "100d.txt": glove()}), "zip of 2 files"),
    "Excel": (zipped({"[Content_Types].xml": "", "xl/a": ""}), "Save the table as CSV"),
    "PyTorch": (zipped({"a/data.pkl": "", "a/version": ""}), "Python pickle"),
    "an old pickle": (b"ccopy_reg\n_reconstructor\np0\n", "Python pickle"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_cannot_be_used_says_where_and_why(read, case):
    content, message = REFUSED[case]
    with pytest.raises(InputError, match=message) as raised:
        read(content)
    assert raised.value.field == "file"


@pytest.mark.parametrize(
    "file",
    ["varembed_vectors.pkl", "ft_kv_3.6.0.model.gz", "lee_fasttext_new.bin", "lee_fasttext.bin"],
)
def test_a_saved_model_is_never_loaded_and_the_message_says_how_to_save_it(file):
    with pytest.raises(InputError, match="save_word2vec_format"):
        read_vectors(datapath(file), name="model")


def test_a_table_too_large_to_hold_is_refused_with_a_limit_that_fits(read, monkeypatch):
    with pytest.raises(InputError, match="limit to 250,000,000 words"):
        read(word2vec(count=10**9), limit=10**9)
    monkeypatch.setattr(rows, "MAX_NUMBERS", 60)
    with pytest.raises(InputError, match="limit to 15 words"):
        read(glove())


@pytest.mark.parametrize(
    ("content", "metadata", "said"),
    [
        (word2vec(3_000_000) + "x" * 300_000, None, "first 20 of its 3,000,000 words"),
        (binary(count=3_000_000) + bytes(99), None, "first 20 of its 3,000,000 words"),
        (glove() + "spoilt 1\n", None, "first 20 words"),
        (projector_vectors() + "1\n", projector_metadata() + "more\n" * 9, "first 20 words"),
    ],
    ids=["text", "binary", "GloVe", "Projector"],
)
def test_nothing_past_the_limit_is_read(read, content, metadata, said):
    space = read(content, metadata, limit=20)
    assert space.words == WORDS
    assert [said in note for note in space.notes] == [True]


@pytest.mark.parametrize("content", [word2vec(), glove() + "\n", binary(b"\n")], ids="tgb")
def test_a_file_that_ends_at_the_limit_is_whole(read, content):
    assert_is_the_space(read(content, limit=20))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no named pipes of this kind.")
def test_a_pipe_can_be_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=pipe.write_bytes, args=(gzip.compress(binary()),), daemon=True).start()
    assert_is_the_space(read_vectors(pipe, name="piped"))


def test_further_columns_become_label_sets_or_are_named_in_a_note(read):
    sizes = ["big"] * 10 + ["small"] * 7 + ["", "tiny", "tiny"]
    columns = {"Kind": KINDS, "count": range(20), "size": sizes, "id": range(20), "x": [""] * 20}
    space = read(projector_vectors(), projector_metadata(**columns))
    kind, size = space.label_sets.values()
    assert (kind.name, [kind.class_of(row) for row in range(20)]) == ("kind", KINDS)
    assert (size.classes, "such as “tiny”" in size.notes[0]) == (("big", "small"), True)
    assert space.counts.tolist() == list(range(20))
    assert [note.partition(":")[0] for note in space.notes] == ["The column “id” was not used"]


def test_metadata_for_a_file_with_words_is_matched_by_word(read):
    heading, *lines = projector_metadata(kind=KINDS).split("\n")[:-1]
    labels = read(word2vec(), "\n".join([heading, *lines[::-1]])).label_sets["kind"]
    assert [labels.class_of(row) for row in range(20)] == KINDS


def test_a_blank_word_in_the_metadata_shifts_nothing(read):
    space = read(projector_vectors(), with_line(projector_metadata(), 4, " "))
    assert space.words == WORDS[:3] + WORDS[4:]
    assert np.array_equal(space.vectors, np.delete(VECTORS, 3, axis=0))


def test_a_heading_over_a_lone_column_is_not_a_word(read):
    note = "The first line of “about” was read as a heading."
    assert_is_the_space(read(projector_vectors(), "Word\n" + projector_metadata()), notes=(note,))


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (projector_metadata() + "extra\n", "lists 21 words, but “file” has 20 vectors"),
        (projector_metadata()[4:], "lists 19 words"),
        (projector_metadata(kind=KINDS).replace("the\teven\n", ""), "19 words under its heading"),
        (with_line(projector_metadata(), 3, "a\tb"), "Line 3 .* has 2 cells"),
        ("\t".join("1" * 31), "right way round"),
        (bytes(50), "is not text"),
        ("\n", "is empty"),
    ],
    ids=lambda value: repr(value)[-20:],
)
def test_metadata_that_does_not_match_is_refused(read, metadata, message):
    with pytest.raises(InputError, match=message) as raised:
        read(projector_vectors(), metadata)
    assert raised.value.field == "metadata"


@pytest.mark.parametrize("format", ["word2vec", "projector", "csv"])
def test_what_wordlens_exports_comes_back_in(read, format):
    classes = ["-ing", "2"] * 10
    ours = read(projector_vectors(), projector_metadata(count=range(20), kind=classes))
    back = read(zipped(whole(space_files(ours, ours.label_sets["kind"], format))))
    assert_is_the_space(back)
    if format != "word2vec":
        assert [back.label_sets["class"].class_of(row) for row in range(20)] == classes
        assert back.counts.tolist() == list(range(20))


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("word2vec", ["New_York_", "a_b", "a_b_"]),
        ("projector", ["New York", "a_b", "a_b_"]),
        ("csv", ["New York", "a\tb", "a_b"]),
    ],
)
def test_a_word_with_a_separator_in_it_breaks_no_format(read, format, written):
    space = Space("odd", ["New York", "a\tb", "a\nb", *WORDS[3:]], VECTORS)
    assert_is_the_space(read(zipped(whole(space_files(space, None, format)))), written + WORDS[3:])


SOUND = [binary(), *(text.encode() for text, _ in TEXTS.values())]


@settings(deadline=None)
@given(
    content=st.sampled_from(SOUND),
    at=st.integers(0, 700),
    dropped=st.integers(0, 40),
    added=st.binary(max_size=3) | st.text(' \t\n\r",;.-e0', max_size=4).map(str.encode),
    metadata=st.sampled_from([None, projector_metadata(kind=KINDS)]),
)
def test_any_damage_gives_a_sound_space_or_a_message(read, content, at, dropped, added, metadata):
    with suppress(InputError):
        space = read(content[:at] + added + content[at + dropped :], metadata)
        assert len(set(space.words)) == len(space.vectors) >= 12
        assert np.isfinite(space.runs["real"].cosines(space.vectors[0])).all()
        assert "".join([*space.words, *space.notes]).encode()


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "glove.txt").write_text(glove(), "utf-8")
    assert_is_the_space(read_vectors("~/glove.txt", name="mine"))
