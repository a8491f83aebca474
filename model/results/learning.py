"""What one training step does to a prediction, and to the attention behind it."""

from dataclasses import dataclass

from ..errors import InputError, blaming
from ..experiment.record import Experiment, RunName
from ..network.one_step import Moment, before_and_after
from ..questions import Parameter, Question, typed
from ..text.user_input import Token, find_word, read_sentence
from .inputs import POSITION, SENTENCE, STEP, sentence_examples
from .numbers import fixed, percent, probability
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

    @property
    def account(self) -> str:
        """What the step did to the word that gained most attention, as the table shows it."""
        change = self.runs["real"]
        if self.position == 0:
            return "The first word can look only at itself, so its weight stays at 100%."
        if (at := change.gained_most) is None:
            return "Attention hardly moved: no word gained enough of it to show."
        before, after = change.before, change.after
        angle = _moved(before.angles[at], after.angles[at], "closed", "opened", 1, "°")
        score = _moved(before.scores[at], after.scores[at], "fell", "rose", 2)
        said = (
            f"In the model that read real sentences, “{self.tokens[at].text}” gained the most "
            f"attention. Between its key and the query, the angle {angle}, and its score {score}."
        )
        if score.startswith("fell"):
            return f"{said} It gained because the other scores, taken together, fell further."
        if score.startswith("rose") and angle.startswith("opened"):
            return f"{said} The score rose because the query and key changed in length."
        return said


def learn(
    experiment: Experiment,
    text: str,
    position: int | None = None,
    target: str = "",
    rate: float = RATES[1],
    step: int | None = None,
) -> Learning:
    """The loss, scores, angles and weights before and after one gradient step on a copy.

    By default the sentence's last word is the one to be guessed, from the word before it.
    """
    with blaming("rate"):
        if not 0 < rate <= 1:
            raise InputError(
                f"The learning rate, or step size, must be above 0 and at most 1, not {rate}."
            )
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
    finding = _finding(sentence.tokens[at].text, word, runs["real"])
    if not follows:
        finding = f"Nothing follows your word, so we use the commonest one. {finding}"
    return Learning(finding, sentence.tokens, sentence.dropped, at, word, rate, step, runs)


def _finding(last: str, target: str, change: Change) -> str:
    old, new = (small_chance(moment.probability) for moment in (change.before, change.after))
    overshot = change.after.loss > change.before.loss
    way = "lowers" if overshot else "raises"
    step = "but this training step is too big, and" if overshot else "and one training step"
    moved = f"only slightly, so it stays at {new}" if old == new else f"from {old} to {new}"
    return (
        f"A model learns by small nudges. We tell it that {spoken(target)} follows “{last}”, "
        f"{step} {way} its chance {moved}."
    )


def small_chance(share: float) -> str:
    """One step often moves a chance by less than a tenth of a percentage point."""
    if share >= 0.0095:
        return probability(share)
    return percent(share, 2) if share >= 0.00005 else "<0.01%"


def _moved(old: float, new: float, down: str, up: str, digits: int, unit: str = "") -> str:
    start, end = (fixed(value, digits) + unit for value in (old, new))
    if start == end:
        return f"stayed at {end}"
    return f"{up if new > old else down} from {start} to {end}"


_TARGET = typed("target", "", "The word that comes next. By default, the sentence's.")
LEARNING = Question(
    "attention/learn",
    learn,
    (SENTENCE, POSITION, _TARGET, Parameter("rate", float, RATES[1]), STEP),
    examples=sentence_examples,
)
