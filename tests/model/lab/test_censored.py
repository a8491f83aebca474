"""Offensive words in a lab model's answers, however they are cut into tokens."""

import pytest

from wordlens.model.lab.censored import censored_answer
from wordlens.model.lab.experiments.fill import FillResult
from wordlens.model.lab.experiments.writing import TokenOdds, Written, WrittenToken
from wordlens.model.lab.files.catalogue import DEFAULT_ENCODER, DEFAULT_MODEL
from wordlens.model.lab.guesses import Guess
from wordlens.model.lab.tokenizing.spelling import in_running_text


def writing(prompt, *tokens, rival="."):
    def token(id, text):
        rivals = [TokenOdds(id, text, 0.5, 0.5, 0), TokenOdds(-1, rival, 0.25, 0.25, 0.5)]
        return WrittenToken(id, text, 0.5, 0.5, 0, 0.1, id, rivals, None)

    written = Written(DEFAULT_MODEL, [prompt], [token(*pair) for pair in enumerate(tokens)])
    return censored_answer(prompt, written)


def text_of(written):
    return "".join(in_running_text([token.text for token in written.tokens]))


@pytest.mark.parametrize(
    ("prompt", "tokens", "shown"),
    [
        ("What the", [" f", "u", "ck", " is", " it"], " [censored] is it"),
        ("What the f", ["uck", "?"], "[censored]?"),
        ("Oh", [" shit", " shit", "!"], " [censored] [censored]!"),
        ("Oh", [" sh", "it", " sh", "it"], " [censored] [censored]"),
        ("A", [" porch", " mon", "key", "."], " [censored]."),
        ("An", [" ass", "assin", " in", " Sc", "unt", "horpe"], " assassin in Scunthorpe"),
        ("Oh shit", [",", " no"], ", no"),
    ],
)
def test_a_written_word_is_censored_whole(prompt, tokens, shown):
    written = writing(prompt, *tokens)
    assert text_of(written) == shown and written.prompt == [prompt]
    assert [(token.id, token.probability) for token in written.tokens] == [
        (place, 0.5) for place in range(len(tokens))
    ]


def test_a_rival_is_censored_where_it_would_finish_an_offensive_word():
    written = writing("The", " f", "ox", " d", "og", rival="uck")
    rivals = [token.candidates[1].text for token in written.tokens]
    assert rivals == ["uck", "[censored]", "uck", "uck"]


def test_a_guess_for_a_blank_is_read_with_the_letters_before_the_blank():
    guesses = [Guess(1, "it", 0.6), Guess(2, "op", 0.3), Guess(3, " bitch", 0.1)]
    result = FillResult(DEFAULT_ENCODER, [], 0, [], guesses, guesses[:1], 0.6)
    shown = censored_answer("A sh[MASK] here.", result)
    assert shown.top == [Guess(1, "[censored]", 0.6), guesses[1], Guess(3, " [censored]", 0.1)]
    assert shown.without_later == shown.top[:1]
