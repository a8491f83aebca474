"""Keeps what was worked out about a space or a table, for as long as that is in use."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Subject = TypeVar("Subject")
Worked = TypeVar("Worked")


def remembered(work: Callable[[Subject], Worked]) -> Callable[[Subject], Worked]:
    """Unlike `lru_cache` it holds no subject alive, so a deleted space lets go of its file."""
    known: WeakKeyDictionary[Subject, Worked] = WeakKeyDictionary()

    @wraps(work)
    def recall(subject: Subject) -> Worked:
        if subject not in known:
            known[subject] = work(subject)
        return known[subject]

    return recall
