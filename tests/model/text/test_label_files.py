"""A `word,class` file, as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlens.model.errors import InputError, WordlensError
from wordlens.model.text.documents import decode
from wordlens.model.text.label_file import read_label_table
from wordlens.model.vectors.measures import chance

from ...fixtures.samples import LABEL_FILE, LABELS, designed_corpus, label_table


def lines(pattern):
    pairs = enumerate(LABELS.items())
    return "".join(pattern.format(word, label, n=at) + "\n" for at, (word, label) in pairs)


def classes(count, size=5):
    letters = "abcdefghijklmnopqrstuvwxyz"
    return "".join(f"{a}{b},class {a}\n" for a in letters[:count] for b in letters[:size])


FORMS = {
    "plain": LABEL_FILE,
    "semicolons": lines("{};{}"),
    "tabs": lines("{}\t{}"),
    "header": "Word,Class\n" + LABEL_FILE,
    "header in German": "Wort;Klasse\n" + lines("{};{}"),
    "title": "Animals, and places\n\nword,class\n" + LABEL_FILE,
    "title without header": "My labels\n" + LABEL_FILE,
    "blank rows": lines("{},{}\n\n,"),
    "upper case": LABEL_FILE.title(),
    "spaces": lines("  {} ,  {} "),
    "quoted": lines('"{}","{}"'),
    "empty columns": lines(",{},,{},"),
    "excel": "sep=;\r\nword;class;;\r\n" + lines("{};{};;\r"),
    "class first": "class,word\n" + lines("{1},{0}"),
    "class first without header": lines("{1},{0}"),
    "more columns": "n,word,count,class\n" + lines("{n},{},7,{}"),
    "repeated": LABEL_FILE * 2,
    "two files joined": ("word,class\n" + LABEL_FILE) * 2,
    "write.csv": '"","word","sentiment"\n' + lines('"{n}","{}","{}"'),
    "write.table": '"word"\t"class"\n' + lines('"{n}"\t"{}"\t"{}"'),
    "pandas": ",word,class\n" + lines("{n},{},{}"),
    "cells of several lines": "word,class,note\n" + lines('"{}\n",{},"one,\ntwo,\nthree"'),
    "nfd": unicodedata.normalize("NFD", LABEL_FILE),
}


@pytest.mark.parametrize("form", FORMS)
def test_one_label_set_however_it_is_written(form):
    assert label_table(FORMS[form]).table == LABELS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_one_label_set_however_excel_encodes_it(encoding):
    assert read_label_table(decode(FORMS["excel"].encode(encoding), "a.csv")).table == LABELS


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (FORMS["header in German"], "above line 2 was read as a heading"),
        (FORMS["class first without header"], "first column was read as the class"),
        (LABEL_FILE + "katze\nmaus,\n", "left out: 2, from line 13"),
        (LABEL_FILE + "katze,tier\nrom,ort\n", "2 of the 14 words in “things.csv” are not in"),
        (LABEL_FILE + "am,wo\nbeim,wo\n", "“wo” has too few of its words in this vocabulary: 2"),
        ("am,wo\nbeim,wo\n" + LABEL_FILE, "and each class needs 5. It was left out."),
    ],
    ids=["heading", "order", "short lines", "unknown words", "tiny class", "tiny class first"],
)
def test_whatever_is_guessed_or_left_out_is_noted(text, note):
    labels = label_table(text).for_corpus(designed_corpus())
    [only] = labels.notes
    assert note in only
    assert (labels.classes, labels.sizes.tolist()) == (("ort", "tier"), [6, 6])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines("{},tier"), "only one class, “tier”"),
        (lines("{},tier") + "am,wo\nbeim,wo\n", "class “wo” has too few words: 2, and .* 5"),
        (LABEL_FILE + "hund,ort\n", "“hund” is in two classes: “tier” and, on line 13, “ort”"),
        (LABEL_FILE + "Hund,ort\n", "“hund” is in two classes: “tier” and, on line 13, “ort”"),
        (lines("{},tier") + classes(1), "“class a” has too few of its words in this vocabulary: 0"),
        (LABEL_FILE + "a" + "\u0301" * 5000 + ",tier", "more than 30 accents"),
        (LABEL_FILE + '"der,tier', "mark .* on line 13 .* is not closed"),
        (LABEL_FILE + '",tier\nein,tier\n",ort\n', "mark .* on line 13 .* is not closed"),
        (lines("{},{},{n}"), "Line 1 has more than two cells"),
        (LABEL_FILE + '"der,tier\nein,tier\nam,ort\n', "quotation mark .* is not closed"),
        (lines("{}"), "no line with a word and its class"),
        ("word,class\n", "no line with a word and its class"),
        (classes(21), "21 classes, and the limit is 20"),
        (LABEL_FILE + f"am,{'x' * 41}", "line 13 is over 40 characters"),
        ("x" * 200_000, "cannot be read as a table"),
        ("x" * 5_000_001, "5,000,000 characters at most"),
    ],
    ids=lambda value: value[:24],
)
def test_a_file_that_cannot_be_used_says_why(text, message):
    with pytest.raises(InputError, match=message):
        label_table(text).for_corpus(designed_corpus())


def test_a_file_at_every_limit_is_taken():
    table = label_table(classes(20).replace("class a", "x" * 40)).table
    assert (len(table), len(set(table.values())), table["aa"]) == (100, 20, "x" * 40)


def test_a_label_set_has_its_own_chance_levels():
    labels = label_table(LABEL_FILE + "der,tier\nein,tier\njener,tier\n").for_corpus(
        designed_corpus()
    )
    assert (labels.classes, labels.sizes.tolist()) == (("tier", "ort"), [9, 6])
    assert chance(labels).probe == 0.6
    assert chance(labels).neighbours == pytest.approx((9 * 8 + 6 * 5) / (15 * 14))


def test_word_classes_get_their_usual_names():
    table = label_table(LABEL_FILE.replace("tier", "Noun").replace("ort", "verb")).table
    assert (table["hund"], table["wald"]) == ("NOUN", "VERB")


@pytest.mark.parametrize(
    ("file", "name"),
    [("My Things.CSV", "my-things"), ("..\\..\\ζώα.txt", "ζώα"), ("../!", "labels")],
)
def test_the_name_comes_from_the_file_and_is_never_a_path(file, name):
    assert label_table(name=file).name == name


@given(
    st.lists(st.text("abäλж", min_size=1, max_size=6), min_size=15, max_size=25, unique=True),
    st.lists(st.sampled_from(["x", "a, b", 'c "d"', "e;f", "=1"]), min_size=2, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_what_a_csv_writer_writes_is_read_back(words, names, separator, quoting, has_header):
    names = [f"{name} {at}" for at, name in enumerate(names)]
    table = {word: names[at % len(names)] for at, word in enumerate(words)}
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([("word", "class")] * has_header + list(table.items()))
    assert label_table(text.getvalue()).table == table


@pytest.mark.parametrize("separator", ";\t")
def test_every_class_may_hold_a_comma(separator):
    text = LABEL_FILE.replace(",", separator).replace("\n", ", wild\n")
    assert label_table(text).table["hund"] == "tier, wild"


PIECES = [*',;\t"\n\r\0', "word", "class", "hund", *FORMS.values()]


@given(st.lists(st.text(max_size=5) | st.sampled_from(PIECES)), st.text())
def test_any_text_gives_a_label_set_that_can_be_measured_or_a_message(pieces, name):
    with suppress(WordlensError):
        labels = label_table("".join(pieces), name).for_corpus(designed_corpus())
        assert len(labels.classes) >= 2
        assert labels.sizes.min() >= 5


def test_an_entry_that_is_more_than_a_word_labels_no_word_inside_it():
    text = LABEL_FILE + "der+,tier\n2-ein,tier\nam ende,ort\n:am,ort\n“Beim.”,ort\n"
    labels, corpus = label_table(text).for_corpus(designed_corpus()), designed_corpus()
    assert {corpus.vocabulary[row] for row in labels.measured} == {*LABELS, "beim"}
    assert "4 of the 17 words" in labels.notes[0]
    assert "not single words were among those left out: 4, such as “der+”" in labels.notes[1]


def test_a_clash_outside_the_vocabulary_is_only_noted():
    labels = label_table(LABEL_FILE + "rom,ort\nrom,tier\n").for_corpus(designed_corpus())
    assert len(labels.measured) == len(LABELS)
    assert "in two classes were among those left out: 1, such as “rom”" in labels.notes[1]


@pytest.mark.parametrize("quotes", ['"', '" "', '"s 5"', '"s'])
@pytest.mark.parametrize("long_rows", [0, 2000])
def test_a_list_with_tabs_may_have_quotation_marks_as_words(quotes, long_rows):
    # With the long rows, an open quotation mark swallows more than the csv module lets a cell hold.
    long_row = f"{'a' * (csv.field_size_limit() // 2000)}\ttier\n"
    rows = FORMS["tabs"] + long_row * long_rows
    text = rows.join(f"{word}\ttier\n" for word in [*quotes.split(), "hund"])
    table = label_table(text)
    assert list(table.written or table.table) == list(dict.fromkeys(re.findall(".+(?=\t)", text)))


@pytest.mark.parametrize("encoding", ["windows-1251", "koi8-r"])
def test_a_guessed_encoding_is_named_and_can_be_overruled(encoding):
    groups = {"зверь": "собака кошка лошадь корова волк", "место": "город дом река поле улица"}
    table = {word: name for name, words in groups.items() for word in words.split()}
    data = "".join(f"{word},{name}\n" for word, name in table.items()).encode(encoding)
    guessed, named = (read_label_table(decode(data, "a.csv", asked)) for asked in (None, encoding))
    assert guessed.table == named.table == table
    assert encoding in guessed.notes[0].lower()
    assert not named.notes
