"""torch and transformers, each imported only when one of its names is first used.

The web server imports every experiment for its inputs, result and finding, but only the worker
runs one. Importing torch would cost the server seconds and hundreds of megabytes. A module that
names torch's types in annotations therefore needs `from __future__ import annotations`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["torch", "transformers"]


class _LateModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._name), name)


if TYPE_CHECKING:
    import torch
    import transformers
else:
    torch, transformers = _LateModule("torch"), _LateModule("transformers")
