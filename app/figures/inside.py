"""The charts of the views that follow a text through the layers, or switch heads off."""

import math
from collections.abc import Sequence

from ...model.lab.experiments.layers import FollowedToken
from ...model.lab.experiments.meanings import Meanings
from ...model.lab.experiments.switch_off import AblationResult
from ...model.lab.head_names import highest_first, name_of
from .figure import Figure, Spec, chance_line, point_label, run_line
from .style import ACCENT, INK, MUTED


def _layer_axis(count: int) -> Spec:
    return {
        "title": {"text": "layers passed"},
        "range": [-0.3, count - 0.7],
        "dtick": math.ceil(count / 13),
        "tickangle": 0,
        "showgrid": False,
    }


def rank_figure(token: FollowedToken, vocabulary: int) -> Figure:
    """Rank 1 is at the top, on a log scale."""
    layers = list(range(len(token.ranks)))
    marked = {"name": "this prompt", "mode": "lines+markers", "marker": {"size": 7}}
    data = [run_line("real", layers, token.ranks, **marked)]
    if token.shuffled_ranks:
        data.append(run_line("shuffled", layers, token.shuffled_ranks))
    data.append(chance_line(layers, [vocabulary // 2] * len(layers)))
    ranks = [10**power for power in range(len(str(vocabulary)))]
    y = {"type": "log", "range": [math.log10(vocabulary) + 0.1, -0.15], "tickvals": ranks}
    return Figure(
        "rank",
        f"The rank of “{token.text.strip()}” after each layer",
        ("series", "layers passed", "rank"),
        data,
        {
            "xaxis": _layer_axis(len(layers)),
            "yaxis": y | {"tickformat": ",d", "title": {"text": "rank"}},
            "showlegend": True,
        },
    )


def meanings_figure(meanings: Meanings, layer: int) -> Figure:
    layers, context = list(range(len(meanings.across))), meanings.context

    def line(name: str, cosines: Sequence[float], colour: str, symbol: str) -> Spec:
        style = {"line": {"color": colour, "width": 2.5}, "marker": {"size": 8, "symbol": symbol}}
        return {"name": name, "x": layers, "y": cosines, "mode": "lines+markers"} | style

    data = [line("same meaning", meanings.within, INK, "circle")] if meanings.within else []
    data.append(line("different meanings", meanings.across, ACCENT, "square"))
    if baseline := [it for it in context.baseline if it is not None]:
        data.append(run_line("shuffled", layers, baseline, name="other words"))
    marker = {"type": "line", "x0": layer, "x1": layer, "yref": "paper", "y0": 0, "y1": 1}
    return Figure(
        "meanings",
        f"How alike the vectors of “{context.word}” are after each layer",
        ("series", "layers passed", "cosine"),
        data,
        {
            "xaxis": _layer_axis(len(layers)),
            "yaxis": {"title": {"text": "how alike"}, "tickformat": ".1f", "hoverformat": ".3f"},
            "shapes": [marker | {"layer": "below", "line": {"color": "var(--wash)", "width": 14}}],
            "showlegend": True,
        },
    )


def _around(title: str, values: Sequence[float]) -> Spec:
    """An axis with room for a name beside any value. Plotly's own would depend on its last draw."""
    low, high = min(0, *values), max(0, *values)
    margin = max(high - low, 0.05) * 0.08
    return {"title": {"text": title}, "range": [low - margin, high + margin]}


def looking_against_doing(result: AblationResult, position: int) -> Figure:
    """A dot for each head. The one that looks hardest is named, and the one that matters most."""
    paid, heads = result.attention[position], highest_first(result.sizes)
    named = {heads[0], highest_first(paid)[0]}
    shares, effects = (
        [grid[layer][head] for layer, head in heads] for grid in (paid, result.effect)
    )
    trace = {
        "name": "head",
        "x": shares,
        "y": effects,
        "text": [name_of(head) for head in heads],
        "mode": "markers",
        "marker": {"size": 8, "color": [INK if head in named else MUTED for head in heads]},
        "opacity": 0.75,
        "hovertemplate": "head %{text}: %{x:.0%}, %{y:+.2f}<extra></extra>",
    }
    labels = [
        point_label(name_of((at, head)), (paid[at][head], result.effect[at][head]), "above")
        for at, head in sorted(named)
    ]
    return Figure(
        "looking",
        f"Each head's attention to “{result.tokens[position].strip()}”, and its effect",
        ("series", "attention", "effect"),
        [trace],
        {
            "xaxis": _around("attention paid", shares) | {"tickformat": ".0%", "showgrid": False},
            "yaxis": _around("effect", effects) | {"zeroline": True},
            "annotations": labels,
            "hovermode": "closest",
        },
    )
