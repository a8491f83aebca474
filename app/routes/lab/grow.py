"""Watch a copying head appear: the two tiny transformers through their training."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from ....model.experiment.record import RunName
from ....model.lab import growing
from ....model.lab.experiments.grow import (
    FIVE_SEEDS,
    GROW,
    LARGEST_SEED,
    SAVED_EVERY,
    TEST_SEQUENCES,
    ModelName,
    SeedsResult,
    SeenGrowth,
)
from ....model.lab.habits import NAMED_FROM
from ...figures.figure import Figure, Spec, chance_line, run_line, share_axis, shortened
from ...figures.heatmaps import heatmap
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import lab_page

TITLES: dict[ModelName, str] = {"two_layers": "two layers", "one_layer": "one layer"}
DRAWN_AS: dict[ModelName, RunName] = {"two_layers": "real", "one_layer": "shuffled"}
"""The model with one layer is the control, and gets the control's dashed line."""

router = APIRouter(include_in_schema=False)


@router.get(f"{site.GROW.path}/model.py")
def model_source() -> Response:
    return PlainTextResponse(Path(growing.__file__).with_name("tiny_transformer.py").read_bytes())


@shows(site.GROW)
async def grow_page(page: Page) -> Response:
    def show(seen: SeenGrowth) -> Context:
        seeds = FIVE_SEEDS.stored_answer()
        heatmaps = {name: _heatmap(seen, name) for name in seen.runs}
        return {"curves": _curves(seen, seeds), "heatmaps": heatmaps, "seeds": seeds}

    return await lab_page(
        page,
        show,
        lambda: {"grow": GROW.ask_from(page.asked)},
        stopped=page.asked["stop"],
        titles=TITLES,
        next_seed=(page.asked["seed"] + 1) % (LARGEST_SEED + 1),
        step_size=SAVED_EVERY,
        tests=TEST_SEQUENCES,
        copying_from=NAMED_FROM,
    )


def _heatmap(seen: SeenGrowth, name: ModelName) -> Figure:
    run = seen.runs[name]
    layer, head = map(int, run.best_head.split("."))
    title = f"Head {run.best_head} of the model with {TITLES[name]}, at step {seen.step}"
    weights = run.weights[layer, head].tolist()
    names = [shortened(symbol, 6) for symbol in seen.symbols]
    figure = heatmap(f"heatmap-{name}", title, names, weights, len(weights) - 1)
    figure.layout["shapes"] = []  # no row is chosen here
    if max(map(len, seen.symbols)) == 1:
        figure.layout["xaxis"]["tickangle"] = 0
    return figure


def _curves(seen: SeenGrowth, seeds: SeedsResult) -> Figure:
    """They end at the step that is shown, so that Play does not give the leap away."""
    reached = seen.steps[: seen.steps.index(seen.step) + 1]

    def line(name: ModelName, accuracy: list[float], seed: int) -> Spec:
        drawn = run_line(DRAWN_AS[name], reached, accuracy[: len(reached)], name=TITLES[name])
        if seed == seen.seed:
            return drawn
        thin = {"line": drawn["line"] | {"width": 1}, "opacity": 0.25, "hoverinfo": "skip"}
        return drawn | thin | {"name": f"{TITLES[name]}, seed {seed}", "showlegend": False}

    others = [
        line(name, run.accuracy, seed)
        for seed, runs in enumerate(seeds.seeds)
        for name, run in runs.items()
        if seed != seen.seed
    ]
    if others:
        others[0] |= {"name": "other tries", "showlegend": True, "legendrank": 2000}
    own = [line(name, run.accuracy, seen.seed) for name, run in seen.runs.items()]
    layout = {
        "xaxis": {
            "range": [-4, seen.planned + 16],
            "title": {"text": "practice (training steps)"},
            "showgrid": False,
        },
        "yaxis": share_axis(),
        "showlegend": True,
    }
    return Figure(
        "curves",
        "The share of the repeats that each model guesses, through its training",
        ("model", "step", "accuracy"),
        [*others, *own, chance_line([0, seen.planned], [seen.chance] * 2)],
        layout,
    )
