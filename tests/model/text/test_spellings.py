"""Words that can be written in more than one way."""

import pytest

from wordlens.model.text.corpus import count_words
from wordlens.model.text.tokens import normalise, places_of, words_of
from wordlens.model.text.user_input import find_word, read_sentence
from wordlens.model.text.word_list import WordList

LONG = "rindfleischetikettierungsüberwachungsaufgabenübertragungsgesetz"


@pytest.mark.parametrize("written", ["brother²", "brother¹²", "¹brother", "brother™"])
def test_a_raised_mark_is_no_part_of_its_word(written):
    assert words_of(normalise(written)) == ["brother"]


@pytest.mark.parametrize(
    ("typed", "word"),
    [("istanbul", "istanbul"), ("İSTANBUL", "istanbul"), ("Irmak", "ırmak"), (f"{LONG}.", LONG)],
)
def test_a_word_is_found_as_it_is_typed(typed, word):
    corpus = count_words("made", [f"İstanbul istanbul ırmak {LONG.title()}"], min_count=1)
    assert corpus.vocabulary[1:] == ["istanbul", "ırmak", LONG]
    assert corpus.vocabulary[find_word(typed, corpus.word_list)] == word
    assert read_sentence(typed, corpus, 96).ids == [corpus.index[word]]


def test_a_corpus_that_was_stored_with_the_stray_dot_still_finds_its_word():
    stored = "İstanbul".lower()
    assert find_word("istanbul", WordList(["<unknown>", stored], first=1)) == 1
    assert places_of(stored, "Güzel İstanbul.") == [(6, 14)]
