"""A lesson's TOML file: its shape, and what can be wrong with it."""

import re
import tomllib
from typing import Annotated, Any, Self
from urllib.parse import parse_qs, quote_plus, urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ...model.errors import InputError, WordlensError
from ...model.storage.library import DEFAULT_EXPERIMENT, Library
from ..views.declaration import View
from ..views.parameters import own_path
from ..views.site import FOR_LESSONS
from .facts import Facts
from .lesson_lines import line_of, syntax_fault
from .migrations import migrated

MAX_CHARACTERS = 200_000
SENTENCE = "{sentence}"
"""In an address, it stands for the sentence that the learner has typed."""
_BEHIND_A_VOTE: dict[str, Any] = {"correct": "", "reveal": "", "view": "", "table": []}


def _filled(text: str, info: ValidationInfo) -> str:
    assert info.context is not None
    try:
        return str(info.context["facts"].fill(text))
    except WordlensError as error:
        raise ValueError(str(error)) from error


FilledText = Annotated[str, AfterValidator(_filled)]
_TableRow = Annotated[list[FilledText], Field(min_length=1, max_length=6)]


class _TomlTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Screen(_TomlTable):
    title: FilledText
    text: FilledText = ""
    table: list[_TableRow] = Field([], max_length=12)
    """Its rows, the headings first."""
    view: str = ""
    links: dict[str, Annotated[str, AfterValidator(own_path)]] = Field({}, max_length=8)
    """Pages to go on to, each under the words that offer it."""
    minutes: float = Field(2, gt=0, le=120)
    notes: FilledText = ""
    options: list[FilledText] = Field([], max_length=6)
    """With options, the title is a question, and the view waits until the answer is revealed."""
    correct: FilledText = ""
    reveal: FilledText = ""

    @property
    def declared(self) -> View:
        return FOR_LESSONS[urlsplit(self.view).path]

    @property
    def query(self) -> dict[str, list[str]]:
        wrong = self.declared.complaints(self._written)
        return {name: values for name, values in self._written.items() if name not in wrong}

    @property
    def _written(self) -> dict[str, list[str]]:
        return parse_qs(urlsplit(self.view).query)

    @property
    def parts(self) -> list[str]:
        return self.declared.sort_parts(self.query["show"][-1])[0] or ["main"]

    @property
    def warning(self) -> str | None:
        """A wrong part or value is left out. It does not stop a stored lesson from opening."""
        if not self.view:
            return None
        _, of_parts = self.declared.sort_parts(self.query["show"][-1])
        of_values = self.declared.complaints(self._written).values()
        return " ".join(filter(None, [of_parts, *of_values])) or None

    @field_validator("view")
    @classmethod
    def _is_a_view(cls, view: str, info: ValidationInfo) -> str:
        assert info.context is not None
        view = migrated(view, info.context["library"], info.context["experiment"])
        address = urlsplit(view)
        if address.scheme or address.netloc or address.path not in FOR_LESSONS:
            raise ValueError(
                f"“{view[:60]}” is not a view. Write one like /attention?show=sentence."
            )
        if not parse_qs(address.query).get("show"):
            raise ValueError("A view needs show=, with the parts of the page to show.")
        return view

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if len(self.options) == 1 or (self.options and not self.reveal):
            raise ValueError("A question needs two options or more, and a reveal.")
        if self.correct and self.correct not in self.options:
            raise ValueError(f"The correct answer, “{self.correct}”, is not one of the options.")
        return self


class WorksheetTask(_TomlTable):
    question: FilledText
    answer: FilledText


class Lesson(_TomlTable):
    title: FilledText
    summary: FilledText = ""
    needs: FilledText = ""
    """What students should have from other lessons."""
    experiment: str = DEFAULT_EXPERIMENT
    sentence: str = ""
    """With one, the first screen lets the learner type their own in its place."""
    examples: list[str] = Field([], max_length=6)
    """Other sentences that the first screen offers."""
    preparation: FilledText = ""
    screen: list[Screen] = Field(min_length=1, max_length=100)
    task: list[WorksheetTask] = []
    _text: str = PrivateAttr("")

    def model_post_init(self, context: Any) -> None:
        self._text = context["text"]

    @property
    def minutes(self) -> float:
        return sum(screen.minutes for screen in self.screen)

    def without_answers(self) -> Self:
        screens = [
            screen.model_copy(update={"notes": ""} | (_BEHIND_A_VOTE if screen.options else {}))
            for screen in self.screen
        ]
        tasks = [task.model_copy(update={"answer": ""}) for task in self.task]
        return self.model_copy(update={"preparation": "", "screen": screens, "task": tasks})

    def query_of(self, screen: Screen, typed: str = "") -> dict[str, list[str]]:
        sentence = typed.strip() or self.sentence or SENTENCE
        written = {
            name: [value.replace(SENTENCE, sentence) for value in values]
            for name, values in screen.query.items()
        }
        return {"experiment": [self.experiment], **written, "show": [",".join(screen.parts)]}

    def links_of(self, screen: Screen, typed: str) -> dict[str, str]:
        sentence = quote_plus(typed.strip() or self.sentence)
        return {title: link.replace(SENTENCE, sentence) for title, link in screen.links.items()}

    def of_view(self, number: int, fault: str) -> str:
        """What is wrong with a screen's view, and where to mend it."""
        line = line_of(["screen", number - 1, "view"], self._text)
        return f"Line {line}, screen {number}: {fault}"


def read_lesson(text: str, library: Library) -> Lesson:
    """The lesson, with its figures filled in from the experiment that it names."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A lesson may have {MAX_CHARACTERS:,} characters at most.")
    text = re.sub(r"\r\n?", "\n", text)
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(syntax_fault(error, text)) from error
    except (RecursionError, ValueError) as error:
        raise InputError("A value is nested too deeply, or is too long a number.") from error
    name = str(content.get("experiment", DEFAULT_EXPERIMENT))
    try:
        experiment = library.open(name)
        facts = Facts(experiment, library.labels(experiment))
    except WordlensError as error:
        raise InputError(f"Line {line_of(['experiment'], text)}: {error}") from error
    context = {"facts": facts, "text": text, "library": library, "experiment": name}
    try:
        return Lesson.model_validate(content, context=context)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the better clue.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise InputError(f"Line {line_of(problem['loc'], text)}: {_cause(problem)}") from error


def _cause(problem: Any) -> str:
    place, kind = problem["loc"], problem["type"]
    key = next((part for part in reversed(place) if isinstance(part, str)), "")
    if (place, kind) == (("title",), "missing"):
        return 'The lesson has no title of its own. Put title = "…" above the first [[screen]].'
    if place in (("screen",), ("task",)) and kind in ("missing", "list_type", "too_short"):
        return f"No {key} was found. Each one begins with [[{key}]], in double brackets."
    if kind == "extra_forbidden" and key in Lesson.model_fields:
        return f"“{key}” is about the whole lesson, so it goes above the first [[screen]]."
    if kind == "extra_forbidden" and len(place) == 1 and key in Screen.model_fields:
        return f"“{key}” belongs to a screen, so it goes under a [[screen]]."
    return {
        "extra_forbidden": f"“{key}” is not a key that a lesson can have here.",
        "missing": f"“{key}” is missing from this {place[0]}.",
        "value_error": str(problem["msg"]).removeprefix("Value error, "),
    }.get(kind, f"“{key}” cannot be used: {problem['msg'].lower()}.")
