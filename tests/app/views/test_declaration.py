"""What follows from a view's declaration, for every view."""

import html
import re
from unittest.mock import AsyncMock
from urllib.parse import urlencode

import pytest

from wordlens.app.jobs.job_queue import Job
from wordlens.app.views.packing import pack, unpack
from wordlens.app.views.site import FOR_LESSONS, TABS, VIEWS
from wordlens.model.errors import InputError

ODD_VALUES = ("", "nan", "-1", "9" * 30, "<b>odd</b>")


@pytest.fixture
def site(serve, jobs_wait, monkeypatch):
    monkeypatch.setattr(Job, "settle", AsyncMock())  # no page waits for work that never starts
    return serve()


def links(page, menu):
    (nav,) = re.findall(rf'<nav class="{menu}".*?</nav>', page.text, re.S)
    return [html.unescape(it) for it in re.findall(r'href="(.*?)"', nav)]


def test_the_menu_has_each_section_and_the_tabs_behind_it(site):
    for views in TABS.values():
        page = site.get(views[0].path)
        assert links(page, "sections") == [it[0].path for it in TABS.values()]
        assert len(views) == 1 or links(page, "tabs") == [it.path for it in views]


def test_tabs_pass_on_what_their_views_share_and_sections_only_the_experiment(site):
    page = site.get("/attention?experiment=tuned&text=he+said&position=0&step=0")
    assert "/attention/hide?experiment=tuned&text=he+said" in links(page, "tabs")
    assert "/word?experiment=tuned" in links(page, "sections")


@pytest.mark.parametrize("view", FOR_LESSONS.values(), ids=lambda it: it.path)
def test_each_part_adds_something_and_any_other_is_refused_by_name(site, view):
    def shown(*parts):
        page = site.get(view.path, params={"show": ",".join(["main", *parts])})
        return page.raise_for_status().text

    for part in view.parts:
        others = [it for it in view.parts if it != part]
        assert shown(part) != shown() or shown(part, *others) != shown(*others), part
    refused = site.get(view.path, params={"show": "finding,sentense"})
    assert refused.status_code == 422
    assert f"no part “sentense”. Its parts are {', '.join(view.all_parts)}." in refused.text


@pytest.mark.parametrize("view", VIEWS, ids=lambda it: it.path)
def test_an_odd_value_gives_a_page_with_a_way_on(site, view):
    plain = site.get(view.example or view.path).status_code
    for parameter in view.parameters:
        for value in ODD_VALUES:
            page = site.get(f"{view.example or view.path}?{urlencode({parameter.name: value})}")
            assert page.status_code in (200, 404, 422), (parameter.name, value)
            assert value or parameter.typed or page.status_code == plain, parameter.name
            assert 'class="sections"' in page.text and "<b>odd" not in page.text


def test_a_packed_text_comes_back_whole_or_not_at_all():
    text = '{"name": "猫"}' * 50
    assert unpack(pack(text), len(text)) == text
    for damaged in (pack(text)[:-8], "not packed", pack(text * 100)):
        with pytest.raises(InputError, match="cut short or damaged"):
            unpack(damaged, len(text))
