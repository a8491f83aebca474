"""What can be asked of a model, as values: they queue, cache and find their stored answers.

Each imports its experiment late, so that the process which only asks never loads transformers.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from ..storage.library import SHIPPED, Library
from ..text.labels import WORD_CLASS, tagged_label_sets
from . import results
from .catalogue import Ability
from .results import Pair
from .steps import Result, Steps

if TYPE_CHECKING:
    from .models import LabModel


@dataclass(frozen=True)
class Question(ABC, Generic[Result]):
    model: str
    kind: ClassVar[str]
    """Names its stored answers, so it must outlive any renaming of the class."""
    shape: ClassVar[type]
    needs: ClassVar[Ability | None] = "next word"

    @property
    def key(self) -> str:
        asked = json.dumps(_without_defaults(self), sort_keys=True)
        return f"{self.kind}-{hashlib.sha256(asked.encode()).hexdigest()[:20]}"

    @abstractmethod
    def steps(self, model: "LabModel") -> Steps[Result]: ...


def _without_defaults(value: object) -> object:
    """Plain data, less the fields at their defaults: adding such a field then changes no key."""
    if is_dataclass(value):
        given = {it: _without_defaults(getattr(value, it.name)) for it in fields(value)}
        return {it.name: own for it, own in given.items() if own != _default(it)}
    if isinstance(value, list | tuple):
        return [_without_defaults(item) for item in value]
    return value


def _default(field: "Field[Any]") -> object:
    factory = field.default_factory
    return _without_defaults(field.default if factory is MISSING else factory())


@dataclass(frozen=True)
class AskHeads(Question[results.HeadMaps]):
    text: str
    kind = "heads"
    shape = results.HeadMaps
    needs = None

    def steps(self, model: "LabModel") -> Steps[results.HeadMaps]:
        from .heads import head_maps

        yield head_maps(model, self.text)


@dataclass(frozen=True)
class AskPair(Question[results.PairResult]):
    pair: Pair
    kind = "pair"
    shape = results.PairResult

    def steps(self, model: "LabModel") -> Steps[results.PairResult]:
        from .pairs import run_pair

        yield run_pair(model, self.pair)


@dataclass(frozen=True)
class AskPrompts(Question[results.PairScore]):
    prompts: Sequence[str]
    candidates: Sequence[str]
    kind = "prompts"
    shape = results.PairScore

    def steps(self, model: "LabModel") -> Steps[results.PairScore]:
        from .pairs import compare_prompts_steps

        return compare_prompts_steps(model, self.prompts, self.candidates)


@dataclass(frozen=True)
class AskScoreboard(Question[results.Scoreboard]):
    kind = "scoreboard"
    shape = results.Scoreboard

    def steps(self, model: "LabModel") -> Steps[results.Scoreboard]:
        from .pairs import scoreboard_steps

        return scoreboard_steps(model)


@dataclass(frozen=True)
class AskKnockout(Question[results.KnockoutResult]):
    prompt: str
    candidates: Sequence[str]
    kind = "knockout"
    shape = results.KnockoutResult

    def steps(self, model: "LabModel") -> Steps[results.KnockoutResult]:
        from .knockout import knockout_steps

        return knockout_steps(model, self.prompt, self.candidates)


@dataclass(frozen=True)
class AskHiding(Question[results.HidingResult]):
    prompt: str
    candidates: Sequence[str]
    hidden: Sequence[int]
    kind = "hiding"
    shape = results.HidingResult

    def steps(self, model: "LabModel") -> Steps[results.HidingResult]:
        from .knockout import hide_tokens

        yield hide_tokens(model, self.prompt, self.candidates, self.hidden)


@dataclass(frozen=True)
class AskOrder(Question[results.OrderResult]):
    text: str
    kind = "order"
    shape = results.OrderResult
    needs = "position table"

    def steps(self, model: "LabModel") -> Steps[results.OrderResult]:
        from .order import run_order

        yield run_order(model, self.text)


@dataclass(frozen=True)
class AskDistance(Question[results.DistanceResult]):
    pair: Pair
    kind = "distance"
    shape = results.DistanceResult

    def steps(self, model: "LabModel") -> Steps[results.DistanceResult]:
        from .distance import distance_steps

        return distance_steps(model, self.pair)


@dataclass(frozen=True)
class AskClasses(Question[results.ClassesResult]):
    kind = "classes"
    shape = results.ClassesResult

    def steps(self, model: "LabModel") -> Steps[results.ClassesResult]:
        from .classes import classes_steps

        small = Library().open(SHIPPED[0])
        return classes_steps(model, small, tagged_label_sets(small.corpus)[WORD_CLASS])
