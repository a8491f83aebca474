"""Each doubt's verdict, chosen by the figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..results.findings import clearly_above
from .records import Cheats, Checks, Seeds, SweepPoint, Sweeps


@dataclass(frozen=True)
class Verdict:
    answer: str
    """In a word or two."""
    reason: str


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
    return Verdict(
        "Easily" if any(exposed) else "Not these",
        "Pure noise can be painted into tidy groups, and a probe can score "
        f"{own.on_training_words:.0%} on labels that mean nothing. {sum(exposed)} of "
        f"{len(exposed)} such tricks collapse under a fair check.",
    )


def on_luck(checks: Checks, seeds: Seeds | None) -> Verdict:
    null = checks.luck.nulls["neighbours"]
    real, shuffled = checks.luck.intervals["neighbours"].values()
    holds = null.as_good < 0.05 * null.permutations and real.low > shuffled.high
    reason = (
        f"The labels were dealt out at random {null.permutations:,} times, and "
        f"{null.as_good or 'none'} of those matched the true {real.value:.0%} on neighbours."
    )
    if real.low <= shuffled.high:
        reason += f" But the shuffled run's {shuffled.value:.0%} is too close to tell apart."
    if seeds:
        own, control = (
            [seed.runs[run].neighbours or 0 for seed in seeds.results]
            for run in ("real", "shuffled")
        )
        holds &= min(own) > max(control)
        reason += (
            f" Over {len(own)} seeds (random starts), real runs score {min(own):.0%} to "
            f"{max(own):.0%}, and shuffled ones {min(control):.0%} to {max(control):.0%}."
        )
    return Verdict("No" if holds else "It may be", reason)


def on_frequency(checks: Checks, words: int) -> Verdict:
    frequency, real = checks.frequency, checks.luck.intervals["probe"]["real"].value
    reason = (
        f"A probe told only how often each word occurs scores {frequency.probe_on_counts:.0%}, "
        f"against {real:.0%} from its vector and {checks.chance.probe:.0%} by chance."
    )
    for rarest in frequency.bands[:1]:
        reason += (
            f" On words seen {rarest.least} to {rarest.most} times, the vectors give "
            f"{rarest.runs['real'].probe:.0%} (chance {rarest.chance.probe:.0%})."
        )
    return Verdict(
        "No" if clearly_above(real, frequency.probe_on_counts, words) else "It may be", reason
    )


def on_size(sweeps: Sweeps) -> Verdict:
    def first_to_work(points: Sequence[SweepPoint]) -> tuple[float | None, str] | None:
        for point in points:
            real, shuffled = _neighbours(point)
            if clearly_above(real, shuffled, sweeps.words):
                return point.setting, f"{real:.0%} against {shuffled:.0%}"
        return None

    width, share = first_to_work(sweeps.widths), first_to_work(sweeps.shares)
    if width is None or share is None:
        return _of_sweeps(
            sweeps, "Unclear", "no width, or no share of the text, clearly beats its control."
        )
    return _of_sweeps(
        sweeps,
        "Yes" if width[0] == sweeps.widths[-1].setting or share[0] == 1 else "No",
        f"the real run clearly beats its control with {width[0]:.0f} numbers a word "
        f"({width[1]} on neighbours), and with {share[0]:.0%} of the text ({share[1]}).",
    )


def on_order(sweeps: Sweeps) -> Verdict:
    shares = {point.setting: _neighbours(point)[0] for point in sweeps.windows}
    intact, swapped, gone = shares[1], shares[2], shares[None]
    if not clearly_above(intact, gone, sweeps.words):
        return _of_sweeps(
            sweeps, "None", f"shuffling takes neighbours only from {intact:.0%} to {gone:.0%}."
        )
    halved = next(size for size, share in shares.items() if share - gone <= (intact - gone) / 2)
    return _of_sweeps(
        sweeps,
        "Short range" if halved else "A little",
        f"shuffling within pairs of words takes neighbours from {intact:.0%} to {swapped:.0%}, and "
        f"within {f'groups of {halved:.0f}' if halved else 'sentences'} at least half of the gain "
        f"is gone. Fully shuffled gives {gone:.0%}, and chance {sweeps.chance.neighbours:.0%}.",
    )


def on_counting(checks: Checks, words: int) -> Verdict:
    """Like for like: the model's input side learns only from the next word."""
    real = {kind.name: kind.runs["real"].neighbours for kind in checks.vectors}
    both_sides, one_side = (real["counted"], real["joined"]), (real["next"], real["input"])

    def said(counted: float, model: float) -> str:
        outcome = "loses" if clearly_above(model, counted, words) else "draws"
        outcome = "wins" if clearly_above(counted, model, words) else outcome
        return f"{outcome} ({counted:.0%} against {model:.0%})"

    pairs = both_sides, one_side
    kept_up = [counted for counted, model in pairs if not clearly_above(model, counted, words)]
    works = any(clearly_above(counted, checks.chance.neighbours, words) for counted in kept_up)
    return Verdict(
        "No" if works else "It helps" if len(kept_up) < 2 else "Unclear",
        "Simply counting which words stand side by side was set against the model. On neighbours "
        f"it {said(*both_sides)} when each uses both sides of a word, and {said(*one_side)} when "
        f"each uses only the next word. Chance is {checks.chance.neighbours:.0%}.",
    )


def on_directions(checks: Checks) -> Verdict:
    if not checks.directions:
        return Verdict(
            "Untested", "This text has no other built-in label sets. Try an axis of your own."
        )
    said, found = [], False
    for direction in checks.directions:
        (real, shuffled), level = direction.balanced.values(), direction.balanced_chance
        found |= clearly_above(real, max(shuffled, level), direction.words)
        controls = f"shuffled {shuffled:.0%}, chance {level:.0%}"
        said.append(f"{real:.0%} on {direction.title} ({controls})")
    return Verdict(
        "No" if found else "Unclear",
        f"With each class counting equally, a probe scores {'; '.join(said)}.",
    )


def _of_sweeps(sweeps: Sweeps, answer: str, found: str) -> Verdict:
    return Verdict(
        answer,
        f"With the “{sweeps.recipe}” recipe on the novels' word classes, {found} "
        "These are separate runs, so their figures differ from this experiment's.",
    )


def _neighbours(point: SweepPoint) -> list[float]:
    return [outcome.neighbours or 0 for outcome in point.runs.values()]
