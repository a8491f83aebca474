"""A map of a set's texts beside its control, described for the script that draws maps of words."""

from collections.abc import Collection, Sequence

import numpy as np

from ...model.arrays import Floats
from ...model.sentences.landing import Landed, place_of_row
from ...model.sentences.layout import mapped_part, places, region_names
from ...model.text.labels import LabelSet
from ...model.text.passages import shortened
from ...model.vectors.sentence_set import mapped_rows
from ...model.vectors.space import Space
from ...model.vectors.table import RUNS, RunName
from .style import INK, Palette
from .word_maps import MarkerGroup, OfTexts, Pane, Pick, WordMaps, edges, finely, marker_groups

HINT_CHARACTERS = 140
NOT_IN_THE_SET = -1


def sentence_maps(
    space: Space,
    labels: LabelSet | None,
    chosen: Collection[int],
    typed: Sequence[Landed],
    picked: Landed | None,
    picked_row: int | None,
) -> WordMaps:
    """Lines lead from the `picked` text, which is either the set's own or the last one typed."""
    part, rows = mapped_part(space), mapped_rows(space.size).tolist()
    points: dict[RunName, list[Floats]] = {run: [*laid] for run, laid in places(part).items()}

    def add(row: int, where: dict[RunName, Floats]) -> None:
        rows.append(row)
        for run in RUNS:
            points[run].append(where[run])

    for landed in typed:
        add(NOT_IN_THE_SET, landed.places)
    mapped, own = len(rows), range(part.size, len(rows))
    nearest = [found.row for found in picked.nearest] if picked else []
    # A large set's other texts have no place in the control, where no line leads to them.
    for row in sorted({*nearest, picked_row or 0} - {*rows}):
        add(row, dict.fromkeys(RUNS, place_of_row(space, row)))

    of_the_set = [row for row in rows if row != NOT_IN_THE_SET]
    classes = [labels.class_of(row) if labels else None for row in of_the_set]
    kind_of, kinds = marker_groups(classes, Palette(labels.classes if labels else ()), item="text")
    texts = [space.words[row] for row in of_the_set]
    kind_of[part.size : part.size] = [len(kinds)] * len(typed)
    texts[part.size : part.size] = [landed.text for landed in typed]
    kinds += [MarkerGroup("yours", INK, "star", False, False)] * bool(typed)

    pick = None
    if picked:
        at = mapped - 1 if picked_row is None else rows.index(picked_row)
        near = {"real": nearest, "shuffled": picked.in_control}
        pick = Pick(at, [(None, {run: [*map(rows.index, near[run])] for run in RUNS})], None)
    whole = edges([np.array(laid) for laid in points.values()], 0.05)
    return WordMaps(
        f"Map of {part.size:,} texts",
        None,
        [shortened(text, HINT_CHARACTERS) for text in texts],
        mapped,
        kind_of,
        kinds,
        {run: Pane(part.run_name(run), *finely(np.array(points[run]).T, whole)) for run in RUNS},
        whole,
        rows=rows,
        region=np.flatnonzero(np.isin(rows, list(chosen))).tolist(),
        pick=pick,
        texts=OfTexts([*own], region_names(part, labels)),
    )
