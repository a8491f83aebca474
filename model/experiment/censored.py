"""Experiments and spaces as they are shown: the same numbers, with stand-ins for offensive words.

The stand-ins are in the vocabulary itself, so no list, map, sentence or file can have the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any

from ..text.censoring import censor_pieces, censor_words, offensive_spans
from ..text.corpus import Corpus, TagCounts
from ..text.word_list import WordList
from ..vectors.remembering import remembered
from ..vectors.sentence_set import Sentences
from ..vectors.space import Space
from .record import Experiment


@dataclass(frozen=True, eq=False, kw_only=True)
class _CensoredCorpus(Corpus):
    hidden: dict[str, int] = field(repr=False)
    true_hash: str

    @cached_property
    def word_list(self) -> WordList:
        return WordList(self.vocabulary, 1, self.counts, self.hidden)

    @cached_property
    def hash(self) -> str:
        return self.true_hash

    def quote(self, sentence: int, word: str) -> tuple[str, str, str]:
        row = self.index[word]
        spelt = next((true for true, own in self.hidden.items() if own == row), word)
        return super().quote(sentence, spelt)

    def as_shown(self, pieces: Sequence[str]) -> list[str]:
        return censor_pieces(pieces)


@remembered
def censored_experiment(experiment: Experiment) -> Experiment:
    return replace(experiment, corpus=_censored_corpus(experiment.corpus))


def censored_space(space: Space) -> Space:
    return _with_stand_ins(space) or space


@remembered
def _with_stand_ins(space: Space) -> Space | None:
    """Gives None if no word is censored, since caching a space under itself would keep it alive."""
    if space.sentences:
        return _censored_set(space, space.sentences)
    words, hidden = censor_words(space.words)
    return replace(space, words=words, hidden=hidden) if hidden else None


def _censored_set(space: Space, sentences: Sentences) -> Space | None:
    about = (space.source, *space.notes, *sentences.columns)
    cells = {*space.words, *about, *chain(*sentences.columns.values())}
    changed = {cell: censor_pieces([cell])[0] for cell in cells if offensive_spans(cell)}
    if not changed:
        return None

    def shown(texts: Sequence[str]) -> list[str]:
        return [changed.get(text, text) for text in texts]

    headings, _ = censor_words(list(sentences.columns))  # which keeps them all different
    columns = dict(zip(headings, map(shown, sentences.columns.values()), strict=True))
    starts = {row: space.words[row][:read] for row, read in sentences.cut_off.items()}
    cut_off = {row: len(censor_pieces([start])[0]) for row, start in starts.items()}
    sentences = replace(sentences, columns=columns, cut_off=cut_off)
    source, *notes = shown([space.source, *space.notes])
    return replace(
        space,
        words=shown(space.words),
        source=source,
        notes=tuple(notes),
        label_sets=sentences.label_sets(),
        sentences=sentences,
    )


@remembered
def _censored_corpus(corpus: Corpus) -> Corpus:
    words, hidden = censor_words(corpus.vocabulary)

    def renamed(tags: TagCounts) -> TagCounts:
        return {words[hidden[word]] if word in hidden else word: tags[word] for word in tags}

    tags = corpus.tags and replace(
        corpus.tags, universal=renamed(corpus.tags.universal), penn=renamed(corpus.tags.penn)
    )
    same = {part.name: getattr(corpus, part.name) for part in fields(corpus)}
    changed: dict[str, Any] = same | {"vocabulary": words, "tags": tags}
    return _CensoredCorpus(**changed, hidden=hidden, true_hash=corpus.hash)
