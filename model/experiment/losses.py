"""The text that a run's losses are taken on."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Ints
from .recipe import Recipe

HELD_OUT_BLOCK = 2000
LOSS_WINDOWS = 256
CURVE_LOSS_WINDOWS = 48
RECENT_STEPS = 50
"""A recipe that scores every word records its mean loss over this many steps."""


def hold_out(ids: Ints) -> tuple[Ints, Ints]:
    """The text to train on, and blocks 10, 30, 50 and so on, which are kept back."""
    block = min(HELD_OUT_BLOCK, len(ids) // 20)
    kept_back = np.arange(len(ids)) // block % 20 == 10
    return ids[~kept_back], ids[kept_back]


def loss_windows(ids: Ints, recipe: Recipe, step: int) -> Ints:
    """Windows (B, T + 1) spread evenly through the text. Only the last step uses all of them."""
    every = sliding_window_view(ids, recipe.context + 1)[:: recipe.context]
    windows = _evenly(every, LOSS_WINDOWS)
    return windows if step == recipe.steps else _evenly(windows, CURVE_LOSS_WINDOWS)


def _evenly(windows: Ints, most: int) -> Ints:
    places: Ints = np.linspace(0, len(windows) - 1, min(most, len(windows))).round().astype(int)
    return windows[places]
