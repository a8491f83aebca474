"""Switch heads off: what each head does for an answer, beside the attention that it pays."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from ....model.lab.experiments.switch_off import (
    ABLATION_PROMPTS,
    AblationResult,
    SwitchedOff,
    of_ablation,
    of_switching_off,
)
from ....model.lab.head_names import in_order
from ....model.lab.questions import AskAblation, AskSwitchingOff
from ...figures.inside import looking_against_doing
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import CONTRASTED, HEADS_OFF, NEXT_WORD_MODEL, WATCHED_TOKEN
from ...views.site import SWITCH_OFF
from ..showing import shows
from .asking import ONE_PASS_SECONDS, Answers, lab_page
from .prompt_form import Prompt, prompt_in_query

router = APIRouter(tags=["Lab"])

Typed = Annotated[Prompt, Depends(prompt_in_query(*(it.default for it in CONTRASTED)))]

_EXAMPLES = {
    prompt: {"prompt": prompt, "first": first, "second": second, "off": None}
    for prompt, (first, second) in ABLATION_PROMPTS.items()
}


@shows(router, SWITCH_OFF)
async def switch_off_page(page: Page) -> Response:
    typed = page.values(NEXT_WORD_MODEL, *CONTRASTED)
    asked, off = Prompt.typed(**typed).arguments, in_order(page.value(HEADS_OFF))

    def show(result: AblationResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        position, switched = result.position(page.value(WATCHED_TOKEN)), answers["off"]
        return {
            "result": result,
            "finding": of_ablation(result, position),
            "position": position,
            "switched": switched,
            "outcome": switched.result and of_switching_off(switched.result),
            "figure": looking_against_doing(result, position),
        }

    return await lab_page(
        page,
        lambda: {"each": AskAblation(*asked), "off": AskSwitchingOff(*asked, off)},
        show,
        wait=ONE_PASS_SECONDS,
        typed=typed,
        off=off,
        examples=_EXAMPLES,
    )


@router.post("/api/lab/ablate")
async def ablate(services: Served, asked: Prompt) -> AblationResult:
    """For each head: the contrast without it, less the intact contrast."""
    return await services.lab.live(AskAblation(*asked.arguments))


@router.get("/api/lab/ablate")
async def ablation_result(
    services: Served,
    asked: Typed,
    position: Annotated[int | None, Query(description="The token that the finding names.")] = None,
) -> Reply[AblationResult]:
    """The same, with the stored answer to a built-in example if the model is not here."""
    return await services.lab.live_or_stored(
        AskAblation(*asked.arguments), lambda result: of_ablation(result, position)
    )


@router.get("/api/lab/switch-off")
async def switched_off_result(
    services: Served,
    asked: Typed,
    off: Annotated[tuple[str, ...], Query(description="Heads, each as layer.head.")] = (),
) -> Reply[SwitchedOff]:
    """The prediction without these heads, and without as many others from the same layers."""
    question = AskSwitchingOff(*asked.arguments, in_order(off))
    return await services.lab.live_or_stored(question, of_switching_off)
