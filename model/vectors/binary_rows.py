"""word2vec's binary form: a line `count width`, then each word, a space and its raw float32s."""

import re
from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from .file_opening import HOW_TO_SAVE, Stream
from .rows import Rows

_HEADER = re.compile(rb" *(\d{1,12}) +(\d{1,12}) *\r?\n")
_MAX_WORD_BYTES = 4096
_WORD = re.compile(rb"\n?([^\x00-\x20]{0,%d}) " % _MAX_WORD_BYTES)
_READ_BYTES = 2**18


def binary_rows(stream: Stream, limit: int) -> Iterator[Rows]:
    """Yields the same rows, longer each time."""
    if not (header := _HEADER.match(stream.head)):
        raise InputError(
            f"“{stream.name}” is not a file of word vectors that Wordlens knows. {HOW_TO_SAVE}"
        )
    rows = Rows(stream.name, int(header[2]), promised=int(header[1]), place="word")
    rows.check_room(min(int(header[1]), limit))
    stream.content.read(header.end())
    size, data, at = 4 * rows.width, b"", 0
    while True:
        if len(data) - at < size + _MAX_WORD_BYTES + 2:
            data, at = data[at:] + stream.content.read(_READ_BYTES), 0
            yield rows
        if len(data) - at < size and not data[at:].strip():
            break
        if len(rows) == limit:
            rows.has_more = True
            break
        word = _WORD.match(data, at)
        if not word or word.end() + size > len(data):
            raise _broken(rows, is_at_end=len(data) - at < size + 2 or word is not None)
        rows.words.append(word[1].decode(errors="surrogateescape"))
        rows.add([len(rows) + 1], np.frombuffer(data, "<f4", rows.width, word.end()))
        at = word.end() + size
    yield rows


def _broken(rows: Rows, is_at_end: bool) -> InputError:
    if is_at_end:
        return InputError(f"“{rows.file}” is cut short, in the middle of word {len(rows) + 1:,}.")
    return InputError(
        f"Word {len(rows) + 1:,} of “{rows.file}” is not text. Either the file is damaged, or "
        f"line 1 is wrong to say that each word has {rows.width:,} numbers (32-bit floats)."
    )
