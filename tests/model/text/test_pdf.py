"""A PDF gives its words whole and in order, or says why it cannot."""

import pytest

from wordlens.model.errors import InputError
from wordlens.model.text import documents, pdf
from wordlens.model.text.documents import TextFile
from wordlens.model.text.readers import read_files

from ...fixtures import pdf_files

ENGLISH = "The old fisherman went down to the river before it was light."


def read(data):
    [document] = read_files([TextFile("a.pdf", data)])
    return document


def test_a_pdf_that_opens_without_a_password_is_read():
    assert read(pdf_files.pdf([ENGLISH], password="")).text == read(pdf_files.pdf([ENGLISH])).text


def test_the_pages_that_are_only_pictures_are_counted():
    assert "with no text: 2 of 3." in read(pdf_files.pdf([ENGLISH], blank_pages=2)).notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf_files.pdf([], blank_pages=2), "no text in it: .* Run text recognition"),
        (pdf_files.pdf([ENGLISH], password="secret"), "a PDF with a password"),
        (pdf_files.pdf([ENGLISH])[:300], "a PDF that is cut short or damaged"),
    ],
    ids=["a scan", "a password", "cut short"],
)
def test_a_pdf_that_gives_no_prose_names_the_cause(data, cause):
    with pytest.raises(InputError, match=f"“a.pdf” .*{cause}"):
        read(data)


def test_a_pdf_may_have_as_many_pages_as_the_limit(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    assert "fisherman" in read(pdf_files.pdf([ENGLISH], blank_pages=1)).text
    with pytest.raises(InputError, match="has 3 pages, and the limit is 2"):
        read(pdf_files.pdf([ENGLISH], blank_pages=2))


def test_what_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(documents, "MAX_UNPACKED", 20)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(pdf_files.pdf([ENGLISH]))
