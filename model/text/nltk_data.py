"""NLTK's data packages: found if they are here, downloaded if they can be."""

import io
import os
import socket
from http.client import HTTPException
from xml.etree.ElementTree import ParseError

import nltk

from ..errors import UnavailableError

TAGGER = ("taggers/averaged_perceptron_tagger_eng", "taggers/universal_tagset")
TEXTS = ("corpora/gutenberg", "tokenizers/punkt_tab")


def is_present(resource: str) -> bool:
    try:
        nltk.data.find(resource)
    except LookupError:
        return False
    return True


def require(*resources: str) -> None:
    for resource in resources:
        package = resource.partition("/")[2]
        if not is_present(resource) and not (_download(package) and is_present(resource)):
            raise UnavailableError(
                f"NLTK's “{package}” data is not on this machine and could not be downloaded. "
                "Run “wordlens fetch” when you are online."
            )


def _download(package: str) -> bool:
    if os.environ.get("WORDLENS_OFFLINE"):
        return False
    # NLTK sets no timeout, and a school's firewall may drop packets without a word.
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(15)
    try:
        return bool(nltk.download(package, quiet=True, print_error_to=io.StringIO()))
    except (OSError, HTTPException, ParseError):  # a sign-in page may answer in NLTK's place
        return False
    finally:
        socket.setdefaulttimeout(before)
