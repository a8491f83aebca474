"""The charts that go with each doubt."""

from collections.abc import Mapping, Sequence

from ...model.evidence.argument import DoubtName, Evidence
from ...model.evidence.records import Cheats, Checks, Design, Points, Seeds, SweepPoint, Sweeps
from ...model.experiment.record import RUNS, Experiment, RunName
from ...model.text.labels import LabelSet
from ...model.vectors.measures import MEASURES
from .figure import (
    Figure,
    Spec,
    chance_line,
    chance_ticks,
    named_ticks,
    point_label,
    run_line,
    share_axis,
)
from .maps import word_marks
from .style import RUN_COLOURS, Palette

_MARKERS: dict[RunName, Spec] = {
    "real": {"color": RUN_COLOURS["real"], "size": 7},
    "shuffled": {"color": RUN_COLOURS["shuffled"], "size": 7, "symbol": "x"},
}


def doubt_figures(
    doubt: DoubtName,
    evidence: Evidence,
    experiment: Experiment,
    labels: LabelSet | None,
    vectors: str,
) -> dict[str, Figure]:
    checks, sweeps = evidence.checks, evidence.sweeps
    if doubt == "cheats":
        return _cheats(evidence.cheats)
    if doubt == "luck" and evidence.seeds:
        return {measure: _seeds(evidence.seeds, measure) for measure in MEASURES}
    if doubt == "size":
        widths = [f"{point.setting:.0f}" for point in sweeps.widths]
        shares = [f"{point.setting:.0%}" for point in sweeps.shares]
        return _sweep("widths", "numbers a word", widths, sweeps.widths, sweeps) | _sweep(
            "shares", "share of the text", shares, sweeps.shares, sweeps
        )
    if doubt == "order":
        names = [
            f"{point.setting:.0f}" if point.setting else "sentence" for point in sweeps.windows
        ]
        return _sweep("windows", "words shuffled together", names, sweeps.windows, sweeps)
    if checks and doubt == "frequency":
        return _frequency(checks)
    if checks and labels and doubt == "counting":
        chosen = next((kind for kind in checks.vectors if kind.name == vectors), checks.vectors[-1])
        words = [experiment.corpus.vocabulary[word] for word in labels.measured]
        classes = [labels.classes[place] for place in labels.truth]
        return {
            run: _map(
                f"vectors-{run}",
                f"{chosen.title}, {run} run",
                words,
                classes,
                points,
                labels.classes,
            )
            for run, points in chosen.points.items()
        }
    return {}


