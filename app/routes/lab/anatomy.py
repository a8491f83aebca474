"""Anatomy: what a config alone says about a model."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, blaming
from ....model.lab.anatomy.describing import (
    BASE_2017_TITLE,
    CONFIG_CHARACTER_LIMIT,
    LAYER_KINDS,
    config_of,
    describe_config,
    parse_config,
    path_table,
    without_bulk,
)
from ....model.lab.anatomy.families import BASE_2017
from ....model.lab.anatomy.results import Anatomy, PathRow, anatomy_finding
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import MODEL
from ....model.results.numbers import rough
from ...figures.figure import Figure, named_ticks
from ...figures.style import MUTED, PART_COLOURS
from ...rendering.page import Page, Paged
from ...rendering.responses import Context, go_to, render
from ...services import Served
from ...views.packing import LONGEST_ADDRESS, pack, unpack
from ...views.parameters import PACKED_CONFIG, POWER
from ...views.site import ANATOMY
from ..showing import shows

router = APIRouter(tags=["Lab"])
# A form's encoding can triple the size of a config that is itself within its limit.
uploads = APIRouter(tags=["Lab"], max_body_size=700_000)


@dataclass(frozen=True)
class Pasted:
    config: str


@dataclass(frozen=True)
class Paths:
    rows: list[PathRow]


@router.get("/api/lab/anatomy")
def listed_anatomy(services: Served, model: str = DEFAULT_MODEL) -> Anatomy:
    """Layer types and parameter counts of a listed model, or of `transformer-2017`."""
    return describe_config(
        config_of(model if model == BASE_2017 else services.lab.find(model).name)
    )


@uploads.post("/api/lab/anatomy")
def pasted_anatomy(pasted: Pasted) -> Anatomy:
    """The same for the text of any `config.json`."""
    with blaming("config"):
        return describe_config(parse_config(pasted.config))


@router.get("/api/lab/paths")
def paths(length: int = 1024, width: Annotated[int, Query(le=10**9)] = 512) -> Paths:
    """Path length and work in four kinds of layer, for a text of this many tokens."""
    return Paths(path_table(length, width))


@shows(ANATOMY)
def anatomy_page(page: Page) -> Response:
    model, power, packed = page.value(MODEL), page.value(POWER), page.value(PACKED_CONFIG)
    page.cache.watch(page.services.lab.on_disk)
    with blaming(PACKED_CONFIG.name):
        config = unpack(packed, CONFIG_CHARACTER_LIMIT) if packed else ""

    def result() -> Context:
        anatomy = pasted_anatomy(Pasted(config)) if config else listed_anatomy(page.services, model)
        return {
            "result": anatomy,
            "finding": anatomy_finding(anatomy),
            "bars": parameter_bars(anatomy),
            "kinds": LAYER_KINDS,
            "largest_part": max(
                max(layer.attention or 1, layer.feed_forward or 1) for layer in anatomy.layers
            ),
            "length": 2**power,
            "paths": path_table(2**power, anatomy.width),
        }

    return render(
        page,
        result,
        model="A pasted config" if config else model,
        models=page.services.lab.titles | {BASE_2017: BASE_2017_TITLE},
        power=power,
        config=config,
        packed=packed,
    )


@uploads.post("/lab/anatomy", include_in_schema=False)
async def pasted_form(page: Paged, config: Annotated[str, Form()] = "") -> Response:
    """The config goes into the address, so that a reload or a link shows it again."""
    with blaming("config"):
        packed = pack(await run_in_threadpool(without_bulk, config))
        address = page.links.url(ANATOMY.path, **{PACKED_CONFIG.name: packed})
        if len(address) > LONGEST_ADDRESS:
            raise InputError(
                f"Even packed, that is {len(address):,} characters, and a page's address holds "
                f"{LONGEST_ADDRESS:,}. Leave out its longest lists, or send it to the API."
            )
        return go_to(page, address)


def parameter_bars(anatomy: Anatomy) -> Figure | None:
    counts = {"attention": anatomy.attention, "feed-forward": anatomy.feed_forward}
    if anatomy.feed_forward_active != anatomy.feed_forward:
        counts["feed-forward, for one token"] = anatomy.feed_forward_active
    known = {
        name: count
        for name, count in (counts | {"word embeddings": anatomy.embedding}).items()
        if count
    }
    if not known:
        return None
    places = list(range(len(known)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "name": "parameters",
        "x": [float(count) for count in known.values()],
        "y": places,
        "width": 0.36,
        "offset": 0,
        "marker": {"color": [PART_COLOURS.get(name.partition(",")[0], MUTED) for name in known]},
        "hoverinfo": "skip",
    }
    # Above each bar, not beside it, where on a phone they would leave it no room.
    captions = [
        {"text": text, "x": x, "xref": "paper", "xanchor": side, "y": place, "yanchor": "bottom"}
        for place, (name, count) in enumerate(known.items())
        for text, x, side in (
            (name, 0, "left"),
            (rough(count), 1, "right"),
        )
    ]
    layout = {
        "xaxis": {"range": [0, float(max(known.values()))], "visible": False},
        "yaxis": named_ticks(list(known)) | {"range": [len(known) - 0.5, -0.5], "visible": False},
        "annotations": captions,
    }
    return Figure("parameters", "Parameters, by part", ("series", "count", "part"), [trace], layout)
