import pytest

from wordlens.model.sentences.api import embed_texts, load_encoder

from ...fixtures.sentences import TEXTS, TOPICS
from ..lab.conftest import tiny_encoder_folder, tiny_folder, tiny_tokenizer  # noqa: F401


@pytest.fixture(scope="session")
def encoder(tiny_encoder_folder):  # noqa: F811
    return load_encoder(tiny_encoder_folder)


@pytest.fixture(scope="session")
def tickets(encoder):
    return embed_texts(encoder, TEXTS, name="tickets", columns={"topic": TOPICS})
