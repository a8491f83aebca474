"""Knock-out: the attention that a token is paid, beside what hiding it changes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...errors import InputError, blaming
from ...questions import Argument, Values, typed
from ...results.findings import most_attended_and_decisive, quoted, visible
from ...results.hiding import HIDDEN
from ...results.ranks import chance_agreement, rank_agreement
from ..examples import CLASSIC_PAIRS, DEFAULT_PAIR, prompts_of
from ..guesses import Candidate, MaskCheck, ScoredPrediction
from ..questions import SMALL_MODELS, LabQuestion
from ..running.late_imports import torch
from ..running.masking import check_mask, run_variants
from ..running.models import LabModel
from ..running.packing import can_pack
from ..running.tokens import Encoded, encode_candidates, encode_prompt, next_tokens
from ..steps import Steps, in_steps


@dataclass(frozen=True)
class KnockoutResult:
    model: str
    tokens: list[str]
    candidates: list[Candidate]
    contrast: float
    attention_mean: list[float]  # these three: one for each token but the last
    attention_max: list[float]
    effect: list[float]
    rho: float | None  # of attention_mean and the effect's size; None under three values
    rho_max: float | None
    rho_chance: float | None  # unrelated rankings stay within ± this, about 19 times in 20
    mask_check: MaskCheck
    attention_layers: list[int]  # the layers that have a matrix
    packed: bool
    own_attention: float  # the last token's mean to itself; with attention_mean it sums to 1


@dataclass(frozen=True)
class HidingResult:
    model: str
    tokens: list[str]
    hidden: list[int]
    before: ScoredPrediction
    after: ScoredPrediction
    mask_check: MaskCheck


@in_steps
def run_knockout(model: LabModel, prompt: str, candidates: Sequence[str]) -> Steps[KnockoutResult]:
    """For each token but the last: the attention paid to it, and the effect of hiding it."""
    text, answers = _encode(model, prompt), encode_candidates(model, candidates)
    earlier = range(len(text.ids) - 1)
    # The two runs of the mask check go first, so that a model that fails it is refused early.
    variants = [set(), set(earlier), *({position} for position in earlier)]
    logits: list[torch.Tensor] = []
    attention: dict[int, torch.Tensor] = {}
    mask_check = None
    for batch in run_variants(model, text.ids, variants):
        logits.extend(batch.logits)
        attention |= batch.attention
        if mask_check is None and len(logits) >= 2:
            mask_check = check_mask(model, text.ids, intact=logits[0], all_hidden=logits[1])
        yield None
    assert mask_check is not None

    contrast = answers.contrast(logits[0])
    effect = [answers.contrast(row) - contrast for row in logits[2:]]
    paid = torch.cat(list(attention.values()))  # (layer and head, key)
    *mean, own_attention = paid.mean(0).tolist()
    largest = paid.amax(0)[:-1].tolist()
    rho = rank_agreement(mean, effect)
    yield KnockoutResult(
        model=model.name,
        tokens=text.tokens,
        candidates=answers.shown(),
        contrast=contrast,
        attention_mean=mean,
        attention_max=largest,
        effect=effect,
        rho=rho,
        rho_max=rank_agreement(largest, effect),
        rho_chance=None if rho is None else chance_agreement(len(effect)),
        mask_check=mask_check,
        attention_layers=list(attention),
        packed=can_pack(model, len(text.ids)),
        own_attention=own_attention,
    )


def hide_tokens(
    model: LabModel, prompt: str, candidates: Sequence[str], hidden: Iterable[int]
) -> HidingResult:
    """The prediction before and after several tokens are hidden at once."""
    text, answers = _encode(model, prompt), encode_candidates(model, candidates)
    chosen, earlier = set(hidden), set(range(len(text.ids) - 1))
    with blaming("hidden"):
        if not chosen <= earlier:
            raise InputError(
                f"Only the tokens at positions 0 to {max(earlier)} can be hidden. "
                "The last token makes the prediction."
            )
    batches = run_variants(model, text.ids, [set(), earlier, chosen])
    intact, all_hidden, changed = torch.cat([batch.logits for batch in batches])
    return HidingResult(
        model=model.name,
        tokens=text.tokens,
        hidden=sorted(chosen),
        before=ScoredPrediction(answers.contrast(intact), next_tokens(model, intact)),
        after=ScoredPrediction(answers.contrast(changed), next_tokens(model, changed)),
        mask_check=check_mask(model, text.ids, intact, all_hidden),
    )


@blaming("prompt")
def _encode(model: LabModel, prompt: str) -> Encoded:
    text = encode_prompt(model, prompt)
    if len(text.ids) < 2:
        raise InputError("Type at least two tokens, so that there is an earlier one to hide.")
    return text


def token_named(tokens: Sequence[str], at: int) -> str:
    """Says which one is meant, if the text has it more than once."""
    same = [place for place, token in enumerate(tokens) if visible(token) == visible(tokens[at])]
    which = {same[0]: "the first ", same[-1]: "the last "}.get(at, "a later ") if same[1:] else ""
    return which + quoted(tokens[at])


def knockout_finding(result: KnockoutResult) -> str:
    attended, decisive = most_attended_and_decisive(result.attention_mean, result.effect)
    looks = f"model looks most at {token_named(result.tokens, attended)}"
    is_own_most = result.own_attention > result.attention_mean[attended]
    looks = f"Apart from the last word, the {looks}" if is_own_most else f"The {looks}"
    if attended == decisive:
        return f"{looks}, and its answer also depends most on that."
    return f"{looks}, but its answer depends most on {token_named(result.tokens, decisive)}."


def prompt_and_candidates(example: Values) -> tuple[Argument, Argument]:
    """The inputs of a question about which of two words comes next. It opens on this example."""
    prompt = typed("prompt", example["prompt"])
    both = tuple(typed(name, example[name], "A candidate.") for name in ("first", "second"))
    return (
        # A browser sends a line break as two characters, which a model would read as two tokens.
        Argument("prompt", (prompt,), lambda text: text.replace("\r\n", "\n")),
        Argument("candidates", both, lambda *words: [*map(str.strip, words)], tuple[str, str]),
    )


_EXAMPLES = {
    pair.name: {
        "prompt": prompts_of(pair)[0],
        "first": pair.candidates[0],
        "second": pair.candidates[1],
    }
    for pair in CLASSIC_PAIRS
}
_HIDDEN = replace(HIDDEN, stale_after=("model", "prompt"))
KNOCKOUT = LabQuestion(
    "knockout",
    run_knockout,
    prompt_and_candidates(_EXAMPLES[DEFAULT_PAIR.name]),
    text="prompt",
    finding=knockout_finding,
    examples=_EXAMPLES,
    stored_for=SMALL_MODELS,
)
HIDE = LabQuestion(
    "hide",
    hide_tokens,
    (*KNOCKOUT.inputs, Argument("hidden", (_HIDDEN,), lambda places: sorted(set(places)))),
    text="prompt",
    examples=_EXAMPLES,
    stored_for=SMALL_MODELS,
    methods=("GET",),
)
