"""Writes a shipped space with all that serving it would otherwise have to compute."""

from dataclasses import replace
from pathlib import Path

from ..progress import Progress, Report
from ..storage.space_format import read_space, write_space
from ..vectors.space import Space
from ..vectors.umap_layout import umap_layout


def ship_space(folder: Path, space: Space, report: Report) -> None:
    # Measured on the rounded numbers, since those are what a reader gets.
    write_space(folder, space, compact=True)
    rounded = read_space(folder)
    for labels in rounded.label_sets.values():
        report(Progress(f"Measuring {space.name} by {labels.title}"))
        rounded.scores(labels)
    report(Progress(f"UMAP of {space.name}"))
    write_space(folder, replace(rounded, umap=umap_layout(rounded)), compact=True)
