"""A user's `word,class` file, as a spreadsheet or a person saves it."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

import regex

from ..errors import InputError
from .corpus import Corpus
from .documents import Document
from .labels import MIN_CLASS_SIZE, WORD_CLASSES, LabelSet, label_set
from .tokens import is_word, normalise, words_of
from .word_list import WordList

MAX_CLASSES = 20
MAX_CLASS_NAME = 40
MAX_CHARACTERS = 5_000_000

_CONTROL = regex.compile(r"\p{Cc}")
_WORD_HEADINGS = {"word", "words", "token", "term"}
_CLASS_HEADINGS = {"class", "classes", "label", "category", "tag", "pos", "word class"}

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


@dataclass(frozen=True)
class LabelTable:
    name: str
    file: str
    table: dict[str, str]
    notes: tuple[str, ...] = ()

    def for_corpus(self, corpus: Corpus) -> LabelSet:
        return self.for_words(corpus.word_list)

    def for_words(self, words: WordList) -> LabelSet:
        """Every word that the file and the vocabulary share is measured."""
        _check_classes(Counter(self.table.values()), self.file)
        known = Counter(label for word, label in self.table.items() if word in words.index)
        classes = sorted(set(self.table.values()), key=lambda label: (-known[label], label))
        if known[classes[-1]] < MIN_CLASS_SIZE:
            raise InputError(
                f"The class “{classes[-1]}” has {known[classes[-1]]} of its words in this "
                f"vocabulary, and each class needs at least {MIN_CLASS_SIZE}."
            )
        notes = list(self.notes)
        if outside := [word for word in self.table if word not in words.index]:
            notes.append(
                f"{len(outside):,} of the {len(self.table):,} words in “{self.file}” are not in "
                f"this vocabulary, such as “{outside[0][:40]}”."
            )
        source = f"the file “{self.file}”"
        return label_set(words, self.name, self.name, source, self.table, classes, notes=notes)


def read_label_table(document: Document) -> LabelTable:
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(f"A label file may hold {MAX_CHARACTERS:,} characters at most.")
    pairs, notes = _pairs(_rows(document))
    table: dict[str, str] = {}
    for line, (written, label) in pairs:
        found = words_of(normalise(written))
        word = found[0] if len(found) == 1 else written
        label = label.upper() if label.upper() in WORD_CLASSES else label
        if len(label) > MAX_CLASS_NAME:
            raise InputError(f"The class on line {line} is over {MAX_CLASS_NAME} characters long.")
        if table.setdefault(word, label) != label:
            raise InputError(
                f"The word “{word[:40]}” is in two classes: “{table[word]}” and, on line {line}, "
                f"“{label}”. Keep one."
            )
    _check_classes(Counter(table.values()), document.name)
    stem = PurePosixPath(document.name.replace("\\", "/")).stem
    name = "-".join(regex.findall(r"[\p{L}\p{M}\d]+", normalise(stem).lower()))[:40] or "labels"
    return LabelTable(name, document.name, table, tuple(notes))


def _rows(document: Document) -> list[Row]:
    """The rows that are not blank, split at whichever separator gives the first ones two cells."""

    def split(text: str, separator: str) -> list[Row]:
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        return [(reader.line_num, cells) for cells in reader if any(cells)]

    def pairs_at(separator: str) -> tuple[int, int]:
        rows = (_filled(row) for _, row in split(document.text[:50_000], separator))
        pairs = [row for row in rows if len(row) > 1]
        # A class may hold another separator. The true one leaves a lone word in the first cell.
        return len(pairs), sum(is_word(row[0].strip()) for row in pairs)

    separator = max(",;\t", key=pairs_at)
    try:
        rows = split(document.text, separator)
    except csv.Error as error:
        raise InputError(f"“{document.name}” cannot be read as a table: {error}.") from error
    if any(cell.count("\n") > 1 and separator in cell for _, row in rows for cell in row):
        raise InputError(f'A quotation mark (") in “{document.name}” is not closed on its line.')
    tidied = ((line, [_tidy(cell) for cell in cells]) for line, cells in rows)
    return [(line, cells) for line, cells in tidied if any(cells)]


def _pairs(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The [word, class] rows, without any title or heading above them."""
    notes = []
    heading = next((at for at, (_, cells) in enumerate(rows[:20]) if _columns(cells)), None)
    if heading is not None:
        names = rows[heading][1]
        rows = [
            (line, [cells[column] for column in _columns(names) if column < len(cells)])
            for line, cells in rows[heading + 1 :]
            if cells != names
        ]
    rows = [(line, _filled(cells)) for line, cells in rows]
    if heading is None:
        if _class_comes_first(rows):
            notes.append("The first column was read as the class, and the second as the word.")
            rows = [(line, cells[::-1]) for line, cells in rows]
        # A real class has several words, so a row at the top with a class of its own is a title.
        sizes = Counter(cells[1] for _, cells in rows if len(cells) > 1)
        is_data = [len(cells) > 1 and sizes[cells[1]] > 1 for _, cells in rows[:20]]
        first = is_data.index(True) if any(is_data) else 0
        if first:
            notes.append(f"What stands above line {rows[first][0]} was read as a heading.")
        rows = rows[first:]

    if wide := next((line for line, cells in rows if len(cells) > 2), None):
        raise InputError(
            f"Line {wide} has more than two cells. Keep one word and one class on each line, "
            "or head those two columns “word” and “class”."
        )
    if short := [line for line, cells in rows if len(cells) == 1]:
        notes.append(
            f"Lines without both a word and a class were left out: {len(short):,}, "
            f"from line {short[0]}."
        )
    return [(line, cells) for line, cells in rows if len(cells) == 2], notes


def _class_comes_first(rows: list[Row]) -> bool:
    """Classes repeat and words do not."""
    pairs = {tuple(cells) for _, cells in rows if len(cells) == 2}
    firsts, seconds = ({pair[column] for pair in pairs} for column in (0, 1))
    return 2 * len(firsts) <= len(seconds) > 0


def _columns(cells: list[str]) -> list[int]:
    """Where the word and the class stand, if this row is a heading that says so."""
    words = [at for at, cell in enumerate(cells) if cell in _WORD_HEADINGS]
    classes = [at for at, cell in enumerate(cells) if cell in _CLASS_HEADINGS]
    return [words[0], classes[0]] if words and classes else []


def _check_classes(sizes: Counter[str], file: str) -> None:
    if not sizes:
        raise InputError(f"“{file}” has no lines of the form word,class.")
    if len(sizes) == 1:
        raise InputError(
            f"“{file}” has only one class, “{next(iter(sizes))}”, and a measure needs at least two."
        )
    if len(sizes) > MAX_CLASSES:
        raise InputError(
            f"“{file}” has {len(sizes):,} classes, and the limit is {MAX_CLASSES}. "
            "Does each line hold a word and then its class?"
        )
    smallest, size = sizes.most_common()[-1]
    if size < MIN_CLASS_SIZE:
        raise InputError(
            f"The class “{smallest}” has only {size} of the {MIN_CLASS_SIZE} words "
            "that each class needs."
        )


def _tidy(cell: str) -> str:
    return " ".join(_CONTROL.sub(" ", normalise(cell)).lower().split())


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]
