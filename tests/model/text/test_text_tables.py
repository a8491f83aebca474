"""However a table of texts was saved, each text keeps its own label."""

import json
import textwrap

import pytest

from wordlens.model.errors import InputError
from wordlens.model.text import table_rows, text_lists
from wordlens.model.text.documents import TextFile
from wordlens.model.text.keywords import keywords_of, marked, shuffled
from wordlens.model.text.text_reading import PASSAGE_WORDS, read_and_preview

from ...fixtures.samples import english_text
from ...fixtures.sentences import ROWS, TEXTS, TOPICS, delimited, json_lines, workbook

NUMBERED = [(at or "", *row) for at, row in enumerate(ROWS)]


def read(content, name="a.csv", column=None, read_as=None):
    data = content.encode() if isinstance(content, str) else content
    return read_and_preview(TextFile(name, data), column, read_as)[0]


def with_a_second_sheet(book):
    book.create_sheet("Notes", 0).append(["Exported on Monday"])


SAVED = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "excel.csv": f"sep=;\r\n{delimited(delimiter=';')};\r\n;\r\n".encode("cp1252"),
    "unicode-text.txt": delimited(delimiter="\t").encode("utf-16"),
    "unquoted.tsv": "".join(f"{text}\t{topic}\n" for text, topic in ROWS),
    "titled.csv": delimited([("Tickets, March",), (), *ROWS]),
    "headless.csv": delimited(ROWS[1:]),
    "german.csv": delimited([("Anfrage", "Thema"), *ROWS[1:]]),
    "survey.csv": delimited([("What went wrong for you today?", "Team"), *ROWS[1:]]),
    "pandas.csv": delimited(NUMBERED),
    "r.csv": delimited([ROWS[0], *NUMBERED[1:]]),
    "backslashes.csv": delimited(doublequote=False, escapechar="\\", quoting=1),
    "paged.csv": delimited([*ROWS[:5], ROWS[0], *ROWS[5:]]),
    "windows.csv": delimited(lineterminator="\r\r\n"),
    "wrapped.csv": delimited([ROWS[0], *((t.replace(" ", "\n", 2), c) for t, c in ROWS[1:])]),
    "records.jsonl": json_lines(),
    "list.json": json.dumps([{"text": t, "meta": {"topic": c}} for t, c in ROWS[1:]], indent=1),
    "pairs.jsonl": "".join(json.dumps(row) + "\n" for row in ROWS[1:]),
    "wrapped.json": json.dumps({"count": 12, "data": [{"text": t, "c": c} for t, c in ROWS[1:]]}),
    "pandas.json": json.dumps({"text": dict(enumerate(TEXTS)), "topic": dict(enumerate(TOPICS))}),
    "heading-like-a-label.csv": delimited([("text", "app"), *ROWS[1:]]),
    "years.csv": delimited([("text", 2024, "c"), *((t, 3, c) for t, c in ROWS[1:])]),
    "qualtrics.csv": delimited(
        [("Q1", "Q2"), ("Why?", "Team"), ('{"ImportId":"1"}',) * 2, *ROWS[1:]]
    ),
    "long-form.csv": delimited(
        [("question", "answer", "c"), *(("How did it go for you?", *r) for r in ROWS[1:])]
    ),
    "links.csv": delimited(
        [
            ("url", "title", "c"),
            *((f"http://x/{'a-' * 20}{at}", *r) for at, r in enumerate(ROWS[1:])),
        ]
    ),
    "pasted": delimited([("id", "title", "category"), *NUMBERED[1:]]),
    "column-b.xlsx": workbook(
        [(None, *row) for row in (("Survey",), ("Anfrage", "Topic"), *ROWS[1:])]
    ),
    "book.xlsx": workbook(),
    "two-sheets.xlsx": workbook([("Tickets",), (), *ROWS], with_a_second_sheet),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it(name):
    found = read(SAVED[name], name)
    assert (found.texts, [*found.columns.values()][-1]) == (TEXTS, TOPICS)


@pytest.mark.parametrize(
    ("heading", "name"), [("", "a.csv"), ("", "a.txt"), ("text\n", "a.txt"), ("Frage\n", "a.csv")]
)
def test_one_column_keeps_its_commas(heading, name):
    assert read(heading + "\n".join(TEXTS), name).texts == TEXTS


def test_rows_that_are_left_out_are_counted_and_shift_nothing():
    faulty = [("", "x"), (TEXTS[0], "y"), ("long, " * 30_000, "z"), ("---", "w")]
    found = read(delimited([*ROWS[:3], *faulty, ("\u200b", "v"), *ROWS[3:]]))
    assert (found.texts, found.columns) == (TEXTS, {"topic": TOPICS})
    assert found.notes == (
        "2 lines were left out because the text is blank. The first is line 4.",
        "One line was left out because the same text came earlier: line 5.",
        "One line was left out because the text is over 10,000 characters long: line 6.",
        "One line was left out because the text is only punctuation: line 7.",
    )


