"""A site for any static host: the lessons, the map, word look-up and the built-in examples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from urllib.parse import quote, urlencode

from pydantic_core import to_json

from ...model.progress import Progress, Report
from ...model.results.maps import word_map
from ...model.storage.library import DEFAULT_EXPERIMENT, EVERYDAY, Library
from ..classroom.lesson_folders import LessonEntry, lesson_entries
from ..classroom.unshared import why_hidden
from ..rendering.assets import SERVED, content_of
from ..rendering.responses import render_template
from ..rendering.selection import Selection
from ..routes.evidence import evidence_result
from ..routes.lessons.checks import checked_lessons
from ..routes.unattended import unattended
from ..services import Services
from ..views import site
from ..views.site import EXPORTED
from .crawling import PAGES_A_REPORT, Rendered, crawl
from .links import ABOUT, SiteLinks
from .locations import Location, file_stem
from .rewriting import standing_alone
from .site_library import Source
from .word_packs import WordPacks
from .worker import worker


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes]
    texts: list[str]
    """The titles of the texts that the site quotes."""
    unquoted: list[str]
    """The titles of the texts whose words it has, but none of their lines."""
    own_lessons: list[LessonEntry]
    """The user's own lessons. One that is left out has the reason in `broken`."""


async def make_site(
    services: Services, name: str, report: Report, with_lines: bool = False
) -> Site:
    source = Source(services.settings, name, with_lines)
    with worker() as pool:
        return await _made(services, source, WordPacks(source, pool), report)


async def _made(whole: Services, source: Source, packs: WordPacks, report: Report) -> Site:
    services = source.within(whole)
    library = services.library
    library.space(source.name).require_words()
    name, experiment = library.space(source.name).name, library.trained(source.name)
    subjects = [name, library.name_of_shipped(EVERYDAY)]
    for subject in subjects:
        packs.begin(subject)
    if experiment:
        # The evidence's pages start no work here, and show only what has been measured by then.
        report(Progress("Putting the doubts to it"))
        await evidence_result(services, Selection(library, name, None))
    else:
        subjects.append(DEFAULT_EXPERIMENT)  # for the views that need a trained model
    starts: list[Location | None] = [
        Location(view, subject if view.picks_experiment else "")
        for view in EXPORTED
        if view.has_tab
        for subject in subjects
    ]
    lessons = (address for entry in lesson_entries(library) for address in _addresses(entry))
    locate = cache(partial(Location.at, library=library))
    starts += map(locate, lessons)
    if experiment and not experiment.corpus.may_be_quoted:
        subjects.append(DEFAULT_EXPERIMENT)  # it writes in place of a model that could recite
        starts.append(Location(site.WRITE, DEFAULT_EXPERIMENT))
    pages = await crawl(services, filter(None, starts), locate, report)

    for page in pages:
        if page == Location(site.NEIGHBOURS, page.subject):
            packs.begin(page.subject)
    words = packs.words
    links = SiteLinks(locate, subjects, pages, {subject: set(words[subject]) for subject in words})
    files = {name: content_of(name) for name in SERVED}
    for done, (location, rendered) in enumerate(pages.items()):
        if done % PAGES_A_REPORT == 0:
            report(Progress("Linking the pages", done / len(pages)))
        frames = _add_frames(files, rendered)
        files[links.file(location)] = standing_alone(location, rendered, links, frames).encode()
    files |= await packs.files(report)

    shown = dict.fromkeys(rendered.shown.chosen.name for rendered in pages.values())
    corpora = [found.corpus for found in map(library.trained, shown) if found]
    texts = list(dict.fromkeys(corpus.title for corpus in corpora if corpus.may_be_quoted))
    unquoted = list(dict.fromkeys(corpus.title for corpus in corpora if not corpus.may_be_quoted))
    about = unattended(services, site.REFERENCE, {})
    html = render_template(about, "pages/exported.html", {"texts": texts, "words": words}).body
    lessons_page = Rendered(pages[Location(site.LESSONS)].page, bytes(html).decode())
    files[ABOUT] = standing_alone(Location(site.LESSONS), lessons_page, links, None).encode()
    every_lesson = await checked_lessons(whole)
    own_lessons = [_as_exported(library, entry) for entry in every_lesson if entry.own]
    return Site(files, texts, unquoted, own_lessons)


def _as_exported(library: Library, entry: LessonEntry) -> LessonEntry:
    reason = entry.lesson and why_hidden(library, entry.lesson)
    return replace(entry, lesson=None, broken=reason) if reason else entry


def _addresses(entry: LessonEntry) -> Iterator[str]:
    """The lesson's worksheet, and each screen for each example, before and after each guess."""
    lesson, path = entry.opened(), quote(site.SCREEN.path.format(name=entry.name))
    if lesson.task:
        yield quote(site.WORKSHEET.path.format(name=entry.name))
    for text, (number, screen) in product(["", *lesson.examples], enumerate(lesson.screen, 1)):
        yield from lesson.links_of(screen, text).values()
        for guess in ["", *(range(-1, len(screen.options)) if screen.options else ())]:
            yield f"{path}?{urlencode({'screen': number, 'guess': guess, 'text': text})}"


def _add_frames(files: dict[str, bytes], rendered: Rendered) -> str | None:
    """The file of every step of the training, if the page has a map that plays."""
    chosen = rendered.shown.chosen
    if "data-play>" not in rendered.html:
        return None
    name = f"{file_stem('frames', (chosen.name, chosen.labels and chosen.labels.name))}.json"
    if name not in files:
        files[name] = to_json(word_map(chosen.experiment, chosen.labels, "pca"))
    return name
