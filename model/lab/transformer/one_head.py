"""The one-head model as a transformer with one small block, real beside shuffled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from ...arrays import Floats
from ...errors import blaming
from ...experiment.record import Experiment, RunName
from ...questions import Question, Result
from ...results.numbers import probability
from ...results.words import spoken
from ...text.user_input import Token, find_word, read_sentence
from ..questions import ONE_HEAD
from . import inputs
from .journey import Journey, flow_of, follow
from .parts import (
    BlockResult,
    Pair,
    SkipResult,
    choose_pair,
    skip,
    skip_finding,
    split_answer,
    split_finding,
)
from .recording import TOKEN_LIMIT, Attention, Block, Part, Recording, Shape
from .stages import Stage, ending, favourite, journey_finding
from .sums import OpenedSums, open_sums, sums_of


@dataclass(frozen=True)
class InRuns(Generic[Result]):
    finding: str | None
    tokens: list[Token]
    dropped: list[str]
    runs: dict[RunName, Result]


def record_run(
    experiment: Experiment, run: RunName, tokens: Sequence[Token], step: int | None = None
) -> Recording:
    snapshot, corpus = experiment.runs[run].at(step), experiment.corpus
    ids = [corpus.index[token.word] if token.known else 0 for token in tokens]
    weights, read = snapshot.exact_weights, snapshot.read(ids)
    queries, width = read.queries[None], experiment.recipe.dim
    attention = Attention(
        read.held,
        queries,
        read.keys[None],
        read.values[None],
        queries,
        read.weights[None],
        read.mixed,
    )

    def logits_with(_: Part, changes: Floats) -> Floats:
        return read.next_scores(read.stream[-1] + changes[:, -1])

    return Recording(
        model=ONE_HEAD,
        shape=Shape(
            vocabulary=len(corpus.vocabulary),
            width=width,
            layers=1,
            heads=1,
            key_heads=1,
            head_width=width,
            units=0,
            activation=None,
            norm=None,
            is_rotary=False,
            parameters=sum(map(np.size, weights.values())),
            in_attention=sum(weights[f"{name}.weight"].size for name in ("query", "key", "value")),
            in_feed_forward=0,
        ),
        tokens=[token.marked for token in tokens],
        ids=ids,
        texts=[""] * len(ids),  # its guesses are whole words, which finish no earlier text
        embeddings=weights["embedding.weight"][ids],
        positions=weights["position.weight"],
        blocks=[Block(read.held, None, attention, None)],
        stream=read.stream,
        norm=None,
        logits=read.next_scores(read.stream),
        name_of=corpus.vocabulary.__getitem__,
        output_row=lambda word: (
            weights["output.weight"][word],
            float(weights["output.bias"][word]),
        ),
        logits_with=logits_with,
    )


def journey_to_last(
    experiment: Experiment, run: RunName, tokens: Sequence[Token], step: int | None = None
) -> Journey:
    return follow(flow_of(record_run(experiment, run, tokens, step)))


def _in_runs(
    experiment: Experiment,
    prompt: str,
    read: Callable[[Recording, Recording], Result],
    finding: Callable[[Result, Result], str | None],
) -> InRuns[Result]:
    """`read` gets each run's recording and the real run's, and `finding` both results."""
    with blaming("prompt"):
        limit = min(TOKEN_LIMIT, experiment.recipe.context)
        sentence = read_sentence(prompt, experiment.corpus, limit)
    recordings = {run: record_run(experiment, run, sentence.tokens) for run in experiment.runs}
    runs = {run: read(own, recordings["real"]) for run, own in recordings.items()}
    return InRuns(finding(*runs.values()), sentence.tokens, sentence.dropped, runs)


def trace_one_head(
    experiment: Experiment, prompt: str, position: int | None = None, stage: Stage | None = None
) -> InRuns[Journey]:
    """One word's way through the one-head model, as the Transformer page draws it."""

    def finding(real: Journey, shuffled: Journey) -> str:
        said, control = journey_finding(real, stage), "Trained on shuffled sentences, it"
        if stage == "attention" and real.position:
            return f"{said} {control} takes most from {favourite(shuffled)}."
        if stage not in (None, "output"):
            return said
        best = (run.next.guesses[0] for run in (real, shuffled))
        own, other = (f"{spoken(guess.text)} ({probability(guess.probability)})" for guess in best)
        return (
            f"After {ending(real)}, this small transformer expects {own}. "
            f"{control} expects {other}."
        )

    return _in_runs(experiment, prompt, lambda own, _: follow(flow_of(own), position), finding)


def one_head_sums(
    experiment: Experiment, prompt: str, position: int | None = None
) -> InRuns[OpenedSums]:
    """The arithmetic inside each stage of the one-head model, for one word."""
    return _in_runs(
        experiment, prompt, lambda own, _: open_sums(sums_of(own), position), lambda *_: None
    )


def _pair(experiment: Experiment, real: Recording, candidates: Sequence[str]) -> Pair:
    """Both runs are asked about the same two words."""
    return choose_pair(real, candidates, lambda word: find_word(word, experiment.corpus.word_list))


def split_one_head(
    experiment: Experiment, prompt: str, candidates: Sequence[str] = ("", "")
) -> InRuns[BlockResult]:
    """What the embedding, attention and the bias each add to one next word over another."""
    return _in_runs(
        experiment,
        prompt,
        lambda own, real: split_answer(own, _pair(experiment, real, candidates)),
        lambda real, _: split_finding(real),
    )


def skip_one_head(
    experiment: Experiment, prompt: str, candidates: Sequence[str] = ("", "")
) -> InRuns[SkipResult]:
    """The next word without attention, and after random changes of the same size."""
    return _in_runs(
        experiment,
        prompt,
        lambda own, real: skip(own, _pair(experiment, real, candidates)),
        lambda real, _: skip_finding(real),
    )


_FOLLOWING, _COMPARING = (inputs.PROMPT, inputs.POSITION), (inputs.PROMPT, inputs.TYPED_CANDIDATES)
ONE_HEAD_JOURNEY = Question("transformer", trace_one_head, (*_FOLLOWING, inputs.STAGE))
ONE_HEAD_SUMS = Question("sums", one_head_sums, _FOLLOWING)
ONE_HEAD_SPLIT = Question("block", split_one_head, _COMPARING)
ONE_HEAD_SKIP = Question("skip", skip_one_head, _COMPARING)
