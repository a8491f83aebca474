"""Vectors written as text: word2vec, GloVe, fastText's .vec, the Projector's TSV, and tables."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, tee

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .columns import MAX_COLUMNS, Column, decoded
from .file_opening import Stream, quoted
from .rows import Rows
from .text_cells import BLANKS, NUMBER, Record, unbracketed
from .text_layout import SAMPLE_ROWS, Layout, find_layout

Split = tuple[list[str], str]
"""A row's cells, and the text of its vector."""


def text_rows(stream: Stream, limit: int, has_metadata: bool) -> Iterator[Rows]:
    """Yields the same rows, longer each time."""
    lines, ahead = tee(line for line in stream.lines() if line[1].strip(BLANKS + ",;"))
    layout = find_layout(ahead, stream.name, has_metadata, min(limit, SAMPLE_ROWS))
    del ahead  # or it would keep every line in memory
    rows, parser = _empty_rows(layout, stream.name), _Parser(layout, stream.name)
    rows.check_room(min(layout.promised or 0, limit))
    rows.check_has_words(has_metadata, layout.doubt)
    lines = dropwhile(lambda line: line[0] < layout.first_line, lines)
    records = layout.dialect.records(lines, parser.leading)
    while block := list(islice(records, min(rows.block_size, limit - len(rows)))):
        table, vectors = parser.parse(block)
        rows.add([number for number, *_ in block], vectors)
        for column in rows.columns:
            column.take_from(table)
        number, last, _ = block[-1]
        if not last.endswith("\n") and len(rows) < (layout.promised or 0):
            raise InputError(
                f"“{stream.name}” is cut short at line {number:,}. "
                f"Its first line promises {layout.promised:,} words."
            )
        yield rows
    try:
        rows.has_more = next(lines, None) is not None
    except InputError:
        rows.has_more = True  # what lies past the limit need not be sound
    kind = "a table" if layout.dialect.is_quoted else "vectors as text"
    rows.files.append(decoded(rows.columns, stream, kind, may_guess=layout.dialect.is_quoted))
    yield rows


def _empty_rows(layout: Layout, file: str) -> Rows:
    columns = [Column(file, at, heading) for at, heading in enumerate(layout.headings)]
    rows = Rows(file, layout.width, layout.promised, notes=layout.notes)
    rows.vector = [columns[at] for at in layout.vector]
    rows.words = None if layout.words is None else columns[layout.words]
    # A column that is empty at the top may have labels further down.
    spare = set(range(min(len(columns), layout.width + MAX_COLUMNS))) - set(layout.vector)
    rows.columns = [columns[at] for at in sorted({*layout.others, *spare})]
    for column in rows.columns:
        column.has_numbers = column.place in layout.numeric
    if (count := len(layout.others)) > MAX_COLUMNS:
        raise InputError(
            f"“{file}” has {count:,} columns besides the vector's, and the limit is "
            f"{MAX_COLUMNS}. Head the vector's columns d0, d1, d2 and so on."
        )
    return rows


