"""A site for any static host: the lessons, the map, word look-up and the built-in examples."""

from dataclasses import dataclass, replace
from urllib.parse import quote

from pydantic_core import to_json

from ...model.errors import InputError
from ...model.experiment.record import Experiment
from ...model.progress import Progress, Report
from ...model.results.maps import word_map
from ...model.storage.library import DEFAULT_EXPERIMENT, EVERYDAY, Library
from ..classroom.shelf import Shelved, shelf
from ..classroom.unshared import why_hidden
from ..rendering.assets import FILES
from ..rendering.responses import render_template
from ..rendering.selection import Selection
from ..routes.evidence import evidence_result
from ..routes.lessons.checks import checked_shelf
from ..routes.unattended import unattended
from ..services import Services
from ..views import site
from ..views.exported import EXPORTED
from .crawling import PAGES_A_REPORT, Rendered, crawl
from .links import ABOUT, Links
from .places import Place, file_stem
from .rewriting import standing_alone
from .site_library import SiteLibrary
from .word_packs import packed, words_of

MOST_BYTES = 50_000_000


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes]
    texts: list[str]
    """The titles of those whose lines it publishes."""
    unquoted: list[str]
    """The same, for those whose lines it leaves out."""
    own_lessons: list[Shelved]
    """The user's, with any that are left out, for the reason in `broken`."""


async def make_site(
    services: Services, name: str, report: Report, with_lines: bool = False
) -> Site:
    every_lesson = await checked_shelf(services)
    services = replace(services, library=SiteLibrary(services.library, name, with_lines)).censored
    library = services.library
    subject = library.find(name)
    subjects = [subject.name, library.name_of_shipped(EVERYDAY)]
    if isinstance(subject, Experiment):
        report(Progress("Putting the doubts to it"))
        await _weigh_evidence(services, subject.name)
    else:
        subjects.append(DEFAULT_EXPERIMENT)  # for the views that need a trained model
    screens = (place for shelved in shelf(library) for place in _screens(shelved))
    starts = [*_openings(subjects), *screens]
    if isinstance(subject, Experiment) and not subject.corpus.may_be_quoted:
        subjects.append(DEFAULT_EXPERIMENT)  # it writes in place of a model that could recite
        starts.append(Place(site.WRITE, DEFAULT_EXPERIMENT))
    pages = await crawl(services, starts, report)

    looked_up = (it.subject for it in pages if it == Place(site.NEIGHBOURS, it.subject))
    words = {it: words_of(library, it, it == subject.name) for it in looked_up}
    links = Links(subjects, pages, {it: set(its) for it, its in words.items()})
    files = {name: file.read_bytes() for name, file in FILES.items()}
    for done, (place, rendered) in enumerate(pages.items()):
        if done % PAGES_A_REPORT == 0:
            report(Progress("Linking the pages", done / len(pages)))
        frames = _add_frames(files, rendered)
        files[links.file(place)] = standing_alone(place, rendered, links, frames).encode()
    for it, its in words.items():
        files |= await packed(services, it, its, links, report)

    shown = (
        library.find(it) for it in dict.fromkeys(it.shown.chosen.name for it in pages.values())
    )
    corpora = [found.corpus for found in shown if isinstance(found, Experiment)]
    texts = list(dict.fromkeys(corpus.title for corpus in corpora if corpus.may_be_quoted))
    unquoted = list(dict.fromkeys(corpus.title for corpus in corpora if not corpus.may_be_quoted))
    about = unattended(services, site.REFERENCE, {})
    html = render_template(about, "pages/exported.html", {"texts": texts, "words": words}).body
    lessons_page = Rendered(pages[Place(site.LESSONS)].page, bytes(html).decode())
    files[ABOUT] = standing_alone(Place(site.LESSONS), lessons_page, links, None).encode()
    _check_size(files)
    own_lessons = [_as_exported(library, shelved) for shelved in every_lesson if shelved.own]
    return Site(files, texts, unquoted, own_lessons)


def _as_exported(library: Library, shelved: Shelved) -> Shelved:
    reason = shelved.lesson and why_hidden(library, shelved.lesson)
    return replace(shelved, lesson=None, broken=reason) if reason else shelved


async def _weigh_evidence(services: Services, name: str) -> None:
    """Its pages start no work, and show only what has been measured by then."""
    await evidence_result(services, Selection(services.library, name, None))


def _openings(subjects: list[str]) -> list[Place]:
    views = [it for it in EXPORTED if it.has_tab]
    return [
        Place(view, subject if view.section and view.section.picks_experiment else "")
        for view in views
        for subject in subjects
    ]


def _screens(shelved: Shelved) -> list[Place]:
    assert shelved.lesson
    path = quote(site.SCREEN.path.format(name=shelved.name))
    addresses = [
        f"{path}?screen={number}&guess={guess}"
        for number, screen in enumerate(shelved.lesson.screen, 1)
        for guess in ["", *(range(-1, len(screen.options)) if screen.options else ())]
    ]
    return [Place(site.WORKSHEET, lesson=shelved.name), *filter(None, map(Place.at, addresses))]


def _add_frames(files: dict[str, bytes], rendered: Rendered) -> str | None:
    """The file of every step of the training, if the page has a map that plays."""
    chosen = rendered.shown.chosen
    if "data-play>" not in rendered.html:
        return None
    name = f"{file_stem('frames', (chosen.name, chosen.labels and chosen.labels.name))}.json"
    if name not in files:
        files[name] = to_json(word_map(chosen.experiment, chosen.labels, "pca"))
    return name


def _check_size(files: dict[str, bytes]) -> None:
    if (size := sum(map(len, files.values()))) > MOST_BYTES:
        raise InputError(
            f"The site would take {size / 1e6:.0f} MB, and the limit is {MOST_BYTES // 10**6} MB. "
            "Move some lessons out of the lessons folder, or remove some label sets."
        )
