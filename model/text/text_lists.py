"""The texts of a set of sentences: their limits, and which rows of a file are kept."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import regex

from ..errors import InputError
from .passages import many
from .tokens import composed

MIN_TEXTS, MAX_TEXTS = 3, 100_000
MAX_CHARACTERS = 10_000
MAX_TYPED = 2000
"""Characters in a question, or in a sentence that is typed on a page."""
MAX_COLUMNS, MAX_CLASSES = 30, 200

_NOT_TEXT = re.compile(r"\x1b\[[\d;]{0,40}m|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_VISIBLE = regex.compile(r"[^\s\p{Cf}]")
_SAYS_SOMETHING = regex.compile(r"[\p{L}\p{N}\p{So}]")
_CLASS_ENDING = re.compile(r"(?<=\w)\.$|(?<=\d)\.0+$")


@dataclass(frozen=True)
class Texts:
    source: str
    """Where they came from, as a phrase."""
    texts: list[str] = field(repr=False)
    columns: dict[str, list[str]] = field(repr=False)
    """The table's other columns by heading, each with a cell for every text."""
    notes: tuple[str, ...]
    kept: list[int] = field(repr=False)
    """Each text's place among the rows that were given."""


def one_line(text: str) -> str:
    """With single spaces, and one spelling for each accent. Blank if nothing in it can be seen."""
    line = " ".join(_NOT_TEXT.sub(" ", text).split())
    if line.isascii():
        return line
    return composed(line) if _VISIBLE.search(line) else ""


def typed_lines(typed: str) -> list[str]:
    return list(filter(None, map(one_line, typed.splitlines())))


def check_count(rows: int, source: str) -> None:
    if rows > MAX_TEXTS:
        raise InputError(
            f"A set may have at most {MAX_TEXTS:,} texts, and there are more in {source}."
        )


def usable_texts(
    source: str,
    cells: Sequence[str],
    columns: Mapping[str, Sequence[str]],
    places: Sequence[int] = (),
    place: str = "row",
    notes: Sequence[str] = (),
    faults: Mapping[int, str] = {},
) -> Texts:
    """Leaves out whole rows, so that no text parts from its labels, and counts them in notes.

    `places` numbers the rows as the user sees them. `faults` rules out some rows beforehand.
    """
    kept: dict[str, int] = {}
    faulty: dict[str, list[int]] = {}
    for row, text in enumerate(map(one_line, cells)):
        if fault := _fault(text, kept) or faults.get(row):
            faulty.setdefault(fault, []).append(places[row] if places else row + 1)
        else:
            kept[text] = row
            check_count(len(kept), source)
    notes = [*notes, *(_left_out(rows, place, fault) for fault, rows in faulty.items())]
    if len(kept) < MIN_TEXTS:
        said = f"A set needs {MIN_TEXTS} texts or more, and {source} has only {len(kept)}."
        raise InputError(" ".join([said, *notes]))
    rows = list(kept.values())
    tidied = {name: [one_line(column[row]) for row in rows] for name, column in columns.items()}
    filled = {name: column for name, column in tidied.items() if any(column)}
    if len(filled) > MAX_COLUMNS:
        notes.append(f"Only the first {MAX_COLUMNS} of the {len(filled):,} other columns are kept.")
        filled = dict(list(filled.items())[:MAX_COLUMNS])
    if unused := [f"“{name}”" for name, column in filled.items() if not gives_classes(column)]:
        notes.append(
            f"To colour the map, a column needs from 2 to {MAX_CLASSES} values that each appear "
            f"more than once. These are only shown beside the texts: {', '.join(unused)}."
        )
    return Texts(source, list(kept), filled, tuple(notes), rows)


def _fault(text: str, earlier: Mapping[str, int]) -> str | None:
    if not _SAYS_SOMETHING.search(text):
        return "the text is only punctuation" if text else "the text is blank"
    if len(text) > MAX_CHARACTERS:
        return f"the text is over {MAX_CHARACTERS:,} characters long"
    return "the same text came earlier" if text in earlier else None


def _left_out(rows: list[int], place: str, fault: str) -> str:
    if len(rows) == 1:
        return f"One {place} was left out because {fault}: {place} {rows[0]:,}."
    return (
        f"{many(len(rows), place)} were left out because {fault}. The first is {place} {rows[0]:,}."
    )


def classes_in(column: Sequence[str]) -> dict[str, str]:
    """The class of each different cell. “Food”, “food” and “food.” get the commonest spelling."""
    spellings: dict[str, str] = {}
    cells = [cell for cell, _ in Counter(filter(None, column)).most_common()]
    return {cell: spellings.setdefault(_class_key(cell), cell) for cell in cells}


def _class_key(cell: str) -> str:
    return _CLASS_ENDING.sub("", composed(cell, "NFKC")).casefold()


def gives_classes(column: Sequence[str]) -> bool:
    different = len({_class_key(cell) for cell in set(column) if cell})
    return 2 <= different <= MAX_CLASSES and different < sum(map(bool, column))
