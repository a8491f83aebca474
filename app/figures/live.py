"""The figures of an experiment that is still training."""

from dataclasses import dataclass

from ...model.training.live import TrainingProgress
from .curves import Measure, measures
from .style import Palette
from .word_maps import WordMaps, live_maps


@dataclass(frozen=True)
class LiveFigures:
    palette: Palette
    maps: WordMaps
    measures: list[Measure]


def live_figures(progress: TrainingProgress) -> LiveFigures:
    palette = Palette(progress.classes)
    return LiveFigures(
        palette,
        live_maps(progress.map, palette),
        measures(
            progress.curves, progress.chance, progress.total_steps, len(progress.map.words), "live"
        ),
    )
