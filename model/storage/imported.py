"""What an import brought in."""

from dataclasses import dataclass, field
from typing import Self

from ..experiment.record import Experiment, space_of
from ..vectors.preview import VectorPreview
from ..vectors.space import Space


@dataclass(frozen=True)
class Imported:
    name: str
    words: int
    dimensions: int
    label_sets: tuple[str, ...]
    notes: tuple[str, ...]
    corpus: str | None
    """The title of an experiment's text. A space has none."""
    preview: VectorPreview | None = field(default=None, repr=False)
    """What was read of a file of vectors. A bundle has none."""

    @classmethod
    def of(cls, subject: Experiment | Space) -> Self:
        it = space_of(subject)
        corpus = subject.corpus.title if isinstance(subject, Experiment) else None
        return cls(it.name, it.size, it.dimensions, (*it.label_sets,), it.notes, corpus)
