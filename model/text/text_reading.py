"""Turns a user's file into the texts of a set: a table's rows, a list's lines, or passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean, quantiles
from typing import Literal

from ..errors import InputError, blaming
from .delimited_rows import is_delimited
from .documents import Document, TextFile, text_files
from .json_rows import is_json
from .passages import many, shortened
from .preview import FileRead
from .readers import plain_document, read_files
from .table_rows import is_workbook
from .tables import rows_of, table_of
from .text_lists import Texts, gives_classes, usable_texts

ReadAs = Literal["table", "table-with-heading", "table-without-heading", "lines", "passages"]
_HAS_HEADING = {"table": None, "table-with-heading": True, "table-without-heading": False}
PASSAGE_WORDS, FEWEST_PASSAGES = 60, 10
LONG_LINE_WORDS = 150
FIRST_TEXTS, SHOWN_CHARACTERS = 4, 200
PASTED = "the pasted text"


@dataclass(frozen=True)
class TextsPreview:
    finding: str
    files: list[FileRead]
    texts: int
    first_texts: list[str]
    column: str | None
    """The one that the texts were taken from, if the file is a table."""
    columns: list[str]
    label_sets: list[str]
    notes: list[str]


def read_texts(
    path: str | Path,
    *,
    column: str | None = None,
    read_as: ReadAs | None = None,
    encoding: str | None = None,
) -> Texts:
    """A table's rows, a list's lines or a longer text's passages, with notes on the rest."""
    [file] = text_files(path, encoding=encoding)
    return read_and_preview(file, column, read_as)[0]


def read_and_preview(
    file: TextFile, column: str | None, read_as: ReadAs | None
) -> tuple[Texts, TextsPreview]:
    read_as = read_as or ("table" if column else _kind_of(file))
    source, names = file.name if file.name == PASTED else f"the file “{file.name}”", []
    if read_as in _HAS_HEADING:
        table = table_of(rows_of(file), column, _HAS_HEADING[read_as])
        document, column, names = table.file, table.column, list(table.columns)
        texts, how = table.texts(), f"from the column “{column}”"
    elif column:
        with blaming("column"):
            raise InputError(f"Only a table has columns, and this is to be read as {read_as}.")
    else:
        [document] = read_files([file])
        cut = _lines if read_as == "lines" else _passages
        texts, how = cut(document, source)
    first = [shortened(text, SHOWN_CHARACTERS) for text in texts.texts[:FIRST_TEXTS]]
    return replace(texts, source=source), TextsPreview(
        f"Read {many(len(texts.texts), 'text')}, {how}.",
        [FileRead.of(document)],
        len(texts.texts),
        first,
        column,
        names,
        [name for name, cells in texts.columns.items() if gives_classes(cells)],
        list(texts.notes),
    )


def _kind_of(file: TextFile) -> ReadAs:
    is_named = file.name.lower().endswith((".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson"))
    if is_named or is_workbook(file):
        return "table"
    if (document := plain_document(file)) is None:
        return "passages"
    if is_json(document) or is_delimited(document):
        return "table"
    return "passages" if _is_prose(document.text) else "lines"


def _is_prose(text: str) -> bool:
    """Whether its lines are long paragraphs, or were wrapped at a margin, and so are no list."""
    lines = [line for written in text[:500_000].splitlines() if (line := written.strip())]
    words = [len(line.split()) for line in lines]
    if len(lines) < 3 or sum(count for count in words if count > LONG_LINE_WORDS) > sum(words) / 4:
        return True
    margin = quantiles(map(len, lines), n=10, method="inclusive")[-1]
    runs_on = mean(
        len(line) > 0.75 * margin and line[-1] not in ".?!" and not following[0].isupper()
        for line, following in pairwise(lines)
    )
    # A list in lower case seems to run on too, but has few full stops inside its lines.
    has_a_stop_inside = mean(any(f"{stop} " in line for stop in ".?!") for line in lines)
    return margin > 40 and runs_on > 0.4 and has_a_stop_inside > 0.1


def _lines(document: Document, source: str) -> tuple[Texts, str]:
    lines = document.text.rstrip().splitlines()
    notes = [*document.doubts_about_letters(), *document.notes]
    notes += [part.note for part in document.left_out]
    return usable_texts(source, lines, {}, place="line", notes=notes), "one from each line"


def _passages(document: Document, source: str) -> tuple[Texts, str]:
    from .sentences import split_document  # NLTK takes a second to import

    sentences, notes = split_document(document)
    if len(passages := list(_joined(sentences))) < FEWEST_PASSAGES:
        return usable_texts(source, sentences, {}, place="sentence", notes=notes), "each a sentence"
    texts = usable_texts(source, passages, {}, place="passage", notes=notes)
    return texts, f"each a passage of whole sentences with up to about {PASSAGE_WORDS} words"


def _joined(sentences: Sequence[str]) -> Iterator[str]:
    passage, words = list[str](), 0
    for sentence in sentences:
        length = sentence.count(" ") + 1
        if passage and words + length > PASSAGE_WORDS:
            yield " ".join(passage)
            passage, words = [], 0
        passage.append(sentence)
        words += length
    yield " ".join(passage)
