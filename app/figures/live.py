"""The figures of an experiment that is still training."""

from dataclasses import dataclass

from ...model.training.live import TrainingProgress
from .curves import MeasureCurve, measures
from .style import Palette
from .word_maps import WordMaps, live_maps


@dataclass(frozen=True)
class LiveFigures:
    palette: Palette
    maps: WordMaps
    measures: list[MeasureCurve]
    step: int
    """The latest at which both runs have been measured. One of them may be further on."""


def live_figures(progress: TrainingProgress) -> LiveFigures:
    palette = Palette(progress.classes)
    recorded = (set(curves["loss"].steps) for curves in progress.curves.values())
    step, words = max(set.intersection(*recorded), default=0), len(progress.map.words)
    return LiveFigures(
        palette,
        live_maps(progress.map, palette),
        measures(progress.curves, progress.chance, progress.total_steps, words, "live", step),
        step,
    )
