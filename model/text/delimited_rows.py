"""The rows of a table that was saved as text, with commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import regex

from .documents import MAX_BYTES, Document
from .label_rows import NumberedRow
from .table_rows import TOP_ROWS, TableRows, all_of, described, is_text_heading

_ONE_COLUMN = "\0"  # no decoded text has it
_EXCELS_HINT = re.compile(r'"?sep=.\W*\n')
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_IN_PROSE = regex.compile(rf"""{_THOUSANDS.pattern}|,["”’'] |\p{{Han}},\p{{Han}}""")


def is_delimited(document: Document) -> bool:
    """A list whose name does not say that it is a table must show it clearly."""
    if _is_named(document):
        return True
    lines = [line.strip(" \t") for line in _lines(document.text[:100_000])]
    first = next((line for line in lines if line.strip()), "")
    return _separator(lines, is_table=False) != _ONE_COLUMN or is_text_heading(first)


def _is_named(document: Document) -> bool:
    return document.name.lower().removesuffix(".gz").endswith((".csv", ".tsv", ".tab"))


def delimited_rows(document: Document) -> TableRows:
    lines = _lines(document.text)
    usual_limit = csv.field_size_limit(MAX_BYTES)  # an over-long text must stay in its own row
    try:
        separator = _separator(lines[: 10 * TOP_ROWS], is_table=True)
        rows = all_of(_records(lines, separator), document.name)
    finally:
        csv.field_size_limit(usual_limit)
    return TableRows(described(document, "a table"), rows)


def listed_rows(document: Document) -> TableRows:
    """Each line whole, whatever marks it has."""
    lines = enumerate(([line] for line in _lines(document.text)), 1)
    return TableRows(described(document, "a list"), all_of(lines, document.name), "line", ["text"])


def _lines(text: str) -> list[str]:
    """Python's csv module, on Windows, often ends a line with two carriage returns."""
    lines = io.StringIO(text.replace("\r\r\n", "\n"), newline=None).readlines()
    return ["\n", *lines[1:]] if lines and _EXCELS_HINT.fullmatch(lines[0]) else lines


def _separator(lines: list[str], is_table: bool) -> str:
    """The mark that cuts the most rows into the same number of cells, if any does.

    Unless the text `is_table` for certain, a mark that could be punctuation is taken for that.
    """

    def regularity(mark: str) -> int:
        records = (cells for _, cells in _records(lines, mark) if "".join(cells).strip())
        rows = list(islice(records, TOP_ROWS))
        cut = [cells for cells in rows if len(cells) > 1]
        if 2 * len(cut) <= len(rows):
            return 0
        even = max(Counter(map(len, cut)).values())
        if any(map(is_text_heading, chain(*cut[: 10 if is_table else 1]))):
            return len(rows) + even
        if not _is_punctuation(mark, lines[:TOP_ROWS]):
            return even if is_table or even > max(2, 0.8 * len(cut)) else 0
        endings = {cells[-1].strip() for cells in cut}
        has_labels = even == len(cut) >= 2 * len(endings) and not _THOUSANDS.search(lines[-1])
        return even if is_table and has_labels else 0

    scores = {_ONE_COLUMN: 0} | {mark: regularity(mark) for mark in "\t;,|"}
    return max(scores, key=scores.__getitem__)


def _is_punctuation(mark: str, lines: list[str]) -> bool:
    """In prose a space follows it, unless it is in a number or the script has no spaces."""
    marked = [line for line in lines if mark in line]
    tight = sum(_tight(mark, _IN_PROSE.sub("", line)) > 0 for line in marked)
    return mark != "\t" and 2 * tight < len(marked)


def _tight(mark: str, line: str) -> int:
    """How often the mark stands in the line with no space after it."""
    return len(re.findall(rf"{re.escape(mark)}(?![ \n])", line))


def _records(lines: Sequence[str], separator: str) -> Iterator[NumberedRow]:
    done = 0
    while done < len(lines):
        quoted = '"' in lines[done] and _quoted_record(lines, done, separator)
        cells, used = quoted or (lines[done].rstrip("\n").split(separator), 1)
        yield done + 1, cells
        done += used


def _quoted_record(
    lines: Sequence[str], start: int, separator: str
) -> tuple[list[str], int] | None:
    """Its cells and how many lines it takes. None if its quotation marks are part of a text."""
    for escape in (None, "\\"):  # R writes \" where spreadsheets write ""
        following = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(
            following, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
        )
        with suppress(csv.Error):
            cells = next(reader)
            # Where a program wrote no quoting, two stray marks would join the rows between them.
            spanned = lines[start : start + reader.line_num]
            are_rows = all(_tight(separator, line) == len(cells) - 1 > 0 for line in spanned)
            return None if are_rows and spanned[1:] else (cells, reader.line_num)
    return None
