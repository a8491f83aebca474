"""Two prompts that differ in one deciding word: does the model's answer follow that word?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import InputError, blaming
from ...questions import Argument, Parameter
from ..differences import PositionDifference, differences
from ..examples import OFFERED_PAIRS, PAIRS, Pair, deciding_words, longer_part, prompts_of
from ..files.catalogue import BUILT_IN_MODELS
from ..guesses import Candidate
from ..limits import TOKEN_LIMIT
from ..pair_form import PAIR_FIELDS, PairForm
from ..questions import SMALL_MODELS, LabQuestion
from ..running.late_imports import torch
from ..running.long_prompts import Reader
from ..running.models import LabModel
from ..running.tokens import Candidates, Encoded, encode_candidates, encode_prompt, shared_length
from ..steps import Steps, in_steps

LONGEST_PROMPT = 8192
SMALL_CHATBOTS = {model.name for model in BUILT_IN_MODELS if model.name.endswith("-Instruct")}
_TITLES = {"councilmen": "protest"}


@dataclass(frozen=True)
class PairScore:
    contrasts: list[float]  # log p(first candidate) − log p(second), for each prompt
    swing: float
    right: bool  # the first candidate wins after the first prompt, the second after the second

    @property
    def halves_right(self) -> tuple[bool, bool]:
        return self.contrasts[0] > 0, self.contrasts[1] < 0


@dataclass(frozen=True)
class PairResult:
    model: str
    pair: Pair
    deciding_words: list[str]
    prompts: list[str]
    tokens: list[list[str]]
    candidates: list[Candidate]
    first_token: PairScore | None
    refusal: str | None  # why `first_token` is None
    whole: PairScore
    deciding_position: int  # the first position at which the prompts' tokens differ
    differences: list[PositionDifference]

    @property
    def deciding_place(self) -> int | None:
        """The first of the `differences` at which the prompts read differently."""
        return next(
            (at for at, difference in enumerate(self.differences) if len({*difference.texts}) > 1),
            None,
        )


@dataclass(frozen=True)
class ScoreboardRow:
    pair: Pair
    first_token: PairScore | None
    whole: PairScore


@dataclass(frozen=True)
class Scoreboard:
    model: str
    rows: list[ScoreboardRow]
    planned: int
    scored: int  # rows so far with a first-token score, which `right` and `right_way` count
    right: int
    right_way: int  # swings above 0
    whole_right: int
    chance: float = 0.25  # two coin flips
    right_way_chance: float = 0.5


def pair_score(contrasts: Sequence[float]) -> PairScore:
    first, second = contrasts
    return PairScore([first, second], swing=first - second, right=first > 0 > second)


@in_steps
def compare_prompts(
    model: LabModel, prompts: Sequence[str], candidates: Sequence[str]
) -> Steps[PairScore]:
    """First-token contrasts, in nats, for any two prompts."""
    with blaming("prompt"):
        if len(prompts) != 2:
            raise InputError("Give exactly two prompts.")
        first, second = (encode_prompt(model, prompt, LONGEST_PROMPT).ids for prompt in prompts)
    answers = encode_candidates(model, candidates)
    reader, shared = Reader(model), min(shared_length(first, second), len(second) - 1)
    contrasts = []
    for ids in (first, second):
        logits = yield from reader.predict(ids, keep=shared)
        contrasts.append(answers.contrast(logits))
    yield pair_score(contrasts)


def run_pair(model: LabModel, pair: Pair) -> PairResult:
    """A pair's first-token and whole-candidate scores, and where its prompts begin to differ."""
    prompts, answers = _encode(model, pair)
    first_token, whole, output = _score(model, prompts, answers, look_inside=True)
    return PairResult(
        model=model.name,
        pair=pair,
        deciding_words=deciding_words(pair),
        prompts=[prompt.text for prompt in prompts],
        tokens=[prompt.tokens for prompt in prompts],
        candidates=answers.shown(),
        first_token=first_token,
        refusal=answers.refusal(),
        whole=whole,
        deciding_position=shared_length(prompts[0].ids, prompts[1].ids),
        differences=differences(output, *prompts),
    )


def scoreboard_steps(model: LabModel, pairs: Sequence[Pair] = PAIRS) -> Steps[Scoreboard]:
    """A model's scores on all the built-in pairs.

    Each result that it yields is one pair longer.
    """
    rows: list[ScoreboardRow] = []
    for pair in pairs:
        first_token, whole, _ = _score(model, *_encode(model, pair), look_inside=False)
        rows = [*rows, ScoreboardRow(pair, first_token, whole)]
        scores = [row.first_token for row in rows if row.first_token]
        yield Scoreboard(
            model=model.name,
            rows=rows,
            planned=len(pairs),
            scored=len(scores),
            right=sum(score.right for score in scores),
            right_way=sum(score.swing > 0 for score in scores),
            whole_right=sum(row.whole.right for row in rows),
        )


