"""An error as a page shows it: its status, and the ways on that it can offer."""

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
from ..views.site import SENTENCE_MAP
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
    """A space that has the missing words, and a link to this view of it."""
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
        may_look_elsewhere = missing and page.view and page.view.takes_spaces
        is_elsewhere = may_look_elsewhere and page.listings.everyday_has(missing)
        space = page.listings.everyday if is_elsewhere else None
        return cls(
            str(error),
            error.field,
            {value: links.change(**{field: value}) for value in offered},
            links.change(**{field: None}) if can_reset else None,
            (space, links.change(space=space)) if space else None,
            links.plain(SENTENCE_MAP.path, set=error.name)
            if isinstance(error, NeedsWordsError)
            else None,
        )
