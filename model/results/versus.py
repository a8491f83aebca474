"""Two experiments, side by side."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from ..text.labels import WORD_CLASS, plain_title
from .findings import clearly_above
from .summary import Summary

_LESS_AND_MORE = {
    "dim": ("fewer numbers for each word", "more numbers for each word"),
    "steps": ("fewer training steps", "more training steps"),
    "learning_rate": ("a lower learning rate", "a higher learning rate"),
}


@dataclass(frozen=True)
class Versus:
    finding: str
    same_corpus: bool
    """Losses, and the words measured, are comparable only on the same corpus."""
    experiments: tuple[Summary, Summary]


def versus(first: Summary, second: Summary, title: Callable[[str], str] = str) -> Versus:
    """`title` gives what the finding calls the experiment of each name."""
    same = first.provenance.corpus_hash == second.provenance.corpus_hash
    finding = _finding(first, second, same, title)
    if first.recipe != second.recipe and not is_comparable(first, second):
        finding += " Their training settings differ."
    return Versus(finding, same, (first, second))


def is_comparable(first: Summary, second: Summary) -> bool:
    """Whether both are scored on the same words, by the same labels."""
    return (
        first.provenance.corpus_hash == second.provenance.corpus_hash
        and first.labels is not None
        and second.labels is not None
        and first.labels.name == second.labels.name
    )


def what_differs(first: Summary, second: Summary) -> str:
    """How the second model's training settings differ from the first's. Empty if they do not."""
    old, new = asdict(first.recipe), asdict(second.recipe)
    changed = [name for name in old if name != "name" and old[name] != new[name]]
    said = [pair[new[name] > old[name]] for name, pair in _LESS_AND_MORE.items() if name in changed]
    if others := len(changed) - len(said):
        said.append(f"{others} {'other ' * bool(said)}changed setting{'s' * (others > 1)}")
    if not said:
        return ""
    listed = f"{', '.join(said[:-1])} and {said[-1]}" if said[1:] else said[0]
    return f"The second model had {listed}."


def _finding(
    first: Summary, second: Summary, same_corpus: bool, title: Callable[[str], str]
) -> str:
    if first.labels is None or second.labels is None:
        bare = second if first.labels else first
        return f"“{title(bare.name)}” has no labels, so we cannot say which groups words better."
    if not same_corpus:
        return "These models read different texts, so compare each one with its own control."
    if first.labels.name != second.labels.name:
        return "These models are scored on different labels, so compare each with its own control."

    def score(side: Summary) -> float:
        return side.runs["real"].neighbours or 0

    ahead, behind = sorted((first, second), key=score, reverse=True)
    beats = clearly_above(score(ahead), score(behind), first.corpus.measured)
    by = "type" if first.labels.name == WORD_CLASS else plain_title(first.labels.title)
    if what_differs(first, second):
        winner = "first" if ahead is first else "second"
        outcome = f"The {winner} beats the other" if beats else "They tie"
        return (
            "These two models read the same text, but were trained differently. "
            f"{outcome} at grouping words by {by}."
        )
    return (
        f"“{title(ahead.name)}” {'beats' if beats else 'ties with'} “{title(behind.name)}” "
        f"at grouping words by {by}."
    )
