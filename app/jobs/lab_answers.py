"""Where the lab's questions are put: to a model in the worker, or else to the stored answers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Generic

from ...model.errors import UnavailableError, WordlensError
from ...model.lab.catalogue import Ability, ListedModel, find_model, listed_models
from ...model.lab.downloads import download
from ...model.lab.model_files import complete_folder, is_downloaded
from ...model.lab.questions import Question
from ...model.lab.steps import Result, Steps
from ...model.lab.stored import stored_answer
from ...model.progress import Progress, Report
from .job_queue import Job, JobQueue
from .on_demand import OnDemand
from .worker import Task

if TYPE_CHECKING:
    from ...model.lab.models import LoadedModels

MODELS_IN_MEMORY = 2


@dataclass(frozen=True)
class Answer(Generic[Result]):
    """How far a question has got."""

    model: ListedModel
    result: Result | None
    stored: bool = False
    running: bool = False
    missing: bool = False
    """Whether the model is not on this machine."""
    error: WordlensError | None = None


@dataclass(frozen=True)
class Reply(Generic[Result]):
    stored: bool
    result: Result
    finding: str | None = None


class LabAnswers:
    def __init__(self, work: OnDemand, added_models: Iterable[str], device: str) -> None:
        self.models = listed_models(added_models)
        self.downloads = JobQueue("download", limit=4, remembered=4)
        self._work, self._device = work, device

    @property
    def titles(self) -> dict[str, str]:
        return self.titles_of_those_with(None)

    def titles_of_those_with(self, ability: Ability | None) -> dict[str, str]:
        return {model.name: model.title for model in self.models if model.can(ability)}

    def find(self, name: str) -> ListedModel:
        return find_model(name, self.models)

    async def so_far(self, question: Question[Result], seconds: float) -> Answer[Result]:
        """What there is after a short wait. A stored answer stands in until the live one comes."""
        model, stored = self._asked(question), stored_answer(question)
        if not is_downloaded(model.name):
            return Answer(model, stored, stored is not None, missing=True)
        try:
            job = self._work.ask(question.key, self._task(question))
        except UnavailableError:
            if stored is None:
                raise
            return Answer(model, stored, stored=True)
        await job.settle(0 if stored else seconds)
        running, live = job.active, job.result or job.progress
        if live is None and not job.error:
            return Answer(model, stored, stored is not None, running)
        return Answer(model, live, running=running, error=job.error)

    def left_off(self, question: Question[Result]) -> Answer[Result]:
        """What there is now. Unless somebody else is waiting for it, the work then stops."""
        job = self._work.peek(question.key)
        return Answer(self._asked(question), (job.result or job.progress) if job else None)

    async def live(self, question: Question[Result]) -> Result:
        complete_folder(self._asked(question).name)
        result: Result = (await self._work.finished(question.key, self._task(question))).result
        return result

    async def live_or_stored(
        self,
        question: Question[Result],
        finding: Callable[[Result], str | None] = lambda result: None,
    ) -> Reply[Result]:
        stored = stored_answer(question)
        if stored is not None and not is_downloaded(question.model):
            return Reply(True, stored, finding(stored))
        result = await self.live(question)
        return Reply(False, result, finding(result))

    def start_download(self, name: str) -> Job:
        model = self.find(name)
        return self.downloads.submit("download", model.title, partial(fetch_model, name), name)

    def _asked(self, question: Question[Any]) -> ListedModel:
        model = self.find(question.model)
        model.require(question.needs)
        return model

    def _task(self, question: Question[Any]) -> Task:
        return partial(_answer, question, self._device)


def fetch_model(name: str, report: Report) -> str:
    def say(done: int, total: int) -> None:
        stage = f"Downloading: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
        report(Progress(stage, done / max(total, 1)))

    report(Progress("Asking Hugging Face for its size"))
    download(name, say)
    return name


def _answer(question: Question[Result], device: str, report: Report) -> Steps[Result]:
    return _models(device).steps(question.model, question.steps)


@cache
def _models(device: str) -> "LoadedModels":
    """The worker's own."""
    from transformers.utils import logging

    from ...model.lab.models import LoadedModels

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return LoadedModels(MODELS_IN_MEMORY, device)
