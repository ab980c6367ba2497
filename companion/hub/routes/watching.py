"""What anyone may ask for: the pages, and the stream that keeps them up to date."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from companion.hub.codes import MOST_TABLES
from companion.hub.feed import Reader as FeedReader
from companion.hub.site import COOKIE, Here
from companion.hub.tournament import LONGEST_DELAY
from companion.language import tr
from companion.views.roles import Role
from companion.web import pages
from companion.web.access import in_the_clear, remember
from companion.web.event_stream import event_stream
from companion.web.feed import PING_SECONDS, Messages
from companion.web.languages import Reader

MOST_WATCHERS = 300
POLL_SECONDS = {Role.director: 0.04, Role.watcher: 0.2}
STYLES = ("controls", "frame", "board")

router = APIRouter()
router.add_api_route("/overlay", pages.overlay)


@router.get("/")
async def public_view(request: Request) -> Response:
    return pages.page(request, "Backgammon Companion", "/hub/public.js", (*STYLES, "/hub/tiles.css"), server="hub")


@router.get("/wall")
async def wall(request: Request) -> Response:
    styles = (*STYLES, "calls", "setup", "clock", "/hub/tiles.css", "/hub/wall.css")
    return pages.page(request, tr("The director’s wall"), "/hub/wall.js", styles, server="hub")


@router.get("/join/{key}")
async def join(request: Request, site: Here, key: str) -> Response:
    response = RedirectResponse("/wall", 303, {"cache-control": "no-store"})
    if site.keys.role(key) is Role.director and not in_the_clear(request):
        remember(response, request, key, COOKIE)
    return response


async def _role(request: Request, site: Here, delay: Annotated[float, Query(ge=0, le=LONGEST_DELAY)] = 0) -> Role:
    role = Role.watcher if delay else site.role(request)
    if role is Role.watcher and site.viewers >= MOST_WATCHERS:
        raise HTTPException(503, tr("Too many are watching."))
    return role


async def _batches(
    request: Request,
    site: Here,
    reader: Reader,
    role: Annotated[Role, Depends(_role)],
    delay: Annotated[float, Query(ge=0, le=LONGEST_DELAY)] = 0,
    table: Annotated[int | None, Query(ge=1, le=MOST_TABLES)] = None,
) -> AsyncIterator[AsyncIterator[Messages]]:
    """A watcher may ask for a longer delay than the director's, and never gets a shorter one."""
    hub, private = site.hub, role is Role.director

    async def batches() -> AsyncIterator[Messages]:
        states, told, spoke = FeedReader(hub.wall if private else hub.public, reader), None, time.monotonic()
        while not site.closed and (not private or site.role(request) is role):
            behind, unsent = 0 if private else max(delay, hub.tournament.delay), []
            own = {"troubles": hub.troubles, "revision": hub.revision} if private else {"troubles": [], "delay": behind}
            if (about := hub.presence.model_dump() | {"role": role.name} | own) != told:
                unsent.append(ServerSentEvent(event="event", raw_data=json.dumps(reader.translate(about)), retry=1000))
                told = about
            due = (state for number, state in states.read(behind) if table in (None, number))
            unsent += [ServerSentEvent(event="state", raw_data=state.decode()) for state in due]
            if unsent or time.monotonic() > spoke + PING_SECONDS:
                spoke = time.monotonic()
                yield unsent or [ServerSentEvent(event="ping", raw_data="{}")]
            await asyncio.sleep(POLL_SECONDS[role])

    site.viewers += 1
    try:
        yield batches()
    finally:
        site.viewers -= 1


@router.get("/api/stream")
async def stream(batches: Annotated[AsyncIterator[Messages], Depends(_batches)]) -> EventSourceResponse:
    return event_stream(batches)
