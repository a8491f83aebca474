"""Share: a view as a screen for a lesson's file, or as a frame for another page."""

import json
from urllib.parse import urlencode, urlsplit

from fastapi import Response
from markupsafe import Markup

from ...model.errors import InputError, blaming
from ...model.storage.library import DEFAULT_EXPERIMENT, Library
from ..classroom.network import join_urls
from ..rendering.page import Page
from ..rendering.responses import render
from ..settings import is_loopback
from ..views import parameters as p
from ..views.declaration import EXPERIMENT, FRAMED, SPACE, Query, View, subject_named, view_at
from ..views.site import SCREEN, SHARE, VIEWS
from .showing import shows

DISPLAY_OPTIONS = {"plain": "no small print", "real": "hide the control"}
_FRAME = Markup(
    '<iframe src="{}" title="{}" width="960" height="640" '
    'style="max-width:100%;border:0" allowfullscreen></iframe>'
)


@shows(SHARE)
def share_page(page: Page) -> Response:
    view, path, query = _named(page.value(p.SHARED))
    offered = () if view is SCREEN else ("finding", *view.parts)
    uses = {"screen": view.in_lessons, "frame": view.only_reads}
    use = (
        page.value(p.USE) if uses[page.value(p.USE)] else next(kind for kind in uses if uses[kind])
    )
    # A frame can scroll, so it starts with every part. A screen starts with those that fit.
    usual = view.screen_parts(query) if use == "screen" else offered
    chosen = {*usual, *page.value(p.WITH)} - {*page.value(p.WITHOUT)}
    parts = [part for part in offered if part in chosen] or ["main"]
    parts += [option for option in DISPLAY_OPTIONS if option in chosen and offered]
    framed = page.links.plain(path, **query, show=",".join([*parts, FRAMED]))
    settings = page.services.settings
    # In a room the teacher is at localhost, which would mean nothing on a student's device.
    reached = next(iter(join_urls(settings) if page.room else ()), str(page.request.url))
    origin = "{}://{}".format(*urlsplit(reached)[:2])
    return render(
        page,
        view=view,
        source=page.links.plain(path, **query),
        offered=offered,
        usual=usual,
        chosen=chosen,
        display_options=DISPLAY_OPTIONS,
        use=use,
        has_both=all(uses.values()),
        code=_screen(view, query, parts, page.library)
        if use == "screen"
        else str(_FRAME.format(origin + framed, f"Wordlens: {view.name}")),
        preview=framed if view.only_reads else None,
        unshared=page.services.unshared_at(page.value(p.SHARED)) if page.visitor.has_key else [],
        is_local=is_loopback(urlsplit(reached).hostname or ""),
        exported=DEFAULT_EXPERIMENT,
        is_public=settings.public_url is not None,
    )


@blaming(p.SHARED.name)
def _named(address: str) -> tuple[View, str, Query]:
    """The view at an address, with its path and the parameters that it takes."""
    found = view_at(address, (view for view in VIEWS if view.in_lessons or view.only_reads))
    if found is None:
        raise InputError(f"“{address[:60]}” is not a view that can be shared.")
    view, lesson, query = found
    taken = {name: values for name, values in query.items() if name in view.takes}
    return view, view.path.format(name=lesson), taken


def _screen(view: View, query: Query, parts: list[str], library: Library) -> str:
    # A lesson drops a blank value, so an emptied field is written as a space.
    kept = {
        name: [value or " " for value in values if value or view.takes[name].typed]
        for name, values in query.items()
    }
    if view.picks_experiment and not subject_named(kept):
        subject = view.subject(kept, library)  # it is written down, as the lesson may name another
        kept[(EXPERIMENT if subject == DEFAULT_EXPERIMENT else SPACE).name] = [subject]
    address = f"{view.path}?{urlencode(kept | {'show': [','.join(parts)]}, doseq=True, safe=',')}"
    return (
        f"[[screen]]\ntitle = {json.dumps(view.name)}\n"
        f'text = "Say what to look for."\nview = {json.dumps(address)}\n'
    )
