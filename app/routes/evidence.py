"""Evidence: the doubts about the claim."""

from collections.abc import Hashable
from itertools import pairwise

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from ...model.evidence.argument import QUESTIONS, Evidence, argue, stored_checks
from ...model.storage.library import SHIPPED
from ...model.text.labels import WORD_CLASS
from ...model.vectors.measures import MEASURES
from ..figures.evidence import doubt_figures
from ..jobs.job_queue import Job
from ..jobs.worker import Task
from ..rendering.page import Page
from ..rendering.responses import render
from ..rendering.selection import Chosen, Selection
from ..services import Served, Services
from ..views.parameters import VECTORS
from ..views.site import DOUBTS, EVIDENCE
from .showing import shows

router = APIRouter(tags=["Evidence"])

_DOUBT_OF = dict(zip(DOUBTS, QUESTIONS, strict=True))
_NEXT_DOUBT = dict(pairwise(QUESTIONS))


@shows(EVIDENCE, *DOUBTS)
async def evidence_page(page: Page) -> Response:
    work = await _checking(page.services, page.chosen)
    on_demand, job = page.services.on_demand, None
    if work:
        job = on_demand.peek(work[0]) if page.is_passing else on_demand.ask(*work)
        page.cache.is_cacheable = job is not None and job.state == "done"
    return await run_in_threadpool(_render, page, job)


def _render(page: Page, job: Job | None) -> Response:
    assert page.view
    experiment, labels, doubt = page.chosen.experiment, page.chosen.labels, _DOUBT_OF.get(page.view)
    # Asked first: a job that ended in between would leave a page with no checks and no poll.
    checking = job if job and job.active else None
    evidence = argue(experiment, labels, job.result if job else stored_checks(experiment, labels))
    vectors = VECTORS.read(page.query)
    is_shipped = page.chosen.name in SHIPPED and labels is not None and labels.name == WORD_CLASS
    return render(
        page,
        result=evidence,
        checks=evidence.checks,
        doubt=evidence.doubts[doubt] if doubt else None,
        following=_NEXT_DOUBT.get(doubt) if doubt else None,
        figures=doubt_figures(doubt, evidence, experiment, labels, vectors) if doubt else {},
        vectors=vectors,
        measures=MEASURES,
        checking=checking,
        failure=job.error if job else None,
        unmeasured="Not measured yet." if labels else "This experiment has no labels to measure.",
        elsewhere=None if is_shipped else "Measured on the shipped novels' word classes.",
    )


async def _checking(services: Services, chosen: Selection) -> tuple[Hashable, Task] | None:
    return await run_in_threadpool(
        lambda: services.tasks.checking(chosen.experiment, chosen.labels)
    )


@router.get("/api/experiments/{name}/evidence")
async def evidence_result(services: Served, chosen: Chosen) -> Evidence:
    """Every doubt, with its measurements and verdict. An experiment's first takes some seconds."""
    work = await _checking(services, chosen)
    experiment, labels = chosen.experiment, chosen.labels
    job = await services.on_demand.finished(*work) if work else None
    checks = job.result if job else stored_checks(experiment, labels)
    return await run_in_threadpool(argue, experiment, labels, checks)
