"""Where a question, a tapped text or some new texts land on a set's map, and what lies nearest."""

import zlib
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, largest, softmax
from ..errors import InputError, blaming
from ..lab.experiments.encoding import ENCODE, Encoded
from ..lab.questions import Call
from ..results.findings import briefly_quoted
from ..results.region import Region, examine_region
from ..text.labels import LabelSet
from ..text.text_lists import MAX_TYPED, typed_lines
from ..vectors.sentence_set import mapped_rows
from ..vectors.space import Space
from ..vectors.table import RunName
from .layout import mapped_part, places
from .search import ByMeaning, cosines_with, is_weak, model_of, nearest_texts

MOST_ADDED = 40
LINES = 5


@dataclass(frozen=True)
class Landed:
    text: str
    places: dict[RunName, Floats] = field(repr=False)
    nearest: list[ByMeaning]
    """Among all the set's texts, by all their numbers."""
    in_control: list[int]
    """The rows of its nearest in the control, which has only the mapped texts."""
    is_weak: bool


@blaming("added")
def added_texts(typed: str) -> list[str]:
    texts = list(dict.fromkeys(typed_lines(typed)))
    if len(texts) > MOST_ADDED:
        raise InputError(f"The map takes {MOST_ADDED} added sentences, and not {len(texts):,}.")
    if any(len(text) > MAX_TYPED for text in texts):
        raise InputError(f"An added sentence may have {MAX_TYPED:,} characters at most.")
    return texts


def encoding_of_added(space: Space, texts: list[str]) -> Call[Encoded]:
    return ENCODE.ask(model_of(space), texts=texts, are_questions=False, with_control=True)


def land(space: Space, texts: list[str], encoded: Encoded) -> list[Landed]:
    """A control that was dealt at random has no shuffled words, so it gets the text as it is."""
    in_control = encoded.vectors if mapped_part(space).is_dealt else encoded.shuffled
    return [_landed(space, *each) for each in zip(texts, encoded.vectors, in_control, strict=True)]


@blaming("row")
def land_own(space: Space, row: int) -> Landed:
    """One of the set's own texts, which is not counted among its neighbours."""
    if not 0 <= row < space.size:
        raise InputError(f"“{space.name}” has no text number {row:,}.")
    at = np.flatnonzero(mapped_rows(space.size) == row)
    control = mapped_part(space).runs["shuffled"].rows(at)[0] if len(at) else space.vectors[row]
    return _landed(space, space.words[row], space.vectors[row], control, row)


def _landed(
    space: Space, text: str, real: Floats, control: Floats, own: int | None = None
) -> Landed:
    part, rows = mapped_part(space), mapped_rows(space.size)
    everywhere = cosines_with(space, real)
    cosines = {"real": everywhere[rows], "shuffled": part.runs["shuffled"].cosines(control)}
    # A small step aside, or it would hide a text of the set, or another with the same neighbours.
    angle = zlib.crc32(text.encode())
    aside = np.array([np.cos(angle), np.sin(angle)]) / 40
    found = {
        run: _place(cosines[run], laid) + aside * np.ptp(laid) for run, laid in places(part).items()
    }
    worst = float(everywhere.min())
    if own is not None:
        everywhere[own] = -np.inf
    in_control = [
        row for row in rows[largest(cosines["shuffled"], LINES + 1)].tolist() if row != own
    ]
    nearest = nearest_texts(space, everywhere, text)[:LINES]
    weak = own is None and is_weak(nearest[0].cosine, worst)
    return Landed(text, found, nearest, in_control[:LINES], weak)


def place_of_row(space: Space, row: int) -> Floats:
    """For a text of a large set that is not on the map, though it is among someone's nearest."""
    part = mapped_part(space)
    return _place(part.runs["real"].cosines(space.vectors[row]), places(part)["real"])


def _place(cosines: Floats, laid: Floats) -> Floats:
    """Among those of its nearest texts that lie together and are most like it.

    The middle of them all could be a gap between two groups, or a third group.
    """
    nearest = largest(cosines, LINES)
    weights, points = softmax(cosines[nearest] / max(cosines.std(), 1e-6)), laid[nearest]
    are_together = np.linalg.norm(points[:, None] - points, axis=-1) <= np.ptp(laid) / 8
    group = are_together[(are_together @ weights).argmax()]
    place: Floats = np.average(points, axis=0, weights=weights * group)
    return place


def rows_labelled(space: Space, labels: LabelSet | None, label: str) -> list[int]:
    """The mapped texts that have this label."""
    if labels is None or label not in labels.classes:
        raise InputError(f"No text here has the label “{label[:60]}”.")
    rows = mapped_rows(space.size)
    found: list[int] = rows[labels.labels[rows] == labels.classes.index(label)].tolist()
    return found


@blaming("region")
def examine_texts(
    space: Space, rows: list[int], labels: LabelSet | None, is_patch: bool = True
) -> Region:
    """How alike some of the mapped texts are, against random sets of that size."""
    part, mapped = mapped_part(space), mapped_rows(space.size)
    if not np.isin(rows, mapped).all():
        raise InputError(f"This region has texts that are not on the map of “{space.name}”.")
    theirs = part.label_sets[labels.name] if labels else None
    return examine_region(
        part, mapped.searchsorted(rows).tolist(), np.arange(part.size), theirs, is_patch
    )


def landing_finding(
    labels: LabelSet | None, picked: Landed | None, added: list[Landed]
) -> str | None:
    if picked is None:
        said = "Each new sentence lands beside those most like it, even if none is very close."
        return said if added else None
    brief, count = briefly_quoted(picked.text), len(picked.nearest)
    if picked.is_weak:
        return f"{brief} has to land somewhere, but even its nearest sentence is not very like it."
    found = Counter(labels.class_of(near.row) for near in picked.nearest) if labels else Counter()
    label, most = next(((label, n) for label, n in found.most_common() if label), (None, 0))
    if 2 * most <= count:
        return f"The lines lead from {brief} to the {count} sentences that are most like it."
    share = f"All {count}" if most == count else f"{most} of the {count}"
    return f"{share} sentences that are most like {brief} are labelled “{label}”."
