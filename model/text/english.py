"""What is known of English: its everyday words, how to tell it, and where it has capitals."""

from functools import cache
from pathlib import Path

import regex

from .corpus import Corpus

_WORD = regex.compile(r"\p{L}+")
_BEGINS_SMALL = regex.compile(r"(?<![\w'])\p{Ll}")
# These make up about a fifth of English prose, and under a twentieth of its neighbours'.
_ENGLISH = "the and of to that with it you she they this have not be for his".split()  # noqa: SIM905


def is_english(corpus: Corpus) -> bool:
    found = sum(corpus.counts[corpus.index[word]] for word in _ENGLISH if word in corpus.index)
    return bool(found >= 0.08 * len(corpus.ids))


def is_in_capitals(corpus: Corpus) -> bool:
    """Whether more than its headings are. The tagger would take nearly every word for a name."""
    lengths = (len(sentence) for sentence in corpus.sentences if not _BEGINS_SMALL.search(sentence))
    return sum(lengths) > sum(map(len, corpus.sentences)) / 10


def in_usual_case(sentence: str) -> str:
    """If every word has a capital, only the first word and the names keep theirs."""
    if _BEGINS_SMALL.search(sentence):
        return sentence
    small, known = sentence.lower(), everyday_words()
    first = _WORD.search(small)

    def spelt(match: regex.Match[str]) -> str:
        word: str = match[0]
        is_name = word == "i" or (word not in known and word.title() in known)
        return word.title() if is_name or match.start() == first.start() else word

    usual: str = _WORD.sub(spelt, small)
    return usual


@cache
def everyday_words() -> dict[str, str]:
    """Each word, with its universal tag, or "" where no class is clear. Names have a capital."""
    lines = Path(__file__).with_name("everyday_words.txt").read_text("utf-8").splitlines()
    entries = (line.partition(" ") for line in lines if not line.startswith("#"))
    return {word: tag for word, _, tag in entries}
