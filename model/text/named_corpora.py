"""The texts that go by a name."""

from difflib import get_close_matches

from ..errors import InputError

SHIPPED_CORPORA = {
    "novels": (
        "four novels by Jane Austen and Lewis Carroll",
        ("austen-emma", "austen-persuasion", "austen-sense", "carroll-alice"),
    ),
    "moby-dick": ("Moby Dick", ("melville-moby_dick",)),
}
"""Each one's title, and the texts of NLTK's Gutenberg collection that it is made from."""

GUTENBERG = {
    "austen-emma": "Emma",
    "austen-persuasion": "Persuasion",
    "austen-sense": "Sense and Sensibility",
    "bible-kjv": "the King James Bible",
    "blake-poems": "William Blake's poems",
    "bryant-stories": "Stories to Tell to Children",
    "burgess-busterbrown": "The Adventures of Buster Bear",
    "carroll-alice": "Alice's Adventures in Wonderland",
    "chesterton-ball": "The Ball and the Cross",
    "chesterton-brown": "The Wisdom of Father Brown",
    "chesterton-thursday": "The Man Who Was Thursday",
    "edgeworth-parents": "The Parent's Assistant",
    "melville-moby_dick": "Moby Dick",
    "milton-paradise": "Paradise Lost",
    "shakespeare-caesar": "Julius Caesar",
    "shakespeare-hamlet": "Hamlet",
    "shakespeare-macbeth": "Macbeth",
    "whitman-leaves": "Leaves of Grass",
}


def corpus_name(asked: str) -> str:
    """The listed spelling of a corpus's name."""
    name, names = asked.strip().lower().removesuffix(".txt"), [*SHIPPED_CORPORA, *GUTENBERG]
    if name not in names:
        offered = get_close_matches(name, names) or names
        raise InputError(f"There is no corpus “{asked}”. Try: {', '.join(offered)}.")
    return name
