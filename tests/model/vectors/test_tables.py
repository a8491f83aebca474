"""Tables and arrays of vectors, as pandas, R, NumPy and spreadsheets save them."""

import gzip
import io
import json

import numpy as np
import pytest

from wordlens.model.api import preview_vectors, read_vectors
from wordlens.model.errors import InputError
from wordlens.model.vectors.export import space_files, whole
from wordlens.model.vectors.space import Space

WORDS = "cow axe cake spade pig bread saw hen rice drill goat soup file duck pie rake".split()  # noqa: SIM905
VECTORS = np.random.default_rng(1).normal(size=(len(WORDS), 4)).round(4)
WHOLE = np.random.default_rng(1).integers(-128, 128, VECTORS.shape)
LIST = "\n".join(WORDS)


def lines(heading, row, separator=",", vectors=VECTORS, words=WORDS):
    """In `row`, v is the vector, w the word, i and n count from 0 and 1, and k is a cluster."""
    text = [heading] if heading else []
    for at, (word, vector) in enumerate(zip(words, vectors, strict=True)):
        numbers = separator.join(map(str, vector.tolist()))
        text.append(row.format(v=numbers, w=word, i=at, n=at + 1, k=at % 3, mixed=at * 7 % 37))
    return "\n".join(text) + "\n"


def in_cells(write):
    rows = (f'{word},"{write(vector)}"\n' for word, vector in zip(WORDS, VECTORS, strict=True))
    return "text,embedding\n" + "".join(rows)


def saved(array, save=np.save, **others):
    save(content := io.BytesIO(), array, **others)
    return content.getvalue()


def assert_is_right(space, notes=(), vectors=VECTORS):
    assert space.words == WORDS
    np.testing.assert_allclose(space.vectors, vectors, atol=2e-3)
    assert len(space.notes) == len(notes), space.notes
    assert [part in note for part, note in zip(notes, space.notes, strict=True)] == [True] * len(
        notes
    )


