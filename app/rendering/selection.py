"""The experiment or space, and the label set, that a request names."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Query

from ...model.errors import StorageError, WordlensError, blaming
from ...model.experiment.record import Experiment
from ...model.results.map_layout import Mapper
from ...model.results.maps import TrainingMapper
from ...model.storage.library import Library
from ...model.text.corpus import Corpus
from ...model.text.labels import LabelSet
from ...model.vectors.space import Space
from ..figures.style import Palette, palette_of
from ..services import Served


@dataclass
class Selection:
    """Each is opened when it is first needed."""

    library: Library
    name: str
    labels_name: str | None
    field: str = "experiment"
    """The parameter that gave the name."""

    @cached_property
    def experiment(self) -> Experiment:
        return self.trained or self.library.open(self.name)  # which says why there is none

    @property
    def corpus(self) -> Corpus:
        return self.experiment.corpus

    @cached_property
    def trained(self) -> Experiment | None:
        """The experiment, or None if the name is that of a space without a model."""
        with blaming(self.field):
            return self.library.trained(self.name)

    @cached_property
    def space(self) -> Space:
        with blaming(self.field):
            return self.trained.space() if self.trained else self.library.space(self.name)

    def space_at(self, step: int | None) -> Space:
        """A step needs a trained model."""
        return self.space if step is None else self.experiment.space(step)

    @cached_property
    def labels(self) -> LabelSet | None:
        return self.library.labels(self.space, self.labels_name)

    @cached_property
    def label_sets(self) -> dict[str, str] | None:
        """Their titles by name, or None if the experiment or space cannot be opened."""
        try:
            return self.library.label_set_titles(self.space)
        except WordlensError:
            return None

    @cached_property
    def mapper(self) -> Mapper:
        if self.trained:
            return TrainingMapper(self.trained, self.labels)
        return Mapper(self.space, self.labels)

    @cached_property
    def palette(self) -> Palette:
        return palette_of(self.labels.classes if self.labels else ())


def choose_if_there(library: Library, name: str, labels_name: str | None) -> Selection:
    """Selects the label set if this experiment has it, and otherwise its main one."""
    usual = Selection(library, name, None)
    with suppress(StorageError):  # whoever opens it will hear of that
        if labels_name and labels_name in library.label_set_titles(usual.space):
            return Selection(library, name, labels_name)
    return usual


LabelsName = Annotated[str | None, Query(description="A label set. By default, word class.")]


async def _selection(services: Served, name: str, labels: LabelsName = None) -> Selection:
    return Selection(services.library, name, labels)


async def _censored_selection(services: Served, name: str, labels: LabelsName = None) -> Selection:
    return Selection(services.censored.library, name, labels)


Chosen = Annotated[Selection, Depends(_selection)]
ChosenToShow = Annotated[Selection, Depends(_censored_selection)]
"""For a file that is made to be looked at, which is censored for the teacher too."""
