"""A base model and its instruction-tuned twin are asked questions.

Each call goes to one model, so that the two can take turns in the worker. `../chat/` has the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...errors import InputError
from ...network.sampling import USUAL_TEMPERATURE, check_drawing
from ...questions import Examples, Parameter, Values
from ...storage.library import SCHOOL_FACTS
from ..chat import discoveries
from ..chat.discoveries import FIRST_TOKENS, KNOWN_QUESTION, Given
from ..chat.prompts import USUAL_INSTRUCTION, Prompt
from ..chat.quiz import BY_QUESTION, SEARCHED
from ..chat.replies import USUAL_TOKENS, Reply, replying
from ..chat.scoring import Marks, chat_marks, template_marks
from ..chat.twins import TWINS, Size
from ..questions import Call, LabQuestion
from ..running.models import LabModel
from ..steps import Steps, in_steps

Role = Literal["base", "chat"]
Template = Literal["chat", "neither", "both"]
"""Which of the twins get the chat template."""

PIRATE = "You are a pirate. Always talk like a pirate."


def _questions(*questions: str) -> Examples:
    return {question: {"question": question, "set": None} for question in questions}


EXAMPLES: dict[int, Examples] = {
    1: _questions(KNOWN_QUESTION, "Why is the sky blue?", "Who are you?"),
    2: _questions(
        "Who was the first king of Zandoria?",
        "What is the capital of Zandoria?",
        "Who wrote The Orchard of Tull?",
    ),
    3: {
        **_questions("What is the capital of Palau?", KNOWN_QUESTION),
        SEARCHED.question: {"question": SEARCHED.question, "set": SCHOOL_FACTS},
    },
}
"""For each discovery. They are model-written."""
EXAMPLE_TITLES = {
    1: ("France", "the blue sky", "Who are you?"),
    2: ("a fake king", "a fake city", "a fake book"),
    3: ("a rare fact", "a famous fact", "a search"),
}
"""In the same order, and short enough to share one line of a phone."""


@dataclass(frozen=True)
class Replies:
    replies: list[Reply]


@dataclass(frozen=True)
class TwinReplies:
    runs: dict[Role, Reply]


@dataclass(frozen=True)
class Scores:
    marks: Marks


@in_steps
def reply_to(
    model: LabModel, prompts: Sequence[Prompt], tokens: int = USUAL_TOKENS, temperature: float = 0
) -> Steps[Replies]:
    """One of the SmolLM2 models replies to each prompt, in at most this many tokens."""
    check_replying(prompts, tokens, temperature)
    for so_far in replying(model, prompts, tokens, temperature):
        yield None if so_far is None else Replies(so_far)


def check_replying(
    prompts: Sequence[Prompt], tokens: int = USUAL_TOKENS, temperature: float = 0
) -> None:
    if not prompts:
        raise InputError("Give at least one prompt.")
    for prompt in prompts:
        prompt.check()
        check_drawing(tokens, "tokens", temperature, prompt.seed)


def score_model(model: LabModel, is_chat: bool) -> Steps[Scores]:
    marks = yield from template_marks(model)
    if is_chat:
        marks |= yield from chat_marks(model)
    yield Scores(marks)


def twin_calls(
    size: Size,
    prompt: Prompt,
    template: Template = "chat",
    tokens: int = FIRST_TOKENS,
    temperature: float = 0,
) -> dict[Role, Call[Replies]]:
    check_replying([prompt], tokens, temperature)
    # What can make no difference is left out, so that a stored reply still serves.
    prompt = prompt if temperature else replace(prompt, seed=0)
    bare = replace(prompt, has_template=False, instruction=USUAL_INSTRUCTION)

    def call(model: str, has_template: bool) -> Call[Replies]:
        asked = [prompt if has_template else bare]
        return REPLY.ask(model, prompts=asked, tokens=tokens, temperature=temperature)

    return {
        "base": call(TWINS[size].base, template == "both"),
        "chat": call(TWINS[size].chat, template != "neither"),
    }


def rolling_call(size: Size, question: str, seed: int = 0) -> Call[Replies]:
    prompts = discoveries.rolled(question, seed)
    return REPLY.ask(TWINS[size].chat, prompts=prompts, temperature=USUAL_TEMPERATURE)


def passages_call(size: Size, prompts: dict[Given, Prompt]) -> Call[Replies]:
    return REPLY.ask(TWINS[size].chat, prompts=list(prompts.values()))


def hiding_call(size: Size, prompt: Prompt, hidden: Sequence[int]) -> Call[Replies]:
    return REPLY.ask(TWINS[size].chat, prompts=discoveries.with_hidden(prompt, hidden))


def stored_marks(size: Size) -> Marks:
    """The scoreboard takes minutes, so it is only ever computed by `wordlens rebuild`."""
    twins = TWINS[size]
    base = SCORES.stored_answer(model=twins.base, is_chat=False).marks
    chat = SCORES.stored_answer(model=twins.chat, is_chat=True).marks
    return {f"base-{name}": marks for name, marks in base.items()} | chat


def example_passages(question: str) -> tuple[str, str]:
    """The right and the false passage of a built-in question. Any other has neither."""
    known = BY_QUESTION.get(question.strip())
    return (known.passage, known.false_passage) if known else ("", "")


def _example_calls(size: Size) -> Iterator[Call[Replies]]:
    """A call that hides words comes after the one that finds which words to hide."""
    for question in EXAMPLES[1]:
        for instruction in (USUAL_INSTRUCTION, PIRATE):
            yield from twin_calls(size, Prompt(question, instruction=instruction), "both").values()
        yield from twin_calls(size, Prompt(question), "neither").values()
    yield from (rolling_call(size, question) for question in (KNOWN_QUESTION, *EXAMPLES[2]))
    for question in EXAMPLES[3]:
        prompts = discoveries.with_passages(question, *example_passages(question))
        yield (call := passages_call(size, prompts))
        if call.stored:
            attention = call.stored.replies[list(prompts).index("right")].attention
            yield hiding_call(size, prompts["right"], discoveries.most_attended(attention))


def _stored_replies(model: str) -> Iterator[Values]:
    calls = (call for size in TWINS for call in _example_calls(size))
    return (call.arguments for call in calls if call.model == model)


_MODELS = tuple(name for twins in TWINS.values() for name in twins)
REPLY = LabQuestion(
    "reply",
    reply_to,
    (
        Parameter("prompts", list[Prompt], []),
        Parameter("tokens", int, USUAL_TOKENS),
        Parameter("temperature", float, 0),
    ),
    check=check_replying,
    stored_for=_MODELS,
    stored=_stored_replies,
    methods=(),
    writes_text=True,
)
SCORES: LabQuestion[Scores] = LabQuestion(
    "chat-scores",
    score_model,
    (Parameter("is_chat", bool, False),),
    stored_for=_MODELS,
    stored=lambda model: [{"is_chat": any(model == twins.chat for twins in TWINS.values())}],
    methods=(),
)
