"""Answers to the built-in examples, kept in `artifacts/lab/` for when there is no model."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from ..network.sampling import NOTCHES
from ..progress import Progress, Report
from ..storage.atomic_files import ARTIFACTS
from ..storage.shipped import SUFFIX, read_shipped, write_shipped
from ..text.user_input import EXAMPLE_STARTS
from . import examples
from . import questions as ask
from .examples import CLASSIC_PAIRS, DEFAULT_PAIR, HEADS_TEXTS, PAIRS, prompts_of
from .experiments.writing import BLOCKS
from .files.catalogue import BUILT_IN_MODELS, DEFAULT_ENCODER, DEFAULT_MODEL
from .files.downloads import download
from .questions import Question
from .steps import Result, run_to_end

FOLDER = ARTIFACTS / "lab"
STORED_MODELS = tuple(model.name for model in BUILT_IN_MODELS[:3])
"""The next-word models that have stored answers. So has `DEFAULT_ENCODER`."""
STORED_STARTS = (*EXAMPLE_STARTS, "She was very happy to", "It was a dark and")
"""No page offers the last two, but users' lessons show and quote them."""
UNFIT = {("She was very happy to", 1.6), ("It was a dark and", 0.1), ("It was a dark and", 1.3)}
"""At these temperatures GPT-2's text is not fit for a class, so it is not stored."""


def stored_answer(question: Question[Result]) -> Result | None:
    if question.key not in stored_keys():
        return None
    answer: Result = read_shipped(f"lab/{question.key}", question.shape)
    return answer


def built_in_questions(
    model: str, answer_to: Callable[[Question[Any]], Any] = stored_answer
) -> Iterator[Question[Any]]:
    """Some follow from the answer to an earlier one."""
    if model in STORED_MODELS:
        yield from (ask.AskScoreboard(model), ask.AskInduction(model))
        yield from (ask.AskPair(model, pair) for pair in PAIRS)
        yield ask.AskDistance(model, DEFAULT_PAIR)
        for pair in CLASSIC_PAIRS:
            yield ask.AskKnockout(model, prompts_of(pair)[0], pair.candidates)
            yield ask.AskHiding(model, prompts_of(pair)[0], pair.candidates, [])
    if model in (DEFAULT_MODEL, DEFAULT_ENCODER):
        yield from (ask.AskHeads(model, text) for text in HEADS_TEXTS)
        yield from (ask.AskLayers(model, prompt) for prompt in examples.LAYERS_PROMPTS)
        for word, (one, other) in examples.TWO_MEANINGS.items():
            yield ask.AskContext(model, word, one + other)
    if model == DEFAULT_ENCODER:
        for text in examples.FILL_TEXTS:
            yield from (ask.AskFill(model, text), ask.AskLayers(model, text))
    if model == DEFAULT_MODEL:
        for start in STORED_STARTS:
            fit = (heat for heat in NOTCHES if (start, heat) not in UNFIT)
            yield from (ask.AskWriting(model, start, BLOCKS[0], heat) for heat in fit)
            yield ask.AskWriting(model, start, BLOCKS[1])
        yield from (ask.AskDistance(model, pair) for pair in examples.OFFERED_PAIRS[1:])
        yield from (ask.AskOrder(model, text) for text in HEADS_TEXTS)
        for asked in examples.ABLATION_PROMPTS.items():
            yield (ablation := ask.AskAblation(model, *asked))
            yield ask.AskSwitchingOff(model, *asked, [])
            for off in answer_to(ablation).strongest:
                yield ask.AskSwitchingOff(model, *asked, off)


def store_examples(report: Report) -> None:
    from .running.models import load_model

    answers: dict[str, Any] = {}
    for name in (*STORED_MODELS, DEFAULT_ENCODER):
        report(Progress(f"Downloading {name}"))
        download(name)
        model = load_model(name)
        for question in built_in_questions(name, lambda earlier: answers[earlier.key]):
            report(Progress(f"The lab's examples on {name}: {question.kind}"))
            answers[question.key] = run_to_end(question.steps(model))
    for outdated in FOLDER.iterdir():
        outdated.unlink()
    for key, answer in answers.items():
        write_shipped(f"lab/{key}", answer)


@cache
def stored_keys() -> set[str]:
    return {file.name.removesuffix(SUFFIX) for file in FOLDER.iterdir()}
