from dataclasses import replace

import pytest

from wordlens.model.lab.examples import DEFAULT_PAIR, prompts_of
from wordlens.model.lab.experiments.distance import (
    DistancePoint,
    DistanceResult,
    distance_finding,
    distance_steps,
)
from wordlens.model.lab.steps import run_to_end


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr("wordlens.model.lab.running.models.LARGEST_SLICE", 50)


def assert_equals_whole_passes(result, plain):
    for point in result.points:
        prompts = prompts_of(DEFAULT_PAIR, point.filler_words)
        x, y = (plain.contrast(prompt, DEFAULT_PAIR.candidates) for prompt in prompts)
        assert point.contrasts == pytest.approx([x, y], abs=1e-3)
        assert point.swing == pytest.approx(x - y, abs=1e-3)
        assert point.right == (x > 0 > y)


def test_the_sweep_equals_whole_passes_and_ends_at_the_context(model, plain, small_slices):
    result = run_to_end(distance_steps(model, DEFAULT_PAIR))
    assert [point.filler_words for point in result.points] == result.planned
    assert result.planned[:-1] == [0, 32, 128]
    one_more = max(
        len(plain(model).ids(p)) for p in prompts_of(DEFAULT_PAIR, result.planned[-1] + 1)
    )
    assert result.points[-1].tokens <= result.context < one_more
    assert_equals_whole_passes(result, plain(model))


def test_a_sliding_window_survives_being_read_in_slices(tiny, plain, small_slices):
    model = tiny("mistral", sliding_window=40)
    assert_equals_whole_passes(run_to_end(distance_steps(model, DEFAULT_PAIR, 128)), plain(model))


@pytest.mark.parametrize("kind", ["mamba", "rwkv", "openai-gpt"])
def test_a_model_without_a_cache_is_read_whole(tiny, plain, small_slices, kind):
    model = tiny(kind)
    assert_equals_whole_passes(run_to_end(distance_steps(model, DEFAULT_PAIR, 32)), plain(model))


def test_points_appear_one_by_one_between_small_slices_of_shared_work(tiny, small_slices):
    model, read, results = tiny("llama"), [0], []
    table = model.network.get_input_embeddings()
    with table.register_forward_pre_hook(lambda _, ids: read.append(read.pop() + ids[0].numel())):
        for step in distance_steps(model, DEFAULT_PAIR):
            read.append(0)
            results += [step] if step else []
    assert [len(result.points) for result in results] == [0, 1, 2, 3, 4]
    assert max(read) <= 50
    assert sum(read) < 0.7 * 2 * sum(point.tokens for point in results[-1].points)


def test_filler_that_names_a_candidate_is_reported(tiny):
    pair = replace(DEFAULT_PAIR, candidates=["Sun", "car"])
    assert next(distance_steps(tiny("gpt2"), pair)).words_in_filler == ["Sun"]


@pytest.mark.slow
def test_gpt2_starts_from_the_plain_pair(gpt2):
    points = run_to_end(distance_steps(gpt2, DEFAULT_PAIR, most_words=32)).points
    assert points[0].contrasts == pytest.approx([2.694, 3.059], abs=1e-3)
    assert [(point.filler_words, point.right) for point in points] == [(0, False), (32, False)]


@pytest.mark.parametrize(
    ("solved", "ending"),
    [
        (
            (False, True),
            "“suitcase” both times. So getting it right from further away may be luck.",
        ),
        ((False, False), "So this riddle cannot show what distance does."),
        ((True, False, True), "close by, but fails with 32 words in between."),
        ((True, True), "close by, and still does with 32 words in between."),
        ((True,), "with the clue close by."),
    ],
)
def test_the_finding_credits_distance_only_if_the_riddle_is_solved_nearby(solved, ending):
    points = [
        DistancePoint(32 * at, 0, [1, -1 if right else 1], 2 * right, right)
        for at, right in enumerate(solved)
    ]
    assert distance_finding(DistanceResult("", DEFAULT_PAIR, 0, [], points, [])).endswith(ending)
