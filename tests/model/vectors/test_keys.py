"""Spaces whose words have marks around them, such as /c/en/cat and cat_NOUN."""

import pytest

from wordlens.model.errors import InputError, NotFoundError
from wordlens.model.text.documents import Document
from wordlens.model.text.label_file import read_label_table
from wordlens.model.text.user_input import find_word, find_words
from wordlens.model.text.word_list import WordList

ANIMALS = ["cattle", "cats", "bat", "rat", "cat"]
THINGS = ["cart", "cap", "can", "hat", "ice_cream"]
LABELS = "".join(
    [*(f"{word},animal\n" for word in ANIMALS), *(f"{word},thing\n" for word in THINGS)]
)


@pytest.mark.parametrize(
    "key", ["/c/en/{}", "/c/en/{}/n", "{}_NOUN", "{}|NN", "{}.n.01", "en:{}", "▁{}", "{}</w>"]
)
def test_a_typed_word_is_offered_its_key_first(key):
    words = WordList(["cats", *map(key.format, ANIMALS + THINGS)])
    for typed, word in {"cat": "cat", "Cat": "cat", "ice cream": "ice_cream"}.items():
        with pytest.raises(NotFoundError) as raised:
            find_word(typed, words)
        assert raised.value.suggestions[0] == words.completions(typed)[0] == key.format(word)
    with pytest.raises(NotFoundError) as raised:
        find_words("cat", words, 5)
    assert raised.value.suggestions[0] == key.format("cat")


def test_a_phrase_is_no_key():
    assert WordList(["New_York", "e-mail"]).keys_for("new") == []


def test_a_label_file_is_told_how_the_space_writes_its_words():
    labels = read_label_table(Document("kinds.csv", LABELS + "dog,animal"))
    with pytest.raises(InputError, match="writes “cattle” as “cattle_NOUN”, and has 10 of the"):
        labels.for_words(WordList([f"{word}_NOUN" for word in ANIMALS + THINGS]))
    notes = labels.for_words(WordList([*ANIMALS, *THINGS, "/c/en/dog"])).notes
    assert "writes “dog” as “/c/en/dog”" in notes[0]
