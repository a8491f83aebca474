"""Embedding a view, and copying it into a lesson."""

from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from wordlens.app.views.site import FOR_LESSONS, VIEWS

OPENED = {"Accept": "text/html"}


def parsed(page):
    return BeautifulSoup(page.raise_for_status().text, "html.parser")


def code_behind(client, address, link):
    share = parsed(client.get(address)).find("a", string=link)["href"]
    return parsed(client.get(share)).select_one("#code").text


def may_be_framed(page):
    return "frame-ancestors" not in page.headers["content-security-policy"]


@pytest.fixture
def site(serve, no_models):
    return serve()


@pytest.mark.slow
def test_only_reading_views_may_be_framed_and_then_nothing_in_them_writes(site):
    framed = set()
    for view in VIEWS:
        address = view.example
        assert not may_be_framed(site.get(address, params={"show": "main"}, headers=OPENED))
        show = ",".join([*view.parts, "framed"])
        page = site.get(address, params={"show": show}, headers=OPENED)
        if may_be_framed(page):
            framed.add(view.path)
            assert parsed(page).select(".sections, [hx-post] button, button[hx-post]") == [], (
                address
            )
            assert "default-src 'self'" in page.headers["content-security-policy"]
    assert framed == {*FOR_LESSONS, "/versus", "/lessons/{name}"} - {"/train"}


@pytest.mark.parametrize(
    "address",
    ["/?show=framed,mpas", "/nowhere?show=framed", "/api/spaces?show=framed", "/?show=+framed"],
)
def test_no_other_reply_may_be_framed(site, address):
    assert not may_be_framed(site.get(address, headers=OPENED))


def test_a_framed_page_is_a_strangers_even_for_the_teacher(site):
    button = "Start training"
    assert button in site.get("/lessons/nouns?screen=5").text
    assert button not in site.get("/lessons/nouns?screen=5&show=framed", headers=OPENED).text


def test_an_embed_names_the_public_address(serve):
    client = serve(public_url="https://school.example/lens")
    code = code_behind(client, '/lens/attention?text=she+"was"+<b>', "Embed this view")
    source = BeautifulSoup(code, "html.parser").iframe["src"]
    assert source.startswith("https://school.example/lens/attention?text=she+%22was%22+%3Cb%3E&")
    assert may_be_framed(client.get(source.removeprefix("https://school.example"), headers=OPENED))


@pytest.mark.slow
def test_a_copied_screen_opens_in_a_lesson_and_says_what_its_page_said(site, tmp_path):
    addresses = [
        *(
            path
            for path in FOR_LESSONS
            if path not in ("/train", "/attention/steps", "/attention/hide", "/lab/switch-off")
        ),
        # Their screens show a later stage or a folded chart, and say what that shows.
        *("/attention/steps?stage=predict", "/attention/hide?hidden=1"),
        "/axis?space=everyday&words=&against=",
        '/write/tokens?text="a"+\\+{b}+猫',
        "/?hide=NOUN&hide=VERB&step=0",
    ]
    screens = "".join(code_behind(site, path, "Copy as a lesson screen") for path in addresses)
    (tmp_path / "home/lessons").mkdir(parents=True)
    lesson = f'title = "Mine"\nexperiment = "tuned"\n{screens}'
    (tmp_path / "home/lessons/mine.toml").write_text(lesson, "utf-8")
    assert site.get("/api/lessons").json()["lessons"][-1]["warnings"] == []
    for number, address in enumerate(addresses, 1):
        page, screen = (
            parsed(site.get(path)) for path in (address, f"/lessons/mine?screen={number}")
        )
        copied = screen.select_one(".finding").text
        # A screen also has the caveats that a doubt's page puts under its picture.
        assert copied.startswith(page.select_one(".finding").text.rstrip()), address


@pytest.mark.parametrize("view", ["/experiments", "//other.example/", "javascript:alert(1)"])
def test_what_is_no_view_cannot_be_shared(site, view):
    page = site.get("/share", params={"view": view})
    assert page.status_code == 422 and "not a view that can be shared" in page.text


@pytest.mark.parametrize(
    ("view", "ticks", "parts"),
    [
        ("/word?word=good", {}, "finding,neighbours,plain"),
        ("/word?word=good&second=bad", {}, "finding,similarity,plain"),
        ("/word", {"with": ["next", "real"], "without": "plain"}, "finding,neighbours,next,real"),
        (f"/attention?text={'she+was+' * 7}", {}, "finding,form,sentence,plain"),
        ("/word", {"as": "frame"}, "finding,neighbours,probe,next,lines,similarity,framed"),
    ],
)
def test_a_screen_starts_with_the_parts_that_fit_and_a_frame_with_all(client, view, ticks, parts):
    page = parsed(client.get("/share", params={"view": view, "as": "screen"} | ticks))
    assert f'show={parts}"' in unquote(page.select_one("#code").text)
    ticked = {box["value"] for box in page.select("[type=checkbox][checked]")}
    assert ticked == set(parts.split(",")) - {"framed"}
