import random
from itertools import pairwise

import pytest

from wordlens.model.errors import InputError
from wordlens.model.lab.tokenizing.cutting import TRANSLATIONS
from wordlens.model.lab.tokenizing.merging import merge_steps, words_in
from wordlens.model.lab.tokenizing.shipped_tokenizer import gpt2_tokenizer

AWKWARD = (
    *("naïve", "e\u0301", "👍🏽", "👩\u200d🔬", "猫", "שלום", "1234567", " strawberry", "a", " "),
    *("aaaaaaa", "!!!!!", "don't", "R2-D2's", "<b>x</b>", "  two", "\n\n", "\t", "\x1c", "\xa0"),
    *("<|endoftext|>", "Ġ", "\ufffd"),
)


def ids(text):
    return gpt2_tokenizer().encode(text).ids


def test_the_merges_end_in_the_real_tokenizers_tokens(reference):
    drawn = random.Random(0)
    mixed = ["".join(drawn.choices(AWKWARD, k=3)) for _ in range(300)]
    spaced = [f" {word}" for word in reference.corpus.vocabulary[1::10]]
    for word in (*AWKWARD, *mixed, *spaced, *" ".join(TRANSLATIONS.values()).split()):
        merging = merge_steps(word)
        assert [tile.id for tile in merging.tokens] == ids(word), word
        rows = [merging.start, *(merge.tiles for merge in merging.merges)]
        assert all(len(after) == len(before) - 1 for before, after in pairwise(rows))
        assert {sum(tile.bytes for tile in row) for row in rows} == {len(word.encode())}
        shown = "".join(tile.text for row in rows for tile in row)
        assert all(letter in word for letter in "Ġ\ufffd" if letter in shown), word


def test_each_merge_names_its_rule_and_its_tile():
    merging = merge_steps(" the")
    steps = [(merge.rank, merge.tiles[merge.place].text) for merge in merging.merges]
    assert steps == [(1, "␣t"), (3, "he"), (7, "␣the")]
    assert merging.rules == 50_000


def test_parts_of_characters_are_shown_as_bytes():
    merging = merge_steps("né!")
    assert [tile.text for tile in merging.start] == ["n", "C3", "A9", "!"]
    assert [tile.is_text for tile in merging.start] == [True, False, False, True]
    assert merging.parts == ["né", "!"]


def test_a_texts_words_have_its_tokens_between_them():
    drawn = random.Random(0)
    for text in ("".join(drawn.choices((*AWKWARD, " ", " "), k=8)) for _ in range(200)):
        words, whole = words_in(text), ids(text)
        assert [[whole[at] for at in word.tokens] for word in words] == [
            ids(word.text) for word in words
        ]
        assert words[-1].tokens.stop == len(whole)


@pytest.mark.parametrize(
    ("text", "cause"), [("", "Type anything"), ("猫" * 17, "51 bytes.*48"), ("\ud800", "broken")]
)
def test_an_unusable_word_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        merge_steps(text)
