"""The figures of an experiment that is still training."""

from dataclasses import dataclass

from ...model.experiment.record import RunName
from ...model.training.live import TrainingProgress
from .curves import training_curves
from .figure import Figure
from .maps import run_maps
from .style import Palette


@dataclass(frozen=True)
class LiveFigures:
    palette: Palette
    maps: dict[RunName, Figure]
    curves: dict[str, Figure]


def live_figures(progress: TrainingProgress) -> LiveFigures:
    palette = Palette(progress.classes)
    return LiveFigures(
        palette,
        run_maps(progress.map, palette),
        training_curves(progress.curves, progress.chance, progress.total_steps, "live"),
    )
