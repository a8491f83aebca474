from dataclasses import replace

import pytest

from wordlens.model.errors import InputError
from wordlens.model.lab.examples import DEFAULT_PAIR, PAIRS, Pair, filler, find_pair, prompts_of
from wordlens.model.lab.experiments.pairs import (
    compare_prompts,
    pair_score,
    run_pair,
    scoreboard_steps,
)
from wordlens.model.lab.running.tokens import encode_candidates

UNEVEN = Pair("The car was [big/extraordinarily small].", "What was it?", ["car", "zebra crossing"])


def whole_score(plain, prompt, candidate):
    ids, start = plain.ids(f"{prompt} {candidate}"), len(plain.ids(prompt))
    log_probabilities = plain.run(f"{prompt} {candidate}").logits[0].log_softmax(-1)
    return sum(float(log_probabilities[i - 1, ids[i]]) for i in range(start, len(ids)))


@pytest.mark.slow
def test_gpt2_fails_the_suitcase_pair_as_exported(gpt2):
    result = run_pair(gpt2, DEFAULT_PAIR)
    assert result.first_token.contrasts == pytest.approx([2.694, 3.059], abs=1e-3)
    assert result.first_token.swing == pytest.approx(-0.365, abs=1e-3)
    assert not result.first_token.right
    assert [tokens[result.deciding_position] for tokens in result.tokens] == [" big", " small"]
    raw = compare_prompts(gpt2, result.prompts, ["suitcase", " car"])
    assert raw.contrasts == pytest.approx([2.694, 3.059], abs=1e-3)


@pytest.mark.parametrize("pair", [DEFAULT_PAIR, find_pair("councilmen"), UNEVEN])
def test_scores_equal_plain_passes(model, plain, pair):
    result, (x, y), direct = run_pair(model, pair), pair.candidates, plain(model)
    first = [direct.contrast(prompt, pair.candidates) for prompt in result.prompts]
    whole = [whole_score(direct, p, x) - whole_score(direct, p, y) for p in result.prompts]
    assert result.first_token.contrasts == pytest.approx(first, abs=1e-3)
    assert result.whole.contrasts == pytest.approx(whole, abs=1e-3)


def test_nothing_before_the_deciding_word_changes(model):
    result = run_pair(model, UNEVEN)
    before = result.differences[: result.deciding_position]
    at = result.differences[result.deciding_position]
    assert max(max(gap.attention, gap.state) for gap in before) < 1e-5
    assert min(at.attention, at.state) > 0.01


@pytest.mark.slow
def test_sides_that_differ_in_tokens_are_compared_word_beside_word(gpt2):
    pair = replace(DEFAULT_PAIR, sentence="The car was [unwieldy/small] and red.", question="Why?")
    result = run_pair(gpt2, pair)
    assert len(result.tokens[0]) > len(result.tokens[1]) == len(result.differences)
    unlike = [
        difference.texts
        for difference in result.differences
        if difference.texts[0] != difference.texts[1]
    ]
    assert unlike == [[" unwieldy", " small"]]


@pytest.mark.parametrize(
    ("contrasts", "right"), [([1, -1], True), ([9, 1], False), ([-1, 1], False), ([1, 0], False)]
)
def test_right_needs_both_halves(contrasts, right):
    assert pair_score(contrasts).right is right


def test_a_shared_first_token_leaves_only_the_whole_score(tiny, plain):
    model, pair = tiny("gpt2"), replace(DEFAULT_PAIR, candidates=["car", "car door"])
    result = run_pair(model, pair)
    assert result.first_token is None
    assert "same token" in result.refusal
    x, y = (whole_score(plain(model), result.prompts[0], word) for word in pair.candidates)
    assert result.whole.contrasts[0] == pytest.approx(x - y, abs=1e-3)
    with pytest.raises(InputError, match="same token"):
        compare_prompts(model, result.prompts, pair.candidates)


@pytest.mark.parametrize(
    "prompts",
    [["a", "b"], ["the car", "the car"], ["the car was", "the"], [filler(20), filler(120)]],
    ids=["one token", "equal", "one starts the other", "long"],
)
def test_raw_prompts_equal_plain_passes(model, plain, prompts):
    expected = [plain(model).contrast(prompt, ["car", "the"]) for prompt in prompts]
    found = compare_prompts(model, prompts, ["car", "the"])
    assert found.contrasts == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("prompts", "cause"), [(["a"], "two"), (["a", " the" * 401], "400")])
def test_unusable_raw_prompts_are_refused(tiny, prompts, cause):
    with pytest.raises(InputError, match=cause):
        compare_prompts(tiny("gpt2"), prompts, ["car", "the"])


def test_the_scoreboard_grows_a_pair_at_a_time(tiny):
    model = tiny("llama")
    boards = list(scoreboard_steps(model))
    assert [len(board.rows) for board in boards] == list(range(1, len(PAIRS) + 1))
    results = [run_pair(model, pair) for pair in PAIRS]
    scores = [result.first_token for result in results if result.first_token]
    assert [row.whole for row in boards[-1].rows] == [result.whole for result in results]
    assert boards[-1].scored == len(scores)
    assert boards[-1].right == sum(score.right for score in scores)
    assert boards[-1].right_way == sum(score.swing > 0 for score in scores)


@pytest.mark.slow
def test_gpt2_can_score_every_built_in_pair_by_first_token(gpt2):
    for pair in PAIRS:
        assert encode_candidates(gpt2, pair.candidates, by_first_token=False).refusal() is None
        assert all(word in prompts_of(pair)[0] for word in pair.candidates)
