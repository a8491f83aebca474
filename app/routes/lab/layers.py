"""Layers: the model's best guess after each one, and a word's rank as the answer forms."""

import math

from fastapi import Response

from ....model.lab.experiments.layers import FollowedToken, LayersResult
from ...figures.figure import Figure, Spec, chance_line, named_ticks, run_line
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import ONE_PASS_SECONDS, lab_page


@shows(site.LAYERS)
async def layers_page(page: Page) -> Response:
    def show(result: LayersResult, word: str, token: int | None) -> Context:
        followed = result.choose(word.strip(), token)
        return {"followed": followed, "figure": rank_figure(followed, result.vocabulary)}

    return await lab_page(page, show, wait=ONE_PASS_SECONDS)


def rank_figure(token: FollowedToken, vocabulary: int) -> Figure:
    """Rank 1 is at the top, on a log scale."""
    layers = list(range(len(token.ranks)))
    marked = {"name": "this text", "mode": "lines+markers", "marker": {"size": 7}}
    data = [run_line("real", layers, token.ranks, **marked)]
    if token.shuffled_ranks:
        data.append(run_line("shuffled", layers, token.shuffled_ranks, name="words shuffled"))
    data.append(chance_line(layers, [vocabulary // 2] * len(layers)))
    ranks = [10**power for power in range(len(str(vocabulary)))]
    y = {"type": "log", "range": [math.log10(vocabulary) + 0.1, -0.15], "tickvals": ranks}
    return Figure(
        "rank",
        f"The rank of “{token.text.strip()}” after each layer",
        ("series", "after layer", "rank"),
        data,
        {
            "xaxis": layer_axis(len(layers)),
            "yaxis": y | {"tickformat": ",d", "title": {"text": "place among the guesses"}},
            "showlegend": True,
        },
    )


def layer_axis(count: int) -> Spec:
    """Its first place is for the embeddings, and layer 0 is the second."""
    names = ["start", *map(str, range(count - 1))]
    every = max(math.ceil(count / 7), 2)
    return named_ticks(names) | {
        "ticktext": [name if at % every == 0 else "" for at, name in enumerate(names)],
        "whole": names,
        "title": {"text": "after layer"},
        "range": [-0.3, count - 0.7],
        "tickangle": 0,
    }
