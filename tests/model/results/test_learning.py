"""What the Learn page says of a step agrees with the figures in its table."""

import re
from itertools import product

from wordlens.model.results.learning import RATES, learn

SENTENCES = ("I really like pizza", "She could not help it", "the the the the", "he said that he")


def test_the_account_follows_the_angle_and_the_score_whichever_way_they_move(reference):
    seen = set()
    for text, target, rate, step in product(SENTENCES, ("", "walk"), (*RATES, 1), (0, None)):
        result = learn(reference, text, target=target, rate=rate, step=step)
        change = result.runs["real"]
        before, after, at = change.before, change.after, change.gained_most
        assert ("too big" in result.finding) == (after.probability < before.probability)
        if at is None:
            assert "no word gained" in result.account
            continue
        angle, score = re.findall(r"(?:angle|its score) (\w+)", result.account)
        turn = round(after.angles[at], 1) - round(before.angles[at], 1)
        rise = round(after.scores[at], 2) - round(before.scores[at], 2)
        assert angle == ("opened" if turn > 0 else "closed" if turn < 0 else "stayed")
        assert score == ("rose" if rise > 0 else "fell" if rise < 0 else "stayed")
        seen |= {angle, score}
    assert seen == {"opened", "closed", "rose", "fell", "stayed"}


def test_a_first_word_has_nothing_to_turn_to(reference):
    assert "only at itself" in learn(reference, "She could", position=0).account
