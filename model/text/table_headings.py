"""Where a table of texts begins, and whether its first row is a heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from .keywords import spaced_words
from .label_rows import NumberedRow
from .table_rows import TOP_ROWS, is_text_heading
from .text_lists import one_line

MOST_TITLE_ROWS = 20
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_LAST_HEADING_OF_A_SURVEY = re.compile(r'\{"ImportId"|Open-Ended Response$')


@dataclass(frozen=True)
class Start:
    row: int
    """The place of the first row under any title."""
    is_heading: bool
    is_certain: bool = False


def cells_at(rows: Sequence[NumberedRow], at: int) -> list[str]:
    return [cells[at].strip() if at < len(cells) else "" for _, cells in rows]


def wordiness(cells: Sequence[str]) -> float:
    """The mean number of words in a cell, where a repeated cell counts once and numbers do not."""
    some = cells[:: len(cells) // TOP_ROWS + 1]
    words = (word for cell in set(some) for word in spaced_words(cell[:1000]))
    return sum(any(map(str.isalpha, word)) for word in words) / max(len(some), 1)


def find_start(rows: list[NumberedRow], column: str | None) -> Start:
    """A heading is certain if it has the name of the asked `column`, or “text” over some texts."""
    top = rows[:TOP_ROWS]
    columns = [
        cells_at(top, at) for at in range(min(max(len(cells) for _, cells in top), TOP_ROWS))
    ]
    words = [wordiness(cells) for cells in columns]
    wordiest = words.index(max(words))
    # A title does not reach across the table. pandas leaves the first heading blank.
    used = [cells for cells in columns[1:] if 2 * sum(map(bool, cells)) > len(top)] or [
        columns[wordiest]
    ]
    full = [at for at in range(len(top)) if all(cells[at] for cells in used)] or [0]

    wanted = None if column is None or column.isdecimal() else one_line(column).casefold()
    may_have_texts = [at for at, count in enumerate(words) if 4 * count >= words[wordiest]]
    for row in range(min(max(full[0] + 1, 5), MOST_TITLE_ROWS, len(top))):
        is_asked = any(one_line(cells[row]).casefold() == wanted for cells in columns)
        is_usual = row in full and any(is_text_heading(columns[at][row]) for at in may_have_texts)
        if is_asked or is_usual:
            return Start(row, is_heading=True, is_certain=True)

    first = rows[full[0]][1]
    below = [row for row in rows[full[0] + 1 :] if row[1] != first]
    named = {at: cell.strip() for at, cell in enumerate(first[:TOP_ROWS]) if cell.strip()}
    if list(named.values()) == [*map(str, range(len(named)))]:  # pandas numbers unnamed columns
        return Start(full[0], is_heading=True, is_certain=True)
    signs = [_heads(cell, [*filter(None, cells_at(below, at))]) for at, cell in named.items()]
    # Without a heading, a row that lacks its label is a text, and no title.
    return Start(full[0], True) if True in signs and False not in signs else Start(0, False)


def _heads(cell: str, below: list[str]) -> bool | None:
    """False if the cell is just like those below it, True if it is unlike them, and else None."""
    if not below:
        return None
    are_numbers = all(map(_NUMBER.fullmatch, below[:TOP_ROWS]))
    if cell in below or (are_numbers and _NUMBER.fullmatch(cell)):
        return False
    if (words := wordiness(below)) < 4:
        return True if are_numbers or 2 * len(set(below)) <= len(below) else None
    is_a_name = len(spaced_words(cell)) <= min(3, words / 2.5) and cell[-1] not in ".?!。"
    is_over_answers = cell[-1] == "?" and mean(text[-1] == "?" for text in below[:TOP_ROWS]) < 0.05
    return True if is_a_name or is_over_answers else None


def more_headings(rows: Sequence[NumberedRow]) -> int:
    """How many more rows of headings follow, as they do from Qualtrics and SurveyMonkey."""
    marked = (
        at
        for at, (_, cells) in enumerate(rows[:2], 1)
        if any(map(_LAST_HEADING_OF_A_SURVEY.match, cells))
    )
    return max(marked, default=0)
