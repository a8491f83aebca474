"""Two meanings: one word's vectors in several sentences, parting layer by layer."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.errors import InputError, blaming
from ....model.lab.experiments.meanings import TWO_MEANINGS, ContextResult, Meanings, of_meanings
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskContext
from ...figures.inside import meanings_figure
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import AMBIGUOUS_WORD, LAYER, RUNNING_MODEL, SENTENCE_GROUPS
from ...views.site import MEANINGS
from ..showing import shows
from .asking import ONE_PASS_SECONDS, Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])

Lines = Annotated[str, Query(description="The sentences of one meaning, a line each.")]

_EXAMPLES = {
    word: {"word": word, "one": "\n".join(one), "another": "\n".join(another)}
    for word, (one, another) in TWO_MEANINGS.items()
}


@dataclass(frozen=True)
class WordInSentences:
    word: str
    sentences: list[str]
    model: str = DEFAULT_MODEL


def _sentences(lines: str) -> list[str]:
    return [line.strip() for line in lines.splitlines() if line.strip()]


def _question(model: str, word: str, one: str, another: str) -> AskContext:
    for field, lines in (("one", one), ("another", another)):
        if not _sentences(lines):
            with blaming(field):
                raise InputError("Give at least one sentence for each meaning.")
    return AskContext(model, word.strip(), _sentences(one) + _sentences(another))


@shows(router, MEANINGS)
async def meanings_page(page: Page) -> Response:
    typed = page.values(RUNNING_MODEL, AMBIGUOUS_WORD, *SENTENCE_GROUPS)

    def show(result: ContextResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        in_first, asked = len(_sentences(typed["one"])), page.value(LAYER)
        meanings = Meanings.of(result, in_first)
        layer = meanings.widest if asked is None else min(max(asked, 0), len(result.cosines) - 1)
        return {
            "result": meanings,
            "finding": of_meanings(meanings),
            "figure": meanings_figure(meanings, layer),
            "layer": layer,
            "in_first": in_first,
            "sentences": _question(**typed).sentences,
        }

    return await lab_page(
        page,
        lambda: {"context": _question(**typed)},
        show,
        wait=ONE_PASS_SECONDS,
        needs=AskContext.needs,
        typed=typed,
        examples=_EXAMPLES,
    )


@router.post("/api/lab/context")
async def context(services: Served, asked: WordInSentences) -> ContextResult:
    """The cosines between one word's vectors in several sentences, after each layer."""
    return await services.lab.live(AskContext(asked.model, asked.word, asked.sentences))


@router.get("/api/lab/context")
async def context_result(
    services: Served,
    model: ModelName = DEFAULT_MODEL,
    word: str = AMBIGUOUS_WORD.default,
    one: Lines = SENTENCE_GROUPS[0].default,
    another: Lines = SENTENCE_GROUPS[1].default,
) -> Reply[Meanings]:
    """The same, averaged within two meanings and across them. A built-in example is stored."""
    reply = await services.lab.live_or_stored(_question(model, word, one, another))
    meanings = Meanings.of(reply.result, len(_sentences(one)))
    return Reply(reply.stored, meanings, of_meanings(meanings))
