"""The hub's pages and their API."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from fastapi.responses import FileResponse, RedirectResponse, StreamingResponse
from pydantic import BaseModel, Field

from companion.hub import results
from companion.hub.codes import MOST_TABLES, Address, Code, new_secret
from companion.hub.feed import Reader
from companion.hub.hub import Hub
from companion.hub.pairings import MOST_BYTES, read_pairings
from companion.hub.protocol import Json
from companion.hub.store import Copy
from companion.hub.tournament import LONGEST_DELAY, Tournament
from companion.record.codec import from_json
from companion.record.settings import Settings
from companion.views.roles import Role
from companion.web.access import Keys, role_of
from companion.web.feed import PING_SECONDS
from companion.web.guard import read_body
from companion.web.invitations import Invitation, address
from companion.web.site import attachment, jpeg

STATIC = FilePath(__file__).with_name("static")
COOKIE = "companion_hub_key"  # a table on the same machine has its own
A_YEAR = 365 * 24 * 3600
MOST_WATCHERS = 300
POLL_SECONDS = {Role.director: 0.04, Role.watcher: 0.2}


@dataclass
class HubSite:
    hub: Hub
    keys: Keys
    port: int
    hosts: Callable[[], list[str]]  # what others can call this machine
    broker: Callable[[str], Address]  # as a table reaches it that calls this machine so
    renew_accounts: Callable[[], None]
    viewers: int = 0
    closed: bool = False

    def code(self, table: int, host: str | None = None) -> Code:
        return Code(table, self.hub.tournament.secrets[table], self.broker(host or self.hosts()[0]))

    def role(self, request: Request) -> Role:
        return Role.director if role_of(request, self.keys, COOKIE) is Role.director else Role.watcher


async def _site(request: Request) -> HubSite:
    site: HubSite = request.app.state.site
    return site


Here = Annotated[HubSite, Depends(_site)]
TableNumber = Annotated[int, Path(ge=1, le=MOST_TABLES)]
Form = Annotated[Literal["mat", "sgf"], Query(alias="format")]


async def _is_director(request: Request, site: Here) -> None:
    if site.role(request) is not Role.director:
        raise HTTPException(403, "Only the director may do that.")


anyone = APIRouter()
director = APIRouter(prefix="/api", dependencies=[Depends(_is_director)])


@anyone.get("/")
async def public_view() -> Response:
    return FileResponse(STATIC / "public.html")


@anyone.get("/wall")
async def wall() -> Response:
    return FileResponse(STATIC / "wall.html")


@anyone.get("/join/{key}")
async def join(site: Here, key: str) -> Response:
    response = RedirectResponse("/wall", 303, {"cache-control": "no-store"})
    if site.keys.role(key) is Role.director:
        response.set_cookie(COOKIE, key, max_age=A_YEAR, httponly=True, samesite="lax")
    return response


@anyone.get("/api/stream")
async def stream(
    request: Request,
    site: Here,
    delay: Annotated[float, Query(ge=0, le=LONGEST_DELAY)] = 0,
    table: Annotated[int | None, Query(ge=1, le=MOST_TABLES)] = None,
) -> Response:
    role = Role.watcher if delay else site.role(request)
    if role is Role.watcher and site.viewers >= MOST_WATCHERS:
        raise HTTPException(503, "Too many are watching.")
    messages = _messages(site, role, lambda: role is Role.watcher or site.role(request) is role, delay, table)
    return StreamingResponse(messages, media_type="text/event-stream", headers={"x-accel-buffering": "no"})


async def _messages(
    site: HubSite, role: Role, allowed: Callable[[], bool], delay: float, only: int | None
) -> AsyncGenerator[bytes]:
    """A watcher may ask for a longer delay than the director's, and never gets a shorter one."""
    hub, private = site.hub, role is Role.director
    reader, told, spoke = Reader(hub.wall if private else hub.public), None, time.monotonic()
    site.viewers += 1
    try:
        yield b"retry: 1000\n\n"
        while not site.closed and allowed():
            behind, unsent = 0 if private else max(delay, hub.tournament.delay), []
            about = hub.presence.model_dump() | {"role": role.name, "troubles": hub.troubles if private else []}
            if (about := about | ({} if private else {"delay": behind})) != told:
                unsent.append(b"event: event\ndata: %s\n\n" % json.dumps(told := about).encode())
            unsent += [b"event: state\ndata: %s\n\n" % state for n, state in reader.read(behind) if only in (None, n)]
            if unsent or time.monotonic() > spoke + PING_SECONDS:
                spoke = time.monotonic()
                yield b"".join(unsent) or b"event: ping\ndata: {}\n\n"
            await asyncio.sleep(POLL_SECONDS[role])
    finally:
        site.viewers -= 1


# Rulings


class Ruling(BaseModel):
    version: str
    command: Json


