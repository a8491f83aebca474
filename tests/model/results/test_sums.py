"""Arithmetic: how a sum is read, what it gives, and how it is drawn."""

import numpy as np
import pytest
from gensim.models import KeyedVectors

from wordlens.model import api
from wordlens.model.results.arithmetic import tried_examples
from wordlens.model.text.word_list import WordList
from wordlens.model.vectors.sums import read_sum, written

WORDS = WordList(["king", "man", "woman", "e-mail", "e", "mail", "c++", "New York"])


@pytest.fixture(scope="module")
def everyday():
    return api.Library().space("everyday")


def designed(**vectors):
    """These words in the first four directions, and ten more far from them."""
    table = np.zeros((len(vectors) + 10, 14))
    table[: len(vectors), :4], table[len(vectors) :, 4:] = list(vectors.values()), np.eye(10)
    return api.make_space("designed", [*vectors, *"abcdefghij"], table)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("king-man+woman", "king − man + woman"),
        (" king − man +woman = ? ", "king − man + woman"),
        ("-man + king", "− man + king"),
        ("e-mail-mail+king", "e-mail − mail + king"),
        ("x-ray - man", "x-ray − man"),
        ("c++ - man + New York", "c++ − man + New York"),
        ("king - (man - woman)", "king − man + woman"),
        ("king-(man+woman)", "king − man − woman"),
        ("(king - (man - (woman + king))) - man", "king − man + woman + king − man"),
    ],
)
def test_a_sum_is_read_however_it_is_spaced(typed, read):
    assert written(read_sum(typed, WORDS)) == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Type a word, then"),
        ("king", "Type a word, then"),
        ("king +", "after “\\+”"),
        ("king man + woman", "between the words of “king man”"),
        ("2*king - man", "only add and take away"),
        ("0.5 king + man", "only add and take away"),
        ("(king + man) / 2", "only add and take away"),
        ("king - man)", "never opened"),
        ("king - king", "cancel out"),
        ("+".join(["king"] * 9), "may have 8 words"),
        ("k" * 5000, "5,000 characters"),
    ],
)
def test_a_sum_that_cannot_be_worked_out(everyday, typed, cause):
    with pytest.raises(api.InputError, match=cause) as raised:
        api.arithmetic(everyday, typed)
    assert raised.value.field == "sum"


def test_a_slip_suggests_the_whole_sum(everyday):
    with pytest.raises(api.NotFoundError) as raised:
        api.arithmetic(everyday, "king - man + womann")
    assert (raised.value.suggestions[0], raised.value.words) == ("king − man + woman", ["womann"])


@pytest.mark.parametrize("name", ["everyday", "reference"])
def test_answers_and_controls_are_gensims(name):
    space = api.Library().space(name)
    theirs = KeyedVectors(space.dimensions)
    theirs.add_vectors(space.words[space.first_word :], space.vectors[space.first_word :])

    def same(ours, expected):
        assert [near.word for near in ours] == [word for word, _ in expected]
        assert [near.cosine for near in ours] == pytest.approx(
            [cosine for _, cosine in expected], abs=1e-5
        )

    found = api.analogy(space, "man", "king", "woman")
    same(found.answers, theirs.most_similar(["king", "woman"], ["man"]))
    king, man, woman = (theirs.get_vector(word, norm=True) for word in ("king", "man", "woman"))
    same(found.with_inputs, theirs.similar_by_vector(king - man + woman))
    alone = theirs.most_similar("woman", topn=12)
    same(found.only_c, [pair for pair in alone if pair[0] not in ("king", "man")][:10])
    longer = api.arithmetic(space, "good + day - night - bad + sea")
    same(longer.answers, theirs.most_similar(["good", "day", "sea"], ["night", "bad"]))


def test_the_finding_says_when_the_arithmetic_added_nothing():
    square = {"man": [1, 0, 1, 0], "king": [1, 0, 0, 1], "woman": [0, 1, 1, 0]}
    square |= {"queen": [0, 1, 0, 1]}
    needed = api.analogy(
        designed(**square, girl=[0, 1, 0.9, 0], boy=[1, 0, 0, 0]), *list(square)[:3]
    )
    assert (needed.answers[0].word, needed.only_c[0].word) == ("queen", "girl")
    assert not needed.added_nothing and "added nothing" not in needed.finding
    assert needed.runs["real"].drawing.answer_off_plane == pytest.approx(0, abs=1e-6)

    idle = api.analogy(designed(**square), "man", "king", "woman")
    assert idle.added_nothing
    assert "added nothing, because “woman” alone leads to “queen”" in idle.finding


def test_the_arrows_have_their_true_lengths_and_the_shadow_its_distance(everyday):
    drawing = api.analogy(everyday, "man", "king", "woman").runs["real"].drawing
    rows = [everyday.word_list.index[word] for word in ("man", "king", "woman", "queen")]
    a, b, c, answer = everyday.runs["real"].unit(rows)
    first, second = (np.subtract(arrow.end, arrow.start) for arrow in drawing.arrows)
    assert first == pytest.approx(second, abs=1e-3)
    assert np.linalg.norm(first) == pytest.approx(np.linalg.norm(b - a), abs=1e-3)
    flat = np.linalg.norm(np.subtract(drawing.arrows[1].end, drawing.answer.place))
    true = np.linalg.norm(b - a + c - answer)
    assert np.hypot(flat, drawing.answer_off_plane) == pytest.approx(true, abs=1e-3)

    chain = api.arithmetic(everyday, "king + woman").runs["real"].drawing
    assert chain.arrows[-1].end == pytest.approx((np.linalg.norm(b + c), 0), abs=1e-3)


def test_which_examples_work_is_found_out_from_the_space(everyday, reference):
    here, there = (
        {example.sum: example.works for example in tried_examples(space)}
        for space in (everyday, reference.space())
    )
    assert here["king − man + woman"] and not there["king − man + woman"]
    assert not all(here.values()) and "Paris − France + Japan" not in there
    famous = api.arithmetic(everyday, "king-man+woman")
    assert famous.finding.endswith("“queen”.") and "We skip “king”" in famous.runs["real"].catch
    assert "would say “queen”" in api.arithmetic(reference.space(), "king-man+woman").finding
