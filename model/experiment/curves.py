"""A run's figures over its steps, and their chance levels."""

import math
from dataclasses import dataclass

from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..vectors.measures import MEASURES, ByMeasure, Measures, chance
from .record import Loss


@dataclass(frozen=True)
class ChanceLevels(ByMeasure[float | None], Loss):
    """What blind guessing scores. Without labels, the measures are None."""


@dataclass(frozen=True)
class Curve:
    steps: list[int]
    values: list[float]


def chance_levels(corpus: Corpus, labels: LabelSet | None) -> ChanceLevels:
    levels, blind_loss = chance(labels) if labels else None, math.log(len(corpus.vocabulary))
    return ChanceLevels.each(lambda name: levels[name] if levels else None, loss=blind_loss)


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
        for name in MEASURES:
            curves[name] = Curve(list(measures), [shares[name] for shares in measures.values()])
    return curves
