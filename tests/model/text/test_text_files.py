"""From a user's bytes to a corpus."""

import os
import textwrap
import unicodedata
from contextlib import suppress

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import PunktSentenceTokenizer

from wordlens.model.errors import InputError, WordlensError
from wordlens.model.storage.experiment_format import corpus_files, shipped_corpus
from wordlens.model.text import tagging
from wordlens.model.text.corpus import count_words
from wordlens.model.text.documents import Document, TextFile, check_size, decode
from wordlens.model.text.english import is_english
from wordlens.model.text.label_file import read_label_table
from wordlens.model.text.readers import read_documents, read_files
from wordlens.model.text.sentences import split_document
from wordlens.model.text.tokens import words_of
from wordlens.model.training.preparation import corpus_from_documents
from wordlens.model.training.request import check_files

from ...fixtures.samples import LABEL_FILE, designed_text, english_text

STORY = 'Mr. Grey didn\'t like the café. "It\'s _so_ loud!" Was Zoë there? "She was," he said.'
STORY_WORDS = [
    "mr grey didn t like the café",
    "it s so loud",
    "was zoë there",
    "she was he said",
]
CURLY = "Mr. Grey didn’t like the café. “It’s _so_ loud!” Was Zoë there? “She was,” he said."
WRAPPED = textwrap.fill(STORY, 14)
SAVED = {
    "utf-8": STORY.encode(),
    "bom": STORY.encode("utf-8-sig"),
    "utf-16": STORY.encode("utf-16"),
    "utf-16-be": f"\ufeff{STORY}".encode("utf-16-be"),
    "windows-1252": CURLY.encode("windows-1252"),
    "nfd": unicodedata.normalize("NFD", STORY).encode(),
    "curly": CURLY.encode(),
    "wrapped": WRAPPED.encode(),
    "crlf": WRAPPED.replace("\n", "\r\n").encode(),
    "cr": WRAPPED.replace("\n", "\r").encode(),
    "no-break spaces": STORY.replace(" ", "\u00a0").encode(),
}


def split(text):
    sentences, notes = split_document(Document("a.txt", text))
    return [" ".join(words_of(sentence)) for sentence in sentences], " ".join(notes)


@pytest.mark.parametrize("form", SAVED)
def test_one_text_however_it_is_saved(form):
    sentences, notes = split_document(decode(SAVED[form], "a.txt"))
    assert [" ".join(words_of(sentence)) for sentence in sentences] == STORY_WORDS
    assert ("was read as Windows-1252" in notes[0]) == (form == "windows-1252")


def test_any_guessed_encoding_is_stated():
    _, notes = split_document(Document("a.txt", STORY, "cp1251"))
    assert notes[0].startswith("“a.txt” was read as CP1251.")


def test_the_licences_of_several_gutenberg_books_are_left_out():
    book = (
        "The Project Gutenberg eBook of A Tale. Use it freely.\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK A\nTALE ***\n"
        f"{STORY}\n*** END OF THE PROJECT GUTENBERG EBOOK A TALE ***\nThe full licence follows.\n"
    )
    sentences, notes = split(book * 2)
    assert sentences == STORY_WORDS * 2
    assert "words of Project Gutenberg’s header and licence in “a.txt”" in notes


@pytest.mark.parametrize(
    ("text", "lengths", "note"),
    [
        ("one two three\n" * 100, [3] * 100, "at line ends"),
        ("One two three.\n" * 100, [3] * 100, "at full stops"),
        ("one two three " * 100, [20] * 15, "every 20 words"),
        ("„Es regnet.“ »Wo denn?« Hier. " * 30, [2, 2, 1] * 30, "at full stops"),
        ("नदी बहती है। " * 100, [3] * 100, "at full stops"),
        ("Go on. " * 20 + "word " * 400, [2] * 20 + [400], "at full stops"),
        ("Go on. " * 20 + "word " * 900, [2] * 20 + [400, 400, 100], "over 400 words were cut"),
    ],
    ids=["lines", "stops", "neither", "german", "hindi", "long", "too long"],
)
def test_the_sentence_split_is_sensible_and_stated(text, lengths, note):
    sentences, notes = split(text)
    assert [len(sentence.split()) for sentence in sentences] == lengths
    assert note in notes


def test_a_long_text_is_split_in_pieces_to_the_same_sentences(monkeypatch):
    text, lengths = english_text(8000), []
    whole = split(text)
    find_spans = PunktSentenceTokenizer.span_tokenize

    def watched(punkt, piece):
        lengths.append(len(piece))
        return find_spans(punkt, piece)

    monkeypatch.setattr(PunktSentenceTokenizer, "span_tokenize", watched)
    monkeypatch.setattr("wordlens.model.text.sentences.PIECE_CHARACTERS", 1500)
    assert split(text) == whole
    assert max(lengths) < 1550


