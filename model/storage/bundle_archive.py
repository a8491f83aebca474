"""A bundle's zip, from anyone: telling one, checking its list of files, and unpacking it."""

import hashlib
import re
import shutil
import stat
import struct
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ..errors import InputError, StorageError, blaming
from ..progress import Progress, Report
from ..vectors.file_opening import BUNDLE_MANIFEST, BUNDLE_START, UserFile, quoted
from .bundle_format import BUNDLE, NEEDED, OPTIONAL, PIECE_BYTES, BundleManifest, check_limits
from .safe_names import checked_name
from .space_format import VECTORS

MAX_ENTRIES = 1000
MAX_MANIFEST_BYTES = 1_000_000
MAX_SWELLING, SURELY_HARMLESS_BYTES = 50, 20_000_000
"""A zip that unpacks to more than those bytes may grow only so many times over."""

_TELLING = {BUNDLE_MANIFEST, VECTORS, "runs.safetensors"}
_LITTER = re.compile(r"(^|/)(__MACOSX/|\._[^/]*$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)")
"""What macOS and Windows add to a folder."""
_ENCRYPTED = 0x1
# What zipfile raises depends on which of a header's fields is wrong.
_DAMAGE = (
    *(BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError),
    *(struct.error, zlib.error),
)


def is_bundle(file: UserFile) -> bool:
    """A damaged bundle counts too, so that its refusal can say what is wrong."""
    with suppress(*_DAMAGE):
        if not file.path.is_file():
            return False  # a pipe can be read only once
        with file.path.open("rb") as stream:
            if re.match(BUNDLE_START, stream.read(100)):
                return True
            names = ZipFile(stream).namelist()
            return any(re.split(r"[/\\]", name)[-1] in _TELLING for name in names)
    return False


@dataclass(frozen=True)
class Archive:
    manifest: BundleManifest
    _zip: ZipFile
    _members: Mapping[str, ZipInfo]

    def unpack(self, places: Mapping[str, Path], report: Report) -> None:
        """Writes each of the manifest's files to its place, and checks it against its checksum."""
        total, done = sum(self.manifest.sizes.values()), 0
        for name, path in places.items():
            digest = hashlib.sha256()
            with path.open("wb") as file:
                for piece in _pieces(self._zip, self._members[name]):
                    digest.update(piece)
                    done += file.write(piece)
                    report(Progress("Unpacking the bundle", done / total))
            if digest.hexdigest() != self.manifest.checksums[name]:
                raise StorageError(f"{name} is damaged: it does not match its checksum.")

    def check_room(self, folder: Path) -> None:
        needed, free = sum(self.manifest.sizes.values()), shutil.disk_usage(folder).free
        if needed > free:
            raise StorageError(
                f"Unpacking it takes {needed / 1e6:,.0f} MB, and the disk of “{folder}” has only "
                f"{free / 1e6:,.0f} MB free."
            )


@contextmanager
def opened_bundle(file: UserFile) -> Iterator[Archive]:
    """Checks all that it can without unpacking. Any error in the block names the file too."""
    with blaming("file"):
        try:
            with _zip_of(file) as archive:
                members = _members(archive.infolist())
                manifest = _manifest(archive, members)
                sizes = {name: member.file_size for name, member in members.items()}
                check_limits(sizes, manifest.label_sets)
                _check_swelling(sum(sizes.values()), file.path.stat().st_size)
                _check_listing(manifest, sizes)
                yield Archive(manifest, archive, members)
        except (InputError, StorageError) as error:
            raise InputError(f"“{file.name}” cannot be imported. {error}") from error


def check_bundle(file: UserFile) -> BundleManifest:
    """Refuse at once a bundle whose list of files is wrong."""
    with opened_bundle(file) as archive:
        return archive.manifest


def _zip_of(file: UserFile) -> ZipFile:
    try:
        return ZipFile(file.path)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise StorageError(f"It cannot be read: {error.strerror}.") from error
    except _DAMAGE as error:
        cause = "is cut short or damaged. Get a fresh copy" if is_bundle(file) else "is no bundle"
        raise StorageError(f"It {cause}.") from error


