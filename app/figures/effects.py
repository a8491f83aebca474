"""Attention beside knock-out effect, token by token. The lab and the small model share it."""

from collections.abc import Collection, Sequence

from ...model.experiment.record import RunName
from ...model.results.hiding import Hiding
from .figure import Figure, Spec, named_ticks
from .style import INK


def effect_bars(
    id: str,
    tokens: Sequence[str],
    attention: Sequence[float],
    effect: Sequence[float],
    hidden: Collection[int] = (),
    scales: tuple[float, float] | None = None,
) -> dict[str, Figure]:
    """`scales` are the largest weight and effect, where two runs must share their axes."""
    places = list(range(len(effect)))
    most_paid, most_moved = scales or (max(attention), max(map(abs, effect)))
    ticks = named_ticks(tokens[:-1]) | {"tickangle": -60 if len(places) > 8 else 0}
    if len(places) > 30:
        ticks["tickfont"] = {"size": max(4, min(12, 420 // len(places)))}

    def bars(name: str, title: str, values: Sequence[float], colour: str, axis: Spec) -> Figure:
        trace = {
            "type": "bar",
            "name": name,
            "x": places,
            "y": [round(value, 4) for value in values],
            "marker": {"color": ["var(--edge)" if place in hidden else colour for place in places]},
            "hovertemplate": "%{y}<extra></extra>",
        }
        return Figure(
            f"{id}-{name}",
            title,
            ("series", "token", name),
            [trace],
            {"xaxis": ticks, "yaxis": axis},
        )

    reach = max(most_moved, 1e-3) * 1.08
    return {
        "attention": bars(
            "attention",
            "The attention that the last position pays each token",
            attention,
            "var(--bar)",
            {
                "range": [0, most_paid * 1.08],
                "tickformat": ".0%",
                "hoverformat": ".1%",
                "nticks": 5,
            },
        ),
        "effect": bars(
            "effect",
            "The change in the contrast when each token is hidden, in nats",
            effect,
            INK,
            {"range": [-reach, reach], "zeroline": True, "hoverformat": "+.2f", "nticks": 5},
        ),
    }


def run_effect_bars(hiding: Hiding) -> dict[RunName, dict[str, Figure]]:
    runs, words = hiding.runs, [token.text for token in hiding.tokens]
    scales = (
        max(weight for its in runs.values() for weight in its.attention),
        max(abs(effect) for its in runs.values() for effect in its.effect),
    )
    return {
        run: effect_bars(run, words, its.attention, its.effect, hiding.hidden, scales)
        for run, its in runs.items()
    }
