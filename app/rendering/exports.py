"""All that can be taken out of an experiment or a space, by command or as a download."""

from typing import Literal, get_args

from ...model.errors import InputError
from ...model.experiment.record import Experiment, RunName
from ...model.results.maps import embeddings
from ...model.sentences.layout import mapped_part
from ...model.storage.bundle_export import bundle_file
from ...model.storage.library import Library
from ...model.storage.zipping import zipped
from ...model.text.labels import LabelSet
from ...model.vectors.export import Pieces, space_files, table_files, whole
from ...model.vectors.space import Space
from .downloads import ANY, ZIP, File
from .standalone import figures_file

ExportFormat = Literal["projector", "word2vec", "csv", "figures"]
DownloadFormat = Literal[ExportFormat, "bundle"]


def export_files(
    experiment: Experiment | Space,
    labels: LabelSet | None,
    format: ExportFormat,
    run: RunName = "real",
) -> dict[str, bytes]:
    """File names with their contents."""
    if format not in get_args(ExportFormat):
        raise InputError(
            f"The formats here are {', '.join(get_args(ExportFormat))}. "
            "A bundle comes from a library, by export_bundle."
        )
    return whole(_files(experiment, labels, format, run))


def streamed_files(
    library: Library, name: str, label_set: str | None, format: DownloadFormat, run: RunName
) -> dict[str, Pieces]:
    """The files of a stored experiment or space, in any format. Each is made as it is read."""
    if format == "bundle":
        if label_set or run != "real":  # whoever asks for a part must not pass on the whole
            raise InputError("A bundle holds both runs and every label set, so choose neither.")
        return dict([bundle_file(library, name)])
    space = library.space(name)
    return _files(library.trained(name) or space, library.labels(space, label_set), format, run)


def as_one_file(
    library: Library, name: str, label_set: str | None, format: DownloadFormat, run: RunName
) -> File:
    """Several files go into a zip."""
    files, spelt = streamed_files(library, name, label_set, format, run), library.entry(name).name
    prefix = spelt if format == "figures" else f"{spelt}-{run}"
    if len(files) > 1:
        return f"{prefix}-{format}.zip", zipped(files, compression_level=1), ZIP
    [(file, pieces)] = files.items()
    return (file, pieces, ZIP) if format == "bundle" else (f"{prefix}-{file}", pieces, ANY)


def _files(
    source: Experiment | Space, labels: LabelSet | None, format: ExportFormat, run: RunName
) -> dict[str, Pieces]:
    if isinstance(source, Experiment):
        if format == "figures":
            return {"figures.html": iter([figures_file(source, labels).encode()])}
        return table_files(embeddings(source, labels, run), format)
    if source.sentences and run == "shuffled":
        source = mapped_part(source)  # its control is made only for the texts on the map
    if format == "figures":
        source.require_words()
        raise InputError(
            f"The figures need a trained model, and “{source.name}” has only words and "
            "their vectors. Export those as word2vec, projector or csv."
        )
    return space_files(source, labels, format, run)
