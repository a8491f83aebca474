"""Removes whatever is not prose from a user's text, and notes each kind of change."""

import html
from collections.abc import Iterator

import regex

from ..errors import InputError
from .documents import Document
from .gutenberg import books_and_licences
from .hyphens import join_broken_words, join_drop_caps
from .passages import marking
from .tokens import MAX_LETTERS, RAISED_DIGITS, check_accents, normalise

_ODD_SPACE = regex.compile(r"[^\P{Zs} ]")
_COLOUR_CODE = regex.compile(r"\x1b\[[\d;]{0,40}m")
_SOFTLY_BROKEN = regex.compile(r"\u00ad *\n\s*")
_DATE, _TIME = r"\d{1,4}[./-]\d\d?[./-]\d{1,4}\.?", r"\d\d?[:.]\d\d([:.]\d\d)?(\s?[ap]\.? ?m\.?)?"
_STAMP = regex.compile(
    rf"^\u200e?(\[({_DATE},? )?{_TIME}(, {_DATE})?\]|{_DATE}[, T]+{_TIME}( -)?)"
    r" ?(<[^<>\n]{1,30}>|[^:\n]{1,40}:(?=\s))?"
    r"( ?\u200e?<?(media|image|video|audio|sticker|gif) omitted>?)?",
    regex.IGNORECASE | regex.MULTILINE,
)
_CLOCK = regex.compile(r"^.*?\b\d\d?:\d\d\b", regex.MULTILINE)
_ADDRESS = regex.compile(
    r"""\b(https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]]|\b[\w.+-]{1,64}+@[\w-]++(\.[\w-]++)+"""
)
_TAG = regex.compile(
    r"</?(a|b|br|div|em|font|i|p|span|strong|u)(\s[^<>=]{1,40}=[^<>]{1,300})? ?/?>",
    regex.IGNORECASE,
)
_ENTITY = regex.compile(r"&#?\w{2,8};")
_FOOTNOTE_MARK = regex.compile(
    rf"{RAISED_DIGITS.pattern}|\[(\^?\d{{1,4}}|note \d+|edit|citation needed)\]"
    r"|(?<=\S)\[[a-z]\](?!\w)"
)
_WORD_AND_NUMBER = regex.compile(r"\b(\p{L}\p{Ll}{2,}+)\d{1,3}\b")
_WORD = regex.compile(r"\b\p{L}++\b")
_OVERLONG = regex.compile(rf"\b\w{{{MAX_LETTERS + 1},}}")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Scripts that are usually written without spaces, each with the most that its words average.
_UNSPACED = {
    regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+"): 3.5,
    regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"): 10,
}


def without_wrapping(document: Document) -> Document:
    """Removes a Gutenberg licence and a chat's timestamps, which any kind of file may have."""
    text = _SOFTLY_BROKEN.sub("", _ODD_SPACE.sub(" ", "\n".join(document.text.splitlines())))
    books = document.holding(books_and_licences(text))
    what = "times and senders at the start of lines"
    stamps = ((stamp.span(), what) for stamp in _STAMP.finditer(books.text))
    return books.holding(marking(books.text, stamps))


def tidy(document: Document) -> tuple[str, list[str]]:
    """The document's prose with its characters normalised, and notes on what was changed."""
    name = f"“{document.name}”"
    check_accents(document.text, name)
    notes = [*doubts_about(document), *document.notes]
    prose = without_wrapping(document)
    notes += (part.note for part in prose.left_out)

    def noted(what: str, changed: tuple[str, int]) -> str:
        text, changes = changed
        if changes:
            notes.append(f"{what}: {changes:,} in {name}.")
        return text

    text = _ENTITY.sub(lambda match: html.unescape(match[0]), prose.text)
    text = noted("A terminal's colour codes were left out", _COLOUR_CODE.subn("", text))
    text = noted("Tags such as <i> were left out", _TAG.subn(" ", text))
    text = noted("Web and email addresses were left out", _ADDRESS.subn(" ", text))
    text = noted("Footnote marks were left out", _FOOTNOTE_MARK.subn("", text))
    text = normalise(text)
    text = noted("Passages with no spaces between words were left out", _spaced_only(text, name))
    text = noted(f"Runs of over {MAX_LETTERS} letters were left out", _OVERLONG.subn(" ", text))
    text = noted("Drop caps were joined to their words", join_drop_caps(text))
    text = noted("Words that were broken over two lines were joined", join_broken_words(text))
    text = noted("Numbers on the ends of words were left out", _without_numbers_on_words(text))
    text = noted("A capital I was read as the Turkish ı", _turkish_capitals(text))
    return text, notes


def doubts_about(document: Document) -> list[str]:
    """What a person should look at before trusting a model of this text."""
    doubts, sample = document.doubts_about_letters(), document.text[:100_000]
    lines = sum(1 for line in sample.splitlines() if line.strip())
    if len(_CLOCK.findall(_STAMP.sub("", sample))) > max(lines / 4, 20):
        doubts.append(
            f"Many lines of “{document.name}” hold a time. If it is a chat or a log, its stamps "
            "and names count as words, and may be the commonest."
        )
    return doubts


def _spaced_only(text: str, name: str) -> tuple[str, int]:
    """With no spaces a whole clause would pass for a word. Text that has been split is kept."""
    left_out = 0
    for script, longest_mean in _UNSPACED.items():
        runs = list(_lengths(script, text))
        if sum(runs) > longest_mean * len(runs):
            if sum(runs) > sum(_lengths(_LETTERS, text)) / 2:
                raise InputError(
                    f"{name} is written without spaces between its words, as Chinese, Japanese "
                    "and Thai are. Split it into words first, with a word segmenter."
                )
            text, left_out = script.sub(" ", text), left_out + len(runs)
    return text, left_out


def _lengths(pattern: regex.Pattern[str], text: str) -> Iterator[int]:
    return (match.end() - match.start() for match in pattern.finditer(text))


def _without_numbers_on_words(text: str) -> tuple[str, int]:
    """A PDF gives brother² as brother2. Only a word that also stands alone loses its number."""
    numbered = _WORD_AND_NUMBER.findall(text)
    alone = set(numbered) and set(numbered).intersection(match[0] for match in _WORD.finditer(text))
    mended = _WORD_AND_NUMBER.sub(lambda match: match[1] if match[1] in alone else match[0], text)
    return mended, sum(word in alone for word in numbered)


def _turkish_capitals(text: str) -> tuple[str, int]:
    """Elsewhere I is the capital of i, so “Irmak” and “ırmak” would be two words."""
    if text.count("ı") < len(text) / 100:
        return text, 0
    mended: tuple[str, int] = regex.subn(
        r"\b\w*I\w*", lambda word: word[0].replace("I", "ı").lower(), text
    )
    return mended
