"""NLTK's data, on machines where it is missing and hard to get."""

import socket
from xml.etree.ElementTree import ParseError

import nltk
import pytest

from wordlens.model.errors import UnavailableError
from wordlens.model.text import nltk_data


@pytest.mark.parametrize("failure", [OSError("no route"), ParseError("a sign-in page")])
def test_a_failed_download_says_how_to_fetch_later(monkeypatch, failure):
    def download(*_, **__):
        raise failure

    monkeypatch.delenv("WORDLENS_OFFLINE", raising=False)
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk, "download", download)
    with pytest.raises(UnavailableError, match=r"“gutenberg” data .* “wordlens fetch”"):
        nltk_data.require(*nltk_data.TEXTS)


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """NLTK's only folder, which is not there yet."""
    monkeypatch.delenv("WORDLENS_OFFLINE", raising=False)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "new/nltk"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "new/nltk")])
    return tmp_path / "new/nltk"


def test_an_empty_folder_is_not_data(folder):
    for resource in (*nltk_data.TAGGER, *nltk_data.TEXTS):
        (folder / resource).mkdir(parents=True)
        assert not nltk_data.is_present(resource)


def test_the_download_goes_to_the_folder_that_was_named(folder, monkeypatch):
    def download(package, to, **_):
        assert (to, folder.is_dir()) == (str(folder), True)
        (folder / "taggers" / package).mkdir(parents=True)
        (folder / "taggers" / package / "en-ptb.map").touch()

    monkeypatch.setattr(nltk, "download", download)
    nltk_data.require("taggers/universal_tagset")
    assert nltk_data.is_present("taggers/universal_tagset")


def test_nltk_waits_no_longer_than_we_say(folder, monkeypatch):
    timeouts = []

    def urlopen(address, timeout):
        timeouts.append(timeout)
        raise TimeoutError

    monkeypatch.setattr(nltk.downloader, "urlopen", urlopen)
    with pytest.raises(UnavailableError, match="when you are online"):
        nltk_data.require(*nltk_data.TEXTS)
    assert timeouts == [nltk_data.TIMEOUT_SECONDS]


def test_a_proxy_is_named_as_the_cause(folder, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    for name in ("no_proxy", "NO_PROXY", "NLTK_ALLOW_PROXIED_URLOPEN"):
        monkeypatch.delenv(name, raising=False)
    public = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("185.199.108.133", 443))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: public)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It went online."))
    with pytest.raises(UnavailableError, match="set NLTK_ALLOW_PROXIED_URLOPEN=1"):
        nltk_data.require(*nltk_data.TEXTS)
