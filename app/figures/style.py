"""Colours and shapes. Colours are names from the stylesheet, so they follow light and dark."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...model.experiment.record import RunName

INK, MUTED, ACCENT = "var(--ink)", "var(--muted)", "var(--accent)"
HEAT = [[0, "var(--heat-0)"], [0.35, "var(--heat-1)"], [0.7, "var(--heat-2)"], [1, "var(--heat-3)"]]
PART_COLOURS = {"attention": "var(--attention)", "feed-forward": "var(--feed-forward)"}
RUN_COLOURS: dict[RunName, str] = {"real": INK, "shuffled": "var(--control)"}
RUN_DASHES: dict[RunName, str] = {"real": "solid", "shuffled": "6px,3px"}

_SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "star", "x")
_OTHER_COLOURS = 8


@dataclass(frozen=True)
class Marker:
    colour: str
    shape: str


_WORD_CLASS_MARKERS = {
    "NOUN": Marker("var(--noun)", "circle"),
    "VERB": Marker("var(--verb)", "triangle-up"),
    "ADJ": Marker("var(--adjective)", "square"),
    "ADV": Marker("var(--adverb)", "diamond"),
}
UNLABELLED = Marker(MUTED, "circle-open")


def _marker(place: int) -> Marker:
    """When the colours run out, they come round again with other shapes."""
    turn, colour = divmod(place, _OTHER_COLOURS)
    return Marker(f"var(--class-{colour})", _SHAPES[(colour + turn) % len(_SHAPES)])


class Palette:
    """The four word classes keep their marks everywhere. Other classes get other colours."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._markers = {
            label: _marker(place) for place, label in enumerate(classes)
        } | _WORD_CLASS_MARKERS

    def __call__(self, label: str | None) -> Marker:
        return self._markers.get(label or "", UNLABELLED)


palette_of = lru_cache(64)(Palette)
"""Gives one palette object for each set of classes, so that it can be part of a cache key."""
