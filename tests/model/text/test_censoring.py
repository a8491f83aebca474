import pytest

from wordlens.model.storage.experiment_format import shipped_corpus
from wordlens.model.text.censoring import censor_pieces, censor_words
from wordlens.model.text.english import everyday_words


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("What the FUCK?", "What the [censored]?"),
        ("un-fucking-real, shit's bad", "un-[censored]-real, [censored]'s bad"),
        ("holy_shit two assholes", "holy_[censored] two [censored]"),
        ("those camel jockeys again", "those [censored] [censored] again"),
        ("f*ck, sh1t and sh*t", "[censored], [censored] and [censored]"),
        ("dipshits and dumbasses", "[censored] and [censored]"),
        ("a camel, jockey and dick", "a camel, jockey and [censored]"),
    ],
)
def test_an_offensive_word_is_censored_in_any_form(text, shown):
    assert censor_pieces([text]) == [shown]


def test_ordinary_words_are_left_alone():
    text = "Moby Dick will assess a class on grapes, spices, glasses and cocktails in Scunthorpe."
    assert censor_pieces([text]) == [text]
    assert censor_words(list(everyday_words()))[1] == {}
    assert censor_words(shipped_corpus("novels").vocabulary)[1] == {}


def test_each_word_gets_a_stand_in_of_its_own_and_the_same_one_anywhere():
    rude = [f"shit_{number}" for number in range(1500)]
    shown, hidden = censor_words(["cat", *rude])
    assert shown[0] == "cat" and len(set(shown)) == 1501 and "shit" not in "".join(shown)
    assert hidden == {word: row for row, word in enumerate(rude, 1)}
    assert censor_words(["dog", "fox", rude[0]])[0][2] == shown[1]
