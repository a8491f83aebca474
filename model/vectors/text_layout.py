"""How a text file of vectors is laid out, told from its first lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise, takewhile, tee
from statistics import mode

from ..errors import InputError
from ..text.label_rows import WORD_HEADINGS
from ..text.tables import are_sentences
from .columns import (
    COUNT_HEADINGS,
    MAX_COLUMNS,
    ROW_HEADINGS,
    USUAL_HEADINGS,
    FileColumn,
    word_column,
)
from .file_opening import HOW_TO_SAVE, NumberedLine, quoted
from .rows import Rows, no_words
from .text_cells import BLANKS, SAMPLE_ROWS, Dialect, SplitLine, is_fraction, mostly, numbers_in

_MOST_CELLS = 20_000  # a spreadsheet may save all its 16,384 columns, though most are empty
_HEADER = re.compile(r" *(\d{1,12})[ \t]+(\d{1,12})\s*", re.A)
_NUMBERED = re.compile(r"([^\W\d]\D*|)(\d{1,4})")
_ENDS_A_LIST = re.compile(r"[-+.\de]*(\]|\.\d+[)}])")
_WORD_AND_NUMBER = re.compile(r"[\s,]-?\d\.\d{3}")  # “cat 0.125,0.5” split at its commas
_DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$).*,")  # 1,234 may be a thousand
_HOW_TO_EMBED = (
    "To make vectors of its texts, use the page “Your own” under Sentences, or “wordlens embed”."
)


@dataclass
class TextLayout:
    rows: Rows
    """Still empty, but with the columns of the words, the vector and the labels chosen."""
    dialect: Dialect
    first_line: int
    """Where the rows begin, under any title and heading."""
    cells_in_a_row: int = 1
    has_decimal_commas: bool = False


def find_layout(
    lines: Iterator[NumberedLine], file: str, has_metadata: bool, limit: int
) -> TextLayout:
    """Each choice goes by a majority of the first rows, so one faulty row changes nothing."""
    if not (top := list(islice(lines, 2))):
        raise InputError(f"“{file}” is empty.")
    header = _HEADER.fullmatch(top[0][1])
    if header and not (has_metadata and len(top[-1][1].split()) == 2):
        rows = Rows.plain(file, width=int(header[2]), promised=int(header[1]))
        return TextLayout(rows, Dialect(), first_line=top[0][0] + 1)
    for separator, copy in zip((*"\t;,", None), tee(chain(top, lines), 4), strict=True):
        dialect = Dialect(separator, is_quoted=True)
        records = islice(dialect.records(copy), min(limit, SAMPLE_ROWS))
        sample = [(at, line, [cell.strip() for cell in cells]) for at, line, cells in records]
        if max(len(cells) for *_, cells in sample) > _MOST_CELLS:
            raise InputError(f"“{file}” has over {_MOST_CELLS:,} columns. Is each word on a row?")
        if mode(_count(cells) for *_, cells in reversed(sample)) > bool(separator):
            return _layout_of(sample, dialect, file, has_metadata)
    advice = (
        _HOW_TO_EMBED if are_sentences([line.strip() for _, line, _ in sample]) else HOW_TO_SAVE
    )
    raise InputError(
        f"“{file}” does not hold word vectors. Each line should be a word and then its "
        f"numbers, but line {top[0][0]} is {quoted(top[0][1].strip())}. {advice}"
    )


def _count(cells: list[str]) -> int:
    """How many numbers a row has, or 0 if it was split at the wrong separator."""
    is_torn = any(map(_ENDS_A_LIST.match, cells[1:]))
    is_torn |= bool(_WORD_AND_NUMBER.search(cells[0])) and not numbers_in(cells[0])
    is_uncut = len(cells) == 1 and not cells[0].endswith(("]", ")"))
    return 0 if is_torn or is_uncut else sum(map(numbers_in, cells))


def _layout_of(
    sample: list[SplitLine], dialect: Dialect, file: str, has_metadata: bool
) -> TextLayout:
    length, usual = mode((len(cells), _count(cells)) for *_, cells in reversed(sample))
    table = [cells for *_, cells in sample if len(cells) == length]
    has_fractions = mostly(is_fraction(cell) for cell in table[-1] if numbers_in(cell) == 1)

    def is_title_or_heading(record: SplitLine) -> bool:
        _, line, cells = record
        is_comment = line.startswith("#") and bool(numbers_in(table[-1][0]))
        is_text = 2 * (sum(map(numbers_in, cells)) + cells.count("NA")) <= usual
        return is_comment or is_text or _numbers_the_columns(cells, has_fractions, dialect)

    above = list(takewhile(is_title_or_heading, sample[:-1]))
    table = [cells for *_, cells in sample[len(above) :] if len(cells) == length] or table
    columns = [FileColumn(file, at, cells=[row[at] for row in table]) for at in range(length)]
    sizes = [mode(map(numbers_in, reversed(column.cells))) for column in columns]
    # Many words look like numbers, so a few that do not are enough to show that these are words.
    if mostly((cell not in ("", "NA") and not numbers_in(cell) for cell in columns[0].cells), 0.1):
        sizes[0] = 0
    for column, size in zip(columns, sizes, strict=True):
        column.has_numbers = size == 1
    numeric, list_size = [column for column in columns if column.has_numbers], max(sizes)
    vector = [columns[sizes.index(list_size)]] if list_size > 1 else numeric
    first_line, notes = _read_heading(above, dialect, columns, vector)
    if list_size <= 1:
        vector = _numbered(columns) or _without_ids(numeric)
    words = _words_among(_beside(vector, columns), has_metadata)
    if not words and not has_metadata:
        _check_numbers_are_words(columns, vector, dialect)
        words, vector = columns[0], [column for column in vector if column.place]
        notes.append(
            "Column 1 holds whole numbers, which were taken for the words. If they only number the "
            "rows, give a list of the words as the metadata."
        )
    width = list_size if list_size > 1 else len(vector)
    rows = Rows(file, width, words=words, columns=_beside(vector, columns), vector=vector)
    numbers = (cell for column in numeric for cell in column.cells)
    has_decimal_commas = dialect.separator == ";" or any(map(_DECIMAL_COMMA.match, numbers))

    has_quotes = mostly('"' in line for _, line, _ in sample)
    is_table = has_quotes or dialect.separator in (",", ";") or columns[-1] not in vector
    if not is_table and not any(column.heading for column in columns):
        dialect = Dialect(dialect.separator)  # GloVe and the Projector do not quote their words
        if not dialect.separator and not any(sizes[:2]):  # most of the words have spaces in them
            rows = Rows.plain(file, width)
    rows.notes = notes
    for column in columns:
        column.cells = []
    return TextLayout(rows, dialect, first_line, len(columns), has_decimal_commas)


def _numbers_the_columns(cells: list[str], has_fractions: bool, dialect: Dialect) -> bool:
    """Whether a row such as “text,0,1,2” is a heading, and not a word with its vector."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
    others = [cell.lower() for cell in cells if not cell.isdecimal()]
    if numbers[:2] == [0, 0]:  # pandas calls a column of words 0 as well
        del numbers[0]
    if len(numbers) < 2 or any(map(numbers_in, others)):
        return False
    if numbers == list(range(len(numbers))) and (has_fractions or not others or len(numbers) > 3):
        return True
    is_likely = others[0] in USUAL_HEADINGS if others else has_fractions
    is_likely |= has_fractions and bool(dialect.separator)
    return is_likely and all(low < high for low, high in pairwise(numbers))


