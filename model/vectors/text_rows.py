"""Vectors written as text: word2vec, GloVe, fastText's .vec, the Projector's TSV, and CSV."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .export import HEADINGS, as_typed
from .file_opening import Line, Stream, quoted
from .rows import Rows
from .text_layout import BLANKS, NUMBER, Layout, find_layout, word_column

_SAMPLE_LINES, _TITLE_LINES = 100, 3
_FIRST_WORD = re.compile(r"[ \t]*([^ \t\n]*)")
_EXCEL_HINT = re.compile(r"sep=.\s*")

Split = tuple[list[str], str]
"""A row's leading cells, and the text of its numbers."""


def text_rows(stream: Stream, limit: int, has_metadata: bool) -> Iterator[Rows]:
    """Yields the same rows, longer each time."""
    filled = (line for line in stream.lines() if line[1].strip(BLANKS + ",;"))
    sample = list(islice(filled, min(limit, _SAMPLE_LINES)))
    if sample and _EXCEL_HINT.fullmatch(sample[0][1]):
        del sample[0]
    layout = find_layout(sample, stream.name, has_metadata)
    rows = Rows(stream.name, layout.width, layout.promised)
    rows.check_room(min(layout.promised or 0, limit))
    if not layout.leading and not has_metadata:
        raise InputError(
            f"“{stream.name}” holds numbers but no words. Give the file that lists its words too, "
            "as the metadata. The Embedding Projector calls it metadata.tsv."
        )

    lines = chain(sample[layout.has_header :], filled)
    while block := list(islice(lines, min(rows.block_size, limit - len(rows)))):
        leading, vectors = _quickly(block, layout) or _carefully(block, layout, stream.name)
        rows.add([number for number, _ in block], vectors)
        _add_cells(rows, leading, layout)
        number, last = block[-1]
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
    yield rows


def _quickly(block: Sequence[Line], layout: Layout) -> tuple[list[list[str]], Floats] | None:
    """A whole block through numpy's parser, or None if any line in it is unusual."""
    splits = [_split(line, layout) for _, line in block]
    if all(numbers.strip() for _, numbers in splits):  # numpy would skip an empty row
        with suppress(ValueError):
            vectors = _parse([numbers for _, numbers in splits], layout)
            if vectors.shape == (len(block), layout.width):
                return [cells for cells, _ in splits], vectors
    return None


def _carefully(block: Sequence[Line], layout: Layout, file: str) -> tuple[list[list[str]], Floats]:
    leading, vectors = [], []
    for number, line in block:
        parsed = _quickly([(number, line)], layout)
        if parsed is None:
            cells, numbers = _split_from_the_end((number, line), layout, file)
            parsed = [cells], _parse([numbers.replace(",", ".")], Layout(layout.width))
        leading += parsed[0]
        vectors.append(parsed[1])
    return leading, np.concatenate(vectors)


def _parse(texts: list[str], layout: Layout) -> Floats:
    if layout.has_decimal_commas:
        texts = [text.replace(",", ".") for text in texts]
    return np.loadtxt(texts, np.float32, comments=None, delimiter=layout.separator, ndmin=2)


def _split(line: str, layout: Layout) -> Split:
    if layout.separator is None:
        if not layout.leading:
            return [], line
        word = _FIRST_WORD.match(line)
        assert word
        return [word[1]], line[word.end() :]
    if '"' in line or layout.order:
        cells = layout.cells(line)
        return cells[: layout.leading], layout.separator.join(cells[layout.leading :])
    *cells, numbers = line.split(layout.separator, layout.leading)
    return [cell.strip(" ") for cell in cells], numbers


def _split_from_the_end(numbered: Line, layout: Layout, file: str) -> Split:
    """For a word that is blank or has spaces in it. Any other odd line is an error."""
    number, line = numbered
    cells = layout.cells(line)
    is_spaced = layout.separator is None and layout.leading > 0
    leading = layout.leading
    if is_spaced and len(cells) == layout.width and line[0] in BLANKS:
        leading = 0
    elif is_spaced and len(cells) > layout.width + 1 and _ends_a_phrase(cells, line, layout.width):
        leading = len(cells) - layout.width
    numbers = cells[leading:]

    if fault := _fault(numbers, layout, is_last=not line.endswith("\n")):
        is_title = number <= _TITLE_LINES and not NUMBER.fullmatch(cells[-1])
        advice = " If it is a title, remove it." if is_title and not layout.has_header else ""
        raise InputError(f"Line {number:,} of “{file}” has {fault}.{advice}")
    if is_spaced:
        word = line.strip(BLANKS).rsplit(None, layout.width)[0] if leading else ""
        return [word], " ".join(numbers)
    return cells[:leading], " ".join(numbers)


def _fault(numbers: list[str], layout: Layout, is_last: bool) -> str | None:
    if is_last and 0 < len(numbers) <= layout.width and not _is_number(numbers[-1], layout):
        numbers = numbers[:-1]  # a cut can leave a lone minus sign
    for cell in numbers:
        if not _is_number(cell, layout):
            return f"{quoted(cell) if cell else 'an empty cell'} where a number should be"
    others = "its first line promises" if layout.has_header else "the other lines have"
    if len(numbers) > layout.width:
        return f"{len(numbers):,} numbers, but {others} {layout.width:,}"
    if len(numbers) < layout.width:
        cut = ". The file seems to be cut short" if is_last else ""
        return f"{len(numbers):,} of the {layout.width:,} numbers that {others}{cut}"
    return None


def _is_number(cell: str, layout: Layout) -> bool:
    return bool(NUMBER.fullmatch(cell)) and (layout.has_decimal_commas or "," not in cell)


def _ends_a_phrase(cells: list[str], line: str, width: int) -> bool:
    """Whether the cell before the numbers belongs to the word, and is not a number too many."""
    inner, numbers = cells[1:-width], cells[-width:]
    if "\t" in line and line.partition("\t")[0].split(" ") == cells[:-width]:
        return True
    # “Route 66” is a phrase among fractions. Two rows run together are not one word.
    has_fractions = not all(cell.lstrip("+-").isdigit() for cell in numbers)
    return all(not NUMBER.fullmatch(cell) or (cell.isdigit() and has_fractions) for cell in inner)


def _add_cells(rows: Rows, leading: list[list[str]], layout: Layout) -> None:
    if not layout.headings:
        rows.words += [cells[0] for cells in leading if cells]
        return
    is_ours, words = layout.headings == HEADINGS, word_column(layout.headings)
    for at, heading in enumerate(layout.headings):
        column = [as_typed(cells[at]) if is_ours else cells[at] for cells in leading]
        if at == words:
            rows.words += column
        elif layout.headings.index(heading) == at:
            rows.columns.setdefault(heading, []).extend(column)
