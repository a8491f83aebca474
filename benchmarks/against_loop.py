"""An experiment on GPT-2, timed beside a loop of plain transformers calls that does the same."""

from collections.abc import Callable, Sequence
from functools import partial

from transformers import AutoModelForCausalLM

from wordlens.model.lab.files.catalogue import DEFAULT_MODEL
from wordlens.model.lab.files.downloads import download
from wordlens.model.lab.running.models import LabModel, load_model
from wordlens.model.lab.running.tokens import encode, encode_candidates

from .tools import Row, in_turns


def against_loop(
    what: str,
    effects: Callable[[LabModel, str, Sequence[str]], list[float]],
    plain_loop: Callable[..., list[float]],
    prompt: str,
    candidates: Sequence[str],
    *,
    prompt_name: str,
    rounds: int,
) -> list[Row]:
    """The loop gets the network, the prompt's ids, each candidate's id and a pass's options."""
    model = load_model(DEFAULT_MODEL)
    plain = AutoModelForCausalLM.from_pretrained(
        download(DEFAULT_MODEL), attn_implementation="eager"
    )
    answers = encode_candidates(model, candidates)
    task = (plain, encode(model, prompt).ids, answers.first.ids[0], answers.second.ids[0])
    ways = {
        "ours": partial(effects, model, prompt, candidates),
        "plain": partial(plain_loop, *task),
        "trimmed": partial(plain_loop, *task, logits_to_keep=1),
    }
    found = {name: way() for name, way in ways.items()}
    median = in_turns(ways, rounds)
    error = max(abs(a - b) for a, b in zip(found["ours"], found["plain"], strict=True))
    return [
        (f"{what}, speed-up over a plain loop", median["plain"] / median["ours"], "at least 5"),
        (
            f"{what}, speed-up over a loop that scores only the last position",
            median["trimmed"] / median["ours"],
            "",
        ),
        (f"{what}, seconds for the {prompt_name} prompt", median["ours"], ""),
        (f"{what}, largest difference from the loop in nats", error, "at most 0.001"),
    ]
