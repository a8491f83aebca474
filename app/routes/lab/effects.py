"""Weights are not effects: the attention that a token is paid, beside what hiding it changes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from ....model.lab.examples import CLASSIC_PAIRS, prompts_of
from ....model.lab.experiments.effects import HidingResult, KnockoutResult, of_knockout
from ....model.lab.questions import AskHiding, AskKnockout
from ...figures.effects import effect_bars, in_shares
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import FIRST_ANSWER, HIDDEN_TOKENS, NEXT_WORD_MODEL, PROMPT, SECOND_ANSWER
from ...views.site import EFFECTS
from ..queries import Hidden
from ..showing import shows
from .asking import Answers, lab_page
from .prompt_form import Prompt, prompt_in_query

router = APIRouter(tags=["Lab"])


_FIELDS = (PROMPT, FIRST_ANSWER, SECOND_ANSWER)
Typed = Annotated[Prompt, Depends(prompt_in_query(*(it.default for it in _FIELDS)))]

_EXAMPLES = {
    pair.name: dict(
        zip(("prompt", "first", "second"), (prompts_of(pair)[0], *pair.candidates), strict=True)
    )
    for pair in CLASSIC_PAIRS
}


@shows(router, EFFECTS)
async def effects_page(page: Page) -> Response:
    typed = page.values(NEXT_WORD_MODEL, *_FIELDS)
    asked, hidden = Prompt.typed(**typed).arguments, sorted(set(page.value(HIDDEN_TOKENS)))

    def show(result: KnockoutResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        paid, layers = [*result.attention_mean, result.own_attention], result.attention_layers
        bars = effect_bars("lab", result.tokens, paid, result.effect, hidden)
        if page.is_plain:
            bars["effect"] = in_shares(bars["effect"], result.contrast)
        return {
            "result": result,
            "finding": of_knockout(result),
            "bars": bars,
            "hiding": answers["hiding"],
            "some_layers": layers if len(layers) <= layers[-1] else None,
        }

    return await lab_page(
        page,
        lambda: {"knockout": AskKnockout(*asked), "hiding": AskHiding(*asked, hidden)},
        show,
        typed=typed,
        hidden=hidden,
        examples=_EXAMPLES,
    )


@router.post("/api/lab/knockout")
async def knockout(services: Served, asked: Prompt) -> KnockoutResult:
    """For each token but the last: the attention paid to it, and the effect of hiding it."""
    return await services.lab.live(AskKnockout(*asked.arguments))


@router.get("/api/lab/knockout")
async def knockout_result(services: Served, asked: Typed) -> Reply[KnockoutResult]:
    """The same, with the stored answer to a built-in example if the model is not here."""
    return await services.lab.live_or_stored(AskKnockout(*asked.arguments), of_knockout)


@router.get("/api/lab/hide")
async def hiding_result(services: Served, asked: Typed, hidden: Hidden = ()) -> Reply[HidingResult]:
    """The prediction before and after several tokens are hidden at once."""
    question = AskHiding(*asked.arguments, sorted(set(hidden)))
    return await services.lab.live_or_stored(question)
