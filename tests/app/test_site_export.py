"""`wordlens export --format site`: what it says, and what it does to a folder."""

import gzip
import re
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup

from wordlens.app.classroom import lesson_folders
from wordlens.app.site_export import site as site_export
from wordlens.app.site_export import word_packs
from wordlens.app.site_export.folder import write_site
from wordlens.app.site_export.locations import Location
from wordlens.app.site_export.word_packs import COMMONEST, words_of
from wordlens.app.views.site import EXPORTED, HEATMAPS, LESSONS, MAP, NEIGHBOURS, WRITE
from wordlens.model.errors import ConflictError
from wordlens.model.storage.library import Library

from ..fixtures.samples import ANIMALS, designed_corpus


@pytest.fixture
def export(command, monkeypatch, tmp_path):
    """Makes only the map and a few words."""
    for view in set(EXPORTED) - {MAP, NEIGHBOURS, LESSONS}:
        monkeypatch.delitem(EXPORTED, view)
    for view in EXPORTED:
        monkeypatch.setitem(EXPORTED, view, {})
    monkeypatch.setattr(lesson_folders, "SHIPPED_LESSONS", ())
    monkeypatch.setattr(word_packs, "words_of", lambda *asked: words_of(*asked)[:3])
    monkeypatch.setattr(site_export, "worker", ThreadPoolExecutor)  # a process starts slowly
    return lambda *asked: command("export", *asked, "--format", "site", "--out", tmp_path / "out")


def test_it_says_whose_lines_it_publishes(export, tmp_path):
    (tmp_path / "home/lessons").mkdir(parents=True)
    (tmp_path / "home/lessons/draft.toml").write_text("title = ")
    status, printed, said = export("melville")
    assert "Your lesson draft.toml is left out. Line 1" in said
    about = (tmp_path / "out/about.html").read_text("utf-8")
    assert 'href="index.html" title="Where do the words lie?"' in about
    assert (status, printed) == (0, f"{tmp_path / 'out/index.html'}\n")
    assert "It publishes lines of four novels" in said
    assert 'data-subject="melville"' in (tmp_path / "out/index.html").read_text("utf-8")
    assert "(c) 2019 OpenAI" in (tmp_path / "out/NOTICES.txt").read_text("utf-8")
    assert "Plotly Technologies" in (tmp_path / "out/plotly-notices.txt").read_text("utf-8")


def test_words_open_on_everyday_unless_the_reader_comes_from_their_own_map(export, tmp_path):
    def menu(file):
        page = BeautifulSoup((tmp_path / "out" / file).read_text("utf-8"), "lxml")
        return {link.text: link["href"] for link in page.select(".sections a, .pickers a")}

    everyday = Location(NEIGHBOURS, "everyday").file
    export("reference")
    assert menu("index.html")["Words"] == everyday
    export("melville")
    own = Location(NEIGHBOURS, "melville").file
    assert (menu("index.html")["Words"], menu("about.html")["Words"]) == (own, everyday)
    assert menu(everyday)["Map"] == "index.html" and own in menu(everyday).values()


def test_a_changed_screen_has_one_file_however_it_was_reached():
    def at(guess, state):
        return Location.at(f"/lessons/chatbot?screen=5&guess={guess}&{urlencode({'state': state})}")

    assert at(0, "seed=1") == at(2, "temperature=0.0&seed=1&unset=at") != at(0, "seed=2")
    assert at(0, "temperature=0") == Location.at("/lessons/chatbot?screen=5&guess=-1")


def exported(folder):
    packs = (gzip.decompress(file.read_bytes()) for file in folder.glob("*.bin"))
    pages = (file.read_bytes() for file in folder.glob("*.html"))
    return b"".join([*packs, *pages]).decode()


@pytest.mark.parametrize("flags", [(), ("--with-lines",)])
def test_a_site_quotes_your_own_text_only_if_asked(export, home, tmp_path, monkeypatch, flags):
    for view in (HEATMAPS, WRITE):
        monkeypatch.setitem(EXPORTED, view, {})
    monkeypatch.setattr(site_export, "evidence_result", AsyncMock())  # it takes seconds
    status, _, said = export("tiny", *flags)
    text = re.sub("</?mark>", "", exported(tmp_path / "out")).lower()
    lines = {line.lower().strip(". ") for line in designed_corpus().sentences}
    assert status == 0 and "käfer" in text
    assert any(line in text for line in lines) is bool(flags)
    assert ("--with-lines" in said) is not bool(flags)
    writes = [file.read_text("utf-8") for file in (tmp_path / "out").glob("write-*.html")]
    assert writes and any(word in page for page in writes for word in ANIMALS) is bool(flags)


def test_a_site_leaves_out_other_work_that_is_not_shared(export, command, home, tmp_path):
    (home / "lessons").mkdir()
    (home / "lessons/ours.toml").write_text(
        'title = "About {corpus}"\nexperiment = "tiny"\n[[screen]]\ntitle = "Look"'
    )
    _, _, said = export("melville")
    assert "ours.toml is left out. It uses “tiny”, which you have not shared." in said
    assert not re.search('value="tiny"|About designed', exported(tmp_path / "out"))
    command("share", "tiny")
    assert "ours.toml is in it" in export("melville")[2]
    assert "About designed" in exported(tmp_path / "out")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("gone",), "no experiment or space called “gone”"),
        (("reference", "--run", "shuffled"), "choose neither"),
    ],
)
def test_a_refused_site_writes_nothing(export, tmp_path, asked, cause):
    status, _, said = export(*asked)
    assert status == 1 and cause in said and not (tmp_path / "out").exists()


def test_a_new_site_replaces_an_older_one_and_nothing_else(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"index.html": b"old", "private.html": b"lines"})
    write_site(tmp_path, {"index.html": b"new"})
    with pytest.raises(ConflictError, match="CNAME"):
        write_site(tmp_path, {"index.html": b"newer", "CNAME": b""})
    kept = {file.name: file.read_text() for file in tmp_path.iterdir() if file.suffix != ".json"}
    assert kept == {"CNAME": "mine", "index.html": "new"}


def test_every_word_of_what_is_exported_can_be_looked_up_and_those_mapped_of_a_lessons_space():
    library = Library()
    assert len(words_of(library, "everyday", True)) == library.space("everyday").size
    some = words_of(library, "everyday", False)
    assert "pizza" in some and COMMONEST < len(some) < 2 * COMMONEST
