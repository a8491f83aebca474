"""A head is written layer.head, both counted from 0."""

import re
from collections.abc import Collection, Iterable

from ..errors import InputError

Head = tuple[int, int]


def name_of(head: Head) -> str:
    return f"{head[0]}.{head[1]}"


def head_named(name: str, among: Collection[Head]) -> Head:
    written = re.fullmatch(r"(\d{1,4})\.(\d{1,4})", name.strip())
    if not written or (head := (int(written[1]), int(written[2]))) not in among:
        raise InputError(f"This model has no head “{name[:20]}”. Write one as layer.head, from 0.")
    return head


def in_order(names: Iterable[str]) -> list[str]:
    """Each once, so that one choice of heads is one question however it was made."""
    return sorted(set(names), key=lambda name: [part.zfill(4) for part in name.split(".")])
