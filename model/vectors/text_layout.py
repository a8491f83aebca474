"""How a text file of vectors is laid out, told from its first lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, takewhile, tee
from statistics import mode

from ..errors import InputError
from ..text.label_rows import WORD_HEADINGS
from .file_opening import HOW_TO_SAVE, Line, quoted
from .text_cells import BLANKS, Dialect, Record, is_fraction, numbers_in

SAMPLE_ROWS = 40
_MOST_CELLS = 20_000
"""A spreadsheet may save all its 16,384 columns, though most are empty."""
COUNT_HEADINGS = ("count", "counts", "frequency", "freq")
_ROW_HEADINGS = ("", "index", "unnamed: 0")
_ID_HEADINGS = (*_ROW_HEADINGS, "id", "idx", "row", "rank", *COUNT_HEADINGS)
NAME_HEADINGS = (*WORD_HEADINGS, "text", "name", "label", "labels")
_USUAL_HEADINGS = (*_ID_HEADINGS, *NAME_HEADINGS, "class", "cluster", "group", "topic", "category")

_HEADER = re.compile(r"(\d{1,12})[ \t]+(\d{1,12})", re.A)
_NUMBERED = re.compile(r"([^\W\d]\D*|)(\d{1,4})")
_ENDS_A_LIST = re.compile(r"[-+.\de]*(\]|\.\d+[)}])")
_DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$).*,")  # 1,234 may be a thousand


@dataclass
class Layout:
    dialect: Dialect
    width: int
    first_line: int
    """Where the rows begin, under any title and heading."""
    headings: list[str] = field(default_factory=lambda: [""])
    """One for each column, blank where it has none."""
    words: int | None = 0
    """The column of the words, unless they are in the metadata."""
    vector: list[int] = field(default_factory=list)
    """The vector's columns, unless a first line `count dim` says how many follow the word."""
    others: list[int] = field(default_factory=lambda: [0])
    """The columns beside the vector, without those that have no heading and seem to be empty."""
    numeric: set[int] = field(default_factory=set)
    """The columns of single numbers, in the vector or not."""
    promised: int | None = None
    has_decimal_commas: bool = False
    notes: list[str] = field(default_factory=list)
    doubt: str = ""
    """What to add to the refusal of a file that has no words."""


def find_layout(lines: Iterator[Line], file: str, has_metadata: bool, rows: int) -> Layout:
    """The rows vote on each question, so that a faulty one gets the blame and not the others."""
    if not (top := list(islice(lines, 2))):
        raise InputError(f"“{file}” is empty.")
    header = _HEADER.fullmatch(top[0][1].strip(BLANKS))
    if header and not (has_metadata and len(top[-1][1].split()) == 2):
        return Layout(Dialect(), int(header[2]), top[0][0] + 1, promised=int(header[1]))
    for separator, copy in zip((*"\t;,", None), tee(chain(top, lines), 4), strict=True):
        dialect = Dialect(separator, is_quoted=True)
        records = islice(dialect.records(copy), rows)
        sample = [(at, line, [cell.strip() for cell in cells]) for at, line, cells in records]
        if max(len(cells) for *_, cells in sample) > _MOST_CELLS:
            raise InputError(f"“{file}” has over {_MOST_CELLS:,} columns. Is each word on a row?")
        if mode(_count(cells) for *_, cells in reversed(sample)) > bool(separator):
            return _layout_of(sample, dialect, has_metadata)
    raise InputError(
        f"“{file}” does not hold word vectors. Each line should be a word and then its "
        f"numbers, but line {top[0][0]} is {quoted(top[0][1].strip())}. {HOW_TO_SAVE}"
    )


