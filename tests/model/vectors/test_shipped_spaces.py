"""What ships for exploring meaning: `everyday`, `melville` and the experiments' second seeds."""

import sys
import tomllib
from importlib import import_module

import numpy as np
import pytest

from wordlens.model.arrays import unit_rows
from wordlens.model.progress import ignore
from wordlens.model.shipping.everyday import TOPICS, reduced, word_rows
from wordlens.model.shipping.melville import LEFT_OUT
from wordlens.model.storage.atomic_files import ARTIFACTS
from wordlens.model.storage.experiment_format import read_experiment, shipped_corpus
from wordlens.model.storage.space_format import read_space
from wordlens.model.text.corpus import count_words
from wordlens.model.text.english import everyday_words
from wordlens.model.text.labels import WORD_CLASS
from wordlens.model.training.recipes import choose_recipe
from wordlens.model.training.trainer import train
from wordlens.model.training.trials import RunPlan, final_embeddings
from wordlens.model.vectors.measures import chance, nearest


@pytest.fixture(scope="module")
def everyday():
    return read_space(ARTIFACTS / "spaces" / "everyday")


@pytest.fixture(scope="module")
def melville():
    return read_space(ARTIFACTS / "spaces" / "melville")


@pytest.fixture(scope="module")
def meaning(pytestconfig):
    """The benchmark, which is in the checkout but not in the package."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(pytestconfig.rootpath)])
        return import_module("benchmarks.meaning")


def test_everyday_agrees_with_people_on_similarity(everyday, meaning):
    simlex, wordsim = (
        meaning.similarity(everyday.word_list, everyday.vectors, meaning.PAIRS[title])
        for title in ("SimLex-999", "WordSim-353")
    )
    assert simlex.correlation >= 0.50
    assert wordsim.correlation >= 0.72
    assert simlex.unknown <= 0.04
    # GPT-2 has no single token for a word in 6.8 % of these pairs, so 4 % is out of reach.
    assert wordsim.unknown <= 0.08


def test_everyday_solves_analogies_better_than_both_controls(everyday, meaning):
    solved = meaning.analogies(everyday.word_list, everyday.vectors)
    assert solved.covered >= 0.5
    assert solved.right >= 0.83
    assert max(solved.right_with_inputs_allowed, solved.right_from_c_alone) < solved.right - 0.2


def test_everyday_has_the_words_that_a_class_will_try(everyday):
    tried = "dog pizza teacher Monday happy king queen man woman he she sea Paris homework TV I"
    assert set(tried.split()) <= set(everyday.words)
    assert everyday.words.index("the") < everyday.words.index("dog") < everyday.words.index("pizza")


def test_everyday_has_no_fragments(everyday):
    fragments = "pizz ther inv th ing con pre des comm Mon Calif didn livest thous www x"
    assert [
        piece for piece in fragments.split() if everyday.word_list.place(piece) is not None
    ] == []


def test_everyday_is_the_reviewed_list_with_one_spelling_of_each_word(everyday):
    assert sorted(everyday.words) == sorted(everyday_words())
    assert len({word.lower() for word in everyday.words}) == everyday.size


def test_everyday_word_classes(everyday):
    labels, index = everyday.label_sets[WORD_CLASS], everyday.word_list.index
    expected = dict.fromkeys(["dog", "pizza", "teacher", "Monday"], "NOUN")
    expected |= {"happy": "ADJ", "quickly": "ADV", "walked": "VERB", "the": "DET", "orange": None}
    assert {word: labels.label_of(index[word]) for word in expected} == expected
    assert labels.class_of(index["the"]) is None
    assert len(labels.measured) <= 5000
    assert {word: labels.label_of(row) or "" for word, row in index.items()} == everyday_words()


def test_every_listed_word_has_its_one_topic(everyday):
    labels, index = everyday.label_sets["topics"], everyday.word_list.index
    topics = tomllib.loads(TOPICS.read_text("utf-8"))
    assert labels.classes == tuple(topics)
    for topic, listed in topics.items():
        assert {labels.class_of(index[word]) for word in listed.split()} == {topic}


@pytest.mark.parametrize("name", ["everyday", "melville"])
def test_a_space_ships_with_its_map_and_scores_that_beat_its_control(name, request):
    space = request.getfixturevalue(name)
    assert [points.shape for points in space.umap.values()] == [(space.size, 2)] * 2
    assert set(space.known_scores) == {labels.hash for labels in space.label_sets.values()}
    for labels in space.label_sets.values():
        real, control = (scored.measures for scored in space.scores(labels).values())
        assert real.neighbours > max(control.neighbours, chance(labels).neighbours) + 0.2


def test_melville_has_the_words_of_moby_dick_and_a_trained_control(melville):
    corpus = shipped_corpus("moby-dick")
    assert melville.words == [word for word in corpus.index if word not in LEFT_OUT]
    assert melville.counts.tolist() == [
        corpus.counts[corpus.index[word]] for word in melville.words
    ]
    assert not melville.is_dealt
    assert shared_neighbours(melville.vectors, melville.twin) > 2 * shared_neighbours(
        melville.vectors, melville.control
    )


@pytest.mark.parametrize("name", ["reference", "tuned"])
def test_a_second_seed_is_like_its_experiment_but_no_copy(name):
    experiment = read_experiment(ARTIFACTS / "experiments" / name)
    real, shuffled = (run.final.embeddings for run in experiment.runs.values())
    assert shared_neighbours(real, shuffled) < shared_neighbours(real, experiment.twin) < 9


def shared_neighbours(first, second, words=500):
    pairs = zip(nearest(first[:words]), nearest(second[:words]), strict=True)
    return np.mean([len(set(ours) & set(theirs)) for ours, theirs in pairs])


def test_a_final_table_is_what_the_whole_experiment_ends_with():
    corpus = count_words("a chant", ["the cat sat on the mat", "a dog lay by a log"] * 200)
    recipe = choose_recipe("tuned", steps=8, dim=8)
    (table,) = final_embeddings([RunPlan(lambda: corpus.ids, recipe, 1)], corpus, "", ignore)
    whole = train("chant", corpus, recipe, seed=1)
    assert table == pytest.approx(whole.runs["real"].final.embeddings, abs=1e-5)


def test_words_take_the_row_after_a_space_in_token_order():
    vocabulary = {"dog": 0, "Ġthe": 1, "ĠParis": 2, "Ġpizz": 3, "Ġdog": 4, "ĠDog": 5}
    rows = word_rows(vocabulary, ["dog", "Paris", "the"])
    assert list(rows.items()) == [("the", 1), ("Paris", 2), ("dog", 4)]


def test_the_recipe_drops_the_loudest_direction_and_keeps_the_next():
    signs = np.array([[a, b, c] for a in (-1, 1) for b in (-1, 1) for c in (-1, 1)], dtype=float)
    table = signs * [1, 9, 3]
    kept = reduced(table + 50, dropped=1, kept=1)
    assert kept == pytest.approx(unit_rows(table)[:, 2:], abs=1e-6)
