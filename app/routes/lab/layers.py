"""Layers: the model's best guess after each one, and a word's rank as the answer forms."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.lab.experiments.layers import LAYERS_PROMPTS, LayersResult, of_layers
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskLayers
from ....model.lab.stored import stored_answer
from ...figures.inside import rank_figure
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import FOLLOWED_TOKEN, FOLLOWED_WORD, LAYERS_PROMPT, RUNNING_MODEL
from ...views.site import LAYERS
from ..showing import shows
from .asking import ONE_PASS_SECONDS, Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class LayersPrompt:
    prompt: str
    model: str = DEFAULT_MODEL
    word: str = ""


def _question(model: str, prompt: str, word: str) -> AskLayers:
    """A stored example follows many words already, and then needs no model."""
    plain = AskLayers(model, prompt)
    stored = stored_answer(plain)
    return plain if stored and stored.following(word) else AskLayers(model, prompt, word)


@shows(router, LAYERS)
async def layers_page(page: Page) -> Response:
    model, prompt, word = map(page.value, (RUNNING_MODEL, LAYERS_PROMPT, FOLLOWED_WORD))

    def show(result: LayersResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        token = result.choose(word.strip(), page.value(FOLLOWED_TOKEN))
        return {
            "result": result,
            "finding": of_layers(result, token),
            "followed": token,
            "figure": rank_figure(token, result.vocabulary),
            "is_encoder": answers["layers"].model.is_encoder,
        }

    return await lab_page(
        page,
        lambda: {"layers": _question(model, prompt, word.strip())},
        show,
        wait=ONE_PASS_SECONDS,
        needs=AskLayers.needs,
        model=model,
        prompt=prompt,
        word=word,
        examples={it: {"prompt": it, "word": None} for it in LAYERS_PROMPTS},
    )


@router.post("/api/lab/layers")
async def layers(services: Served, asked: LayersPrompt) -> LayersResult:
    """The best guesses after each layer, the embeddings first, and the ranks of many tokens."""
    return await services.lab.live(AskLayers(asked.model, asked.prompt, asked.word))


@router.get("/api/lab/layers")
async def layers_result(
    services: Served,
    model: ModelName = DEFAULT_MODEL,
    prompt: str = LAYERS_PROMPTS[0],
    word: Annotated[str, Query(description="To follow. By default, the final guess.")] = "",
    token: Annotated[int | None, Query(description="Or else the id of one in `followed`.")] = None,
) -> Reply[LayersResult]:
    """The same, with the stored answer to a built-in example if the model is not here."""
    return await services.lab.live_or_stored(
        _question(model, prompt, word.strip()),
        lambda result: of_layers(result, result.choose(word.strip(), token)),
    )
