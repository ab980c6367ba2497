"""Following the table and commanding it."""

import json
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Body, Header, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from companion.errors import BadInput
from companion.record.codec import to_json
from companion.referee.commands import (
    Answer,
    ChangeSettings,
    Command,
    Confirm,
    Correct,
    EndMatch,
    EnterPlay,
    LetStand,
    StartMatch,
    Undo,
    command_from_json,
)
from companion.web import state
from companion.web.access import Role, role_of
from companion.web.feed import MAX_DELAY
from companion.web.site import Anyone, Here, Player, needs, outcome
from companion.web.state import Json

router = APIRouter(prefix="/api")
PLAYERS = [needs(Role.player)]
MAX_WATCHERS = 300  # players and the director are let in beyond this


class Time(BaseModel):
    unix: float = Field(gt=0, lt=2**33)
    utc_offset: int | None = Field(None, ge=-14 * 60, le=14 * 60)


@router.get("/state")
async def read_state(site: Here, role: Anyone) -> Json:
    return state.state(site.table.snapshot, role)


@router.get("/stream")
async def stream(
    request: Request,
    site: Here,
    role: Anyone,
    delay: Annotated[float, Query(ge=0, le=MAX_DELAY)] = 0,
    last_event_id: Annotated[str, Header(max_length=40)] = "",
) -> StreamingResponse:
    if role is Role.watcher and site.feed.viewers >= MAX_WATCHERS:
        raise HTTPException(503, "Too many are watching.")
    messages = site.feed.stream(lambda: role and role_of(request, site.keys), delay, last_event_id)
    return StreamingResponse(messages, media_type="text/event-stream", headers={"x-accel-buffering": "no"})


@router.post("/commands")
async def obey(site: Here, role: Player, body: Annotated[Json, Body()]) -> Json:
    table, command, match = site.table, read_command(body), site.table.snapshot.match
    if state.is_hushed(match, role):
        command = in_silence(command)
    elif match.settings.silent and role < Role.director and isinstance(command, Undo | ChangeSettings):
        raise HTTPException(403, "The alerts have been shown, so only the director may reopen this match.")
    if isinstance(command, StartMatch):
        await outcome(table.start(command.settings))
    elif isinstance(command, EndMatch):
        await outcome(table.leave())
    else:
        await outcome(table.submit(command))
    return state.state(table.snapshot, role)


def read_command(body: Json) -> Command:
    command = command_from_json(body)
    try:
        json.dumps(body, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise BadInput("the command holds half a character") from None
    return command


def in_silence(command: Command) -> Command:
    """In silent mode no command may give a player what the alerts would have told."""
    if isinstance(command, ChangeSettings | LetStand | Confirm | Answer):
        raise HTTPException(403, "In silent mode only the director may do that.")
    return replace(command, stand=True) if isinstance(command, EnterPlay | Correct) else command


@router.post("/rematch")
async def rematch(site: Here, role: Player) -> Json:
    await outcome(site.table.start())
    return state.state(site.table.snapshot, role)


@router.get("/remembered", dependencies=PLAYERS)
def remembered(site: Here) -> Json:
    last = site.table.journal.last_settings()
    return {"names": site.table.journal.names()[:50], "settings": to_json(last) if last else None}


@router.post("/clock", dependencies=PLAYERS)
async def offer_time(site: Here, time: Time) -> Json:
    site.table.offer_time(time.unix, time.utc_offset)
    return {}
