"""Reads the metadata: a second file with the words, and any labels, for a file of vectors."""

from itertools import islice

from ..errors import InputError
from ..text.label_rows import WORD_HEADINGS, NumberedRow
from .binary_rows import array_words
from .columns import MAX_COLUMNS, NAME_HEADINGS, FileColumn, decoded, word_column
from .file_opening import Stream
from .rows import Rows
from .text_cells import BLANKS, NUMBER, SAMPLE_ROWS, Dialect, mostly


def add_metadata(rows: Rows, stream: Stream) -> None:
    """As the Projector reads it: a line for each vector, under a heading if it has columns."""
    if stream.is_binary and not stream.is_array:
        raise InputError(f"“{stream.name}” is not text. The metadata lists the words, one a line.")
    table, is_quoted = _table(stream, rows)
    top = [cells for _, cells in table[:SAMPLE_ROWS]]
    headings = _headings(top, is_quoted, rows, has_spare=len(table) > len(rows))
    if (width := len(headings or top[0])) > MAX_COLUMNS:
        raise InputError(
            f"“{stream.name}” has {width:,} columns, and metadata may have {MAX_COLUMNS}. "
            "Are the two files the right way round?"
        )
    if len(headings) == 1:
        is_countable = rows.words or not rows.has_more
        if not is_countable and headings[0].lower() in {*NAME_HEADINGS} - {*WORD_HEADINGS}:
            raise InputError(
                f"Line 1 of “{stream.name}”, “{headings[0]}”, may be a heading or the first word. "
                "If it is a heading, remove it. If it is a word, put the line “word” above it."
            )
        rows.notes.append(f"The first line of “{stream.name}” was read as a heading.")
    table = table[1:] if headings else table
    if not rows.words:
        if len(table) > len(rows) and not rows.has_more:
            table = [row for row in table if any(row[1])]
        _check_length(len(table), rows, stream.name, bool(headings))
        del table[len(rows) :]
    for number, cells in table:
        if any(cells[width:]):
            raise InputError(
                f"Line {number:,} of “{stream.name}” has {len(cells):,} cells, but its first line "
                f"has {width}. Tabs separate the cells, and the first line names each column."
            )
    columns = [FileColumn(stream.name, *heading) for heading in enumerate(headings or [""] * width)]
    for column in columns:
        column.take_from(cells for _, cells in table)
    rows.files.append(decoded(columns, stream, "the metadata", may_guess=True))
    if rows.words:
        _match_by_word(rows, rows.words, columns)
    else:
        rows.words = word_column(columns)
    rows.columns += columns


def _table(stream: Stream, rows: Rows) -> tuple[list[NumberedRow], bool]:
    """The rows without any title above them, and whether they begin with a quotation mark."""
    lines = array_words(stream) if stream.is_array else stream.lines()
    needed = len(rows) + SAMPLE_ROWS if rows.has_more and not rows.words else None
    listed = [(number, text.rstrip(BLANKS)) for number, text in islice(lines, needed)]
    while listed and not listed[-1][1] and not stream.is_array:
        listed.pop()  # but a blank line among the others may be a blank word, and keeps its place
    if not (top := [text for _, text in listed[:SAMPLE_ROWS] if text]):
        raise InputError(f"“{stream.name}” is empty.")
    dialect = Dialect("\n") if stream.is_array else _dialect(top)
    table = [(at, [cell.strip(" ") for cell in dialect.cells(text)]) for at, text in listed]
    for at, (_, cells) in enumerate(table[:SAMPLE_ROWS]):
        if any(cells[1:]):
            if at and any(cell.lower() in NAME_HEADINGS for cell in cells):
                rows.notes.append(f"What stands above the heading of “{stream.name}” was left out.")
                del table[:at]
            break
    return table, top[0].startswith('"')


def _match_by_word(rows: Rows, ours: FileColumn, columns: list[FileColumn]) -> None:
    columns.remove(theirs := word_column(columns))
    places = {word: at for at, word in enumerate(theirs.cells)}
    for column in columns:
        column.cells = [column.cells[places[word]] if word in places else "" for word in ours.cells]
    if not columns or places.keys().isdisjoint(ours.cells):
        rows.notes.append(f"“{theirs.file}” says nothing more about these words.")


def _dialect(lines: list[str]) -> Dialect:
    """The Projector splits at tabs and knows no quoting, unlike pandas, R and spreadsheets."""
    if not any("\t" in line.strip() for line in lines):
        for separator in (",", ";", None):
            if _is_table(lines, dialect := Dialect(separator, is_quoted=True)):
                return dialect
    has_lone_heading = lines[0].strip().lower() in NAME_HEADINGS  # so it is not the Projector's
    return Dialect("\t", has_lone_heading or all(line.count('"') > 1 for line in lines))


def _is_table(lines: list[str], dialect: Dialect) -> bool:
    """Whether the lines have columns, and are not phrases such as “Paris, France”."""
    table = [[cell.strip() for cell in dialect.cells(line.strip())] for line in lines]
    first, rows = table[0], table[len(table) // 4 + 1 :]
    if dialect.separator and len(first) > 1 and {*map(str.lower, first)} & {*WORD_HEADINGS}:
        return True
    if len({len(cells) for cells in rows}) != 1 or len(rows[0]) == 1:
        return False
    counted = {cells[0] for cells in rows if len(cells) == 2 and cells[1].isdecimal()}  # “the 512”
    has_no_space = dialect.separator is not None and f"{dialect.separator} " not in lines[-1]
    return has_no_space or len(counted) == len(rows) or mostly(line[0] == '"' for line in lines)


def _headings(top: list[list[str]], is_quoted: bool, rows: Rows, has_spare: bool) -> list[str]:
    """The first line, if it is a heading. `has_spare` means more lines than vectors."""
    first, *others = top
    if is_quoted and mostly(len(cells) == len(first) + 1 for cells in others):
        return ["", *first]  # R has no heading over its row names
    if len(first) == 1:
        is_from_pandas = first == ["0"] and not any(cells[0].isdecimal() for cells in others)
        is_usual = first[0].lower() in NAME_HEADINGS or (is_quoted and first == ["x"])
        return first if has_spare and (is_usual or is_from_pandas) else []
    if not first[0] or first[:2] == ["0", "1"] or {*map(str.lower, first)} & {*WORD_HEADINGS}:
        return first
    recurs = {*enumerate(first)} & {cell for cells in others for cell in enumerate(cells)}
    is_one_too_many = has_spare and not rows.has_more and not rows.words
    return first if is_one_too_many or not (recurs or any(map(NUMBER.fullmatch, first))) else []


def _check_length(words: int, rows: Rows, file: str, has_heading: bool) -> None:
    if words < len(rows) or (words > len(rows) and not rows.has_more):
        raise InputError(
            f"“{file}” lists {words:,} words{' under its heading' if has_heading else ''}, but "
            f"“{rows.file}” has {'over ' if rows.has_more else ''}{len(rows):,} vectors, so "
            "they cannot be matched up. Metadata has a line for each vector, and a heading only "
            "if it has several columns, with tabs between them."
        )
