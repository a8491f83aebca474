"""Training again and again with one thing changed. Only the final figures are kept."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..experiment.recipe import Recipe
from ..experiment.record import RUNS, RunName, run_text
from ..progress import Report
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..training.trials import RunPlan, final_outcomes
from ..vectors.measures import chance
from .records import SweepPoint, Sweeps

WIDTHS = (2, 4, 8, 16, 32, 64, 128)
SHARES = (0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0)
WINDOWS = (1, 2, 3, 4, 8, 16, None)
BLOCK = 400


def share_of(ids: Ints, share: float) -> Ints:
    """Blocks taken evenly through the text, so that a small share still samples every book."""
    blocks = [ids[at : at + BLOCK] for at in range(0, len(ids), BLOCK)]
    count = max(round(share * len(blocks)), 1)
    return np.concatenate([blocks[at * len(blocks) // count] for at in range(count)])


def run_sweeps(corpus: Corpus, labels: LabelSet, recipe: Recipe, report: Report) -> Sweeps:
    """Every run has the whole corpus's vocabulary and measured words, and seed 0."""
    recipe = replace(recipe, holds_out=False)
    texts = {run: run_text(corpus, run, 0) for run in RUNS}

    def sweep(stage: str, trials: dict[float | None, dict[RunName, RunPlan]]) -> list[SweepPoint]:
        outcomes = final_outcomes(list(trials.values()), corpus, labels, stage, report)
        return list(map(SweepPoint, trials, outcomes))

    def both(recipe: Recipe, share: float = 1) -> dict[RunName, RunPlan]:
        return {run: RunPlan(partial(share_of, ids, share), recipe) for run, ids in texts.items()}

    def shuffled_within(window: int | None) -> dict[RunName, RunPlan]:
        return {"shuffled": RunPlan(partial(corpus.shuffled, 0, window), recipe)}

    return Sweeps(
        recipe.name,
        len(labels.measured),
        chance(labels),
        sweep("Widths", {width: both(replace(recipe, dim=width)) for width in WIDTHS}),
        sweep("Shares of the text", {share: both(recipe, share) for share in SHARES}),
        sweep("Shuffling windows", {window: shuffled_within(window) for window in WINDOWS}),
    )
