"""Evidence: the doubts about the claim, and an axis of the visitor's own."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from ...model.evidence.argument import DoubtName, Evidence, argue, stored_checks
from ...model.evidence.axis import Axis, example_axes, lay_along
from ..figures.evidence import axis_figures, doubt_figures
from ..rendering.page import Context, Page, Paged
from ..services import Chosen, Served

router = APIRouter(tags=["Evidence"])

Group = Annotated[str, Query(description="Some words, with spaces or commas between them.")]


async def _render(page: Page, doubt: DoubtName | None, vectors: str = "") -> Response:
    work = await run_in_threadpool(
        lambda: page.services.tasks.checking(page.experiment, page.labels)
    )
    job = page.services.on_demand.ask(*work) if work else None

    def result() -> Context:
        experiment, labels = page.experiment, page.labels
        evidence = argue(
            experiment, labels, job.result if job else stored_checks(experiment, labels)
        )
        figures = doubt_figures(doubt, evidence, experiment, labels, vectors) if doubt else {}
        return {"result": evidence, "figures": figures, "job": job}

    if job and job.active and page.request.headers.get("hx-trigger") == "checking":
        response = page.html("fragments/evidence/checking.html", {"job": job})
        response.headers.update({"HX-Retarget": "#checking", "HX-Reswap": "outerHTML"})
        return response
    return await run_in_threadpool(
        lambda: page.render("evidence.html", result, doubt=doubt, vectors=vectors)
    )


@router.get("/evidence", include_in_schema=False)
async def evidence_page(page: Paged) -> Response:
    return await _render(page, None)


@router.get("/evidence/axis", include_in_schema=False)
def axis_page(page: Paged, start: str | None = None, end: str | None = None) -> Response:
    examples = example_axes(page.experiment.corpus)
    first, second = (
        own if typed is None else typed
        for typed, own in zip((start, end), examples[0], strict=True)
    )

    def result() -> Context:
        axis = lay_along(page.experiment, page.labels, first, second)
        return {"result": axis, "figures": axis_figures(axis, page.experiment, page.labels)}

    return page.render("axis.html", result, start=first, end=second, examples=examples)


@router.get("/evidence/{doubt}", include_in_schema=False)
async def doubt_page(page: Paged, doubt: DoubtName, vectors: str = "counted") -> Response:
    return await _render(page, doubt, vectors)


@router.get("/api/experiments/{name}/evidence")
async def evidence_result(services: Served, chosen: Chosen) -> Evidence:
    """Every doubt, with its measurements and verdict. An experiment's first takes some seconds."""
    work = await run_in_threadpool(
        lambda: services.tasks.checking(chosen.experiment, chosen.labels)
    )
    experiment, labels = chosen.experiment, chosen.labels
    job = await services.on_demand.finished(*work) if work else None
    checks = job.result if job else stored_checks(experiment, labels)
    return await run_in_threadpool(argue, experiment, labels, checks)


@router.get("/api/experiments/{name}/axis")
def axis_result(chosen: Chosen, start: Group, end: Group) -> Axis:
    """Every word's place along the axis that runs from one group of words to another."""
    return lay_along(chosen.experiment, chosen.labels, start, end)
