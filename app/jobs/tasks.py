"""Training, importing and embedding: queueing them, and the names that queued work holds."""

import threading
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from ...model.errors import ConflictError, WordlensError, blaming
from ...model.evidence.argument import stored_checks
from ...model.experiment.map_frames import umap_view
from ...model.experiment.record import Experiment
from ...model.progress import Progress, Report
from ...model.sentences.embedding import EmbedRequest, name_stored_model, sentences_of
from ...model.sentences.layout import store_layout
from ...model.storage.atomic_files import check_room
from ...model.storage.imported import Imported
from ...model.storage.importing import ImportRequest
from ...model.storage.leftovers import clear_leftovers
from ...model.storage.library import Library
from ...model.storage.safe_names import folded
from ...model.storage.work_folders import discard_work_folder
from ...model.text.labels import LabelSet
from ...model.training.request import Saved, TrainingRequest
from ...model.vectors.umap_layout import umap_layout
from .job_queue import Job, JobQueue
from .worker import Task

_MAKES = {"train": "An experiment", "import": "An import", "embed": "A set of sentences"}


class ExperimentTasks:
    def __init__(self, library: Library, queue: JobQueue, device: str = "cpu") -> None:
        self._library, self._queue, self._device = library, queue, device
        self._queueing = threading.Lock()

    def recall_unfinished(self) -> None:
        clear_leftovers(self._library)
        self._queue.recall(self._saved)

    def rename(self, name: str, to: str) -> str:
        """A name that a job is working towards is taken, or that job's work would be lost."""
        self._check_not_queued(to.strip())
        return self._library.rename(name, to)

    def spare_name(self, stem: str) -> str:
        return self._first_free(f"{stem}-{number}" for number in count(1))

    def spare_space_name(self, stem: str) -> str:
        return self._first_free(chain([stem], (f"{stem}-{number}" for number in count(2))))

    @blaming("name")
    def start_training(self, request: TrainingRequest) -> Job:
        task = partial(request.carry_out, self._library)
        job = self._submit("train", request.name, task, partial(clear_leftovers, self._library))
        job.is_shared = not request.is_private
        return job

    def start_import(self, request: ImportRequest, upload: Path) -> Job:
        """The job takes over the folder that the files were uploaded to."""
        task = partial(_import, self._library, request, upload)
        return self._submit("import", request.name, task, partial(_clear_up, self._library, upload))

    def start_embedding(self, request: EmbedRequest) -> Job:
        task = partial(request.carry_out, self._library)
        return self._submit("embed", request.name, task, partial(clear_leftovers, self._library))

    def start_naming(self, name: str, model: str) -> Job:
        self._library.own_folder(name)
        sentences_of(self._library.space(name))
        task = partial(name_stored_model, self._library, name, model, self._device)
        key = ("model", self._library.identity(name), model)
        return self._queue.submit("model", f"The model of {name}", task, key=key)

    def start_umap(self, name: str) -> Job:
        check_room(self._library.own_folder(name))
        spelt, identity = self._library.space(name).name, self._library.identity(name)
        task = partial(_make_umap, self._library, spelt, identity, self._device)
        title = f"The map of {name}" if self._library.space(name).sentences else f"UMAP of {name}"
        return self._queue.submit("umap", title, task, key=("umap", identity))

    def checking(
        self, experiment: Experiment, labels: LabelSet | None
    ) -> tuple[Hashable, Task] | None:
        """The key and task for its checks, unless they are stored or it has no labels."""
        if labels is None or stored_checks(experiment, labels):
            return None
        task = partial(_check, self._library, experiment.name, labels)
        return ("checks", experiment.name, experiment.provenance.created, labels.hash), task

    def _submit(self, kind: str, name: str, task: Task, tidy: Callable[[], None]) -> Job:
        key, kept = (kind, folded(name)), partial(self._saved, kind, name)
        with self._queueing:
            with blaming("name"):
                self._check_not_queued(name)
            return self._queue.submit(kind, name, task, key, tidy, kept)

    def _saved(self, kind: str, name: str) -> Saved | Imported | None:
        """A job's result, if it is there. Its name was free, and was held for it."""
        with suppress(WordlensError):
            space, experiment = self._library.space(name), self._library.trained(name)
            if kind in ("import", "embed"):
                return Imported.of(space, experiment.corpus.title if experiment else None)
            if kind == "train" and experiment:
                return Saved(name)
        return None

    def _first_free(self, names: Iterable[str]) -> str:
        taken = set(map(folded, self._library.names()))
        taken |= {folded(job.title) for job in self._queue.jobs if job.active}
        return next(name for name in names if folded(name) not in taken)

    def _check_not_queued(self, name: str) -> None:
        for kind, made in _MAKES.items():
            if any(job.active and job.key == (kind, folded(name)) for job in self._queue.jobs):
                raise ConflictError(f"{made} called “{name}” is already in the queue.")


def _import(library: Library, request: ImportRequest, upload: Path, report: Report) -> Imported:
    try:
        return request.carry_out(library, report, unpack_in=upload)
    finally:
        discard_work_folder(upload)  # before the job is seen to end


def _clear_up(library: Library, upload: Path) -> None:
    discard_work_folder(upload)
    clear_leftovers(library)


def _check(library: Library, name: str, labels: LabelSet, report: Report) -> object:
    from ...model.evidence.checks import check_steps

    return check_steps(library.open(name), labels)


def _make_umap(library: Library, name: str, identity: str, device: str, report: Report) -> Saved:
    name = library.follow(name, identity)
    if library.space(name).sentences:
        store_layout(library, name, identity, device, report)
        return Saved(library.follow(name, identity))
    report(Progress("Laying out the words. This can take a minute"))
    if experiment := library.trained(name):
        points = umap_view(experiment, library.labels(experiment))
    else:
        points = umap_layout(library.space(name))
    library.save_umap(name, identity, points)
    return Saved(library.follow(name, identity))
