"""A user's `word,class` file, as a spreadsheet or a person saves it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import regex

from ..errors import InputError
from .corpus import Corpus
from .documents import Document
from .label_rows import read_rows, tidy_cell, word_class_pairs
from .labels import MIN_CLASS_SIZE, WORD_CLASSES, LabelSet, label_set
from .tokens import is_word, normalise
from .word_list import WordList

MAX_CLASSES = 20
MAX_CLASS_NAME = 40
MAX_CHARACTERS = 5_000_000
_AROUND_A_WORD = " .,;:!?'\"()[]*«»¿¡•"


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
    pairs, notes = word_class_pairs(read_rows(document))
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
    label = tidy_cell(cell)
    return label.upper() if label.upper() in WORD_CLASSES else label


def _as_in_a_corpus(written: str) -> str:
    """“Emma.” is emma, but “a+” and “2-faces” are not a and faces."""
    tidy = tidy_cell(written)
    bare = tidy.strip(_AROUND_A_WORD)
    return bare if is_word(bare) else tidy


def _in_two_classes(word: str, first: str, second: str, line: int) -> InputError:
    where = f", on line {line}," if line else ""
    return InputError(
        f"The word “{word[:40]}” is in two classes: “{first}” and{where} “{second}”. Keep one."
    )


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