def word_column(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> int:
    """The one that says so, or else the first whose cells are text and seldom repeat."""

    def likeness(at: int) -> tuple[bool, ...]:
        name, cells = headings[at].lower(), columns[at]
        is_text, is_varied = not mostly(map(numbers_in, cells)), 2 * len(set(cells)) > len(cells)
        return name in WORD_HEADINGS, is_text, is_varied, not name or name not in _ID_HEADINGS

    return max(range(len(headings)), key=likeness)


def _count(cells: list[str]) -> int:
    """How many numbers a row has, or none if it was cut in the wrong places."""
    is_torn = any(map(_ENDS_A_LIST.match, cells[1:]))
    is_uncut = len(cells) == 1 and not cells[0].endswith(("]", ")"))
    return 0 if is_torn or is_uncut else sum(map(numbers_in, cells))


def mostly(votes: Iterable[object], share: float = 0.5) -> bool:
    counted = list(map(bool, votes))
    return sum(counted) > share * len(counted)


def _layout_of(sample: list[Record], dialect: Dialect, has_metadata: bool) -> Layout:
    length, usual = mode((len(cells), _count(cells)) for *_, cells in reversed(sample))
    rows = [cells for *_, cells in sample if len(cells) == length]
    has_fractions = mostly(is_fraction(cell) for cell in rows[-1] if numbers_in(cell) == 1)

    def stands_above(record: Record) -> bool:
        _, line, cells = record
        is_comment = line.startswith("#") and bool(numbers_in(rows[-1][0]))
        is_text = 2 * (sum(map(numbers_in, cells)) + cells.count("NA")) <= usual
        return is_comment or is_text or _numbers_the_columns(cells, has_fractions, dialect)

    above = list(takewhile(stands_above, sample[:-1]))
    rows = [cells for *_, cells in sample[len(above) :] if len(cells) == length] or rows
    columns = [list(column) for column in zip(*rows, strict=True)]
    sizes = [mode(map(numbers_in, reversed(column))) for column in columns]
    # Many words look like numbers, so a few that do not are enough to show that these are words.
    if mostly((cell not in ("", "NA") and not numbers_in(cell) for cell in columns[0]), 0.1):
        sizes[0] = 0
    layout = Layout(dialect, max(sizes), sample[len(above)][0], [""] * length)
    layout.numeric = {at for at, size in enumerate(sizes) if size == 1}
    layout.vector = [sizes.index(layout.width)] if layout.width > 1 else sorted(layout.numeric)
    _read_heading(layout, above, columns)
    _choose_columns(layout, columns, has_metadata)

    is_plain = not any(layout.headings) and not mostly('"' in line for _, line, _ in sample)
    if is_plain and dialect.separator in (None, "\t") and length - 1 in layout.vector:
        layout.dialect = Dialect(dialect.separator)  # GloVe's form, or the Projector's
        if not dialect.separator and not any(sizes[:2]):
            # Its words are phrases.
            layout.headings, layout.words, layout.vector, layout.others = [""], 0, [], [0]
    numbers = (cell for at in layout.numeric for cell in columns[at])
    layout.has_decimal_commas = any(map(_DECIMAL_COMMA.match, numbers))
    return layout


def _numbers_the_columns(cells: list[str], has_fractions: bool, dialect: Dialect) -> bool:
    """Whether a row such as “text,0,1,2” is a heading, and not a word with its vector."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
    others = [cell.lower() for cell in cells if not cell.isdecimal()]
    numbers = numbers[numbers[:2] == [0, 0] :]  # pandas calls a column of words 0 as well
    if len(numbers) < 2 or any(map(numbers_in, others)):
        return False
    is_usual = not others or any(cell in _USUAL_HEADINGS for cell in others)
    if _counts_up(numbers) and (is_usual or numbers[:3] == [0, 1, 2]):
        return True
    is_likely = is_usual or bool(dialect.separator)
    return has_fractions and is_likely and all(low < high for low, high in pairwise(numbers))


def _counts_up(numbers: Sequence[int]) -> bool:
    return any(list(numbers) == list(range(start, start + len(numbers))) for start in (0, 1))


def _read_heading(layout: Layout, above: list[Record], columns: list[list[str]]) -> None:
    """It has a name for the vector's columns. Of several such lines, the others are titles."""
    usual = set(_USUAL_HEADINGS) - {""}
    ranks = {
        number: (usual.isdisjoint(map(str.lower, cells)), -number) for number, _, cells in above
    }
    for number, line, _ in sorted(above, key=lambda record: ranks[record[0]]):
        names = [name.strip() for name in layout.dialect.cells(line.removeprefix("# "))]
        is_words = names[0].lower() in WORD_HEADINGS and 1 in layout.numeric
        if len(names) == len(columns) - 1 and not is_words:
            names.insert(0, "")  # R has no heading over its row names
        fits = len(names) == len(columns) or (layout.dialect.separator and names[len(columns) :])
        if fits and not any(layout.headings) and mostly(names[at] for at in layout.vector):
            layout.headings = names
            columns += [[] for _ in names[len(columns) :]]
            if names[-1].isdecimal() and names[0].lower() not in (*_USUAL_HEADINGS, "0"):
                layout.notes.append(f"Line {number} was read as a heading, since it counts up.")
        elif not line.startswith("sep="):  # which only tells Excel the separator
            title = quoted(line.strip(BLANKS + ",;"))
            layout.notes.append(
                f"Line {number} has no vector, and was left out as a title: {title}."
            )
    layout.notes.sort()


def _choose_columns(layout: Layout, columns: list[list[str]], has_metadata: bool) -> None:
    names, is_list = [heading.lower() for heading in layout.headings], layout.width > 1

    def is_no_dimension(at: int) -> bool:
        if names[at] in COUNT_HEADINGS or (at == 0 and names[at] in WORD_HEADINGS):
            return True
        is_named = any(names) and names[at] in _USUAL_HEADINGS
        return is_named and not any(map(is_fraction, columns[at]))

    if not is_list:
        # Only at the ends, since a table of co-occurrences has any word among its headings.
        ends = (takewhile(is_no_dimension, layout.vector[::step]) for step in (1, -1))
        unnamed = sorted(layout.numeric.difference(*ends))
        layout.vector = _numbered(layout, columns) or unnamed
    beside = sorted(set(range(len(names))) - set(layout.vector))
    layout.others = [at for at in beside if names[at] or any(columns[at])]
    others = [at for at in beside if any(columns[at])]
    layout.words = None
    if others:
        best = others[word_column([names[at] for at in others], [columns[at] for at in others])]
        is_varied = 2 * len(set(columns[best])) > len(columns[best])
        is_text = best not in layout.numeric and (is_varied or not has_metadata)
        layout.words = best if is_text or names[best] in WORD_HEADINGS else None
    if layout.words is None and not has_metadata:
        _take_numbers_for_words(layout, columns[0])
    layout.width = layout.width if is_list else len(layout.vector)


def _numbered(layout: Layout, columns: list[list[str]]) -> list[int]:
    """The columns with headings such as d0, d1, d2, in that order."""
    places = [at for at, cells in enumerate(columns) if at in layout.numeric or not any(cells)]
    found = {at: match for at in places if (match := _NUMBERED.fullmatch(layout.headings[at]))}
    stem = mode([match[1] for match in found.values()] or [""])
    numbers = {at: int(match[2]) for at, match in found.items() if match[1] == stem}
    # Two columns such as cluster1 and cluster2 among many others are not the vector.
    is_meant = stem.lower().startswith("d") or len(numbers) > len(layout.numeric) / 2
    is_vector = len(numbers) > 1 and is_meant and _counts_up(sorted(numbers.values()))
    return sorted(numbers, key=numbers.__getitem__) if is_vector else []


def _take_numbers_for_words(layout: Layout, firsts: list[str]) -> None:
    """Whole numbers may well be words, as the nodes of a graph are, but row numbers are not."""
    numbers = [int(cell) for cell in firsts if cell.isdecimal() and len(cell) < 99]
    is_index = layout.headings[0].lower() in _ROW_HEADINGS and _counts_up(numbers)
    is_index &= bool(numbers and (layout.dialect.separator or any(layout.headings)))
    is_dimension = 0 in layout.vector and _NUMBERED.fullmatch(layout.headings[0])
    if is_index or is_dimension or 2 * len(set(numbers)) < len(firsts):
        if is_index:
            layout.doubt = " Column 1 looks like row numbers. If they are words, head it “word”."
        return
    layout.words, layout.vector = 0, [at for at in layout.vector if at]
    layout.others = sorted({0, *layout.others})
    layout.notes.append(
        "Column 1 holds whole numbers, which were taken for the words. If they only number the "
        "rows, give a list of the words as the metadata."
    )
