"""A user's `word,class` file, as a spreadsheet or a person saves it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import regex

from ..errors import InputError
from .corpus import Corpus
from .documents import Document, doubting_letters
from .label_rows import read_rows, tidy_cell, word_class_pairs
from .labels import MIN_CLASS_SIZE, WORD_CLASSES, LabelSet, label_set
from .tokens import check_accents, is_word, normalise
from .word_list import WordList

MAX_CLASSES = 20
MAX_CLASS_NAME = 40
MAX_CHARACTERS = 5_000_000
_BEFORE_A_WORD, _AFTER_A_WORD = " '\"([«»¿¡•*", " '\")]«».,;:!?"


@dataclass(frozen=True)
class LabelTable:
    name: str
    file: str
    table: dict[str, str] = field(repr=False)
    """Each word as a corpus would have it, with its class."""
    notes: tuple[str, ...] = ()
    written: dict[str, tuple[str, int]] = field(default_factory=dict, repr=False)
    """Each word as the file has it, with its class and line, if any differs from `table`'s.

    A space may hold both “Apple” and “apple”, which a corpus takes for one word.
    """
    clashes: dict[str, tuple[str, int]] = field(default_factory=dict, repr=False)
    """Words that come again in another class. That matters only where they are measured."""

    def for_corpus(self, corpus: Corpus) -> LabelSet:
        return self.for_words(corpus.word_list)

    def for_words(self, words: WordList) -> LabelSet:
        """Every word that the file and the vocabulary share is measured."""
        entries = self.written or {word: (label, 0) for word, label in self.table.items()}
        shared: dict[str, str] = {}
        outside: dict[str, None] = {}
        for word, (label, line) in (*entries.items(), *self.clashes.items()):
            row = words.place(word)
            if row is None and (row := words.place(_as_in_a_corpus(word))) is None:
                outside[word] = None
            elif (first := shared.setdefault(words.words[row], label)) != label:
                where = f", on line {line}," if line else ""
                raise InputError(
                    f"The word “{words.words[row][:40]}” is in two classes: "
                    f"“{first}” and{where} “{label}”. Keep one."
                )
        sizes = {label: 0 for label, _ in entries.values()} | Counter(shared.values())
        doubts = [*self.notes, *self._note_on_keys(list(outside), words)]
        classes, small = _large_classes(sizes, self.file, doubts, "of its words in this vocabulary")
        notes = [*doubts, *small, *self._notes_on(list(outside), len(entries))]
        source = f"the file “{self.file}”"
        return label_set(words, self.name, self.name, source, shared, classes, notes=notes)

    def _note_on_keys(self, outside: list[str], words: WordList) -> Iterator[str]:
        if keyed := [word for word in outside if words.keys_for(word)]:
            yield (
                f"This space writes “{keyed[0][:40]}” as “{words.keys_for(keyed[0])[0]}”, and has "
                f"{len(keyed):,} of the file's words only in such a form. To label them, write "
                f"them the same way in “{self.file}”."
            )

    def _notes_on(self, outside: list[str], entries: int) -> Iterator[str]:
        if outside:
            yield (
                f"{len(outside):,} of the {entries:,} words in “{self.file}” are not in "
                f"this vocabulary, such as “{outside[0][:40]}”."
            )
        kinds = {
            "not single words": [word for word in outside if not is_word(_as_in_a_corpus(word))],
            "in two classes": [word for word in outside if word in self.clashes],
        }
        for kind, found in kinds.items():
            if found:
                yield (
                    f"Entries that are {kind} were among those left out: {len(found):,}, "
                    f"such as “{found[0][:40]}”."
                )


def read_label_table(document: Document) -> LabelTable:
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(f"A label file may hold {MAX_CHARACTERS:,} characters at most.")
    check_accents(document.text, f"“{document.name}”")
    with doubting_letters(document):
        pairs, guesses = word_class_pairs(read_rows(document))
    table: dict[str, str] = {}
    written: dict[str, tuple[str, int]] = {}
    clashes: dict[str, tuple[str, int]] = {}
    for line, (word, cell) in pairs:
        label = class_as_kept(cell) or cell
        if len(label) > MAX_CLASS_NAME:
            raise InputError(f"The class on line {line} is over {MAX_CLASS_NAME} characters long.")
        if written.setdefault(word, (label, line))[0] != label:
            clashes.setdefault(word, (label, line))
        table.setdefault(_as_in_a_corpus(word), label)
    doubts = document.doubts_about_letters()
    _large_classes(Counter(label for label, _ in written.values()), document.name, doubts, "words")
    name = set_name(PurePosixPath(document.name.replace("\\", "/")).stem)
    is_plain = written.keys() == table.keys()
    notes = (*doubts, *guesses)
    return LabelTable(name, document.name, table, notes, {} if is_plain else written, clashes)


def set_name(title: str) -> str:
    """Safe in a file's name and in an address."""
    return "-".join(regex.findall(r"[\p{L}\p{M}\d]+", normalise(title).lower()))[:40] or "labels"


def class_as_kept(cell: str) -> str:
    label = tidy_cell(cell)
    return label.upper() if label.upper() in WORD_CLASSES else label


def _as_in_a_corpus(written: str) -> str:
    """“Emma.” is emma, but “a+”, “:p” and “2-faces” are not a, p and faces."""
    tidy = tidy_cell(written)
    bare = tidy.lstrip(_BEFORE_A_WORD).rstrip(_AFTER_A_WORD)
    return bare if is_word(bare) else tidy


def _large_classes(
    sizes: Mapping[str, int], file: str, doubts: Sequence[str], counted: str
) -> tuple[list[str], list[str]]:
    """Those that can be measured, the largest first, and a note on each of the others."""
    ranked = sorted(sizes, key=lambda label: (-sizes[label], label))
    large = [label for label in ranked if sizes[label] >= MIN_CLASS_SIZE]
    small = [
        f"The class “{label}” has too few {counted}: {sizes[label]}, and each class needs "
        f"{MIN_CLASS_SIZE}."
        for label in ranked[len(large) :]
    ]
    if not sizes:
        fault = f"“{file}” has no line with a word and its class, such as “cat,animal”."
    elif len(sizes) > MAX_CLASSES:
        fault = (
            f"“{file}” has {len(sizes):,} classes, and the limit is {MAX_CLASSES}. "
            "Does each line hold a word and then its class?"
        )
    elif len(sizes) == 1:
        fault = f"“{file}” has only one class, “{ranked[0]}”, and a comparison needs at least two."
    elif len(large) < 2:
        fault = f"{small[0]} That leaves fewer than two classes to compare."
    else:
        return large, [f"{note} It was left out." for note in small]
    raise InputError(" ".join([fault, *doubts]))
