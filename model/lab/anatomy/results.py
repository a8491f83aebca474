"""What a model is made of."""

from collections import Counter
from dataclasses import dataclass

from ...results.numbers import rough


@dataclass(frozen=True)
class LayerAnatomy:
    """Counts are of weight matrices, without biases or norms. None if they are not known."""

    layer: int
    kind: str  # a key of `anatomy.LAYER_KINDS`, or "unknown"
    declared: str  # the config's own word for it
    attention: int | None
    feed_forward: int | None
    feed_forward_active: int | None  # what one token passes through; less with experts


@dataclass(frozen=True)
class Anatomy:
    model_type: str
    width: int
    context: int | None
    layers: list[LayerAnatomy]
    attention: int | None  # sums over the layers; None if any layer's count is
    feed_forward: int | None
    feed_forward_active: int | None
    embedding: int | None
    unknown_layer_types: list[str]
    notes: list[str]


@dataclass(frozen=True)
class PathRow:
    layer_type: str
    path_formula: str
    path: int  # steps between the two ends of the text
    work_formula: str
    work: int  # multiplications in one layer, up to a constant
    sequential: int  # steps that must wait for one another


def anatomy_finding(anatomy: Anatomy) -> str:
    layers, found = len(anatomy.layers), Counter(layer.kind for layer in anatomy.layers)
    uncounted = "Wordlens cannot count this model's parameters"
    if unknown := found["unknown"]:
        which = "its" if unknown == layers else f"{unknown} of its"
        return f"{uncounted}, since it does not know what {which} {layers} layers are made of."
    attention, feed_forward = anatomy.attention, anatomy.feed_forward
    if not attention or not feed_forward:
        how_many = {0: "none of", layers: "all"}.get(found["full"], f"{found['full']} of")
        return (
            f"{uncounted}, but it can tell that {how_many} its {layers} layers use full attention."
        )
    total = attention + feed_forward + (anatomy.embedding or 0)
    where = "its three main parts" if anatomy.embedding else "its layers"
    return (
        "A model keeps all that it knows in numbers, called parameters. "
        f"This one has about {rough(total)} of them in {where}."
    )
