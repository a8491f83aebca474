"""The figures of an experiment that is still training."""

from dataclasses import dataclass, replace

from ...model.experiment.record import RunName
from ...model.training.live import TrainingProgress
from .curves import Measure, measures
from .figure import Figure
from .maps import run_maps
from .style import Palette


@dataclass(frozen=True)
class LiveFigures:
    palette: Palette
    maps: dict[RunName, Figure]
    measures: list[Measure]


def live_figures(progress: TrainingProgress) -> LiveFigures:
    palette = Palette(progress.classes)
    return LiveFigures(
        palette,
        # Each frame has axes of its own, so a zoom would not stay on the same words.
        {run: replace(it, zoom=None) for run, it in run_maps(progress.map, palette).items()},
        measures(
            progress.curves, progress.chance, progress.total_steps, len(progress.map.words), "live"
        ),
    )