@director.post("/tables/{table}/rulings")
async def rule(site: Here, table: TableNumber, ruling: Ruling) -> Json:
    try:
        await site.hub.rule(table, ruling.version, ruling.command)
    except TimeoutError:
        raise HTTPException(503, f"Table {table} has not answered. Look whether it was done.") from None
    return {}


async def _copy(site: Here, table: TableNumber, key: str) -> Copy:
    if copy := site.hub.matches.of[table].get(key):
        return copy
    raise HTTPException(404, "The hub has no such match.")


Found = Annotated[Copy, Depends(_copy)]
EventNumber = Annotated[int, Path(ge=0, lt=2**31)]


@director.get("/tables/{table}/matches/{key}/pictures/{number}")
async def picture(site: Here, copy: Found, number: EventNumber) -> Response:
    return jpeg(site.hub.store.picture(copy.id, number) or None)


@director.delete("/tables/{table}/matches/{key}/calls/{number}")
async def dismiss(site: Here, copy: Found, number: EventNumber) -> Json:
    site.hub.dismiss(copy.table, copy.key, number)
    return {}


# The event and its pairings


class Plan(BaseModel):
    rules: Json
    delay: float = Field(ge=0, le=LONGEST_DELAY)


@director.get("/tournament")
async def read_tournament(site: Here) -> Json:
    return site.hub.tournament.model_dump(include={"rules", "delay", "bookings"})


@director.put("/tournament")
async def set_tournament(site: Here, plan: Plan) -> Json:
    def change(tournament: Tournament) -> None:
        tournament.set_rules(from_json(Settings, plan.rules))
        tournament.delay = plan.delay

    site.hub.change(change)
    return await read_tournament(site)


@director.put("/pairings")
async def pair(request: Request, site: Here, preview: bool = False, encoding: str | None = None) -> Json:
    reading = await asyncio.to_thread(read_pairings, await read_body(request.receive, MOST_BYTES), encoding)

    def book(tournament: Tournament) -> list[str]:
        return tournament.book(reading.pairings)

    notes = book(site.hub.tournament.model_copy(deep=True)) if preview else site.hub.change(book)
    return {"pairings": [vars(pairing) for pairing in reading.pairings], "notes": reading.notes + notes}


@director.delete("/pairings/{id}")
async def withdraw(site: Here, id: str) -> Json:
    def change(tournament: Tournament) -> None:
        tournament.bookings = [one for one in tournament.bookings if one.id != id or one.begun]

    site.hub.change(change)
    return {}


# Codes


@director.get("/codes")
async def codes(site: Here, tables: Annotated[int, Query(ge=1, le=MOST_TABLES)] = 8, host: str | None = None) -> Json:
    known = site.hosts()
    if (host := host or known[0]) not in known:
        raise HTTPException(404, "This is not one of the hub's addresses.")
    home = address(host, site.port)
    cards = [
        Invitation("watcher", "Every table, on a phone or a projector", home),
        Invitation("director", "The wall. Keep it to yourself", f"{home}join/{site.keys.of(Role.director)}"),
    ]
    return {
        "hosts": known,
        "codes": [str(site.code(table, host)) for table in range(1, tables + 1)],
        "cards": [vars(card) | {"picture": card.picture()} for card in cards],
    }


@director.delete("/tables/{table}")
async def remove(site: Here, table: TableNumber) -> Json:
    def change(tournament: Tournament) -> None:
        tournament.secrets[table] = new_secret()

    site.hub.change(change)
    site.renew_accounts()
    site.hub.forget(table)
    return {}


# Results


async def _chosen(site: Here, event: str | None = None) -> list[Copy]:
    return [copy for copy in site.hub.matches.all() if event in (None, copy.tags.get("Event", ""))]


Chosen = Annotated[list[Copy], Depends(_chosen)]


@director.get("/results")
async def read_results(copies: Chosen) -> Json:
    return {"results": [results.result(copy) | {"key": copy.key, "games": copy.summary.games} for copy in copies]}


@director.get("/results.csv")
async def results_csv(copies: Chosen, separator: Literal[",", ";"] = ",") -> Response:
    return Response(results.results_csv(copies, separator), media_type="text/csv", headers=attachment("results.csv"))


@director.get("/results.zip")
def results_zip(site: Here, copies: Chosen, form: Form = "mat") -> Response:
    packed = results.results_zip(site.hub.store, copies, form)
    return Response(packed, media_type="application/zip", headers=attachment("matches.zip"))


@director.get("/tables/{table}/matches/{key}/file")
def match_file(site: Here, copy: Found, form: Form = "mat") -> Response:
    text, name = results.match_file(site.hub.store, copy, form), results.file_name(copy, form)
    return Response(text, media_type="application/octet-stream", headers=attachment(name))
