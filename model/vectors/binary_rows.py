"""Vectors as raw numbers: word2vec's binary form, and NumPy's arrays."""

import re
from collections.abc import Iterator
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from ..errors import InputError
from ..text.documents import Document
from .columns import FileColumn
from .file_opening import HOW_TO_SAVE, NumberedLine, Stream
from .rows import Rows, no_words

_HEADER = re.compile(rb" *(\d{1,12}) +(\d{1,12}) *\r?\n")
_MAX_WORD_BYTES = 4096
_WORD = re.compile(rb"\n?([^\0 ]{0,%d}) " % _MAX_WORD_BYTES)
_ASTRAY = re.compile(r"(?s)(?=.*[\x01-\x1f]).*[\udc80-\udcff]")
"""A “word” with both a control code and a broken letter is really some bytes of a vector."""
_READ_BYTES = 2**18


def binary_rows(stream: Stream, limit: int) -> Iterator[Rows]:
    """A line `count dim`, then each word, a space and its float32s."""
    if not (header := _HEADER.match(stream.head)):
        raise InputError(
            f"“{stream.name}” is not a file of word vectors that Wordlens knows. {HOW_TO_SAVE}"
        )
    rows = Rows.plain(stream.name, int(header[2]), int(header[1]), place="word")
    rows.check_room(min(int(header[1]), limit))
    words, encoding = rows.columns[0], stream.encoding or "utf-8"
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
        words.cells.append(text := word[1].decode(encoding, "surrogateescape"))
        if not text.isprintable() and _ASTRAY.match(text):
            raise _broken(rows, is_at_end=False)
        rows.add([len(rows) + 1], np.frombuffer(data, "<f4", rows.width, word.end()))
        at = word.end() + size
    rows.files.append(Document(stream.name, "", encoding, True, "word2vec's binary form"))
    yield rows


def _broken(rows: Rows, is_at_end: bool) -> InputError:
    if is_at_end:
        return InputError(f"“{rows.file}” is cut short, in the middle of word {len(rows) + 1:,}.")
    return InputError(
        f"Word {len(rows) + 1:,} of “{rows.file}” is not text. Either the file is damaged, or "
        f"line 1 is wrong to say that each word has {rows.width:,} numbers (32-bit floats)."
    )


def array_rows(stream: Stream, limit: int, has_metadata: bool) -> Iterator[Rows]:
    """Read from the stream, since numpy.load would unpack even the rows past the limit."""
    shape, is_by_column, dtype = _array_header(stream)
    if len(shape) != 2 or min(shape) < 0 or dtype.kind not in "fiub":
        raise InputError(
            f"“{stream.name}” is an array of {dtype.name} with the shape {shape}. Wordlens needs "
            "one of real numbers, with a row for each word and a column for each dimension."
        )
    rows, count = Rows(stream.name, shape[1], promised=shape[0], place="row"), min(shape[0], limit)
    rows.check_room(count)
    if not has_metadata:
        raise no_words(stream.name)
    rows.vector = [FileColumn(stream.name, at) for at in range(rows.width)]
    yield rows
    table = np.empty((count, rows.width), np.float32)
    with np.errstate(over="ignore", invalid="ignore"):  # such a row is left out later, with a note
        for run in table.T if is_by_column else table:
            run[:] = _read(stream, dtype, len(run))
            if is_by_column and shape[0] > count:
                stream.content.seek((shape[0] - count) * dtype.itemsize, 1)
    rows.take(table)
    rows.has_more = shape[0] > count
    rows.files.append(Document(stream.name, "", "", kind=f"a NumPy array of {dtype.name}"))
    yield rows


def array_words(stream: Stream) -> Iterator[NumberedLine]:
    shape, _, dtype = _array_header(stream)
    if len(shape) != 1 or dtype.kind != "U" or not dtype.itemsize:
        raise InputError(f"“{stream.name}” is an array of {dtype.name}, and not a list of words.")
    codec = "utf-32-be" if dtype.str[0] == ">" else "utf-32-le"  # NumPy would not catch bad codes
    for number in range(1, shape[0] + 1):
        yield number, _read(stream, dtype, 1).tobytes().decode(codec).rstrip("\0")


def _array_header(stream: Stream) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        is_first_version = npy.read_magic(stream.content) == (1, 0)
        read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, is_by_column, dtype = read(stream.content)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise EOFError from error
    if dtype.hasobject:
        raise InputError(
            f"“{stream.name}” is an array of Python objects, which is stored as a pickle. Opening "
            "one can run code, so Wordlens never does. Save plain numbers: "
            "numpy.save('vectors.npy', numpy.stack(vectors).astype('float32'))."
        )
    return shape, is_by_column, dtype


def _read(stream: Stream, dtype: np.dtype[Any], count: int) -> np.ndarray[Any, Any]:
    if len(data := stream.content.read(count * dtype.itemsize)) < count * dtype.itemsize:
        raise EOFError
    return np.frombuffer(data, dtype)
