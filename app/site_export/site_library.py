"""The library that a site is made from, which has only what may be exported."""

from dataclasses import replace
from functools import lru_cache

from ...model.experiment.record import Experiment
from ...model.storage.library import Library
from ...model.storage.sharing import SharedLibrary, is_shipped_text


class SiteLibrary(SharedLibrary):
    """What is shared, and the `subject` that was asked for."""

    def __init__(self, whole: Library, subject: str, with_lines: bool) -> None:
        super().__init__(whole, also=subject)
        self._with_lines = with_lines

    def open(self, name: str) -> Experiment:
        experiment = super().open(name)
        may_quote = self._with_lines or is_shipped_text(experiment.corpus.hash)
        return experiment if may_quote else _without_lines(experiment)


@lru_cache(5)
def _without_lines(experiment: Experiment) -> Experiment:
    return replace(experiment, corpus=replace(experiment.corpus, sentences=[]))
