"""What is said of each word besides its vector, in a metadata.tsv or a CSV's columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from ..arrays import Ints
from ..errors import InputError
from ..text.label_file import MAX_CLASS_NAME, MAX_CLASSES, class_as_kept, set_name
from ..text.label_rows import WORD_HEADINGS
from ..text.labels import MIN_CLASS_SIZE, LabelSet, label_set
from ..text.word_list import WordList
from .export import HEADINGS, as_typed
from .file_opening import Line, Stream, quoted
from .rows import NOT_TEXT, Rows
from .text_layout import BLANKS, COUNT_HEADINGS, MAX_COLUMNS, cells_of, word_column

_COUNT = re.compile(r"[0-9]{1,18}(\.0)?")
_LONE_HEADINGS = (*WORD_HEADINGS, "label", "labels", "name")


def add_metadata(rows: Rows, stream: Stream) -> None:
    """As the Projector reads it: a line for each vector, under a heading if it has columns."""
    if stream.is_binary:
        raise InputError(f"“{stream.name}” is not text. The metadata lists the words, one a line.")
    lines = _until_the_blank_end(stream)
    # One more than the rows and a heading shows that the two files differ.
    listed = list(islice(lines, len(rows) + 2))
    if not listed:
        raise InputError(f"“{stream.name}” is empty.")
    split = _splitter([text for _, text in listed if text])
    headings = split(listed[0][1])
    if len(headings) > MAX_COLUMNS:
        raise InputError(
            f"“{stream.name}” has {len(headings):,} columns, and metadata may have {MAX_COLUMNS}. "
            "Are the two files the right way round?"
        )
    has_heading = len(headings) > 1
    if not has_heading and headings[0].lower() in _LONE_HEADINGS and len(listed) > len(rows):
        has_heading = True
        rows.notes.append(f"The first line of “{stream.name}” was read as a heading.")
    listed = listed[has_heading:]

    def cells_in(some: Iterable[Line]) -> Iterator[list[str]]:
        for number, text in some:
            cells = _row(number, split(text), len(headings), stream.name)
            yield list(map(as_typed, cells)) if tuple(headings) == HEADINGS else cells

    words = word_column(headings)
    if rows.words:
        wanted = set(rows.words)
        by_word = {it[words]: it for it in cells_in(chain(listed, lines)) if it[words] in wanted}
        table = [by_word.get(word, [""] * len(headings)) for word in rows.words]
        if len(headings) == 1 or not by_word:
            rows.notes.append(f"“{stream.name}” says nothing more about these words.")
    else:
        if len(listed) > len(rows) and not rows.has_more:
            listed = [line for line in chain(listed, lines) if line[1]]
        table = list(cells_in(listed[: len(rows)]))
        _check_length(len(listed), rows, stream.name, has_heading)
        rows.words = [cells[words] for cells in table]
    for at, heading in enumerate(headings):
        if at != words:
            rows.columns.setdefault(heading, [cells[at] for cells in table])


def counts_in(columns: Mapping[str, Sequence[str]]) -> tuple[str, Ints] | None:
    """The heading and the numbers of a column that says how common each word is."""
    for heading, cells in columns.items():
        if heading.lower() in COUNT_HEADINGS and all(map(_COUNT.fullmatch, cells)):
            return heading, np.array([cell.removesuffix(".0") for cell in cells], np.int64)
    return None


def label_sets_in(
    columns: Mapping[str, Sequence[str]], words: WordList, file: str
) -> tuple[dict[str, LabelSet], list[str]]:
    """A label set from each column that can give one, and a note on each that cannot."""
    found: dict[str, LabelSet] = {}
    notes = []
    for heading, cells in columns.items():
        kept = {cell: class_as_kept(cell) for cell in set(cells)}
        table = {word: kept[it] for word, it in zip(words.words, cells, strict=True) if kept[it]}
        sizes, name = Counter(table.values()), set_name(heading)
        classes = [label for label, size in sizes.most_common() if size >= MIN_CLASS_SIZE]
        if not table:
            continue
        if fault := _fault(sizes, classes) or (name in found and "another column has its name"):
            is_count = heading.lower() in COUNT_HEADINGS
            cause = "counts must be plain whole numbers" if is_count else fault
            notes.append(f"The column {quoted(heading)} was not used: {cause}.")
            continue
        small = [label for label in sizes if label not in classes]
        left_out = [
            f"Classes with fewer than {MIN_CLASS_SIZE} words were left out: {len(small):,}, "
            f"such as {quoted(label)}."
            for label in small[:1]
        ]
        source = f"the column {quoted(heading)} of “{file}”"
        found[name] = label_set(words, name, name, source, table, classes, notes=left_out)
    return found, notes


def _fault(sizes: Counter[str], classes: list[str]) -> str | None:
    if len(classes) > MAX_CLASSES or len(sizes) > 2 * MAX_CLASSES:
        return f"it has {len(sizes):,} different values, and a label set may have {MAX_CLASSES}"
    if len(classes) < 2:
        return f"a label set needs two classes with {MIN_CLASS_SIZE} words each"
    if any(len(label) > MAX_CLASS_NAME for label in classes):
        return f"a class is over {MAX_CLASS_NAME} characters long"
    if any(NOT_TEXT.search(label) for label in classes):
        return "a class is not UTF-8 text"
    return None


def _until_the_blank_end(stream: Stream) -> Iterator[Line]:
    """A blank line among the others may be a blank word, which must keep its place."""
    last = 0
    for number, line in stream.lines():
        if line.strip(BLANKS):
            yield from ((blank, "") for blank in range(last + 1, number))
            yield number, line
            last = number


def _splitter(lines: list[str]) -> Callable[[str], list[str]]:
    """The Projector splits at tabs and knows no quoting, unlike R and spreadsheets."""
    for separator in ",;":
        headings = cells_of(lines[0].lower(), separator)
        if len(headings) > 1 and set(headings) & set(WORD_HEADINGS):
            return partial(cells_of, separator=separator)
    if all(line.count('"') > 1 for line in lines):
        return partial(cells_of, separator="\t")
    return lambda line: [cell.strip(" ") for cell in line.rstrip(BLANKS).split("\t")]


def _row(number: int, cells: list[str], columns: int, file: str) -> list[str]:
    if len(cells) > columns:
        raise InputError(
            f"Line {number:,} of “{file}” has {len(cells):,} cells, but its first line has "
            f"{columns}. Tabs separate the cells, and the first line names each column."
        )
    return cells + [""] * (columns - len(cells))


def _check_length(words: int, rows: Rows, file: str, has_heading: bool) -> None:
    if words < len(rows) or (words > len(rows) and not rows.has_more):
        raise InputError(
            f"“{file}” lists {words:,} words{' under its heading' if has_heading else ''}, but "
            f"“{rows.file}” has {'over ' if rows.has_more else ''}{len(rows):,} vectors, so "
            "they cannot be matched up. Metadata has a line for each vector, and a heading only "
            "if it has several columns, with tabs between them."
        )
