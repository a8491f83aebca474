"""The room's JSON routes. `pages.py` puts forms in front of them."""

import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from ....model.errors import ConflictError, NotFoundError
from ...access.gate import set_cookie
from ...classroom.inbox import Sent
from ...classroom.join_limits import address_of
from ...classroom.poll import Poll
from ...classroom.room import Room, Seat
from ...classroom.visitors import SEAT_COOKIE, visitor_of
from ...rendering.page import Paged
from ...services import Served, services_of
from ...views.packing import LONGEST_ADDRESS
from .following import address_for_the_room, address_to_follow, visible_poll

router = APIRouter(tags=["Room"])

ShortText = Annotated[str, Field(max_length=300)]
TabName = Annotated[ShortText, Body(embed=True)]


async def open_room(request: Request) -> Room:
    room = services_of(request).room
    if room is None:
        raise NotFoundError("No room is open. Start the server with --classroom or --public-url.")
    return room


async def _room_saved_first(request: Request) -> AsyncIterator[Room]:
    """Holds the reply to a write until it is saved, so that "your vote is in" outlasts a crash."""
    yield await open_room(request)
    if request.method == "POST" and (saver := services_of(request).room_saver):
        await saver.catch_up()


OpenRoom = Annotated[Room, Depends(_room_saved_first, scope="function")]


async def _seat(page: Paged, room: OpenRoom) -> Seat:
    if page.visitor.seat is None:
        raise ConflictError("This browser has not joined the room. Open /join first.")
    return page.visitor.seat


OwnSeat = Annotated[Seat, Depends(_seat)]


@dataclass(frozen=True)
class RoomState:
    address: str | None
    version: str
    detour: bool
    """Whether the room is looking at something that a student sent in."""
    joined: bool
    present: int
    idle: int
    """Seats whose browsers have been silent for half a minute."""
    inbox: list[Sent] | None
    """For the teacher only."""
    leader: str | None
    """The tab that leads. For the teacher only."""
    moved_by: str | None
    """The tab whose page turn brought the room here, if one did. For the teacher only."""
    unsaved: str | None
    """Why a restart would lose the room, if it would. For the teacher only."""
    crowd: int | None
    """The most seats at one network address, or 0 if that is only a few. For the teacher only."""
    held_back: bool | None
    """Whether a browser waits because its address may hold no more seats. For the teacher only."""


@dataclass(frozen=True)
class Tally:
    poll: str
    question: str
    options: list[str]
    votes: list[int]
    correct: str | None
    edition: str
    """Changes when the question or its options are edited."""

    @classmethod
    def of(cls, poll: Poll) -> "Tally":
        correct = poll.correct if poll.revealed else None
        return cls(poll.id, poll.question, poll.options, poll.tally, correct, poll.edition)


@dataclass(frozen=True)
class ShowRequest:
    address: Annotated[str, Field(max_length=LONGEST_ADDRESS)]
    tab: ShortText = ""
    """If it is given, the room moves only while this tab leads."""
    sent_in: bool = False
    """Whether the address may hold a student's words, and so must never be saved."""
    starts: bool = False
    """Whether teaching starts here, so that what a rehearsal revealed is asked again."""
    turn: int = 0
    """Rises with each request of the tab, so that one which arrives late can be ignored."""


@dataclass(frozen=True)
class AskRequest:
    question: ShortText
    options: list[ShortText]
    correct: ShortText = ""


@dataclass(frozen=True)
class VoteRequest:
    poll: str
    option: int
    edition: str = ""
    """From the tally that the voter read. With it, a vote on an edited question is refused."""


@dataclass(frozen=True)
class RevealRequest:
    poll: str
    revealed: bool = True


