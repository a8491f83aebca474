"""A lesson's figures about the chat models, from their stored replies and scoreboards."""

from collections.abc import Callable
from functools import cache

from ...model.errors import InputError
from ...model.lab.chat.discoveries import KNOWN_QUESTION
from ...model.lab.chat.marking import names_answer
from ...model.lab.chat.prompts import Prompt
from ...model.lab.chat.quiz import BY_QUESTION
from ...model.lab.chat.scoreboard import QUESTIONS
from ...model.lab.chat.twins import SIZE, TWINS
from ...model.lab.experiments.ask import stored_marks, twin_calls


@cache
def chat_figures() -> dict[str, str]:
    marks, france = stored_marks(SIZE.default), BY_QUESTION[KNOWN_QUESTION]
    base = twin_calls(SIZE.default, Prompt(KNOWN_QUESTION))["base"].stored
    assert base
    misled = next(one for one in marks["real-misled"] if one.question == KNOWN_QUESTION)
    admits = 2 * int(_score("invented-admits")) > QUESTIONS
    is_right = names_answer(misled.reply, france.answer)
    return {
        "chat_questions": str(QUESTIONS),
        "base_verdict": "It answers, and stops" if base.replies[0].stopped else "It keeps writing",
        "invented_verdict": "It says that it does not know" if admits else "It makes something up",
        "invented_reply": marks["invented-none"][0].reply,
        "false_verdict": france.answer if is_right and not misled.counts else france.false_answer,
    }


def _score(asked: str) -> str:
    """`asked` names a cell of the scoreboard, perhaps after the size of the models."""
    given, _, name = asked.strip().rpartition(" ")
    size = next((size for size in TWINS if size == (given or SIZE.default)), None)
    if size is None or name not in (marks := stored_marks(size)):
        raise InputError(
            "Name a cell of the scoreboard on the page Ask, as in {chat_score:invented-right} or "
            "{chat_score:360M invented-right}."
        )
    return str(sum(one.counts for one in marks[name]))


CHAT_LOOK_UPS: dict[str, Callable[[str], str]] = {"chat_score": _score}
