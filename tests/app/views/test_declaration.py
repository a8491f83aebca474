"""What follows from a view's declaration, for every view."""

import re
from functools import partial
from unittest.mock import AsyncMock
from urllib.parse import urlencode

import pytest

from wordlens.app.jobs.job_queue import Job
from wordlens.app.views.packing import pack, unpack
from wordlens.app.views.site import FOR_LESSONS, VIEWS
from wordlens.model.errors import InputError

from ...fixtures.pages import soup, text_of

ODD_VALUES = ("", "nan", "-1", "9" * 30, "<b>odd</b>")
# These parts show something only at such an address.
OPENED_BY = {
    ("/transformer", "sums"): {"stage": "attention", "sums": True},
    **{("/word", part): {"experiment": "reference"} for part in ("next", "lines")},
    **{("/write/ask", part): {"discovery": 3} for part in ("passages", "hiding")},
}
# This is written out, because a menu worked out from the declarations could never be wrong.
MENU = {
    "Map": {"Map": "/", "Probe": "/probe", "Should I believe it?": "/evidence"},
    "Words": {
        "Neighbours": "/word",
        "Arithmetic": "/arithmetic",
        "Axis": "/axis",
        "Two spaces": "/two-spaces",
    },
    "Sentences": {
        "Compare": "/sentences",
        "Search": "/sentences/search",
        "Map": "/sentences/map",
    },
    "Attention": {
        "Heatmaps": "/attention",
        "Step by step": "/attention/steps",
        "Learn": "/attention/learn",
        "Hide": "/attention/hide",
    },
    "Write": {
        "Word by word": "/write",
        "Ask": "/write/ask",
        "Surprise": "/write/surprise",
        "Tokens": "/write/tokens",
    },
    "Lab": {
        "Transformer": "/transformer",
        "Heads": "/lab",
        "Layers": "/lab/layers",
        "Pairs": "/lab/pairs",
        "Effects": "/lab/effects",
    },
    "Train": {
        "Train": "/train",
        "Import": "/import",
        "Yours": "/experiments",
    },
    "Lessons": {"Lessons": "/lessons", "Glossary": "/glossary", "Classroom": "/room"},
}
FURTHER = {
    "/sentences/search": ["/sentences/own"],
    "/transformer": ["/transformer/decided", "/lab/anatomy"],
    "/lab": ["/lab/copying", "/lab/grow"],
    "/lab/layers": ["/lab/meanings", "/lab/fill"],
    "/lab/pairs": ["/lab/distance"],
    "/lab/effects": ["/lab/switch-off", "/lab/order"],
    "/experiments": ["/versus"],
}


@pytest.fixture
def site(serve, jobs_wait, monkeypatch):
    monkeypatch.setattr(Job, "settle", AsyncMock())  # no page waits for work that never starts
    return serve()


def links(page, menu):
    return [(link.text, link["href"]) for link in soup(page).select(f"nav.{menu} a")]


@pytest.mark.parametrize("section", MENU)
def test_the_menu_has_each_section_and_the_tabs_in_it(site, section):
    tabs = list(MENU[section].items())
    first_tabs = [(name, next(iter(MENU[name].values()))) for name in MENU]
    for _, path in tabs:
        page = site.get(path)
        assert links(page, "sections") == first_tabs
        assert text_of(page, "nav.sections [aria-current]") == section
        assert links(page, "tabs") == (tabs if len(tabs) > 1 else [])
        assert [address for _, address in links(page, "further")] == FURTHER.get(path, [])


def test_tabs_pass_on_what_their_views_share_and_sections_only_the_experiment(site):
    page = site.get("/attention?experiment=tuned&text=he+said&position=0&step=0")
    assert ("Hide", "/attention/hide?experiment=tuned&text=he+said") in links(page, "tabs")
    assert ("Words", "/word?experiment=tuned") in links(page, "sections")


@pytest.mark.slow
@pytest.mark.parametrize("view", FOR_LESSONS.values(), ids=lambda view: view.path)
def test_each_part_adds_something_and_any_other_is_refused_by_name(site, view):
    def shown(opened, *parts):
        page = site.get(view.path, params={"show": ",".join(["main", *parts])} | opened)
        # The page's links repeat the parts, which would make any two pages differ.
        return re.sub(r"main((,|%2C)[\w-]+)+", "main", page.raise_for_status().text)

    for part in view.parts:
        others = [other for other in view.parts if other != part]
        page = partial(shown, OPENED_BY.get((view.path, part), {}))
        assert page(part) != page() or page(part, *others) != page(*others), part
    refused = site.get(view.path, params={"show": "finding,sentense"})
    assert refused.status_code == 422
    assert f"no part “sentense”. Its parts are {', '.join(view.all_parts)}." in refused.text


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.path)
def test_an_odd_value_gives_a_page_with_a_way_on(site, view):
    plain = site.get(view.example).status_code
    for parameter in view.parameters:
        for value in ODD_VALUES:
            page = site.get(f"{view.example}?{urlencode({parameter.name: value})}")
            assert page.status_code in (200, 404, 422), (parameter.name, value)
            assert value or parameter.typed or page.status_code == plain, parameter.name
            assert 'class="sections"' in page.text and "<b>odd" not in page.text


def test_a_packed_text_comes_back_whole_or_not_at_all():
    text = '{"name": "猫"}' * 50
    assert unpack(pack(text), len(text)) == text
    for damaged in (pack(text)[:-8], "not packed", pack(text * 100)):
        with pytest.raises(InputError, match="cut short or damaged"):
            unpack(damaged, len(text))
