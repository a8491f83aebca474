"""Wordlens's own command, but without its shared downloads and its cache of template macros."""

import sys

from wordlens.app.cli import main
from wordlens.app.rendering import downloads
from wordlens.app.rendering.templating import templates

if __name__ == "__main__":
    downloads.ROOM_TO_SHARE = sys.maxsize  # no disk has that much, so no download is shared
    templates.filters["reused"] = lambda macro, most=0: macro
    main()
