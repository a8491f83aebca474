"""The prose of a Word file and of an EPUB, which are both zips."""

import io
import posixpath
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from ..errors import InputError
from .documents import ADVICE, Document, TextFile, check_unpacked, decode
from .markup import web_page


def zipped(file: TextFile) -> Document:
    with ZipFile(io.BytesIO(file.data)) as archive:
        check_unpacked(sum(it.file_size for it in archive.infolist()), file)  # none can give more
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
