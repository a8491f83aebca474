"""Adding and taking away words, beside two ways of getting an answer without doing so."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError, blaming
from ..questions import Question, typed
from ..text.labels import LabelSet
from ..text.user_input import example_words, find_word
from ..text.word_list import WordList
from ..vectors.remembering import remembered
from ..vectors.space import Space
from ..vectors.sums import Term, analogy_terms, as_analogy, find_terms, read_sum, steps, written
from ..vectors.table import RunName
from .arrows import Drawing, draw
from .readable import Readable
from .words import Neighbour, closest

# Model-written: a is to b as c is to d. They are there to be tried, and are no benchmark.
_ANALOGIES = tuple(
    line.split()
    for line in (
        "man king woman queen",
        "France Paris Japan Tokyo",
        "hot cold up down",
        "good better bad worse",
        "bird fly fish swim",
        "dog puppy cat kitten",
        "cow milk bee honey",
        "he himself she herself",
        "walk walked swim swam",
        "hand glove foot shoe",
        "day days hour hours",
        "teacher school doctor hospital",
        "father mother brother sister",
        "go went take took",
        "man men woman women",
        "is was are were",
        "eye see ear hear",
    )
)


@dataclass(frozen=True)
class Example:
    sum: str
    works: bool


@remembered
def tried_examples(space: Space) -> list[Example]:
    """Tries each example whose four words the space has."""
    table, tried = space.runs["real"], []
    for (a, b, c), d in _known(space.word_list).items():
        terms = analogy_terms(a, b, c)
        cosines = table.cosines(steps(terms, space.word_list, table).sum(axis=0))
        inputs = [space.word_list.index[word] for word in (a, b, c)]
        answer = closest(cosines, space, None, inputs, count=1)[0].word
        tried.append(Example(written(terms), is_same(answer, d)))
    return tried


def opening_terms(words: WordList) -> list[Term]:
    """The best-known example, even where it fails; or else any three words."""
    a, b, c = next(iter(_known(words)), None) or example_words(words)[:3]
    return analogy_terms(a, b, c)


def expected_answer(analogy: tuple[str, str, str] | None, words: WordList) -> str | None:
    """What a person would say, if this is one of the examples."""
    return _known(words).get(analogy) if analogy else None


def is_same(word: str, other: str) -> bool:
    return word.casefold() == other.casefold()


def _known(words: WordList) -> dict[tuple[str, str, str], str]:
    known = {}
    for analogy in _ANALOGIES:
        rows = [row for row in map(words.place, analogy) if row is not None]
        if len(rows) == len(analogy):
            a, b, c, d = (words.words[row] for row in rows)
            known[a, b, c] = d
    return known


@dataclass(frozen=True)
class ArithmeticInRun:
    answers: list[Neighbour]
    """The words nearest to the sum, with its own words left out."""
    with_inputs: list[Neighbour]
    """The same, with its own words allowed."""
    only_c: list[Neighbour]
    """The words nearest to `c` alone, with the sum's words left out."""
    catch: str
    """Whether the answer wins only because the sum's words are left out, as a sentence."""
    drawing: Drawing = field(repr=False)


@dataclass(frozen=True)
class Arithmetic(Readable):
    sum: str
    finding: str
    c: str
    """The last word that is added."""
    added_nothing: bool
    """Whether one of the added words alone gives the same answer."""
    expected: str | None
    """What a person would say, if this is a built-in example."""
    answers: list[Neighbour] = field(repr=False)
    """This and the next two are those of the real run."""
    with_inputs: list[Neighbour] = field(repr=False)
    only_c: list[Neighbour] = field(repr=False)
    runs: dict[RunName, ArithmeticInRun]


@blaming("sum")
def arithmetic(space: Space, sum: str, labels: LabelSet | None = None) -> Arithmetic:
    """The words nearest to a `sum`, such as `king - man + woman`. In an address, + is `%2B`."""
    return _work_out(space, find_terms(read_sum(sum, space.word_list), space.word_list), labels)


def analogy(space: Space, a: str, b: str, c: str, labels: LabelSet | None = None) -> Arithmetic:
    """`a` is to `b` as `c` is to `answers`. The controls are `with_inputs` and `only_c`."""
    found = []
    for name, word in (("a", a), ("b", b), ("c", c)):
        with blaming(name):
            found.append(space.words[find_word(word, space.word_list)])
    with blaming("c"):
        return _work_out(space, analogy_terms(*found), labels)


def _work_out(space: Space, terms: Sequence[Term], labels: LabelSet | None) -> Arithmetic:
    index = space.word_list.index
    inputs = {index[term.word] for term in terms}
    *earlier, c = [term.word for term in terms if term.sign > 0]

    def nearest_to(word: str, run: RunName) -> list[Neighbour]:
        table = space.runs[run]
        return closest(table.cosines(table.rows(index[word])), space, labels, inputs)

    runs = {}
    for run, table in space.runs.items():
        total = steps(terms, space.word_list, table).sum(axis=0)
        if run == "real" and np.linalg.norm(total) < 1e-5:
            raise InputError("These words cancel out, so nothing is left of the sum.")
        cosines = table.cosines(total)
        answers = closest(cosines, space, labels, inputs)
        drawing = draw(space, run, terms, answers[0].word)
        with_inputs = closest(cosines, space, labels)
        catch = _catch(answers[0].word, with_inputs[0].word)
        runs[run] = ArithmeticInRun(answers, with_inputs, nearest_to(c, run), catch, drawing)

    real = runs["real"]
    alone = {c: real.only_c} | {word: nearest_to(word, "real") for word in earlier if word != c}
    enough = next(
        (word for word, near in alone.items() if near[0].word == real.answers[0].word), None
    )
    expected = expected_answer(as_analogy(terms), space.word_list)
    return Arithmetic(
        written(terms),
        _finding(written(terms), real.answers[0].word, enough, expected),
        c,
        enough is not None,
        expected,
        real.answers,
        real.with_inputs,
        real.only_c,
        runs,
    )


def _finding(sum: str, answer: str, enough: str | None, expected: str | None) -> str:
    """`enough` is an added word that gives the answer by itself."""
    gives = f"“{sum}” gives “{answer}”"
    is_wrong = expected is not None and not is_same(answer, expected)
    if is_wrong:
        gives += f", where a person would say “{expected}”"
    if enough:
        return f"{gives}. The sum added nothing, because “{enough}” alone leads to “{answer}” too."
    return f"You can do sums with words: {gives}." if expected and not is_wrong else f"{gives}."


def _catch(answer: str, nearest: str) -> str:
    if nearest == answer:
        return f"“{answer}” is the nearest word of all, even counting the words in the sum."
    return (
        f"“{answer}” is the nearest new word. We skip “{nearest}”, which is nearer still, because "
        "it is part of the sum."
    )


SUM = Question("arithmetic", arithmetic, (typed("sum", None),))
ANALOGY = Question("analogy", analogy, tuple(typed(name, None, "", "sum") for name in "abc"))
