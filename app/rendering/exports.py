"""All that can be taken out of an experiment or a space, by command or as a download."""

from typing import Literal
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

from ...model.errors import InputError
from ...model.experiment.record import Experiment, RunName
from ...model.results.maps import embeddings
from ...model.storage.zipping import zipped
from ...model.text.labels import LabelSet
from ...model.vectors.export import FORMATS, Pieces, space_files, whole
from ...model.vectors.space import Space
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


def download(
    subject: Experiment | Space, labels: LabelSet | None, format: ExportFormat, run: RunName
) -> Response:
    """One file, or a zip of several."""
    files = streamed_files(subject, labels, format, run)
    if len(files) > 1:
        files = {f"{format}.zip": zipped(files, compression_level=1)}
    [(name, pieces)] = files.items()
    prefix = subject.name if format == "figures" else f"{subject.name}-{run}"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(f'{prefix}-{name}')}"}
    return StreamingResponse(pieces, 200, headers, "application/octet-stream")
