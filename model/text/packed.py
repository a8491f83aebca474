"""The prose of a Word file and of an EPUB, which are both zips."""

import io
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from ..errors import InputError
from .documents import ADVICE, Document, TextFile, check_unpacked, decode
from .passages import Passage
from .web_pages import html_passages


def zipped(file: TextFile) -> Document:
    with ZipFile(io.BytesIO(file.data)) as archive:
        check_unpacked(sum(it.file_size for it in archive.infolist()), file)  # none can give more
        names = archive.namelist()
        if "META-INF/container.xml" in names:
            return file.unpacked("an EPUB", _epub(archive, file))
        if any(name.startswith("word/") for name in names):
            return file.unpacked("a Word file", _word(file))
    raise InputError(
        f"“{file.name}” is a zip, or a file such as Excel's, "
        f"and not a Word file or an EPUB. {ADVICE}"
    )


def _word(file: TextFile) -> list[Passage]:
    import mammoth

    converted = mammoth.convert_to_html(
        io.BytesIO(file.data), convert_image=lambda _: [], include_embedded_style_map=False
    )
    # mammoth lists the notes after the text, each with an arrow that leads back to its place.
    html = re.sub(r'<li(?= id="(foot|end)note-)', '<li role="doc-footnote"', converted.value)
    return html_passages(html.replace(">↑</a>", "></a>"))


def _epub(archive: ZipFile, file: TextFile) -> Iterator[Passage]:
    def listed(path: str, tag: str) -> list[dict[str, str]]:
        return [
            it.attrib
            for it in ElementTree.fromstring(archive.read(path)).iterfind(f".//{{*}}{tag}")
        ]

    package = listed("META-INF/container.xml", "rootfile")[0]["full-path"]
    items = {item["id"]: item for item in listed(package, "item")}
    paths = dict.fromkeys(
        posixpath.normpath(posixpath.join(package, "..", unquote(item["href"])))
        for item in (items[entry["idref"]] for entry in listed(package, "itemref"))
        if "ml" in item.get("media-type", "html")  # the spine may also list pictures and sound
    )
    if (locks := "META-INF/encryption.xml") in archive.namelist() and any(
        unquote(it["URI"]) in paths
        for it in listed(locks, "CipherReference")  # or only its fonts
    ):
        raise InputError(f"“{file.name}” is copy-protected (DRM), so its text cannot be read.")
    for data in filter(bytes.strip, map(archive.read, paths)):
        yield from html_passages(decode(data, file.name, file.encoding).text)
