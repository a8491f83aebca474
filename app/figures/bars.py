"""Figures by class."""

from collections.abc import Sequence

from ...model.experiment.record import RunName
from ...model.results.probe import Probe
from ...model.results.space_summary import LabelSummary
from ...model.text.labels import class_name
from ...model.text.passages import many
from ...model.vectors.space import Space
from .figure import Figure, chance_ticks, named_ticks, share_axis
from .style import Palette


def class_bars(
    id: str,
    title: str,
    classes: Sequence[tuple[str, int, float, float]],
    measure: str,
    palette: Palette,
) -> Figure:
    """One bar for each (class, words, share, chance)."""
    labels, _, shares, chances = zip(*classes, strict=True)
    places = list(range(len(labels)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": measure,
        "x": shares,
        "y": places,
        "width": 0.55,
        "marker": {"color": [palette(label).colour for label in labels]},
        "hovertemplate": "%{x}<extra></extra>",
    }
    names = [f"{class_name(label)} ({many(size, 'word')})" for label, size, *_ in classes]
    values = [
        {"x": max(share, level), "y": place, "text": f"{share:.0%}", "xanchor": "left", "xshift": 5}
        for place, share, level in zip(places, shares, chances, strict=True)
    ]
    layout = {
        "xaxis": share_axis(1.22, dtick=0.5),
        "yaxis": named_ticks(names) | {"range": [len(labels) - 0.5, -0.5]},
        "annotations": values,
        "hovermode": "closest",
    }
    data = [bars, chance_ticks(places, chances, across=True)]
    return Figure(id, title, ("series", "share", "class"), data, layout)


def probe_bars(probe: Probe, palette: Palette, space: Space) -> dict[RunName, Figure]:
    return {
        run: class_bars(
            f"probe-{run}",
            f"How often the probe is right for each group, {space.run_name(run)}, with chance",
            [(row.name, row.words, row.accuracy, row.chance) for row in in_run.classes],
            "accuracy",
            palette,
        )
        for run, in_run in probe.runs.items()
    }


def neighbour_bars(labels: LabelSummary, palette: Palette, space: Space) -> dict[RunName, Figure]:
    return {
        run: class_bars(
            f"neighbours-{run}",
            f"How many neighbours are in the same group, {space.run_name(run)}, with chance",
            [(row.name, row.words, row.neighbours[run], row.chance) for row in labels.classes],
            "neighbours",
            palette,
        )
        for run in labels.classes[0].neighbours
    }
