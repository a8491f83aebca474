"""The tiny models of the lab's own tests, and a server that has no model."""

import pytest

from ....model.lab.conftest import gpt2, hub, tiny, tiny_encoder_folder, tiny_folder, tiny_tokenizer  # noqa: F401


@pytest.fixture
def without_models(serve, no_models):
    return serve()


def jobs(client):
    return client.app.state.services.on_demand.queue.jobs
