"""Evidence: the claim with its doubts, and a page with the charts of each doubt."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from fastapi import APIRouter, Response

from ...model.evidence.argument import QUESTIONS, DoubtName, Evidence, argue, stored_checks
from ...model.evidence.example import typical_word
from ...model.evidence.records import Band, Cheats, Design, Points, Seeds, SweepPoint
from ...model.evidence.verdicts import LUCKY_SHARE, RULE, TELLS_APART, smallest_enough
from ...model.experiment.record import RUNS, RunName
from ...model.storage.library import SHIPPED
from ...model.text.labels import WORD_CLASS
from ...model.vectors.measures import MEASURES, Shares
from ..figures.figure import (
    Figure,
    Spec,
    chance_line,
    chance_ticks,
    named_ticks,
    point_label,
    run_line,
    share_axis,
)
from ..figures.maps import word_marks
from ..figures.style import RUN_COLOURS, Palette
from ..jobs.job_queue import Job
from ..jobs.worker import Task
from ..rendering.page import Page
from ..rendering.responses import render
from ..rendering.selection import Chosen, Selection
from ..services import Served, Services
from ..views.parameters import VECTORS
from ..views.site import DOUBTS, EVIDENCE
from .showing import shows
from .threads import in_thread

router = APIRouter(tags=["Evidence"])

_DOUBT_OF = dict(zip(DOUBTS, QUESTIONS, strict=True))
_VECTOR_TITLES = {
    "input": "The model, next word",
    "output": "The model, word before",
    "joined": "The model, both sides",
    "next": "Counting, next word",
    "counted": "Counting, both sides",
}
_MARKERS: dict[RunName, Spec] = {
    "real": {"color": RUN_COLOURS["real"], "size": 7},
    "shuffled": {"color": RUN_COLOURS["shuffled"], "size": 7, "symbol": "x"},
}


@shows(EVIDENCE, *DOUBTS)
async def evidence_page(page: Page) -> Response:
    work = await _checking(page.services, page.chosen)
    on_demand, job = page.services.on_demand, None
    if work:
        job = on_demand.peek(work[0]) if page.is_passing else on_demand.ask(*work)
        page.cache.is_cacheable = job is not None and job.state == "done"
    return await in_thread(_render, page, job)


def _render(page: Page, job: Job | None) -> Response:
    assert page.view
    experiment, labels, doubt = page.chosen.experiment, page.chosen.labels, _DOUBT_OF.get(page.view)
    # Asked first: a job that ended in between would leave a page with no checks and no poll.
    checking = job if job and job.active else None
    evidence = argue(experiment, labels, job.result if job else stored_checks(experiment, labels))
    vectors = VECTORS.read(page.query)
    is_shipped = page.chosen.name in SHIPPED and labels is not None and labels.name == WORD_CLASS
    example = None
    if labels and page.whole:
        example = typical_word(experiment, labels, evidence.scores["real"])
    return render(
        page,
        result=evidence,
        checks=evidence.checks,
        opened=doubt,
        example=example,
        enough=smallest_enough(evidence.sweeps),
        novels_length=len(page.library.open(SHIPPED[0]).corpus.ids) if doubt == "size" else None,
        figures=_figures(doubt, evidence, page.chosen, vectors) if doubt else {},
        vectors=vectors,
        vector_titles=_VECTOR_TITLES,
        measures=MEASURES,
        rule=RULE,
        lucky_share=LUCKY_SHARE,
        tells_apart=TELLS_APART,
        checking=checking,
        failure=job.error if job else None,
        is_shipped=is_shipped,
    )


async def _checking(services: Services, chosen: Selection) -> tuple[Hashable, Task] | None:
    return await in_thread(lambda: services.tasks.checking(chosen.experiment, chosen.labels))


@router.get("/api/experiments/{name}/evidence")
async def evidence_result(services: Served, chosen: Chosen) -> Evidence:
    """Every doubt, with its measurements and verdict. An experiment's first takes some seconds."""
    work = await _checking(services, chosen)
    experiment, labels = chosen.experiment, chosen.labels
    job = await services.on_demand.finished(*work) if work else None
    checks = job.result if job else stored_checks(experiment, labels)
    return await in_thread(argue, experiment, labels, checks)


def _figures(
    doubt: DoubtName, evidence: Evidence, chosen: Selection, vectors: str
) -> dict[str, Figure]:
    checks, sweeps, labels = evidence.checks, evidence.sweeps, chosen.labels
    if doubt == "cheats":
        return {figure.id: figure for figure in _cheats(evidence.cheats)}
    if doubt == "luck" and evidence.seeds:
        return {measure: _seeds(evidence.seeds, measure) for measure in MEASURES}
    if doubt == "size":
        widths = _sweep("widths", "numbers for each word", ".0f", sweeps.widths, sweeps.chance)
        return widths | _sweep(
            "shares", "share of the text read", ".0%", sweeps.shares, sweeps.chance
        )
    if doubt == "order":
        along = "words shuffled at a time"
        return _sweep("windows", along, ".0f", sweeps.windows, sweeps.chance)
    if checks and doubt == "frequency":
        return _frequency(checks.frequency.bands)
    if checks and labels and doubt == "counting":
        kind = next((kind for kind in checks.vectors if kind.name == vectors), checks.vectors[-1])
        words = [chosen.corpus.vocabulary[word] for word in labels.measured]
        classes = [labels.classes[place] for place in labels.truth]
        maps: dict[str, Figure] = {}
        for run, points in kind.points.items():
            marks = _marks(words, classes, points, labels.classes)
            maps[run] = _map(f"vectors-{run}", f"{_VECTOR_TITLES[kind.name]}, {run} text", marks)
        return maps
    return {}


