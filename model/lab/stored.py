"""Answers to the built-in examples, kept in `artifacts/lab/` for when there is no model."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from ..progress import Progress, Report
from ..storage.atomic_files import ARTIFACTS
from ..storage.shipped import SUFFIX, read_shipped, write_shipped
from . import questions as ask
from .catalogue import BUILT_IN_MODELS, DEFAULT_MODEL
from .downloads import download
from .examples import CLASSIC_PAIRS, DEFAULT_PAIR, HEADS_TEXTS, PAIRS, prompts_of
from .questions import Question
from .steps import Result, run_to_end

FOLDER = ARTIFACTS / "lab"
STORED_MODELS = tuple(model.name for model in BUILT_IN_MODELS[:3])


def built_in_questions(model: str) -> Iterator[Question[Any]]:
    yield ask.AskScoreboard(model)
    yield from (ask.AskPair(model, pair) for pair in PAIRS)
    yield ask.AskDistance(model, DEFAULT_PAIR)
    for pair in CLASSIC_PAIRS:
        yield ask.AskKnockout(model, prompts_of(pair)[0], pair.candidates)
        yield ask.AskHiding(model, prompts_of(pair)[0], pair.candidates, [])
    if model == DEFAULT_MODEL:
        yield ask.AskClasses(model)
        yield from (ask.AskDistance(model, pair) for pair in CLASSIC_PAIRS[1:])
        for text in HEADS_TEXTS:
            yield from (ask.AskHeads(model, text), ask.AskOrder(model, text))


def stored_answer(question: Question[Result]) -> Result | None:
    if question.key not in stored_keys():
        return None
    answer: Result = read_shipped(f"lab/{question.key}", question.shape)
    return answer


def store_examples(report: Report) -> None:
    from .models import load_model

    answers = {}
    for name in STORED_MODELS:
        report(Progress(f"Downloading {name}"))
        download(name)
        model, questions = load_model(name), list(built_in_questions(name))
        for done, question in enumerate(questions):
            report(Progress(f"The lab's examples on {name}", done / len(questions)))
            answers[question.key] = run_to_end(question.steps(model))
    for outdated in FOLDER.iterdir():
        outdated.unlink()
    for key, answer in answers.items():
        write_shipped(f"lab/{key}", answer)


@cache
def stored_keys() -> set[str]:
    return {file.name.removesuffix(SUFFIX) for file in FOLDER.iterdir()}
