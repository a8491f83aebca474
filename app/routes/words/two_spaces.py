"""Two spaces: one word's neighbours in each, and the words that moved most."""

from fastapi import Response
from markupsafe import Markup

from ....model.errors import WordlensError
from ....model.results.two_spaces import OPENING_WORD, Overlap, TwoSpaces, can_compare
from ....model.storage.library import MELVILLE, SHIPPED
from ....model.text.user_input import row_of
from ....model.vectors.space import Space
from ...figures.figure import Figure, Spec, marked_line, shortened
from ...figures.style import INK
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views.site import TWO_SPACES
from ..questions import question_page
from ..showing import shows

MOST_TRIED = 6
"""When no second space is named, this many are tried for words in common with the first."""


@shows(TWO_SPACES)
def two_spaces_page(page: Page) -> Response:
    word, name, names = page.asked["word"], page.asked["other"], _others(page)
    if name in ("", page.chosen.name):
        name = next((offered for offered in names[:MOST_TRIED] if _meets(page, offered)), names[0])

    listed = page.listings.experiments | page.listings.spaces

    def show(found: TwoSpaces) -> Context:
        shown = {"word": found.word} if word is None else {}
        return {"other": page.library.space(name), "figure": overlap_figure(found), **shown}

    return question_page(
        page,
        show,
        None,
        {"other": name},
        word=word or "",
        other_name=name,
        others={offered: offered for offered in listed if offered in names},
        examples=_examples(page),
        everyday=_in_everyday(page, word, name) if word and name in names else None,
    )


def _others(page: Page) -> list[str]:
    """The other spaces, in the order in which to try them. Melville and `tuned` share a recipe."""
    shipped = (page.library.name_of_shipped(MELVILLE), SHIPPED[1], page.listings.everyday)
    listed = page.listings.experiments | page.listings.spaces
    names = dict.fromkeys((*shipped, *(name for name in listed if name not in SHIPPED), *SHIPPED))
    return [name for name in names if name in listed and name != page.chosen.space.name]


def _meets(page: Page, name: str) -> bool:
    try:
        return can_compare(page.chosen.space, page.library.space(name))
    except WordlensError:
        return False


def _examples(page: Page) -> dict[str, dict[str, str]]:
    austen, melville = {"experiment": SHIPPED[1]}, page.library.name_of_shipped(MELVILLE)
    offered = {
        "sea in Austen and Melville": austen | {"other": melville},
        "in Melville and everyday": {"space": melville, "other": page.listings.everyday},
        "in Austen and everyday": austen | {"other": page.listings.everyday},
    }
    return {name: changes | {"word": OPENING_WORD} for name, changes in offered.items()}


def _in_everyday(page: Page, word: str, other: str) -> Markup | None:
    """A link that swaps `everyday` for the space that lacks the word, or else to its Word page."""

    def has(space: Space) -> bool:
        return row_of(word.strip(), space.word_list) is not None

    everyday = page.listings.everyday
    if everyday not in page.listings.spaces:
        return None
    here, there = has(page.chosen.space), has(page.library.space(other))
    if (here and there) or not has(page.library.space(everyday)):
        return None
    if here != there and everyday not in (page.chosen.name, other):
        changes = {"other": everyday} if here else {"space": everyday, "other": other}
        return page.links.change(**changes)
    address = page.links.plain("/word", space=everyday, word=word)
    return Markup('href="{}"').format(address)


def overlap_figure(found: TwoSpaces) -> Figure:
    def line(name: str, overlap: Overlap, colour: str, dash: str, symbol: str) -> Spec:
        kept = range(len(overlap.shares))
        return marked_line(name, kept, overlap.shares, colour, symbol, 7, dash=dash)

    looks = (("6px,3px", "x"), ("2px,3px", "square-open"))
    data = [line("the two spaces", found.between, INK, "solid", "circle")]
    data += [
        line(f"two seeds of {shortened(seeds.spaces[0])}", seeds, "var(--control)", *look)
        for seeds, look in zip(found.two_seeds, looks, strict=False)
    ]
    layout = {
        "xaxis": {"dtick": 1, "showgrid": False, "title": {"text": "neighbours kept, of 10"}},
        "yaxis": {"rangemode": "tozero", "tickformat": ".0%", "title": {"text": "of the words"}},
        "showlegend": True,
    }
    first, second = found.between.spaces
    title = f"Neighbours that {found.compared:,} words keep from “{first}” to “{second}”"
    return Figure("overlap", title, ("between", "neighbours kept", "share of words"), data, layout)
