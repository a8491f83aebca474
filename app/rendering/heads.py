"""What the Heads page shows, for the server's page and for the file that it saves."""

import base64
from dataclasses import dataclass

from ...model.lab.experiments.heads import HeadMaps, OpenedHead, title_of
from ...model.lab.files.catalogue import ListedModel
from ...model.lab.habits import Pattern, head_finding, ranked_by, scores_of
from ...model.lab.head_names import Head, name_of
from ..figures.figure import as_attribute
from ..figures.heatmaps import heatmap, strands, thumbnails
from .responses import Context
from .standalone import one_file

DRAWINGS = {"grid": heatmap, "lines": strands}
SAVED_SCALE = 10_000


@dataclass(frozen=True)
class PickableHead:
    """A head or a layer that can be picked in the saved file."""

    title: str
    finding: str
    places: list[int]
    """Among the file's matrices. Their mean is drawn."""


def heads_context(
    maps: HeadMaps, opened: OpenedHead, drawings: list[str], order: Pattern | None = None
) -> Context:
    scores = maps.scores
    drawn = (opened.title, scores.tokens, opened.weights, opened.sight.position, scores.looks_ahead)
    return {
        "result": opened,
        "thumbnails": thumbnails(maps.weights),
        "places": {name_of(head): place for head, place in _places(maps).items()},
        "ranking": ranked_by(scores, order) if order else [],
        "drawings": {name: DRAWINGS[name](name, *drawn) for name in drawings},
    }


def heads_file(model: ListedModel, text: str, maps: HeadMaps, opened: OpenedHead) -> str:
    def choice(layer: int, head: int | None) -> PickableHead:
        own = [at for each, at in places.items() if each[0] == layer and head in (None, each[1])]
        return PickableHead(title_of(layer, head), head_finding(maps.scores, layer, head), own)

    places, cells = _places(maps), (maps.weights.astype(float) * SAVED_SCALE).round().astype("<u2")
    choices = {name_of(head): choice(*head) for head in places}
    choices |= {str(layer): choice(layer, None) for layer in {layer for layer, _ in places}}
    weights = base64.b64encode(cells.tobytes()).decode()
    return one_file(
        "pages/saved/heads.html",
        "heads-saved.js",
        **heads_context(maps, opened, list(DRAWINGS)),
        every_head=as_attribute({"weights": weights, "scale": SAVED_SCALE, "choices": choices}),
        model=model,
        text=text,
    )


def _places(maps: HeadMaps) -> dict[Head, int]:
    return {head: place for place, head in enumerate(scores_of(maps.scores))}
