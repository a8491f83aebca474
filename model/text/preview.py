"""What was read, to look at before training: a model of a misread text looks like any other."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..progress import Progress
from .corpus import MIN_COUNT, Corpus
from .documents import Document, check_word_count
from .encodings import encoding_title
from .passages import LeftOut, many, shortened
from .tidying import doubts_about, without_wrapping

MIN_VOCABULARY = 20
FIRST_LINES, LINE_CHARACTERS, COMMONEST = 4, 200, 20
LARGE_SHARE = 0.1


@dataclass(frozen=True)
class FileRead:
    name: str
    kind: str
    encoding: str | None
    """None for a PDF, a Word file or an EPUB, which has no one encoding to get wrong."""
    guessed: bool

    @classmethod
    def of(cls, document: Document) -> "FileRead":
        encoding = encoding_title(document.encoding) if document.encoding else None
        return cls(document.name, document.kind, encoding, document.is_guessed)

    @property
    def how(self) -> str:
        encoding = f", in {self.encoding}" if self.encoding else ""
        return f"{self.kind}{encoding}{' (a guess)' if self.guessed else ''}"


@dataclass(frozen=True)
class WordCount:
    word: str
    count: int


@dataclass(frozen=True)
class Preview:
    finding: str
    files: list[FileRead]
    words: int
    sentences: int
    vocabulary: int
    first_lines: list[str]
    commonest: list[WordCount]
    warnings: list[str]
    notes: list[str]
    """What was left out or changed, and how the sentences were found."""
    refusal: str | None
    """Why it cannot be trained on, if it cannot."""
    left_out: list[LeftOut] = field(default_factory=list)
    """The passages that did not look like prose, by file and kind."""
    large_share: str | None = None
    """A sentence that says so, if they are a large share of the whole."""

    @property
    def largest_left_out(self) -> list[LeftOut]:
        return sorted(self.left_out, key=lambda part: -part.words)[:4]

    @classmethod
    def of(cls, corpus: Corpus, documents: Sequence[Document] = ()) -> "Preview":
        words, sentences, vocabulary = len(corpus.ids), len(corpus.sentences), len(corpus.index)
        doubts = (doubt for document in documents for doubt in doubts_about(document))
        warnings = list(dict.fromkeys(doubts))
        commonest = zip(corpus.vocabulary[1 : COMMONEST + 1], corpus.counts[1:], strict=False)
        left_out = [part for document in documents for part in without_wrapping(document).left_out]
        in_full = {
            part.note: f"{part.note[:-1]}, such as “{part.examples[0].rstrip('.')}”."
            for part in left_out
        }
        return cls(
            f"Read {many(words, 'word')} in {many(sentences, 'sentence')}. The model would learn "
            f"{many(vocabulary, 'word')}: those that occur {MIN_COUNT} times or more.",
            [FileRead.of(document) for document in documents],
            words,
            sentences,
            vocabulary,
            [shortened(line, LINE_CHARACTERS) for line in corpus.sentences[:FIRST_LINES]],
            [WordCount(word, int(count)) for word, count in commonest],
            warnings,
            [in_full.get(note, note) for note in corpus.notes if note not in warnings],
            _refusal(corpus),
            left_out,
            _large_share(left_out, words),
        )


@dataclass(frozen=True)
class TextRead(Progress):
    """Reported once, before any training."""

    preview: Preview = field(kw_only=True)


def check_enough_text(corpus: Corpus) -> None:
    check_word_count(len(corpus.ids))
    if len(corpus.index) < MIN_VOCABULARY:
        raise InputError(
            f"Only {len(corpus.index)} different words occur {MIN_COUNT} times or more in this "
            f"text, and training needs {MIN_VOCABULARY}. Words must have spaces between them."
        )


def _refusal(corpus: Corpus) -> str | None:
    try:
        check_enough_text(corpus)
    except InputError as error:
        return str(error)
    return None


def _large_share(left_out: list[LeftOut], words_read: int) -> str | None:
    marked = sum(part.words for part in left_out)
    is_kept = any(part.is_kept for part in left_out)
    share = min(marked / max(words_read + (0 if is_kept else marked), 1), 1)
    if share < LARGE_SHARE:
        return None
    done = "it is kept, as you asked" if is_kept else "was left out"
    return f"About {share:.0%} of the text did not look like prose, and {done}."
