"""The inputs that several questions about an experiment or a space share."""

from ..experiment.record import RUNS, RunName
from ..questions import Examples, Parameter, Value, typed
from ..text.corpus import Corpus
from ..text.user_input import example_sentences

WORD = typed("word", None)
SENTENCE = typed("text", None)
STEP: Parameter[int | None] = Parameter(
    "step", int, None, "One of `stored_steps`. By default, the last.", stale_after=("experiment",)
)
_CHOSEN = "The chosen word, counted from 0. By default, the last."
POSITION = Parameter("position", int, None, _CHOSEN, stale_after=("experiment", "text"))


def sentence_examples(corpus: Corpus) -> Examples:
    return {text: {"text": text} for text in example_sentences(corpus)}


def by_run(*values: Value) -> dict[RunName, Value]:
    return dict(zip(RUNS, values, strict=True))
