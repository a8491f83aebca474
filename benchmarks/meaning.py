"""Meaning: how well each shipped space agrees with people on similarity, and solves analogies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from wordlens.model.arrays import Floats, unit_rows
from wordlens.model.storage.atomic_files import ARTIFACTS
from wordlens.model.storage.experiment_format import read_experiment
from wordlens.model.storage.space_format import read_space
from wordlens.model.text.word_list import WordList

from .tools import Row

PAIRS = {"SimLex-999": "simlex999.txt", "WordSim-353": "wordsim353.tsv"}
ANALOGIES = "questions-words.txt"
BLOCK = 1024
TARGETS = {
    "SimLex-999, Spearman's ρ": "at least 0.50",
    "WordSim-353, Spearman's ρ": "at least 0.72",
    "SimLex-999, % of pairs unknown": "at most 4",
    "WordSim-353, % of pairs unknown": "at most 4",
    "analogies, % covered": "at least 50",
    "analogies, % right": "at least 83",
}


@dataclass(frozen=True)
class Similarity:
    correlation: float
    """Spearman's, between people's scores and the cosines, over the pairs that are known."""
    unknown: float


@dataclass(frozen=True)
class Analogies:
    """Shares. All but `covered` are of the questions whose four words are known."""

    covered: float
    right: float
    right_with_inputs_allowed: float
    right_from_c_alone: float


def similarity(words: WordList, vectors: Floats, file: str) -> Similarity:
    pairs = [(words.place(a), words.place(b), float(score)) for a, b, score in _lines(file)]
    known = [pair for pair in pairs if None not in pair]
    first, second, scores = map(list, zip(*known, strict=True))
    cosines = (unit_rows(vectors[first]) * unit_rows(vectors[second])).sum(axis=1)
    return Similarity(float(spearmanr(scores, cosines).statistic), 1 - len(known) / len(pairs))


def analogies(words: WordList, vectors: Floats) -> Analogies:
    """“a is to b as c is to d”, where the answer may be any word of the space."""
    asked = [[words.place(word) for word in line] for line in _lines(ANALOGIES)]
    known = np.array([question for question in asked if None not in question]) - words.first
    unit = unit_rows(vectors[words.first :])
    # The questions share a few hundred words, so each one's cosines are worked out once.
    inputs, places = np.unique(known[:, :3], return_inverse=True)
    cosines, right = unit[inputs] @ unit.T, np.zeros(3)
    for start in range(0, len(known), BLOCK):
        block = known[start : start + BLOCK]
        a, b, c = places[start : start + BLOCK].T
        alone = cosines[c]
        summed = cosines[b] - cosines[a] + alone
        allowed = summed.argmax(axis=1)
        for scores in (summed, alone):
            np.put_along_axis(scores, block[:, :3], -np.inf, axis=1)
        answers = np.stack([summed.argmax(axis=1), allowed, alone.argmax(axis=1)])
        right += (answers == block[:, 3]).sum(axis=1)
    return Analogies(len(known) / len(asked), *(right / len(known)).tolist())


def _lines(file: str) -> list[list[str]]:
    lines = Path(datapath(file)).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith(("#", ":"))]


def _figures(words: WordList, vectors: Floats) -> Iterator[tuple[str, float]]:
    for title, file in PAIRS.items():
        found = similarity(words, vectors, file)
        yield f"{title}, Spearman's ρ", found.correlation
        yield f"{title}, % of pairs unknown", 100 * found.unknown
    solved = analogies(words, vectors)
    yield "analogies, % covered", 100 * solved.covered
    yield "analogies, % right", 100 * solved.right
    yield "analogies, % right with the inputs allowed", 100 * solved.right_with_inputs_allowed
    yield "analogies, % right from c alone", 100 * solved.right_from_c_alone


def measure() -> list[Row]:
    everyday = read_space(ARTIFACTS / "spaces" / "everyday")
    rows: list[Row] = [
        (f"everyday: {what}", figure, TARGETS.get(what, ""))
        for what, figure in _figures(everyday.word_list, everyday.vectors)
    ]
    dealt = everyday.runs["shuffled"].rows(slice(None))
    others = {"everyday, dealt at random": (everyday.word_list, dealt)}
    for name in ("reference", "tuned"):
        experiment = read_experiment(ARTIFACTS / "experiments" / name)
        others[name] = (experiment.corpus.word_list, experiment.runs["real"].final.embeddings)
    for name, (words, vectors) in others.items():
        rows += [(f"{name}: {what}", figure, "") for what, figure in _figures(words, vectors)]
    return rows
