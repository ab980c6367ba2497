"""Checking a match turn by turn, and signing it off."""

from contextlib import closing

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from companion.errors import BadInput
from companion.language import tr, trn
from companion.record.codec import to_json
from companion.record.journal import Listing
from companion.record.match import Record
from companion.record.verification import SignOff, checkable_turns, checker_name, still_true, verification_of
from companion.views.roles import Audience, Role
from companion.web import suggestions
from companion.web.commands import DIRECTORS_ALONE, Target
from companion.web.languages import Reader
from companion.web.routes.matches import Found, Number
from companion.web.site import Anyone, Here, Player, Site
from companion.web.state import Json

router = APIRouter(prefix="/api/matches/{match}")


class Signature(BaseModel):
    """The version is needed, since nobody should vouch for a record that they have not seen."""

    name: str
    version: str


def _record(site: Site, found: Listing, role: Role, version: str | None = None) -> Record:
    """In a silent match, that a turn cannot be confirmed would tell of an alert."""
    record = site.matches.record(found.id)
    audience = Audience(record.match, role)
    if audience.hushed:
        raise HTTPException(403, DIRECTORS_ALONE)
    Target(site.table, found.id, audience, f"{found.id}:{len(record.events)}").checked({"version": version})
    return record


def _doubts(record: Record) -> set[int]:
    asked = {question.about: (number, question) for number, question in record.match.questions}
    turns = ((game, turn) for game in record.match.games if not game.surplus for turn in game.turns)
    return {turn.number for game, turn in turns if suggestions.check_of(record, game, turn, asked.get(turn.number))}


def _saved(site: Site, role: Role, found: Listing) -> Json:
    record = site.matches.record(found.id)
    site.table.journal.export(found.id, record.match, len(record.events))
    return read_verification(site, role, found)


@router.get("/verification")
def read_verification(site: Here, role: Anyone, found: Found) -> Json:
    journal, record = site.table.journal, site.matches.record(found.id)
    checks = [] if Audience(record.match, role).hushed else still_true(record.match, journal.checks(found.id))
    kept = journal.verification(found.id)
    return dict(to_json(verification_of(record.match, checks, kept.signed if kept and checks else None))) | {
        "checks": [{"number": check.number, "name": check.name} for check in checks],
        "checkable": [turn.number for turn in checkable_turns(record.match)],
        "file_says": journal.imported_verification(found.id),
    }


@router.put("/checks/{number}")
def check(site: Here, role: Player, found: Found, number: Number, signature: Signature) -> Json:
    record = _record(site, found, role, signature.version)
    site.table.journal.check_turn(found.id, record, number, checker_name(signature.name))
    return _saved(site, role, found)


@router.delete("/checks/{number}")
def uncheck(site: Here, role: Player, found: Found, number: Number, version: str | None = None) -> Json:
    site.table.journal.uncheck_turn(found.id, _record(site, found, role, version), number)
    return _saved(site, role, found)


@router.get("/alternatives/{number}")
def read_alternatives(site: Here, role: Player, reader: Reader, found: Found, number: Number) -> Json:
    match = _record(site, found, role).match
    turn = next((turn for turn in checkable_turns(match) if turn.number == number), None)
    if turn is None:
        raise HTTPException(404, tr("there is no such turn"))
    choices = suggestions.rivals(turn, match.settings)
    return reader.translate({"choices": [{"label": label, "command": to_json(command)} for label, command in choices]})


@router.put("/sign-off")
def sign_off(site: Here, role: Player, found: Found, signature: Signature) -> Json:
    journal, record = site.table.journal, _record(site, found, role, signature.version)
    if count := len(_doubts(record)):
        raise BadInput(
            trn("{count} doubtful turn is still to check", "{count} doubtful turns are still to check", count)
        )
    with closing(journal.claim(found.id)):
        today = site.table.clock.now().date().isoformat()
        journal.sign_off(found.id, record, SignOff(checker_name(signature.name), today))
    return _saved(site, role, found)


@router.delete("/sign-off")
def withdraw(site: Here, role: Player, found: Found, version: str | None = None) -> Json:
    site.table.journal.sign_off(found.id, _record(site, found, role, version), None)
    return _saved(site, role, found)
