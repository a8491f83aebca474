"""Reading a text a slice at a time, keeping what was read in a cache if the model has one."""

from __future__ import annotations

import copy
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from .late_imports import torch, transformers
from .models import LabModel

_PROBE = [5, 6, 7, 8, 9, 10]
_PROBE_SLICES = ((0, 3), (3, 5), (5, 6))
_has_cache: WeakKeyDictionary[LabModel, bool] = WeakKeyDictionary()


@dataclass(frozen=True)
class Foreseen:
    """What one position makes of the text up to it."""

    logits: torch.Tensor
    attention: torch.Tensor | None
    """On each token so far, as the mean of all heads. None if the model has no attention."""


class Reader:
    """Predicts the next token of a series of prompts, each of which extends a shared start.

    A model without a cache that works reads each prompt whole.
    """

    def __init__(self, model: LabModel) -> None:
        self.model = model
        self.cache: Any = (
            transformers.DynamicCache(config=model.network.config) if has_cache(model) else None
        )
        self.kept = 0

    def predict(self, ids: list[int], keep: int = 0) -> Generator[None, None, torch.Tensor]:
        """The logits after `ids`. Every later prompt must begin with `ids[:keep]`."""
        keep = max(self.kept, min(keep, len(ids) - 1))
        if self.cache is None:
            logits = yield from self._read(None, ids, 0)
        elif all(type(layer) is transformers.DynamicLayer for layer in self.cache.layers):
            logits = yield from self._read(self.cache, ids, self.kept)
            self.cache.crop(keep - len(ids))
        else:
            # A recurrent state or a sliding window cannot be wound back, so the rest reads a copy.
            yield from self._read(self.cache, ids[:keep], self.kept)
            logits = yield from self._read(copy.deepcopy(self.cache), ids, keep)
        self.kept = keep
        return logits

    def read_on(self, ids: list[int], last: int = 1) -> Generator[None, None, list[Foreseen]]:
        """What each of the `last` positions foresees. Every later text must begin with `ids`."""
        found: list[Foreseen] = []
        for start, end in self._slices(self.cache, self.kept, len(ids)):
            rows = min(end - start, end - (len(ids) - last))
            with self.model.running():
                output = _run(self.model, self.cache, ids[start:end], max(rows, 1), rows > 0)
                found += _foreseen(output, rows, end) if rows > 0 else []
            if end < len(ids):
                yield
        self.kept = len(ids)
        return found

    def _read(self, cache: Any, ids: list[int], start: int) -> Generator[None, None, torch.Tensor]:
        logits = torch.empty(0)
        for first, end in self._slices(cache, start, len(ids)):
            with self.model.running(self.model.fastest_attention):
                logits = _run(self.model, cache, ids[first:end]).logits[0, -1]
            yield
        return logits

    def _slices(self, cache: Any, start: int, length: int) -> Generator[tuple[int, int]]:
        if cache is None:
            yield 0, length
            return
        while start < length:
            end = min(start + self.model.slice_tokens(already_read=start), length)
            yield start, end
            start = end


def has_cache(model: LabModel) -> bool:
    """Whether reading in slices gives what reading whole does.

    It has to be tried. RWKV and the first GPT take a cache and ignore it, and Mamba's forgets its
    state when more than one token follows.
    """
    if model not in _has_cache:
        with model.running():
            whole = _run(model, None, _PROBE).logits[0, -1]
            try:
                cache = transformers.DynamicCache(config=model.network.config)
                *_, sliced = (_run(model, cache, _PROBE[a:b]) for a, b in _PROBE_SLICES)
                error = (sliced.logits[0, -1] - whole).abs().max()
                _has_cache[model] = bool(error <= 1e-4 * whole.abs().max())
            except Exception:  # each kind of model refuses a foreign cache in its own way
                _has_cache[model] = False
    return _has_cache[model]


def _run(model: LabModel, cache: Any, ids: list[int], rows: int = 1, looks: bool = False) -> Any:
    remembering = {"use_cache": False} if cache is None else {"use_cache": True, "cache": cache}
    return model.network(
        model.tensor([ids]), logits_to_keep=rows, output_attentions=looks, **remembering
    )


def _foreseen(output: Any, rows: int, length: int) -> list[Foreseen]:
    """The last `rows` positions of a pass that has brought the text to this length."""
    layers = [
        weights[0, :, -rows:]
        for weights in getattr(output, "attentions", None) or ()
        if weights is not None and weights.dim() == 4  # RWKV calls something else by this name
    ]
    logits = output.logits[0, -rows:]
    if not layers:
        return [Foreseen(row, None) for row in logits]
    # A layer with a sliding window gives only the keys that it still holds.
    heads = [
        weights
        if weights.shape[-1] == length
        else torch.nn.functional.pad(weights, (length - weights.shape[-1], 0))
        for weights in layers
    ]
    mean = torch.cat(heads).mean(0)
    return [Foreseen(logits[row], mean[row, : length - rows + row + 1]) for row in range(rows)]
