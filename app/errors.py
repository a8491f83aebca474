"""From an error to a reply: JSON for programs, a page or a note for people."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from ..model.errors import InputError, NotFoundError, WordlensError
from .access import route_path
from .page import Page, status_of


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Marks errors with the form field that caused them, so that they appear beside it."""
    try:
        yield
    except WordlensError as error:
        error.field = field
        raise


def install(app: FastAPI) -> None:
    for kind in (WordlensError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _reply)


def _reply(request: Request, raised: Exception) -> Response:
    error = _as_ours(request, raised)
    status = raised.status_code if isinstance(raised, HTTPException) else status_of(error)
    if route_path(request).startswith("/api/") or status == 405:
        offers = {"suggestions": error.suggestions} if isinstance(error, NotFoundError) else {}
        headers = raised.headers if isinstance(raised, HTTPException) else None
        return JSONResponse({"detail": str(error), **offers}, status, headers)
    return Page(request, request.app.state.services).failure("error.html", error, status)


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
