"""The inputs and examples that the pretrained models' questions share with the one-head model's."""

from typing import Any

from ...questions import Argument, Parameter, typed
from ..examples import HEADS_TEXTS, WHOLE_MODEL_PROMPTS
from ..questions import BOTH_FAMILIES
from .recording import TOKEN_LIMIT
from .stages import Stage

EXAMPLES = {
    title: {"prompt": prompt}
    for title, prompt in zip(("Mary", "Eiffel Tower", "keys"), WHOLE_MODEL_PROMPTS, strict=True)
}

PROMPT = typed("prompt", HEADS_TEXTS[2])
_POSITION = "The token to follow, counted from 0. By default, the last."
POSITION: Parameter[int | None] = Parameter(
    "position", int, None, _POSITION, stale_after=("model", "prompt")
)
LAYER = Parameter("layer", int, 0, "The block to open.", stale_after=("model",))
HEAD = Parameter("head", int, 0, "The head to open in it.", stale_after=("model",))
STAGE: Parameter[Stage | None] = Parameter("stage", Stage, None, "What the finding is about.")
PART = Parameter(
    "part",
    str,
    "",
    "Such as `attention-9` or `feed-forward-0`. By default, the one that adds most.",
    stale_after=("model",),
)


def _candidates(prompt: str, first: str, second: str) -> list[str]:
    """An example brings its own two words, until another is typed."""
    typed = [first.strip(), second.strip()]
    return typed if any(typed) else list(WHOLE_MODEL_PROMPTS.get(prompt, typed))


_WORDS = tuple(
    typed(name, "", "A candidate. By default, one of the two best guesses.", "prompt")
    for name in ("first", "second")
)
CANDIDATES = Argument("candidates", (PROMPT, *_WORDS), _candidates, tuple[str, str])
TYPED_CANDIDATES = Argument("candidates", _WORDS)
"""For the one-head model, which may not know an example's words."""

WHOLE_MODEL: dict[str, Any] = {
    "needs": "plain blocks",
    "text": "prompt",
    "token_limit": TOKEN_LIMIT,
    "stored_for": BOTH_FAMILIES,
}
"""What every question about a whole pretrained model declares."""
