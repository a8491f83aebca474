"""The library that a site is made from, which has only what may be exported."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ...model.experiment.record import Experiment
from ...model.storage.library import Library
from ...model.storage.sharing import SharedLibrary, is_shipped_text
from ..factory import create_app
from ..services import Services
from ..settings import Settings


@dataclass(frozen=True)
class Source:
    """What a site is made from, in a form that can be sent to another process."""

    settings: Settings
    name: str
    with_lines: bool

    def within(self, services: Services) -> Services:
        library = SiteLibrary(services.library, self.name, self.with_lines)
        return replace(services, library=library).censored

    @property
    def services(self) -> Services:
        """This process's own. No work is ever started on them, so there is nothing to close."""
        return _opened(self)


@lru_cache(1)
def _opened(source: Source) -> Services:
    return source.within(create_app(source.settings).state.services)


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
