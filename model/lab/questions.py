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
from ..network.sampling import USUAL_TEMPERATURE
from . import limits
from .examples import Pair
from .experiments.copying import InductionResult
from .experiments.distance import DistanceResult
from .experiments.effects import HidingResult, KnockoutResult
from .experiments.fill import FillResult
from .experiments.heads import HeadMaps
from .experiments.layers import LayersResult
from .experiments.meanings import ContextResult
from .experiments.order import OrderResult
from .experiments.pairs import PairResult, PairScore, Scoreboard
from .experiments.switch_off import AblationResult, SwitchedOff
from .experiments.writing import BLOCKS, Written
from .files.catalogue import Ability
from .steps import Result, Steps

if TYPE_CHECKING:
    from .running.models import LabModel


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
class AskHeads(Question[HeadMaps]):
    text: str
    kind = "heads"
    shape = HeadMaps
    token_limits = (("text", limits.TOKEN_LIMIT),)
    needs = None

    def steps(self, model: "LabModel") -> Steps[HeadMaps]:
        from .experiments.heads import head_maps

        yield head_maps(model, self.text)


@dataclass(frozen=True)
class AskPair(Question[PairResult]):
    pair: Pair
    kind = "pair"
    shape = PairResult

    def steps(self, model: "LabModel") -> Steps[PairResult]:
        from .experiments.pairs import run_pair

        yield run_pair(model, self.pair)


@dataclass(frozen=True)
class AskPrompts(Question[PairScore]):
    prompts: Sequence[str]
    candidates: Sequence[str]
    kind = "prompts"
    shape = PairScore

    def steps(self, model: "LabModel") -> Steps[PairScore]:
        from .experiments.pairs import compare_prompts_steps

        return compare_prompts_steps(model, self.prompts, self.candidates)


@dataclass(frozen=True)
class AskScoreboard(Question[Scoreboard]):
    kind = "scoreboard"
    shape = Scoreboard

    def steps(self, model: "LabModel") -> Steps[Scoreboard]:
        from .experiments.pairs import scoreboard_steps

        return scoreboard_steps(model)


@dataclass(frozen=True)
class AskKnockout(Question[KnockoutResult]):
    prompt: str
    candidates: Sequence[str]
    kind = "knockout"
    shape = KnockoutResult
    token_limits = (("prompt", limits.TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[KnockoutResult]:
        from .experiments.effects import knockout_steps

        return knockout_steps(model, self.prompt, self.candidates)


@dataclass(frozen=True)
class AskHiding(Question[HidingResult]):
    prompt: str
    candidates: Sequence[str]
    hidden: Sequence[int]
    kind = "hiding"
    shape = HidingResult
    token_limits = (("prompt", limits.TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[HidingResult]:
        from .experiments.effects import hide_tokens

        yield hide_tokens(model, self.prompt, self.candidates, self.hidden)


@dataclass(frozen=True)
class AskOrder(Question[OrderResult]):
    text: str
    kind = "order"
    shape = OrderResult
    token_limits = (("text", limits.ORDER_TOKEN_LIMIT),)
    needs = "position table"

    def steps(self, model: "LabModel") -> Steps[OrderResult]:
        from .experiments.order import run_order

        yield run_order(model, self.text)


@dataclass(frozen=True)
class AskDistance(Question[DistanceResult]):
    pair: Pair
    kind = "distance"
    shape = DistanceResult

    def steps(self, model: "LabModel") -> Steps[DistanceResult]:
        from .experiments.distance import distance_steps

        return distance_steps(model, self.pair)


@dataclass(frozen=True)
class AskLayers(Question[LayersResult]):
    prompt: str
    word: str = ""
    kind = "layers"
    shape = LayersResult
    needs = None
    token_limits = (("prompt", limits.TOKEN_LIMIT),)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.word.strip():
            with blaming("word"):
                limits.check_length(self.word, limits.CANDIDATE_TOKEN_LIMIT)

    def steps(self, model: "LabModel") -> Steps[LayersResult]:
        from .experiments.layers import layers_steps

        return layers_steps(model, self.prompt, self.word)


@dataclass(frozen=True)
class AskContext(Question[ContextResult]):
    word: str
    sentences: Sequence[str]
    kind = "context"
    shape = ContextResult
    needs = None

    def __post_init__(self) -> None:
        limits.check_sentences(self.word, self.sentences)

    def steps(self, model: "LabModel") -> Steps[ContextResult]:
        from .experiments.meanings import context_steps

        return context_steps(model, self.word, self.sentences)


@dataclass(frozen=True)
class AskFill(Question[FillResult]):
    text: str
    kind = "fill"
    shape = FillResult
    needs = "blank"
    token_limits = (("text", limits.TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[FillResult]:
        from .experiments.fill import fill_blank

        yield fill_blank(model, self.text)


@dataclass(frozen=True)
class AskAblation(Question[AblationResult]):
    prompt: str
    candidates: Sequence[str]
    kind = "ablation"
    shape = AblationResult
    token_limits = (("prompt", limits.ABLATION_TOKEN_LIMIT),)

    def steps(self, model: "LabModel") -> Steps[AblationResult]:
        from .experiments.switch_off import ablation_steps

        return ablation_steps(model, self.prompt, self.candidates)


@dataclass(frozen=True)
class AskSwitchingOff(Question[SwitchedOff]):
    prompt: str
    candidates: Sequence[str]
    off: Sequence[str]
    kind = "off"
    shape = SwitchedOff
    token_limits = AskAblation.token_limits

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.check_switched_off(self.off)

    def steps(self, model: "LabModel") -> Steps[SwitchedOff]:
        from .experiments.switch_off import switching_off_steps

        return switching_off_steps(model, self.prompt, self.candidates, self.off)


@dataclass(frozen=True)
class AskInduction(Question[InductionResult]):
    kind = "induction"
    shape = InductionResult

    def steps(self, model: "LabModel") -> Steps[InductionResult]:
        from .experiments.copying import induction_steps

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
        from .experiments.writing import writing_steps

        return writing_steps(
            model, self.prompt, self.tokens, self.temperature, self.seed, self.kept
        )
