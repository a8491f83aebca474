"""The shipped corpus and experiment, against the published figures."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from wordlens.model.storage.library import SHIPPED, Library
from wordlens.model.text.named_corpora import SHIPPED_CORPORA
from wordlens.model.training.preparation import corpus_from_gutenberg
from wordlens.model.training.recipes import RECIPES
from wordlens.model.vectors.measures import chance

EXPORTED = {
    "real": {"loss": 4.25, "neighbours": 0.64, "probe": 0.83},
    "shuffled": {"loss": 5.45, "neighbours": 0.36, "probe": 0.47},
}
both_runs = pytest.mark.parametrize("run", EXPORTED)


def test_the_novels_have_the_published_counts(reference, word_class):
    corpus = reference.corpus
    assert len(corpus.sentences) == 18_201
    assert len(corpus.ids) == 393_787
    assert len(corpus.vocabulary) == 3110
    sizes = dict(zip(word_class.classes, word_class.sizes, strict=True))
    assert sizes == {"NOUN": 616, "VERB": 409, "ADJ": 184, "ADV": 111}
    assert corpus.counts[1:].min() == 8
    assert corpus.counts[word_class.measured].min() == 25


@pytest.mark.slow  # NLTK's pretrained tagger reads three novels
def test_the_novels_come_out_the_same_from_nltks_data(with_nltk_data, reference):
    rebuilt = corpus_from_gutenberg(*SHIPPED_CORPORA["novels"])
    assert rebuilt.hash == reference.corpus.hash
    assert rebuilt.sentences == reference.corpus.sentences
    assert rebuilt.tags == reference.corpus.tags


def test_the_model_has_the_published_size(reference):
    assert reference.parameters == 419_622


def test_chance_levels(word_class):
    assert chance(word_class).probe == 616 / 1320
    pairs = (616 * 615 + 409 * 408 + 184 * 183 + 111 * 110) / (1320 * 1319)
    assert chance(word_class).neighbours == pytest.approx(pairs)


@both_runs
def test_the_loss_is_the_published_one(reference, run):
    losses = reference.runs[run].history.loss
    assert losses[0] == pytest.approx(8.4, abs=0.1)
    assert losses[-1] == pytest.approx(EXPORTED[run]["loss"], abs=0.05)


@both_runs
def test_neighbours_recomputed_from_the_weights(reference, word_class, run):
    vectors, truth = reference.runs[run].final.embeddings[word_class.measured], word_class.truth
    _, nearest = NearestNeighbors(n_neighbors=10, metric="cosine").fit(vectors).kneighbors()
    same = truth[nearest] == truth[:, None]

    stored = reference.known_scores[word_class.hash][run].final
    assert same.mean() == pytest.approx(stored.neighbours, abs=2e-4)
    by_class = [same[truth == label].mean() for label in range(4)]
    assert by_class == pytest.approx(stored.neighbours_by_class, abs=2e-3)
    assert same.mean() == pytest.approx(EXPORTED[run]["neighbours"], abs=0.02)


@both_runs
def test_the_probe_recomputed_from_the_weights(reference, word_class, run):
    vectors, truth = reference.runs[run].final.embeddings[word_class.measured], word_class.truth
    probe = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    with threadpool_limits(1):
        held_out = cross_val_predict(probe, vectors, truth, cv=folds, method="predict_proba")
    accuracy = (held_out.argmax(axis=1) == truth).mean()

    stored = reference.known_scores[word_class.hash][run]
    # Another processor's rounding may move a word or two that lie on a boundary.
    assert accuracy == pytest.approx(stored.final.probe, abs=2.5 / 1320)
    np.testing.assert_allclose(stored.probabilities[4000][word_class.measured], held_out, atol=0.01)
    assert accuracy == pytest.approx(EXPORTED[run]["probe"], abs=0.02)


@both_runs
def test_the_map_keeps_the_final_axes_at_every_step(reference, word_class, run):
    recorded = reference.runs[run]
    pca = PCA(2, svd_solver="full").fit(recorded.final.embeddings[word_class.measured])
    signs = np.sign((pca.transform(recorded.final.embeddings) * recorded.frames[-1]).sum(axis=0))
    for step, snapshot in recorded.snapshots.items():
        expected = pca.transform(snapshot.embeddings.astype(np.float32)) * signs
        np.testing.assert_allclose(
            recorded.frames[recorded.history.steps.index(step)], expected, atol=0.02
        )
    assert recorded.history.variance == pytest.approx(pca.explained_variance_ratio_.sum(), abs=1e-5)


def test_the_reference_is_recorded_every_100_steps(reference, word_class):
    every = list(range(0, 4001, 100))
    assert reference.runs["real"].history.steps == every
    assert list(reference.known_scores[word_class.hash]["shuffled"].measures) == every
    assert reference.stored_steps == [0, 200, 800, 2000, 4000]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_experiment_is_what_its_recipe_now_says(name):
    experiment = Library().open(name)
    assert experiment.recipe == RECIPES[name]
    assert experiment.provenance.corpus_hash == experiment.corpus.hash
    assert experiment.provenance.versions.keys() >= {"wordlens", "torch", "scikit-learn"}
    assert experiment.umap["real"].shape == experiment.umap["shuffled"].shape == (3110, 2)
