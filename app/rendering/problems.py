"""An error as a page shows it: its status, and the ways on that it can offer."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ...model.errors import (
    ConflictError,
    ForbiddenError,
    NeedsWordsError,
    NotFoundError,
    StorageError,
    UnavailableError,
    WordlensError,
)
from ..classroom.join_limits import TryLaterError
from ..views.site import SENTENCE_MAP, TOKENS
from .page import Page

_STATUSES = {
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    StorageError: 409,
    TryLaterError: 429,
    UnavailableError: 503,
}


def status_of(error: WordlensError) -> int:
    return _STATUSES.get(type(error), 422)


@dataclass(frozen=True)
class Problem:
    message: str
    field: str | None
    suggestions: dict[str, Markup]
    """Other values for the field, each with the attributes of a link that tries it."""
    reset: Markup | None
    """A link that drops the field, where it is not one that can simply be typed again."""
    elsewhere: tuple[str, Markup] | None
    """The title of a model that has the missing words, and a link to this view of it."""
    tokens: str | None
    """Where no other model has them, the address at which GPT-2 cuts them into tokens."""
    sentence_map: str | None
    """The address of a set's own map, where the set was given to a view that needs words."""

    @classmethod
    def of(cls, error: WordlensError, page: Page) -> "Problem":
        field, links = error.field or "", page.links
        parameter = links.view.takes.get(field) if links.view else None
        offered = error.suggestions if isinstance(error, NotFoundError) and parameter else []
        is_typed = parameter is not None and parameter.typed
        can_reset = field in links.query and not offered and not is_typed
        missing = error.words if isinstance(error, NotFoundError) else ()
        elsewhere = offer_of(missing, page)
        has_tokens = missing and not elsewhere and page.view and page.whole
        return cls(
            str(error),
            error.field,
            {value: links.change(**{field: value}) for value in offered},
            links.change(**{field: None}) if can_reset else None,
            elsewhere,
            links.plain(TOKENS.path, text=" ".join(missing)) if has_tokens else None,
            links.plain(SENTENCE_MAP.path, set=error.name)
            if isinstance(error, NeedsWordsError)
            else None,
        )


def offer_of(missing: Sequence[str], page: Page, /, **kept: str) -> tuple[str, Markup] | None:
    """The title of a model that has the missing words, and a link that keeps what was typed."""
    view, listings = page.view, page.listings
    if not (missing and view and view.picks_experiment):
        return None
    if name := listings.knowing(missing, () if view.takes_spaces else listings.spaces):
        return listings.title(name), page.links.change(**listings.naming(name), **kept)
    return None
