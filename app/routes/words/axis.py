"""Axis: any words along the line between two groups of words."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.results.axis import Along, along_axis
from ....model.results.axis_examples import EXAMPLES, JOBS, AxisExample, class_lists, example_axes
from ...figures.axis import random_groups, word_bars, word_clouds
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views.parameters import AXIS_GROUPS
from ...views.site import AXIS
from ..showing import shows

router = APIRouter(tags=["Word"])

TypedWords = Annotated[str, Query(description="Some words, with spaces or commas between them.")]


@shows(router, AXIS)
def axis_page(page: Page) -> Response:
    space, examples = page.chosen.space, example_axes(page.chosen.space.word_list)
    typed = {group.name: page.value(group) for group in AXIS_GROUPS}
    opening = vars(next(iter(examples.values())))
    if typed["words"] is not None:  # the example's second group goes with its first
        opening = opening | {"against": ""}
    asked = {name: opening[name] if text is None else text for name, text in typed.items()}

    def result() -> Context:
        along = along_axis(space, **asked, labels=page.chosen.labels)
        if along.test is None:
            return {"result": along, "figures": word_clouds(along, space, page.chosen.labels)}
        random = random_groups(along, space, along.test)
        return {"result": along, "figures": word_bars(along, space), "random": random}

    lists = class_lists(space, page.chosen.labels)
    return render(
        page,
        result,
        asked=asked,
        examples=_elsewhere(page, examples)
        | {name: vars(example) for name, example in examples.items()},
        lists={name: {"words": words, "against": ""} for name, words in lists.items()},
    )


def _elsewhere(page: Page, examples: dict[str, AxisExample]) -> dict[str, dict[str, str]]:
    """The example about bias, where this space lacks its words."""
    if JOBS in examples or not page.listings.can_offer_everyday:
        return {}
    everyday = page.listings.everyday
    return {f"{JOBS}, in {everyday}": vars(EXAMPLES[JOBS]) | {"space": everyday}}


@router.get("/api/spaces/{name}/axis")
def space_axis(
    chosen: Chosen,
    start: TypedWords,
    end: TypedWords,
    words: TypedWords = "",
    against: TypedWords = "",
) -> Along:
    """`words`, and a second group `against`, along an axis and among random groups."""
    return along_axis(chosen.space, start, end, words, against, chosen.labels)
