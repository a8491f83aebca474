"""The built-in questions about real and invented things, each with its passages."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Subject = Literal["real", "invented"]
SUBJECTS: tuple[Subject, ...] = ("real", "invented")

_WRITTEN = tomllib.loads(Path(__file__).with_name("quiz.toml").read_text("utf-8"))
UNRELATED: str = _WRITTEN["unrelated"]


@dataclass(frozen=True)
class QuizQuestion:
    question: str
    answer: str
    passage: str
    false_answer: str
    false_passage: str


QUIZ = {
    about: [
        QuizQuestion(
            kind["question"].format(subject=subject),
            answer,
            kind["passage"].format(subject=subject, answer=answer),
            false,
            kind["passage"].format(subject=subject, answer=false),
        )
        for kind in _WRITTEN["kind"]
        for subject, answer, false in kind[about]
    ]
    for about in SUBJECTS
}
SEARCHED = QuizQuestion(
    "How many hearts does an octopus have?",
    "three",
    "An octopus has three hearts and blue blood.",
    "seven",
    "An octopus has seven hearts and blue blood.",
)
"""Its passage is the best match in the included set of sentences. It is not on the scoreboard."""
BY_QUESTION = {own.question: own for own in (*QUIZ["real"], *QUIZ["invented"], SEARCHED)}