class _Parser:
    def __init__(self, layout: Layout, file: str) -> None:
        self.layout, self.file = layout, file
        self.is_list = len(layout.vector) == 1
        self.separator = None if self.is_list else layout.dialect.separator
        self.fewest_cells = max([0, *layout.numeric]) + 1
        start = layout.vector[0] if layout.vector else 1
        is_last = layout.vector == list(range(start, len(layout.headings))) and not self.is_list
        is_ambiguous = layout.has_decimal_commas and self.separator == ","
        self.ends_the_row = is_last and not is_ambiguous
        # A vector that ends its row goes to NumPy uncut, which is twice as fast.
        self.start, self.leading = start, max(start, 1) * self.ends_the_row

    def parse(self, block: Sequence[Record]) -> tuple[list[list[str]], Floats]:
        """A whole block through NumPy's parser, or line by line if any line in it is unusual."""
        splits = [self._split(cells) for *_, cells in block]
        if all(numbers.strip() for _, numbers in splits):  # NumPy would skip an empty row
            with suppress(ValueError):
                texts = [numbers for _, numbers in splits]
                vectors = np.loadtxt(texts, np.float32, None, self.separator, ndmin=2)
                if vectors.shape == (len(block), self.layout.width):
                    return [cells for cells, _ in splits], vectors
        if len(block) == 1:
            return self._unusual(block[0], splits[0][1])
        tables, parts = zip(*(self.parse([record]) for record in block), strict=True)
        return [cells for (cells,) in tables], np.concatenate(parts)

    def _split(self, cells: list[str]) -> Split:
        layout, joiner = self.layout, self.separator or " "
        if self.ends_the_row:
            numbers = cells[self.start :]
        else:
            # Missing cells or extra ones may have shifted the rest, so they count as the vector's.
            numbers = [cells[at] for at in layout.vector if at < len(cells)]
            if len(cells) < self.fewest_cells and len(numbers) == len(layout.vector):
                numbers.pop()
            numbers += filter(str.strip, cells[len(layout.headings) :])
        if self.is_list:
            return cells, unbracketed(" ".join(numbers))
        if layout.has_decimal_commas:
            numbers = [cell.replace(",", ".") for cell in numbers]
        return cells, joiner.join(numbers).rstrip(" " + joiner)

    def _unusual(self, record: Record, text: str) -> tuple[list[list[str]], Floats]:
        """A word that is blank or has spaces in it, or a missing vector. All else is an error."""
        (number, line, cells), layout, width = record, self.layout, self.layout.width
        numbers = [cell.strip() for cell in text.split(self.separator)] if text.strip() else []
        is_word_first = layout.words == 0 and self.start == 1 and self.ends_the_row
        if is_word_first and not layout.dialect.separator:
            if len(numbers) == width - 1 and line[0] in BLANKS:
                cells, numbers = [""], [cells[0], *numbers]
            elif len(numbers) > width and _ends_a_phrase(numbers, line, width):
                cells, numbers = [line.strip(BLANKS).rsplit(None, width)[0]], numbers[-width:]
        elif layout.dialect.is_quoted and not numbers and len(cells) > max(self.start, 1):
            numbers = ["nan"] * width  # pandas writes empty cells for a word that has no vector
        numbers = ["nan" if cell == "NA" else cell.replace("\u2212", "-") for cell in numbers]
        if fault := _fault(numbers, layout, is_last=not line.endswith("\n")):
            raise InputError(f"Line {number:,} of “{self.file}” has {fault}.")
        return [cells], np.loadtxt(numbers, np.float32).reshape(1, width)


def _fault(numbers: list[str], layout: Layout, is_last: bool) -> str | None:
    if "..." in numbers:
        return "“...” in place of most of its numbers. Save each vector with its .tolist()"
    if is_last and 0 < len(numbers) <= layout.width and not NUMBER.fullmatch(numbers[-1]):
        numbers = numbers[:-1]  # a cut can leave a lone minus sign
    for cell in numbers:
        if not NUMBER.fullmatch(cell) or "," in cell:
            return f"{quoted(cell) if cell else 'an empty cell'} where a number should be"
    others = "the other lines have" if layout.promised is None else "its first line promises"
    if len(numbers) > layout.width:
        return f"{len(numbers):,} numbers, but {others} {layout.width:,}"
    if len(numbers) < layout.width:
        cut = ". The file seems to be cut short" if is_last else ""
        return f"{len(numbers):,} of the {layout.width:,} numbers that {others}{cut}"
    return None


def _ends_a_phrase(cells: list[str], line: str, width: int) -> bool:
    """Whether the cells before the vector belong to the word, and are not numbers too many."""
    inner, numbers = cells[:-width], cells[-width:]
    if "\t" in line and line.partition("\t")[0].split(" ")[1:] == inner:
        return True
    # “Route 66” is a phrase among fractions. Two rows run together are not one word.
    has_fractions = not all(cell.lstrip("+-").isdigit() for cell in numbers)
    return all(not NUMBER.fullmatch(cell) or (cell.isdigit() and has_fractions) for cell in inner)
