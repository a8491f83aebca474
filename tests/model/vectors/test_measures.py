"""The measures, and the sentences that are made from them."""

from dataclasses import fields, replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from wordlens.model.api import examine_probe
from wordlens.model.experiment.record import Outcome
from wordlens.model.results.summary import finding_at, summarise
from wordlens.model.results.versus import versus
from wordlens.model.results.word import look_up
from wordlens.model.storage.library import Library
from wordlens.model.text.labels import LabelSet, tagged_label_sets
from wordlens.model.vectors.measures import (
    MEASURES,
    ByMeasure,
    Measures,
    chance,
    measure,
    neighbours_chance,
)
from wordlens.model.vectors.space import Scored

from ...fixtures.samples import tiny_experiment

HALVES = LabelSet("halves", "half", "a test", ("a", "b"), np.arange(60) % 2, np.arange(60))


def with_runs(experiment, labels, real, shuffled):
    """The experiment, with its stored runs put in other places."""
    chosen = {"real": real, "shuffled": shuffled}
    scores = {place: experiment.scores(labels)[run] for place, run in chosen.items()}
    return replace(experiment, known_scores={labels.hash: scores})


def test_each_declared_measure_is_a_field_of_the_type_that_its_record_gives():
    assert [field.name for field in fields(ByMeasure)] == list(MEASURES)
    strict, optional = (
        TypeAdapter(kind).json_schema()["properties"] for kind in (Measures, Outcome)
    )
    assert list(optional) == ["loss", "held_out_loss", *MEASURES]
    for name in MEASURES:
        assert (strict[name]["type"], strict[f"{name}_by_class"]["type"]) == ("number", "array")
        assert optional[name]["anyOf"] == [{"type": "number"}, {"type": "null"}]


def test_classes_that_lie_apart_score_in_full():
    vectors = np.eye(2)[HALVES.labels] + np.random.default_rng(0).normal(0, 0.05, (60, 2))
    measures, _ = measure(vectors, HALVES)
    assert (measures.neighbours, measures.probe) == (1, 1)


def test_noise_scores_at_chance_though_a_probe_could_learn_it_by_heart():
    # With more numbers than words, a probe that had seen a word would always get it right.
    measures, probabilities = measure(np.random.default_rng(0).normal(size=(60, 300)), HALVES)
    assert measures.probe == pytest.approx(0.5, abs=0.15)
    assert measures.neighbours == pytest.approx(0.5, abs=0.06)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "word", "label"),
    [
        ("word-class", "happy", "ADJ"),
        ("word-class", "the", None),
        ("number", "eyes", "plural"),
        ("verb-form", "walking", "-ing"),
        ("proper-noun", "emma", "proper"),
    ],
)
def test_label_sets_from_the_tags(reference, name, word, label):
    labels = tagged_label_sets(reference.corpus)[name]
    assert labels.class_of(reference.corpus.index[word]) == label


@pytest.mark.parametrize(
    ("real", "shuffled", "opening", "probe"),
    [
        ("real", "shuffled", "Just by guessing the next word, the model groups", "can sort words"),
        ("real", "real", "Words group by type of word, but word order is not", "can sort words"),
        ("shuffled", "shuffled", "No clear grouping", "cannot clearly sort"),
        ("shuffled", "real", "No clear grouping", "cannot clearly sort"),
    ],
)
def test_findings_follow_the_figures(reference, word_class, real, shuffled, opening, probe):
    experiment = with_runs(reference, word_class, real, shuffled)
    summary = summarise(experiment, word_class)
    assert summary.finding.startswith(opening)
    assert f": {summary.runs['real'].neighbours:.0%} of a word's" in summary.finding
    assert f"against {summary.runs['shuffled'].neighbours:.0%} with" in summary.finding
    assert probe in examine_probe(experiment.space(), word_class).finding
    assert ("learned to" in finding_at(summary, 4000)) == opening.startswith("Just")


def test_a_probe_that_always_names_the_largest_class_is_not_praised(reference):
    number = tagged_label_sets(reference.corpus)["number"]
    lazy = Scored(None, np.tile([0.9, 0.1], (3110, 1)))
    space = replace(reference.space(), known_scores={number.hash: {"real": lazy, "shuffled": lazy}})
    probe = examine_probe(space, number)
    assert probe.runs["real"].accuracy == pytest.approx(probe.chance)
    assert "cannot clearly sort words by singular or plural" in probe.finding
    assert "50% of the time, with every group counting equally" in probe.finding


def test_the_confusion_matrix_holds_every_word_once(reference, word_class):
    run = examine_probe(reference, word_class).runs["real"]
    assert [sum(map(len, row)) for row in run.confusion] == [616, 409, 184, 111]
    right = sum(len(run.confusion[place][place]) for place in range(4))
    assert right / 1320 == pytest.approx(reference.scores(word_class)["real"].final.probe)
    assert [word.label != word.predicted for word in run.mistakes] == [True] * 8


def test_without_labels_nothing_is_claimed_about_classes(reference, word_class):
    bare = summarise(tiny_experiment(), None)
    assert "there are no labels" in bare.finding
    assert (bare.runs["real"].neighbours, bare.chance.probe) == (None, None)
    both = versus(bare, summarise(reference, word_class))
    assert both.finding.startswith("“tiny” has no labels, so we cannot say")
    assert not both.same_corpus


def test_side_by_side_says_when_the_labels_or_the_recipes_differ(reference, word_class):
    tuned = Library().open("tuned")
    by_class = summarise(reference, word_class)
    finding = versus(by_class, summarise(tuned, Library().labels(tuned, "number"))).finding
    assert "scored on different labels" in finding and finding.endswith("settings differ.")
    assert versus(by_class, by_class).finding.endswith("“reference” at grouping words by type.")


def test_small_classes_get_a_warning_with_the_best_score_that_they_allow(library):
    experiment = library.open("tiny")
    labels = library.labels(experiment)
    perfect, _ = measure(np.eye(3)[labels.labels], labels)
    assert perfect.neighbours == 0.5  # five others of its class, among ten
    assert "neighbours cannot pass 50%" in summarise(experiment, labels).notes[0]


def test_chance_is_what_any_vectors_score_when_every_other_word_is_a_neighbour():
    fives = replace(HALVES, measured=np.arange(10))
    measures, _ = measure(np.random.default_rng(0).normal(size=(60, 4)), fives)
    assert chance(fives).neighbours == pytest.approx(4 / 9) == measures.neighbours
    # A word that is not itself measured has all five of its class to draw from.
    assert neighbours_chance(fives, np.array([20]), fives.measured) == 0.5


def test_chance_for_one_class_or_one_word_leaves_the_word_itself_out(library):
    experiment = library.open("tiny")
    labels = library.labels(experiment)
    classes = summarise(experiment, labels).labels.classes
    assert [label.chance for label in classes] == pytest.approx([5 / 11, 5 / 11])
    among_measured = look_up(experiment, labels, "hund", among="measured")
    assert among_measured.same_label.endswith("4.5 by chance.")
    assert look_up(experiment, labels, "hund").same_label.endswith("2.1 by chance.")  # 5 of 24
