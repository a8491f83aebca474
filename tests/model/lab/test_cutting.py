import pytest

from wordlens.model.errors import InputError
from wordlens.model.lab.tokenizing.cutting import EXAMPLES, TRANSLATIONS, cut_into_tokens
from wordlens.model.lab.tokenizing.shipped_tokenizer import gpt2_tokenizer


@pytest.mark.slow
def test_the_shipped_tokenizer_is_gpt2s_own(gpt2, reference):
    assert gpt2_tokenizer().get_vocab() == gpt2.tokenizer.get_vocab()
    awkward = ["  two\n\nlines\t ", "it's <|endoftext|> e\u0301", "<b>%{z}</b>"]
    for text in (*EXAMPLES.values(), *TRANSLATIONS.values(), *awkward):
        cut = cut_into_tokens(text, reference.corpus)
        assert [token.id for token in cut.tokens] == gpt2.tokenizer.encode(text)


def test_tokens_stand_beside_our_words_and_the_shuffled_characters(reference):
    cut = cut_into_tokens("Emma met Okonkwo 👍🏽!", reference.corpus)
    assert [token.text for token in cut.tokens[:7]] == ["Em", "ma", " met", " Ok", "on", "k", "wo"]
    known = {piece.text: piece.id for piece in cut.pieces}
    assert (known["Emma"], known["Okonkwo"], known["👍🏽!"]) == (
        reference.corpus.index["emma"],
        0,
        None,
    )
    assert (cut.characters, cut.words, cut.unknown) == (19, 3, 1)
    plain = cut_into_tokens(TRANSLATIONS["English"], reference.corpus)
    assert sorted("".join(token.text for token in plain.shuffled)) == sorted(
        TRANSLATIONS["English"]
    )
    assert plain.chance > 2 * len(plain.tokens)


@pytest.mark.parametrize(
    ("text", "cause"), [("", "Type anything"), ("x" * 2001, "limit is 2,000"), ("\ud800", "broken")]
)
def test_unusable_text_is_refused(reference, text, cause):
    with pytest.raises(InputError, match=cause):
        cut_into_tokens(text, reference.corpus)
