"""Losses and measures over the training steps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...model.experiment.curves import ChanceLevels, Curve
from ...model.experiment.record import RunName
from ...model.results.numbers import fixed, percent
from ...model.results.summary import Summary
from ...model.vectors.measures import MEASURES
from .figure import Figure, chance_line, run_line, share_axis
from .style import RUN_COLOURS

Curves = Mapping[RunName, Mapping[str, Curve]]

MEANINGS = {name: measure.question for name, measure in MEASURES.items()}
MEANINGS["loss"] = "How bad are its guesses?"


@dataclass(frozen=True)
class MeasureCurve:
    """A curve, with the figures that stand above it."""

    name: str
    meaning: str
    figure: Figure
    readings: dict[RunName, str]
    chance: str
    words: int | None
    held_out: dict[RunName, str]


def measures(
    curves: Curves,
    chance: ChanceLevels,
    steps: int,
    words: int,
    prefix: str,
    step: int | None = None,
) -> list[MeasureCurve]:
    """A curve for each recorded figure, with its readings at `step`, or else the latest."""

    def readings(name: str, written: Callable[[float | None], str]) -> dict[RunName, str]:
        recorded = {run: by_name[name] for run, by_name in curves.items() if name in by_name}
        return {run: written(_value(curve, step)) for run, curve in recorded.items()}

    def measure(name: str, level: float) -> MeasureCurve:
        is_loss = name == "loss"
        written = fixed if is_loss else percent
        return MeasureCurve(
            name,
            MEANINGS[name],
            _figure(f"{prefix}-{name}", name, curves, level, steps),
            readings(name, written),
            written(level),
            None if is_loss else words,
            readings("held_out_loss", fixed) if is_loss else {},
        )

    return [measure(name, level) for name in MEANINGS if (level := chance[name]) is not None]


def summary_measures(
    summary: Summary, prefix: str = "curve", step: int | None = None
) -> list[MeasureCurve]:
    curves = {run: in_run.curves for run, in_run in summary.runs.items()}
    return measures(
        curves, summary.chance, summary.recipe.steps, summary.corpus.measured, prefix, step
    )


def _figure(id: str, measure: str, curves: Curves, chance: float, steps: int) -> Figure:
    data = [chance_line([0, steps], [chance, chance])]
    for run, by_name in reversed(list(curves.items())):
        data.append(run_line(run, by_name[measure].steps, by_name[measure].values))
        if measure == "loss" and (held := by_name.get("held_out_loss")):
            thin = {"color": RUN_COLOURS[run], "width": 1}
            data.append(run_line(run, held.steps, held.values, name=f"{run}, held out", line=thin))
    y = {"nticks": 4, "hoverformat": ".2f"} if measure == "loss" else share_axis(1.08, dtick=0.5)
    x = {"range": [0, steps], "nticks": 5, "tickformat": ",", "showgrid": False}
    title = f"{measure.capitalize()} at each training step, real and shuffled, with chance"
    return Figure(id, title, ("run", "step", measure), data, {"xaxis": x, "yaxis": y})


def _value(curve: Curve, step: int | None) -> float | None:
    """A label set added after training is measured at fewer steps, and has no figure between."""
    by_step = dict(zip(curve.steps, curve.values, strict=True))
    return by_step.get(max(by_step, default=0) if step is None else step)
