"""The room's pages: the join screen, joining, voting, and the teacher's buttons."""

from typing import Annotated

import segno
from fastapi import APIRouter, Form, Response

from ....model.errors import ConflictError, UnavailableError
from ....model.network.sampling import MOST_DRAWS
from ...classroom.lesson_folders import lesson_entries
from ...classroom.network import join_urls
from ...classroom.presentation import lesson_at
from ...rendering.page import Page, Paged
from ...rendering.responses import go_to, outdated, render, render_error, render_template
from ...views.parameters import BACK, NETWORK, POLL
from ...views.site import JOIN, QUESTION, ROOM
from ..showing import shows
from . import api
from .api import OpenRoom, OwnSeat
from .following import visible_poll

router = APIRouter(include_in_schema=False)

FormText = Annotated[str, Form(max_length=2000)]


@shows(ROOM)
def join_screen(page: Page) -> Response:
    urls = join_urls(page.services.settings) if page.room else {}
    url = [*urls][page.value(NETWORK) % len(urls)] if urls else None
    return render(
        page,
        url=url,
        code=url and segno.make(url, error="m").svg_data_uri(scale=8, light="#fff", border=3),
        networks=urls if len(urls) > 1 and page.visitor.has_key else {},
        lessons=[entry for entry in lesson_entries(page.library) if entry.lesson],
    )


@shows(JOIN)
async def join_page(page: Page) -> Response:
    await api.open_room(page.request)
    return render(page)


@router.post("/join")
async def join_form(page: Paged, room: OpenRoom) -> Response:
    response = go_to(page, page.links.url("/join"))
    try:
        await api.join(page, room, response)
    except UnavailableError as error:
        response = render_error(page, type(error)(f"{error} This page keeps trying for you."))
        response.headers["HX-Trigger"] = "join-later"
    return response


@shows(QUESTION)
async def question_page(page: Page) -> Response:
    room, back = await api.open_room(page.request), page.value(BACK)
    poll = await visible_poll(page.services, room, page.value(POLL))
    way_back = "the last page" if back else "the join screen"
    return render(
        page,
        poll=poll,
        back=page.services.settings.prefix + (back or ROOM.path),
        back_to="the lesson" if lesson_at(back).name else way_back,
    )


@router.get("/room/tally")
async def tally_part(page: Paged, room: OpenRoom, poll: str) -> Response:
    asked = await visible_poll(page.services, room, poll)
    return render_template(page, "fragments/room/tally.html", {"poll": asked})


@router.post("/room/ask")
async def ask_form(
    page: Paged,
    room: OpenRoom,
    question: FormText = "",
    lines: FormText = "",
    correct: FormText = "",
) -> Response:
    listed = [line.strip() for line in lines.splitlines() if line.strip()]
    right = _option_meant(correct.strip(), listed)
    await api.ask(page, room, api.AskRequest(question, listed, right))
    return go_to(page, room.presentation.address or page.links.url(ROOM.path))


def _option_meant(typed: str, options: list[str]) -> str:
    """The answer is typed into a hidden field, so any letter case or a line number is accepted."""
    by_number = {str(number): option for number, option in enumerate(options, 1)}
    by_words = {option.casefold(): option for option in reversed(options)}
    return (by_number | by_words).get(typed.casefold(), typed)


@router.post("/room/vote")
async def vote_form(
    page: Paged,
    room: OpenRoom,
    seat: OwnSeat,
    poll: FormText,
    option: Annotated[int, Form()],
    edition: FormText = "",
    tapped_at: Annotated[int | None, Form()] = None,
) -> Response:
    asked = await visible_poll(page.services, room, poll)
    try:
        if tapped_at is not None:
            seat.note_tap(poll, tapped_at)
        room.vote(seat, asked, option, edition)
    except ConflictError as error:  # the phone shows a question that has since changed
        refusal = render_error(page, error)
        refusal.headers["HX-Trigger"] = outdated().headers["HX-Trigger"]
        return refusal
    return render_template(page, "fragments/room/voted.html", {"poll": asked, "own": option})


@router.post("/room/reveal")
async def reveal_form(
    room: OpenRoom, poll: FormText, revealed: Annotated[bool, Form()]
) -> Response:
    room.reveal(poll, revealed)
    return outdated()


@router.post("/room/send")
async def send_form(page: Paged, room: OpenRoom, seat: OwnSeat, text: FormText = "") -> Response:
    return render_template(
        page, "fragments/room/sent.html", {"sent": room.inbox.add(seat.id, text)}
    )


@router.post("/room/writing")
async def writing_form(
    room: OpenRoom,
    writing: Annotated[list[str], Form(max_length=10)],
    tokens: Annotated[int, Form(ge=0, le=MOST_DRAWS)],
) -> Response:
    for key in writing:
        room.show_writing(key, tokens)
    return outdated()


@router.post("/room/joining")
async def joining_form(room: OpenRoom, is_open: Annotated[bool, Form()]) -> Response:
    room.is_open = is_open
    return outdated()


@router.post("/room/crowd")
async def crowd_form(room: OpenRoom, is_class: Annotated[bool, Form()]) -> Response:
    room.judge_crowd(is_class)
    return outdated()


@router.post("/room/clear-idle")
async def clear_idle_form(room: OpenRoom) -> Response:
    room.clear_idle_seats()
    return outdated()


@router.post("/room/empty")
async def empty_form(page: Paged, room: OpenRoom) -> Response:
    room.empty()
    return go_to(page, page.links.url("/room"))
