"""A space from a caller's own words and array."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from .space import MIN_WORDS, Space


def make_space(
    name: str, words: Iterable[str], vectors: ArrayLike, control: ArrayLike | None = None
) -> Space:
    """Put the commonest words first: a large space maps those. The arrays are copied."""
    listed = list(words)
    for word in listed:
        if not isinstance(word, str) or not word.strip() or not word.isprintable():
            raise InputError(f"Each word must be one line of text, and {word!r:.60} is not.")
    if len(listed) < MIN_WORDS:
        raise InputError(f"A space needs {MIN_WORDS} words or more, and this has {len(listed)}.")
    word, times = Counter(listed).most_common(1)[0]
    if times > 1:
        raise InputError(f"The word “{word[:40]}” is given {times} times. Keep one.")
    real = _checked(vectors, listed)
    shuffled = None if control is None else _checked(control, listed)
    if shuffled is not None and shuffled.shape != real.shape:
        raise InputError(f"The control's shape is {shuffled.shape}, and the vectors' {real.shape}.")
    return Space(name, [*map(str, listed)], real, control=shuffled, source="an array")


def _checked(vectors: ArrayLike, words: list[str]) -> Floats:
    try:
        with np.errstate(over="ignore"):
            table = np.asarray(vectors).astype(np.float32)
    except (TypeError, ValueError) as error:
        raise InputError("The vectors must be numbers, in rows of one length.") from error
    if table.ndim != 2 or len(table) != len(words) or table.shape[1] < 2:
        raise InputError(
            f"{len(words):,} words need {len(words):,} rows of two numbers or more, "
            f"and the array's shape is {table.shape}."
        )
    squares = np.einsum("wd,wd->w", table, table)
    if not (usable := np.isfinite(squares) & (squares > 0)).all():
        raise InputError(
            f"The vector of “{words[int(usable.argmin())][:40]}” has no direction: "
            "it is all zeros, or holds a number that is not finite or is far too large."
        )
    return table