def test_5000_words_are_enough_and_4999_are_not():
    words = designed_text().split()
    enough, short = ([TextFile("a.txt", " ".join(words[:n]).encode())] for n in (5000, 4999))

    def corpus_of(files):
        return corpus_from_documents(read_files(files))

    check_files(enough)
    assert len(corpus_of(enough).ids) == 5000
    for check in (check_files, corpus_of):
        with pytest.raises(InputError, match=r"has 4,999 words\. Training needs at least 5,000"):
            check(short)


def test_a_text_of_a_few_words_repeated_is_refused():
    with pytest.raises(InputError, match="Only 3 different words"):
        corpus_from_documents([Document("a.txt", "One two three. " * 2000)])


def test_50_mb_is_the_limit(tmp_path):
    check_size(50_000_000)
    with pytest.raises(InputError, match=r"50\.1 MB of text, and the limit is 50 MB"):
        check_size(50_000_001)
    for name in "ab":
        with (tmp_path / name).open("wb") as file:
            file.truncate(30_000_000)
    with pytest.raises(InputError, match=r"60\.0 MB of text"):
        read_documents(tmp_path / "a", tmp_path / "b")


def test_a_stream_without_a_size_is_read_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr("wordlens.model.text.documents.MAX_BYTES", 100)
    source, sink = os.pipe()
    os.write(sink, b"word " * 100)  # never closed, so reading it all would never end
    with pytest.raises(InputError, match="is over the limit"):
        read_documents(f"/dev/fd/{source}")
    os.close(source)
    os.close(sink)


def test_a_file_whose_name_is_not_text_can_be_stored(tmp_path):
    path = tmp_path / os.fsdecode(b"b\xe4r.txt")
    try:
        path.write_text(designed_text(), encoding="utf-8")
    except OSError:
        pytest.skip("This file system takes no such name.")
    stored = corpus_files(corpus_from_documents(read_documents(path)))
    assert "b\ufffdr.txt" in stored["corpus.json"].decode()


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_a_path_that_is_no_file_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read") as raised:
        read_documents(tmp_path / name)
    assert str(tmp_path) in str(raised.value)


PIECES = [*SAVED.values(), b"\xff\xfe", b"\x81", b"\n", b"*** START OF THE PROJECT GUTENBERG ***"]


@given(st.lists(st.binary(max_size=30) | st.sampled_from(PIECES) | st.text().map(str.encode)))
def test_any_bytes_give_a_corpus_that_can_be_stored_or_a_message(pieces):
    with suppress(WordlensError):
        sentences, notes = split_document(decode(b"".join(pieces), "a.txt"))
        corpus = count_words("a.txt", sentences, notes, min_count=1)
        assert corpus.starts[-1] == len(corpus.ids) == len(words_of(" ".join(sentences)))
        assert corpus.hash.encode() in corpus_files(corpus)["corpus.json"]


def test_without_the_tagger_labels_are_borrowed_and_say_so(monkeypatch):
    monkeypatch.setenv("WORDLENS_OFFLINE", "1")
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk, "download", lambda *_, **__: pytest.fail("It went online."))
    corpus = corpus_from_documents([Document("a.txt", english_text(6000) + " Wifi emoji." * 8)])

    known = len(corpus.index) - 2
    assert len(corpus.tags.universal) == known
    assert next(iter(corpus.tags.universal["emma"])) == "NOUN"
    assert corpus.notes[-1] == (
        "NLTK's tagger could not be had, so the labels come from the shipped corpora's tags, "
        f"which cover {known / (known + 2):.0%} of this vocabulary."
    )


def test_a_long_text_is_tagged_on_a_stated_sample(with_nltk_data, monkeypatch):
    monkeypatch.setattr(tagging, "MAX_TAGGED_WORDS", 40)
    tags = tagging.tag(count_words("made", ["She walked quickly home."] * 30), lambda share: None)
    assert tags.source == "NLTK's perceptron tagger, on one sentence in 3"
    assert (tags.universal["walked"], tags.penn["quickly"]) == ({"VERB": 10}, {"RB": 10})


def test_moby_dick_ships_with_its_tags():
    corpus = shipped_corpus("moby-dick")
    assert is_english(corpus)
    assert next(iter(corpus.tags.universal["whale"])) == "NOUN"


def test_a_notebook_is_not_shown_the_whole_of_a_file():
    labels = Document("things.csv", LABEL_FILE)
    assert repr(labels).startswith("Document(name='things.csv', encoding='utf-8',")
    assert (
        repr(read_label_table(labels)) == "LabelTable(name='things', file='things.csv', notes=())"
    )


@pytest.mark.parametrize("path", ["~/~draft.txt", "~draft.txt"])
def test_a_tilde_is_the_home_folder_or_part_of_a_name(tmp_path, monkeypatch, path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.txt").write_text(STORY, "utf-8")
    assert [(document.name, document.text) for document in read_documents(path)] == [
        ("~draft.txt", STORY)
    ]
