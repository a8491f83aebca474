"""Printing. Names come from people's files, and a terminal would obey some of their characters."""

import re
import sys

# Control characters but the line feed, and those that turn the direction of the text round.
_OBEYED = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def shown(text: str) -> str:
    return _OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str) -> None:
    print(shown(text), flush=True)


def remark(text: str) -> None:
    """Print to standard error, so that a file or a pipe that takes the output does not get it."""
    print(shown(text), file=sys.stderr)
