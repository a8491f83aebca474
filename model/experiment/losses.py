"""The text that a run's losses are taken on."""

import numpy as np

from ..arrays import Ints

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
