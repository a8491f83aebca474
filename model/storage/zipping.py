"""A zip that is sent as it is made, so that its files need never be in memory whole."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping


class _Outlet(io.BytesIO):
    """A buffer that refuses `tell`, which makes zipfile write straight through without seeking."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def zipped(files: Mapping[str, Iterable[bytes]], compression_level: int) -> Iterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(
        outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=compression_level
    ) as archive:
        for name, pieces in files.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(piece)
                    yield outlet.drain()
    yield outlet.drain()
