"""Part-of-speech tags for an English corpus. They are used to grade a model, never to train it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from nltk.tag import PerceptronTagger, map_tag

from . import nltk_data
from .corpus import Corpus, TagCounts, Tags
from .english import in_usual_case, is_in_capitals
from .tokens import lower_case, tokenise

MAX_TAGGED_WORDS = 500_000


def tag(corpus: Corpus, on_progress: Callable[[float], None]) -> Tags:
    """Tag the sentences as written, with their case and punctuation."""
    nltk_data.require(*nltk_data.TAGGER)
    tagger = PerceptronTagger()
    stride = math.ceil(len(corpus.ids) / MAX_TAGGED_WORDS)
    sentences = corpus.sentences[::stride]
    if is_in_capitals(corpus):
        sentences = list(map(in_usual_case, sentences))
    penn: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for done, sentence in enumerate(sentences):
        if done % 500 == 0:
            on_progress(done / len(sentences))
        for token, penn_tag in tagger.tag(tokenise(sentence)):
            if (word := lower_case(token)) in corpus.index:
                penn[word][penn_tag] += 1

    universal: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, counts in penn.items():
        for penn_tag, times in counts.items():
            universal[word][map_tag("en-ptb", "universal", penn_tag)] += times
    sample = f", on one sentence in {stride}" if stride > 1 else ""
    return Tags(f"NLTK's perceptron tagger{sample}", _ranked(universal), _ranked(penn))


def borrow_tags(corpus: Corpus, lenders: Iterable[Corpus]) -> Tags:
    """The tags that the same words have in other corpora, for when the tagger cannot be had."""
    universal: defaultdict[str, Counter[str]] = defaultdict(Counter)
    penn: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tags in (lender.tags for lender in lenders if lender.tags):
        for word in filter(corpus.index.__contains__, tags.universal):
            universal[word].update(tags.universal[word])
            penn[word].update(tags.penn[word])
    coverage = len(universal) / len(corpus.index)
    source = f"the shipped corpora's tags, which cover {coverage:.0%} of this vocabulary"
    return Tags(source, _ranked(universal), _ranked(penn))


def _ranked(counts: Mapping[str, Counter[str]]) -> TagCounts:
    return {word: dict(tags.most_common()) for word, tags in counts.items()}
