"""The stored form of a space. docs/formats.md describes it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from ..errors import StorageError
from ..text.labels import LabelSet
from ..vectors.measures import Measures
from ..vectors.sentence_set import Sentences
from ..vectors.space import Scored, Space, read_by_probe
from ..vectors.table import RUNS, RunName
from .atomic_files import RecordKind, flush, reading, write_through
from .experiment_format import (
    UMAP,
    check_contents,
    check_sizes,
    checksum,
    read_arrays,
    read_umap,
    umap_file,
)
from .sentence_format import SENTENCES, read_columns, read_layout, write_sentences

MANIFEST, WORDS = "space.json", "words.json"
VECTORS, EXTRAS = "vectors.safetensors", "extras.safetensors"

_TABLES: tuple[str, ...] = ("vectors", "control", "twin")

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class _LabelRecord:
    name: str
    title: str
    source: str
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    measures: dict[RunName, Measures] | None


@dataclass(frozen=True)
class Encoding:
    """How a set of sentences got its vectors. It is here so that naming a model is one write."""

    model: str | None
    cut_off: dict[int, int]


@dataclass(frozen=True)
class SpaceManifest:
    """All that a listing needs. Its name is its folder's."""

    words: int
    dimensions: int
    source: str
    notes: tuple[str, ...]
    key: str
    created: str
    label_sets: tuple[_LabelRecord, ...]
    sizes: dict[str, int]
    checksums: dict[str, str] = field(default_factory=dict)
    """Early manifests have none. A listing skips them, since the vectors may be gigabytes."""
    sentences: Encoding | None = None
    """Only a set of sentences has this, and it is the only space that needs format 2."""


@dataclass(frozen=True)
class _Words:
    words: list[str]
    other_tags: dict[str, dict[int, str]]


_MANIFEST, _WORDS = RecordKind(SpaceManifest, format=2), RecordKind(_Words, format=1)


def write_space(folder: Path, space: Space, compact: bool = False) -> None:
    """`compact` keeps each number in one byte, at the cost of reading it all to open it."""
    own = slice(space.first_word, None)
    sets = {name: labels.from_row(space.first_word) for name, labels in _stored_sets(space).items()}
    tables = space.vectors, space.control, space.twin
    arrays: Arrays = {}
    for name, table in zip(_TABLES, tables, strict=True):
        if table is not None:
            rows = np.ascontiguousarray(table[own], dtype=np.float32)
            arrays |= _as_bytes(name, rows) if compact else {name: rows}
    tags = {name: dict(labels.other_tags) for name, labels in sets.items()}
    write_through(folder / WORDS, _WORDS.json(_Words(space.words[own], tags)))
    records = _write_extras(folder, space)
    _save_without_a_copy(folder / VECTORS, arrays)
    if space.umap is not None:
        points = {run: places[own] for run, places in space.umap.items()}
        write_through(folder / UMAP, umap_file(points))
    files = [WORDS, EXTRAS, VECTORS]
    if sentences := space.sentences:
        write_sentences(folder, sentences)
        files.append(SENTENCES)
    manifest = SpaceManifest(
        space.size,
        space.dimensions,
        space.source,
        space.notes,
        space.key,
        datetime.now(UTC).isoformat(),
        records,
        {name: (folder / name).stat().st_size for name in files},
        {name: checksum(folder / name) for name in files},
        Encoding(sentences.model, dict(sentences.cut_off)) if sentences else None,
    )
    write_through(folder / MANIFEST, manifest_file(manifest))


def manifest_file(manifest: SpaceManifest) -> bytes:
    return _MANIFEST.json(manifest, format=2 if manifest.sentences else 1)


def _stored_sets(space: Space) -> Mapping[str, LabelSet]:
    """Those of a set of sentences come from its columns, whenever it is opened."""
    return {} if space.sentences else space.label_sets


def read_space_manifest(folder: Path) -> SpaceManifest:
    manifest = _MANIFEST.read(folder / MANIFEST)
    check_sizes(folder, manifest.sizes)
    return manifest


def rewrite_key_and_scores(folder: Path, space: Space) -> None:
    """Updates a stored space without rewriting its vectors, which may be gigabytes."""
    manifest, records = read_space_manifest(folder), _write_extras(folder, space)
    sizes = manifest.sizes | {EXTRAS: (folder / EXTRAS).stat().st_size}
    checksums = manifest.checksums | {EXTRAS: checksum(folder / EXTRAS)}
    changed = replace(manifest, key=space.key, label_sets=records, sizes=sizes, checksums=checksums)
    write_through(folder / MANIFEST, manifest_file(changed))


