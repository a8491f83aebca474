"""The map and its finding, at a step on the way through training."""

import pytest

from wordlens.model.results.maps import word_map
from wordlens.model.results.summary import finding_at, summarise
from wordlens.model.storage.library import Library


@pytest.mark.parametrize(
    ("asked", "step"), [(None, 4000), (9999, 4000), (1000, 1000), (1099, 1000), (0, 0), (-5, 0)]
)
def test_the_recorded_step(reference, asked, step):
    assert reference.recorded_step(asked) == step


def test_umap_shows_only_the_last_step(reference, word_class):
    assert word_map(reference, word_class, "umap").steps == [4000]


def test_the_finding_at_a_step(reference, word_class):
    summary = summarise(reference, word_class)
    real, shuffled = (
        scores.measures[1000].neighbours for scores in reference.scores(word_class).values()
    )
    assert finding_at(summary, 1050) == (
        f"At step 1,000 of 4,000, {real:.0%} of a word's neighbours share its class, "
        f"against {shuffled:.0%} with the sentences shuffled and 34% by chance."
    )
    assert finding_at(summary, 4000) == summary.finding


def test_a_label_set_added_later_is_measured_only_where_weights_are_stored(reference):
    summary = summarise(reference, Library().labels(reference, "number"))
    assert finding_at(summary, 1900).startswith("At step 800 of 4,000, ")


def test_without_labels_the_finding_at_a_step_gives_the_loss(reference):
    loss = reference.runs["real"].history.loss[10]
    assert finding_at(summarise(reference, None), 1000).startswith(
        f"At step 1,000 of 4,000, the model's loss on its training text is {loss:.2f} with real"
    )
