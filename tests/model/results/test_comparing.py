"""Similarity, the axis and two spaces, on spaces whose answers are known."""

import gc
import weakref
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from wordlens.model import api
from wordlens.model.results.luck import portion
from wordlens.model.vectors import overlap


def noise(words=300, seed=0, name="noise"):
    vectors = np.random.default_rng(seed).normal(size=(words, 16))
    return api.make_space(name, [f"w{row}" for row in range(words)], vectors)


def cosines(space):
    unit = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)
    return unit @ unit.T


@pytest.mark.parametrize(("words", "error"), [(40, 1e-9), (400, 0.01)])
def test_a_cosine_is_placed_among_all_pairs_or_a_sample(words, error):
    space = noise(words)
    table, found = cosines(space), api.similarity(space, "w3", "W7")
    assert found.cosine == pytest.approx(table[3, 7], abs=1e-6)
    assert np.cos(np.radians(found.runs["real"].degrees)) == pytest.approx(found.cosine)
    below = np.mean([table[pair] < table[3, 7] for pair in combinations(range(words), 2)])
    assert found.percentile == pytest.approx(below, abs=error)


def test_a_share_never_rounds_to_all_or_none():
    assert [*map(portion, (1, 0.99996, 0.5, 0.001, 0))] == [
        "all",
        "99.9%",
        "50%",
        "under 1%",
        "none",
    ]


@pytest.fixture
def leaning():
    """The axis from w0 to w1 is the first direction. w2 to w5 lean back, and w6 to w9 forward."""
    vectors = noise().vectors.copy()
    vectors[:2] = np.eye(16)[0] * [[-1], [1]]
    vectors[2:10, 0] = [-6] * 4 + [6] * 4
    return api.make_space("leaning", noise().words, vectors)


@pytest.mark.parametrize(
    ("words", "against", "test", "said"),
    [
        ("w2 w3 w4 w5", "w6 w7 w8 w9", "gap", "Words like “w6” lean more toward “w1”"),
        ("w6 w7 w8 w9", "w2 w3 w4 w5", "gap", "Words like “w2” lean more toward “w0”"),
        ("w2 w3 w6 w7", "w4 w5 w8 w9", "gap", "no further from"),
        ("w2 w3 w6 w7", "", "spread", "are more spread out than all"),
        ("w2 w3 w4 w5", "", "lean", "lean more toward “w0” than all"),
        ("w6", "", "lean", "“w6” leans further toward “w1”"),
        (" ".join(f"w{row}" for row in range(100, 120)), "", "spread", "no more spread out"),
    ],
)
def test_the_axis_finding_follows_the_words(leaning, words, against, test, said):
    found = api.along_axis(leaning, "w0", "w1", words, against)
    assert found.test == test and said in found.finding


def test_a_words_place_is_its_cosine_with_the_line_between_the_groups():
    space = noise()
    found = api.along_axis(space, "w0, W1 gone", "w2 w3")
    unit = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)
    line = unit[2] + unit[3] - unit[0] - unit[1]
    expected = dict(zip(space.words, unit @ line / np.linalg.norm(line), strict=True))
    real = found.runs["real"]
    assert {word.word: word.cosine for word in real.words} == pytest.approx(expected, abs=1e-5)
    ranked = sorted(space.words[4:], key=expected.get)
    assert [[word.word for word in end] for end in real.ends] == [ranked[:10], ranked[:-11:-1]]
    assert found.missing == ["gone"]


@pytest.mark.parametrize(("start", "cause"), [("", "[Tt]ype"), ("zzyzx", "zzyzx")])
def test_an_end_of_an_axis_needs_a_known_word(start, cause):
    with pytest.raises(api.WordlensError, match=cause) as raised:
        api.along_axis(noise(), start, "w1")
    assert raised.value.field == "start"


def test_the_gap_and_its_random_groups_are_what_they_should_be(leaning):
    found = api.along_axis(leaning, "w0", "w1", "w2 w3, w0 w9 gone", "w6 w7 w9")
    assert (found.missing, found.left_out) == (["gone"], ["w0", "w9"])
    places, gap = cosines(leaning)[1], found.runs["real"].tests["gap"]
    assert gap.value == pytest.approx(places[6:8].mean() - places[2:4].mean(), abs=1e-6)
    # The difference of two means of two has the variance of one word.
    assert gap.usual[1] == pytest.approx(1.96 * places[2:].std(), rel=0.1)


