"""The Attention section: four views of the head on one typed sentence."""

from fastapi import Response

from ...model.experiment.record import RunName
from ...model.results.hiding import Hiding
from ...model.results.inputs import by_run
from ...model.results.learning import RATES
from ...model.results.walkthrough import LOOK_UPS, OWN_WEIGHTS, Walkthrough
from ..figures.arrows import key_figures
from ..figures.effects import effect_bars
from ..figures.figure import Figure
from ..figures.heatmaps import attention_heatmaps
from ..rendering.page import Page
from ..rendering.responses import Context
from ..views import site
from .questions import question_page
from .showing import shows


def _before_and_after_training(page: Page) -> dict[int, str]:
    return {0: "untrained", page.chosen.experiment.recipe.steps: "trained"}


@shows(site.HEATMAPS)
def heatmaps_page(page: Page) -> Response:
    models = _before_and_after_training(page)
    return question_page(
        page, lambda result: {"heatmaps": attention_heatmaps(result)}, models=models
    )


@shows(site.STEPS)
def steps_page(page: Page) -> Response:
    def show(walk: Walkthrough, real: tuple[float, ...], shuffled: tuple[float, ...]) -> Context:
        own = by_run(real, shuffled)
        return {
            "own": own,
            "keys": key_figures(walk) if page.shows("arrows") else None,
            # As they were dragged: scaled to sum to 1, they would slide from under the finger.
            "sliders": {run: own[run] or walk.runs[run].changed_weights for run in own},
            "look_ups": LOOK_UPS,
            "look_up": OWN_WEIGHTS if real or shuffled else walk.softness,
        }

    return question_page(page, show)


@shows(site.LEARN)
def learn_page(page: Page) -> Response:
    rates = {rate: rate for rate in RATES}
    return question_page(page, rates=rates, models=_before_and_after_training(page))


@shows(site.HIDE)
def hide_page(page: Page) -> Response:
    return question_page(page, lambda result: {"bars": run_effect_bars(result)})


def run_effect_bars(hiding: Hiding) -> dict[RunName, dict[str, Figure]]:
    runs, words = hiding.runs, [token.text for token in hiding.tokens]
    paid = {run: [*in_run.attention, in_run.own_attention] for run, in_run in runs.items()}
    scales = (
        max(map(max, paid.values())),
        max(abs(effect) for in_run in runs.values() for effect in in_run.effect),
    )
    return {
        run: effect_bars(run, words, paid[run], in_run.effect, hiding.hidden, scales)
        for run, in_run in runs.items()
    }
