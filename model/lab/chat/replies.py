"""A model replies to several prompts at once, a token at a time."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...network.sampling import draw, rolls
from ...results.numbers import four_digits
from ..guesses import Guess
from ..running.late_imports import torch, transformers
from ..running.models import LabModel
from ..running.tokens import token_texts
from ..tokenizing.spelling import in_running_text
from .prompts import FedToken, Prompt, end_tokens, fed_tokens, prompt_text

USUAL_TOKENS = 40
TOKENS_A_REPORT = 3


@dataclass(frozen=True)
class Reply:
    prompt: str
    """The whole text that was fed in."""
    fed: list[FedToken]
    text: str
    tokens: list[Guess]
    """Each has the model's own probability, before temperature. The end token is not among them."""
    end: Guess | None
    """The end token, if the model wrote one."""
    stopped: bool
    """Whether it stopped by itself, and was not cut off."""
    attention: list[float]
    """Each word's share of the passage's attention, weighted by the lengths of its values."""

    @property
    def whole_words(self) -> str:
        """The text without its last word, if that may have been cut in half."""
        return self.text if self.stopped else re.sub(r"\w+$", "", self.text)


def text_of(tokens: Sequence[Guess]) -> str:
    return "".join(in_running_text([token.text for token in tokens]))


class _Row:
    """One reply while it is being written."""

    def __init__(self, model: LabModel, prompt: Prompt, most: int) -> None:
        self.model, self.prompt = model, prompt
        self.fed = fed_tokens(model, prompt)
        self.rolls = rolls(prompt.seed, most)
        self.ids: list[int] = []
        self.probabilities: list[float] = []
        self.attention = [0.0] * len(prompt.words)
        self.stopped = False

    def note_attention(self, paid: Sequence[float]) -> None:
        """`paid` has a weight for each token that was fed in."""
        for token, weight in zip(self.fed, paid, strict=True):
            if token.word is not None:
                self.attention[token.word] += weight

    def so_far(self) -> Reply:
        names = token_texts(self.model, self.ids)
        tokens = list(map(Guess, self.ids, names, self.probabilities))
        end = tokens.pop() if self.stopped else None
        attention = [round(weight / (sum(self.attention) or 1), 4) for weight in self.attention]
        prompt = prompt_text(self.prompt)
        return Reply(prompt, self.fed, text_of(tokens), tokens, end, self.stopped, attention)


class _Batch:
    """The rows are padded on the left. Padding and hidden words are masked in the same way."""

    def __init__(self, model: LabModel, rows: Sequence[_Row]) -> None:
        self.model, self.width = model, max(len(row.fed) for row in rows)
        self.cache: Any = transformers.DynamicCache(config=model.network.config)
        self.ids = self._padded([[token.id for token in row.fed] for row in rows])
        self.positions = self._padded([list(range(len(row.fed))) for row in rows])
        self.mask = self._padded(
            [[int(token.word not in row.prompt.hidden) for token in row.fed] for row in rows]
        )

    def _padded(self, rows: list[list[int]]) -> torch.Tensor:
        return self.model.tensor([[0] * (self.width - len(row)) + row for row in rows])

    def append(self, ids: list[int]) -> None:
        column = self.model.tensor(ids)[:, None]
        self.ids = torch.cat([self.ids, column], 1)
        self.positions = torch.cat([self.positions, self.positions[:, -1:] + 1], 1)
        self.mask = torch.cat([self.mask, torch.ones_like(column)], 1)

    def attention(self, output: Any) -> torch.Tensor:
        """What the last token paid to each token of the prompts, as (row, key).

        Each weight is multiplied by the length of its value vector. Idle heads rest on a token
        whose value is nearly zero, often the first "the", and plain weights would point there.
        """
        layers = []
        for weights, cached in zip(output.attentions, self.cache.layers, strict=True):
            lengths = cached.values[:, :, : self.width].norm(dim=-1)  # (row, value head, key)
            paid = weights[:, :, -1, : self.width].unflatten(1, (lengths.shape[1], -1)).sum(2)
            layers.append((paid * lengths).sum(1))
        return torch.stack(layers).sum(0)

    def read_on(self, with_attention: bool) -> Generator[None, None, Any]:
        """Reads what is new, a slice at a time, and gives the output of the last pass."""
        rows, length = self.ids.shape
        while True:
            start = self.cache.get_seq_length()
            # The last token goes alone if its attention is wanted, which spares a large matrix.
            stop = length - 1 if with_attention and start < length - 1 else length
            end = min(start + max(self.model.slice_tokens(start) // rows, 1), stop)
            with self.model.running() as network:
                output = network(
                    self.ids[:, start:end],
                    attention_mask=self.mask[:, :end],
                    position_ids=self.positions[:, start:end],
                    cache=self.cache,
                    use_cache=True,
                    logits_to_keep=1,
                    output_attentions=with_attention and end == length,
                )
            if end == length:
                return output
            yield


def replying(
    model: LabModel, prompts: Sequence[Prompt], tokens: int, temperature: float
) -> Iterator[list[Reply] | None]:
    """Yields the replies as they grow. Prompts with the same seed get the same rolls."""
    closing = end_tokens(model)
    rows = [_Row(model, prompt, tokens) for prompt in prompts]
    batch, has_passage = _Batch(model, rows), any(prompt.words for prompt in prompts)
    for place in range(tokens):
        output = yield from batch.read_on(has_passage)
        logits = output.logits[:, -1].cpu().numpy()
        if has_passage:
            paid = batch.attention(output)
        for at, row in enumerate(rows):
            if not row.stopped:
                taken = draw(logits[at], temperature, row.rolls[place]).taken
                row.ids.append(taken.id)
                row.probabilities.append(four_digits(taken.probability))
                row.stopped = taken.id in closing
                if row.prompt.words:
                    row.note_attention(paid[at, -len(row.fed) :].tolist())
        is_over = place == tokens - 1 or all(row.stopped for row in rows)
        yield [row.so_far() for row in rows] if is_over or place % TOKENS_A_REPORT == 0 else None
        if is_over:
            return
        batch.append([row.ids[-1] for row in rows])
