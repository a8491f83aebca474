"""The stored form of corpora and experiments. docs/formats.md describes it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors
from safetensors import safe_open

from ..arrays import Floats
from ..errors import NotFoundError, StorageError
from ..experiment.recipe import Recipe
from ..experiment.record import (
    RUNS,
    Experiment,
    History,
    Provenance,
    Run,
    RunName,
    Scores,
    SeedResult,
    Snapshot,
)
from ..text.corpus import Corpus, Tags
from ..text.named_corpora import SHIPPED_CORPORA
from ..vectors.file_opening import quoted
from ..vectors.measures import Measures
from .atomic_files import ARTIFACTS, RecordKind, reading, write_through
from .safe_names import is_file_name

_UNSTATED = ""
"""Early manifests have no `main_labels`, and list that set first."""
MANIFEST = "experiment.json"
UMAP = "umap.safetensors"
SECOND_SEED = "twin.safetensors"


@dataclass(frozen=True)
class _CorpusRecord:
    title: str
    hash: str
    notes: tuple[str, ...]
    vocabulary: list[str]
    counts: list[int]
    tags: Tags | None
    sentences: list[str]


@dataclass(frozen=True)
class Manifest:
    """An experiment without its arrays. Its name is its folder's."""

    corpus_title: str
    shipped_corpus: str | None
    """Shipped experiments share a corpus by name. Any other holds its own copy."""
    recipe: Recipe
    seed: int
    provenance: Provenance
    histories: dict[RunName, History]
    snapshots: list[int]
    measures: dict[str, dict[RunName, dict[int, Measures]]]
    sizes: dict[str, int]
    other_seeds: tuple[SeedResult, ...] = ()
    main_labels: str | None = _UNSTATED
    checksums: dict[str, str] = field(default_factory=dict)
    """Early manifests have none."""


_CORPUS, _MANIFEST = RecordKind(_CorpusRecord, format=1), RecordKind(Manifest, format=1)


def corpus_files(corpus: Corpus) -> dict[str, bytes]:
    record = _CorpusRecord(
        corpus.title,
        corpus.hash,
        corpus.notes,
        corpus.vocabulary,
        corpus.counts.tolist(),
        corpus.tags,
        corpus.sentences,
    )
    return {
        "corpus.json": _CORPUS.json(record),
        "corpus.safetensors": safetensors.save({"ids": corpus.ids, "starts": corpus.starts}),
    }


def read_corpus(folder: Path) -> Corpus:
    record = _CORPUS.read(folder / "corpus.json")
    arrays = read_arrays(folder / "corpus.safetensors")
    with reading(folder / "corpus.safetensors"):
        ids, starts, tags = arrays["ids"], arrays["starts"], record.tags
        corpus = Corpus(
            record.title, record.sentences, record.vocabulary, ids, starts, tags, record.notes
        )
        if corpus.hash != record.hash or len(starts) != len(record.sentences) + 1:
            raise StorageError("The corpus is damaged: its words no longer match its hash.")
    return corpus


@cache
def shipped_corpus(name: str) -> Corpus:
    if name not in SHIPPED_CORPORA:
        offered = get_close_matches(name.lower(), SHIPPED_CORPORA) or list(SHIPPED_CORPORA)
        said = f"No corpus called “{name}” ships with Wordlens. Try: {', '.join(offered)}."
        raise NotFoundError(said, offered)
    return read_corpus(ARTIFACTS / "corpora" / name)


