"""The journal's matches: reviewing, correcting, downloading and analysing them."""

import asyncio
import io
import zipfile
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Query, Response

from companion.errors import BadInput
from companion.record.codec import to_json
from companion.record.files import write_mat, write_sgf
from companion.record.journal import Listing
from companion.record.match import fold
from companion.referee.commands import Answer, Correct
from companion.web import review, state
from companion.web.access import Role
from companion.web.routes.table import PLAYERS, in_silence, read_command
from companion.web.site import Anyone, Here, Player, Site, attachment, jpeg, needs, outcome
from companion.web.state import Json

router = APIRouter(prefix="/api")
Number = Annotated[int, Path(ge=0, lt=2**53)]
Form = Annotated[Literal["mat", "sgf"], Query(alias="format")]


def _listing(site: Here, match: Number) -> Listing:
    try:
        return site.table.journal.listing(match)
    except BadInput as error:
        raise HTTPException(404, str(error)) from None


Found = Annotated[Listing, Depends(_listing)]


def _hushed(site: Site, found: Listing, role: Role) -> bool:
    return state.is_hushed(site.table.journal.match(found.id), role)


def _file(site: Site, found: Listing, form: str) -> bytes:
    return (write_mat if form == "mat" else write_sgf)(site.table.journal.sheet(found.id)).encode()


@router.get("/matches")
def list_matches(site: Here) -> Json:
    return {"matches": [state.listing(one) for one in site.table.journal.matches()]}


@router.get("/matches/{match}")
def read_match(site: Here, role: Anyone, found: Found) -> Json:
    journal, hushed, plays = site.table.journal, _hushed(site, found, role), role >= Role.player
    events = journal.events(found.id)
    match = fold(events)
    return state.listing(found) | {
        "settings": to_json(match.settings),
        "winner": match.winner,
        "hushed": hushed,
        "questions": state.questions(match, hushed) if plays else [],
        "played": review.games(match, events, journal.pictured(found.id) if plays else (), hushed),
    }


@router.get("/matches/{match}/events")
def read_events(site: Here, role: Anyone, found: Found) -> Json:
    events, hushed = site.table.journal.events(found.id), _hushed(site, found, role)
    match = fold(events)
    return {"events": [told for n, event in enumerate(events) if (told := state.event(n, event, match, hushed))]}


@router.get("/matches/{match}/evidence/{number}")
def read_evidence(site: Here, role: Player, found: Found, number: Number) -> Response:
    journal = site.table.journal
    if _hushed(site, found, role):  # that an event has a picture would tell of an alert
        match = journal.match(found.id)
        if not any(state.event(number, event, match, True) for event in journal.events(found.id)[number : number + 1]):
            return jpeg(None)
    return jpeg(journal.evidence(found.id, number))


@router.get("/matches/{match}/file")
def download(site: Here, role: Anyone, found: Found, form: Form = "mat") -> Response:
    if _hushed(site, found, role):
        raise HTTPException(403, "Until a silent match is finished, only the director may download it.")
    name = found.file_name(f".{form}")
    return Response(_file(site, found, form), media_type="application/octet-stream", headers=attachment(name))


@router.get("/evenings/{evening}")
def download_evening(site: Here, role: Anyone, evening: date, form: Form = "mat") -> Response:
    matches = [one for one in site.table.journal.matches() if state.evening(one.started) == evening]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for found in reversed(matches):
            if found.games and not _hushed(site, found, role):
                name = found.file_name(f".{form}")
                # A Pi with no clock may date a match 1969, and a zip's dates begin in 1980.
                when = found.started.timetuple()[:6] if 1980 <= found.started.year <= 2107 else (1980, 1, 1, 0, 0, 0)
                member = zipfile.ZipInfo(f"{found.id}-{name}" if name in archive.namelist() else name, when)
                archive.writestr(member, _file(site, found, form), zipfile.ZIP_DEFLATED)
        if not archive.namelist():
            raise HTTPException(404, "That evening has no match to download.")
    return Response(packed.getvalue(), media_type="application/zip", headers=attachment(f"backgammon-{evening}.zip"))


@router.post("/matches/{match}/commands")
async def correct(site: Here, role: Player, found: Found, body: Annotated[Json, Body()]) -> Json:
    command = read_command(body)
    if not isinstance(command, Correct | Answer):
        raise BadInput("A match under review takes only a correction or an answer.")
    if await asyncio.to_thread(_hushed, site, found, role):
        command = in_silence(command)
    await outcome(site.table.correct(found.id, command))
    return {}


@router.post("/matches/{match}/resume")
async def resume(site: Here, role: Player, found: Found) -> Json:
    await outcome(site.table.resume(found.id))
    return state.state(site.table.snapshot, role)


@router.delete("/matches/{match}", dependencies=[needs(Role.director)])
def delete(site: Here, found: Found) -> Json:
    site.table.journal.delete(found.id)
    return {}


@router.get("/matches/{match}/analysis")
def read_analysis(site: Here, role: Anyone, found: Found) -> Json:
    if _hushed(site, found, role):
        return {"state": "barred", "error": "Until a silent match is finished, only the director may analyse it."}
    return site.analyst.report(found.id, site.table.journal.sheet(found.id))


@router.post("/matches/{match}/analysis")
def analyse(site: Here, role: Player, found: Found) -> Json:
    if not _hushed(site, found, role):
        site.analyst.start(found.id, site.table.journal.sheet(found.id))
    return read_analysis(site, role, found)


@router.delete("/matches/{match}/analysis", dependencies=PLAYERS)
def stop_analysis(site: Here, role: Player, found: Found) -> Json:
    site.analyst.cancel()
    return read_analysis(site, role, found)
