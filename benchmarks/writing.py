"""Writing with GPT-2, against transformers' `generate` on the same weights."""

from functools import partial

import torch
from transformers import AutoModelForCausalLM

from wordlens.model.lab.api import write_tokens
from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.running.models import load_model
from wordlens.model.lab.running.tokens import encode
from wordlens.model.network.sampling import MOST_DRAWS, USUAL_TEMPERATURE
from wordlens.model.text.user_input import EXAMPLE_STARTS

from .tools import Row, in_turns

ROUNDS = 5
LENGTHS = (24, MOST_DRAWS)  # the two that the Write page asks for


def measure() -> list[Row]:
    plain = AutoModelForCausalLM.from_pretrained(download(DEFAULT_MODEL))
    model, prompt = load_model(DEFAULT_MODEL), EXAMPLE_STARTS[0]
    ids = torch.tensor([encode(model, prompt).ids])
    rows = []
    for length in LENGTHS:
        ours = partial(write_tokens, model, prompt, length)
        count = len(ours().tokens)  # fewer than asked for, if it ends its text
        generate = partial(
            plain.generate,
            ids,
            attention_mask=torch.ones_like(ids),
            min_new_tokens=count,
            max_new_tokens=count,
            pad_token_id=plain.config.eos_token_id,
        )
        sampling = partial(generate, do_sample=True, temperature=USUAL_TEMPERATURE, top_k=0)
        median = in_turns({"ours": ours, "sampling": sampling, "greedy": generate}, ROUNDS)
        what = f"Writing {count} tokens"
        rows += [
            (f"{what}, speed-up over generate", median["sampling"] / median["ours"], "at least 1"),
            (f"{what}, speed-up over greedy generate", median["greedy"] / median["ours"], ""),
            (f"{what}, tokens a second", count / median["ours"], ""),
        ]
    return rows