def _write_extras(folder: Path, space: Space) -> tuple[_LabelRecord, ...]:
    """Gives what the manifest says of each label set."""
    own = slice(space.first_word, None)
    extras: Arrays = {} if space.counts is None else {"counts": space.counts[own].copy()}
    records = []
    for name, whole in _stored_sets(space).items():
        labels = whole.from_row(space.first_word)
        extras[f"labels/{name}"] = labels.labels.astype(np.int8)
        extras[f"measured/{name}"] = labels.measured.astype(np.int32)
        scores = space.known_scores.get(whole.hash, {})
        for run, scored in scores.items():
            read = scored.probabilities[own][read_by_probe(labels)]
            extras[f"probe/{run}/{name}"] = read.astype(np.float16)
        measures = {run: scored.measures for run, scored in scores.items()} or None
        records.append(
            _LabelRecord(name, labels.title, labels.source, labels.classes, labels.notes, measures)
        )
    write_through(folder / EXTRAS, safetensors.save(extras))
    return tuple(records)


def read_space(folder: Path, name: str | None = None) -> Space:
    manifest, listed = read_space_manifest(folder), _WORDS.read(folder / WORDS)
    check_contents(folder, manifest.checksums)
    extras, count = read_arrays(folder / EXTRAS), len(listed.words)
    with reading(folder / VECTORS):
        tables = _tables(folder / VECTORS)
        shapes = {table.shape for table in (tables["vectors"], *tables.values())}
        if shapes != {(count, manifest.dimensions)}:
            raise StorageError(f"{WORDS} and {VECTORS} do not agree.")
    label_sets, known = {}, {}
    with reading(folder / EXTRAS):
        for record in manifest.label_sets:
            labels = label_sets[record.name] = LabelSet(
                *(record.name, record.title, record.source, record.classes),
                extras[f"labels/{record.name}"].astype(np.int64).reshape(count),
                extras[f"measured/{record.name}"].astype(np.int64),
                record.notes,
                listed.other_tags[record.name],
            )
            if record.measures:
                known[labels.hash] = {
                    run: _scored(record.measures[run], extras[f"probe/{run}/{record.name}"], labels)
                    for run in RUNS
                }
    sentences = None
    if made := manifest.sentences:
        layout = read_layout(folder, count, manifest.dimensions)
        sentences = Sentences(made.model, read_columns(folder, count), made.cut_off, layout)
        label_sets = sentences.label_sets()
    return Space(
        name or folder.name,
        listed.words,
        tables["vectors"],
        control=tables.get("control"),
        twin=tables.get("twin"),
        source=manifest.source,
        notes=manifest.notes,
        label_sets=label_sets,
        counts=extras.get("counts"),
        umap=read_umap(folder, count),
        key=manifest.key,
        created=manifest.created,
        sentences=sentences,
        known_scores=known,
    )


def _scored(measures: Measures, read: NDArray[Any], labels: LabelSet) -> Scored:
    probabilities = np.zeros((len(labels.labels), len(labels.classes)), dtype=np.float32)
    probabilities[read_by_probe(labels)] = read
    return Scored(measures, probabilities)


def _as_bytes(name: str, rows: NDArray[Any]) -> Arrays:
    scales = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12) / 127
    return {name: np.rint(rows / scales).astype(np.int8), f"{name}/scales": scales}


def _save_without_a_copy(path: Path, arrays: Arrays) -> None:
    try:
        safetensors.save_file(arrays, path)
    except SafetensorError as error:  # its word for a full disk
        raise OSError(str(error)) from error
    path.chmod((path.parent / WORDS).stat().st_mode)  # it is made private, unlike the other files
    flush(path)


def _tables(path: Path) -> Arrays:
    """Mapped into memory. The safetensors library would copy each array out of the file."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(length, 100_000)))
    mapped: Arrays = {}
    for name, array in header.items():
        kind = {"F32": "<f4", "I8": "i1"}[array["dtype"]]
        start = 8 + length + array["data_offsets"][0]
        mapped[name] = np.memmap(path, kind, "r", start, tuple(array["shape"]))
    tables = {name: mapped[name] for name in _TABLES if name in mapped}
    for name, table in tables.items():
        if table.dtype == np.int8:
            words, _ = table.shape  # any other shapes could broadcast to more than memory holds
            tables[name] = np.asarray(table * mapped[f"{name}/scales"].reshape(words, 1))
    return tables
