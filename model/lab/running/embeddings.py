"""A pretrained model's own embeddings, for the words that it reads as one token."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...arrays import Floats
from .models import LabModel
from .tokens import encode_word


@dataclass(frozen=True)
class WordEmbeddings:
    words: list[str]  # those that are one token, in the order given
    vectors: Floats  # float32, one row for each
    table_shape: tuple[int, int]
    table_std: float


def word_embeddings(model: LabModel, words: Sequence[str]) -> WordEmbeddings:
    """The input embedding of each word that is a single token when it has a leading space."""
    encoded = [encode_word(model, word) for word in words if word.strip()]
    unknown = model.tokenizer.unk_token_id
    single = [word for word in encoded if len(word.ids) == 1 and word.ids[0] != unknown]
    with model.running() as network:
        table = network.get_input_embeddings().weight
        vectors = table[[word.ids[0] for word in single]].float().cpu().numpy()
        rows, width = table.shape
        return WordEmbeddings([w.text for w in single], vectors, (rows, width), float(table.std()))
