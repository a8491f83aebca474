"""The named recipes, and the limits on changing them.

`tuned` and `quick` were chosen by held-out loss and time alone, so no label shaped them.
"""

from dataclasses import replace

from ..errors import InputError
from ..experiment.recipe import Recipe

MAX_DIM = 256
MAX_STEPS = 20_000
MAX_SEEDS = 50
MAX_SEED = 2**32 - 1


_QUICK = Recipe(
    "quick",
    steps=500,
    windows=16,
    learning_rate=0.03,
    weight_decay=0.1,
    head_decay=0.1,
    betas=(0.8, 0.95),
    cooldown=0.8,
    embedding_std=0.05,
    candidates=400,
    holds_out=True,
)
RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe("reference", steps=4000, windows=32, learning_rate=3e-3),
        _QUICK,
        replace(
            _QUICK,
            name="tuned",
            steps=5000,
            learning_rate=0.015,
            weight_decay=0.12,
            head_decay=0.3,
            dropout=0.2,
            betas=(0.9, 0.99),
            cooldown=1.0,
            candidates=1000,
        ),
    )
}


def choose_recipe(name: str, steps: int | None = None, dim: int | None = None) -> Recipe:
    """The named recipe, with its steps or width changed if they are given."""
    if name not in RECIPES:
        raise InputError(f"There is no recipe “{name}”. Choose one of: {', '.join(RECIPES)}.")
    if steps is not None and not 1 <= steps <= MAX_STEPS:
        raise InputError(f"Steps must be from 1 to {MAX_STEPS:,}, not {steps:,}.")
    if dim is not None and not 2 <= dim <= MAX_DIM:
        raise InputError(f"The size must be from 2 to {MAX_DIM} numbers a word, not {dim:,}.")
    recipe = RECIPES[name]
    return replace(recipe, steps=steps or recipe.steps, dim=dim or recipe.dim)


def check_seed(seed: int, seeds: int = 1) -> None:
    if not 1 <= seeds <= MAX_SEEDS:
        raise InputError(f"The number of seeds must be from 1 to {MAX_SEEDS}, not {seeds:,}.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED:,}, not {seed:,}.")
