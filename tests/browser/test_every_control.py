"""Whatever a person does, they see what a fresh load of the resulting address shows."""

import random

import pytest

from wordlens.app.views.site import VIEWS

from .conftest import BARE
from .operating import assert_as_fresh, follow, kinds_of_control, operate, shown

# These bring out more controls. Those that their view opens with are operated there.
UNFOLDED = (
    "/write?top_k=5&n=3&words=4",
    "/write/ask?fed=true",
    "/write/ask?discovery=3&editing=true",
)
ADDRESSES = [
    *(view.example for view in VIEWS),
    "/?space=melville&projection=own&region=hAAAAA",
    "/transformer?model=one-head&stage=attention",
    *UNFOLDED,
    # Views inside a lesson, and the ways on from an error.
    *("/lessons/nouns?screen=4", "/lessons/attention?screen=10&guess=0", "/lessons/tour"),
    *("/word?word=hapy", "/probe?experiment=gone"),
]

# The same pickers stand on most views. They are operated on the map, which has them both.
SHARED, SHARED_AT = {"select-one experiment", "select-one labels"}, "/"


@pytest.mark.slow
@pytest.mark.parametrize("address", ADDRESSES)
def test_every_control_leads_to_what_its_address_shows(visit, other, address):
    usual = kinds_of_control(visit(address.partition("?")[0])) if address in UNFOLDED else set()
    page = visit(address)
    order, used = random.Random(address), set()
    at_opening, before = kinds_of_control(page), None
    assert address != SHARED_AT or at_opening >= SHARED
    skipped = set() if address == SHARED_AT else SHARED | usual
    while left := (at_opening | (in_view := kinds_of_control(page))) - used - skipped:
        kind = order.choice(sorted(left))
        if kind not in in_view:
            follow(page, address)
            before = None
        used.add(kind)
        before, was_at = before or shown(page), page.url
        operate(page, kind)
        assert page.url != was_at, f"“{kind}” is not in the address of {address}"
        after = assert_as_fresh(page, other, by_way_of=BARE)
        assert after != before, f"“{kind}” does nothing"
        before = after
    if used:
        page.go_back()
        assert_as_fresh(page, other)
