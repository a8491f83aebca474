"""What an import brought in."""

from dataclasses import dataclass, field
from typing import Self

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
    is_sentences: bool = False
    """Then `words` counts its texts."""

    @classmethod
    def of(cls, space: Space, corpus: str | None = None) -> Self:
        label_sets = tuple(space.label_sets)
        return cls(
            space.name,
            space.size,
            space.dimensions,
            label_sets,
            space.all_notes,
            corpus,
            None,
            bool(space.sentences),
        )
