"""What counts as a word. Corpora, typed sentences and label files all split text here."""

import unicodedata

import regex

# The same split as NLTK's Gutenberg reader, so "don't" gives don, ', t.
_TOKEN = regex.compile(r"\w+|[^\w\s]+")
# Marks count as letters, or the vowel signs of Indic scripts would break every word.
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d]*")

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´`", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff\ufe0f", "")  # invisible: soft hyphens and the like
    | {"_": " "}  # _italics_
)


def normalise(text: str) -> str:
    """One spelling for text that looks the same."""
    return unicodedata.normalize("NFKC", text.translate(_PLAIN))


def tokenise(text: str) -> list[str]:
    """Words, numbers and punctuation, as written."""
    tokens: list[str] = _TOKEN.findall(text)
    return tokens


def is_word(token: str) -> bool:
    return token.isalpha() or _WORD.fullmatch(token) is not None


def words_of(text: str) -> list[str]:
    """The words that a model sees: letters only, in lower case."""
    return [token.lower() for token in tokenise(text) if is_word(token)]


def places_of(word: str, text: str) -> list[tuple[int, int]]:
    """Where in the text the word stands, as (start, end) pairs."""
    return [match.span() for match in _TOKEN.finditer(text) if match[0].lower() == word]
