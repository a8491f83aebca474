"""Two meanings: one word's vectors in several sentences, parting layer by layer."""

from fastapi import Response

from ....model.lab.experiments.meanings import (
    SENTENCE_LIMIT,
    SENTENCE_TOKEN_LIMIT,
    Meanings,
    lines_of,
)
from ...figures.figure import Figure, marked_line, run_line
from ...figures.style import INK
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import ONE_PASS_SECONDS, lab_page
from .layers import layer_axis

APART = "var(--class-6)"  # the accent is too like the ink in a thin line


@shows(site.MEANINGS)
async def meanings_page(page: Page) -> Response:
    def show(meanings: Meanings, one: str, another: str, layer: int | None) -> Context:
        layer = meanings.widest if layer is None else min(max(layer, 0), len(meanings.across) - 1)
        return {
            "figure": meanings_figure(meanings, layer),
            "layer": layer,
            "in_first": len(lines_of(one)),
            "sentences": lines_of(one) + lines_of(another),
        }

    limits = {"most_sentences": SENTENCE_LIMIT, "most_tokens": SENTENCE_TOKEN_LIMIT}
    return await lab_page(page, show, wait=ONE_PASS_SECONDS, limits=limits)


def meanings_figure(meanings: Meanings, layer: int) -> Figure:
    layers, context = list(range(len(meanings.across))), meanings.context
    data = [marked_line("same meaning", layers, meanings.within, INK)] if meanings.within else []
    data.append(marked_line("different meanings", layers, meanings.across, APART, "square"))
    if baseline := [cosine for cosine in context.baseline if cosine is not None]:
        data.append(run_line("shuffled", layers, baseline, name="unrelated words"))
    marker = {"type": "line", "x0": layer, "x1": layer, "yref": "paper", "y0": 0, "y1": 1}
    return Figure(
        "meanings",
        f"How alike the embeddings of “{context.word}” are after each layer",
        ("series", "after layer", "cosine"),
        data,
        {
            "xaxis": layer_axis(len(layers)),
            "yaxis": {
                "title": {"text": "cosine similarity"},
                "tickformat": ".1f",
                "hoverformat": ".3f",
            },
            "shapes": [marker | {"layer": "below", "line": {"color": "var(--wash)", "width": 14}}],
            "showlegend": True,
        },
    )
