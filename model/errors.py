"""The errors that Wordlens raises on purpose. Each message is a sentence that names the cause."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class WordlensError(Exception):
    """Base of every expected failure."""

    field: str | None = None
    """Which of several inputs was the cause, where the caller has said."""


class InputError(WordlensError):
    """What was typed, uploaded or asked for cannot be used."""


class NeedsWordsError(InputError):
    """A set of sentences was given to something that works on single words."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return f"This needs single words, and “{self.name}” is a set of whole sentences."


class NotFoundError(WordlensError):
    """No word, experiment, space or corpus goes by that name."""

    def __init__(
        self, message: str, suggestions: Sequence[str] = (), words: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)
        self.words = list(words)
        """The typed words that are missing, which another space may have."""


class ConflictError(WordlensError):
    """The request would overwrite or change something that must stay."""


class ForbiddenError(WordlensError):
    """Only the teacher may do or see this."""


class StorageError(WordlensError):
    """A stored file cannot be read or written."""


class UnavailableError(WordlensError):
    """A model or data package is missing, or a queue is full. Trying later may work."""


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Marks errors with the form field that caused them, so that they appear beside it.

    It also decorates a function, though not a generator. When these are nested the outermost
    wins, since only the caller knows which of its own fields the value came from.
    """
    try:
        yield
    except WordlensError as error:
        error.field = field
        raise
