"""Analogies to try. Which of them work is found out from each space."""

from dataclasses import dataclass

from ..text.user_input import example_words
from ..text.word_list import WordList
from ..vectors.remembering import remembered
from ..vectors.space import Space
from ..vectors.sums import Term, analogy_terms, steps, written
from .words import closest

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
