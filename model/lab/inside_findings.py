"""The findings of the views that look inside a model, chosen by the figures."""

import math
from statistics import fmean

from ..results.numbers import fixed, probability
from .head_results import AblationResult, InductionResult, SwitchedOff, highest_first
from .layer_results import FillResult, FollowedToken, LayersResult, Meanings
from .opened_head import Sight

CLEAR_GAP = 0.02
"""Between mean cosines."""
CLEAR_LOSS = math.log(2)
"""The right token becomes half as likely."""


def quoted(token: str) -> str:
    return f"“{(token.strip(' ') or token).replace(chr(10), '↵')}”"


def after(layers: int) -> str:
    return f"after {layers} layer{'s' * (layers > 1)}" if layers else "in the embeddings"


def of_sight(sight: Sight, title: str) -> str:
    word, later = quoted(sight.tokens[sight.position]), f"{sight.later:.0%}"
    return (
        f"In {title}, {word} sees both ways: on average its heads pay {later} of their attention "
        "to the words after it. A next-word model pays them nothing."
    )


def layers_until_it_leads(token: FollowedToken) -> int:
    return max((at + 1 for at, rank in enumerate(token.ranks) if rank > 1), default=0)


def meanings_part(meanings: Meanings) -> bool:
    at, within = meanings.widest, meanings.within
    return within is not None and within[at] - meanings.across[at] >= CLEAR_GAP


def of_layers(result: LayersResult, token: FollowedToken) -> str:
    ranks, word = token.ranks, quoted(token.text)
    start = f"{word} starts at rank {ranks[0]:,}"
    if ranks[-1] == 1:
        since = layers_until_it_leads(token)
        story = f"{word} is the best guess from start to end."
        if since:
            story = (
                f"{start}, and takes the lead for good after {since} of {len(ranks) - 1} layers."
            )
    else:
        winner = quoted(result.layers[-1].top[0].text)
        leads = f", leads {after(ranks.index(1))}," if 1 in ranks[1:] and ranks[0] > 1 else ""
        story = f"{start}{leads} and ends at rank {ranks[-1]:,}; the model says {winner}."
    if token.shuffled_ranks is None:
        return story
    return f"{story} With the words shuffled, it ends at rank {token.shuffled_ranks[-1]:,}."


def of_meanings(meanings: Meanings) -> str:
    at, word = meanings.widest, f"“{meanings.context.word}”"
    across, baseline = meanings.across[at], meanings.context.baseline[at]
    control = "" if baseline is None else f" Other words score {fixed(baseline)}."
    if meanings.within is None:
        return (
            f"The two vectors of {word} start {fixed(meanings.across[0])} alike, and are least "
            f"alike {after(at)}: {fixed(across)}.{control}"
        )
    within = meanings.within[at]
    parts = "part" if meanings_part(meanings) else "do not clearly part"
    return (
        f"The two meanings of {word} {parts}: {after(at)} its vectors are {fixed(within)} alike "
        f"within a meaning, and {fixed(across)} across the two.{control}"
    )


def of_fill(result: FillResult) -> str:
    best, blind = result.top[0], result.without_later[0]
    fills = f"The model fills the blank with {quoted(best.text)} ({probability(best.probability)})."
    if not result.later:
        return f"{fills} Nothing follows the blank, so there is nothing to hide."
    odds = probability(result.best_without_later)
    if best.id == blind.id:
        return f"{fills} With what follows the blank hidden, it still does ({odds})."
    return (
        f"{fills} With what follows the blank hidden, it gives that {odds}, "
        f"and says {quoted(blind.text)}."
    )


def _preference(off: SwitchedOff, contrast: float) -> str:
    winner, loser = (it.text for it in off.candidates[:: 1 if contrast >= 0 else -1])
    return f"“{winner}” {_times(abs(contrast))} times as likely as “{loser}”"


def of_ablation(result: AblationResult, position: int | None = None) -> str:
    position = result.position(position)
    strongest, watcher = (highest_first(it)[0] for it in (result.sizes, result.attention[position]))
    effect, word = result.effect[strongest[0]][strongest[1]], quoted(result.tokens[position])
    favoured = result.candidates[effect < 0].text
    matters = f"without it, the odds shift {_times(abs(effect))} times toward “{favoured}”"
    looks = f"Head {watcher[1]} of layer {watcher[0]} looks hardest at {word}"
    if strongest == watcher:
        return f"{looks}, and also matters most: {matters}."
    return f"{looks}, but head {strongest[1]} of layer {strongest[0]} matters most: {matters}."


def of_switching_off(off: SwitchedOff) -> str:
    count = len(off.off)
    if not count:
        return f"With every head on, the model finds {_preference(off, off.before.contrast)}."
    these = f"head {off.off[0]}" if count == 1 else f"these {count} heads"
    moved = abs(off.after.contrast - off.before.contrast)
    matched = sum(abs(it.value - off.before.contrast) >= moved for it in off.draws)
    return (
        f"Without {these}, the model finds {_preference(off, off.after.contrast)}; intact, "
        f"{_changed_from(off)}. {matched or 'None'} of {len(off.draws)} random picks from "
        f"the same layer{'s' * (count > 1)} change{'s' * (matched < 2)} it as much."
    )


def _changed_from(off: SwitchedOff) -> str:
    if (off.before.contrast >= 0) == (off.after.contrast >= 0):
        return f"{_times(abs(off.before.contrast))} times"
    return _preference(off, off.before.contrast)


def odds_of(loss: float) -> float:
    """The typical probability of the right token: its geometric mean."""
    return math.exp(-loss)


def of_induction(result: InductionResult) -> str:
    intact, top = (probability(odds_of(it)) for it in (result.loss, result.top.value))
    others = probability(odds_of(fmean(it.value for it in result.draws)))
    count = len(result.top.heads)
    if result.first_copy_loss - result.loss < CLEAR_LOSS:
        verdict = "This model does not clearly copy"
    elif result.top.value - max(result.loss, *(it.value for it in result.draws)) < CLEAR_LOSS:
        verdict = f"The top {count} heads do not clearly do the copying alone"
    else:
        verdict = f"Copying leans on {count} of {sum(map(len, result.score))} heads"
    return (
        f"{verdict}: the right token gets {intact} with every head on, {top} without the top "
        f"{count}, and {others} without {count} others."
    )


def _times(nats: float) -> str:
    factor = math.exp(min(nats, 40))
    return fixed(factor, 2 if factor < 1.1 else 1 if factor < 10 else 0)
