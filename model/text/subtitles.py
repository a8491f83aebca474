"""The passages of subtitles: what is said, once, and without who says it."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from .passages import Passage

_WORD_TIME = re.compile(r"<[\d:.]{9,12}>")
_SPEAKER = re.compile(r"^[->\s]{0,4}([^:\n]{1,60}):(?=\s|$)", re.MULTILINE)
_SOUND = re.compile(r"(\[[^\[\]]{1,60}\])")


def subtitles(text: str) -> Iterator[Passage]:
    from pysubs2 import SSAFile

    file = SSAFile.from_string(_WORD_TIME.sub("", "\n".join(text.splitlines())))
    shown = (html.unescape(event.plaintext) for event in file.get_text_events())
    if file.format == "vtt":  # what follows a blank line is a comment, or the name of the next cue
        shown = (lines.partition("\n\n")[0] for lines in shown)
    cues = [cue for lines in shown if (cue := "\n".join(_tidy_lines(lines)))]
    repeats = [_repeated(before, cue) for before, cue in pairwise(["", *cues])]
    # People do say a line twice, but not half of the time.
    is_rolling = sum(map(bool, repeats)) > len(cues) / 3
    speakers = _speakers(cues)
    for cue, repeated in zip(cues, repeats, strict=True):
        yield Passage(cue[: (start := repeated if is_rolling else 0)], "repeated captions")
        for line in cue[start:].splitlines():
            name = _SPEAKER.match(line)
            end = name.end() if name and name[1] in speakers else 0
            yield Passage(line[:end], "speakers’ names")
            for at, part in enumerate(_SOUND.split(f"{line[end:]}\n")):
                yield Passage(part, "sounds in brackets" if at % 2 else "")


def _tidy_lines(cue: str) -> Iterator[str]:
    return filter(None, (" ".join(line.split()) for line in cue.splitlines()))


def _repeated(before: str, cue: str) -> int:
    """How many of its first characters were the last lines of the cue before it."""
    lines, running = before.split("\n")[-4:], cue.replace("\n", " ") + " "
    endings = (" ".join(lines[first:]) for first in range(len(lines)))
    return next((len(ending) for ending in endings if running.startswith(f"{ending} ")), 0)


def _speakers(cues: list[str]) -> set[str]:
    """A meeting's transcript has a name on every cue. A film's has a few, often in capitals."""
    names = Counter(name for cue in cues for name in _SPEAKER.findall(cue))
    is_meeting = sum(times for times in names.values() if times > 2) > len(cues) / 2

    def is_name(name: str, times: int) -> bool:
        words = name.split()
        if times > 2 and (times > len(cues) / 20 or all(word[0].isupper() for word in words)):
            return True
        return len(words) <= 3 and (is_meeting or name.isupper())

    return {name for name, times in names.items() if is_name(name, times)}
