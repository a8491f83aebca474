"""Each doubt's verdict, chosen by the figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..results.findings import SMALLEST_GAP, STANDARD_ERRORS, clearly_above
from .records import Cheats, Checks, Seeds, SweepPoint, Sweeps

LUCKY_SHARE = 0.05
"""Luck is ruled out only if fewer than this share of the random labellings do as well."""
RULE = (
    f"One score “beats” another only if it leads by more than {SMALLEST_GAP * 100:g} percentage "
    f"points, and also by more than {STANDARD_ERRORS} standard errors. Anything closer is a “draw”."
)
"""`clearly_above`, as a page states it."""
TELLS_APART = {
    "number": "singular from plural",
    "verb-form": "one form of a verb from another",
    "proper-noun": "names from other nouns",
}
"""What a probe does on each of the other built-in label sets."""
_OF_SWEEPS = "We trained separate small models on four novels"


@dataclass(frozen=True)
class Verdict:
    answer: str
    """In a few words."""
    reason: str
    upshot: str
    """What it adds to the conclusion, as a clause."""
    is_worrying: bool = False
    """Whether the grouping may have another cause than the one that is claimed."""


def on_cheats(cheats: Cheats) -> Verdict:
    noise, designed, sixty, own = cheats.noise, cheats.designed, cheats.sixty, cheats.own_words
    exposed = [
        not clearly_above(noise.same_class, noise.chance, len(noise.words)),
        designed.arbitrary.same_slot > designed.arbitrary.same_class,
        not clearly_above(
            sixty.runs["real"].neighbours or 0, sixty.chance.neighbours, len(sixty.words)
        ),
        not clearly_above(own.on_unseen_words, own.chance, own.words),
    ]
    caught = "all" if all(exposed) else f"only {sum(exposed)}"
    return Verdict(
        "Fakes get caught" if all(exposed) else "It could be",
        "It is easy to make words look neatly grouped when they are not. "
        f"We tried {len(exposed)} tricks, and a fair check caught {caught} of them.",
        f"fair checks caught {caught} of our tricks",
    )


def on_luck(checks: Checks, seeds: Seeds | None) -> Verdict:
    null = checks.luck.nulls["neighbours"]
    real, shuffled = checks.luck.intervals["neighbours"].values()
    holds = null.as_good < LUCKY_SHARE * null.permutations and real.low > shuffled.high
    reason = (
        f"We labelled the words at random {null.permutations:,} times, and "
        f"{null.as_good or 'none'} of those tries fitted the model's groups as well as the true "
        "labels do."
    )
    if real.low <= shuffled.high:
        reason += " The model is not safely ahead of the one that read shuffled sentences."
    if seeds:
        own, control = (
            [seed.runs[run].neighbours or 0 for seed in seeds.results]
            for run in ("real", "shuffled")
        )
        always = min(own) > max(control)
        holds &= always
        reason += (
            f" We also trained from {len(own)} random starts (seeds), and real sentences "
            f"{'always scored' if always else 'did not always score'} higher than shuffled ones."
        )
    if holds:
        return Verdict("No", reason, "the grouping is not luck")
    return Verdict("It may be", reason, "the grouping may be luck", is_worrying=True)


def on_frequency(checks: Checks, words: int) -> Verdict:
    real, counts = checks.luck.intervals["probe"]["real"].value, checks.frequency.probe_on_counts
    reason = (
        f"A simple rule (a probe) labels {real:.0%} of words correctly from the model's "
        f"embeddings. If it is told only how common each word is, it gets {counts:.0%}."
    )
    if clearly_above(real, counts, words):
        return Verdict("No", reason, "it is not just about how common words are")
    return Verdict("It may be", reason, "it may only reflect how common words are", True)


def on_size(sweeps: Sweeps) -> Verdict:
    def first_to_work(points: Sequence[SweepPoint]) -> float | None:
        for point in points:
            real, shuffled = _neighbours(point)
            if clearly_above(real, shuffled, sweeps.words):
                return point.setting
        return None

    width, share = first_to_work(sweeps.widths), first_to_work(sweeps.shares)
    if width is None or share is None:
        failed = "size of model" if width is None else "amount of text"
        reason = f"{_OF_SWEEPS}. Real sentences did not beat shuffled ones at any {failed}."
        return Verdict("Unclear", reason, "the effect of size was unclear")
    reason = (
        f"{_OF_SWEEPS}. Real sentences start to beat shuffled ones with {width:.0f} numbers for "
        f"each word, or with {share:.0%} of the text."
    )
    if width == sweeps.widths[-1].setting or share == 1:
        return Verdict("Yes", reason, "it took our biggest model or the whole text")
    return Verdict("No", reason, "even a tiny model began to group the words")


def on_order(sweeps: Sweeps) -> Verdict:
    shares = {point.setting: _neighbours(point)[0] for point in sweeps.windows}
    intact, gone = shares[1], shares[None]
    tried = f"{_OF_SWEEPS}, with the words shuffled more and more."
    if not clearly_above(intact, gone, sweeps.words):
        reason = f"{tried} The real order does not beat fully shuffled sentences."
        return Verdict("No", reason, "word order made no clear difference")
    halved = next(size for size, share in shares.items() if share - gone <= (intact - gone) / 2)
    shuffling = f"just {halved:.0f} words at a time" if halved else "whole sentences"
    reason = f"{tried} Shuffling {shuffling} loses at least half of what the real order adds."
    return Verdict("Yes", reason, "word order mattered")


def on_counting(checks: Checks, words: int) -> Verdict:
    """Like for like: the model's input side learns only from the next word."""
    real = {kind.name: kind.runs["real"].neighbours for kind in checks.vectors}
    one_side, both_sides = (real["next"], real["input"]), (real["counted"], real["joined"])

    def outcome(counted: float, model: float) -> str:
        if clearly_above(counted, model, words):
            return "beats"
        return "loses to" if clearly_above(model, counted, words) else "draws with"

    reason = (
        "We grouped the words by simply counting which ones stand side by side. Counting "
        f"{outcome(*one_side)} the model when both use only the next word, and "
        f"{outcome(*both_sides)} it when both use the word before as well."
    )
    pairs = one_side, both_sides
    kept_up = [counted for counted, model in pairs if not clearly_above(model, counted, words)]
    if any(clearly_above(counted, checks.chance.neighbours, words) for counted in kept_up):
        return Verdict("No", reason, "simple counting can do the same job")
    if len(kept_up) < len(pairs):
        return Verdict("It helps", reason, "simple counting falls short of it")
    return Verdict("Unclear", reason, "simple counting finds no clear groups")


def on_directions(checks: Checks) -> Verdict:
    if not checks.directions:
        reason = "This text has no other built-in labels to test."
        return Verdict("Not tested", reason, "the model was tested on nothing else")
    can: list[str] = []
    cannot: list[str] = []
    for direction in checks.directions:
        (real, shuffled), level = direction.balanced.values(), direction.balanced_chance
        beats = clearly_above(real, max(shuffled, level), direction.words)
        (can if beats else cannot).append(TELLS_APART[direction.name])
    reason = "We asked a simple rule (a probe) what else the embeddings hold."
    if can:
        reason += f" It can tell {', and '.join(can)}."
    if cannot:
        reason += f" It does not beat its controls at telling {', or '.join(cannot)}."
    if can:
        return Verdict("No", reason, "the model picks up other grammar too")
    return Verdict("Unclear", reason, "the model shows no other grammar clearly")


def clauses(*verdicts: Verdict) -> str:
    *first, last = (verdict.upshot for verdict in verdicts)
    return f"{', '.join(first)}, and {last}"


def _neighbours(point: SweepPoint) -> list[float]:
    return [outcome.neighbours or 0 for outcome in point.runs.values()]