@router.get("/api/room")
async def room_state(request: Request) -> RoomState:
    """Where the teacher is. Followers load `address` whenever `version` changes."""
    # Every phone keeps asking, and each of FastAPI's dependencies would cost as much as this.
    room, services = await open_room(request), services_of(request)
    visitor, saver = visitor_of(request.scope), services.room_saver
    version = room.presentation.version  # read first, so that a move during the check is not missed
    if visitor.has_key:
        room.note_teacher_seen()
    return RoomState(
        room.presentation.address if visitor.has_key else await address_to_follow(services, room),
        version,
        room.presentation.shows_student_text,
        visitor.seat is not None,
        *room.attendance,
        inbox=room.inbox.waiting if visitor.has_key else None,
        leader=room.presentation.leader if visitor.has_key else None,
        moved_by=room.presentation.moved_by if visitor.has_key else None,
        unsaved=saver.unsaved if saver and visitor.has_key else None,
        crowd=len(room.crowd) if visitor.has_key else None,
        held_back=room.is_holding_back if visitor.has_key else None,
    )


@router.post("/api/room/join", status_code=204)
async def join(page: Paged, room: OpenRoom, response: Response) -> None:
    """Take a seat. It is a random number in a cookie, which voting and sending need.

    Without the teacher key, joins from one address are limited. After a 429, ask again shortly.
    """
    request = page.request
    if page.visitor.seat:
        ticket = request.cookies[SEAT_COOKIE]
    elif page.visitor.has_key:
        ticket = room.join()
    else:
        ticket = await room.admit(address_of(request), "x-forwarded-for" in request.headers)
    set_cookie(request, response, page.services.settings, SEAT_COOKIE, ticket)


@router.post("/api/room/show")
async def show(request: Request, room: OpenRoom, to: ShowRequest) -> RoomState:
    """Move the room to a page of this server. One that shows unshared work is refused."""
    address = await run_in_threadpool(address_for_the_room, services_of(request), to.address)
    if not to.tab or room.presentation.takes_turn(to.tab, to.turn):
        room.presentation.show(address, to.sent_in, to.tab or None)
        if to.starts and not room.presentation.shows_student_text:
            room.start_over()
    return await room_state(request)


@router.post("/api/room/lead")
async def lead(request: Request, room: OpenRoom, tab: TabName) -> RoomState:
    """Make one tab the leader, in place of any other. It names itself."""
    room.presentation.lead(tab)
    room.join_limits.teachers_address = address_of(request)
    return await room_state(request)


@router.post("/api/room/finish")
async def finish(request: Request, room: OpenRoom, tab: TabName) -> RoomState:
    """End the lesson, so that anyone may guess its questions alone. Only the leading tab can."""
    if tab in ("", room.presentation.leader):
        room.presentation.lesson_place = None
    return await room_state(request)


@router.post("/api/room/ask")
async def ask(page: Paged, room: OpenRoom, asked: AskRequest) -> Tally:
    """Put a question to the room, and move the room to it."""
    poll = room.ask(secrets.token_hex(4), asked.question, asked.options, asked.correct)
    room.presentation.show(
        page.links.plain("/room/question", back=room.presentation.way_back, poll=poll.id)
    )
    return Tally.of(poll)


@router.get("/api/room/tally")
async def tally(services: Served, room: OpenRoom, poll: str) -> Tally:
    """The votes so far, and the answer once it is revealed."""
    return Tally.of(await visible_poll(services, room, poll))


@router.post("/api/room/vote")
async def vote(services: Served, room: OpenRoom, seat: OwnSeat, cast: VoteRequest) -> Tally:
    """Vote, or change your vote. Options count from 0."""
    poll = await visible_poll(services, room, cast.poll)
    room.vote(seat, poll, cast.option, cast.edition)
    return Tally.of(poll)


@router.post("/api/room/reveal")
async def reveal(room: OpenRoom, asked: RevealRequest) -> Tally:
    """Close the vote and show the answer. With `revealed` false, ask again from no votes."""
    return Tally.of(room.reveal(asked.poll, asked.revealed))


@router.post("/api/room/send", status_code=201)
async def send(room: OpenRoom, seat: OwnSeat, text: Annotated[str, Body(embed=True)]) -> Sent:
    """Send a word or a sentence to the teacher's inbox."""
    return room.inbox.add(seat.id, text)