def _counts_up(numbers: list[int]) -> bool:
    return any(numbers == list(range(start, start + len(numbers))) for start in (0, 1))


def _read_heading(
    above: list[SplitLine], dialect: Dialect, columns: list[FileColumn], vector: list[FileColumn]
) -> tuple[int, list[str]]:
    """Gives the columns their headings. Returns the line where the rows begin, and notes."""
    fitting = {}
    for number, line, _ in above:
        names = [name.strip() for name in dialect.cells(line.removeprefix("# "))]
        is_words = names[0].lower() in WORD_HEADINGS and vector and vector[0].place == 1
        if len(names) == len(columns) - 1 and not is_words:
            names.insert(0, "")  # R has no heading over its row names
        fits = len(names) == len(columns) or (dialect.separator and len(names) > len(columns))
        if fits and mostly(names[column.place] for column in vector):
            fitting[number] = names
    known = {*USUAL_HEADINGS} - {""}
    usual = (number for number, names in fitting.items() if known & {*map(str.lower, names)})
    heading = next(usual, max(fitting, default=0))  # any other line is a title, or gives units
    notes, number = [], 0
    for number, line, cells in above:
        is_row = any(map(is_fraction, cells)) or sum(map(numbers_in, cells)) >= max(len(vector), 2)
        if number == heading:
            names = fitting[number]
            columns += [FileColumn(columns[0].file, at) for at in range(len(columns), len(names))]
            for column, name in zip(columns, names, strict=True):
                column.heading = name
            is_usual = names[0].lower() in (*USUAL_HEADINGS, "0") and "1" in names
            if names[-1].isdecimal() and not is_usual:
                notes.append(
                    f"Line {number} was read as a heading, because its numbers just go up from "
                    "left to right."
                )
        elif number == above[-1][0] and line[0] != "#" and is_row:
            return number, notes  # the first row, which may be too short
        else:
            title = quoted(line.strip(BLANKS + ",;"))
            notes.append(f"Line {number} has no vector, and was left out as a title: {title}.")
    return number + 1, notes


