"""What it takes to declare a view: its path, its section, its parameters and its parts."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal
from urllib.parse import parse_qs, unquote

from ...model.errors import InputError
from ...model.questions import Parameter as Parameter
from ...model.questions import Query as Query
from ...model.questions import Question
from ...model.results.inputs import SENTENCE, STEP
from ...model.storage.library import DEFAULT_EXPERIMENT, EVERYDAY, Library
from ...model.text.tokens import normalise, words_of

COMMON_PARTS = ("finding", "examples", "real", "plain", "main")
"""The opening sentence; a form's examples; the real run without its control; no technical figures
or small print; and no optional part at all."""
SHORT_WORDS, SHORT_CHARACTERS = 13, 70
"""The most that a short sentence has."""
FRAMED = "framed"
"""Among the parts of a view that only reads, it lets another site show that view in a frame."""


EXPERIMENT: Parameter[str] = Parameter("experiment", str, "")
SPACE: Parameter[str] = Parameter("space", str, "", stale_after=("experiment",))
"""It stands in for `experiment`, and outdates all that a change of experiment does."""
LABELS: Parameter[str] = Parameter("labels", str, "", stale_after=("experiment",))
CHOICES = (EXPERIMENT, SPACE, LABELS)
"""Every view takes these, and they follow a visitor from page to page."""


def subject_named(query: Query) -> str:
    """The experiment or space that an address names, or blank if it names none."""
    return SPACE.read(query) or EXPERIMENT.read(query)


@dataclass(frozen=True)
class Section:
    name: str
    question: str
    picks_experiment: bool = False
    """Whether its views are about one experiment or space, and so offer the others."""


@dataclass(frozen=True, eq=False)
class View:
    path: str
    name: str
    template: str
    section: Section | None
    questions: tuple[Question[Any], ...]
    parameters: tuple[Parameter[Any], ...]
    """Those of its questions, and any that only change how their answers are shown."""
    _: KW_ONLY
    parts: tuple[str, ...] = ()
    screen: str = ""
    """The parts that make one screen: as much as a projector shows in legible type."""
    screen_with: Mapping[str, str] = field(default_factory=dict)
    """Whoever has set one of these parameters wants to show the parts that it changes."""
    screen_if_long: str | None = None
    """For a long sentence, where the usual parts need a row for each word."""
    exported: Mapping[str, Collection[Any] | None] | None = None
    """The values of each parameter that an exported site keeps, or None for all that are offered.

    Every combination is a file, so only a few are kept. Without this, a site lacks the view.
    """
    shares_step: bool = False
    """Whether the menu takes its training step along to the other views that say so."""
    sentence: str = ""
    """The parameter that holds the reader's sentence, which the menu takes to other views."""
    opens_on_everyday: bool = False
    """Whether it shows `everyday`, and not the usual experiment, if its address names neither."""
    has_tab: bool = True
    under: "View | None" = None
    """The view that raises its question, and whose tab it shares."""
    asks: str = ""
    """That question. It is a link at the foot of each view that shares the tab."""
    has_own_models: bool = False
    """Then it is about no experiment, whatever the rest of its section is."""
    picker_in_masthead: bool = True
    """False where the experiment is only a part of the page, and is picked beside that part."""
    in_lessons: bool = True
    only_reads: bool = True
    """Whether a stranger finds nothing in it that trains, votes or changes what is stored."""
    is_watched: bool = False
    """Whether those without the key can only watch it, and so may all get the same copy."""
    is_quick: bool = False
    """Whether it takes only milliseconds on the shipped work, and a student's copy shows nothing of
    the room. It then needs no thread, and in a full hall another process can render it."""
    width: Literal["narrow", "usual", "wide"] = "usual"
    place: Literal["followed", "private", "joining"] = "followed"
    """In a room, students follow the teacher to a followed page, and never to a private one."""

    @property
    def example(self) -> str:
        """An address at which it opens."""
        return self.path.format(name="nouns")

    @property
    def picks_experiment(self) -> bool:
        return bool(self.section and self.section.picks_experiment) and not self.has_own_models

    @cached_property
    def takes_spaces(self) -> bool:
        return any(question.takes_spaces for question in self.questions)

    @cached_property
    def takes(self) -> dict[str, Parameter[Any]]:
        return {parameter.name: parameter for parameter in (*CHOICES, *self.parameters)}

    @property
    def all_parts(self) -> tuple[str, ...]:
        return (*self.parts, *COMMON_PARTS, *[FRAMED] * self.only_reads)

    @cached_property
    def outdates(self) -> dict[str, list[str]]:
        """For each parameter, those that a change to it drops."""
        dropped = {
            name: [
                parameter.name for parameter in self.takes.values() if name in parameter.stale_after
            ]
            for name in self.takes
        }
        others = (name for name in dropped[EXPERIMENT.name] if name != SPACE.name)
        return dropped | {SPACE.name: [EXPERIMENT.name, *others]}

    def subject(self, query: Query, library: Library) -> str:
        """The experiment or space that it shows. A step or labels can call for the experiment."""
        if named := subject_named(query):
            return named
        if not self.opens_on_everyday or any(query.get(STEP.name, ())):
            return DEFAULT_EXPERIMENT
        everyday, labels = library.name_of_shipped(EVERYDAY), LABELS.read(query)
        fits = not labels or labels in library.label_set_titles(library.space(everyday))
        return everyday if fits else DEFAULT_EXPERIMENT

    def screen_parts(self, query: Query) -> list[str]:
        asked_for = (self.screen_with.get(name) for name, values in query.items() if any(values))
        parts, sentence = (
            next(filter(None, asked_for), self.screen),
            normalise(SENTENCE.read(query) or ""),
        )
        is_long = len(words_of(sentence)) > SHORT_WORDS or len(sentence) > SHORT_CHARACTERS
        if is_long and self.screen_if_long is not None:
            parts = self.screen_if_long
        return ["finding", *filter(None, parts.split(",")), "plain"]

    def complaints(self, query: Query) -> dict[str, str]:
        """What is wrong with each parameter that cannot be read, or that this view lacks."""
        wrong = {}
        for name in sorted(query.keys() - {*self.takes, "show"}):
            near = get_close_matches(name, self.takes, 1)
            hint = f"Did you mean “{near[0]}”?" if near else f"It takes {', '.join(self.takes)}."
            wrong[name] = f"The view at {self.path} has no setting “{name[:40]}”. {hint}"
        for name, parameter in self.takes.items():
            try:
                parameter.read(query)
            except InputError as error:
                wrong[name] = str(error)
        return wrong

    def sort_parts(self, show: str) -> tuple[list[str], str | None]:
        """The parts that `show=` names and this view has, and what is wrong with any others."""
        named = [part.strip() for part in show.split(",") if part.strip()]
        offered = self.all_parts
        unknown = [part for part in named if part not in offered]
        complaint = None
        if unknown:
            complaint = (
                f"The view at {self.path} has no part “{unknown[0][:40]}”. "
                f"Its parts are {', '.join(offered)}."
            )
        return [part for part in named if part in offered], complaint


def view_at(address: str, views: Iterable[View]) -> tuple[View, str, Query] | None:
    """Which of these it is, the lesson that its path names (or else ""), and its query."""
    path, _, asked = address.partition("?")
    for view in views:
        if found := re.fullmatch(view.path.format(name="([^/]+)"), unquote(path)):
            return view, "".join(found.groups()), parse_qs(asked, keep_blank_values=True)
    return None
