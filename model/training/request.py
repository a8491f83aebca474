"""A request for a new experiment: checked at once, so that a queue holds only work that can run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from ..errors import blaming
from ..experiment.recipe import Recipe
from ..progress import Progress, Report, ignore
from ..storage.experiment_format import shipped_corpus
from ..storage.library import Library
from ..storage.sharing import share, share_alone
from ..text.corpus import Corpus
from ..text.documents import TextFile, check_size, check_word_count, doubting_letters
from ..text.label_file import LabelTable
from ..text.labels import tagged_label_sets
from ..text.named_corpora import GUTENBERG, SHIPPED_CORPORA, corpus_name
from ..text.preview import Preview
from ..text.readers import plain_document, read_files
from ..text.tidying import tidy
from ..text.tokens import check_accents, words_of
from .recipes import check_seed

SURELY_ENOUGH_CHARACTERS = 200_000

TrainingText = str | Sequence[TextFile]


@dataclass(frozen=True)
class Saved:
    name: str
    labels: str | None = None
    """The name of the label set that came with the request, if one did."""


@dataclass(frozen=True)
class TrainingRequest:
    name: str
    text: TrainingText = field(repr=False)
    """The name of a corpus, or the user's own files."""
    recipe: Recipe
    seed: int = 0
    labels: LabelTable | None = None
    seeds: int = 1
    shared: bool = False
    """Whether the user has agreed to share what is made from their own files."""

    def checked(self, library: Library) -> Self:
        """For what a person gave, by command, form or API. An error names the field at fault."""
        with blaming("settings"):
            check_seed(self.seed, self.seeds)
        with blaming("name"):
            name = library.free_name(self.name)
        with blaming("text"):
            if isinstance(text := self.text, str):
                text = corpus_name(text)
            else:
                check_files(text)
        library.check_room()
        return replace(self, name=name, text=text)

    @property
    def is_private(self) -> bool:
        uses_own_files = not isinstance(self.text, str) or self.labels is not None
        return uses_own_files and not self.shared

    def carry_out(self, library: Library, report: Report = ignore) -> Saved:
        """Prepare, train and save."""
        report(Progress("Starting"))
        # Imported late: whoever only makes a request needs neither torch nor NLTK.
        from .trainer import train
        from .trials import other_seeds

        name = library.free_name(self.name)
        corpus = _corpus(self.text, report)
        extra = [self.labels.for_corpus(corpus)] if self.labels else []
        experiment = train(name, corpus, self.recipe, self.seed, extra, report)
        if self.seeds > 1:
            seeds = range(self.seed + 1, self.seed + self.seeds)
            offered = {found.hash: found for found in (*extra, *tagged_label_sets(corpus).values())}
            labels = offered.get(experiment.main_labels or "")
            results = other_seeds(corpus, labels, self.recipe, seeds, report)
            experiment = replace(experiment, other_seeds=tuple(results))
        names = library.save(experiment, [self.labels] if self.labels else [])
        added = next(iter(names.values()), None)
        if not self.is_private:
            share_alone(library, name)
            if added:
                share(library, name, added, shared=True)
        return Saved(name, added)


def preview_text(text: TrainingText, report: Report = ignore) -> Preview:
    if isinstance(text, str):
        return Preview.of(_corpus(corpus_name(text), report))
    from .preparation import preview_documents

    report(Progress("Reading the text"))
    return preview_documents(read_files(text))


def _corpus(text: TrainingText, report: Report) -> Corpus:
    if isinstance(text, str) and text in SHIPPED_CORPORA:
        return shipped_corpus(text)
    from .preparation import corpus_from_documents, corpus_from_gutenberg

    if isinstance(text, str):
        return corpus_from_gutenberg(GUTENBERG[text], [text], report)
    report(Progress("Reading the text"))
    return corpus_from_documents(read_files(text), report)


def check_files(files: Sequence[TextFile]) -> None:
    """Refuse what plainly cannot be trained on, without preparing it."""
    check_size(sum(len(file.data) for file in files))
    documents = list(filter(None, map(plain_document, files)))
    for document in documents:
        check_accents(document.text, f"“{document.name}”")
    if (
        len(documents) == len(files)
        and sum(len(document.text) for document in documents) < SURELY_ENOUGH_CHARACTERS
    ):
        with doubting_letters(*documents):
            check_word_count(sum(len(words_of(tidy(document)[0])) for document in documents))