def _members(entries: Sequence[ZipInfo]) -> dict[str, ZipInfo]:
    """The zip's files by name, without any folder that was put around them all."""
    if len(entries) > MAX_ENTRIES:
        raise StorageError(f"It holds {len(entries):,} files, and the limit is {MAX_ENTRIES:,}.")
    for entry in entries:
        if fault := _fault(entry):
            raise StorageError(f"It holds {quoted(entry.orig_filename)}, which {fault}.")
    files = [file for file in entries if not file.is_dir() and not _LITTER.search(file.filename)]
    names = [file.filename for file in files]
    for name, times in Counter(names).items():
        if times > 1:
            raise StorageError(f"It holds {quoted(name)} more than once.")
    manifests = [name for name in names if PurePosixPath(name).name == BUNDLE_MANIFEST]
    if len(manifests) > 1:
        raise StorageError(f"It holds {len(manifests)} bundles. Import them one at a time.")
    if not manifests:
        raise StorageError(
            f"It has no {BUNDLE_MANIFEST}. Make a bundle with “wordlens export --format bundle”."
        )
    top = manifests[0].removesuffix(BUNDLE_MANIFEST)
    if outside := [name for name in names if not name.startswith(top)]:
        raise _extra(outside[0])
    return {file.filename.removeprefix(top): file for file in files}


def _fault(entry: ZipInfo) -> str | None:
    name = entry.orig_filename  # on Windows, `filename` has had its backslashes turned round
    if ".." in re.split(r"[/\\]", name) or re.match(r"[/\\]|[A-Za-z]:", name):
        return "leads outside the bundle"
    if not name or re.search(r"[\\\0]", name):
        return "has a backslash in its name" if "\\" in name else "is not a valid file name"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a link to another file"
    if entry.flag_bits & _ENCRYPTED:
        return "is encrypted. Zip it again without a password"
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "is compressed in a way that Wordlens does not unpack"
    return None


def _manifest(archive: ZipFile, members: dict[str, ZipInfo]) -> BundleManifest:
    """Reads the manifest, and removes it from `members`."""
    entry = members.pop(BUNDLE_MANIFEST)
    if entry.file_size > MAX_MANIFEST_BYTES:
        raise StorageError(
            f"Its {BUNDLE_MANIFEST} is over the limit of {MAX_MANIFEST_BYTES / 1e6:g} MB."
        )
    manifest = BUNDLE.parse(b"".join(_pieces(archive, entry)), BUNDLE_MANIFEST)
    with suppress(InputError):
        if checked_name(manifest.name) == manifest.name:
            return manifest
    raise StorageError(f"It calls itself {quoted(manifest.name)}, which cannot be a name.")


def _check_swelling(unpacked: int, packed: int) -> None:
    if unpacked > max(SURELY_HARMLESS_BYTES, MAX_SWELLING * packed):
        raise StorageError(
            f"It unpacks to {unpacked / 1e6:,.0f} MB, which is {unpacked // packed:,} times its "
            f"size, as a zip bomb does. The limit is {MAX_SWELLING} times."
        )


def _check_listing(manifest: BundleManifest, sizes: Mapping[str, int]) -> None:
    """After this, every name in the manifest is one of the format's own."""
    needed = [*NEEDED[manifest.kind], *manifest.label_files]
    needed += [name for name in OPTIONAL[manifest.kind] if name in manifest.sizes]
    for name in (*sizes, *manifest.sizes, *manifest.checksums):
        if name not in needed:
            raise _extra(name)
    for name in needed:
        if not (name in sizes and name in manifest.sizes and name in manifest.checksums):
            raise StorageError(f"{name} is missing from it.")
        if sizes[name] != manifest.sizes[name]:
            raise StorageError(f"{name} is cut short or was changed.")


def _extra(name: str) -> StorageError:
    return StorageError(f"It holds {quoted(name)}, which is no part of a bundle.")


def _pieces(archive: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """Never more than the entry's stated size: zipfile stops there."""
    try:
        with archive.open(entry) as member:
            while piece := member.read(PIECE_BYTES):
                yield piece
    except _DAMAGE as error:
        name = PurePosixPath(entry.filename).name
        raise StorageError(f"{name} is damaged. Get a fresh copy.") from error
