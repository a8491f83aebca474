"""What can be asked of a model, as values: they queue, cache and find their stored answers.

One that is plainly too long cannot be made, so it is refused before any model is loaded.
Each imports its experiment late, so that the process which only asks never loads transformers.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from ..errors import blaming
from ..network.drawing import USUAL_TEMPERATURE
from ..storage.library import SHIPPED, Library
from ..text.labels import WORD_CLASS, tagged_label_sets
from . import head_results, layer_results, limits, results
from .catalogue import Ability
from .results import Pair
from .steps import Result, Steps
from .written import BLOCKS, Written

if TYPE_CHECKING:
    from .models import LabModel


@dataclass(frozen=True)
class Question(ABC, Generic[Result]):
    model: str
    kind: ClassVar[str]
    """Names its stored answers, so it must outlive any renaming of the class."""
    shape: ClassVar[type]
    needs: ClassVar[Ability | None] = "next word"
    token_limits: ClassVar[tuple[tuple[str, int], ...]] = ()
    """Of its fields that hold a text."""

    def __post_init__(self) -> None:
        for name, limit in self.token_limits:
            with blaming(name):
                limits.check_length(getattr(self, name), limit)

    @property
    def key(self) -> str:
        asked = json.dumps(_without_defaults(self), sort_keys=True)
        return f"{self.kind}-{hashlib.sha256(asked.encode()).hexdigest()[:20]}"

    def without_trailing_spaces(self) -> dict[str, str]:
        """Its texts that end in a space, by field. To a next-word model that is one more token."""
        texts = {name: getattr(self, name) for name, _ in self.token_limits}
        return {name: text.rstrip(" ") for name, text in texts.items() if text.endswith(" ")}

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
    token_limits = (("text", limits.TOKEN_LIMIT),)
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
    token_limits = (("prompt", limits.TOKEN_LIMIT),)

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
    token_limits = (("prompt", limits.TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[results.HidingResult]:
        from .knockout import hide_tokens

        yield hide_tokens(model, self.prompt, self.candidates, self.hidden)


@dataclass(frozen=True)
class AskOrder(Question[results.OrderResult]):
    text: str
    kind = "order"
    shape = results.OrderResult
    token_limits = (("text", limits.ORDER_TOKEN_LIMIT),)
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


@dataclass(frozen=True)
class AskLayers(Question[layer_results.LayersResult]):
    prompt: str
    word: str = ""
    kind = "layers"
    shape = layer_results.LayersResult
    needs = None
    token_limits = (("prompt", limits.TOKEN_LIMIT),)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.word.strip():
            with blaming("word"):
                limits.check_length(self.word, limits.CANDIDATE_TOKEN_LIMIT)

    def steps(self, model: "LabModel") -> Steps[layer_results.LayersResult]:
        from .lens import layers_steps

        return layers_steps(model, self.prompt, self.word)


@dataclass(frozen=True)
class AskContext(Question[layer_results.ContextResult]):
    word: str
    sentences: Sequence[str]
    kind = "context"
    shape = layer_results.ContextResult
    needs = None

    def __post_init__(self) -> None:
        limits.check_sentences(self.word, self.sentences)

    def steps(self, model: "LabModel") -> Steps[layer_results.ContextResult]:
        from .context import context_steps

        return context_steps(model, self.word, self.sentences)


@dataclass(frozen=True)
class AskFill(Question[layer_results.FillResult]):
    text: str
    kind = "fill"
    shape = layer_results.FillResult
    needs = "blank"
    token_limits = (("text", limits.TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[layer_results.FillResult]:
        from .fill import fill_blank

        yield fill_blank(model, self.text)


@dataclass(frozen=True)
class AskAblation(Question[head_results.AblationResult]):
    prompt: str
    candidates: Sequence[str]
    kind = "ablation"
    shape = head_results.AblationResult
    token_limits = (("prompt", limits.ABLATION_TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[head_results.AblationResult]:
        from .ablation import ablation_steps

        return ablation_steps(model, self.prompt, self.candidates)


@dataclass(frozen=True)
class AskSwitchingOff(Question[head_results.SwitchedOff]):
    prompt: str
    candidates: Sequence[str]
    off: Sequence[str]
    kind = "off"
    shape = head_results.SwitchedOff
    token_limits = AskAblation.token_limits

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.check_switched_off(self.off)

    def steps(self, model: "LabModel") -> Steps[head_results.SwitchedOff]:
        from .ablation import switching_off_steps

        return switching_off_steps(model, self.prompt, self.candidates, self.off)


@dataclass(frozen=True)
class AskInduction(Question[head_results.InductionResult]):
    kind = "induction"
    shape = head_results.InductionResult

    def steps(self, model: "LabModel") -> Steps[head_results.InductionResult]:
        from .induction import induction_steps

        return induction_steps(model)


@dataclass(frozen=True)
class AskWriting(Question[Written]):
    prompt: str
    tokens: int = BLOCKS[0]
    temperature: float = USUAL_TEMPERATURE
    seed: int = 0
    kept: Sequence[int] = ()
    kind = "writing"
    shape = Written
    token_limits = (("prompt", limits.WRITING_TOKEN_LIMIT),)

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.check_writing(self.tokens, self.temperature, self.seed, self.kept)

    def steps(self, model: "LabModel") -> Steps[Written]:
        from .writing import writing_steps

        return writing_steps(
            model, self.prompt, self.tokens, self.temperature, self.seed, self.kept
        )
