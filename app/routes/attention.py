"""The Attention section: four views of the head on one typed sentence."""

from functools import cache, partial

from fastapi import Response
from markupsafe import Markup

from ...model.experiment.record import Experiment, RunName
from ...model.lab.transformer.journey import FIRST_NUMBERS
from ...model.lab.transformer.stages import Stage
from ...model.results.attention import Attention
from ...model.results.hiding import Hiding
from ...model.results.inputs import by_run
from ...model.results.learning import RATES, Learning, small_chance
from ...model.results.walkthrough import LOOK_UPS, OWN_WEIGHTS, Walkthrough
from ...model.text.tokens import words_of
from ..figures.arrows import key_figures
from ..figures.diagram.one_head import learning_diagrams, walk_diagrams
from ..figures.diagram.whole import Diagram
from ..figures.effects import effect_bars
from ..figures.figure import Figure
from ..figures.heatmaps import attention_heatmaps
from ..rendering.page import Page
from ..rendering.responses import Context
from ..views import site
from ..views.declaration import subject_named
from ..views.parameters import WalkStage
from .questions import question_page
from .showing import shows

LIT_AT: dict[WalkStage, Stage | None] = {
    "embed": "embeddings",
    "scores": "attention",
    "mix": "attention",
    "add": None,
    "predict": "output",
    "play": None,
}
"""The stages of Step by step, each with the part of the diagram that it is about."""
TABLE_ROWS = 10
HINGING = ("I do not", "She could not")
"""Beginnings whose next word is likely to hang on an earlier one, which Hide offers first."""


def _to_stage(page: Page, stage: Stage | None = None, **changes: int) -> Markup:
    """What a link in the diagram does on Step by step."""
    if stage is None:
        return page.links.change(**changes)
    return page.links.change(stage=next((own for own in LIT_AT if LIT_AT[own] == stage), "embed"))


def _walk_diagrams(page: Page, walk: Walkthrough, stage: WalkStage) -> dict[RunName, Diagram]:
    """A lesson's screen has no stages, so there nothing is lit or linked."""
    if not page.whole:
        return walk_diagrams(page.chosen.experiment, walk)
    link = cache(partial(_to_stage, page))  # all four drawings have the same links
    return walk_diagrams(page.chosen.experiment, walk, LIT_AT[stage], link)


def _first_numbers(experiment: Experiment, walk: Walkthrough) -> dict[RunName, list[list[float]]]:
    """The start of the embedding of each of the last few words."""
    tokens = walk.tokens[: walk.position + 1][-TABLE_ROWS:]
    ids = [experiment.corpus.index.get(token.word, 0) for token in tokens]
    return {
        name: run.final.embeddings[ids, :FIRST_NUMBERS].tolist()
        for name, run in experiment.runs.items()
    }


def _before_and_after_training(page: Page) -> dict[int, str]:
    return {0: "untrained", page.chosen.experiment.recipe.steps: "trained"}


@shows(site.HEATMAPS)
def heatmaps_page(page: Page) -> Response:
    def show(attention: Attention) -> Context:
        is_alone = "real" in page.parts
        return {
            "finding": attention.finding_without_control if is_alone else attention.finding,
            "heatmaps": attention_heatmaps(attention),
        }

    return question_page(page, show, models=_before_and_after_training(page))


@shows(site.STEPS)
def steps_page(page: Page) -> Response:
    def show(
        walk: Walkthrough,
        real: tuple[float, ...],
        shuffled: tuple[float, ...],
        stage: WalkStage | None,
    ) -> Context:
        own = by_run(real, shuffled)
        stage = stage or ("play" if walk.is_changed else "embed")
        parts = [stage, *["arrows"] * (stage == "scores")] if page.whole else page.parts
        is_on_the_way = page.whole and stage != "predict" and not walk.is_changed
        # The first stage is about numbers, and a diagram would show none.
        is_opening = page.whole and stage == "embed"
        has_diagram = page.shows("diagram") and not is_opening
        return {
            "first_numbers": _first_numbers(page.chosen.experiment, walk) if is_opening else {},
            "finding": walk.opening if is_on_the_way else walk.finding,
            "parts": parts,
            "stage": stage,
            "stages": list(LIT_AT),
            "diagrams": _walk_diagrams(page, walk, stage) if has_diagram else {},
            "own": own,
            "keys": key_figures(walk) if "arrows" in parts else None,
            # As they were dragged: scaled to sum to 1, they would slide from under the finger.
            "sliders": {run: own[run] or walk.runs[run].changed_weights for run in own},
            "look_ups": LOOK_UPS,
            "look_up": OWN_WEIGHTS if real or shuffled else walk.softness,
        }

    return question_page(page, show)


@shows(site.LEARN)
def learn_page(page: Page) -> Response:
    rates = {rate: rate for rate in RATES}

    def show(learning: Learning) -> Context:
        is_drawn = page.shows("diagram")
        return {"diagrams": learning_diagrams(page.chosen.experiment, learning) if is_drawn else {}}

    return question_page(
        page, show, rates=rates, small_chance=small_chance, models=_before_and_after_training(page)
    )


@shows(site.HIDE)
def hide_page(page: Page) -> Response:
    def show(hiding: Hiding) -> Context:
        # A lesson's screen has only the charts, so its finding is about them.
        finding = hiding.finding if page.whole or hiding.hidden else hiding.account
        known = page.chosen.experiment.corpus.index.keys()
        telling = {text: {"text": text} for text in HINGING if set(words_of(text)) <= known}
        return {"finding": finding, "bars": run_effect_bars(hiding), "telling": telling}

    # A lesson, or an address that names its experiment, keeps the section's usual sentence.
    is_opening = page.whole and not (subject_named(page.query) or "text" in page.query)
    return question_page(page, show, None, {"text": HINGING[0]} if is_opening else None)


def run_effect_bars(hiding: Hiding) -> dict[RunName, dict[str, Figure]]:
    runs, words = hiding.runs, [token.text for token in hiding.tokens]
    paid = {run: [*in_run.attention, in_run.own_attention] for run, in_run in runs.items()}
    scales = (
        max(map(max, paid.values())),
        max(abs(effect) for in_run in runs.values() for effect in in_run.effect),
    )
    return {
        run: effect_bars(run, words, paid[run], in_run.effect, hiding.hidden, scales, last_mark="")
        for run, in_run in runs.items()
    }
