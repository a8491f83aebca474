"""The server itself: its health, its API reference and the teacher's sign-in."""

from fastapi import APIRouter, Response

from ..rendering.api_reference import api_reference
from ..rendering.page import Paged

router = APIRouter(tags=["Server"])


@router.get("/healthz")
def health() -> dict[str, str]:
    """200 once the server can serve."""
    return {"status": "ok"}


@router.get("/reference", include_in_schema=False)
def reference_page(page: Paged) -> Response:
    return page.render("reference.html", groups=api_reference(page.request.app.openapi()))


@router.get("/teacher", include_in_schema=False)
def teacher_page(page: Paged, wrong: bool = False) -> Response:
    return page.render("teacher.html", wrong=wrong)
