"""Attention beside knock-out effect, token by token. The lab and the small model share it."""

from collections.abc import Collection, Sequence

from .figure import Figure, Spec, word_axis
from .style import INK


def effect_bars(
    id: str,
    tokens: Sequence[str],
    attention: Sequence[float],
    effect: Sequence[float],
    hidden: Collection[int] = (),
    scales: tuple[float, float] | None = None,
    last_mark: str = " (itself)",
) -> dict[str, Figure]:
    """The last token has attention, its own, and no effect: it makes the prediction.

    `scales` are the largest weight and effect, where two runs must share their axes.
    """
    most_paid, most_moved = scales or (max(attention), max(map(abs, effect)))
    ticks = word_axis([*tokens[:-1], tokens[-1] + last_mark], -0.5, len(tokens) - 0.5)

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
            "The attention that the last token pays to each token",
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
            "How far hiding each token moves the guess, in logits",
            effect,
            INK,
            {"range": [-reach, reach], "zeroline": True, "hoverformat": ".2f", "nticks": 5},
        ),
    }
