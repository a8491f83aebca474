"""Two experiments, side by side."""

from collections.abc import Callable
from dataclasses import dataclass

from ..text.labels import WORD_CLASS, plain_title
from .findings import clearly_above
from .summary import Summary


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
    if first.recipe != second.recipe:
        finding += " Their training settings differ."
    return Versus(finding, same, (first, second))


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
    return (
        f"“{title(ahead.name)}” {'beats' if beats else 'draws with'} “{title(behind.name)}” "
        f"at grouping words by {by}."
    )
