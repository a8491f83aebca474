"""The small model's slow work, in the form that a job queue takes."""

import threading
from collections.abc import Hashable
from functools import partial
from itertools import count

from ..model.errors import ConflictError
from ..model.evidence.argument import stored_checks
from ..model.labels import LabelSet
from ..model.library import Library
from ..model.names import folded
from ..model.order import Order
from ..model.progress import Progress, Report
from ..model.umap_view import umap_view
from .jobs import Job
from .services import Choice, Services
from .worker import Task

_ordering = threading.Lock()


def check_name(services: Services, asked: str) -> str:
    """The name, if neither a stored experiment nor one in the queue has it."""
    name = services.library.free_name(asked)
    _check_not_queued(services, name)
    return name


def rename(services: Services, name: str, to: str) -> str:
    """A name that a job is training towards is taken, or that job's work would be lost."""
    _check_not_queued(services, to.strip())
    return services.library.rename(name, to)


def _check_not_queued(services: Services, name: str) -> None:
    if any(job.active and job.key == ("train", folded(name)) for job in services.jobs.jobs):
        raise ConflictError(f"An experiment called “{name}” is already in the queue.")


def spare_name(services: Services, stem: str) -> str:
    taken = {folded(entry.name) for entry in services.library.entries()}
    taken |= {folded(job.title) for job in services.jobs.jobs if job.active}
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def start_training(services: Services, order: Order) -> Job:
    task = partial(order.carry_out, services.library)
    with _ordering:  # another order may have taken the name while this one's text was being read
        _check_not_queued(services, order.name)
        return services.jobs.submit("train", order.name, task, key=("train", folded(order.name)))


def start_umap(services: Services, name: str) -> Job:
    services.library.own_folder(name)
    task = partial(_make_umap, services.library, name)
    return services.jobs.submit("umap", f"UMAP of {name}", task, key=("umap", name))


def checking_work(chosen: Choice) -> tuple[Hashable, Task] | None:
    """The key and task for this experiment's checks, unless they are stored or it has no labels."""
    experiment, labels = chosen.experiment, chosen.labels
    if labels is None or stored_checks(experiment, labels):
        return None
    task = partial(_check, chosen.library, experiment.name, labels)
    return ("checks", experiment.name, experiment.provenance.created, labels.hash), task


def _check(library: Library, name: str, labels: LabelSet, report: Report) -> object:
    from ..model.evidence.checks import check_steps

    return check_steps(library.open(name), labels)


def _make_umap(library: Library, name: str, report: Report) -> str:
    report(Progress("Laying out the words. This can take a minute"))
    experiment = library.open(name)
    library.save_umap(experiment, umap_view(experiment, library.labels(experiment)))
    return name
