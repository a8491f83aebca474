"""Two spaces: one word's neighbours in each, and the words that moved most."""

from collections.abc import Callable

from fastapi import Response
from markupsafe import Markup

from ....model.errors import WordlensError
from ....model.results.two_spaces import OPENING_WORD, Overlap, TwoSpaces, can_compare
from ....model.storage.library import MELVILLE, SHIPPED
from ....model.text.user_input import row_of
from ...figures.figure import Figure, Spec, marked_line, shortened
from ...figures.style import INK
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views.site import NEIGHBOURS, TOKENS, TWO_SPACES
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
        figure = overlap_figure(found, page.listings.title)
        return {"other": page.library.space(name), "figure": figure, **shown}

    return question_page(
        page,
        show,
        None,
        {"other": name},
        word=word or "",
        other_name=name,
        others={offered: title for offered, title in listed.items() if offered in names},
        examples=_examples(page),
        way_on=_way_on(page, word.strip(), name) if word and name in names else None,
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
        "Austen and Moby-Dick": austen | {"other": melville},
        "Moby-Dick and GPT-2": {"space": melville, "other": page.listings.everyday},
        "Austen and GPT-2": austen | {"other": page.listings.everyday},
    }
    return {name: changes | {"word": OPENING_WORD} for name, changes in offered.items()}


def _way_on(page: Page, word: str, other: str) -> tuple[str, Markup] | None:
    """For a word that either space lacks, the text and the attributes of a link that keeps it."""
    listings, links, names = page.listings, page.links, (page.chosen.name, other)
    having = [
        name for name in names if row_of(word, page.library.space(name).word_list) is not None
    ]
    if len(having) == len(names) or not word:
        return None
    third = listings.knowing([word], names)
    if having and third:
        is_here = having[0] == page.chosen.name
        changes = {"other": third} if is_here else listings.naming(third) | {"other": other}
        return f"Compare with “{listings.title(third)}”", links.change(**changes)
    text, address = "See how GPT-2 cuts it into tokens", links.plain(TOKENS.path, text=word)
    if name := having[0] if having else third:
        text = f"Look it up in “{listings.title(name)}”"
        address = links.plain(NEIGHBOURS.path, word=word, **listings.naming(name))
    return text, Markup('href="{}"').format(address)


def overlap_figure(found: TwoSpaces, title_of: Callable[[str], str]) -> Figure:
    def line(name: str, overlap: Overlap, colour: str, dash: str, symbol: str) -> Spec:
        kept = range(len(overlap.shares))
        return marked_line(name, kept, overlap.shares, colour, symbol, 7, dash=dash)

    looks = (("6px,3px", "x"), ("2px,3px", "square-open"))
    data = [line("the two models", found.between, INK, "solid", "circle")]
    data += [
        line(f"{shortened(title_of(seeds.spaces[0]), 30)}, twice", seeds, "var(--control)", *look)
        for seeds, look in zip(found.two_seeds, looks, strict=False)
    ]
    layout = {
        "xaxis": {
            "dtick": 1,
            "showgrid": False,
            "title": {"text": "neighbours in common, out of 10"},
        },
        "yaxis": {
            "rangemode": "tozero",
            "tickformat": ".0%",
            "title": {"text": "share of all words"},
        },
        "showlegend": True,
    }
    first, second = map(title_of, found.between.spaces)
    title = f"Neighbours that {found.compared:,} words keep from “{first}” to “{second}”"
    return Figure("overlap", title, ("between", "neighbours kept", "share of words"), data, layout)
