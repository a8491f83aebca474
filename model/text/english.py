"""A list of everyday English words."""

from functools import cache
from pathlib import Path


@cache
def everyday_words() -> dict[str, str]:
    """Each word, with its universal tag, or "" where no class is clear. Names have a capital."""
    lines = Path(__file__).with_name("everyday_words.txt").read_text("utf-8").splitlines()
    entries = (line.partition(" ") for line in lines if not line.startswith("#"))
    return {word: tag for word, _, tag in entries}
