"""Losses and measures over the training steps."""

from collections.abc import Mapping

from ...model.experiment.curves import ChanceLevels, Curve
from ...model.experiment.record import RunName
from ...model.results.summary import Summary
from .figure import Figure, chance_line, run_line, share_axis
from .style import RUN_COLOURS

Curves = Mapping[RunName, Mapping[str, Curve]]


def training_curves(
    curves: Curves, chance: ChanceLevels, steps: int, prefix: str = "curve"
) -> dict[str, Figure]:
    """`neighbours` and `probe`, where there are labels, and `loss`."""
    figures = {}
    for measure in ("neighbours", "probe", "loss"):
        if (level := getattr(chance, measure)) is None:
            continue
        data = [chance_line([0, steps], [level, level])]
        for run, its in reversed(list(curves.items())):
            data.append(run_line(run, its[measure].steps, its[measure].values))
            if measure == "loss" and (held := its.get("held_out_loss")):
                thin = {"color": RUN_COLOURS[run], "width": 1}
                data.append(
                    run_line(run, held.steps, held.values, name=f"{run}, held out", line=thin)
                )
        y = (
            {"nticks": 4, "hoverformat": ".2f"}
            if measure == "loss"
            else share_axis(1.08, dtick=0.5)
        )
        x = {"range": [0, steps], "nticks": 5, "tickformat": ",", "showgrid": False}
        figures[measure] = Figure(
            f"{prefix}-{measure}",
            f"{measure.capitalize()} at each training step, real and shuffled, with chance",
            ("run", "step", measure),
            data,
            {"xaxis": x, "yaxis": y},
        )
    return figures


def summary_curves(summary: Summary, prefix: str = "curve") -> dict[str, Figure]:
    curves = {run: its.curves for run, its in summary.runs.items()}
    return training_curves(curves, summary.chance, summary.recipe.steps, prefix)
