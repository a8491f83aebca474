"""NLTK's data packages: found if they are here, downloaded if they can be."""

import io
import os
from http.client import HTTPException
from pathlib import Path
from xml.etree.ElementTree import ParseError

import nltk

from ..errors import UnavailableError
from .named_corpora import GUTENBERG

TAGGER = ("taggers/averaged_perceptron_tagger_eng", "taggers/universal_tagset")
TEXTS = ("corpora/gutenberg", "tokenizers/punkt_tab")
TIMEOUT_SECONDS = 15
"""A school's firewall may drop packets without a word."""

_PUNKT_FILES = ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt")
# NLTK finds a package if its folder is there, even the empty one that a broken download leaves.
_FILES = {
    TAGGER[0]: [
        f"averaged_perceptron_tagger_eng.{part}.json" for part in ("classes", "tagdict", "weights")
    ],
    TAGGER[1]: ["en-ptb.map"],
    TEXTS[0]: [f"{name}.txt" for name in GUTENBERG],
    TEXTS[1]: [f"english/{file}" for file in _PUNKT_FILES],
}
_PROXY_SWITCH = "NLTK_ALLOW_PROXIED_URLOPEN"
_WHEN_ONLINE = "Run “wordlens fetch” when you are online."


def is_present(resource: str) -> bool:
    try:
        for file in _FILES[resource]:
            nltk.data.find(f"{resource}/{file}")
    except LookupError:
        return False
    return True


def require(*resources: str) -> None:
    for resource in resources:
        if not is_present(resource):
            package = resource.partition("/")[2]
            remedy = _download(package)
            if not is_present(resource):
                raise UnavailableError(
                    f"NLTK's “{package}” data is not on this computer and could not be downloaded. "
                    + remedy
                )


def _download(package: str) -> str:
    """Gives what to do about it, should the package still be missing."""
    if os.environ.get("WORDLENS_OFFLINE"):
        return _WHEN_ONLINE
    # NLTK passes over this folder unless it exists, and saves somewhere else.
    named = os.environ.get("NLTK_DATA", "").split(os.pathsep)[0]
    folder = str(Path(named).expanduser()) if named else None
    try:
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        return f"The folder that NLTK_DATA names cannot be made: {error.strerror}."
    nltk.downloader.NETWORK_TIMEOUT = TIMEOUT_SECONDS  # it overrules the sockets' default
    try:
        nltk.download(
            package, folder, quiet=True, raise_on_error=True, print_error_to=io.StringIO()
        )
    except (OSError, ValueError, HTTPException, ParseError) as error:  # or a sign-in page answered
        if _PROXY_SWITCH in str(error):
            return (
                "NLTK does not download through a proxy unless you allow it. If you trust this "
                f"network's proxy, set {_PROXY_SWITCH}=1 and run “wordlens fetch”."
            )
    return _WHEN_ONLINE
