"""The columns beside a vector: how they are decoded, and the counts and labels that they give."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Ints
from ..text.documents import Document, decode
from ..text.label_file import MAX_CLASS_NAME, MAX_CLASSES, class_as_kept, set_name
from ..text.label_rows import WORD_HEADINGS
from ..text.labels import MIN_CLASS_SIZE, LabelSet, label_set
from ..text.word_list import WordList
from .export import HEADINGS, as_typed
from .file_opening import Stream, quoted
from .text_cells import SAMPLE_ROWS, mostly, numbers_in

COUNT_HEADINGS = ("count", "counts", "frequency", "freq")
ROW_HEADINGS = ("", "index", "unnamed: 0")
_ID_HEADINGS = (*ROW_HEADINGS, "id", "idx", "row", "rank", *COUNT_HEADINGS)
NAME_HEADINGS = (*WORD_HEADINGS, "text", "name", "label", "labels")
USUAL_HEADINGS = (*_ID_HEADINGS, *NAME_HEADINGS, "class", "cluster", "group", "topic", "category")
MAX_COLUMNS = 30  # besides the vector's
NOT_TEXT = re.compile(r"[\ud800-\udfff\0]")
_UNREAD = re.compile(r"[\udc80-\udcff]")
_COUNT = re.compile(r"[0-9]{1,18}(\.0)?")
_GUESSED_FROM = 5000


@dataclass(eq=False)
class FileColumn:
    file: str
    place: int = 0
    heading: str = ""
    cells: list[str] = field(default_factory=list, repr=False)
    has_numbers: bool = False
    """Whether it holds numbers in the vectors' own file, so that leaving it out needs a note."""
    may_be_dimension: bool = False
    use: str = "left out"

    def take_from(self, table: Iterable[list[str]]) -> None:
        at = self.place
        self.cells += [cells[at].strip(" ") if at < len(cells) else "" for cells in table]

    @property
    def name(self) -> str:
        return quoted(self.heading) if self.heading else f"{self.place + 1:,}"

    @property
    def title(self) -> str:
        return f"{'the ' if self.heading else ''}column {self.name}"

    @property
    def is_varied(self) -> bool:
        """Whether its first cells seldom repeat, as words do and labels do not."""
        return 2 * len(set(top := self.cells[:SAMPLE_ROWS])) > len(top)


def word_column(columns: Sequence[FileColumn]) -> FileColumn:
    """The one headed “word”, or else the first that is not an id and seldom repeats."""

    def likeness(column: FileColumn) -> tuple[bool, ...]:
        name = column.heading.lower()
        is_text = not mostly(map(numbers_in, column.cells[:SAMPLE_ROWS]))
        is_id = name in _ID_HEADINGS and not (is_text and name in ROW_HEADINGS)
        return name in WORD_HEADINGS, column.is_varied and is_text, not is_id, column.is_varied

    return max(columns, key=likeness)


def named(columns: Sequence[FileColumn]) -> str:
    names = [column.name for column in columns]
    if len(names) == 1:
        return columns[0].title
    start = "the columns" if columns[0].heading else "columns"
    if len(names) > 2 and columns[-1].place - columns[0].place == len(names) - 1:
        return f"{start} {names[0]} to {names[-1]}"
    last = f"{len(names) - 4:,} more" if len(names) > 5 else names[-1]
    return f"{start} {', '.join(names[:-1][:4])} and {last}"


