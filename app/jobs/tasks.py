"""The small model's slow work: putting it in a queue, and the names that queued work holds."""

import threading
from collections.abc import Hashable
from functools import partial
from itertools import count

from ...model.errors import ConflictError, blaming
from ...model.evidence.argument import stored_checks
from ...model.experiment.record import Experiment
from ...model.experiment.umap_view import umap_view
from ...model.progress import Progress, Report
from ...model.storage.library import Library
from ...model.storage.safe_names import folded
from ...model.text.labels import LabelSet
from ...model.training.request import TrainingRequest
from .job_queue import Job, JobQueue
from .worker import Task


class ExperimentTasks:
    def __init__(self, library: Library, queue: JobQueue) -> None:
        self._library, self._queue = library, queue
        self._queueing = threading.Lock()

    def rename(self, name: str, to: str) -> str:
        """A name that a job is training towards is taken, or that job's work would be lost."""
        self._check_not_queued(to.strip())
        return self._library.rename(name, to)

    def spare_name(self, stem: str) -> str:
        taken = {folded(entry.name) for entry in self._library.entries()}
        taken |= {folded(job.title) for job in self._queue.jobs if job.active}
        return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)

    def start_training(self, request: TrainingRequest) -> Job:
        task = partial(request.carry_out, self._library)
        with self._queueing, blaming("name"):
            self._check_not_queued(request.name)
            return self._queue.submit("train", request.name, task, ("train", folded(request.name)))

    def start_umap(self, name: str) -> Job:
        self._library.own_folder(name)
        task = partial(_make_umap, self._library, name)
        return self._queue.submit("umap", f"UMAP of {name}", task, key=("umap", name))

    def checking(
        self, experiment: Experiment, labels: LabelSet | None
    ) -> tuple[Hashable, Task] | None:
        """The key and task for its checks, unless they are stored or it has no labels."""
        if labels is None or stored_checks(experiment, labels):
            return None
        task = partial(_check, self._library, experiment.name, labels)
        return ("checks", experiment.name, experiment.provenance.created, labels.hash), task

    def _check_not_queued(self, name: str) -> None:
        if any(job.active and job.key == ("train", folded(name)) for job in self._queue.jobs):
            raise ConflictError(f"An experiment called “{name}” is already in the queue.")


def _check(library: Library, name: str, labels: LabelSet, report: Report) -> object:
    from ...model.evidence.checks import check_steps

    return check_steps(library.open(name), labels)


def _make_umap(library: Library, name: str, report: Report) -> str:
    report(Progress("Laying out the words. This can take a minute"))
    experiment = library.open(name)
    library.save_umap(experiment, umap_view(experiment, library.labels(experiment)))
    return name
