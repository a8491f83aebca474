"""A user's `word,class` file, as a spreadsheet or a person saves it."""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import regex

from ..errors import InputError
from .corpus import Corpus
from .documents import Document
from .labels import MIN_CLASS_SIZE, WORD_CLASSES, LabelSet, label_set
from .tokens import is_word, normalise
from .word_list import WordList

MAX_CLASSES = 20
MAX_CLASS_NAME = 40
MAX_CHARACTERS = 5_000_000
WORD_HEADINGS = ("word", "words", "token", "term")

_CONTROL = regex.compile(r"\p{Cc}")
_AROUND_A_WORD = " .,;:!?'\"()[]*«»¿¡•"
_CLASS_HEADINGS = {"class", "classes", "label", "category", "tag", "pos", "word class"}

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


@dataclass(frozen=True)
class LabelTable:
    name: str
    file: str
    table: dict[str, str]
    """Each word as a corpus would have it, with its class."""
    notes: tuple[str, ...] = ()
    written: dict[str, tuple[str, int]] = field(default_factory=dict, repr=False)
    """Each word as the file has it, with its class and line, if any differs from `table`'s.

    A space may hold both “Apple” and “apple”, which a corpus takes for one word.
    """

    def for_corpus(self, corpus: Corpus) -> LabelSet:
        return self.for_words(corpus.word_list)

    def for_words(self, words: WordList) -> LabelSet:
        """Every word that the file and the vocabulary share is measured."""
        entries = self.written or {word: (label, 0) for word, label in self.table.items()}
        sizes = Counter(label for label, _ in entries.values())
        _check_classes(sizes, self.file)
        shared: dict[str, str] = {}
        outside = []
        for word, (label, line) in entries.items():
            row = words.place(word)
            if row is None and (row := words.place(_as_in_a_corpus(word))) is None:
                outside.append(word)
            elif (first := shared.setdefault(words.words[row], label)) != label:
                raise _in_two_classes(words.words[row], first, label, line)
        known = Counter(shared.values())
        classes = sorted(sizes, key=lambda label: (-known[label], label))
        if known[classes[-1]] < MIN_CLASS_SIZE:
            raise InputError(
                f"The class “{classes[-1]}” has {known[classes[-1]]} of its words in this "
                f"vocabulary, and each class needs at least {MIN_CLASS_SIZE}."
            )
        notes = list(self.notes)
        if outside:
            notes.append(
                f"{len(outside):,} of the {len(entries):,} words in “{self.file}” are not in "
                f"this vocabulary, such as “{outside[0][:40]}”."
            )
        source = f"the file “{self.file}”"
        return label_set(words, self.name, self.name, source, shared, classes, notes=notes)


def read_label_table(document: Document) -> LabelTable:
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(f"A label file may hold {MAX_CHARACTERS:,} characters at most.")
    pairs, notes = _pairs(_rows(document))
    table: dict[str, str] = {}
    written: dict[str, tuple[str, int]] = {}
    for line, (word, cell) in pairs:
        label = class_as_kept(cell) or cell
        if len(label) > MAX_CLASS_NAME:
            raise InputError(f"The class on line {line} is over {MAX_CLASS_NAME} characters long.")
        if (first := written.setdefault(word, (label, line))[0]) != label:
            raise _in_two_classes(word, first, label, line)
        table.setdefault(_as_in_a_corpus(word), label)
    _check_classes(Counter(label for label, _ in written.values()), document.name)
    name = set_name(PurePosixPath(document.name.replace("\\", "/")).stem)
    is_plain = written.keys() == table.keys()
    return LabelTable(name, document.name, table, tuple(notes), {} if is_plain else written)


def set_name(title: str) -> str:
    """Safe in a file's name and in an address."""
    return "-".join(regex.findall(r"[\p{L}\p{M}\d]+", normalise(title).lower()))[:40] or "labels"


def class_as_kept(cell: str) -> str:
    label = _tidy(cell)
    return label.upper() if label.upper() in WORD_CLASSES else label


def _as_in_a_corpus(written: str) -> str:
    """“Emma.” is emma, but “a+” and “2-faces” are not a and faces."""
    tidy = _tidy(written)
    bare = tidy.strip(_AROUND_A_WORD)
    return bare if is_word(bare) else tidy


def _in_two_classes(word: str, first: str, second: str, line: int) -> InputError:
    where = f", on line {line}," if line else ""
    return InputError(
        f"The word “{word[:40]}” is in two classes: “{first}” and{where} “{second}”. Keep one."
    )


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
    tidied = ((line, [_trimmed(cell) for cell in cells]) for line, cells in rows)
    return [(line, cells) for line, cells in tidied if any(cells)]


def _pairs(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The [word, class] rows, without any title or heading above them."""
    notes = []
    heading = next((at for at, (_, cells) in enumerate(rows[:20]) if _columns(cells)), None)
    if heading is not None:
        names = rows[heading][1]
        columns = _columns(names)
        rows = [
            (line, [cells[column] for column in columns if column < len(cells)])
            for line, cells in rows[heading + 1 :]
            if not _is_like(cells, names)
        ]
    rows = [(line, _filled(cells)) for line, cells in rows]
    if heading is None:
        if _class_comes_first(rows):
            notes.append("The first column was read as the class, and the second as the word.")
            rows = [(line, cells[::-1]) for line, cells in rows]
        # A real class has several words, so a row at the top with a class of its own is a title.
        sizes = Counter(_tidy(cells[1]) for _, cells in rows if len(cells) > 1)
        is_data = [len(cells) > 1 and sizes[_tidy(cells[1])] > 1 for _, cells in rows[:20]]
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
    pairs = {tuple(map(_tidy, cells)) for _, cells in rows if len(cells) == 2}
    firsts, seconds = ({pair[column] for pair in pairs} for column in (0, 1))
    return 2 * len(firsts) <= len(seconds) > 0


def _columns(cells: list[str]) -> list[int]:
    """Where the word and the class stand, if this row is a heading that says so."""
    words = [at for at, cell in enumerate(cells) if _tidy(cell) in WORD_HEADINGS]
    classes = [at for at, cell in enumerate(cells) if _tidy(cell) in _CLASS_HEADINGS]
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


def _is_like(cells: list[str], others: list[str]) -> bool:
    pairs = zip(cells, others, strict=False)
    return len(cells) == len(others) and all(_tidy(a) == _tidy(b) for a, b in pairs)


def _trimmed(cell: str) -> str:
    """As written, unless nothing of it can be seen."""
    return _CONTROL.sub(" ", cell).strip() if _tidy(cell) or "_" in cell else ""


def _tidy(cell: str) -> str:
    return " ".join(_CONTROL.sub(" ", normalise(cell)).lower().split())


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]
