"""The teacher's inbox, and showing the room what a student sent in."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, NotFoundError, UnavailableError, WordlensError
from ....model.lab.chat.twins import SIZE, TWINS
from ....model.lab.files.model_files import is_downloaded
from ....model.storage.library import DEFAULT_EXPERIMENT
from ....model.text.tokens import normalise, words_of
from ....model.text.user_input import read_sentence, row_of
from ...rendering.page import Page, Paged
from ...rendering.responses import render, stay
from ...views.declaration import Query
from ...views.parameters import MOMENT
from ...views.site import ASK, HEATMAPS, INBOX, NEIGHBOURS
from ..showing import shows
from .api import OpenRoom, open_room
from .following import address_for_the_room, view_of_the_class
from .sentence_map import change_map, shows_sentences

router = APIRouter(include_in_schema=False)


@shows(INBOX)
async def inbox_page(page: Page) -> Response:
    inbox, moment = (await open_room(page.request)).inbox, page.value(MOMENT)
    if not page.visitor.has_key:
        return await run_in_threadpool(render, page, rows=None)
    if moment is None or moment > inbox.last_listed:
        return RedirectResponse(page.links.here(at=inbox.list_now()), 303)
    rows, arrivals = inbox.rows_at(moment), inbox.arrivals_since(moment)

    def render_list() -> Response:
        return render(
            page,
            rows=rows,
            arrivals=arrivals,
            in_everyday=[row for row in rows if _is_only_in_everyday(page, row.sent.text)],
            prefers_map=shows_sentences(page),
            refusals={row: _refusal(page, row.sent.text) for row in rows},
        )

    return await run_in_threadpool(render_list)


@router.post("/room/inbox/{id}")
async def pick_form(
    page: Paged, room: OpenRoom, id: str, shown: Annotated[bool | Literal["map"], Form()]
) -> Response:
    sent = room.inbox.find(id)
    text = sent.text
    if shown == "map":
        await change_map(page, room, lambda gathered: [*dict.fromkeys([*gathered, sent])])
    elif shown:
        address = await run_in_threadpool(_address_for, page, text)
        address = await run_in_threadpool(address_for_the_room, page.services, address)
        room.presentation.show_picked(address, text)
    room.inbox.remove(id, "You showed this to the room." if shown else "You discarded this.")
    return stay(page, page.links.url(INBOX.path))


@router.post("/room/back")
async def back_form(page: Paged, room: OpenRoom) -> Response:
    room.presentation.leave_student_text()
    return stay(page, page.links.url(INBOX.path))


def _address_for(page: Page, text: str) -> str:
    """The view that shows this text. An error is raised here, where only the teacher sees it."""
    is_word = _is_word(text)
    shown, query = view_of_the_class(page)
    if shown is ASK and not is_word:
        return _address_of_question(page, text, query)
    view, name = (NEIGHBOURS, "word") if is_word else (HEATMAPS, "text")
    (_check_word if is_word else _check_sentence)(page, text)
    # A space cannot read a sentence, so the link leaves it for the default experiment.
    link = page.links.url if is_word or page.chosen.trained else page.links.plain
    return link(view.path, **{name: text}, show=",".join(view.screen_parts({name: [text]})))


def _address_of_question(page: Page, question: str, query: Query) -> str:
    """While the class is on Ask, a student's question takes the place of the one that is there."""
    models = TWINS[SIZE.read(query)]
    if not all(map(is_downloaded, models)):
        raise UnavailableError(
            "The chatbot cannot answer a new question until its models are on this computer. "
            "Download them under Ask."
        )
    stale = ASK.outdates["question"]
    kept = {name: query[name] for name in ASK.takes if name in query and name not in stale}
    kept |= {"question": [question], "show": ["form,finding,replies,plain"]}
    return page.links.plain(ASK.path, **kept)


def _refusal(page: Page, text: str) -> str:
    """The error that picking this text would give. Its row reserves space for that."""
    try:
        _address_for(page, text)
    except WordlensError as error:
        return str(error)
    return ""


def _is_word(text: str) -> bool:
    return len(words_of(normalise(text))) == 1


def _is_only_in_everyday(page: Page, text: str) -> bool:
    is_unknown = _is_word(text) and row_of(text, page.chosen.space.word_list) is None
    return is_unknown and page.listings.everyday_has([text])


def _check_word(page: Page, word: str) -> None:
    if row_of(word, page.chosen.space.word_list) is None:
        is_common = page.listings.everyday_has([word])
        advice = "Try the bigger word list." if is_common else "Pick another."
        raise NotFoundError(
            f"The model does not know this word, so it was not shown to the room. {advice}"
        )


def _check_sentence(page: Page, text: str) -> None:
    experiment = page.chosen.trained or page.library.open(DEFAULT_EXPERIMENT)
    try:
        read_sentence(text, experiment.corpus, experiment.recipe.context)
    except InputError as error:
        has_words = words_of(normalise(text))
        cause = error if has_words else "It has no words, and the model reads only letters."
        raise InputError(
            f"The model cannot read this, so it was not shown to the room. {cause}"
        ) from error