def _marks(
    words: Sequence[str], classes: Sequence[str], points: Points, order: Sequence[str] = ()
) -> list[Spec]:
    return word_marks(words, classes, points.x, points.y, Palette(order))


def _map(id: str, title: str, marks: list[Spec], reach: float = 1.092, **more: object) -> Figure:
    """Maps whose ids are alike up to a hyphen zoom together."""
    axis = {"range": [-reach, reach], "visible": False}
    layout = {
        "xaxis": axis,
        "yaxis": axis | {"scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "hovermode": "closest",
    }
    return Figure(id, title, ("class", "x", "y"), marks, layout | more, zoom=id.partition("-")[0])


def _cheats(cheats: Cheats) -> Iterator[Figure]:
    noise, designed, sixty = cheats.noise, cheats.designed, cheats.sixty
    groups = [f"group {cluster + 1}" for cluster in noise.clusters]
    marks = _marks(noise.words, groups, noise.points, sorted(set(groups)))
    yield _map("clusters", "Random numbers, coloured by k-means", marks)
    marks = _marks(noise.words, noise.classes, noise.points)
    yield _map("noise", "The same random numbers, by type of word", marks)

    for name, design in (("grammatical", designed.grammatical), ("arbitrary", designed.arbitrary)):
        marks = _marks(designed.words, designed.classes, design.points)
        names = [_slot_name(designed.words, design, slot) for slot in set(design.slots)]
        yield _map(name, f"The map from {name} sentences", marks, reach=1.35, annotations=names)

    marks = _marks(sixty.words, sixty.classes, sixty.points)
    yield _map("sixty", "The map from sixty sentences", marks)
    lines = [run_line(run, sixty.steps, loss) for run, loss in sixty.loss.items()]
    lines.append(chance_line([0, sixty.steps[-1]], [sixty.chance_loss] * 2))
    title = "The loss on sixty sentences"
    x, y = {"title": {"text": "training step"}}, {"rangemode": "tozero"}
    layout = {"xaxis": x, "yaxis": y, "showlegend": True}
    yield Figure("sixty-loss", title, ("run", "step", "loss"), lines, layout)


def _slot_name(words: Sequence[str], design: Design, slot: int) -> Spec:
    """Words that share a slot lie on top of each other, so they are named together."""
    own = [at for at, filled in enumerate(design.slots) if filled == slot]
    x, y = (sum(axis[at] for at in own) / len(own) for axis in (design.points.x, design.points.y))
    names = ", ".join(words[at] for at in own)
    return point_label(names, (x, y), "above" if slot % 2 else "below")


def _seeds(recipes: Sequence[Seeds], measure: str) -> Figure:
    def dots(run: RunName) -> Spec:
        x = [result.runs[run][measure] for seeds in recipes for result in seeds.results]
        y = [row for row, seeds in enumerate(recipes) for _ in seeds.results]
        marker = _MARKERS[run] | {"size": 10, "opacity": 0.6}
        return {"name": run, "x": x, "y": y, "mode": "markers", "marker": marker}

    levels = [seeds.chance[measure] for seeds in recipes]
    layout = {
        "xaxis": share_axis(),
        "yaxis": named_ticks([seeds.recipe for seeds in recipes])
        | {"range": [len(recipes) - 0.5, -0.5]},
        "hovermode": "closest",
        "showlegend": True,
    }
    data = [*map(dots, RUNS), chance_ticks(range(len(recipes)), levels, across=True)]
    title = f"The {measure} score for each seed"
    return Figure(f"seeds-{measure}", title, ("run", measure, "recipe"), data, layout)


def _lines(
    id: str,
    what: str,
    along: str,
    ticks: Sequence[str],
    runs: Mapping[RunName, Sequence[float]],
    chance: Sequence[float] | None,
) -> Figure:
    places = range(len(ticks))
    data = [
        run_line(run, places, values, mode="lines+markers", marker=_MARKERS[run])
        for run, values in runs.items()
    ]
    layout = {
        "xaxis": named_ticks(ticks)
        | {"title": {"text": along}, "tickangle": -30 if "–" in "".join(ticks) else 0},
        "yaxis": share_axis() if chance else {"rangemode": "tozero", "hoverformat": ".2f"},
        "showlegend": True,
    }
    data += [chance_line(places, chance)] if chance else []
    return Figure(id, f"{what.capitalize()}, by {along}", ("run", along, what), data, layout)


def _sweep(
    name: str, along: str, digits: str, points: Sequence[SweepPoint], chance: Shares
) -> dict[str, Figure]:
    ticks = [format(point.setting, digits) if point.setting else "all" for point in points]
    if name == "windows":
        ticks[0] = "none"
    figures = {}
    for measure in MEASURES:
        id = f"{name}-{measure}"
        runs = {run: [point.runs[run][measure] or 0 for point in points] for run in points[0].runs}
        figures[id] = _lines(id, measure, along, ticks, runs, [chance[measure]] * len(points))
    return figures


def _frequency(bands: Sequence[Band]) -> dict[str, Figure]:
    ticks = [
        f"{band.least}+" if band is bands[-1] else f"{band.least}–{band.most}" for band in bands
    ]
    figures = {}
    for measure in MEASURES:
        runs = {run: [band.runs[run][measure] for band in bands] for run in RUNS}
        levels = [band.chance[measure] for band in bands]
        figures[measure] = _lines(
            f"bands-{measure}", measure, "times the word occurs", ticks, runs, levels
        )
    moved = {run: [band.moved[run] for band in bands] for run in RUNS}
    return figures | {
        "moved": _lines("moved", "distance moved", "times the word occurs", ticks, moved, None)
    }
