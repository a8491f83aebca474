"""What the small model's results say about a typed sentence."""

import pytest

from wordlens.model.results.findings import weights_against_effects
from wordlens.model.results.hiding import hide_words
from wordlens.model.results.numbers import probability
from wordlens.model.results.walkthrough import walk_through


def test_each_run_names_what_made_its_changed_weights(reference):
    walk = walk_through(
        reference, None, "she was very", softness="even", weights={"real": [1, 0, 1]}
    )
    real, shuffled = walk.runs.values()
    assert (real.look_up, real.changed_weights) == ("Your weights", [0.5, 0, 0.5])
    assert (shuffled.look_up, shuffled.changed_weights) == ("Even", pytest.approx([1 / 3] * 3))
    assert walk_through(reference, None, "she was very").runs["real"].look_up == "As trained"


def test_the_last_words_attention_to_itself_is_counted(reference):
    result = hide_words(reference, None, "the dog chased the cat")
    for run in result.runs.values():
        assert len(run.attention) == len(run.effect) == 4
        assert sum(run.attention) + run.own_attention == pytest.approx(1)
    assert result.runs["real"].own_attention == pytest.approx(0.41, abs=0.005)
    assert "“cat” attends most to itself (41%). Of the" in result.account


def test_the_word_that_the_guess_needs_most_is_found_by_hiding_each_in_turn(reference):
    result = hide_words(reference, None, "I do not")
    real, without = result.runs["real"], hide_words(reference, None, "I do not", hidden=[1])
    assert real.chance == pytest.approx(real.hidden_next[0].probability)
    assert real.chance_without[1] == pytest.approx(without.runs["real"].hidden_chance)
    assert "“do” matters most: hide it, and that chance falls to 0.7%" in result.finding
    weak = hide_words(reference, None, "She was very happy to see her old friend again")
    assert "does not hang on any one earlier word" in weak.finding


def test_once_a_word_is_hidden_the_finding_gives_the_guess_with_and_without_it(reference):
    usual, changed = (hide_words(reference, None, "I do not", hidden=at) for at in ([], [1]))
    now, _, before = changed.finding.partition("With nothing hidden")
    assert now.startswith("With “do” hidden")
    for said, result in ((now, changed), (before, usual)):
        assert probability(result.runs["real"].hidden_next[0].probability) in said


@pytest.mark.parametrize(
    ("attention", "opening"),
    [([0.5, 0.1], ""), ([0.3, 0.1], "“c” attends most to itself (60%). Of the rest, ")],
)
def test_the_finding_names_whatever_gets_the_most_attention(attention, opening):
    said = weights_against_effects(["a", " b", " c"], attention, [1, -2], 1 - sum(attention))
    assert said == f"{opening}“a” gets the most attention, but hiding “b” changes the answer most."