ROW_NUMBERS = "Column 1 of “file” was left out of the vector"
TABLES = {
    "a heading of digits": (lines("text,0,1,2,3", "{w},{v}"),),
    "the same in German": (lines("Wort,0,1,2,3", "{w},{v}"), "Line 1 was read as a heading"),
    "pandas's concat": (lines(",0,0,1,2,3", "{i},{w},{v}"), ROW_NUMBERS),
    "the word last": (lines("0,1,2,3,word", "{v},{w}"),),
    "the word last, with no heading": (lines("", "{v} {w}", " "),),
    "row numbers and words": (lines("", "{n}\t{w}\t{v}", "\t"), ROW_NUMBERS),
    "an id and a count first": (
        lines("id,count,name,a,b,c,d", "{n},{i},{w},{v}"),
        "“id”",
        "how common",
    ),
    "a cluster": (lines("word,x,y,z,w,cluster", "{w},{v},{k}"), "label set “cluster”"),
    "a cluster of any name": (lines("word,x,y,z,w,km", "{w},{v},{k}.0"), "label set “km”"),
    "a cluster numbered like the rest": (lines(",0,1,2,3,4", "{w},{v},{k}"), "The column “4”"),
    "a cluster with no heading": (lines("", "{w} {k} {v}", " "), "Column 2 of “file” was left"),
    "write.table": (lines('"V1" "V2" "V3" "V4"', '"{w}" {v}', " "),),
    "write.table with no heading": (lines("", '"{w}" {v}', " "),),
    "write.table with no quotes": (lines("V1 V2 V3 V4", "{w} {v}", " "),),
    "write.table of a data frame": (
        lines('"word"\t"X1"\t"X2"\t"X3"\t"X4"', '"{n}"\t"{w}"\t{v}', "\t"),
        ROW_NUMBERS,
    ),
    "write.csv2": (lines('"";"V1";"V2";"V3";"V4"', '"{w}";{v}', ";").replace(".", ","),),
    "a title": (lines("My vectors;;;;\nword;d0;d1;d2;d3", "{w};{v}", ";"), "title: “My vectors”"),
    "a title and no heading": (lines("My vectors", "{w} {v}", " "), "title: “My vectors”"),
    "a number in a title": (lines("Rate,0.025\nword,a,b,c,d", "{w},{v}"), "title: “Rate,0.025”"),
    "units": (lines("id,word,a,b,c,d\n-,-,m,m,m,m", "{n},{w},{v}"), "Line 2", "“id”"),
    "a title over lists": ("Made today\n" + in_cells(np.ndarray.tolist), "title: “Made today”"),
    "a list before its word": (lines("embedding,word", '"[{v}]",{w}', ", "),),
    "a space, then commas": (lines("", "{w} {v}"),),
    "totals": (lines("", "{w},{v}") + f"Total,{','.join(map(str, VECTORS.sum(0)))}", "the sum"),
    "more numbers beside the vector than in it": (
        lines("word,p,q,r,s,d0,d1,d2,d3", "{w},.1,.2,.3,.4,{v}"),
        *(f"“{name}” was left out" for name in "pqrs"),
    ),
    "empty columns": (lines(",word,a,b,c,d,,", ",{w},{v},,"),),
    "a list": (in_cells(np.ndarray.tolist),),
    "JSON": (in_cells(lambda row: json.dumps(row.tolist(), separators=",:")),),
    "a list of NumPy's floats": (in_cells(list),),
    "an array over several lines": (in_cells(lambda row: np.array2string(row, 20)),),
    "an array's repr": (in_cells(lambda row: repr(row.astype(np.float32))),),
    "numbers with spaces": (in_cells(lambda row: " ".join(map(str, row))),),
    "an .npz with its words": (saved(WORDS, np.savez, vectors=VECTORS),),
}
WITHOUT_WORDS = {
    "pandas's default": (lines(",0,1,2,3", "{i},{v}"), ROW_NUMBERS),
    "an index with no heading": (lines("", "{i}\t{v}", "\t"), ROW_NUMBERS),
    "a sorted table": (lines("", "{mixed},{v}"), ROW_NUMBERS, "not by those numbers"),
    "write.csv": (lines('"","V1","V2","V3","V4"', '"{n}",{v}'), ROW_NUMBERS),
    "savetxt": (saved(VECTORS, np.savetxt, header="x y z w"),),
    "savetxt with a remark": (saved(VECTORS, np.savetxt, header="16 4"), "title: “# 16 4”"),
    **{kind: (saved(VECTORS.astype(kind)),) for kind in ("f2", "f4", "f8", ">f4")},
    "Fortran order": (saved(np.asfortranarray(VECTORS)),),
    "an array with row numbers": (saved(np.c_[np.arange(16), VECTORS]), ROW_NUMBERS),
    "an .npz": (saved(VECTORS, np.savez_compressed),),
    "a gzipped array": (gzip.compress(saved(VECTORS)),),
}
LISTS = {
    "a Series": lines(",0", "{i},{w}"),
    "a Series with no index": lines("0", "{w}"),
    "an index and no heading": lines("", "{i}\t{w}"),
    "write.table": lines('"x"', '"{n}" "{w}"'),
    "GloVe's vocabulary": lines("", "{w} {mixed}"),
    "a German heading": lines("Art;Wort", "{k};{w}"),
    "a title, and empty rows": lines("sep=;\nMy words;\n;\nkind;word", "{k};{w}") + ";\n",
    "spaces after the commas": lines("Wort, Art", "{w}, {k}"),
    "an array": saved(WORDS),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_gives_its_words_and_only_its_dimensions(read, kind):
    content, *notes = TABLES[kind]
    assert_is_right(read(content), notes)


@pytest.mark.parametrize("kind", WITHOUT_WORDS)
def test_numbers_alone_take_their_words_from_the_metadata(read, kind):
    content, *notes = WITHOUT_WORDS[kind]
    assert_is_right(read(content, LIST), notes)


@pytest.mark.parametrize("kind", LISTS)
def test_the_words_are_found_however_they_are_listed(read, kind):
    assert read(saved(VECTORS), LISTS[kind]).words == WORDS


@pytest.mark.parametrize("phrase", ["{w}, France", "Chapter {n}"])
def test_a_list_of_phrases_is_not_cut_into_columns(read, phrase):
    assert read(saved(VECTORS), listed := lines("", phrase)).words == listed.splitlines()


def test_a_cluster_labels_the_words(read):
    labels = read(TABLES["a cluster of any name"][0]).label_sets["km"]
    assert [labels.class_of(row) for row in range(16)] == [str(row % 3) for row in range(16)]


def test_a_column_is_judged_by_all_its_rows(read):
    words = [f"w{at}" for at in range(300)]
    vectors = np.random.default_rng(0).normal(size=(300, 4))
    vectors[:250, 2], vectors[:, 3] = 1, np.arange(300) // 200  # a sparse dimension, then a cluster
    space = read(lines("", "{w},{v}", vectors=vectors, words=words))
    assert np.array_equal(space.vectors, vectors[:, :3].astype(np.float32))


@pytest.mark.parametrize(
    ("heading", "row", "notes"),
    [
        ("", "{w},{v}", ["includes columns 2 to 5, where every number is whole"]),
        ("", "{n},{v}", [ROW_NUMBERS, "includes columns 2 to 5"]),
        ("word,a,b,c,d,cluster", "{w},{v},{k}", ["label set “cluster”", "“a” to “d”"]),
        ("word,d0,d1,d2,d3", "{w},{v}", []),
        ("word,1990,2000,2010,2020", "{w},{v}", ["Line 1 was read as a heading", "“1990” to"]),
    ],
)
def test_vectors_of_whole_numbers_are_kept(read, heading, row, notes):
    space = read(lines(heading, row, vectors=WHOLE), None if "{w}" in row else LIST)
    assert_is_right(space, notes, WHOLE)


def test_a_first_row_that_counts_up_is_no_second_heading(read):
    vectors = np.r_[[[1, 2, 3, 4]], WHOLE[1:]]
    space = read(lines("word,count,class,d0,d1,d2,d3", "{w},,,{v}", vectors=vectors))
    assert_is_right(space, vectors=vectors)


def test_a_whole_column_among_fractions_is_a_dimension_unless_headed_as_a_cluster(read):
    vectors = np.insert(VECTORS, 2, np.arange(16) % 2, axis=1)
    assert_is_right(read(lines("", "{w} {v}", " ", vectors)), ["includes column 4"], vectors)
    assert_is_right(read(lines("word,a,b,cluster,c,d", "{w},{v}", ",", vectors)), ["“cluster”"])


@pytest.mark.parametrize("format", ["projector", "csv"])
def test_an_export_comes_back_with_its_whole_column_and_its_commas(read, format):
    ours = Space("ours", [f"{word},x" for word in WORDS], np.c_[VECTORS, np.arange(16) % 3])
    back = read(*whole(space_files(ours, None, format)).values())
    assert (back.words, back.dimensions, back.notes) == (ours.words, 5, ())


TWO_WIDE = {
    "pandas with tabs": (lines("\t0\t1", "{w}\t{v}", "\t", VECTORS[:, :2]), VECTORS[:, :2]),
    "three decimals": (lines("", "{w};1,25{k};2,500"), [[1.25, 2.5]] * 16),
}


@pytest.mark.parametrize("kind", TWO_WIDE)
def test_two_dimensions_are_enough(read, kind):
    content, vectors = TWO_WIDE[kind]
    np.testing.assert_allclose(read(content).vectors, vectors, atol=3e-3)


def test_a_first_vector_of_0_1_2_is_no_heading(read):
    vectors = np.r_[[[0, 1, 2]], WHOLE[1:, :3]]
    assert read(lines("", "{w} {v}", " ", vectors)).words == WORDS


def test_a_last_row_is_a_total_only_if_it_is_one_in_every_column(read):
    vectors = np.c_[np.zeros((16, 16), int), np.eye(16, dtype=int)]
    vectors[[3, 15], 0] = 1
    assert read(lines("", "{w},{v}", vectors=vectors)).words == WORDS


def test_words_that_are_numbers_are_preferred_to_a_column_of_classes(read):
    space = read(saved(VECTORS), lines("year\tkind", "19{n}\tclass {k}"))
    assert space.words[:2] == ["191", "192"]


def test_a_backslash_before_a_quotation_mark_survives_pandas(read):
    content = lines("\t0\t1\t2\t3", "{w}\t{v}", "\t", words=['"a\\""b"', *WORDS[1:]])
    assert read(content).words[0] == 'a\\"b'


def test_a_heading_keeps_a_whole_column_in_the_vector(read):
    space = read(lines("word,d0,d1,d2,d3,d4", "{w},{v},{k}"))
    assert_is_right(space, vectors=np.c_[VECTORS, np.arange(16) % 3])


@pytest.mark.parametrize("missing", [",,,", "NA,NA,NA,NA"])
def test_a_word_with_no_vector_is_left_out(read, missing):
    space = read(lines("word,a,b,c,d", "{w},{v}") + f"lost,{missing}\n")
    assert_is_right(space, ["missing (nan), infinite or over a trillion: line 18, “lost”"])


@pytest.mark.parametrize("order", "CF")
def test_an_array_is_read_up_to_the_limit(read, order):
    space = read(saved(VECTORS.copy(order)), LIST, limit=13)
    assert np.array_equal(space.vectors, VECTORS[:13].astype(np.float32))
    assert "first 13 of its 16 words" in space.notes[0]


class Loud:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded.",)


REFUSED = {
    "row numbers for words": (
        lines(",0,1,2,3", "{i},{v}"),
        None,
        "Column 1 looks like row numbers",
    ),
    "the same with no heading": (lines("", "{i}\t{v}", "\t"), None, "Column 1 looks like row"),
    "an array with no words": (saved(VECTORS), None, "numbers but no words"),
    "objects": (saved(np.array([Loud()])), LIST, "stored as a pickle"),
    "objects in an .npz": (saved(np.array([Loud()]), np.savez), LIST, "stored as a pickle"),
    "objects for words": (saved(VECTORS), saved(np.array([Loud()])), "stored as a pickle"),
    "a pickle": (np.array([Loud()]).dumps(), LIST, "Python pickle"),
    "three axes": (saved(VECTORS[None]), LIST, r"shape \(1, 16, 4\)"),
    "complex numbers": (saved(VECTORS * 1j), LIST, "real numbers"),
    "damaged words": (saved(VECTORS), saved(WORDS)[:-1] + b"\x7f", "damaged"),
    "a word in each column": (("0.5," * 20_001 + "\n") * 4, LIST, "over 20,000 columns"),
    "many columns of text": (lines("", "{w},{v}" + ",x" * 30), None, "31 columns besides"),
    "a cut array": (saved(VECTORS)[:-9], LIST, "cut short"),
    "a shortened array": (in_cells(lambda row: np.resize(row, 1001)), None, "Line 2 .* .tolist"),
    "a short row": (lines("word,a,b,c,d,id", "{w},{v},{n}") + "x,.1,.2,.3,7\n", None, "3 of the 4"),
    "a short first row": ("x .1 .2\n" + lines("", "{w} {v}", " "), None, "Line 1 .* 2 of the 4"),
    "two separators": (lines("", "{w},{v}", ";"), None, "does not hold word vectors"),
    "thousands": (lines("", "{w}\t{v}\t1,00{k}", "\t", WHOLE), None, "“1,000” where a number"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_table_that_cannot_be_used_says_why(read, case):
    content, metadata, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read(content, metadata)


RUSSIAN = (
    "кошка собака лошадь корова хлеб молоко топор пила дом город река море лес поле окно дверь"
)


@pytest.mark.parametrize(
    ("words", "encoding", "title"),
    [([*WORDS[1:], "café"], "cp1252", "Windows-1252"), (RUSSIAN.split(), "cp1251", "Windows-1251")],
)
def test_a_tables_encoding_is_guessed_from_its_words(read, words, encoding, title):
    table = lines("word;d0;d1;d2;d3", "{w};{v}", ";", words=words).encode(encoding)
    for space in (read(table), read(saved(VECTORS), "\n".join(words).encode(encoding))):
        assert (space.words, f"read as {title}" in space.notes[0]) == (words, True)
        assert next(word for word in words if not word.isascii()) in space.notes[1]


def test_a_named_encoding_is_believed_and_glove_is_never_guessed_at(read):
    words = [*WORDS[1:], "žába"]
    glove = lines("", "{w} {v}", " ", words=words).encode("cp1250")
    assert read(glove).words == WORDS[1:]
    named = read(glove, encoding="cp1250")
    assert (named.words, named.notes) == (words, ())


def test_a_preview_gives_the_first_words_and_the_use_of_each_column(tmp_path):
    (file := tmp_path / "a.csv").write_text(lines(",word,x,y,z,w,km", "{i},{w},{v},{k}"))
    preview = preview_vectors(file)
    assert preview.finding == "Read 16 words, with 4 numbers for each."
    assert [row.word for row in preview.first_words] == WORDS[:5]
    assert preview.first_words[1].numbers == pytest.approx(VECTORS[1], abs=1e-3)
    assert {part.use: part.columns for part in preview.columns} == {
        "words": "the column “word”",
        "vector": "the columns “x” to “w”",
        "labels": "the column “km”",
        "left out": "column 1",
    }


def test_a_limit_never_shifts_the_words_by_a_line_that_may_be_a_heading(tmp_path):
    np.save(vectors := tmp_path / "a.npy", np.random.default_rng(0).normal(size=(30, 4)))
    words = ["text", *(f"w{number}" for number in range(29))]
    (metadata := tmp_path / "words.txt").write_text("\n".join(words))
    assert read_vectors(vectors, name="a", metadata=metadata).words == words
    with pytest.raises(InputError, match="“text”, may be a heading or the first word"):
        read_vectors(vectors, name="a", metadata=metadata, limit=20)
    metadata.write_text("\n".join(["word", *words]))
    assert read_vectors(vectors, name="a", metadata=metadata, limit=20).words == words[:20]
