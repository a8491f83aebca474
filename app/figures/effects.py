"""Attention beside knock-out effect, token by token. The lab and the small model share it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...model.experiment.record import RunName
from ...model.results.hiding import Hiding
from ...model.results.numbers import share_of_two
from .figure import Figure, Spec, word_axis
from .style import INK


def effect_bars(
    id: str,
    tokens: Sequence[str],
    attention: Sequence[float],
    effect: Sequence[float],
    hidden: Collection[int] = (),
    scales: tuple[float, float] | None = None,
) -> dict[str, Figure]:
    """The last token has attention, its own, and no effect: it makes the prediction.

    `scales` are the largest weight and effect, where two runs must share their axes.
    """
    most_paid, most_moved = scales or (max(attention), max(map(abs, effect)))
    ticks = word_axis([*tokens[:-1], f"{tokens[-1]} (itself)"], -0.5, len(tokens) - 0.5)

    def bars(name: str, title: str, values: Sequence[float], colour: str, axis: Spec) -> Figure:
        places = list(range(len(values)))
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
            f"{title}, {id}",
            ("series", "token", name),
            [trace],
            {"xaxis": ticks, "yaxis": axis},
            words_wrapped=len(tokens),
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
            {"range": [-reach, reach], "zeroline": True, "hoverformat": ".2f", "nticks": 5},
        ),
    }


def in_shares(effects: Figure, contrast: float) -> Figure:
    """The same bars, as the change in how often the first of the two answers would be picked."""
    (trace,), intact = effects.data, share_of_two(contrast)
    changes = [round(share_of_two(contrast + effect) - intact, 4) for effect in trace["y"]]
    # A stated range, or each line of a chart that wraps would take a scale of its own.
    reach = [min(*changes, 0) - 0.05, max(*changes, 0) + 0.05]
    axis = {"range": reach, "zeroline": True, "tickformat": ".0%", "hoverformat": "+.1%"}
    return replace(
        effects,
        title="The change in the first answer's share when each token is hidden",
        data=[trace | {"y": changes}],
        layout=effects.layout | {"yaxis": axis},
    )


def run_effect_bars(hiding: Hiding) -> dict[RunName, dict[str, Figure]]:
    runs, words = hiding.runs, [token.text for token in hiding.tokens]
    paid = {run: [*in_run.attention, in_run.own_attention] for run, in_run in runs.items()}
    scales = (
        max(map(max, paid.values())),
        max(abs(effect) for in_run in runs.values() for effect in in_run.effect),
    )
    return {
        run: effect_bars(run, words, paid[run], in_run.effect, hiding.hidden, scales)
        for run, in_run in runs.items()
    }
