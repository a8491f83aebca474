"""A user's file of vectors, as a stream: unpacked, and refused unread if it is a saved model."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, Self

from bs4.dammit import EncodingDetector
from numpy.lib.format import MAGIC_PREFIX

from ..errors import InputError
from ..text.documents import file_name, user_path
from ..text.passages import many

MAX_LINE = 200_000
HEAD_BYTES = 65_536

HOW_TO_SAVE = (
    "Save the vectors as word2vec text and import that. "
    "In gensim: model.wv.save_word2vec_format('vectors.txt')."
)
_PICKLE = (
    "is a Python pickle, such as a gensim or PyTorch model. Opening one can run code, "
    f"so Wordlens never does. {HOW_TO_SAVE}"
)
BUNDLE_MANIFEST = "bundle.json"
BUNDLE_START = rb"PK\x03\x04(?s:.{26})bundle\.json"
"""A zip's first header, with the name of the file that every bundle begins with."""
_REFUSED = {
    BUNDLE_START: "holds a Wordlens bundle that was packed again. Unpack it, and import that.",
    rb"\x80[\x02-\x05]|\(*(c[\w.]+\n\w+\n|\([dl]|[}\]])(p[01]\n|q[\x00\x01])": _PICKLE,
    rb"\xba\x16O/": (
        "is a whole fastText model, which Wordlens does not load. Import its .vec file, "
        "or save it as word2vec text with gensim: "
        "fasttext.load_facebook_vectors(path).save_word2vec_format('vectors.txt')."
    ),
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!\x1a|(?s:.{257})ustar {0,2}\0": (
        "is packed in a way that Wordlens cannot open. Unpack it, and import the file inside."
    ),
}
_PROJECTOR_PAIR = ["metadata.tsv", "vectors.tsv"]
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")

NumberedLine = tuple[int, str]
"""A line's number, and its text with the line end, if it has one."""


@dataclass(frozen=True)
class UserFile:
    path: Path
    name: str
    """The name that the user knows it by. An upload is stored under another name."""
    member: str | None = None
    """Which file to read, in a zip of several."""
    encoding: str | None = None
    """None unless the user has named one."""

    @classmethod
    def of(cls, file: "str | Path | Self") -> Self:
        if not isinstance(file, str | Path):
            return file
        path = user_path(file)
        return cls(path, file_name(path))


class Stream:
    """An unpacked file, with what its first bytes tell about it."""

    def __init__(
        self, file: UserFile, on_disk: BinaryIO, unpacked: Any, packed_metadata: UserFile | None
    ) -> None:
        self.name, self._on_disk, self.packed_metadata = file.name, on_disk, packed_metadata
        self.content = io.BufferedReader(unpacked, HEAD_BYTES)
        self.head = head = self.content.peek(HEAD_BYTES)
        self.encoding = EncodingDetector.strip_byte_order_mark(head)[1] or file.encoding
        self.is_array = head.startswith(MAGIC_PREFIX)
        # A tenth of a float's bytes are control codes. In text, only a stray word has one.
        is_wide = (self.encoding or "").startswith(("utf-16", "utf-32"))
        self.is_binary = not is_wide and 100 * len(_CONTROL_BYTE.findall(head)) > len(head)
        # Bytes that cannot be read stay as surrogates, so that they spoil only their own word.
        self._text = io.TextIOWrapper(self.content, self.encoding or "utf-8", "surrogateescape")

    @property
    def share_read(self) -> float:
        if not self._on_disk.seekable():
            return 0.0
        return self._on_disk.tell() / max(os.fstat(self._on_disk.fileno()).st_size, 1)

    def lines(self) -> Iterator[NumberedLine]:
        for number in count(1):
            try:
                line = self._text.readline(MAX_LINE + 1)
            except EOFError as error:
                raise InputError(
                    f"“{self.name}” is cut short, at line {number:,} or soon after. "
                    "Get a fresh copy."
                ) from error
            if not line:
                return
            if len(line) > MAX_LINE and not line.endswith("\n"):
                raise InputError(
                    f"Line {number:,} of “{self.name}” is over the limit of {MAX_LINE:,} "
                    "characters. A file of vectors has one word on each line."
                )
            line = line.removeprefix("\ufeff") if number == 1 else line
            if number > 1 or not re.fullmatch(r"sep=.\W*\n", line):  # a hint meant for Excel
                yield number, line


@contextmanager
def opened(file: UserFile) -> Iterator[Stream]:
    try:
        with ExitStack() as stack:
            on_disk = stack.enter_context(file.path.open("rb"))
            source: Any = on_disk
            metadata = None
            if on_disk.peek(4).startswith(b"PK\x03\x04"):
                archive = stack.enter_context(zipfile.ZipFile(on_disk))
                member, metadata = _choose_member(archive, file)
                source = archive.open(member)
            elif on_disk.peek(2).startswith(b"\x1f\x8b"):
                source = gzip.GzipFile(fileobj=on_disk)
            stream = Stream(file, on_disk, source, metadata)
            stack.enter_context(stream.content)
            for signature, refusal in _REFUSED.items():
                if re.match(signature, stream.head):
                    raise InputError(f"“{file.name}” {refusal}")
            yield stream
    except (EOFError, UnicodeError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(f"“{file.name}” is cut short or damaged. Get a fresh copy.") from error
    except OSError as error:
        raise InputError(f"“{file.name}” cannot be read: {error.strerror or error}.") from error


def _choose_member(archive: zipfile.ZipFile, file: UserFile) -> tuple[str, UserFile | None]:
    """The one file in a zip, or the vectors and their words, from the Projector or NumPy."""
    members = {
        member.filename: member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    }
    names = sorted(members, key=lambda name: PurePosixPath(name).name)
    if any(name.endswith("data.pkl") for name in names):
        raise InputError(f"“{file.name}” {_PICKLE}")
    if len(names) > 1 and any(PurePosixPath(name).name == BUNDLE_MANIFEST for name in names):
        raise InputError(
            f"“{file.name}” is a Wordlens bundle, and not a file of vectors or metadata. "
            "Import it by itself: in Python, with import_bundle."
        )
    if "[Content_Types].xml" in names:
        raise InputError(f"“{file.name}” is an Excel or Word file. Save the table as CSV (UTF-8).")
    is_plain = all(
        member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        and not member.flag_bits & 1
        for member in members.values()  # the flag means a password
    )
    if is_plain and (file.member or len(names) == 1):
        return file.member or names[0], None
    if is_plain and [PurePosixPath(name).name for name in names] == _PROJECTOR_PAIR:
        return names[1], replace(file, name=_PROJECTOR_PAIR[0], member=names[0])
    if is_plain and [PurePosixPath(name).suffix for name in names] == [".npy", ".npy"]:
        names.sort(key=lambda name: b"'descr': '<U" in archive.open(name).read(128))
        return names[0], replace(file, name=names[1], member=names[1])
    raise InputError(
        f"“{file.name}” is a zip of {many(len(names), 'file')}. "
        "Unpack it, and import the one that holds the vectors you want."
    )


def quoted(text: str) -> str:
    """A piece of the file, fit to stand in a message."""
    shown = "".join(letter if letter.isprintable() else "\ufffd" for letter in text[:40])
    return f"“{shown}{'…' if len(text) > 40 else ''}”"
