"""Two experiments, side by side."""

from dataclasses import dataclass

from .summary import Summary


@dataclass(frozen=True)
class Versus:
    finding: str
    same_corpus: bool
    """Losses, and the words measured, are comparable only on the same corpus."""
    experiments: tuple[Summary, Summary]


def versus(first: Summary, second: Summary) -> Versus:
    def said(summary: Summary) -> str:
        real, shuffled = (run.neighbours for run in summary.runs.values())
        if real is None or shuffled is None:
            return f"“{summary.name}” has no labels to measure"
        return (
            f"in “{summary.name}”, {real:.0%} of neighbours share a class "
            f"({shuffled:.0%} shuffled, {summary.chance.neighbours:.0%} by chance)"
        )

    finding = f"{said(first)}; {said(second)}."
    same = first.provenance.corpus_hash == second.provenance.corpus_hash
    return Versus(finding[0].upper() + finding[1:], same, (first, second))
