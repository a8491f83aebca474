"""Arithmetic: king − man + woman, beside its controls."""

from dataclasses import dataclass

from fastapi import Response
from markupsafe import Markup

from ....model.errors import InputError
from ....model.results.arithmetic import ANALOGY, SUM, opening_terms, tried_examples
from ....model.vectors.sums import analogy_terms, as_analogy, read_sum, written
from ...figures.arrows import sum_figures
from ...rendering.page import Page
from ...views.site import ARITHMETIC
from ..questions import question_page
from ..showing import shows


@dataclass(frozen=True)
class _Asked:
    """The form asks one question in two ways, and each follows the other."""

    sum: str
    blanks: list[str]
    words: list[str]
    is_filled_in: bool


@shows(ARITHMETIC)
def arithmetic_page(page: Page) -> Response:
    space = page.chosen.space
    asked, examples = _asked(page), tried_examples(space)
    return question_page(
        page,
        lambda result: {"figures": sum_figures(result, space)},
        ANALOGY if asked.is_filled_in else SUM,
        dict(zip("abc", asked.blanks, strict=True)) if asked.is_filled_in else {"sum": asked.sum},
        asked=asked,
        working=[example.sum for example in examples if example.works],
        failing=[example.sum for example in examples if not example.works],
        everyday=_in_everyday(page, asked),
    )


def _asked(page: Page) -> _Asked:
    """`a`, `b` and `c` each replace their word in the sum."""
    words, typed = page.chosen.space.word_list, page.asked["sum"]
    text = written(opening_terms(words)) if typed is None else typed
    try:
        terms = read_sum(text, words)
    except InputError:
        terms = []  # working it out says what is wrong
    from_sum = as_analogy(terms) or ("", "", "")
    given = [page.value(blank) for blank in ANALOGY.parameters]
    blanks = [own if word is None else word for word, own in zip(given, from_sum, strict=True)]
    if all(word is None for word in given):
        return _Asked(text, blanks, [term.word for term in terms], False)
    filled = [word.strip() or "?" for word in blanks]
    return _Asked(written(analogy_terms(*filled)), blanks, filled, True)


def _in_everyday(page: Page, asked: _Asked) -> Markup | None:
    """A link to `everyday` if most examples fail here. It keeps the sum if it has the words."""
    examples = tried_examples(page.chosen.space)
    if (
        2 * sum(example.works for example in examples) > len(examples)
        or not page.listings.can_offer_everyday
    ):
        return None
    kept = asked.sum if page.listings.everyday_has(asked.words) else None
    return page.links.change(space=page.listings.everyday, sum=kept)