def _map(
    id: str,
    title: str,
    words: Sequence[str],
    classes: Sequence[str],
    points: Points,
    order: Sequence[str] = (),
    reach: float = 1.092,
) -> Figure:
    """Maps whose ids are alike up to a hyphen zoom together."""
    axis = {"range": [-reach, reach], "visible": False}
    layout = {
        "xaxis": axis,
        "yaxis": axis | {"scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "hovermode": "closest",
    }
    data = word_marks(words, classes, points.x, points.y, Palette(order))
    return Figure(id, title, ("class", "x", "y"), data, layout, zoom=id.partition("-")[0])


def _cheats(cheats: Cheats) -> dict[str, Figure]:
    noise, designed, sixty = cheats.noise, cheats.designed, cheats.sixty
    groups = [f"group {cluster + 1}" for cluster in noise.clusters]
    figures = {
        "clusters": _map(
            "clusters",
            "Noise, coloured by k-means",
            noise.words,
            groups,
            noise.points,
            sorted(set(groups)),
        ),
        "noise": _map(
            "noise", "The same noise, by word class", noise.words, noise.classes, noise.points
        ),
        "sixty": _map(
            "sixty", "The map from sixty sentences", sixty.words, sixty.classes, sixty.points
        ),
    }
    for name, design in (("grammatical", designed.grammatical), ("arbitrary", designed.arbitrary)):
        title = f"The map from {name} sentences"
        figures[name] = _map(
            name, title, designed.words, designed.classes, design.points, reach=1.35
        )
        figures[name].layout["annotations"] = [
            _slot_name(designed.words, design, slot) for slot in set(design.slots)
        ]
    losses = [run_line(run, sixty.steps, loss) for run, loss in sixty.loss.items()]
    figures["loss"] = Figure(
        "sixty-loss",
        "The loss on sixty sentences",
        ("run", "step", "loss"),
        [*losses, chance_line([0, sixty.steps[-1]], [sixty.chance_loss] * 2)],
        {
            "xaxis": {"title": {"text": "step"}},
            "yaxis": {"rangemode": "tozero"},
            "showlegend": True,
        },
    )
    return figures


def _slot_name(words: Sequence[str], design: Design, slot: int) -> Spec:
    """Words that share a slot lie on top of each other, so they are named together."""
    own = [at for at, filled in enumerate(design.slots) if filled == slot]
    x, y = (sum(axis[at] for at in own) / len(own) for axis in (design.points.x, design.points.y))
    names = ", ".join(words[at] for at in own)
    return point_label(names, (x, y), "above" if slot % 2 else "below")


def _seeds(recipes: Sequence[Seeds], measure: str) -> Figure:
    def dots(run: RunName) -> Spec:
        x = [result.runs[run][measure] for seeds in recipes for result in seeds.results]
        y = [row for row, seeds in enumerate(recipes) for _ in seeds.results]
        marker = _MARKERS[run] | {"size": 10, "opacity": 0.6}
        return {"name": run, "x": x, "y": y, "mode": "markers", "marker": marker}

    levels = [seeds.chance[measure] for seeds in recipes]
    layout = {
        "xaxis": share_axis(),
        "yaxis": named_ticks([seeds.recipe for seeds in recipes])
        | {"range": [len(recipes) - 0.5, -0.5]},
        "hovermode": "closest",
        "showlegend": True,
    }
    data = [*map(dots, RUNS), chance_ticks(range(len(recipes)), levels, across=True)]
    return Figure(
        f"seeds-{measure}",
        f"{measure.capitalize()} for each seed",
        ("run", measure, "recipe"),
        data,
        layout,
    )


def _lines(
    id: str,
    what: str,
    along: str,
    ticks: Sequence[str],
    runs: Mapping[RunName, Sequence[float]],
    chance: Sequence[float] | None,
) -> Figure:
    places = range(len(ticks))
    data = [
        run_line(run, places, values, mode="lines+markers", marker=_MARKERS[run])
        for run, values in runs.items()
    ]
    layout = {
        "xaxis": named_ticks(ticks)
        | {"title": {"text": along}, "tickangle": -30 if "–" in "".join(ticks) else 0},
        "yaxis": share_axis() if chance else {"rangemode": "tozero", "hoverformat": ".2f"},
        "showlegend": True,
    }
    data += [chance_line(places, chance)] if chance else []
    return Figure(id, f"{what.capitalize()}, by {along}", ("run", along, what), data, layout)


def _sweep(
    name: str, along: str, ticks: Sequence[str], points: Sequence[SweepPoint], sweeps: Sweeps
) -> dict[str, Figure]:
    return {
        f"{name}-{measure}": _lines(
            f"{name}-{measure}",
            measure,
            along,
            ticks,
            {run: [point.runs[run][measure] or 0 for point in points] for run in points[0].runs},
            [sweeps.chance[measure]] * len(points),
        )
        for measure in MEASURES
    }


def _frequency(checks: Checks) -> dict[str, Figure]:
    bands = checks.frequency.bands
    ticks = [
        f"{band.least}+" if band is bands[-1] else f"{band.least}–{band.most}" for band in bands
    ]
    moved = {run: [band.moved[run] for band in bands] for run in RUNS}
    return {
        measure: _lines(
            f"bands-{measure}",
            measure,
            "times seen",
            ticks,
            {run: [band.runs[run][measure] for band in bands] for run in RUNS},
            [band.chance[measure] for band in bands],
        )
        for measure in MEASURES
    } | {"moved": _lines("moved", "distance moved", "times seen", ticks, moved, None)}
