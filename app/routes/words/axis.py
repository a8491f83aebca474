"""Axis: any words along the line between two groups of words."""

from fastapi import Response

from ....model.results.axis import EXAMPLES, JOBS, Along, class_lists, example_axes
from ...figures.axis import random_groups, word_bars, word_clouds
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views.site import AXIS
from ..questions import question_page
from ..showing import shows


@shows(AXIS)
def axis_page(page: Page) -> Response:
    space, labels = page.chosen.space, page.chosen.labels

    def show(along: Along) -> Context:
        if along.test is None:
            return {"figures": word_clouds(along, space, labels)}
        return {
            "figures": word_bars(along, space),
            "random": random_groups(along, space, along.test),
        }

    # The example's second group goes with its first.
    is_alone = page.asked["words"] is not None and page.asked["against"] is None
    lists = {
        name: {"words": words, "against": ""} for name, words in class_lists(space, labels).items()
    }
    changes = {"against": ""} if is_alone else {}
    return question_page(page, show, None, changes, lists=lists, elsewhere=_elsewhere(page))


def _elsewhere(page: Page) -> dict[str, dict[str, str]]:
    """The example about bias, where this space lacks its words."""
    if JOBS in example_axes(page.chosen.space.word_list) or not page.listings.can_offer_everyday:
        return {}
    everyday = page.listings.everyday
    return {f"{JOBS}, in {everyday}": vars(EXAMPLES[JOBS]) | {"space": everyday}}