def _numbered(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns with headings such as d0, d1, d2, in that order."""
    possible = [column for column in columns if column.has_numbers or not any(column.cells)]
    found = {one: match for one in possible if (match := _NUMBERED.fullmatch(one.heading))}
    stem = mode([match[1] for match in found.values()] or [""])
    numbers = {column: int(match[2]) for column, match in found.items() if match[1] == stem}
    # Two columns such as cluster1 and cluster2 among many others are not the vector.
    is_most = 2 * len(numbers) > sum(column.has_numbers for column in columns)
    is_meant = len(numbers) > 1 and (is_most or stem.lower().startswith("d"))
    is_vector = is_meant and _counts_up(sorted(numbers.values()))
    return sorted(numbers, key=numbers.__getitem__) if is_vector else []


def _without_ids(numeric: list[FileColumn]) -> list[FileColumn]:
    """Ids, counts and clusters are sought only at the ends, since any word may head a dimension."""
    has_headings = any(column.heading for column in numeric)

    def is_id(column: FileColumn) -> bool:
        name = column.heading.lower()
        if name in COUNT_HEADINGS or (column.place == 0 and name in WORD_HEADINGS):
            return True
        return has_headings and name in USUAL_HEADINGS and not any(map(is_fraction, column.cells))

    ids = {*takewhile(is_id, numeric), *takewhile(is_id, reversed(numeric))}
    return [column for column in numeric if column not in ids]


def _words_among(columns: list[FileColumn], has_metadata: bool) -> FileColumn | None:
    if not (filled := [column for column in columns if any(column.cells)]):
        return None
    best = word_column(filled)
    is_text = not best.has_numbers and (best.is_varied or not has_metadata)
    return best if is_text or best.heading.lower() in WORD_HEADINGS else None


def _check_numbers_are_words(
    columns: list[FileColumn], vector: list[FileColumn], dialect: Dialect
) -> None:
    """Whole numbers may be words, as the nodes of a graph are, unless they only count the rows."""
    first = columns[0]
    numbers = [int(cell) for cell in first.cells if cell.isdecimal() and len(cell) < 99]
    is_table = dialect.separator or any(column.heading for column in columns)
    if is_table and numbers and _counts_up(numbers) and first.heading.lower() in ROW_HEADINGS:
        hint = " Column 1 looks like row numbers. If they are words, head it “word”."
        raise no_words(first.file, hint)
    is_dimension = first in vector and _NUMBERED.fullmatch(first.heading)
    if is_dimension or 2 * len(set(numbers)) < len(first.cells):
        raise no_words(first.file)


def _beside(vector: list[FileColumn], columns: list[FileColumn]) -> list[FileColumn]:
    """The other columns. Some that are empty at the top are kept, in case labels come later."""
    others = sorted(set(columns) - set(vector), key=lambda column: column.place)
    used = {column for column in others if column.heading or any(column.cells)}
    if len(used) > MAX_COLUMNS:
        raise InputError(
            f"“{columns[0].file}” has {len(used):,} columns besides the vector's, and the limit "
            f"is {MAX_COLUMNS}. Head the vector's columns d0, d1, d2 and so on."
        )
    return [column for at, column in enumerate(others) if at < MAX_COLUMNS or column in used]
