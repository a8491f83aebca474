"""Words, their counts and the control's shuffle."""

import itertools
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import WordPunctTokenizer

from wordlens.model.text.corpus import UNKNOWN, count_words
from wordlens.model.text.tokens import normalise, places_of, tokenise, words_of

prose = st.text("abcXYZéÜßλόΣς 12\n\t.,!?-'’“”_", max_size=60)
lengths = st.lists(st.integers(0, 12), min_size=1, max_size=8)
seeds = st.integers(0, 2**32 - 1)


def distinct_words():
    return map("".join, itertools.product("abcdefghijklmnopqrstu", repeat=3))


def corpus_of(lengths):
    """Every word is different, so word i has the id i + 1."""
    words = distinct_words()
    sentences = [" ".join(itertools.islice(words, length)) for length in lengths]
    return count_words("made", sentences, min_count=1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t", ["don", "t"]),
        ("_very_ well-known", ["very", "well", "known"]),
        ("3 cats, 2nd!", ["cats"]),
        ("Größe ΟΔΌΣ", ["größe", "οδός"]),
        ("नदी किनारे", ["नदी", "किनारे"]),
        ("ﬁne hap\u00adpy", ["fine", "happy"]),
        ("I \u2764\ufe0fyou", ["i", "you"]),
    ],
)
def test_words(text, words):
    assert words_of(normalise(text)) == words


@given(st.text())
def test_tokens_lose_nothing_but_space(text):
    assert "".join("".join(tokenise(text)).split()) == "".join(text.split())


@given(prose)
def test_tokens_are_those_of_nltks_reader(text):
    assert tokenise(text) == WordPunctTokenizer().tokenize(text)


@given(prose)
def test_text_that_looks_the_same_gives_the_same_words(text):
    other = unicodedata.normalize("NFD", text).replace("'", "’").replace("\n", "\r\n")
    assert words_of(normalise(other)) == words_of(normalise(text))


@given(st.text() | prose)
def test_every_word_can_be_typed_again_and_found_in_its_line(text):
    line = normalise(text)
    for word, times in Counter(words_of(line)).items():
        assert words_of(word) == [word]
        assert [line[start:end].lower() for start, end in places_of(word, line)] == [word] * times


def test_a_word_seen_under_eight_times_is_unknown():
    corpus = count_words("made", ["Rare often"] * 7 + ["often, most!"] + ["most"] * 8)
    assert corpus.vocabulary == [UNKNOWN, "most", "often"]
    assert corpus.counts.tolist() == [7, 9, 8]
    assert corpus.sentences_with(2).tolist() == list(range(8))


@pytest.mark.parametrize(("words", "unknown"), [(7999, 0), (9000, 1001)])
def test_the_vocabulary_is_capped_and_says_so(words, unknown):
    corpus = corpus_of([words])
    assert (len(corpus.vocabulary), corpus.counts[0]) == (8000, unknown)
    assert ("capped at 8,000, so 1,001 more" in " ".join(corpus.notes)) == bool(unknown)


def test_the_hash_sees_words_and_sentence_breaks_only():
    def hash_of(*sentences):
        return count_words("made", sentences, min_count=1).hash

    assert hash_of("a b", "c") == hash_of("A, b!", "C")
    assert len({hash_of("a b", "c"), hash_of("a", "b c"), hash_of("b a", "c")}) == 3


@given(lengths, seeds, st.none() | st.integers(1, 5))
def test_a_word_never_leaves_its_sentence_or_its_window(lengths, seed, window):
    corpus = corpus_of(lengths)
    shuffled = corpus.shuffled(seed, window)
    assert np.array_equal(shuffled, corpus.shuffled(seed, window))
    assert len(shuffled) == sum(lengths)
    for start, end in itertools.pairwise(corpus.starts.tolist()):
        for first in range(start, end, window or 99):
            last = min(first + (window or 99), end)
            assert sorted(shuffled[first:last]) == list(range(first + 1, last + 1))


@pytest.mark.parametrize(("sentence", "window"), [("a b c", None), ("a b c a b c", 3)])
def test_every_order_is_as_likely_as_any_other(sentence, window):
    corpus = count_words("made", [sentence] * 6000)
    runs = corpus.shuffled(0, window).reshape(-1, 3)
    shares = [times / len(runs) for times in Counter(map(tuple, runs)).values()]
    assert shares == pytest.approx([1 / 6] * 6, abs=0.02)
    assert not np.array_equal(corpus.shuffled(0, window), corpus.shuffled(1, window))
