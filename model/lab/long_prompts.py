"""Reading long prompts a slice at a time, keeping what the next prompt will share."""

import copy
from collections.abc import Generator
from typing import Any

import torch
from transformers import DynamicCache, DynamicLayer

from .models import LabModel


class Reader:
    """Predicts the next token of a series of prompts, each of which extends a shared start."""

    def __init__(self, model: LabModel) -> None:
        self.model = model
        self.cache: Any = DynamicCache(config=model.network.config)
        self.kept = 0

    def predict(self, ids: list[int], keep: int = 0) -> Generator[None, None, torch.Tensor]:
        """The logits after `ids`. Every later prompt must begin with `ids[:keep]`."""
        keep = max(self.kept, min(keep, len(ids) - 1))
        if all(type(layer) is DynamicLayer for layer in self.cache.layers):
            logits = yield from self._read(self.cache, ids, self.kept)
            self.cache.crop(keep - len(ids))
        else:
            # A recurrent state or a sliding window cannot be wound back, so the rest reads a copy.
            yield from self._read(self.cache, ids[:keep], self.kept)
            logits = yield from self._read(copy.deepcopy(self.cache), ids, keep)
        self.kept = keep
        return logits

    def _read(self, cache: Any, ids: list[int], start: int) -> Generator[None, None, torch.Tensor]:
        logits = torch.empty(0)
        while start < len(ids):
            end = start + self.model.slice_tokens(already_read=start)
            with self.model.running(self.model.fastest_attention) as network:
                chunk = self.model.tensor([ids[start:end]])
                logits = network(chunk, cache=cache, use_cache=True, logits_to_keep=1).logits[0, -1]
            start = end
            yield
        return logits
