"""Everything that can be taken out of an experiment, for the command line and for downloads."""

import io
import zipfile
from typing import Literal

from ...model.experiment.record import Experiment, RunName
from ...model.results.maps import embeddings
from ...model.text.labels import LabelSet
from ...model.vectors.export import FORMATS
from .standalone import figures_file

ExportFormat = Literal["projector", "word2vec", "csv", "figures"]


def export_files(
    experiment: Experiment, labels: LabelSet | None, format: ExportFormat, run: RunName = "real"
) -> dict[str, bytes]:
    """File names with their contents."""
    if format == "figures":
        return figures_file(experiment, labels)
    return FORMATS[format](embeddings(experiment, labels, run))


def as_one_file(files: dict[str, bytes], archive_name: str) -> tuple[str, bytes]:
    if len(files) == 1:
        return next(iter(files.items()))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return f"{archive_name}.zip", buffer.getvalue()
