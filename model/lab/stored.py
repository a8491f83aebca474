"""Stores the answers to the built-in examples in `artifacts/lab/`, for when there is no model."""

from collections.abc import Iterator
from typing import Any

from ..progress import Progress, Report
from ..storage.atomic_files import ARTIFACTS
from ..storage.shipped import SUFFIX, write_shipped
from .experiments import all_questions
from .files.catalogue import NO_MODEL
from .files.downloads import download
from .questions import Call, steps_of
from .running.models import load_any
from .steps import run_to_end

FOLDER = ARTIFACTS / "lab"


def stored_models() -> list[str]:
    return sorted({model for question in all_questions() for model in question.stored_for})


def stored_calls(model: str) -> Iterator[Call[Any]]:
    """Some follow from the stored answer to an earlier one, so they are made one at a time."""
    for question in all_questions():
        yield from question.stored_calls(model)


def store_examples(report: Report) -> None:
    outdated = set(FOLDER.iterdir())
    for name in stored_models():
        model = []
        if name != NO_MODEL:
            report(Progress(f"Downloading {name}"))
            download(name)
            model.append(load_any(name))
        for call in stored_calls(name):
            report(Progress(f"The lab's examples: {call.question.name} {name}"))
            answer = run_to_end(steps_of(call.question.compute, call.arguments, *model))
            write_shipped(f"lab/{call.key}", answer)
            outdated.discard(FOLDER / f"{call.key}{SUFFIX}")
    for file in outdated:
        file.unlink()
