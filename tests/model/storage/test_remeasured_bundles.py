"""The figures in a bundle are taken again from its weights, whoever wrote them."""

from dataclasses import replace

import pytest
from pytest import approx

from wordlens.model import api
from wordlens.model.training.recipes import RECIPES

from ...fixtures.bundles import EXPERIMENT, forged
from ...fixtures.samples import designed_corpus, label_table, tiny_experiment


@pytest.fixture
def library(tmp_path):
    return api.Library(tmp_path / "home")


@pytest.fixture
def receive(library, tmp_path):
    def run(bundle, file, change):
        (sent := tmp_path / "sent.wordlens").write_bytes(forged(bundle, file, change))
        notes = " ".join(api.import_bundle(library, sent, "copy").notes)
        return library.trained("copy") or library.space("copy"), "measured again" in notes

    return run


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    """The frozen bundle as it is, and its label set."""
    library = api.Library(tmp_path_factory.mktemp("honest"))
    assert api.import_bundle(library, EXPERIMENT).notes == ()
    return library.open("frozen"), library.labels(library.open("frozen"))


@pytest.fixture(scope="module")
def reference_bundle(tmp_path_factory):
    return api.export_bundle(api.Library(), "reference", tmp_path_factory.mktemp("bundle"))


def measures_of(manifest):
    return next(iter(manifest["measures"].values()))["real"]


def lower(history, name):
    history[name] = [loss - 1 for loss in history[name]]


def spread(arrays):
    arrays["real/frames"] = arrays["real/frames"] * 2


def swap_the_classes(arrays):
    for name in (name for name in arrays if "/probe/" in name):
        arrays[name] = arrays[name][:, ::-1].copy()


EDITS = {
    "the last measure": lambda manifest: measures_of(manifest)["40"].update(neighbours=0.99),
    "an earlier one": lambda manifest: measures_of(manifest)["0"].update(neighbours=0.99),
    "one class's": lambda manifest: measures_of(manifest)["40"].update(probe_by_class=[0, 0]),
    "the loss": lambda manifest: lower(manifest["histories"]["real"], "loss"),
    "the held-out loss": lambda manifest: lower(manifest["histories"]["real"], "held_out_loss"),
    "the variance": lambda manifest: manifest["histories"]["shuffled"].update(variance=0.99),
    "the map": spread,
    "the probe's readings": swap_the_classes,
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_figure_is_measured_again_and_remarked_on(honest, receive, edit):
    file = "runs.safetensors" if EDITS[edit] in (spread, swap_the_classes) else "experiment.json"
    copy, is_remarked = receive(EXPERIMENT, file, EDITS[edit])
    frozen, labels = honest
    assert is_remarked and (copy.other_seeds, copy.umap) == ((), None)
    for name, true in frozen.runs.items():
        run, scores = copy.runs[name], copy.scores(labels)[name]
        assert scores.measures == frozen.scores(labels)[name].measures
        assert scores.probabilities[40] == approx(frozen.scores(labels)[name].probabilities[40])
        assert run.frames == approx(true.frames, abs=0.01)
        for figure in ("loss", "held_out_loss", "variance"):
            assert getattr(run.history, figure) == approx(getattr(true.history, figure), abs=0.001)


def test_the_steps_between_stored_weights_stay_only_if_the_rest_is_true(library, receive, tmp_path):
    recipe = replace(RECIPES["reference"], steps=600, dim=8, windows=2, context=8)
    labels = library.add_labels(corpus := designed_corpus(), label_table())
    library.save(trained := api.train("mine", corpus, recipe, extra_labels=[labels]))
    bundle = api.export_bundle(library, "mine", tmp_path)
    assert api.import_bundle(library, bundle, "honest").notes == ()
    assert library.open("honest").runs["real"].history == trained.runs["real"].history

    copy, is_remarked = receive(
        bundle, "experiment.json", lambda manifest: lower(manifest["histories"]["shuffled"], "loss")
    )
    curves = api.summarise(copy, labels).runs["real"].curves.values()
    assert is_remarked and all(curve.steps == trained.stored_steps for curve in curves)
    assert len(trained.stored_steps) < len(trained.runs["real"].history.steps)


def flatter_the_steps_between(manifest):
    for step, measures in measures_of(manifest).items():
        if int(step) not in manifest["snapshots"]:
            measures["neighbours"] = 0.99


def flatter_another_seed(manifest):
    outcome = {"loss": 4.0, "held_out_loss": None, "neighbours": 0.99, "probe": 0.99}
    manifest["other_seeds"] = [{"seed": 1, "runs": {"real": outcome, "shuffled": outcome}}]


@pytest.mark.parametrize("edit", [flatter_the_steps_between, flatter_another_seed])
def test_an_unlikely_figure_that_cannot_be_measured_is_left_out(
    library, receive, reference_bundle, edit
):
    copy, is_remarked = receive(reference_bundle, "experiment.json", edit)
    measures = copy.scores(library.labels(copy))["real"].measures
    assert is_remarked and (list(measures), copy.other_seeds) == (copy.stored_steps, ())


def test_scores_for_labels_that_did_not_come_along_are_dropped(library, tmp_path):
    library.save(tiny_experiment())
    bundle = api.export_bundle(library, "tiny", tmp_path)
    assert api.import_bundle(library, bundle, "copy").notes == ()
    assert library.open("tiny").known_scores and not library.open("copy").known_scores


def test_a_spaces_edited_measures_are_measured_again(library, receive, tmp_path):
    bundle = api.export_bundle(library, "melville", tmp_path)
    copy, is_remarked = receive(
        bundle,
        "space.json",
        lambda manifest: manifest["label_sets"][0]["measures"]["real"].update(neighbours=0.99),
    )
    true = library.space("melville")
    labels = library.labels(true)
    stored = copy.known_scores[labels.hash]["real"].measures
    assert is_remarked and stored == true.scores(labels)["real"].measures
    assert api.import_bundle(library, bundle, "honest").notes == true.notes
