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
    assert finding_at(summary, 0).endswith("is completely random.")
    assert finding_at(summary, 100).endswith("not yet clearly grouped by type of word.")
    assert finding_at(summary, 1050).endswith("and learning to tell nouns from verbs.")
    assert finding_at(summary, 4000).endswith("and learned to tell nouns from verbs.")


def test_a_label_set_added_later_is_measured_only_where_weights_are_stored(reference):
    summary = summarise(reference, Library().labels(reference, "proper-noun"))
    assert 1900 not in summary.runs["real"].curves["neighbours"].steps
    assert finding_at(summary, 1900) == finding_at(summary, 800) != finding_at(summary, 4000)


def test_without_labels_the_finding_at_a_step_claims_no_grouping(reference):
    assert finding_at(summarise(reference, None), 1000).endswith("is making this map of words.")