def _encode(model: LabModel, pair: Pair) -> tuple[list[Encoded], Candidates]:
    texts = prompts_of(pair)
    answers = encode_candidates(model, pair.candidates, by_first_token=False)
    room = model.context - max(len(answers.first.ids), len(answers.second.ids)) + 1
    with blaming(longer_part(pair)):
        return [encode_prompt(model, text, min(TOKEN_LIMIT, room)) for text in texts], answers


def _score(
    model: LabModel, prompts: list[Encoded], answers: Candidates, *, look_inside: bool
) -> tuple[PairScore | None, PairScore, Any]:
    """First-token and whole-candidate scores, from one batch that starts with the first prompt
    and ends with the second."""
    words = (answers.first.ids, answers.second.ids)
    # A candidate's last token is only predicted, never read: one-token candidates share a row.
    endings = [word[:-1] for word in words]
    if shared_length(*endings) == min(map(len, endings)):
        endings = [max(endings, key=len)]
    rows = [prompt.ids + ending for prompt in prompts for ending in endings]
    width = max(map(len, rows))
    wanted = width - min(len(prompt.ids) for prompt in prompts) + 1
    batch = model.tensor([row + row[-1:] * (width - len(row)) for row in rows])
    with model.running() as network:
        output = network(
            batch,
            attention_mask=torch.ones_like(batch),  # the padding comes last, so nothing sees it
            logits_to_keep=wanted,
            use_cache=False,
            output_attentions=look_inside,
            output_hidden_states=look_inside,
        )
    log_probabilities = output.logits.log_softmax(-1)

    first_token, whole = [], []
    for number, prompt in enumerate(prompts):
        start = len(prompt.ids) - 1 - width  # counted from the end, as only the end was kept
        own = log_probabilities[number * len(endings) : (number + 1) * len(endings), start:]
        x, y = (
            sum(float(row[place, token]) for place, token in enumerate(word))
            for row, word in zip((own[0], own[-1]), words, strict=True)
        )
        first_token.append(answers.contrast(own[0, 0]))
        whole.append(x - y)
    return None if answers.refusal() else pair_score(first_token), pair_score(whole), output


def pair_verdict(score: PairScore, candidates: Sequence[str]) -> str:
    first, second = (candidates[contrast <= 0] for contrast in score.contrasts)
    if score.right:
        return "gets both right"
    return f"says “{first}” both times" if first == second else "gets both wrong"


def pairs_finding(results: Sequence[PairResult], titles: Mapping[str, str]) -> str:
    first, second = results[0].deciding_words
    said: list[str] = []
    earlier = None
    for model, result in {result.model: result for result in results}.items():
        candidates = [candidate.text for candidate in result.candidates]
        verdict = pair_verdict(result.first_token or result.whole, candidates)
        title = f"{titles[model]} (a small chatbot)" if model in SMALL_CHATBOTS else titles[model]
        said.append(f"so does {title}" if verdict == earlier else f"{title} {verdict}")
        earlier = verdict
    return (
        f"Changing “{first}” to “{second}” should change the answer. {', and '.join(said)}."
        + other_choices_note(results[0].pair)
    )


def other_choices_note(pair: Pair) -> str:
    (first, second), *others = pair.choices
    changes = " and ".join(f"from “{before}” to “{after}”" for before, after in others)
    return changes and (
        f" The question changes too, {changes}, so this does not show what “{first}” and "
        f"“{second}” do by themselves."
    )


PAIR = LabQuestion(
    "pair",
    run_pair,
    (Argument("pair", PAIR_FIELDS, lambda *values: PairForm.filled_in(*values).pair()),),
    finding=lambda result, titles: pairs_finding([result], titles),
    examples={_TITLES.get(pair.name, pair.name): {"pair": pair.name} for pair in OFFERED_PAIRS},
    stored_for=SMALL_MODELS,
    stored=lambda model: [{"pair": pair.name} for pair in PAIRS],
    methods=("GET",),
)
SCOREBOARD: LabQuestion[Scoreboard] = LabQuestion(
    "scoreboard", scoreboard_steps, stored_for=SMALL_MODELS, methods=("GET",)
)
PROMPTS = LabQuestion(
    "pair",
    compare_prompts,
    tuple(Parameter(name, tuple[str, str], ()) for name in ("prompts", "candidates")),
    stored_for=(),
    methods=("POST",),
)
