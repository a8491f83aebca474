"""The reply to a request for a page: its HTML, its error, or where to go after a write."""

import json
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ...model.errors import WordlensError
from ..access.gate import MAY_BE_FRAMED
from .page import UNSEEN_HEADER, Page
from .problems import Problem, status_of
from .templating import templates

Context = Mapping[str, Any]


def render(page: Page, result: Callable[[], Context] = dict, /, **form: Any) -> Response:
    """The view around `result()`. If that fails, the form stays, with the error beside it."""
    assert page.view
    try:
        context = {**form, **result(), "problem": None}
    except WordlensError as error:
        return render_error(page, error, page.view.template, **form)
    return render_template(page, page.view.template, context)


def render_error(
    page: Page, error: WordlensError, template: str = "pages/error.html", /, **form: Any
) -> Response:
    page.error = error
    if "hx-request" in page.request.headers and page.view is None:
        template = "fragments/problem.html"
    response = render_template(page, template, {**form, "problem": Problem.of(error, page)})
    response.status_code = status_of(error)
    if error.field:
        response.headers["X-Field"] = quote(error.field)
    return response


def render_template(page: Page, template: str, context: Context) -> Response:
    text = templates.get_template(template).render(context, page=page)
    framing = MAY_BE_FRAMED if page.is_framed and not page.whole else {}
    caching = {"Vary": f"Accept, {UNSEEN_HEADER}", "Cache-Control": "no-cache"}
    return HTMLResponse(text, headers=caching | framing)


def go_to(page: Page, address: str) -> Response:
    """After a write."""
    if "hx-request" not in page.request.headers:
        return RedirectResponse(address, 303)
    return Response(status_code=204, headers={"HX-Trigger": json.dumps({"go-to": address})})


def stay(page: Page, otherwise: str) -> Response:
    """After a write that any page may make, a lesson's too. Without scripts, go `otherwise`."""
    return outdated() if "hx-request" in page.request.headers else go_to(page, otherwise)


def outdated() -> Response:
    """Tells the browser to show its address afresh."""
    return Response(status_code=204, headers={"HX-Trigger": "page-outdated"})
