"""The files that a set of sentences adds to a stored space. docs/formats.md describes them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors

from ..arrays import Floats
from ..errors import StorageError
from ..vectors.sentence_set import SentenceLayout, Sentences, mapped_rows
from ..vectors.table import RUNS
from .atomic_files import RecordKind, write_through
from .experiment_format import read_arrays

SENTENCES, LAYOUT = "sentences.json", "layout.safetensors"


@dataclass(frozen=True)
class _Columns:
    columns: dict[str, list[str]]


_COLUMNS = RecordKind(_Columns, format=1)


def write_sentences(folder: Path, sentences: Sentences) -> None:
    write_through(folder / SENTENCES, _COLUMNS.json(_Columns(dict(sentences.columns))))
    if sentences.layout:
        write_through(folder / LAYOUT, layout_file(sentences.layout))


def layout_file(layout: SentenceLayout) -> bytes:
    tables: dict[str, Floats] = {run: layout.points[run] for run in RUNS}
    if layout.control is not None:
        tables["control"] = layout.control
    return safetensors.save(
        {name: np.ascontiguousarray(tables[name], np.float32) for name in tables}
    )


def read_columns(folder: Path, count: int) -> dict[str, list[str]]:
    columns = _COLUMNS.read(folder / SENTENCES).columns
    if any(len(cells) != count for cells in columns.values()):
        raise StorageError(f"{SENTENCES} does not have a row for each text.")
    return columns


def read_layout(folder: Path, count: int, dimensions: int) -> SentenceLayout | None:
    """None if it is not made yet, or damaged: either way it can be made again."""
    with suppress(StorageError):
        arrays, mapped = read_arrays(folder / LAYOUT), len(mapped_rows(count))
        control = arrays.pop("control", None)
        shapes = {name: array.shape for name, array in arrays.items()}
        fits = control is None or control.shape == (mapped, dimensions)
        if fits and shapes == dict.fromkeys(RUNS, (mapped, 2)):
            return SentenceLayout({run: arrays[run] for run in RUNS}, control)
    return None
