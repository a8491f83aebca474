"""Each format gives the prose that it holds, or says why it cannot."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlens.model.errors import InputError
from wordlens.model.text import packed
from wordlens.model.text.documents import TextFile, decode
from wordlens.model.text.readers import read_files
from wordlens.model.text.sentences import split_document
from wordlens.model.text.tokens import words_of

from ...fixtures import text_files
from ...fixtures.samples import designed_text
from ...fixtures.text_files import CZECH, FORMATS, RUSSIAN

PASSAGES = {
    "English": "It wasn’t far to the café, and the walk did them good. They talked all day. ",
    "French": "Le vieux pêcheur est descendu à la rivière avant l’aube. Sa sœur était déjà là. ",
    "German": "Der alte Fischer ging früh zum Fluss. Das Wasser war still und klar. ",
    "Italian": "Il vecchio pescatore scese al fiume prima del giorno, perché la città dormiva. ",
    "Czech": CZECH,
    "Russian": RUSSIAN,
}
PARAGRAPHS = designed_text(sentences=60, end=".\n").splitlines()
PROSE = [words_of(paragraph) for paragraph in PARAGRAPHS]
SAVED = {name: write(PARAGRAPHS) for name, write in FORMATS.items()}
LOCK = '<encryption><CipherReference URI="book/{}"/></encryption>'


def read(data, name="a.txt", encoding=None):
    [document] = read_files([TextFile(name, data, encoding)])
    sentences, notes = split_document(document)
    return [words for sentence in sentences if (words := words_of(sentence))], " ".join(notes)


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_prose(name):
    assert read(SAVED[name], name)[0] == PROSE


@pytest.mark.parametrize(
    "data",
    [
        text_files.epub(PARAGRAPHS, encryption=LOCK.format("font.otf")),
        b"<html>"
        + "".join(f"<p><b><i>{paragraph}" for paragraph in PARAGRAPHS).encode()
        + b"<span>" * 5000,
    ],
    ids=["an EPUB with locked fonts", "unclosed tags"],
)
def test_an_untidy_file_gives_the_same_prose(data):
    assert read(data)[0] == PROSE


@pytest.mark.parametrize(
    ("name", "clean", "saved"),
    [
        ("a.md", "\n", "\r"),
        ("a.md", "\n", "  \n"),
        ("chat.txt", " ", "\u00a0"),
        ("chat.txt", "Der", "\x1b[1;32mDer\x1b[0m"),
    ],
)
def test_what_is_left_out_is_found_however_the_file_was_saved(name, clean, saved):
    assert read(SAVED[name].replace(clean.encode(), saved.encode()), name)[0] == PROSE


def test_rolling_captions_give_each_line_once():
    cue = "00:01.000 --> 00:02.000\n{}\n{}\n\n"
    timed = [paragraph.replace(" ", "<00:00:01.500><c> </c>") for paragraph in PARAGRAPHS]
    text = "WEBVTT\n\n" + "".join(map(cue.format, [" ", *PARAGRAPHS], timed))
    assert read(text.encode())[0] == PROSE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (text_files.epub(PARAGRAPHS, encryption=LOCK.format("a.xhtml")), "copy-protected"),
        (text_files.zipped({"xl/workbook.xml": ""}), "not a Word file or an EPUB"),
        (SAVED["a.docx"][:-300], "zip file that is cut short or damaged"),
        (b"<!doctype html><script>draw()</script>", "a web page, and holds no prose"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_gives_no_prose_names_the_cause(data, cause):
    with pytest.raises(InputError, match=f"“a.txt” .*{cause}"):
        read(data)


@pytest.mark.parametrize("name", ["a.epub", "a.docx"])
def test_what_unpacks_to_too_much_is_refused(monkeypatch, name):
    monkeypatch.setattr(packed, "MAX_UNPACKED", 2000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(SAVED[name])


@settings(max_examples=60, deadline=None)
@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.binary(max_size=9))
def test_a_file_damaged_anywhere_gives_prose_or_a_message(name, share, junk):
    at = int(len(data := SAVED[name]) * share)
    with suppress(InputError):
        assert read(data[:at] + junk + data[at + 5 :], name)[0]


@pytest.mark.parametrize(
    ("text", "encoding", "title"),
    [
        (RUSSIAN, "windows-1251", "Windows-1251"),
        (RUSSIAN, "koi8-r", "KOI8-R"),
        (CZECH, "windows-1250", "Windows-1250"),
    ],
    ids=["windows-1251", "koi8-r", "windows-1250"],
)
def test_an_older_encoding_gives_the_right_letters_and_is_named(text, encoding, title):
    sentences, notes = read(text.encode(encoding))
    assert sentences == read(text.encode())[0]
    assert f"was read as {title}. That is a guess" in notes


def test_a_person_can_name_the_encoding():
    sentences, notes = read(RUSSIAN.encode("cp866"), encoding="IBM866")
    assert (sentences, "guess" in notes) == (read(RUSSIAN.encode())[0], False)
    with pytest.raises(InputError, match="“rot13” is not one of the encodings: utf-8, "):
        read(b"text", encoding="rot13")


@pytest.mark.parametrize("stray", [b"\x92", b"\x81", b"\xe9"])
@pytest.mark.parametrize("language", PASSAGES)
def test_one_stray_byte_stops_the_work_until_an_encoding_is_named(language, stray):
    text = PASSAGES[language].encode() * 5
    with pytest.raises(InputError, match=r"try utf-8 first, .* stray byte .* windows-1251 "):
        read(text + stray + b" " + text)
    sentences, notes = read(text + stray + b" " + text, encoding="utf-8")
    assert sentences == read(text * 2)[0]
    assert "could not be read were left out: 1 in" in notes


@pytest.mark.parametrize("named", [None, "latin-1"])
def test_a_page_that_declares_latin_1_is_read_as_browsers_read_it(named):
    page = '<html><meta charset="iso-8859-1"><p>Ma sœur a “bon” cœur.'.encode("windows-1252")
    assert read(page, encoding=named)[0] == [["ma", "sœur", "a", "bon", "cœur"]]


def test_a_page_may_declare_an_encoding_that_is_not_offered():
    page = f'<html><meta charset="ibm852"><p>{CZECH}'.encode("cp852")
    assert read(page)[0] == read(CZECH.encode())[0]


def test_utf_16_without_its_mark_is_refused_until_it_is_named():
    data = ("नदी बहती है। " * 50).encode("utf-16-le")
    with pytest.raises(InputError):
        read(data)
    assert read(data, encoding="utf-16-le")[0][0] == ["नदी", "बहती", "है"]


def test_an_accent_far_into_a_file_is_still_seen():
    text = "It was a plain and quiet day. " * 10_000 + "We met at the café."
    assert (
        decode(text.encode(), "a.txt").text == decode(text.encode("cp1252"), "a.txt").text == text
    )


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_few_null_bytes_are_passed_over(name):
    assert read(SAVED[name].replace(b"Der ", b"D\0er \0", 3), name)[0] == PROSE


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ",Food\r\n"])
def test_one_accent_in_a_list_of_words_is_enough(line_end):
    text = line_end.join(["Cow", "Axe", "Cake", "Spade", "Fox", "Sheep", "Café", "Pear", "Hammer"])
    assert decode(text.encode("windows-1252"), "a.csv").text == text
