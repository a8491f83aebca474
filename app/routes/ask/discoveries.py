"""For each discovery: the calls that its address leads to, and what the page shows of them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest

from ....model.errors import InputError, blaming
from ....model.lab.chat import findings
from ....model.lab.chat.discoveries import KNOWN_QUESTION, most_attended, with_hidden, with_passages
from ....model.lab.chat.marking import commonest_name, names_answer, new_names
from ....model.lab.chat.prompts import MOST_CHARACTERS, Prompt, check_text
from ....model.lab.chat.quiz import QUIZ, SEARCHED
from ....model.lab.chat.replies import Reply
from ....model.lab.experiments.ask import (
    EXAMPLES,
    hiding_call,
    passages_call,
    rolling_call,
    twin_calls,
)
from ....model.questions import Values
from ...rendering.replies import excerpt
from ...rendering.responses import Context
from ..lab.asking import Calls

Written = dict[str, list[Reply]]
"""The replies to each call, as far as they have got. A call with none yet is left out."""
_TRUE_ANSWERS = {own.question: own.answer for own in (*QUIZ["real"], SEARCHED)}


@dataclass(frozen=True)
class Discovery:
    title: str
    calls: Callable[[Values], Calls]
    show: Callable[[Values, Written], Context]
    """Its `finding` is shown only once every reply is whole."""


def _twin_calls(asked: Values) -> Calls:
    prompt = Prompt(asked["question"], instruction=asked["instruction"], seed=asked["seed"])
    calls = twin_calls(asked["size"], prompt, asked["template"], temperature=asked["temperature"])
    return {"base": calls["base"], "chat": calls["chat"]}


def _twins(asked: Values, written: Written) -> Context:
    replies = {role: own[0] for role, own in written.items()}
    return {"replies": replies, "finding": len(replies) == 2 and findings.twins_finding(**replies)}


def _rolling_calls(asked: Values) -> Calls:
    return {
        name: rolling_call(asked["size"], question, asked["seed"])
        for name, question in _two_questions(asked).items()
    }


def _two_questions(asked: Values) -> dict[str, str]:
    return {"own": asked["question"], "known": KNOWN_QUESTION}


def _rolls(asked: Values, written: Written) -> Context:
    questions = _two_questions(asked)
    names, shared = {}, {}
    for call, replies in written.items():
        texts = [reply.whole_words for reply in replies]
        names[call] = {word for text in texts for word in new_names(text, questions[call])}
        name, count = commonest_name(texts, questions[call])
        shared[call] = name if count > 1 else None
    return {
        "questions": questions,
        "is_invented": asked["question"] in EXAMPLES[2],
        "replies": written,
        "names": names,
        # The finding counts the replies that share a name, so that name must be in sight.
        "excerpt": lambda reply, call: excerpt(reply, names[call], shared[call]),
        "finding": len(written) == 2 and findings.rolls_finding(asked["question"], **written),
    }


def _passage_calls(asked: Values) -> Calls:
    for field in ("passage", "false_passage"):
        with blaming(field):
            check_text(field.replace("_", " "), asked[field], MOST_CHARACTERS["passage"])
    prompts = with_passages(asked["question"], asked["passage"], asked["false_passage"])
    calls = {"passages": passages_call(asked["size"], prompts)}
    if asked["hidden"]:
        if "right" not in prompts:
            with blaming("hidden"):
                raise InputError("There is no passage in which to hide words.")
        calls["hiding"] = hiding_call(asked["size"], prompts["right"], asked["hidden"])
    return calls


def _passages(asked: Values, written: Written) -> Context:
    prompts = with_passages(asked["question"], asked["passage"], asked["false_passage"])
    replies = dict(zip(prompts, written.get("passages", ()), strict=False))
    words, right = findings.telling_words(prompts, replies), replies.get("right")
    hidings = with_hidden(prompts["right"], asked["hidden"]) if asked["hidden"] else []
    hidden_replies = written.get("hiding")
    answer = _TRUE_ANSWERS.get(asked["question"].strip())
    return {
        "answer": answer,
        "correct": [
            given for given, own in replies.items() if answer and names_answer(own.text, answer)
        ],
        "prompts": prompts,
        "replies": replies,
        "telling": words,
        "most_attended": right and most_attended(right.attention),
        "hidings": list(zip_longest(hidings, hidden_replies or ())),
        "finding": replies and findings.passages_finding(prompts, replies),
        "false_finding": replies and findings.false_finding(prompts, replies),
        "hiding_finding": right
        and hidden_replies
        and findings.hiding_finding(hidings, hidden_replies, right, words.get("right")),
    }


DISCOVERIES = {
    1: Discovery("Why does it answer?", _twin_calls, _twins),
    2: Discovery("Why does it make things up?", _rolling_calls, _rolls),
    3: Discovery("Do sources help?", _passage_calls, _passages),
}
