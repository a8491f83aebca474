"""A space from an array: finding its words, its control, its map and a region of that."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from wordlens.model import api
from wordlens.model.arrays import largest, unit_rows
from wordlens.model.results.region import examine_region

from ...fixtures.samples import ANIMALS, LABELS, label_table

WORDS = [*LABELS, "Apple", "apple", "New_York", "</s>", "3.5", "e-mail", "<b>x</b>"]
WORDS += [f"filler{at}" for at in range(200)]


@pytest.fixture(scope="module")
def space():
    """Animals lie along the first axis, and places along the second."""
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 1000))
    vectors[:6, 0], vectors[6:12, 1] = 60, 60
    return api.make_space("made", WORDS, vectors)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *((word, word) for word in ("Apple", "apple", "New_York", "</s>", "3.5", "e-mail", "bär")),
        *(("APPLE", "Apple"), (" new york ", "New_York"), ("Hund.", "hund")),
    ],
)
def test_an_exact_match_wins_and_row_0_is_a_word(space, typed, found):
    assert api.neighbours(space, typed).word == found


def test_neighbours_are_by_cosine_in_the_space_and_in_its_dealt_control(space):
    found = api.neighbours(space, "hund")
    assert {near.word for near in found.neighbours[:5]} == set(ANIMALS) - {"hund"}
    for run, table in space.runs.items():
        unit = unit_rows(table.rows(slice(None)))
        cosines = unit @ unit[WORDS.index("hund")]
        nearest = np.argsort(-cosines)[1:11]
        assert [(near.word, near.cosine) for near in found.runs[run].neighbours] == [
            (WORDS[row], approx(cosines[row], abs=1e-5)) for row in nearest
        ]
    assert sorted(space.runs["shuffled"].rows(slice(None))[:, 0]) == sorted(space.vectors[:, 0])
    assert f"“{found.neighbours[0].word}”" in found.finding


def test_cosines_are_the_same_in_many_blocks_and_threads(space, monkeypatch):
    monkeypatch.setattr("wordlens.model.vectors.table.BLOCK_NUMBERS", 7000)
    monkeypatch.setattr("wordlens.model.vectors.table.BLOCKS_A_THREAD", 2)
    unit = unit_rows(space.vectors)
    assert space.runs["real"].cosines(space.vectors[3]) == approx(unit @ unit[3], abs=1e-5)


@pytest.mark.parametrize("order", [np.sort, np.random.default_rng(0).permutation, np.zeros_like])
def test_the_largest_of_very_many_are_exact(order):
    values = order(np.linspace(-1, 1, 50_000))
    assert largest(values, 10).tolist() == np.argsort(-values, kind="stable")[:10].tolist()


def test_the_measures_stand_beside_the_control_and_chance(space):
    summary = api.summarise_space(space, label_table().for_words(space.word_list))
    # Five of a word's ten neighbours is the most that a class of six can give.
    assert (summary.runs["real"].neighbours, summary.chance.neighbours) == approx((0.5, 5 / 11))
    assert summary.finding.startswith("These words do not clearly group")
    assert "cannot pass 50%" in summary.notes[0]
    assert "there are no labels" in api.summarise_space(space).finding


@pytest.mark.parametrize(
    ("words", "vectors", "cause"),
    [
        (WORDS[:5], np.ones((5, 3)), "12 words or more"),
        ([*WORDS[:12], "hund"], np.ones((13, 3)), "“hund” is given 2 times"),
        ([*WORDS[:12], "a\nb"], np.ones((13, 3)), "one line of text"),
        (WORDS[:12], np.ones((11, 3)), r"shape is \(11, 3\)"),
        (WORDS[:12], [[1, 2]] * 11 + [[1]], "rows of one length"),
        (WORDS[:12], [[1, 2]] * 11 + [[1, np.nan]], "“weiher” has no direction"),
        (WORDS[:12], [[1, 2]] * 11 + [[0, 0]], "“weiher” has no direction"),
    ],
)
def test_a_bad_array_is_refused_with_its_cause(words, vectors, cause):
    with pytest.raises(api.InputError, match=cause):
        api.make_space("bad", words, vectors)


def test_a_region_is_its_mean_cosine_against_random_sets(space):
    region = api.closeness(space, ", ".join(ANIMALS))
    unit = unit_rows(space.vectors[:6])
    assert region.runs["real"].cosine == approx(np.mean([a @ b for a, b in combinations(unit, 2)]))
    assert (region.runs["real"].as_close, region.runs["real"].random) == (0, approx(0, abs=0.01))
    assert region.finding.startswith("These 6 words are more alike")
    assert "In the control, they are not clearly more alike" in region.finding
    fillers = api.closeness(space, " ".join(WORDS[-30:]))
    assert fillers.finding.startswith("These 30 words are not clearly more alike")


def test_a_patch_of_untrained_vectors_is_not_praised(reference, word_class):
    rows, (x, y) = word_class.measured, reference.runs["real"].frames[0, word_class.measured].T
    for patch in (x > np.quantile(x, 0.75), x + y > np.quantile(x + y, 0.98)):
        region = examine_region(reference.space(0), rows[patch].tolist(), rows, word_class)
        assert "as any patch of a map can be" in region.finding
    most = examine_region(reference.space(0), rows[x > np.quantile(x, 0.1)].tolist(), rows, None)
    assert "are not clearly more alike than random" in most.finding


def test_own_axes_place_each_word_by_its_cosine_with_the_line(space):
    mapped = api.map_words(space, axes="own", ends=("wald", "hund", "apple", "3.5"))
    places = {place.word: place for place in mapped.runs["real"].places}
    unit = dict(zip(WORDS, unit_rows(space.vectors), strict=True))
    assert places["bär"].x == approx(unit["bär"] @ unit_rows(unit["hund"] - unit["wald"]), abs=1e-4)
    assert places["bär"].y == approx(unit["bär"] @ unit_rows(unit["3.5"] - unit["apple"]), abs=1e-4)
    assert f"“hund” lies “{max(places.values(), key=lambda place: place.x).word}”" in mapped.finding


def test_a_list_is_mapped_alone_and_what_is_missing_is_said(space):
    mapped = api.map_words(space, words="hund, wald zzyzx bär")
    assert [place.word for place in mapped.runs["shuffled"].places] == ["bär", "hund", "wald"]
    assert mapped.missing == ["zzyzx"] and "“bär” and “hund”" in mapped.finding
    assert mapped.runs["real"].variance == approx(1)  # three points lie in a plane


def test_a_notebook_gets_tables_in_which_words_stay_text(space):
    html = api.neighbours(space, "<b>x</b>")._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in html and "<b>x" not in html
    assert html.count("cosine</th>") == 2
    assert "and 199 more" in api.map_words(space)._repr_html_()
