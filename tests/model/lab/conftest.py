"""Tiny random models saved as folders, GPT-2, and plain transformers calls to compare with."""

import copy
import functools
import json
import shutil

import pytest
import torch
from tokenizers import AddedToken, ByteLevelBPETokenizer, processors
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForMaskedLM,
    AutoTokenizer,
    PreTrainedTokenizerFast,
)

from wordlens.model.errors import UnavailableError
from wordlens.model.lab.chat.prompts import END, END_OF_TEXT, START
from wordlens.model.lab.examples import FILLER_SENTENCES, PAIRS, prompts_of
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.running.models import load_model

from ...fixtures.mock_hub import mock_hub

VOCABULARY = 1200
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 400,
    "vocab_size": VOCABULARY,
    "initializer_range": 0.2,  # large enough that every token moves the prediction
    "bos_token_id": 0,
    "eos_token_id": 0,
}
GROUPED = {"intermediate_size": 48, "num_key_value_heads": 2, "head_dim": 8}
OWN_SIZES = {
    "gpt2": {},
    "bloom": {},
    "bert": {"intermediate_size": 48},
    "distilbert": {"hidden_dim": 48},
    "roberta": {"intermediate_size": 48},
    "openai-gpt": {},
    "mamba": {"state_size": 4},
    "rwkv": {},
    "gpt_neox": {"intermediate_size": 48},
    "opt": {"ffn_dim": 48, "word_embed_proj_dim": 32, "init_std": 0.2},
    "qwen3_5_text": GROUPED
    | {
        "num_hidden_layers": 4,
        "layer_types": ["linear_attention", "full_attention"] * 2,
        "linear_key_head_dim": 8,
        "linear_value_head_dim": 8,
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 4,
    },
}


def auto_model(encoder):
    return AutoModelForMaskedLM if encoder else AutoModelForCausalLM


@pytest.fixture(scope="session")
def tiny_tokenizer():
    """Byte-level like GPT-2's. `starts` adds Llama's start token, and `encoder` BERT's three."""
    tokenizer = ByteLevelBPETokenizer()
    texts = [*FILLER_SENTENCES, *(prompt for pair in PAIRS for prompt in prompts_of(pair))]
    tokenizer.train_from_iterator(
        texts, VOCABULARY - 8, special_tokens=["<s>"], show_progress=False
    )

    def made(starts=False, encoder=False, mask="[MASK]"):
        own = copy.deepcopy(tokenizer._tokenizer)
        if encoder:
            own.add_special_tokens(["[CLS]", "[SEP]", AddedToken(mask, lstrip=True)])
            around = [(token, own.token_to_id(token)) for token in ("[SEP]", "[CLS]")]
            own.post_processor = processors.BertProcessing(*around)
            return PreTrainedTokenizerFast(tokenizer_object=own, mask_token=mask)
        if starts:
            own.post_processor = processors.TemplateProcessing(
                "<s> $A", special_tokens=[("<s>", 0)]
            )
        return PreTrainedTokenizerFast(tokenizer_object=own, bos_token="<s>")

    return made


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory, tiny_tokenizer):
    @functools.cache
    def save(model_type, starts=False, encoder=False, mask="[MASK]", **changes):
        sizes = SIZES | OWN_SIZES.get(model_type, GROUPED) | changes
        folder = tmp_path_factory.mktemp(model_type)
        with torch.random.fork_rng():
            torch.manual_seed(0)
            network = auto_model(encoder).from_config(AutoConfig.for_model(model_type, **sizes))
        network.save_pretrained(folder)
        tiny_tokenizer(starts, encoder, mask).save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture(scope="session")
def tiny_encoder_folder(tmp_path_factory, tiny_folder):
    """A sentence encoder as Hugging Face stores one. It reads 40 tokens, and has two prompts."""
    folder = tmp_path_factory.mktemp("encoder")
    shutil.copytree(tiny_folder("bert", encoder=True), folder, dirs_exist_ok=True)
    stages = {"Transformer": "", "Pooling": "1_Pooling"}
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    files = {
        "modules.json": [
            {"name": kind, "path": path, "type": f"sentence_transformers.models.{kind}"}
            for kind, path in stages.items()
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 32},
        "sentence_bert_config.json": {"max_seq_length": 40},
        "config_sentence_transformers.json": {"prompts": {"query": "Q", "document": "D"}},
        "tokenizer_config.json": settings | {"pad_token": "<s>"},
    }
    (folder / "1_Pooling").mkdir()
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return str(folder)


@pytest.fixture(scope="session")
def tiny_chat_folder(tmp_path_factory, tiny_folder, tiny_tokenizer):
    """A tiny Llama with SmolLM2's special tokens."""
    folder = tmp_path_factory.mktemp("chat")
    shutil.copytree(tiny_folder("llama", max_position_embeddings=2048), folder, dirs_exist_ok=True)
    tokenizer = tiny_tokenizer()
    tokenizer.add_tokens([START, END, END_OF_TEXT], special_tokens=True)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return functools.cache(lambda *kind, **changes: load_model(tiny_folder(*kind, **changes)))


@pytest.fixture(params=["gpt2", "llama", "qwen3_5_text"])
def model(request, tiny):
    """A model with a position table, a rotary one, and a hybrid."""
    return tiny(request.param)


@pytest.fixture(params=["bert", "distilbert"])
def encoder(request, tiny):
    return tiny(request.param, encoder=True)


@pytest.fixture(scope="session")
def gpt2():
    try:
        download(DEFAULT_MODEL)
    except UnavailableError as error:
        pytest.skip(str(error))
    return load_model(DEFAULT_MODEL)


@pytest.fixture
def hub(tiny_folder, tmp_path, monkeypatch):
    with mock_hub(tiny_folder("gpt2"), tmp_path / "cache", monkeypatch) as server:
        yield server


class Plain:
    """A second copy of a model, used as transformers' own documentation would."""

    def __init__(self, folder, encoder):
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.network = auto_model(encoder).from_pretrained(folder, attn_implementation="eager")
        self.network.requires_grad_(False)

    def ids(self, text):
        return self.tokenizer.encode(text)

    def run(self, text, **options):
        return self.network(torch.tensor([self.ids(text)]), **options)

    def contrast(self, text, candidates, **options):
        log_probabilities = self.run(text, **options).logits[0, -1].log_softmax(-1)
        x, y = (self.ids(f" {candidate}")[0] for candidate in candidates)
        return float(log_probabilities[x] - log_probabilities[y])


@pytest.fixture(scope="session")
def plain():
    return functools.cache(lambda model: Plain(model.name, model.looks_ahead))
