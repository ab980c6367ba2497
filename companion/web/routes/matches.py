"""The journal's matches: reviewing, correcting, downloading and analysing them."""

import asyncio
import io
import zipfile
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Query, Response

from companion.errors import BadInput
from companion.record.codec import to_json
from companion.record.events import Corrected
from companion.record.files import write_mat, write_sgf
from companion.record.journal import Listing
from companion.record.match import Record
from companion.referee.commands import Answer, Edit, Revert
from companion.views.effects import effects
from companion.views.roles import Audience, Role
from companion.web import state
from companion.web.commands import Target
from companion.web.review import Review
from companion.web.routes.table import PLAYERS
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


def _target(site: Site, found: Listing, role: Role) -> tuple[Target, Record]:
    record = Record(site.table.journal.events(found.id))
    return Target(site.table, found.id, Audience(record.match, role), f"{found.id}:{len(record.events)}"), record


async def _edit(target: Target, body: Json) -> Edit:
    command = await target.permitted(body)
    if not isinstance(command, Edit):
        raise BadInput("a match under review takes only changes to its record")
    return command


def _aim(record: Record, command: Edit) -> int | None:
    """The number of the turn that an edit is about."""
    if isinstance(command, Answer):
        return dict(record.match.questions)[command.question].about
    if isinstance(command, Revert) and isinstance(change := record.events[command.number], Corrected):
        return change.number
    return getattr(command, "number", None)


def _hushed(site: Site, found: Listing, role: Role) -> bool:
    return Audience(site.table.journal.match(found.id), role).hushed


def _file(site: Site, found: Listing, form: str) -> bytes:
    return (write_mat if form == "mat" else write_sgf)(site.table.journal.sheet(found.id)).encode()


@router.get("/matches")
def list_matches(site: Here) -> Json:
    journal = site.table.journal
    performances = journal.performances()

    def ratings(one: Listing) -> list[Json] | None:
        rated = performances.get(one.id) if one.state != "open" else None
        return [{"pr": player.pr, "decisions": player.pr_decisions} for player in rated] if rated else None

    return {"matches": [state.listing(one) | {"ratings": ratings(one)} for one in journal.matches()]}


@router.get("/matches/{match}")
def read_match(site: Here, role: Anyone, found: Found) -> Json:
    journal, snapshot = site.table.journal, site.table.snapshot
    target, record = _target(site, found, role)
    audience = target.audience
    review = Review(record, audience, found.source, journal.pictured(found.id))
    return state.listing(found) | {
        "version": audience.version(found.id, target.version),
        "settings": to_json(record.match.settings),
        "winner": record.match.winner,
        "hushed": audience.hushed,
        "played": review.games(being_played=snapshot.live and snapshot.match_id == found.id),
        "changes": review.changes(),
    }


@router.get("/matches/{match}/events")
def read_events(site: Here, role: Anyone, found: Found) -> Json:
    record = Record(site.table.journal.events(found.id))
    audience = Audience(record.match, role)
    return {"events": [told for n, event in enumerate(record.events) if (told := state.event(n, event, audience))]}


@router.get("/matches/{match}/evidence/{number}")
def read_evidence(site: Here, role: Player, found: Found, number: Number) -> Response:
    journal = site.table.journal
    if found.state == "open":  # in a silent match, that an event has a picture would tell of an alert
        record = Record(journal.events(found.id))
        if not any(map(Audience(record.match, role).event, record.events[number : number + 1])):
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
    matches = [one for one in site.table.journal.matches() if one.dated and state.evening(one.started) == evening]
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
    target, _ = await asyncio.to_thread(_target, site, found, role)
    version = target.checked(body)
    await outcome(site.table.correct(found.id, await _edit(target, body), target.author, version))
    site.feed.journal_changed(found.id)
    return {}


@router.post("/matches/{match}/preview")
async def preview(site: Here, role: Player, found: Found, body: Annotated[Json, Body()]) -> Json:
    target, record = await asyncio.to_thread(_target, site, found, role)
    target.checked(body)
    command = await _edit(target, body)
    after = Audience(await target.after(command), role)
    return {"effects": effects(target.audience, after, _aim(record, command))}


@router.post("/matches/{match}/resume")
async def resume(site: Here, role: Player, found: Found) -> Json:
    await outcome(site.table.resume(found.id))
    return state.state(site.table.snapshot, role)


@router.delete("/matches/{match}", dependencies=[needs(Role.director)])
async def delete(site: Here, found: Found) -> Json:
    await outcome(site.table.delete(found.id))
    site.feed.journal_changed(found.id)
    await asyncio.to_thread(site.analyses.cancel, found.id)
    return {}


@router.get("/matches/{match}/analysis")
def read_analysis(site: Here, role: Anyone, found: Found) -> Json:
    if _hushed(site, found, role):
        return {"state": "barred", "error": "Until a silent match is finished, only the director may analyse it."}
    return site.analyses.report(found.id)


@router.post("/matches/{match}/analysis")
def analyse(site: Here, role: Player, found: Found) -> Json:
    if not _hushed(site, found, role):
        site.analyses.start(found.id)
    return read_analysis(site, role, found)


@router.delete("/matches/{match}/analysis", dependencies=PLAYERS)
def stop_analysis(site: Here, role: Player, found: Found) -> Json:
    site.analyses.cancel(found.id)
    return read_analysis(site, role, found)
