"""What one training step does to a prediction, and to the attention behind it."""

from dataclasses import dataclass

from ..errors import InputError, blaming
from ..experiment.record import Experiment, RunName
from ..network.one_step import Moment, before_and_after
from ..text.user_input import Token, find_word, read_sentence
from .numbers import probability
from .words import spoken

RATES = (0.001, 0.01, 0.1)


@dataclass(frozen=True)
class Change:
    before: Moment
    after: Moment

    @property
    def gained_most(self) -> int | None:
        """The place of the word whose weight grew most, if any grew enough to show."""
        gains = [
            new - old for old, new in zip(self.before.weights, self.after.weights, strict=True)
        ]
        return gains.index(max(gains)) if max(gains) >= 0.0005 else None


@dataclass(frozen=True)
class Learning:
    finding: str
    tokens: list[Token]
    dropped: list[str]
    position: int
    target: str
    rate: float
    step: int
    runs: dict[RunName, Change]


def learn(
    experiment: Experiment,
    text: str,
    position: int | None = None,
    target: str = "",
    rate: float = RATES[1],
    step: int | None = None,
) -> Learning:
    """By default the sentence's last word is the one to be guessed, from the word before it."""
    with blaming("rate"):
        if not 0 < rate <= 1:
            raise InputError(f"The step size must be above 0 and at most 1, not {rate}.")
    corpus = experiment.corpus
    sentence = read_sentence(text, corpus, experiment.recipe.context)
    if position is None and not target.strip():
        position = max(len(sentence.ids) - 2, 0)
    at = sentence.position(position)
    follows = target.strip() or at + 1 < len(sentence.ids)
    with blaming("target"):
        # With no word after it, the text's commonest stands in until another is typed.
        answer = (
            find_word(target, corpus.word_list) if target.strip() else [*sentence.ids, 1][at + 1]
        )
    runs = {
        name: Change(
            *before_and_after(run.at(step).exact_weights, sentence.ids[: at + 1], answer, rate)
        )
        for name, run in experiment.runs.items()
    }
    word, step = corpus.vocabulary[answer], experiment.runs["real"].at(step).step
    finding = _finding(sentence.tokens, word, runs["real"])
    if not follows:
        finding = f"No word follows, so the commonest stands in. {finding}"
    return Learning(finding, sentence.tokens, sentence.dropped, at, word, rate, step, runs)


def _finding(tokens: list[Token], target: str, change: Change) -> str:
    before, after = change.before, change.after
    told = (
        f"Told only that {spoken(target)} comes next, the real run takes one step: its odds for "
        f"that word go from {probability(before.probability)} to {probability(after.probability)}"
    )
    if change.gained_most is None:
        return f"{told}, and its attention hardly moves."
    return f"{told}, and its attention shifts toward “{tokens[change.gained_most].text}”."
