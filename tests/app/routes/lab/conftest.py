"""The tiny models of the lab's own tests."""

from ....model.lab.conftest import gpt2, tiny, tiny_folder, tiny_tokenizer  # noqa: F401