def decoded(columns: Sequence[FileColumn], stream: Stream, kind: str, may_guess: bool) -> Document:
    """Decodes the cells of a table that is not UTF-8, and removes our own export's apostrophes.

    The guess is made from the words and labels alone, since a mass of digits would mislead it.
    """
    document = Document(stream.name, "", stream.encoding or "utf-8", True, kind)
    cells = [cell for column in columns for cell in (column.heading, *column.cells)]
    if may_guess and not stream.encoding and any(map(_UNREAD.search, cells)):
        sample = sorted(dict.fromkeys(cells), key=str.isascii)[:_GUESSED_FROM]
        guess = decode(" ".join(sample).encode(errors="surrogateescape"), stream.name).encoding

        def respelt(cell: str) -> str:
            return cell.encode(errors="surrogateescape").decode(guess, "surrogateescape")

        for column in columns:
            column.heading, column.cells = respelt(column.heading), list(map(respelt, column.cells))
        # A preview's first words may all be ASCII, so the note shows some that are not.
        examples = ", ".join(quoted(respelt(cell)) for cell in sample[:3] if not cell.isascii())
        note = f"The guess at the encoding of “{stream.name}” gives {examples}."
        document = Document(stream.name, "", guess, kind=kind, notes=(note,))
    if tuple(column.heading for column in columns) == HEADINGS:
        for column in columns:
            column.cells, column.has_numbers = list(map(as_typed, column.cells)), False
    return document


def counts_in(columns: Sequence[FileColumn]) -> Ints | None:
    """From a column that says how common each word is."""
    for column in columns:
        if column.heading.lower() in COUNT_HEADINGS and all(map(_COUNT.fullmatch, column.cells)):
            column.use = "counts"
            return np.array([cell.removesuffix(".0") for cell in column.cells], np.int64)
    return None


def label_sets_in(
    columns: Sequence[FileColumn], words: WordList
) -> tuple[dict[str, LabelSet], list[str]]:
    """A label set from each column that can give one, and a note on any other."""
    found: dict[str, LabelSet] = {}
    notes = []
    for column in columns:
        kept = {cell: class_as_kept(cell) for cell in set(column.cells)}
        pairs = zip(words.words, column.cells, strict=True)
        table = {word: kept[cell] for word, cell in pairs if kept[cell]}
        sizes, name = Counter(table.values()), set_name(column.heading or column.title)
        classes = [label for label, size in sizes.most_common() if size >= MIN_CLASS_SIZE]
        fault = _fault(sizes, classes) or (name in found and "another column has its name")
        if column.use != "counts" and not fault:
            source, column.use = f"{column.title} of “{column.file}”", "labels"
            small = [label for label in sizes if label not in classes]
            said = f"Classes with fewer than {MIN_CLASS_SIZE} words were left out: {len(small):,}"
            left_out = [f"{said}, such as {quoted(small[0])}."] if small else []
            found[name] = label_set(words, name, name, source, table, classes, notes=left_out)
        if column.has_numbers or (table and column.use == "left out"):
            notes.append(_note_on(column, name, str(fault)))
    return found, notes


def _note_on(column: FileColumn, label_set_name: str, fault: str) -> str:
    name = column.name
    said = f"The column {name}" if column.heading else f"Column {name} of “{column.file}”"
    if column.heading.lower() in COUNT_HEADINGS:
        fault = "counts must be plain whole numbers"
    if not column.has_numbers:
        return f"{said} was not used: {fault}."
    said += " was left out of the vector"
    if column.use == "labels":
        said += f", and became the label set “{label_set_name}”"
    elif column.use == "counts":
        said += ", and says how common each word is"
    elif not column.is_varied:  # a cluster, and not row numbers
        said += f", and could not label the words: {fault}"
    if column.may_be_dimension:
        said += (
            ". It holds only whole numbers, as row numbers and clusters do. If it is a dimension, "
            "save a table in which all the vector's columns are headed d0, d1, d2 and so on"
        )
    return f"{said}."


def _fault(sizes: Counter[str], classes: list[str]) -> str | None:
    if len(classes) > MAX_CLASSES or len(sizes) > 2 * MAX_CLASSES:
        return f"it has {len(sizes):,} different values, and a label set may have {MAX_CLASSES}"
    if len(classes) < 2:
        return f"a label set needs two classes with {MIN_CLASS_SIZE} words each"
    if any(len(label) > MAX_CLASS_NAME for label in classes):
        return f"a class is over {MAX_CLASS_NAME} characters long"
    if any(NOT_TEXT.search(label) for label in classes):
        return "a class is not UTF-8 text"
    return None
