"""What stands in a text as people find it, and is not its prose. The samples are model-written."""

import textwrap

import pytest

from wordlens.model.errors import InputError
from wordlens.model.text.documents import Document
from wordlens.model.text.sentences import LONGEST_SENTENCE, split_document
from wordlens.model.text.tokens import words_of
from wordlens.model.training.preparation import corpus_from_documents, preview_documents

from ...fixtures.samples import english_text

BOOK = "The boat left at dawn. Nobody saw it go.\n"
START = "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\n"
END = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"
SMALL_PRINT = f"{START}Lawyers wrote this part.\n{END}"
HEADER = "The Project Gutenberg Etext of A Boat\nPlease keep this file.\n\n"


def read(text):
    sentences, notes = split_document(Document("a.txt", text))
    kept = (" ".join(words) for words in map(words_of, sentences) if words)
    return " | ".join(kept), " ".join(notes)


@pytest.mark.parametrize(
    ("text", "words", "note"),
    [
        ("A beau-\ntiful, well-\nknown song.", "a beautiful well known song", "joined: 1 "),
        ("A beau- \r\n  tiful song.", "a beautiful song", "joined: 1 "),
        ("Ein Schmet-\nterling, ein Schmetterling.", "ein schmetterling ein schmetterling", ": 1 "),
        ("A beau\u00ad\ntiful song.", "a beautiful song", ""),
        (
            "My brother² and her brother[12].",
            "my brother and her brother",
            "marks were left out: 2",
        ),
        ("My brother2 and her brother.", "my brother and her brother", "ends of words"),
        ("See https://example.org/a?b=c, or ann@example.org.", "see or", "addresses"),
        ("It was <i>so</i>&nbsp;loud &amp; late.", "it was so loud late", "Tags such as"),
        ("01.03.24, 21:05 - Ann: Come home.", "come home", "words of times and senders"),
        ("[21:05] <ann> Come home.", "come home", "words of times and senders"),
        ("İstanbul, ISPARTA ve istanbul ılık.", "istanbul ısparta ve istanbul ılık", "Turkish"),
        ("دریا بہتا ہے۔ رات ہو گئی۔", "دریا بہتا ہے | رات ہو گئی", "at full stops"),
        ("Գետը հոսում է։ Գիշեր է։", "գետը հոսում է | գիշեր է", "at full stops"),
        ("ወንዙ፡ይፈሳል።ሌሊት፡ነው።", "ወንዙ ይፈሳል | ሌሊት ነው", "at full stops"),
        ("我们 今天 去 学校。 他 很 高兴。", "我们 今天 去 学校 | 他 很 高兴", "at full stops"),
        ("He wrote 我们今天去学校 on the board.", "he wrote on the board", "no spaces"),
    ],
    ids=lambda text: text[:12],
)
def test_only_the_prose_is_kept_and_the_rest_is_noted(text, words, note):
    found, notes = read(text)
    assert found == words
    assert note in notes


def test_wrapping_at_hyphens_changes_no_word():
    text = english_text(20_000)
    wrapped = textwrap.fill(text, 30)
    assert wrapped.count("-\n") > 20
    assert words_of(read(wrapped)[0]) == words_of(read(text)[0])


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}{SMALL_PRINT}\nThis etext was typed twice.\n\n{BOOK}",
        f"{HEADER}{SMALL_PRINT}{BOOK}\nEnd of Project Gutenberg Etext of A Boat\n",
        f"{BOOK}\nEnd of the Project Gutenberg Etext of A Boat\nMore on us.\n{SMALL_PRINT}",
        f"{BOOK}{SMALL_PRINT}",
    ],
    ids=["before", "before, with a last line", "after, with a last line", "after"],
)
def test_an_old_gutenberg_file_gives_the_book_alone(text):
    words, notes = read(text)
    assert words == read(BOOK)[0]
    assert "words of Project Gutenberg’s header and licence in “a.txt”" in notes


@pytest.mark.parametrize(
    "text",
    [
        "我们今天去学校，他很高兴。",
        "今日は学校へ行きます。彼はとても嬉しいです。",
        "วันนี้เราไปโรงเรียนด้วยกัน เขามีความสุขมากจริงๆ ",
    ],
    ids=["chinese", "japanese", "thai"],
)
def test_a_text_without_spaces_is_refused_as_that(text):
    with pytest.raises(InputError, match=r"“a\.txt” is written without spaces between its words"):
        read(text * 3000)


def test_the_sentence_limit_holds_without_any_space():
    sentences = read("a,b,c," * 20_000)[0].split(" | ")
    assert sum(len(sentence.split()) for sentence in sentences) == 60_000
    assert max(len(sentence.split()) for sentence in sentences) <= LONGEST_SENTENCE


def test_a_stack_of_accents_is_refused():
    with pytest.raises(InputError, match="more than 30 accents"):
        read(BOOK + "a" + "\u0301\u0316" * 100_000)


def test_stamps_of_an_unknown_form_bring_a_warning():
    preview = preview_documents([Document("a.txt", f"Ann — Today at 9:05\n{BOOK}" * 30)])
    assert "its stamps and names count as words" in preview.warnings[0]


def test_a_book_in_capitals_gets_about_the_same_word_classes(with_nltk_data):
    text = english_text(8000)
    usual, capitals = (
        corpus_from_documents([Document("a", spelt)]) for spelt in (text, text.upper())
    )
    classes = [
        (next(iter(tags)), next(iter(capitals.tags.universal[word])))
        for word, tags in usual.tags.universal.items()
    ]
    assert sum(one == other for one, other in classes) > 0.95 * len(classes) > 100
    assert "in capitals" in capitals.notes[-1]


def test_a_preview_shows_even_what_is_too_short_to_train_on():
    preview = preview_documents([Document("a.txt", BOOK * 9 + "The end.", "windows-1252")])
    assert (preview.words, preview.sentences, preview.vocabulary) == (83, 19, 9)
    assert preview.first_lines[:2] == ["The boat left at dawn.", "Nobody saw it go."]
    assert (preview.commonest[0].word, preview.commonest[0].count) == ("the", 10)
    assert preview.files[0].how == "plain text, in Windows-1252 (a guess)"
    assert preview.refusal.startswith("This text has 83 words")
