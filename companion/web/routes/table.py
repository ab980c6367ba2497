"""Following the table and commanding it."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Header, HTTPException, Query, Request
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, Field

from companion.language import tr
from companion.record.codec import to_json
from companion.views.roles import Role
from companion.web import state
from companion.web.commands import Target, carry_out
from companion.web.event_stream import event_stream
from companion.web.feed import MAX_DELAY, Messages
from companion.web.languages import Reader
from companion.web.site import Anyone, Here, Player, needs, outcome
from companion.web.state import Json

router = APIRouter(prefix="/api")
PLAYERS = [needs(Role.player)]
MAX_WATCHERS = 300  # players and the director are let in beyond this


class Time(BaseModel):
    unix: float = Field(gt=0, lt=2**33)
    utc_offset: int | None = Field(None, ge=-14 * 60, le=14 * 60)


@router.get("/state")
async def read_state(site: Here, role: Anyone, reader: Reader) -> Json:
    delay = site.feed.delay_for(role)
    if (snapshot := site.feed.as_it_was(delay) if delay else site.table.snapshot) is None:
        raise HTTPException(503, tr("The table has not yet run for as long as the tournament's delay."))
    return reader.translate(state.state(snapshot, role))


async def _room(site: Here, role: Anyone) -> None:
    if role is Role.watcher and site.feed.viewers >= MAX_WATCHERS:
        raise HTTPException(503, tr("Too many are watching."))


async def _batches(
    request: Request,
    site: Here,
    role: Anyone,
    reader: Reader,
    delay: Annotated[float, Query(ge=0, le=MAX_DELAY)] = 0,
    last_event_id: Annotated[str, Header(max_length=40)] = "",
) -> AsyncIterator[AsyncIterator[Messages]]:
    """A viewer's feed, which is closed however the response ends, so that the viewer is no longer counted."""
    batches = site.feed.stream(lambda: role and site.role_of(request), delay, last_event_id, reader)
    async with aclosing(batches):
        yield batches


@router.get("/stream", dependencies=[Depends(_room)])
async def stream(batches: Annotated[AsyncIterator[Messages], Depends(_batches)]) -> EventSourceResponse:
    return event_stream(batches)


@router.post("/commands")
async def obey(request: Request, site: Here, role: Player, reader: Reader, body: Annotated[Json, Body()]) -> Json:
    async def attempt() -> None:
        target = Target.at_table(site.table, role)
        version = target.checked(body)
        await outcome(site.table.submit(await target.permitted(body), target.author, version))

    await carry_out(site, body, attempt)
    return reader.translate(state.state(site.table.snapshot, site.role_of(request)))


@router.post("/rematch")
async def rematch(site: Here, role: Player, reader: Reader, body: Annotated[Json | None, Body()] = None) -> Json:
    await outcome(site.table.start(version=Target.at_table(site.table, role).checked(body or {})))
    return reader.translate(state.state(site.table.snapshot, role))


@router.get("/remembered", dependencies=PLAYERS)
def remembered(site: Here) -> Json:
    last = site.table.journal.last_settings()
    return {"names": site.table.journal.names()[:50], "settings": to_json(last) if last else None}


@router.post("/clock", dependencies=PLAYERS)
async def offer_time(site: Here, time: Time) -> Json:
    site.table.offer_time(time.unix, time.utc_offset)
    return {}
