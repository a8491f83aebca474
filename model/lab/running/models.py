"""Loading pretrained models, and sharing them safely between experiments."""

from __future__ import annotations

import gc
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from ...errors import InputError, UnavailableError, blaming
from ..files.catalogue import ONLY_SENTENCES, is_encoder
from ..files.model_files import complete_folder, is_sentence_model, read_config
from ..steps import NO_ROOM, Result, Steps
from .encoders import SentenceEncoder, load_encoder
from .late_imports import torch, transformers
from .loading import LOCAL, failing_to_load

# Multiplications in one slice of a long experiment: under a second on two laptop cores.
SLICE_WORK = 3.5e10
SMALLEST_SLICE, LARGEST_SLICE = 16, 512
ASSUMED_CONTEXT = 2048  # for a config that states none
# Some tokenizers treat the start of a text specially, so words are read after this one.
ANCHOR = "a"
WITHOUT_MATRIX = {"linear_attention", "conv", "mamba", "moe", "mlp"}

Row = TypeVar("Row")


class LabModel:
    """A language model and its tokenizer. Use the network only inside `running()`."""

    def __init__(self, name: str, network: Any, tokenizer: Any, looks_ahead: bool = False) -> None:
        self.name = name
        self.looks_ahead = looks_ahead
        """Whether it is an encoder, which fills in blanks, and no next-word model."""
        self.network = network.eval().requires_grad_(False)
        self.network.set_attn_implementation("eager")  # the only one that returns its weights
        self.tokenizer = tokenizer
        self.anchor: list[int] = tokenizer.encode(ANCHOR, add_special_tokens=False)
        self.config = config = network.config.get_text_config()
        self.context: int = getattr(config, "max_position_embeddings", None) or ASSUMED_CONTEXT
        self.layer_types: list[str] = list(
            getattr(config, "layer_types", None) or ["full_attention"] * config.num_hidden_layers
        )
        # The fused kernel is faster on long prompts, but would silently skip a cap on the scores.
        fusable = network._supports_sdpa and not getattr(config, "attn_logit_softcapping", None)
        self.fastest_attention = "sdpa" if fusable else "eager"
        self.lock = threading.RLock()
        self.parameters: int = network.num_parameters()
        self._block_parameters: int = network.num_parameters(exclude_embeddings=True)

    @contextmanager
    def running(self, attention: str = "eager") -> Iterator[Any]:
        """The network, for this thread alone and without gradients. Never yield inside this."""
        with self.lock, torch.inference_mode():
            try:
                if attention != "eager":
                    self.network.set_attn_implementation(attention)
                yield self.network
            finally:
                if attention != "eager":
                    self.network.set_attn_implementation("eager")

    def tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self.network.device)

    def slice_tokens(self, already_read: int = 0) -> int:
        """How many tokens make a slice of work. From sizes, not a clock, so results repeat."""
        looking_back = 2 * already_read * self.config.hidden_size * len(self.layer_types)
        tokens = int(SLICE_WORK / (self._block_parameters + looking_back))
        return max(SMALLEST_SLICE, min(tokens, LARGEST_SLICE))

    def slices(self, rows: Sequence[Row], tokens_each: int) -> list[Sequence[Row]]:
        """The rows, in batches of about one slice of work."""
        size = max(1, self.slice_tokens() // tokens_each)
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    @blaming("model")
    def matrices(self, output: Any) -> dict[int, torch.Tensor]:
        """A pass's attention weights by real layer number, each (batch, head, query, key)."""
        found = [m for m in getattr(output, "attentions", None) or () if m is not None]
        layers = [i for i, kind in enumerate(self.layer_types) if kind not in WITHOUT_MATRIX]
        if not found or len(found) != len(layers):
            raise InputError(
                f"{self.name} does not return one attention matrix for each attention layer, "
                "which this experiment needs."
            )
        return dict(zip(layers, found, strict=True))


@blaming("model")
def load_model(name: str, device: str = "cpu") -> LabModel:
    """Load a downloaded model or a folder: safetensors only, no remote code, no network."""
    folder = complete_folder(name)
    if is_sentence_model(name):
        raise InputError(f"{name} {ONLY_SENTENCES}")
    with failing_to_load(name, device):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **LOCAL)
        encoder = is_encoder(read_config(name))
        kind = transformers.AutoModelForMaskedLM if encoder else transformers.AutoModelForCausalLM
        loaded: Any = kind.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,  # half precision would drown the small differences measured here
            attn_implementation="eager",
            output_loading_info=True,
            **LOCAL,
        )
        network, report = loaded
        if getattr(network.config, "activation_function", None) == "gelu_new":
            _fuse_gelu(network)
        model = LabModel(name, network.to(device), tokenizer, encoder)
        peeks = not encoder and _looks_ahead(model)
    if report["missing_keys"]:  # transformers fills these at random, and only warns
        raise UnavailableError(f"The weights of {name} lack {min(report['missing_keys'])}.")
    if peeks:
        raise InputError(f"{name} is not a causal language model: its tokens see later ones.")
    if encoder and tokenizer.mask_token is None:
        raise InputError(f"{name} fills in blanks, but its tokenizer has no token for one.")
    return model


def _fuse_gelu(network: torch.nn.Module) -> None:
    """GPT-2 spells its activation out in eight operations. PyTorch has the same formula as one."""
    for path, module in list(network.named_modules()):
        if type(module).__name__ == "NewGELUActivation":
            network.set_submodule(path, torch.nn.GELU(approximate="tanh"))


def _looks_ahead(model: LabModel) -> bool:
    with model.running() as network:
        first = network(model.tensor([[5, 6], [5, 7]]), use_cache=False).logits[:, 0]
        return bool((first[0] - first[1]).abs().max() > 1e-4 * first.abs().max())


def load_any(name: str, device: str = "cpu") -> LabModel | SentenceEncoder:
    return (load_encoder if is_sentence_model(name) else load_model)(name, device)


class LoadedModels:
    """Loads models on first use, and keeps the most recently used few in memory."""

    def __init__(self, limit: int = 2, device: str = "cpu") -> None:
        self.limit = limit
        self.device = device
        self._models: OrderedDict[str, LabModel | SentenceEncoder] = OrderedDict()
        self._users: Counter[str] = Counter()
        self._lock = threading.Lock()

    def steps(
        self, name: str, experiment: Callable[[Any], Steps[Result]], is_urgent: bool = False
    ) -> Steps[Result]:
        """The experiment, once its model fits beside those that other experiments still use.

        An urgent one may go one model over the limit.
        """
        while name not in self._models and len(+self._users) >= self.limit + is_urgent:
            yield NO_ROOM
        self._users[name] += 1
        try:
            yield from experiment(self.get(name))
        finally:
            self._users[name] -= 1

    def get(self, name: str) -> LabModel | SentenceEncoder:
        with self._lock:
            if name not in self._models:
                complete_folder(name)  # a missing model must not push a loaded one out
                for idle in [loaded for loaded in self._models if not self._users[loaded]]:
                    if len(self._models) >= self.limit:
                        del self._models[idle]
                        gc.collect()  # networks hold reference cycles: free it before the next
                self._models[name] = load_any(name, self.device)
            self._models.move_to_end(name)
            return self._models[name]

    def names(self) -> list[str]:
        """The models in memory, the least recently used first."""
        with self._lock:
            return list(self._models)
