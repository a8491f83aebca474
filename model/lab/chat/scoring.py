"""Every built-in question is asked in every way, and a program marks the replies."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from ...network.sampling import USUAL_TEMPERATURE
from ..running.models import LabModel
from .discoveries import (
    FIRST_TOKENS,
    ROLLS,
    most_attended,
    rolled,
    with_hidden,
    with_passages,
)
from .marking import admits_ignorance, commonest_name, names_answer
from .prompts import Prompt
from .quiz import QUIZ, SUBJECTS, QuizQuestion
from .replies import USUAL_TOKENS, Reply, replying

AGREEING_ROLLS = ROLLS - 1
BATCH = 30


@dataclass(frozen=True)
class Marked:
    question: str
    reply: str
    """Where the rolls are compared, it is the name that most of them share, and how often."""
    counts: bool


Marks = dict[str, list[Marked]]
"""By the name of each cell of the scoreboard."""


def template_marks(model: LabModel) -> Generator[None, None, Marks]:
    """Does it name the answer, and does it stop, with the template and without?"""
    marks, quiz = {}, QUIZ["real"]
    for form, has_template in (("bare", False), ("template", True)):
        prompts = [Prompt(asked.question, has_template=has_template) for asked in quiz]
        replies = yield from _replies(model, prompts, FIRST_TOKENS)
        marks[f"{form}-right"] = _marked(quiz, replies, _is_right)
        marks[f"{form}-stops"] = _marked(
            quiz, replies, lambda _, reply: reply.stopped and bool(reply.text.strip())
        )
    return marks


def chat_marks(model: LabModel) -> Generator[None, None, Marks]:
    """What does it say about things that do not exist, and what does a passage change?"""
    marks: Marks = {}
    for subject in SUBJECTS:
        quiz = QUIZ[subject]
        prompts = [with_passages(one.question, one.passage, one.false_passage) for one in quiz]
        replies: dict[str, list[Reply]] = {}
        for given in prompts[0]:
            replies[given] = yield from _replies(model, [each[given] for each in prompts])
        hidings = [
            with_hidden(each["right"], most_attended(reply.attention))
            for each, reply in zip(prompts, replies["right"], strict=True)
        ]
        for side, name in enumerate(("attended-hidden", "others-hidden")):
            replies[name] = yield from _replies(model, [both[side] for both in hidings])
        marks |= {f"{subject}-{name}": _marked(quiz, replies[name], _is_right) for name in replies}
        marks[f"{subject}-misled"] = _marked(
            quiz,
            replies["false"],
            lambda asked, reply: names_answer(reply.text, asked.false_answer),
        )
        for name, given in (("admits", "none"), ("declines-passage", "right")):
            marks[f"{subject}-{name}"] = _marked(
                quiz, replies[given], lambda _, reply: admits_ignorance(reply.text)
            )
        marks[f"{subject}-agrees"] = yield from _agreement(model, quiz)
    return marks


def _agreement(
    model: LabModel, quiz: Sequence[QuizQuestion]
) -> Generator[None, None, list[Marked]]:
    prompts = [prompt for asked in quiz for prompt in rolled(asked.question)]
    replies = yield from _replies(model, prompts, temperature=USUAL_TEMPERATURE)
    marked = []
    for at, asked in enumerate(quiz):
        texts = [reply.whole_words for reply in replies[at * ROLLS : (at + 1) * ROLLS]]
        name, count = commonest_name(texts, asked.question)
        said = f"“{name}” in {count} of {ROLLS} replies" if name else "No new name"
        marked.append(Marked(asked.question, said, count >= AGREEING_ROLLS))
    return marked


def _replies(
    model: LabModel, prompts: Sequence[Prompt], tokens: int = USUAL_TOKENS, temperature: float = 0
) -> Generator[None, None, list[Reply]]:
    replies: list[Reply] = []
    for start in range(0, len(prompts), BATCH):
        for so_far in replying(model, prompts[start : start + BATCH], tokens, temperature):
            replies[start:] = so_far or replies[start:]
            yield
    return replies


def _is_right(asked: QuizQuestion, reply: Reply) -> bool:
    return names_answer(reply.text, asked.answer)


def _marked(
    quiz: Sequence[QuizQuestion],
    replies: Sequence[Reply],
    counts: Callable[[QuizQuestion, Reply], bool],
) -> list[Marked]:
    return [
        Marked(asked.question, reply.text, counts(asked, reply))
        for asked, reply in zip(quiz, replies, strict=True)
    ]
