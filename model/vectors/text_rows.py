"""Vectors written as text: word2vec, GloVe, fastText's .vec, the Projector's TSV, and tables."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice, tee

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .columns import decoded
from .file_opening import Stream, quoted
from .rows import Rows
from .text_cells import BLANKS, NUMBER, SplitLine, unbracketed
from .text_layout import TextLayout, find_layout


def text_rows(stream: Stream, limit: int, has_metadata: bool) -> Iterator[Rows]:
    """Yields the same `Rows` after each block of lines, so that the caller can report progress."""
    lines, ahead = tee(line for line in stream.lines() if line[1].strip(BLANKS + ",;"))
    layout = find_layout(ahead, stream.name, has_metadata, limit)
    del ahead  # or it would keep every line in memory
    rows, parser = layout.rows, _Parser(layout)
    rows.check_room(min(rows.promised or 0, limit))
    lines = dropwhile(lambda line: line[0] < layout.first_line, lines)
    records = layout.dialect.records(lines, parser.most_cuts)
    while block := list(islice(records, min(rows.block_size, limit - len(rows)))):
        table, vectors = parser.parse(block)
        rows.add([number for number, *_ in block], vectors)
        for column in rows.columns:
            column.take_from(table)
        number, last, _ = block[-1]
        if not last.endswith("\n") and len(rows) < (rows.promised or 0):
            raise InputError(
                f"“{stream.name}” is cut short at line {number:,}. "
                f"Its first line promises {rows.promised:,} words."
            )
        yield rows
    try:
        rows.has_more = next(lines, None) is not None
    except InputError:
        rows.has_more = True  # a fault past the limit does not matter
    kind = "a table" if layout.dialect.is_quoted else "vectors as text"
    rows.files.append(decoded(rows.columns, stream, kind, may_guess=layout.dialect.is_quoted))
    yield rows


class _Parser:
    def __init__(self, layout: TextLayout) -> None:
        self.layout, self.rows = layout, layout.rows
        self.places = [column.place for column in self.rows.vector]
        self.start = self.places[0] if self.places else 1
        self.is_list = len(self.places) == 1
        self.separator = None if self.is_list else layout.dialect.separator
        numeric = [column.place for column in self.rows.columns if column.has_numbers]
        self.fewest_cells = max([0, *numeric]) + 1
        is_last = not self.places or self.places == list(range(self.start, layout.cells_in_a_row))
        is_ambiguous = layout.has_decimal_commas and self.separator == ","
        # A vector that ends its row goes to NumPy unsplit, which is twice as fast.
        self.ends_the_row = is_last and not self.is_list and not is_ambiguous
        self.most_cuts = max(self.start, 1) if self.ends_the_row else 0

    def parse(self, block: Sequence[SplitLine]) -> tuple[list[list[str]], Floats]:
        """A whole block through NumPy's parser, or line by line if any line in it is unusual."""
        table, texts = zip(*(self._split(cells) for *_, cells in block), strict=True)
        if all(map(str.strip, texts)):  # NumPy would skip an empty row
            with suppress(ValueError):
                vectors = np.loadtxt(texts, np.float32, None, self.separator, ndmin=2)
                if vectors.shape == (len(block), self.rows.width):
                    return list(table), vectors
        if len(block) == 1:
            return self._unusual(block[0], texts[0])
        tables, parts = zip(*(self.parse([record]) for record in block), strict=True)
        return [cells for (cells,) in tables], np.concatenate(parts)

    def _split(self, cells: list[str]) -> tuple[list[str], str]:
        """A row's cells, and the text of its vector."""
        layout, joiner = self.layout, self.separator or " "
        if self.ends_the_row:
            numbers = cells[self.start :]
        else:
            # A missing or extra cell may have shifted the others, so it must fail the row.
            numbers = [cells[at] for at in self.places if at < len(cells)]
            if len(cells) < self.fewest_cells and len(numbers) == len(self.places):
                numbers.pop()
            numbers += filter(str.strip, cells[layout.cells_in_a_row :])
        if self.is_list:
            return cells, unbracketed(" ".join(numbers))
        if layout.has_decimal_commas:
            numbers = [cell.replace(",", ".") for cell in numbers]
        return cells, joiner.join(numbers).rstrip(" " + joiner)

    def _unusual(self, record: SplitLine, text: str) -> tuple[list[list[str]], Floats]:
        """Reads a row whose word is blank or has spaces, or that has no vector. Refuses others."""
        (number, line, cells), layout, width = record, self.layout, self.rows.width
        numbers = [cell.strip() for cell in text.split(self.separator)] if text.strip() else []
        is_word_first = self.rows.words and self.start == 1 and self.ends_the_row
        if is_word_first and not layout.dialect.separator:
            if len(numbers) == width - 1 and line[0] in BLANKS:
                cells, numbers = [""], [cells[0], *numbers]
            elif len(numbers) > width and _ends_a_phrase(numbers, line, width):
                cells, numbers = [line.strip(BLANKS).rsplit(None, width)[0]], numbers[-width:]
        elif layout.dialect.is_quoted and not numbers and len(cells) > max(self.start, 1):
            numbers = ["nan"] * width  # pandas writes empty cells for a word that has no vector
        numbers = ["nan" if cell == "NA" else cell.replace("\u2212", "-") for cell in numbers]
        if fault := _fault(numbers, self.rows, is_last=not line.endswith("\n")):
            raise InputError(f"Line {number:,} of “{self.rows.file}” has {fault}.")
        return [cells], np.loadtxt(numbers, np.float32).reshape(1, width)


def _fault(numbers: list[str], rows: Rows, is_last: bool) -> str | None:
    if "..." in numbers:
        return "“...” in place of most of its numbers. Save each vector with its .tolist()"
    if is_last and 0 < len(numbers) <= rows.width and not NUMBER.fullmatch(numbers[-1]):
        numbers = numbers[:-1]  # a cut can leave a lone minus sign
    for cell in numbers:
        if not NUMBER.fullmatch(cell) or "," in cell:
            return f"{quoted(cell) if cell else 'an empty cell'} where a number should be"
    others = "the other lines have" if rows.promised is None else "its first line promises"
    if len(numbers) > rows.width:
        return f"{len(numbers):,} numbers, but {others} {rows.width:,}"
    if len(numbers) < rows.width:
        cut = ". The file seems to be cut short" if is_last else ""
        return f"{len(numbers):,} of the {rows.width:,} numbers that {others}{cut}"
    return None


def _ends_a_phrase(cells: list[str], line: str, width: int) -> bool:
    """Whether the cells before the vector belong to the word, and are not numbers too many."""
    inner, numbers = cells[:-width], cells[-width:]
    if "\t" in line and line.partition("\t")[0].split(" ")[1:] == inner:
        return True
    # “Route 66” is a phrase among fractions. Two rows run together are not one word.
    has_fractions = not all(cell.lstrip("+-").isdigit() for cell in numbers)
    return all(not NUMBER.fullmatch(cell) or (cell.isdigit() and has_fractions) for cell in inner)