@pytest.mark.parametrize(
    "form", ["It costs {},000 pounds", "我有{}个问题,请帮我看看第{}个", "Yes, it is number {}"]
)
def test_commas_in_every_line_of_a_list_are_no_columns(form):
    lines = [form.format(at, at) for at in range(1, 20)]
    assert read("\n".join(lines)).texts == lines


def test_a_label_that_could_be_a_heading_is_not_taken_for_one():
    rows = [(text, "question" if at == 3 else "claim") for at, text in enumerate(TEXTS)]
    assert read(delimited(rows)).texts == TEXTS


def test_a_guess_at_the_heading_is_told_and_can_be_overruled():
    table = delimited([("Thanks",), *((text,) for text in TEXTS)])
    assert read(table).notes == ("Line 1 was read as the heading, which is a guess.",)
    assert read(table, read_as="table-without-heading").texts == ["Thanks", *TEXTS]


def test_one_paragraph_is_cut_into_sentences():
    assert read("It rained. We stayed in. Then we baked.", "a.txt").texts[1] == "We stayed in."


@pytest.mark.parametrize("mark", "\t,")
def test_two_stray_quotation_marks_do_not_join_the_rows_between_them(mark):
    rows = [ROWS[0], ('"It never closes', "a"), *ROWS[4:6], ('It is 5"', "b")]
    found = read("".join(f"{text}{mark}{topic}\n" for text, topic in rows))
    assert list(zip(found.texts, found.columns["topic"], strict=True)) == rows[1:]


def test_a_label_that_is_merged_down_its_rows_belongs_to_them_all():
    merged = workbook(change=lambda book: book.active.merge_cells("B2:B3"))
    assert read(merged, "a.xlsx").columns["topic"][:3] == ["billing", "billing", "app"]


@pytest.mark.parametrize("column", ["TOPIC", "2"])
def test_a_column_can_be_chosen(column):
    found = read(delimited(), column=column)
    assert (found.texts, found.columns) == (TOPICS[:3], {"text": TEXTS[:3]})


@pytest.mark.parametrize(("classes", "is_usable"), [(200, True), (201, False)])
def test_a_column_may_have_200_classes(classes, is_usable):
    found = read(delimited([ROWS[0], *((f"Text {at}", f"c{at % classes}") for at in range(500))]))
    assert text_lists.gives_classes(found.columns["topic"]) == is_usable == (not found.notes)


def test_spellings_of_one_class_are_joined():
    classes = text_lists.classes_in(["Food", "Food", "food.", "ｆｏｏｄ", "3", "3", "3.0"])
    assert set(classes.values()) == {"Food", "3"}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("text,topic\n" + "".join(f"{t},{c}\n" for t, c in ROWS[1:]), {}, "Line 2 .* has 3 cells"),
        (delimited(), {"column": "body"}, "Its columns are “text”, “topic”"),
        (delimited([ROWS[0], *(("", topic) for topic in TOPICS)]), {}, "the text is blank"),
        (json_lines() + "{oops", {"name": "a.jsonl"}, "Line 13 .* not valid JSON"),
        (workbook()[:500], {"name": "a.xlsx"}, "cannot be read as a workbook"),
        (b"\x89PNG....", {"name": "a.png"}, "an image"),
    ],
    ids=["unquoted", "no column", "empty column", "json", "cut short", "image"],
)
def test_what_cannot_be_read_says_why(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


@pytest.mark.parametrize("limited", [(text_lists, "MAX_TEXTS"), (table_rows, "MOST_ROWS")])
def test_too_many_texts_are_refused(monkeypatch, limited):
    monkeypatch.setattr(text_lists, "MAX_TEXTS", 11)
    monkeypatch.setattr(*limited, 11)
    with pytest.raises(InputError, match="may have at most 11 texts"):
        read(delimited())


@pytest.mark.parametrize("width", [70, 100_000])
def test_prose_is_cut_into_passages_of_whole_sentences(width):
    prose = english_text(1500)
    passages = read(textwrap.fill(prose, width, break_on_hyphens=False), "emma.txt").texts
    assert keywords_of(" ".join(passages)) == keywords_of(prose)
    assert 1500 / PASSAGE_WORDS / 1.5 < len(passages) < 1500 / 25
    assert all(passage[-1] in ".?!\"'" for passage in passages)


def test_shuffling_keeps_the_words_and_changes_their_order():
    for text in (*TEXTS, "a b"):
        assert shuffled(text) != text and sorted(shuffled(text).split()) == sorted(text.split())
    assert shuffled("no no") == "no no"


def test_shared_words_are_marked_as_they_were_written():
    pieces = marked("Don’t stop, DON'T!", ["don't"], read=14)
    assert [tuple(vars(piece).values()) for piece in pieces] == [
        ("Don’t", True, False),
        (" stop, ", False, False),
        ("DO", True, False),
        ("N'T", True, True),
        ("!", False, True),
    ]
