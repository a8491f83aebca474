"""Formats numbers for sentences and tables."""

import math
from decimal import Decimal


def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None else f"{share:z.{decimals}%}".replace("-", "−")


def probability(share: float) -> str:
    """With a decimal where it is small, since next-word probabilities mostly are."""
    return "<0.1%" if 0 < share < 0.0005 else percent(share, 1 if share < 0.095 else 0)


def four_digits(figure: float) -> float:
    """Four digits are all that a page draws, and keep the stored answers small."""
    return float(f"{figure:.4g}")


def fixed(number: float | None, decimals: int = 2) -> str:
    return "–" if number is None else f"{number:z,.{decimals}f}".replace("-", "−")


def signed(number: float | None, decimals: int = 2) -> str:
    """What rounds to zero has no sign."""
    is_positive = number is not None and round(number, decimals) > 0
    return f"{'+' if is_positive else ''}{fixed(number, decimals)}"


def share_of_two(contrast: float) -> float:
    """How often the first of two answers would be picked, if there were no others."""
    return (1 + math.tanh(contrast / 2)) / 2


def yes_or_no(true: bool) -> str:
    return "Yes" if true else "No"


def duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def thousands(count: int) -> str:
    return f"{count:,}"


def tiny(number: float) -> str:
    """Readable however near to 0 it is."""
    return (
        fixed(number)
        if number == 0 or abs(number) >= 0.01
        else format(Decimal(f"{number:.0e}"), "f")
    )


def rough(count: int) -> str:
    """A large count to three figures, with its size in words."""
    sizes = ("", " thousand", " million", " billion", " trillion", " quadrillion")
    size = min((len(str(count)) - 1) // 3, len(sizes) - 1)
    return f"{float(f'{count / 1000**size:.3g}'):,g}{sizes[size]}"
