"""Recipes: a model's sizes and its training settings.

`tuned` and `quick` were chosen by held-out loss and time alone, so no label shaped them.
"""

from dataclasses import KW_ONLY, dataclass, replace

from .errors import InputError

MAX_DIM = 256
MAX_STEPS = 20_000
MAX_SEEDS = 50
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Recipe:
    name: str
    _: KW_ONLY
    steps: int
    windows: int
    """Stretches of `context` words in one step."""
    learning_rate: float
    dim: int = 64
    context: int = 96
    weight_decay: float = 0.0
    """On the two word tables: the embeddings and the output layer."""
    head_decay: float = 0.0
    """On the other weights."""
    dropout: float = 0.0
    """The share of the numbers that enter the output layer which each step sets to zero."""
    betas: tuple[float, float] = (0.9, 0.999)
    cooldown: float = 0.0
    """The share of the steps, at the end, over which the learning rate falls to 0."""
    embedding_std: float = 1.0
    """The spread of the first embeddings. PyTorch's default is 1."""
    candidates: int | None = None
    """How many words each step scores (sampled softmax). None scores them all."""
    holds_out: bool = False
    """Whether 5 % of the text is kept from training, to measure the loss on."""

    def learning_rate_at(self, step: int) -> float:
        left = 1 - step / self.steps
        return self.learning_rate * (min(1.0, left / self.cooldown) if self.cooldown else 1.0)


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
