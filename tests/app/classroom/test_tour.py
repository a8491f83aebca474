"""The tour takes whatever is typed through every screen, with nothing downloaded."""

import pytest

from wordlens.app.classroom.lesson_file import read_lesson
from wordlens.app.classroom.lesson_folders import open_lesson
from wordlens.model.errors import InputError
from wordlens.model.storage.library import SHIPPED_ONLY

from ...fixtures.pages import link, soup

TOUR = open_lesson(SHIPPED_ONLY, "tour")


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "omg Zara's rizz is lowkey 🔥 & I can’t even",
        "Skibidi",
        "I scored 2 goals on Saturday, and <b>Mum</b> wasn't there to see {sentence}!",
    ],
)
def test_every_screen_has_its_picture_and_passes_the_sentence_on(serve, no_models, sentence):
    site = serve()
    page = site.get("/lessons/tour", params={"text": sentence})
    for _ in TOUR.screen[:-1]:
        view = soup(page.raise_for_status()).select_one(".view")
        assert not view.select(".missing, .error:not(:empty)"), page.url
        assert (sentence or TOUR.sentence).split()[0].lower()[:2] in str(view).lower()
        assert page.url.params["text"] == sentence and "<b>Mum" not in page.text
        page = site.get(link(page, ".turning [data-step-to=next]"))
    onward = [site.get(link["href"]).raise_for_status() for link in soup(page).select(".further a")]
    assert (sentence or TOUR.sentence) in [reached.url.params.get("text") for reached in onward]


def test_a_sentence_that_a_screen_cannot_take_can_be_changed_there(client):
    assert not soup(client.get("/lessons/tour?screen=3")).select(".own-sentence")
    page = soup(client.get("/lessons/tour?screen=3&text=123"))
    assert page.select_one(".own-sentence textarea").text.strip() == "123"
    assert page.select_one(".view .error").text.strip()


def test_a_lesson_links_only_to_this_server():
    text = 'title = "A"\n[[screen]]\ntitle = "B"\nlinks = { Away = "//example.org" }'
    with pytest.raises(InputError, match="a path on this server"):
        read_lesson(text, SHIPPED_ONLY)
