"""Where the lab's questions are put: to a model in the worker, or else to the stored answers."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Generic

from ...model.errors import UnavailableError, WordlensError
from ...model.lab.censored import censored_answer
from ...model.lab.files.catalogue import (
    NO_MODEL,
    Ability,
    ListedModel,
    added_model,
    find_model,
    listed_models,
)
from ...model.lab.files.downloads import discard_unfinished, fetch_models
from ...model.lab.files.model_files import complete_folder, is_downloaded
from ...model.lab.questions import Call, steps_of
from ...model.lab.running.loading import load_quietly
from ...model.lab.running.models import LoadedModels
from ...model.lab.steps import Steps
from ...model.progress import Report
from ...model.questions import Result, Values, call_with
from ...model.storage.library import Library
from .job_queue import Job, JobQueue
from .on_demand import OnDemand
from .worker import Task

MODELS_IN_MEMORY = 2
_OWN_MODELS = ListedModel(NO_MODEL, "both models")


@dataclass(frozen=True)
class Answer(Generic[Result]):
    """How far a call has got."""

    call: Call[Result]
    model: ListedModel
    result: Result | None
    stored: bool = False
    running: bool = False
    missing: bool = False
    """Whether the model is not on this machine."""
    error: WordlensError | None = None
    """Why the live run failed. A stored result still stands then."""
    version: str = ""
    """Changes whenever the result or the error does."""
    ahead: int = 0
    """How many people are ahead of it in the queue. With a stored result, nobody has to wait."""
    has_begun: bool = False

    @property
    def is_final(self) -> bool:
        """A stored training is not run again unasked, since that takes many seconds."""
        return self.stored and not self.model.has_files


@dataclass(frozen=True)
class Reply(Generic[Result]):
    stored: bool
    result: Result
    finding: str | None = None


class LabAnswers:
    def __init__(
        self, work: OnDemand, library: Library, added_models: Iterable[str], device: str
    ) -> None:
        self.models = listed_models(added_models)
        self.downloads = JobQueue("download", limit=4, remembered=4)
        self._work, self._library, self._device = work, library, device
        self._runs_models = True
        self._censors = False

    def censored(self) -> "LabAnswers":
        """The same lab, but its answers have stand-ins for offensive words."""
        lab = copy(self)
        lab._censors = True
        return lab

    def as_shown(self, typed: str, result: Result) -> Result:
        return censored_answer(typed, result) if self._censors else result

    def presented(self, call: Call[Any], result: Any, values: Values) -> tuple[Any, str | None]:
        """What a page or a GET with these values shows of the result, and its finding."""
        question, named = call.question, {**call.question.arguments(values), "titles": self.titles}
        if question.present:
            # Censored again, since cutting a text can leave the offensive start of a harmless word.
            result = self.as_shown(call.text, call_with(question.present, named, result))
        return result, call_with(question.finding, named, result) if question.finding else None

    def without_models(self) -> "LabAnswers":
        """The same lab as if nothing were downloaded: it gives stored answers, and runs nothing."""
        bare = copy(self)
        bare._runs_models = False
        return bare

    @property
    def titles(self) -> dict[str, str]:
        return self.titles_of_those_with(None)

    def titles_of_those_with(self, ability: Ability | None) -> dict[str, str]:
        return {model.name: model.title for model in self.models if model.can(ability)}

    def on_disk(self) -> object:
        """Changes when a model comes or goes, whichever program fetches it."""
        downloads = [(job.id, job.state) for job in self.downloads.jobs]
        return downloads, [is_downloaded(model.name) for model in self.models]

    def find(self, name: str) -> ListedModel:
        """The model of a stored set of sentences may be asked too, without being listed."""
        is_listed = any(model.name == name for model in self.models)
        if not is_listed and any(entry.model == name for entry in self._library.space_entries()):
            return added_model(name)
        return find_model(name, self.models)

    def encoder(self, name: str) -> str:
        """The name, if it is that of a model here that embeds sentences."""
        self.find(name).require("sentences")
        return name

    async def so_far(self, call: Call[Result], seconds: float) -> Answer[Result]:
        """What there is after a short wait. A stored answer stands until the live one is whole."""
        answer = self.before_running(call)
        if answer.missing or answer.is_final:
            return answer
        try:
            wait = 0 if answer.stored else seconds
            job = await self._work.within(wait, call.key, self._task(call))
            return self._updated(call, answer, job)
        except UnavailableError:
            if not answer.stored:
                raise
            return answer

    async def in_passing(self, call: Call[Result]) -> Answer[Result]:
        """The same at once, without starting work. If the question stays, the page's poll will."""
        if self._work.peek(call.key):
            return await self.so_far(call, 0)
        answer = self.before_running(call)
        return replace(answer, running=not (answer.missing or answer.is_final))

    def left_off(self, call: Call[Result]) -> Answer[Result]:
        """What there is now. Unless somebody else is waiting for it, the work then stops."""
        answer, job = self.before_running(call), self._work.peek(call.key)
        if job is None:
            return answer
        return replace(self._updated(call, answer, job), running=False, error=None, ahead=0)

    async def live(self, call: Call[Result]) -> Result:
        if (model := self._asked(call)).has_files:
            complete_folder(model.name)
        result: Result = (await self._work.finished(call.key, self._task(call))).result
        return self.as_shown(call.text, result)

    async def live_or_stored(self, call: Call[Result]) -> tuple[bool, Result]:
        """Whether the result is a stored one, and the result."""
        stored = self.as_shown(call.text, call.stored)
        if stored is not None and (call.model == NO_MODEL or not is_downloaded(call.model)):
            return True, stored
        return False, await self.live(call)

    def start_download(self, *names: str) -> Job:
        """Several make one job. It goes by the last one's name, since that one ends it."""
        title = " and ".join(self.find(name).title for name in names)

        def tidy() -> None:
            for name in names:
                discard_unfinished(name)

        task = partial(fetch_models, names)
        return self.downloads.submit("download", title, task, names[-1], tidy)

    def before_running(self, call: Call[Result]) -> Answer[Result]:
        """The stored answer, if there is one. It starts no work."""
        model, stored = self._asked(call), self.as_shown(call.text, call.stored)
        missing = not self._runs_models or (model.has_files and not is_downloaded(model.name))
        return Answer(call, model, stored, stored is not None, missing=missing)

    def _updated(self, call: Call[Result], answer: Answer[Result], job: Job) -> Answer[Result]:
        # Another thread moves the job on. It writes these two last, so they are read first.
        state, reports = job.state, job.reports
        if state == "done":
            result = self.as_shown(call.text, job.result)
            return replace(answer, result=result, stored=False, version=job.id)
        return replace(
            answer,
            result=answer.result if answer.stored else self.as_shown(call.text, job.progress),
            running=state in ("queued", "running"),
            error=job.error if state == "failed" else None,
            version=f"{job.id}.{state == 'failed':d}.{0 if answer.stored else reports}",
            ahead=0 if answer.stored else self._work.ahead_of(job),
            has_begun=job.has_begun,
        )

    def _asked(self, call: Call[Any]) -> ListedModel:
        model = self.find(call.model) if call.question.model_if_any else _OWN_MODELS
        model.require(call.question.needs)
        return model

    def _task(self, call: Call[Any]) -> Task:
        return partial(
            _answer,
            call.model,
            partial(steps_of, call.question.compute, call.arguments),
            self._device,
            self._work.jumps_the_queue(),
        )


def _answer(
    model: str, steps: Callable[..., Steps[Result]], device: str, is_urgent: bool, report: Report
) -> Steps[Result]:
    return steps() if model == NO_MODEL else _models(device).steps(model, steps, is_urgent)


@cache
def _models(device: str) -> LoadedModels:
    """The worker's own."""
    load_quietly()
    return LoadedModels(MODELS_IN_MEMORY, device)
