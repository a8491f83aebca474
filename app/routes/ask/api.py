"""The JSON routes of Ask. A question goes to two models, so no `LabQuestion` can make them."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends

from ....model.lab.chat.discoveries import FIRST_TOKENS
from ....model.lab.chat.findings import twins_finding
from ....model.lab.chat.prompts import USUAL_INSTRUCTION, Prompt
from ....model.lab.chat.scoreboard import Scoreboard, scoreboards
from ....model.lab.chat.twins import SIZE, Size
from ....model.lab.experiments.ask import (
    Replies,
    Role,
    Template,
    TwinReplies,
    stored_marks,
    twin_calls,
)
from ....model.lab.questions import Call
from ...jobs.lab_answers import Reply
from ...services import Served
from ..lab.api import not_from_the_room

router = APIRouter(prefix="/api/lab/ask", tags=["Write"])
_WRITES_TEXT = [Depends(not_from_the_room)]


@dataclass(frozen=True)
class AskBody:
    question: str
    passage: str = ""
    tokens: int = FIRST_TOKENS
    temperature: float = 0
    seed: int = 0
    size: Size = SIZE.default
    template: Template = "chat"
    instruction: str = USUAL_INSTRUCTION

    def calls(self) -> dict[Role, Call[Replies]]:
        prompt = Prompt(self.question, self.passage, self.instruction, seed=self.seed)
        return twin_calls(self.size, prompt, self.template, self.tokens, self.temperature)


@router.post("", dependencies=_WRITES_TEXT)
async def ask_twins(services: Served, asked: AskBody) -> TwinReplies:
    """A base model and its instruction-tuned twin get one question, and the same rolls."""
    calls = asked.calls()
    results = await asyncio.gather(*map(services.lab.live, calls.values()))
    return TwinReplies({role: own.replies[0] for role, own in zip(calls, results, strict=True)})


@router.get("", dependencies=_WRITES_TEXT)
async def twin_replies(
    services: Served, asked: Annotated[AskBody, Depends()]
) -> Reply[TwinReplies]:
    """The same. Without the models, a built-in example gets its stored answer."""
    calls = asked.calls()
    answers = await asyncio.gather(*map(services.lab.live_or_stored, calls.values()))
    runs = {role: own.replies[0] for role, (_, own) in zip(calls, answers, strict=True)}
    is_stored = any(stored for stored, _ in answers)
    return Reply(is_stored, TwinReplies(runs), twins_finding(runs["base"], runs["chat"]))


@router.get("/scores")
def chat_scores(size: Size = SIZE.default) -> dict[int, Scoreboard]:
    """The scoreboard of each discovery, with every reply and its mark."""
    return scoreboards(stored_marks(size))
