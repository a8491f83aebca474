"""Arithmetic: king − man + woman, beside its controls."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from markupsafe import Markup

from ....model.errors import InputError
from ....model.results.analogy_examples import opening_terms, tried_examples
from ....model.results.arithmetic import Arithmetic, analogy, arithmetic
from ....model.vectors.sums import analogy_terms, as_analogy, read_sum, written
from ...figures.arrows import sum_figures
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views.parameters import ANALOGY, SUM
from ...views.site import ARITHMETIC
from ..showing import shows

router = APIRouter(tags=["Word"])


@dataclass(frozen=True)
class _Asked:
    """The form asks one question in two ways, and each follows the other."""

    sum: str
    blanks: list[str]
    words: list[str]
    is_filled_in: bool


@shows(router, ARITHMETIC)
def arithmetic_page(page: Page) -> Response:
    space, labels = page.chosen.space, page.chosen.labels
    asked, examples = _asked(page), tried_examples(space)

    def result() -> Context:
        if asked.is_filled_in:
            a, b, c = asked.blanks
            found = analogy(space, a, b, c, labels)
            json_address = page.links.space_api("/analogy", a=a, b=b, c=c)
        else:
            found = arithmetic(space, asked.sum, labels)
            json_address = page.links.space_api("/arithmetic", sum=asked.sum)
        return {"result": found, "figures": sum_figures(found, space), "json_address": json_address}

    return render(
        page,
        result,
        asked=asked,
        working=[example.sum for example in examples if example.works],
        failing=[example.sum for example in examples if not example.works],
        everyday=_in_everyday(page, asked),
    )


def _asked(page: Page) -> _Asked:
    """`a`, `b` and `c` each replace their word in the sum."""
    words, typed = page.chosen.space.word_list, page.value(SUM)
    text = written(opening_terms(words)) if typed is None else typed
    try:
        terms = read_sum(text, words)
    except InputError:
        terms = []  # working it out says what is wrong
    from_sum = as_analogy(terms) or ("", "", "")
    given = [page.value(blank) for blank in ANALOGY]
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


@router.get("/api/spaces/{name}/analogy")
def analogy_result(chosen: Chosen, a: str, b: str, c: str) -> Arithmetic:
    """`a` is to `b` as `c` is to `answers`. The controls are `with_inputs` and `only_c`."""
    return analogy(chosen.space, a, b, c, chosen.labels)


@router.get("/api/spaces/{name}/arithmetic")
def arithmetic_result(chosen: Chosen, sum: str) -> Arithmetic:
    """The same for any `sum`, such as `king - man + woman`. In an address, + is `%2B`."""
    return arithmetic(chosen.space, sum, chosen.labels)
