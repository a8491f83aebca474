"""Switch heads off: what each head does for an answer, beside the attention that it pays."""

from collections.abc import Sequence

from fastapi import Response

from ....model.lab.experiments.switch_off import (
    SWITCHED_OFF_LIMIT,
    AblationResult,
    ablation_finding,
    control_of,
    outcome_of,
)
from ....model.lab.head_names import highest_first, in_order, name_of
from ...figures.figure import Figure, Spec, point_label
from ...figures.style import INK, MUTED
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import ONE_PASS_SECONDS, Answers, lab_page


@shows(site.SWITCH_OFF)
async def switch_off_page(page: Page) -> Response:
    def show(
        result: AblationResult, answers: Answers, position: int | None, off: list[str]
    ) -> Context:
        position, switched = result.position(position), answers["switch-off"]
        shown: Context = {
            "position": position,
            "off": in_order(off),
            "switched": switched,
            "strongest_head": ablation_finding(result, position),
            "figure": attention_against_effect(result, position),
        }
        if off and switched.result:
            outcome = outcome_of(switched.result)
            return {**shown, "finding": outcome, "control": control_of(switched.result)}
        if page.whole and switched.result:
            return {**shown, "finding": outcome_of(switched.result)}
        return shown

    return await lab_page(page, show, wait=ONE_PASS_SECONDS, most_off=SWITCHED_OFF_LIMIT)


def _around(title: str, values: Sequence[float]) -> Spec:
    """An axis with room for a name beside any value. Plotly's own would depend on its last draw."""
    low, high = min(0, *values), max(0, *values)
    margin = max(high - low, 0.05) * 0.08
    return {"title": {"text": title}, "range": [low - margin, high + margin]}


def attention_against_effect(result: AblationResult, position: int) -> Figure:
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
            "yaxis": _around("effect of switching off", effects) | {"zeroline": True},
            "annotations": labels,
            "hovermode": "closest",
        },
    )
