"""Makes a set of sentences: from texts and a model, or from vectors that a model has made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Self

import numpy as np

from ..arrays import unit_rows
from ..errors import InputError, blaming
from ..lab.files.downloads import fetch_model
from ..lab.files.model_files import is_downloaded, is_sentence_model, local_folder
from ..lab.running.encoders import SentenceEncoder, load_encoder
from ..lab.running.loading import load_quietly
from ..progress import Progress, Report, ignore
from ..storage.imported import Imported
from ..storage.library import Library
from ..text.documents import TextFile
from ..text.passages import many
from ..text.text_lists import Texts, usable_texts
from ..text.text_reading import ReadAs, TextsPreview, read_and_preview
from ..vectors.sentence_rows import set_of
from ..vectors.sentence_set import Sentences
from ..vectors.space import Space

TRIED_TEXTS = 16
SAME_MODEL = 0.85
"""The least mean cosine between a set's vectors and the model's own. It is under 1 because the
vectors may have been rounded, or made with a prompt such as “passage: ”."""


def embed_texts(
    model: SentenceEncoder,
    texts: Texts | Sequence[str],
    *,
    name: str,
    columns: Mapping[str, Sequence[object]] | None = None,
    report: Report = ignore,
) -> Space:
    """A set of sentences. With a list of texts, `columns` may give other values for each text."""
    read = texts if isinstance(texts, Texts) else _listed(texts, columns or {})
    started = monotonic()
    for share, vectors in model.encode_in_slices(read.texts):  # noqa: B007
        left = (monotonic() - started) * (1 - share) / share
        report(Progress(f"Embedding {many(len(read.texts), 'text')}", share, left))
    space = set_of(name, read, vectors)
    return _made_by(model, space, sentences_of(space))


def _listed(texts: Sequence[str], columns: Mapping[str, Sequence[object]]) -> Texts:
    """pandas gives NaN for an empty cell, and NaN is the one value that differs from itself."""

    def as_cells(values: Sequence[object]) -> list[str]:
        return ["" if value is None or value != value else str(value) for value in values]

    if isinstance(texts, str):
        raise InputError("Give a list of texts. To read a file, use read_texts(path).")
    for heading, values in columns.items():
        if len(values) != len(texts):
            raise InputError(
                f"The column “{heading}” has {many(len(values), 'value')}, "
                f"but there are {len(texts):,} texts."
            )
    beside = {str(heading): as_cells(values) for heading, values in columns.items()}
    return usable_texts("a list", as_cells(texts), beside)


def sentences_of(space: Space) -> Sentences:
    if space.sentences is None:
        raise InputError(f"This needs a set of sentences, and “{space.name}” has single words.")
    return space.sentences


@blaming("model")
def name_model(model: SentenceEncoder, space: Space) -> Space:
    """The set with its model named. Searching with any other model would give nonsense."""
    sentences = sentences_of(space)
    wrong = f"{Path(model.name).name} did not make the vectors of “{space.name}”"
    if model.dimensions != space.dimensions:
        raise InputError(
            f"{wrong}: it gives {model.dimensions:,} numbers for a text, "
            f"and they have {space.dimensions:,}."
        )
    rows = np.unique(np.linspace(0, space.size - 1, TRIED_TEXTS).astype(int))
    own = unit_rows(model.encode([space.words[row] for row in rows]))
    if (match := float((own * unit_rows(space.vectors[rows])).sum(axis=1).mean())) < SAME_MODEL:
        raise InputError(
            f"Either {wrong}, or their texts are in another order. For the same texts, its "
            f"vectors have an average cosine of {match:.2f} with them, where 1 is a perfect match."
        )
    return _made_by(model, space, sentences)


def _made_by(model: SentenceEncoder, space: Space, sentences: Sentences) -> Space:
    made = replace(sentences, model=model.lasting_name, cut_off=model.cut_off(space.words))
    return replace(space, sentences=made)


@blaming("model")
def ready_encoder(name: str, device: str, report: Report) -> SentenceEncoder:
    """For a command or a job, which downloads the model if it is not here yet."""
    if not (is_downloaded(name) and is_sentence_model(name)):
        fetch_model(name, report)
    report(Progress("Loading the model"))
    load_quietly()
    return load_encoder(name, device)


def naming(model: str, device: str, space: Space, report: Report) -> Space:
    return name_model(ready_encoder(model, device, report), space)


def name_stored_model(
    library: Library, name: str, model: str, device: str, report: Report
) -> Imported:
    library.own_folder(name)  # an included set cannot be changed
    identity, space = library.identity(name), library.space(name)
    if (known := sentences_of(space).model) and is_downloaded(known):
        raise InputError(f"The model of “{space.name}” has already been named.")
    named = sentences_of(naming(model, device, space, report))
    assert named.model
    library.save_model(name, identity, named.model, named.cut_off)
    return Imported.of(replace(space, sentences=named))


@dataclass(frozen=True)
class EmbedRequest:
    file: TextFile
    column: str | None
    read_as: ReadAs | None
    model: str
    device: str = "cpu"
    name: str = ""
    """A preview needs none."""

    def checked(self, library: Library, name: str) -> Self:
        with blaming("name"):
            name = library.free_space_name(name)
        with blaming("model"):
            local_folder(self.model)  # refuses what is neither a folder nor a well-formed name
        library.check_room(is_space=True)
        return replace(self, name=name)

    def preview(self, report: Report = ignore) -> TextsPreview:
        return read_and_preview(self.file, self.column, self.read_as)[1]

    def carry_out(self, library: Library, report: Report = ignore) -> Imported:
        report(Progress("Reading the texts"))
        texts, preview = read_and_preview(self.file, self.column, self.read_as)
        model = ready_encoder(self.model, self.device, report)
        space = embed_texts(model, texts, name=self.name, report=report)
        report(Progress("Saving", 1))
        library.save_space(space)
        imported = Imported.of(space)
        return replace(imported, notes=(preview.finding, *imported.notes))
