"""What a space has besides its vectors when its items are whole texts, and not single words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..text.label_file import set_name
from ..text.labels import LabelSet
from ..text.text_lists import classes_in, gives_classes
from .projection import MOST_MAPPED
from .table import RunName

_GOLDEN = 2_654_435_761  # 2³² over the golden ratio, whose multiples spread most evenly


@dataclass(frozen=True)
class SentenceLayout:
    """The slow part of a set's map, which is made after the set. It covers the mapped rows."""

    points: Mapping[RunName, Floats] = field(repr=False)
    control: Floats | None = field(repr=False)
    """The vectors of the same texts with their words shuffled. They need the model."""


@dataclass(frozen=True)
class Sentences:
    model: str | None
    """The encoder that made the vectors. Ready-made vectors have none until it is named."""
    columns: Mapping[str, list[str]] = field(default_factory=dict, repr=False)
    """The table's other columns by heading, each with a cell for every text."""
    cut_off: Mapping[int, int] = field(default_factory=dict, repr=False)
    """By row, how many characters the model read of each text that was too long for it."""
    layout: SentenceLayout | None = field(default=None, repr=False)

    def label_sets(self) -> dict[str, LabelSet]:
        """The first is the usual one, so columns of dates or numbers come after those of names."""
        found: dict[str, LabelSet] = {}
        for number, (heading, cells) in enumerate(self.columns.items(), 1):
            if gives_classes(cells):
                name = (
                    f"{set_name(heading)}-{number}"
                    if set_name(heading) in found
                    else set_name(heading)
                )
                found[name] = _label_set(name, heading, cells)
        return dict(sorted(found.items(), key=lambda named: _is_numeric(named[1])))


def _is_numeric(labels: LabelSet) -> bool:
    return all(label[:1].isdecimal() for label in labels.classes)


def _label_set(name: str, heading: str, cells: list[str]) -> LabelSet:
    class_of = classes_in(cells)
    classes = sorted(
        set(class_of.values()), key=lambda label: (len(label) * label.isdecimal(), label.casefold())
    )
    place = {cell: classes.index(label) for cell, label in class_of.items()}
    labels = np.array([place.get(cell, -1) for cell in cells])
    source = f"the column “{heading}”"
    return LabelSet(name, heading, source, tuple(classes), labels, np.flatnonzero(labels >= 0))


def mapped_rows(count: int) -> Ints:
    """All the rows, or an even sample of a large set. A stored layout depends on this choice."""
    scattered = np.arange(count, dtype=np.int64) * _GOLDEN % 2**32
    return np.sort(np.argsort(scattered)[:MOST_MAPPED])
