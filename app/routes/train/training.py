"""Train: requesting an experiment, and watching its job."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile

from ....model.errors import InputError, blaming
from ....model.storage.library import Library
from ....model.text.documents import MAX_BYTES, MIN_WORDS, TextFile, check_size
from ....model.text.named_corpora import GUTENBERG, SHIPPED_CORPORA
from ....model.text.pdf import MAX_PAGES
from ....model.text.preview import Preview
from ....model.training.live import TrainingProgress
from ....model.training.recipes import MAX_DIM, MAX_SEED, MAX_STEPS, RECIPES, choose_recipe
from ....model.training.request import TrainingRequest, preview_text
from ...figures.curves import measures
from ...figures.style import Palette
from ...figures.word_maps import live_maps
from ...jobs.job_queue import current
from ...rendering.page import Page, Paged
from ...rendering.responses import Context, render, render_template, stay
from ...services import Served
from ...views.parameters import CORPUS, RECIPE
from ...views.site import TRAIN
from ..showing import shows
from .experiments import Encoding, label_table
from .jobs import JobStatus, previewed, queue_context

OWN_TEXT = "own"
_CORPORA = {name: title[0].upper() + title[1:] for name, (title, _) in SHIPPED_CORPORA.items()}
# The full title does not fit a phone's list.
_SHORT_TITLES = {"novels": "Four novels (Austen, Carroll)"}
_GUTENBERG = {
    name: title[0].upper() + title[1:]
    for name, title in GUTENBERG.items()
    if title not in _CORPORA.values()
}
_LIMITS = {
    "bytes": MAX_BYTES,
    "words": MIN_WORDS,
    "pages": MAX_PAGES,
    "dim": MAX_DIM,
    "usual_dim": RECIPES["quick"].dim,
    "steps": MAX_STEPS,
    "seed": MAX_SEED,
}

router = APIRouter(tags=["Train"])
# A little over the limit on the text itself, to leave room for the labels and the form.
uploads = APIRouter(
    tags=["Train"], max_body_size=MAX_BYTES + 2_000_000, form_limits={"max_part_size": MAX_BYTES}
)


def _own_text(
    text: Annotated[str, Form()] = "",
    files: Annotated[list[UploadFile], File()] = [],  # noqa: B006  FastAPI copies it
    encoding: Encoding = "",
    keep_all: Annotated[bool, Form(description="Keep what does not look like prose.")] = False,
) -> list[TextFile]:
    with blaming("text"):
        check_size(sum(file.size or 0 for file in files) + len(text.encode()))
    own = [
        TextFile(file.filename, file.file.read(), encoding, keep_all)
        for file in files
        if file.filename
    ]
    pasted = TextFile("pasted text", text.encode(), "utf-8", keep_all)
    return [*own, pasted] if text.strip() else own


OwnText = Annotated[list[TextFile], Depends(_own_text)]


def _request(
    services: Served,
    own: OwnText,
    name: Annotated[str, Form(description="By default, the recipe's name and a number.")] = "",
    corpus: Annotated[str, Form(description="Used if there are no files and no text.")] = "novels",
    labels: Annotated[UploadFile | None, File(description="A word,class file.")] = None,
    labels_encoding: Encoding = "",
    recipe: Annotated[str, Form()] = "quick",
    steps: Annotated[int | None, Form()] = None,
    dim: Annotated[int | None, Form()] = None,
    seed: Annotated[int, Form()] = 0,
    shared: Annotated[bool, Form(description="Let visitors without the key see it.")] = False,
) -> TrainingRequest:
    with blaming("settings"):
        chosen = choose_recipe(recipe, steps, dim)
    with blaming("labels"):
        table = label_table(labels, labels_encoding) if labels and labels.filename else None
    name = name.strip() or services.tasks.spare_name(recipe)
    text = own if own or corpus == OWN_TEXT else corpus
    return TrainingRequest(name, text, chosen, seed, table, shared=shared).checked(services.library)


Requested = Annotated[TrainingRequest, Depends(_request)]


@shows(TRAIN)
def train_page(page: Page) -> Response:
    services = page.services
    page.cache.watch(lambda: [(job.id, job.state, job.reports) for job in services.jobs])
    jobs = current(services.jobs)
    started = [job for job in jobs if job.state != "queued"]
    latest = next((job.progress for job in reversed(started) if job.progress or job.active), None)
    is_busy = any(job.active for job in jobs)
    corpus = page.value(CORPUS)
    return render(
        page,
        corpus=corpus,
        is_own=corpus == OWN_TEXT,
        corpora=_CORPORA | _SHORT_TITLES | ({OWN_TEXT: "My own text…"} if page.whole else {}),
        gutenberg=_GUTENBERG if page.whole else {},
        recipe=page.value(RECIPE),
        limits=_LIMITS,
        **queue_context(page, jobs),
        live=live_figures(latest, page.library) if isinstance(latest, TrainingProgress) else None,
        # Students' pages ask even when it is quiet, since the teacher may start at any moment.
        poll=(450 if is_busy else None) if page.visitor.has_key else 2000,
    )


def live_figures(progress: TrainingProgress, library: Library) -> Context:
    """The curves are read at the latest step that both runs have recorded. One may be ahead."""
    recorded = (set(curves["loss"].steps) for curves in progress.curves.values())
    step, palette = max(set.intersection(*recorded), default=0), Palette(progress.classes)
    words = library.words_as_shown(progress.map.words)  # the worker does not censor them
    return {
        "classes": progress.classes,
        "palette": palette,
        "maps": live_maps(replace(progress.map, words=words), palette),
        "measures": measures(
            progress.curves, progress.chance, progress.total_steps, len(words), "live", step
        ),
        "step": step,
    }


@uploads.post("/train", include_in_schema=False)
def train_form(page: Paged, request: Requested) -> Response:
    page.services.tasks.start_training(request)
    return stay(page, page.links.url("/train"))


@uploads.post("/api/train", status_code=202)
def train(services: Served, request: Requested) -> JobStatus:
    """Queue an experiment. Its name is the job's `title`."""
    return JobStatus.of(services.tasks.start_training(request))


@uploads.post("/train/preview", include_in_schema=False)
async def preview_form(page: Paged, own: OwnText) -> Response:
    found = fault = None
    try:
        found = await preview(page.request, page.services, own) if own else None
    except InputError as error:  # shown in the preview's place, so that no older one stays
        fault = str(error)
    return render_template(page, "fragments/train/preview.html", {"preview": found, "fault": fault})


@uploads.post("/api/train/preview")
async def preview(request: Request, services: Served, own: OwnText) -> Preview:
    """What training would read of these files and this text. Nothing is kept."""
    if not own:
        raise InputError("Send some text, or a file.")
    return await previewed(request, services, own[0].name, partial(preview_text, own))
