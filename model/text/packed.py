"""The prose of a Word file and of an EPUB, which are both zips."""

import io
import posixpath
import re
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from ..errors import InputError
from .documents import ADVICE, Document, TextFile, decode
from .html_text import html_passages
from .passages import Passage

MAX_UNPACKED = 100_000_000

# mammoth skips what these hold, and puts no space for the breaks.
_WRAPPERS = re.compile(rb"</?w:(fldSimple|dir|bdo|ruby|rubyBase)\b[^>]*>")
_BREAKS = re.compile(rb"<(/?)w:(br|cr|ptab)\b[^>/]*")


def check_unpacked_size(archive: ZipFile, name: str) -> None:
    """No member can unpack to more than the size that it declares."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        limit = f"{MAX_UNPACKED // 10**6} MB"
        raise InputError(f"“{name}” unpacks to more than the limit of {limit}. {ADVICE}")


def zipped(file: TextFile) -> Document:
    with ZipFile(io.BytesIO(file.data)) as archive:
        check_unpacked_size(archive, file.name)
        names = archive.namelist()
        if "META-INF/container.xml" in names:
            return _epub(archive, file)
        if any(name.startswith("word/") for name in names):
            return file.unpacked("a Word file", _word(archive))
    raise InputError(
        f"“{file.name}” is a zip, or a file such as Excel's, "
        f"and not a Word file or an EPUB. {ADVICE}"
    )


def _word(archive: ZipFile) -> list[Passage]:
    import mammoth

    with ZipFile(plainer := io.BytesIO(), "w") as copy:
        for name in {name for name in archive.namelist() if name.endswith((".xml", ".rels"))}:
            copy.writestr(name, _BREAKS.sub(rb"<\1w:br", _WRAPPERS.sub(b"", archive.read(name))))
    converted = mammoth.convert_to_html(plainer, convert_image=lambda _: [])
    # mammoth lists the notes after the text, each with an arrow that leads back to its place.
    html = re.sub(r'<li(?= id="(foot|end)note-)', '<li role="doc-footnote"', converted.value)
    return html_passages(html.replace(">↑</a>", "></a>"))


def _epub(archive: ZipFile, file: TextFile) -> Document:
    def listed(path: str, tag: str) -> list[dict[str, str]]:
        root = ElementTree.fromstring(archive.read(path))
        return [element.attrib for element in root.iterfind(f".//{{*}}{tag}")]

    package = listed("META-INF/container.xml", "rootfile")[0]["full-path"]
    items = {item["id"]: item for item in listed(package, "item")}
    paths = dict.fromkeys(
        posixpath.normpath(posixpath.join(package, "..", unquote(item["href"])))
        for item in (items[entry["idref"]] for entry in listed(package, "itemref"))
        if "ml" in item.get("media-type", "html")  # the spine may also list pictures and sound
    )
    if (locks := "META-INF/encryption.xml") in archive.namelist() and any(
        unquote(locked["URI"]) in paths
        for locked in listed(locks, "CipherReference")  # or only its fonts
    ):
        raise InputError(f"“{file.name}” is copy-protected (DRM), so its text cannot be read.")
    contents = filter(bytes.strip, map(archive.read, paths))
    pages = [decode(data, file.name, file.encoding) for data in contents]
    passages = (passage for page in pages for passage in html_passages(page.text))
    doubts = {doubt: None for page in pages for doubt in page.doubts_about_letters()}
    return file.unpacked("an EPUB", passages, *doubts)
