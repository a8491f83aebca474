"""From an error to a reply: JSON for programs, a page or a note for people."""

import json
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..model.errors import InputError, NotFoundError, WordlensError
from ..model.storage.importing import upload_refusal
from ..model.text.documents import MAX_BYTES
from .access.gate import route_path
from .rendering.page import Page
from .rendering.problems import status_of
from .rendering.responses import render_error
from .services import services_of

_GIGABYTE = 10**9


async def refuse_half_characters(request: Request) -> None:
    """JSON can spell half of an emoji, which no reply could ever carry."""
    if (request.scope.get(MAX_BODY_SIZE_SCOPE_KEY) or 0) >= _GIGABYTE:
        return  # such a body is never read into memory
    if request.method != "GET" and "json" in request.headers.get("content-type", "").lower():
        try:
            json.dumps(await request.json(), ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            raise InputError(
                "The text has half of a character in it, perhaps a broken emoji. Type it again."
            ) from error
        except (ValueError, RecursionError):
            pass  # a route that needs this body says what is wrong with it


@dataclass(frozen=True)
class Refusal:
    detail: str
    """A sentence that names the cause."""


REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal}, 503: {"model": Refusal}}
"""For the API's description, where FastAPI would put its own list of a request's faults."""


def install(app: FastAPI) -> None:
    for kind in (WordlensError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _reply)
    # Every route has inherited the limit on a body. The app's own copy stands outside all
    # middleware, where it would replace any reply with plain text, even "this needs the key".
    app.max_body_size = None
    app.add_middleware(_NamingTheLimit)


class _NamingTheLimit:
    """Starlette answers a body that is too large by itself, without saying what would fit."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = None

        async def send_unless_too_large(message: Message) -> None:
            nonlocal limit
            if message.get("status") == 413:
                limit = scope.get(MAX_BODY_SIZE_SCOPE_KEY)
            if limit is None:
                await send(message)

        await self._app(scope, receive, send_unless_too_large)
        if limit is not None:
            await JSONResponse({"detail": _too_large(limit)}, 413)(scope, receive, send)


def _too_large(limit: int) -> str:
    if limit >= _GIGABYTE:
        return (
            f"That is too much to send. The limit here is {limit // _GIGABYTE} GB. "
            "The command “wordlens import” takes a file of any size."
        )
    size = f"{limit / 1e6:g} MB" if limit >= 1e6 else f"{limit / 1e3:g} kB"
    text = f", of which {MAX_BYTES / 1e6:g} MB may be text" if limit > MAX_BYTES else ""
    return f"That is too much to send. The limit here is {size}{text}."


def _reply(request: Request, raised: Exception) -> Response:
    if isinstance(raised, HTTPException) and isinstance(raised.__cause__, OSError):
        raised = upload_refusal(raised.__cause__)  # FastAPI takes a full disk for a bad form
    error = _as_ours(request, raised)
    status = raised.status_code if isinstance(raised, HTTPException) else status_of(error)
    if route_path(request).startswith("/api/") or status == 405:
        offers = {"suggestions": error.suggestions} if isinstance(error, NotFoundError) else {}
        headers = raised.headers if isinstance(raised, HTTPException) else None
        return JSONResponse({"detail": str(error), **offers}, status, headers)
    response = render_error(Page(request, services_of(request)), error)
    response.status_code = status
    return response


def _as_ours(request: Request, raised: Exception) -> WordlensError:
    if isinstance(raised, WordlensError):
        return raised
    if isinstance(raised, RequestValidationError):
        problem = raised.errors()[0]
        field = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
        error = InputError(f"“{field}” cannot be used: {problem['msg'].lower()}.")
        error.field = field
        return error
    assert isinstance(raised, HTTPException)
    if raised.status_code == 404:
        return NotFoundError("There is nothing at this address.")
    return InputError(f"{raised.detail.rstrip('.')}.")
