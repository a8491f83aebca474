"""The logit lens: what the model would say if it stopped after each layer.

Each list of layers starts with the embeddings.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import blaming
from ...questions import Argument, Parameter, Values, typed
from ...results.findings import quoted
from ..examples import HEADS_TEXTS, WHOLE_MODEL_PROMPTS
from ..files.catalogue import DEFAULT_ENCODER, DEFAULT_MODEL
from ..guesses import Candidate, Guess
from ..limits import check_candidate
from ..questions import BOTH_FAMILIES, Call, LabQuestion
from ..running.hooks import blocks_of, with_states
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.tokens import encode_candidate, encode_text, guesses, guessing_position, token_text
from ..steps import Steps, in_steps
from ..tokenizing.spelling import with_blank
from .fill import FILL_TEXTS
from .order import can_shuffle, shuffles_of

LAYERS_PROMPTS = (
    HEADS_TEXTS[2],
    "The Eiffel Tower is in the city of",
    HEADS_TEXTS[1],
    "Monday, Tuesday, Wednesday,",
)
_TITLES = ("Mary", "Eiffel Tower", "red fox", "Monday")
GUESSES = 5


@dataclass(frozen=True)
class LayerGuesses:
    top: list[Guess]


@dataclass(frozen=True)
class FollowedToken:
    """A token's place among the guesses after each layer. Rank 1 is the best guess."""

    id: int
    text: str
    ranks: list[int]
    probabilities: list[float]
    shuffled_ranks: list[int] | None  # the control: the median over shuffles, if the prompt has any


@dataclass(frozen=True)
class LayersResult:
    model: str
    tokens: list[str]
    position: int  # where the guess is made
    vocabulary: int
    layers: list[LayerGuesses]
    followed: list[FollowedToken]
    """The word asked for, or else the final guess. Then other guesses, and the prompt's tokens."""
    word: Candidate | None  # only its first token is followed
    shuffles: int

    def following(self, word: str) -> FollowedToken | None:
        """A word in running text has a space before it."""
        if self.word or not word:
            return self.followed[0]
        return next((token for token in self.followed if token.text == f" {word}"), None)

    def choose(self, word: str, token: int | None) -> FollowedToken:
        """The followed token with that id, or else that word, or else the first."""
        by_id = next((followed for followed in self.followed if followed.id == token), None)
        return by_id or self.following(word) or self.followed[0]


@in_steps
def run_layers(model: LabModel, prompt: str, word: str = "") -> Steps[LayersResult]:
    """The best guesses after each layer, the embeddings first, and the ranks of many tokens.

    It follows `word`, beside the prompt shuffled. An encoder guesses at the prompt's blank, and is
    given one at the end if there is none.
    """
    with blaming("prompt"):
        if model.looks_ahead:
            prompt = with_blank(prompt, model.tokenizer.mask_token)
        text = encode_text(model, prompt)
        position = guessing_position(model, text)
    with blaming("word"):
        asked = encode_candidate(model, word) if word.strip() else None
    movable = [place for place in text.typed if place != position]
    shuffles = shuffles_of(text.ids, movable) if can_shuffle(text.ids, movable) else []

    (logits,) = _logits_by_layer(model, [text.ids], position)
    layers = [LayerGuesses(guesses(model, row, GUESSES)) for row in logits]
    guessed = [guess.id for layer in reversed(layers) for guess in layer.top]
    typed = [text.ids[place] for place in text.typed]
    followed = list(dict.fromkeys([*(asked.ids[:1] if asked else ()), *guessed, *typed]))

    shuffled: list[torch.Tensor] = []
    for batch in model.slices(
        [[text.ids[at] for at in shuffle] for shuffle in shuffles], len(text.ids)
    ):
        yield None
        shuffled += (
            _ranks(by_layer, followed) for by_layer in _logits_by_layer(model, batch, position)
        )
    medians = torch.stack(shuffled).median(0).values.tolist() if shuffled else None
    ranks, probabilities = _ranks(logits, followed), logits.softmax(-1)[:, followed].T
    yield LayersResult(
        model=model.name,
        tokens=text.tokens,
        position=position,
        vocabulary=logits.shape[-1],
        layers=layers,
        followed=[
            FollowedToken(
                token,
                token_text(model, token),
                ranks[at].tolist(),
                probabilities[at].tolist(),
                medians[at] if medians else None,
            )
            for at, token in enumerate(followed)
        ],
        word=Candidate(asked.text, asked.tokens) if asked else None,
        shuffles=len(shuffles),
    )


