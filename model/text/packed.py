"""The prose of a PDF, a Word file and an EPUB. Each is compressed, so each has its limits."""

import io
import logging
import posixpath
import re
from collections import Counter
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from ..errors import InputError
from .documents import ADVICE, Document, TextFile, decode
from .markup import web_page

MAX_UNPACKED = 100_000_000
MAX_PAGES = 2000

_NUMBER = re.compile(r"\d+")


def pdf(file: TextFile) -> Document:
    from pypdf import PasswordType, PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it tells of every slip that it mends
    reader = PdfReader(io.BytesIO(file.data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise InputError(f"“{file.name}” is a PDF with a password. Save a copy without one.")
    if (count := len(reader.pages)) > MAX_PAGES:
        raise InputError(f"“{file.name}” has {count:,} pages, and the limit is {MAX_PAGES:,}.")
    unpacked = 0
    for page in reader.pages:
        content = page.get_contents()
        _check_unpacked(
            unpacked := unpacked + (0 if content is None else len(content.get_data())), file
        )
    pages = [lines for it in reader.pages if (lines := it.extract_text().strip().splitlines())]
    if not pages:
        raise InputError(
            f"“{file.name}” is a PDF with no text in it: its pages are pictures, as a scan's are. "
            "Run text recognition (OCR) on it, or find a copy whose words can be selected."
        )
    notes = [f"Any page numbers and running heads of “{file.name}” were left out."]
    if len(pages) < count:
        notes.append(f"Pages of “{file.name}” with no text: {count - len(pages):,} of {count:,}.")
    return Document(
        file.name, _without_running_heads(pages), encoding="", kind="a PDF", notes=tuple(notes)
    )


def zipped(file: TextFile) -> Document:
    with ZipFile(io.BytesIO(file.data)) as archive:
        _check_unpacked(sum(it.file_size for it in archive.infolist()), file)  # none can give more
        names = archive.namelist()
        if "META-INF/container.xml" in names:
            return _epub(archive, file.name)
        if any(name.startswith("word/") for name in names):
            return _word(file)
    raise InputError(
        f"“{file.name}” is a zip, or a file such as Excel's, "
        f"and not a Word file or an EPUB. {ADVICE}"
    )


def _word(file: TextFile) -> Document:
    import docx
    from docx.oxml.ns import qn

    body = docx.Document(io.BytesIO(file.data)).element.body
    # Word keeps a text box twice, and moved text at its old place too.
    for twice in list(body.iter(qn("w:txbxContent"), qn("w:moveFrom"))):
        twice.clear()
    parts = body.iter(qn("w:p"), qn("w:r"))
    text = "".join("\n" if it.tag == qn("w:p") else it.text for it in parts)
    note = f"Any headers, footnotes, comments and text boxes of “{file.name}” were left out."
    return Document(file.name, text, encoding="", kind="a Word file", notes=(note,))


def _epub(archive: ZipFile, name: str) -> Document:
    def listed(path: str, tag: str) -> list[dict[str, str]]:
        return [
            it.attrib
            for it in ElementTree.fromstring(archive.read(path)).iterfind(f".//{{*}}{tag}")
        ]

    package = listed("META-INF/container.xml", "rootfile")[0]["full-path"]
    links = {it["id"]: unquote(it["href"]) for it in listed(package, "item")}
    spine = (posixpath.join(package, "..", links[it["idref"]]) for it in listed(package, "itemref"))
    paths = dict.fromkeys(map(posixpath.normpath, spine))
    if (locks := "META-INF/encryption.xml") in archive.namelist() and any(
        unquote(it["URI"]) in paths
        for it in listed(locks, "CipherReference")  # or only its fonts
    ):
        raise InputError(f"“{name}” is copy-protected (DRM), so its text cannot be read.")
    pages = (decode(data, name).text for path in paths if (data := archive.read(path)).strip())
    note = f"Any tags, styles, menus and footnote marks of “{name}” were left out."
    return Document(
        name, "\n".join(map(web_page, pages)), encoding="", kind="an EPUB", notes=(note,)
    )


def _check_unpacked(size: int, file: TextFile) -> None:
    if size > MAX_UNPACKED:
        raise InputError(
            f"“{file.name}” unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. {ADVICE}"
        )


def _without_running_heads(pages: list[list[str]]) -> str:
    """Those are the lines that, but for their numbers, begin or end a good share of the pages."""

    def edges(lines: list[str]) -> dict[int, str]:
        places = (at for at in (0, 1, len(lines) - 2, len(lines) - 1) if 0 <= at < len(lines))
        return {at: _NUMBER.sub("", lines[at]).strip() for at in places}

    at_edges = Counter(line for lines in pages for line in set(edges(lines).values()))
    inside = {line.strip() for lines in pages for line in lines[2:-2]} - {""}
    heads = {it for it, times in at_edges.items() if times > max(2, len(pages) / 4)} - inside
    return "\n".join(
        line
        for lines in pages
        for at, line in enumerate(lines)
        if edges(lines).get(at) not in heads
    )
