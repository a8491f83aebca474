"""What can be asked of a model, as values: they queue, cache and find their stored answers.

Each imports its experiment late, so that the process which only asks never loads transformers.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic

from pydantic_core import to_json

from ..storage.library import SHIPPED, Library
from ..text.labels import WORD_CLASS, tagged_label_sets
from . import results
from .results import Pair
from .steps import Result, Steps

if TYPE_CHECKING:
    from .models import LabModel


@dataclass(frozen=True)
class Question(ABC, Generic[Result]):
    model: str
    shape: ClassVar[type]

    @property
    def key(self) -> str:
        digest = hashlib.sha256(to_json(self)).hexdigest()[:20]
        return f"{type(self).__name__.removeprefix('Ask').lower()}-{digest}"

    @abstractmethod
    def steps(self, model: "LabModel") -> Steps[Result]: ...


@dataclass(frozen=True)
class AskHeads(Question[results.HeadMaps]):
    text: str
    shape = results.HeadMaps

    def steps(self, model: "LabModel") -> Steps[results.HeadMaps]:
        from .heads import head_maps

        yield head_maps(model, self.text)


@dataclass(frozen=True)
class AskPair(Question[results.PairResult]):
    pair: Pair
    shape = results.PairResult

    def steps(self, model: "LabModel") -> Steps[results.PairResult]:
        from .pairs import run_pair

        yield run_pair(model, self.pair)


@dataclass(frozen=True)
class AskPrompts(Question[results.PairScore]):
    prompts: Sequence[str]
    candidates: Sequence[str]
    shape = results.PairScore

    def steps(self, model: "LabModel") -> Steps[results.PairScore]:
        from .pairs import compare_prompts_steps

        return compare_prompts_steps(model, self.prompts, self.candidates)


@dataclass(frozen=True)
class AskScoreboard(Question[results.Scoreboard]):
    shape = results.Scoreboard

    def steps(self, model: "LabModel") -> Steps[results.Scoreboard]:
        from .pairs import scoreboard_steps

        return scoreboard_steps(model)


@dataclass(frozen=True)
class AskKnockout(Question[results.KnockoutResult]):
    prompt: str
    candidates: Sequence[str]
    shape = results.KnockoutResult

    def steps(self, model: "LabModel") -> Steps[results.KnockoutResult]:
        from .knockout import knockout_steps

        return knockout_steps(model, self.prompt, self.candidates)


@dataclass(frozen=True)
class AskHiding(Question[results.HidingResult]):
    prompt: str
    candidates: Sequence[str]
    hidden: Sequence[int]
    shape = results.HidingResult

    def steps(self, model: "LabModel") -> Steps[results.HidingResult]:
        from .knockout import hide_tokens

        yield hide_tokens(model, self.prompt, self.candidates, self.hidden)


@dataclass(frozen=True)
class AskOrder(Question[results.OrderResult]):
    text: str
    shape = results.OrderResult

    def steps(self, model: "LabModel") -> Steps[results.OrderResult]:
        from .order import run_order

        yield run_order(model, self.text)


@dataclass(frozen=True)
class AskDistance(Question[results.DistanceResult]):
    pair: Pair
    shape = results.DistanceResult

    def steps(self, model: "LabModel") -> Steps[results.DistanceResult]:
        from .distance import distance_steps

        return distance_steps(model, self.pair)


@dataclass(frozen=True)
class AskClasses(Question[results.ClassesResult]):
    shape = results.ClassesResult

    def steps(self, model: "LabModel") -> Steps[results.ClassesResult]:
        from .classes import classes_steps

        small = Library().open(SHIPPED[0])
        return classes_steps(model, small, tagged_label_sets(small.corpus)[WORD_CLASS])
