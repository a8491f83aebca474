"""All that can be taken out of an experiment or a space, by command or as a download."""

from typing import Literal, get_args

from ...model.errors import InputError
from ...model.experiment.record import Experiment, RunName
from ...model.results.maps import embeddings
from ...model.storage.bundle_export import bundle_file
from ...model.storage.library import Library
from ...model.storage.zipping import zipped
from ...model.text.labels import LabelSet
from ...model.vectors.export import FORMATS, Pieces, space_files, whole
from ...model.vectors.space import Space
from .downloads import ANY, ZIP, File
from .standalone import figures_file

ExportFormat = Literal["projector", "word2vec", "csv", "figures"]


def export_files(
    experiment: Experiment | Space,
    labels: LabelSet | None,
    format: ExportFormat,
    run: RunName = "real",
) -> dict[str, bytes]:
    """File names with their contents."""
    return whole(streamed_files(experiment, labels, format, run))


def streamed_files(
    subject: Experiment | Space, labels: LabelSet | None, format: ExportFormat, run: RunName
) -> dict[str, Pieces]:
    if format not in get_args(ExportFormat):
        raise InputError(
            f"The formats here are {', '.join(get_args(ExportFormat))}. "
            "A bundle comes from a library, by export_bundle."
        )
    if isinstance(subject, Space):
        if format == "figures":
            raise InputError(
                f"The figures need a trained model, and “{subject.name}” has only words and "
                "their vectors. Export those as word2vec, projector or csv."
            )
        return space_files(subject, labels, format, run)
    if format == "figures":
        files = figures_file(subject, labels)
    else:
        files = FORMATS[format](embeddings(subject, labels, run))
    return {name: iter([content]) for name, content in files.items()}


def bundled_files(
    library: Library, name: str, label_set: str | None, run: RunName
) -> dict[str, Pieces]:
    """Whoever asks for a part must not pass on the whole unawares."""
    if label_set or run != "real":
        raise InputError("A bundle holds both runs and every label set, so choose neither.")
    return dict([bundle_file(library, name)])


def as_one_file(
    library: Library,
    name: str,
    label_set: str | None,
    format: Literal[ExportFormat, "bundle"],
    run: RunName,
) -> File:
    """Several files go into a zip."""
    if format == "bundle":
        [(file, pieces)] = bundled_files(library, name, label_set, run).items()
        return file, pieces, ZIP
    subject = library.find(name)
    files = streamed_files(subject, library.labels(subject, label_set), format, run)
    prefix = subject.name if format == "figures" else f"{subject.name}-{run}"
    if len(files) > 1:
        return f"{prefix}-{format}.zip", zipped(files, compression_level=1), ZIP
    [(file, pieces)] = files.items()
    return f"{prefix}-{file}", pieces, ANY
