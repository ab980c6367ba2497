"""Matches as files: one, an evening's, or those that the disk has not taken."""

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, HTTPException, Query, Response

from companion.errors import BadInput
from companion.language import Language, tr
from companion.record.cautions import cautions
from companion.record.files import DESTINATIONS
from companion.record.journal import Listing
from companion.record.match import Match
from companion.views.roles import Audience, Role
from companion.views.subtitles import subtitles
from companion.web import state
from companion.web.languages import Reader
from companion.web.routes.matches import Found
from companion.web.site import Anyone, Here, Player, Site, attachment
from companion.web.standalone import standalone_page
from companion.web.state import Json

router = APIRouter(prefix="/api")
Form = Annotated[Literal["mat", "sgf"] | None, Query(alias="format")]  # by default, one that carries the match rightly
AnyForm = Annotated[Literal["mat", "sgf", "html", "srt"] | None, Query(alias="format")]
Matches = list[tuple[int | None, Match]]  # one with no id is a match that the journal has yet to take
_SILENT = tr("Until a silent match is finished, only the director may download it.")


class File(NamedTuple):
    name: str
    started: datetime
    content: bytes


def _download(content: bytes, name: str) -> Response:
    kind = "application/zip" if name.endswith(".zip") else "application/octet-stream"
    return Response(content, media_type=kind, headers=attachment(name))


def _zipped(files: Iterable[File]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, started, content in files:
            # A Pi with no clock may date a match 1969, and a zip's dates begin in 1980.
            when = started.timetuple()[:6] if 1980 <= started.year <= 2107 else (1980, 1, 1, 0, 0, 0)
            archive.writestr(zipfile.ZipInfo(name, when), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _allowed(matches: Matches, role: Role) -> Matches:
    return [(id, match) for id, match in matches if match.games and not Audience(match, role).hushed]


def _files(site: Site, matches: Matches, asked: str | None) -> list[File]:
    files = []
    for count, (id, match) in enumerate(matches, 1):
        found, (form, content) = site.table.journal.listing(id) if id else None, site.matches.file(id, match, asked)
        name = found.file_name(f".{form}") if found else f"unsaved_{count}.{form}"
        files.append(File(name, found.started if found else site.table.clock.now(), content))
    return files


def _match(site: Site, role: Role, id: int) -> Match:
    match = site.matches.record(id).match
    if Audience(match, role).hushed:
        raise HTTPException(403, _SILENT)
    return match


def _evening(site: Site, role: Role, evening: date) -> Matches:
    listed = [one for one in reversed(site.listings(role)) if one.dated and state.evening(one.started) == evening]
    matches: Matches = [(one.id, site.matches.record(one.id).match) for one in listed]
    if evening == state.evening(site.table.clock.now()) and not site.feed.delay_for(role):
        matches += [(id, match) for id, match in site.table.unsaved_matches() if id is None]
    if not (allowed := _allowed(matches, role)):
        raise HTTPException(404, tr("That evening has no match to download."))
    return allowed


@router.get("/matches/{match}/downloads")
def read_choices(site: Here, role: Anyone, reader: Reader, found: Found) -> Json:
    told, audience = cautions(_match(site, role, found.id)), [{"format": "html", "ending": "html"}]
    with suppress(BadInput):
        name, _ = _subtitles(site, reader, found)
        audience.append({"format": "srt", "ending": name.rpartition(".")[2]})
    return {"formats": DESTINATIONS, "audience": audience, "cautions": reader.translate(told)}


def _subtitles(site: Site, reader: Language, found: Listing) -> tuple[str, bytes]:
    """A name and its content. Those of a video in several files come together, each named as its file is."""
    made = subtitles(site.table.journal, found.id, site.matches.record(found.id), reader)
    if not made.parts:
        return found.file_name(".srt"), made.whole.encode()
    named = [(found.file_name(".srt"), made.whole), *made.parts]
    return found.file_name(".zip"), _zipped(File(name, found.started, text.encode()) for name, text in named)


@router.get("/matches/{match}/file")
def download(site: Here, role: Anyone, reader: Reader, found: Found, form: AnyForm = None) -> Response:
    match = _match(site, role, found.id)
    if form == "srt":
        name, content = _subtitles(site, reader, found)
        return _download(content, name)
    if form == "html":
        report, record = site.analyses.report(found.id), site.matches.record(found.id)
        page = standalone_page(site.table.journal, found.id, record, report if "graph" in report else None, reader)
        return _download(page, found.file_name(".html"))
    (file,) = _files(site, [(found.id, match)], form)
    return _download(file.content, file.name)


@router.get("/evenings/{evening}/downloads")
def read_evenings_choices(site: Here, role: Anyone, reader: Reader, evening: date) -> Json:
    told = [
        # Translators: {players} names a match, as in "Ann and Bo", and {caution} is a whole sentence about it.
        tr("{players}: {caution}", players=match.settings.players, caution=caution)
        for _, match in _evening(site, role, evening)
        for caution in cautions(match)
    ]
    return {"formats": DESTINATIONS, "cautions": reader.translate(told)}


@router.get("/evenings/{evening}")
def download_evening(site: Here, role: Anyone, evening: date, form: Form = None) -> Response:
    return _download(_zipped(_files(site, _evening(site, role, evening), form)), f"backgammon-{evening}.zip")


@router.get("/unsaved")
def download_unsaved(site: Here, role: Player, form: Form = None) -> Response:
    """Every match that the disk has not taken whole."""
    unsaved = site.table.unsaved_matches()
    if not (files := _files(site, _allowed(unsaved, role), form)):
        hushed = any(Audience(match, role).hushed for _, match in unsaved)
        raise HTTPException(403, _SILENT) if hushed else HTTPException(404, tr("Every turn has been saved."))
    return _download(files[0].content, files[0].name) if len(files) == 1 else _download(_zipped(files), "unsaved.zip")
