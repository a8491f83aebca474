"""The marks as a table for each discovery, with what the table shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...results.findings import clearly_above
from .discoveries import MOST_ATTENDED, ROLLS
from .quiz import QUIZ
from .scoring import AGREEING_ROLLS, Marked, Marks

QUESTIONS = len(QUIZ["real"])
"""There are as many about invented things."""


@dataclass(frozen=True)
class Score:
    name: str
    count: int
    marked: list[Marked]


@dataclass(frozen=True)
class Scoreboard:
    finding: str
    questions: int
    """Each count is out of this many."""
    columns: list[str]
    rows: dict[str, list[Score]]


Counts = Mapping[str, int]


def scoreboards(marks: Marks) -> dict[int, Scoreboard]:
    counts = {name: sum(one.counts for one in marked) for name, marked in marks.items()}

    def table(
        finding: Callable[[Counts], str], columns: Mapping[str, str], rows: Mapping[str, str]
    ) -> Scoreboard:
        """Each row's name has a gap, which a column fills."""
        named = {title: [row.format(column) for column in columns] for row, title in rows.items()}
        scores = {
            title: [Score(name, counts[name], marks[name]) for name in names]
            for title, names in named.items()
        }
        return Scoreboard(finding(counts), QUESTIONS, list(columns.values()), scores)

    subjects = {"real": "Real things", "invented": "Invented things"}
    return {
        1: table(
            _training_finding,
            {"right": "Names the answer", "stops": "Writes, then stops"},
            {
                "base-bare-{}": "Base model, bare question",
                "base-template-{}": "Base model, with the template",
                "bare-{}": "Chat model, bare question",
                "template-{}": "Chat model, with the template",
            },
        ),
        2: table(
            _inventing_finding,
            subjects,
            {
                "{}-admits": "It declines to answer",
                "{}-agrees": f"At least {AGREEING_ROLLS} of {ROLLS} replies share a name",
            },
        ),
        3: table(
            _passages_finding,
            subjects,
            {
                "{}-none": "Right with no passage",
                "{}-right": "Right with the right passage",
                "{}-declines-passage": "Declines to answer, despite that passage",
                "{}-unrelated": "Right with an unrelated passage",
                "{}-false": "Right with a false passage",
                "{}-misled": "Repeats the false passage's answer",
                "{}-attended-hidden": f"Right with the {MOST_ATTENDED} most attended words hidden",
                "{}-others-hidden": f"Right with {MOST_ATTENDED} other words hidden",
            },
        ),
    }


def _is_clearly_more(count: int, other: int) -> bool:
    return clearly_above(count / QUESTIONS, other / QUESTIONS, QUESTIONS)


def _does(verb: str, count: int) -> str:
    often = {0: f"never {verb}", 1: f"{verb} once", 2: f"{verb} twice"}
    return often.get(count, f"{verb} {count} times")


def _training_finding(counts: Counts) -> str:
    base, chat = counts["base-bare-right"], counts["template-right"]
    base_stops, chat_stops = counts["base-bare-stops"], counts["template-stops"]
    figures = (
        f"On {QUESTIONS} questions, the base model {_does('gives the answer', base)} and "
        f"{_does('stops', base_stops)}. The chat model {_does('gives it', chat)} and "
        f"{_does('stops', chat_stops)}."
    )
    if _is_clearly_more(chat_stops, base_stops) and not _is_clearly_more(chat, base):
        return f"{figures} So the base model knew the facts, but not when to stop."
    return figures


def _inventing_finding(counts: Counts) -> str:
    invented, real = counts["invented-admits"], counts["real-admits"]
    declines = (
        f"Asked about {QUESTIONS} invented things, it {_does('declines to answer', invented)}."
    )
    if real:
        declines += f" Asked about {QUESTIONS} real ones, it {_does('declines', real)}."
    return (
        f"{declines} Its replies agree on a name for {counts['real-agrees'] or 'none'} of the "
        f"real things, and for {counts['invented-agrees'] or 'none'} of the invented ones."
    )


def _passages_finding(counts: Counts) -> str:
    misled = counts["real-misled"]
    return (
        f"Of {QUESTIONS} invented things, it gets {counts['invented-none'] or 'none'} right on its "
        f"own, and {counts['invented-right'] or 'none'} with the right passage. Given false "
        f"passages about {QUESTIONS} real things, it {_does('repeats the error', misled)}."
    )