def _logits_by_layer(model: LabModel, rows: Sequence[list[int]], position: int) -> torch.Tensor:
    """(row, layer, vocabulary)

    Families of models end in different ways, so each state is sent through the model's own
    ending: it stands in for the last block's output, in a pass over one token.
    """
    with model.running() as network:
        output = network(model.tensor(rows), output_hidden_states=True, use_cache=False)
        # The last entry has been through the final norm already. Its logits are the model's own.
        states = torch.stack([layer[:, position] for layer in output.hidden_states[:-1]], dim=1)
        stand_ins = states.flatten(0, 1)[:, None]  # (row and layer, 1, width)
        with blocks_of(model)[-1].register_forward_hook(
            lambda _, __, own: with_states(own, stand_ins)
        ):
            early = network(model.tensor([rows[0][:1]] * len(stand_ins)), use_cache=False).logits
    return torch.cat([early.view(*states.shape[:2], -1), output.logits[:, position, None]], dim=1)


def _ranks(logits: torch.Tensor, tokens: list[int]) -> torch.Tensor:
    """(token, layer), from (layer, vocabulary)."""
    at_most = torch.searchsorted(logits.sort().values, logits[:, tokens], right=True)
    ranks: torch.Tensor = logits.shape[-1] - at_most.T + 1
    return ranks


def after(layers: int) -> str:
    """Names the last of that many layers. Every page numbers them from 0."""
    return f"after layer {layers - 1}" if layers else "before the first layer"


def layers_until_it_leads(token: FollowedToken) -> int:
    return max((at + 1 for at, rank in enumerate(token.ranks) if rank > 1), default=0)


def layers_finding(result: LayersResult, word: str = "", token: int | None = None) -> str:
    followed = result.choose(word, token)
    ranks, word = followed.ranks, quoted(followed.text)
    if ranks[-1] > 1:
        winner = quoted(result.layers[-1].top[0].text)
        leads = f" is the best guess {after(ranks.index(1))}, but" if 1 in ranks else ""
        return f"{word}{leads} ends up as guess number {ranks[-1]:,}. The model says {winner}."
    if since := layers_until_it_leads(followed):
        how = "The answer forms step by step. " if since > 1 else ""
        return f"{how}The model tries other guesses, and settles on {word} {after(since)}."
    return f"{word} is the model's best guess from the start, and no layer changes its mind."


def _without_the_word(call: Call[LayersResult]) -> Call[LayersResult]:
    """A stored example follows many words already, and then needs no model."""
    plain = call.but(word="")
    return plain if plain.stored and plain.stored.following(call.arguments["word"]) else call


def _stored(model: str) -> list[Values]:
    """The Transformer page links here with its examples."""
    own = {DEFAULT_MODEL: LAYERS_PROMPTS, DEFAULT_ENCODER: LAYERS_PROMPTS + FILL_TEXTS}
    linked = WHOLE_MODEL_PROMPTS if model in BOTH_FAMILIES else ()
    return [{"prompt": prompt} for prompt in dict.fromkeys([*own.get(model, ()), *linked])]


_TOKEN = "Or else the id of a token in `followed`."
LAYERS = LabQuestion(
    "layers",
    run_layers,
    (
        typed("prompt", LAYERS_PROMPTS[0]),
        Argument(
            "word", (typed("word", "", "To follow. By default, the final guess."),), str.strip
        ),
        Parameter("token", int, None, _TOKEN, stale_after=("model", "prompt", "word")),
    ),
    needs=None,
    text="prompt",
    check=blaming("word")(check_candidate),
    finding=layers_finding,
    examples={title: {"prompt": text} for title, text in zip(_TITLES, LAYERS_PROMPTS, strict=True)},
    stored_for=(*BOTH_FAMILIES, DEFAULT_ENCODER),
    stored=_stored,
    or_stored=_without_the_word,
)
