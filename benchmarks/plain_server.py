"""Wordlens's own command, but with every download made afresh for whoever asks."""

import sys

from wordlens.app.cli import main
from wordlens.app.rendering import downloads

if __name__ == "__main__":
    downloads.ROOM_TO_SHARE = sys.maxsize  # no disk has that much, so no download is shared
    main()
