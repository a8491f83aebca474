"""The textbook way to train `OneHead`. As a program, it trains both runs of `quick`."""

import sys
from pathlib import Path

import torch

from wordlens.model.api import Recipe, choose_recipe, shipped_corpus
from wordlens.model.arrays import Ints
from wordlens.model.experiment.losses import hold_out
from wordlens.model.training.stepper import initial_model


class PlainLoop:
    """Autograd over a softmax of the whole vocabulary, on all the cores."""

    def __init__(self, recipe: Recipe, ids: Ints) -> None:
        words = len(shipped_corpus("novels").vocabulary)
        self.model = initial_model(words, recipe, 0)
        self._recipe, self._text, self._taken = recipe, torch.tensor(ids.tolist()), 0
        self._optimiser = torch.optim.AdamW(
            self.model.parameters(), betas=recipe.betas, weight_decay=recipe.weight_decay
        )

    def loss(self, windows: torch.Tensor) -> torch.Tensor:
        scores = self.model(windows[:, :-1])
        return torch.nn.functional.cross_entropy(scores.flatten(0, 1), windows[:, 1:].flatten())

    def step(self) -> None:
        recipe = self._recipe
        starts = torch.randint(len(self._text) - recipe.context, (recipe.windows, 1))
        self._optimiser.param_groups[0]["lr"] = recipe.learning_rate_at(self._taken)
        self._optimiser.zero_grad()
        self.loss(self._text[starts + torch.arange(recipe.context + 1)]).backward()
        self._optimiser.step()
        self._taken += 1


def held_out_loss(recipe: Recipe, ids: Ints) -> float:
    trained, held = hold_out(ids)
    loop = PlainLoop(recipe, trained)
    for _ in range(recipe.steps):
        loop.step()
    with torch.no_grad():
        return float(
            loop.loss(torch.tensor(held.tolist()).unfold(0, recipe.context + 1, recipe.context))
        )


if __name__ == "__main__":
    torch.manual_seed(0)
    quick, corpus = choose_recipe("quick"), shipped_corpus("novels")
    real, _ = (held_out_loss(quick, ids) for ids in (corpus.ids, corpus.shuffled(0)))
    Path(sys.argv[1]).write_text(str(real))
