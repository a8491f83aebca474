"""The server itself: its health, its API reference, the glossary and the teacher's sign-in."""

from fastapi import APIRouter, Response

from ..rendering.api_reference import api_reference
from ..rendering.glossary import TOPICS
from ..rendering.page import Page
from ..rendering.responses import render
from ..views.parameters import WRONG_KEY
from ..views.site import GLOSSARY, REFERENCE, TEACHER
from .showing import shows

router = APIRouter(tags=["Server"])


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Says whether the server is ready, with a status of 200."""
    return {"status": "ok"}


@shows(REFERENCE)
def reference_page(page: Page) -> Response:
    return render(page, groups=api_reference(page.request.app.openapi()))


@shows(GLOSSARY)
def glossary_page(page: Page) -> Response:
    return render(page, topics=TOPICS)


@shows(TEACHER)
def teacher_page(page: Page) -> Response:
    return render(page, wrong=page.value(WRONG_KEY))