def experiment_files(experiment: Experiment, shipped_corpus: str | None = None) -> dict[str, bytes]:
    arrays: dict[str, Floats] = {}
    for name, run in experiment.runs.items():
        arrays[f"{name}/frames"] = run.frames
        for step, snapshot in run.snapshots.items():
            prefix = _weights_key(name, step)
            arrays |= {prefix + key: array for key, array in snapshot.weights.items()}
        for labels, scores in experiment.known_scores.items():
            for step, probabilities in scores[name].probabilities.items():
                arrays[f"{name}/probe/{labels}/{step}"] = probabilities

    files = {"runs.safetensors": safetensors.save(arrays)}
    if shipped_corpus is None:
        files |= corpus_files(experiment.corpus)
    manifest = Manifest(
        experiment.corpus.title,
        shipped_corpus,
        experiment.recipe,
        experiment.seed,
        experiment.provenance,
        histories={name: run.history for name, run in experiment.runs.items()},
        snapshots=experiment.stored_steps,
        measures={
            labels: {name: scores[name].measures for name in RUNS}
            for labels, scores in experiment.known_scores.items()
        },
        sizes={name: len(data) for name, data in files.items()},
        other_seeds=experiment.other_seeds,
        main_labels=experiment.main_labels,
        checksums={name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    )
    if experiment.umap is not None:
        files[UMAP] = umap_file(experiment.umap)
    if experiment.twin is not None:
        files[SECOND_SEED] = second_seed_file(experiment.twin)
    return files | {MANIFEST: _MANIFEST.json(manifest)}


def umap_file(points: Mapping[RunName, Floats]) -> bytes:
    return safetensors.save({str(name): array for name, array in points.items()})


def second_seed_file(vectors: Floats) -> bytes:
    return safetensors.save({"twin": vectors.astype(np.float16)})


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        write_through(folder / name, data)


def read_manifest(folder: Path) -> Manifest:
    """The manifest, once the files that it lists are seen to be whole."""
    manifest = _MANIFEST.read(folder / MANIFEST)
    check_sizes(folder, manifest.sizes)
    check_contents(folder, manifest.checksums)
    return manifest


def check_sizes(folder: Path, sizes: Mapping[str, int]) -> None:
    for name, size in sizes.items():
        with reading(path := _listed_file(folder, name)):
            if path.stat().st_size != size:
                raise StorageError(f"{name} is cut short or damaged.")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_contents(folder: Path, checksums: Mapping[str, str]) -> None:
    for name, saved in checksums.items():
        with reading(path := _listed_file(folder, name)):
            if checksum(path) != saved:
                raise StorageError(f"{name} is damaged: it is not the file that was saved.")


def _listed_file(folder: Path, name: str) -> Path:
    """A manifest may have come from anyone, and must not lead out of its folder."""
    if not is_file_name(name):
        raise StorageError(f"The manifest lists {quoted(name)}, which is not a file in its folder.")
    return folder / name


def stored_words(folder: Path) -> int:
    """Counts the words, apart from the unknown token, without reading the arrays."""
    path = folder / "runs.safetensors"
    with reading(path), safe_open(path, "numpy") as file:
        return int(file.get_slice("real/frames").get_shape()[1]) - 1


def read_experiment(folder: Path) -> Experiment:
    manifest = read_manifest(folder)
    shipped = manifest.shipped_corpus
    if shipped and shipped not in SHIPPED_CORPORA:
        raise StorageError(f"Its corpus, “{shipped}”, does not ship with this Wordlens.")
    corpus = shipped_corpus(shipped) if shipped else read_corpus(folder)
    if corpus.hash != manifest.provenance.corpus_hash:
        raise StorageError("The corpus is not the one that this experiment was trained on.")
    arrays = read_arrays(folder / "runs.safetensors")

    def snapshot(name: RunName, step: int) -> Snapshot:
        prefix = _weights_key(name, step)
        keys = (key for key in arrays if key.startswith(prefix))
        return Snapshot(step, {key.removeprefix(prefix): arrays[key] for key in keys})

    def scores(labels: str, name: RunName) -> Scores:
        stored = {step: arrays[f"{name}/probe/{labels}/{step}"] for step in manifest.snapshots}
        return Scores(manifest.measures[labels][name], stored)

    with reading(folder / "runs.safetensors"):
        runs = {
            name: Run(
                manifest.histories[name],
                arrays[f"{name}/frames"],
                {step: snapshot(name, step) for step in manifest.snapshots},
            )
            for name in RUNS
        }
        known = {key: {name: scores(key, name) for name in RUNS} for key in manifest.measures}
        whole = all(_is_whole(run, manifest.recipe, corpus) for run in runs.values())
        finals = (
            scores.at(manifest.recipe.steps) for both in known.values() for scores in both.values()
        )
        measured = all(final.measures.has_classes(final.probabilities.shape[1]) for final in finals)
        if not (whole and measured):
            raise StorageError(f"{MANIFEST} and runs.safetensors do not agree.")
    return Experiment(
        folder.name,
        corpus,
        manifest.recipe,
        manifest.seed,
        manifest.provenance,
        runs,
        known,
        read_umap(folder, len(corpus.vocabulary)),
        manifest.other_seeds,
        next(iter(known), None) if manifest.main_labels == _UNSTATED else manifest.main_labels,
        _read_second_seed(folder, runs["real"].final.embeddings.shape),
    )


def _is_whole(run: Run, recipe: Recipe, corpus: Corpus) -> bool:
    """Damage that leaves a file well formed must show on opening, and not later on some page."""
    history, words = run.history, len(corpus.vocabulary)
    shapes = {name: array.shape for name, array in run.final.weights.items()}
    return (
        run.final.step == recipe.steps
        and len(history.loss) == len(history.held_out_loss or history.loss) == len(history.steps)
        and run.frames.shape == (len(history.steps), words, 2)
        and shapes["embedding.weight"] == (words, recipe.dim)
        and shapes["position.weight"] == (recipe.context, recipe.dim)
        and all(
            {name: array.shape for name, array in snapshot.weights.items()} == shapes
            for snapshot in run.snapshots.values()
        )
    )


def read_umap(folder: Path, words: int) -> dict[RunName, Floats] | None:
    """None if it is not made yet, or damaged: either way it can be made again."""
    try:
        points = read_arrays(folder / UMAP)
    except StorageError:
        return None
    shapes = {name: array.shape for name, array in points.items()}
    fits = shapes == dict.fromkeys(RUNS, (words, 2))
    return {name: points[name] for name in RUNS} if fits else None


def _read_second_seed(folder: Path, shape: tuple[int, ...]) -> Floats | None:
    """Most experiments have none."""
    try:
        table = read_arrays(folder / SECOND_SEED).get("twin")
    except StorageError:
        return None
    return table.astype(np.float32) if table is not None and table.shape == shape else None


def _weights_key(run: RunName, step: int) -> str:
    # Both runs start from the same weights, which are stored once.
    return f"{run}/weights/{step}/" if step else "start/weights/0/"


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    with reading(path):
        return safetensors.load(path.read_bytes())
