"""A run's figures over its steps, and their chance levels."""

import math
from dataclasses import dataclass

from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..vectors.measures import Measures, chance


@dataclass(frozen=True)
class ChanceLevels:
    loss: float
    neighbours: float | None
    probe: float | None


@dataclass(frozen=True)
class Curve:
    steps: list[int]
    values: list[float]


def chance_levels(corpus: Corpus, labels: LabelSet | None) -> ChanceLevels:
    blind_loss = math.log(len(corpus.vocabulary))
    if labels is None:
        return ChanceLevels(blind_loss, None, None)
    return ChanceLevels(blind_loss, chance(labels).neighbours, chance(labels).probe)


def curves_of(
    steps: list[int],
    loss: list[float],
    held_out_loss: list[float] | None,
    measures: dict[int, Measures] | None,
) -> dict[str, Curve]:
    # A run in training may hold figures of a step that it has not finished recording.
    curves = {"loss": Curve(steps, loss[: len(steps)])}
    if steps and held_out_loss:
        curves["held_out_loss"] = Curve(steps, held_out_loss[: len(steps)])
    if measures is not None:
        curves["neighbours"] = Curve(list(measures), [at.neighbours for at in measures.values()])
        curves["probe"] = Curve(list(measures), [at.probe for at in measures.values()])
    return curves
