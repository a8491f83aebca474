"""Anatomy: what a config alone says about a model."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, blaming
from ....model.lab.anatomy.describing import (
    BASE_2017,
    BASE_2017_TITLE,
    CONFIG_CHARACTER_LIMIT,
    LAYER_KINDS,
    config_of,
    describe_config,
    parse_config,
    path_table,
    without_bulk,
)
from ....model.lab.anatomy.results import Anatomy, PathRow, of_anatomy
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ...figures.lab import parameter_bars
from ...rendering.page import Page, Paged
from ...rendering.responses import Context, go_to, render
from ...services import Served
from ...views.packing import LONGEST_ADDRESS, pack, unpack
from ...views.parameters import MODEL, PACKED_CONFIG, POWER
from ...views.site import ANATOMY
from ..showing import respond, shows

router = APIRouter(tags=["Lab"])
# A form's encoding can triple the size of a config that is itself within its limit.
uploads = APIRouter(tags=["Lab"], max_body_size=700_000)

_INITIALS = {kind: kind[:3].capitalize() for kind in LAYER_KINDS}
_INITIALS |= {"full": "F", "linear": "L", "unknown": "?"}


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


@shows(router, ANATOMY)
def anatomy_page(page: Page) -> Response:
    model, power, packed = page.value(MODEL), page.value(POWER), page.value(PACKED_CONFIG)
    page.cache.watch(page.services.lab.on_disk)
    with blaming(PACKED_CONFIG.name):
        config = unpack(packed, CONFIG_CHARACTER_LIMIT) if packed else ""

    def result() -> Context:
        anatomy = pasted_anatomy(Pasted(config)) if config else listed_anatomy(page.services, model)
        return {
            "result": anatomy,
            "finding": ("In the pasted config: " if config else "") + of_anatomy(anatomy),
            "bars": parameter_bars(anatomy),
            "kinds": LAYER_KINDS,
            "initials": _INITIALS,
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
        if "hx-request" not in page.request.headers:
            query = {**page.query, PACKED_CONFIG.name: [packed]}
            return await respond(Page(page.request, page.services, ANATOMY, query))
        address = page.links.url(ANATOMY.path, **{PACKED_CONFIG.name: packed})
        if len(address) > LONGEST_ADDRESS:
            raise InputError(
                f"Even packed, that is {len(address):,} characters, and a page's address holds "
                f"{LONGEST_ADDRESS:,}. Leave out its longest lists, or send it to the API."
            )
        return go_to(page, address)
