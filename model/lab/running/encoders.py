"""Sentence encoders: models that give a whole text one vector."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import InputError, blaming
from ...text.documents import user_path
from ..files.model_files import MODULES, complete_folder, is_own_folder, is_sentence_model
from .late_imports import torch
from .loading import LOCAL, failing_to_load

TEXTS_A_SLICE = 128
_DOCUMENT_PROMPTS = ("document", "passage", "corpus")  # in the order that the library tries them


class SentenceEncoder:
    """sentence-transformers knows each model's pooling, prompts and length."""

    def __init__(self, name: str, network: Any) -> None:
        self.name, self._network = name, network
        self.dimensions: int = network.get_embedding_dimension()
        self.token_limit: int = network.max_seq_length

    @property
    def lasting_name(self) -> str:
        """A folder's whole path, so that it is found from anywhere."""
        return str(user_path(self.name).resolve()) if is_own_folder(self.name) else self.name

    def encode(self, texts: Sequence[str], are_questions: bool = False) -> Floats:
        """(texts, dimensions). Some models read a question differently from what it searches."""
        encode = self._network.encode_query if are_questions else self._network.encode_document
        vectors: Floats = encode(list(texts), show_progress_bar=False)
        return vectors

    def encode_in_slices(self, texts: Sequence[str]) -> Iterator[tuple[float, Floats]]:
        """After each slice, the share of the work that is done, and the table that is being filled.

        Texts of like length go together, so that little is spent on padding.
        """
        order = sorted(range(len(texts)), key=lambda row: -len(texts[row]))
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        work = np.cumsum([min(len(texts[row]), 4 * self.token_limit) for row in order])
        for start in range(0, len(order), TEXTS_A_SLICE):
            rows = order[start : start + TEXTS_A_SLICE]
            vectors[rows] = self.encode([texts[row] for row in rows])
            yield float(work[start + len(rows) - 1] / work[-1]), vectors

    def unknown(self, texts: Sequence[str]) -> list[str]:
        """The pieces of these texts that the model has no token for, such as emoji."""
        tokenizer, pieces = self._network.tokenizer, list[str]()
        for text in texts:
            cut = self._tokens(text)
            spans = zip(cut["input_ids"], cut["offset_mapping"], strict=True)
            pieces += [
                text[slice(*span)] for token, span in spans if token == tokenizer.unk_token_id
            ]
        return list(dict.fromkeys(pieces))

    def _tokens(self, text: str) -> Any:
        options = {"add_special_tokens": False, "return_offsets_mapping": True, "verbose": False}
        return self._network.tokenizer(text, **options)

    def cut_off(self, texts: Sequence[str]) -> dict[int, int]:
        """For each text that is too long for the model, how many of its characters are read."""
        tokenizer, prompts = self._network.tokenizer, self._network.prompts
        prompt = next((prompts[name] for name in _DOCUMENT_PROMPTS if name in prompts), "") or ""
        room = self.token_limit - tokenizer.num_special_tokens_to_add()
        read = {}
        for row, text in enumerate(texts):
            if len(whole := prompt + text) * 3 > room:  # a character is seldom over three tokens
                spans = self._tokens(whole)["offset_mapping"]
                if len(spans) > room:
                    read[row] = spans[room - 1][1] - len(prompt)
        return read


@blaming("model")
def load_encoder(name: str, device: str = "cpu") -> SentenceEncoder:
    """Load a downloaded sentence model or a folder: no remote code, and no network."""
    folder = complete_folder(name)
    if not is_sentence_model(name):
        raise InputError(
            f"{name} is not a sentence-transformers model: it has no {MODULES}, which says how "
            "to make one vector of a whole text."
        )
    from sentence_transformers import SentenceTransformer

    with failing_to_load(name, device):
        settings = {"use_safetensors": True, "dtype": torch.float32}
        network = SentenceTransformer(str(folder), device=device, model_kwargs=settings, **LOCAL)
        return SentenceEncoder(name, network)
