"""Each doubt's verdict, chosen by the figures."""

from dataclasses import dataclass

from ..results.findings import SMALLEST_GAP, STANDARD_ERRORS, clearly_above
from .records import Cheats, Checks, Seeds, SweepPoint, Sweeps

LUCKY_SHARE = 0.05
"""Luck is ruled out only if fewer than this share of the random labellings do as well."""
RULE = (
    f"One score “beats” another only if it leads by more than {SMALLEST_GAP * 100:g} percentage "
    f"points, and also by more than {STANDARD_ERRORS} standard errors. Anything closer is a “tie”."
)
"""`clearly_above`, as a page states it."""
TELLS_APART = {
    "number": "singular from plural",
    "verb-form": "one form of a verb from another",
    "proper-noun": "names from other nouns",
}
"""What a probe does on each of the other built-in label sets."""
TYPES = "noun, verb and so on"
"""What the labels are, unless another label set is chosen."""
_OF_SWEEPS = (
    "These are separate small models, trained quickly on four novels, so their scores differ from "
    "the main model's."
)


@dataclass(frozen=True)
class Verdict:
    answer: str
    """In a few words."""
    reason: str
    """The point. A second line, if there is one, is a further test or a caveat."""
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
        "A picture can look neatly sorted even when a model has learned nothing, so it pays to "
        f"know the tricks. We faked our own result in {len(exposed)} ways, and a fair check caught "
        f"{caught} of them.",
        "neat groups are easy to fake, so always ask for a fair check",
    )


def on_luck(checks: Checks, seeds: Seeds | None, labels: str = TYPES) -> Verdict:
    null = checks.luck.nulls["neighbours"]
    real, shuffled = checks.luck.intervals["neighbours"].values()
    holds = null.as_good < LUCKY_SHARE * null.permutations and real.low > shuffled.high
    reason = (
        f"We gave the words random labels ({labels}), {null.permutations:,} times over. "
        f"{null.as_good or 'None'} of those tries matched the model's groups as well as the true "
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
            f"\nWe also trained it from {len(own)} random starts (seeds). Real sentences "
            f"{'always scored' if always else 'did not always score'} higher than shuffled ones."
        )
    if holds:
        point = "It is no accident that the model puts words of the same kind together."
        return Verdict("No", f"{point} {reason}", "it is not luck")
    return Verdict("It may be", reason, "it may be luck", is_worrying=True)


def on_frequency(checks: Checks, words: int, labels: str = TYPES) -> Verdict:
    real, counts = checks.luck.intervals["probe"]["real"].value, checks.frequency.probe_on_counts
    reason = (
        "If the model had only noticed which words are common, its groups would tell us nothing "
        f"new. So we tried guessing each word's label ({labels}) from how common it is, and got "
        f"{counts:.0%} right. From what the model learned, we got {real:.0%}."
    )
    if clearly_above(real, counts, words):
        reason = f"{reason} It has learned something more."
        return Verdict("No", reason, "it is not just about how common words are")
    return Verdict("It may be", reason, "it may only reflect how common words are", True)


def smallest_enough(sweeps: Sweeps) -> SweepPoint:
    """The narrowest model that no wider one beats."""
    best = max(_neighbours(point)[0] for point in sweeps.widths)
    return next(
        point
        for point in sweeps.widths
        if not clearly_above(best, _neighbours(point)[0], sweeps.words)
    )


def on_size(sweeps: Sweeps) -> Verdict:
    enough = smallest_enough(sweeps)
    (small, control), short, long = map(_neighbours, (enough, sweeps.shares[0], sweeps.shares[-1]))
    if not clearly_above(small, control, sweeps.words):
        reason = f"Real sentences did not clearly beat shuffled ones here.\n{_OF_SWEEPS}"
        return Verdict("Unclear", reason, "the effect of size was unclear")
    needs_size = enough is sweeps.widths[-1]
    needs_text = clearly_above(long[0], short[0], sweeps.words)
    model = "it took our biggest model" if needs_size else "a tiny model was enough"
    text = "more text clearly helped" if needs_text else "more text made no clear difference"
    upshot = f"{model}, {'and' if needs_size == needs_text else 'but'} {text}"
    reason = (
        f"{upshot.capitalize()}. After our shortest text, {short[0]:.0%} of the words that it "
        f"found most alike were of the same type. After our longest, {long[0]:.0%} were."
        f"\n{_OF_SWEEPS}"
    )
    answers = ("A big model", "Both") if needs_size else ("No", "A long text")
    return Verdict(answers[needs_text], reason, upshot)


def on_order(sweeps: Sweeps) -> Verdict:
    shares = {point.setting: _neighbours(point)[0] for point in sweeps.windows}
    intact, gone = shares[1], shares[None]
    scored = (
        f"When the model reads the words in their real order, {intact:.0%} of the words that it "
        "finds most alike are of the same type. When we jumble the words of each sentence, "
        f"{gone:.0%} are."
        f"\n{_OF_SWEEPS}"
    )
    if not clearly_above(intact, gone, sweeps.words):
        reason = f"Shuffling the words makes no clear difference. {scored}"
        return Verdict("No", reason, "word order made no clear difference")
    return Verdict("Yes", f"Shuffling the words spoils the groups. {scored}", "word order mattered")


def on_counting(checks: Checks, words: int) -> Verdict:
    """Like for like: the model's input side learns only from the next word."""
    real = {kind.name: kind.runs["real"].neighbours for kind in checks.vectors}
    one_side, both_sides = (real["next"], real["input"]), (real["counted"], real["joined"])

    def outcome(counted: float, model: float) -> str:
        if clearly_above(counted, model, words):
            return "beats"
        return "loses to" if clearly_above(model, counted, words) else "ties with"

    def verdict(answer: str, point: str, upshot: str) -> Verdict:
        reason = (
            "Words of one type keep the same company, as “cat” and “dog” both follow “the”. "
            f"Simply counting each word's company {point}.\n"
            f"Counting {outcome(*one_side)} the model when both use only the next word, and "
            f"{outcome(*both_sides)} it when both use the word before as well."
        )
        return Verdict(answer, reason, upshot)

    pairs = one_side, both_sides
    kept_up = [counted for counted, model in pairs if not clearly_above(model, counted, words)]
    if any(clearly_above(counted, checks.chance.neighbours, words) for counted in kept_up):
        point = "can sort words at least as well as the model does"
        return verdict("No", point, "simple counting finds the groups too")
    if len(kept_up) < len(pairs):
        point = "sorts words less well than the model does"
        return verdict("It helps", point, "simple counting falls short of it")
    return verdict("Unclear", "finds no clear groups", "simple counting finds no clear groups")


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
    said = []
    if can:
        said.append(f"What the model learned is enough to tell {', and '.join(can)}.")
    if cannot:
        said.append(f"We found no clear sign that it can tell {', or '.join(cannot)}.")
    reason = " ".join(said)
    if can:
        return Verdict("Yes", reason, "the model picks up other grammar too")
    return Verdict("Unclear", reason, "the model shows no other grammar clearly")


def clauses(*verdicts: Verdict) -> str:
    *first, last = (verdict.upshot for verdict in verdicts)
    return f"{', '.join(first)}, and {last}"


def _neighbours(point: SweepPoint) -> list[float]:
    return [outcome.neighbours or 0 for outcome in point.runs.values()]