@pytest.mark.parametrize(
    ("asked", "field", "cause"),
    [
        (("w0", "w0"), "end", "same words"),
        (("w0", "w1", "w1"), "words", "make the axis"),
        (("w0", "w1", "w2", "w2"), "against", "the other lacks"),
        (("w0", "w1", " ".join(noise().words[:51])), "words", "may have 50"),
    ],
)
def test_an_axis_that_cannot_be_used(leaning, asked, field, cause):
    with pytest.raises(api.InputError, match=cause) as raised:
        api.along_axis(leaning, *asked)
    assert raised.value.field == field


def test_an_axis_needs_words_left_over_for_its_random_groups():
    space = noise(12)
    with pytest.raises(api.InputError, match="every word"):
        api.along_axis(space, "w0", "w1", " ".join(space.words[2:]))
    alike = api.make_space("alike", space.words, [[0, 1], *[[1, 0]] * 11])
    assert "no more spread out" in api.along_axis(alike, "w0", "w1", "w2 w3").finding


def test_a_word_that_keeps_more_than_a_new_seed_does_has_not_changed():
    space = noise()
    found = api.compare_spaces(replace(space, twin=noise(seed=1).vectors), noise(name="same"), "w5")
    assert found.verdict.endswith("luck alone changes more than this.")
    assert (
        "agree on 9 by chance" in api.compare_spaces(noise(12), noise(12, seed=1, name="b")).finding
    )


def test_turning_a_space_moves_nothing_and_one_changed_word_moves_most():
    space = noise()
    turned = space.vectors @ np.linalg.qr(noise(16, seed=1).vectors)[0]
    words = [word.upper() for word in space.words]
    same = api.compare_spaces(
        space, api.make_space("turned", words[:99:-1], turned[:99:-1]), "w150"
    )
    assert (same.common, same.between.shared, same.between.average) == (200, 10, 10)
    assert same.moved == [] and same.floor_unknown == ["noise", "turned"]
    assert "agree on all of the 10" in same.finding and "we cannot tell" in same.verdict

    turned[42] *= -1
    changed = api.compare_spaces(
        replace(space, twin=space.vectors), api.make_space("b", words, turned)
    )
    assert (changed.word, changed.moved[0].shared, changed.moved[0].two_seeds) == ("w42", 0, 10)
    assert "probably more than luck" in changed.verdict


def test_overlaps_are_those_of_a_plain_count_and_a_noisy_seed_explains_them():
    space, other, second_seed = noise(), noise(seed=1, name="other"), noise(seed=2)
    here, there, again = (np.argsort(-cosines(one))[:, 1:11] for one in (space, other, second_seed))
    found = api.compare_spaces(replace(space, twin=second_seed.vectors), other, "w5")
    for both, theirs in ((found.between, there), (found.two_seeds[0], again)):
        kept = [len(set(a) & set(b)) for a, b in zip(here, theirs, strict=True)]
        assert (both.shared, both.average) == (kept[5], pytest.approx(np.mean(kept)))
    assert found.between.average == pytest.approx(found.chance, abs=0.1)
    assert "luck alone could change" in found.verdict


def test_a_word_beyond_the_cap_has_its_true_neighbours(monkeypatch):
    monkeypatch.setattr(overlap, "MOST_COMPARED", 50)
    space = noise()
    found = api.compare_spaces(space, noise(seed=1), "w250")
    assert (found.common, found.compared) == (300, 50)
    assert [near.word for near in found.between.neighbours[0]] == [
        near.word for near in api.neighbours(space, "w250").neighbours
    ]


def test_spaces_without_common_words_are_refused(reference):
    with pytest.raises(api.InputError, match="share 0"):
        api.compare_spaces(noise(), reference.space())


def test_what_is_remembered_keeps_no_space_alive():
    space, other = noise(), noise(seed=1)
    api.similarity(space, "w0", "w1"), api.compare_spaces(space, other)
    api.compare_spaces(other, space)
    watched = weakref.ref(space)
    del space
    gc.collect()
    assert watched() is None
