"""NLTK's data, on machines where it is missing and hard to get."""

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
