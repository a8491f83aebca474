"""Two experiments, side by side."""

from dataclasses import dataclass

from .numbers import percent
from .summary import Summary


@dataclass(frozen=True)
class Versus:
    finding: str
    same_corpus: bool
    """Losses, and the words measured, are comparable only on the same corpus."""
    experiments: tuple[Summary, Summary]


def versus(first: Summary, second: Summary) -> Versus:
    titles = {side.labels.title if side.labels else None for side in (first, second)}

    def said(summary: Summary, is_brief: bool = False) -> str:
        real, shuffled = (run.neighbours for run in summary.runs.values())
        if summary.labels is None:
            return f"“{summary.name}” has no labels to measure"
        controls = f"({percent(shuffled)} shuffled, {percent(summary.chance.neighbours)} by chance)"
        if is_brief:
            return f"in “{summary.name}”, {percent(real)} {controls}"
        return (
            f"in “{summary.name}”, measured by {summary.labels.title}, {percent(real)} of "
            f"neighbours share a class {controls}"
        )

    finding = f"{said(first)}; {said(second, is_brief=len(titles) == 1)}."
    if first.recipe != second.recipe:
        finding += " Their recipes differ."
    same = first.provenance.corpus_hash == second.provenance.corpus_hash
    return Versus(finding[0].upper() + finding[1:], same, (first, second))
