"""Works a thing out once, however many threads ask for it together, and keeps it."""

import threading
from collections.abc import Callable, Hashable, MutableMapping
from typing import TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import cached

Key = TypeVar("Key", bound=Hashable)
Worked = TypeVar("Worked")

_turns = WeakValueDictionary[Hashable, threading.Lock]()
_handing_out = threading.Lock()


def once(known: MutableMapping[Key, Worked], key: Key, work: Callable[[], Worked]) -> Worked:
    """`known[key]`. Whoever asks while it is being worked out waits for that."""
    if key not in known:
        with _handing_out:
            turn = _turns.setdefault((id(known), key), threading.Lock())
        with turn:
            if key not in known:
                known[key] = work()
    return known[key]


def remembered(work: Callable[[Key], Worked]) -> Callable[[Key], Worked]:
    """Unlike `lru_cache` it holds no subject alive, so a deleted space lets go of its file."""
    known = WeakKeyDictionary[Key, Worked]()
    return cached(known, key=lambda subject: subject, condition=threading.Condition())(work)
