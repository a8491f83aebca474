"""Figures are those of the training step that is shown, or they say which step they are from."""

import pytest

from wordlens.app.rendering.templating import templates
from wordlens.app.routes.train.training import live_figures
from wordlens.model.experiment.curves import ChanceLevels, Curve
from wordlens.model.results.maps import word_map
from wordlens.model.storage.library import SHIPPED_ONLY
from wordlens.model.training.live import TrainingProgress

from ...fixtures.pages import finding, link, soup


def test_live_figures_are_from_one_step_of_both_runs_and_name_it(reference, word_class):
    progress = TrainingProgress(
        "Training",
        step=190,
        total_steps=500,
        classes=word_class.classes,
        chance=ChanceLevels(8, None, None),
        map=word_map(reference, word_class),
        curves={
            "real": {"loss": Curve([0, 100, 200], [8, 6, 5])},
            "shuffled": {"loss": Curve([0, 100], [8, 7])},
        },
    )
    figures = live_figures(progress, SHIPPED_ONLY)
    assert figures["measures"][0].readings == {"real": "6.00", "shuffled": "7.00"}
    ui = templates.get_template("macros/ui.html").module
    assert "at step 100" in ui.measures(figures["measures"], figures["step"])


def test_a_regions_headline_names_the_step_that_it_was_measured_at(client):
    assert finding(client.get("/?region=UAAA&step=1000")).startswith("At step 800, these 4 words")
    assert finding(client.get("/?region=UAAA")).startswith("These 4 words")


@pytest.mark.parametrize(
    ("address", "way"),
    [
        ("/?step=800&word=happy", ".marked .word"),
        ("/?step=800", ".sections a[href^='/word']"),
        ("/?step=800", ".onward a[href^='/word']"),
        ("/?step=1900", ".sections a[href^='/word']"),
        ("/?step=1900&word=happy", ".marked .word"),
        ("/word?step=800", "#result a[href^='/?']"),
        ("/word?step=800", ".sections a"),
        ("/word?step=800", ".bars .word"),
        ("/attention?step=800", ".bars .word"),
    ],
)
def test_the_step_goes_along_between_the_map_and_a_words_page(client, address, way):
    page = soup(client.get(link(client.get(address), way)))
    if the_map := page.select_one("[data-step]"):
        assert the_map["data-step"] == "800"
    else:
        assert page.select_one("[name=step][checked]")["value"] == "800"
