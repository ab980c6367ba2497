"""The table as one role may see it. What silent mode hides is left out here, so it never reaches a browser."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from companion.record.codec import to_json
from companion.record.events import Carry, Corrected, Event, IllegalStood, Inserted, Played
from companion.record.journal import Listing
from companion.record.match import Game, Match, Turn
from companion.record.seating import Seating
from companion.referee.view import Alert
from companion.table.snapshot import Snapshot
from companion.views.words import describe, event_json, is_alert, option_label
from companion.web.access import Role

Json = dict[str, Any]
DAWN = timedelta(hours=6)  # a match begun before this hour belongs to the evening before


def is_hushed(match: Match, role: Role) -> bool:
    """A silent match keeps its alerts from all but the director until it is over."""
    return match.settings.silent and role < Role.director and not match.over


def state(snapshot: Snapshot, role: Role) -> Json:
    view, match, settings = snapshot.view, snapshot.match, snapshot.settings
    hushed = is_hushed(match, role)
    plays = role >= Role.player
    game = match.game
    return {
        "role": role.name,
        "hushed": hushed,
        "match": snapshot.match_id,
        "live": snapshot.live,
        "status": snapshot.status,
        "camera": snapshot.camera,
        "sensors": snapshot.sensors,
        "faults": snapshot.faults if plays else (),
        "unsaved": snapshot.unsaved if plays else None,
        "offered": listing(snapshot.offered) if plays and snapshot.offered else None,
        "colours": snapshot.colours,
        "settings": to_json(settings),
        "score": match.score,
        "over": match.over,
        "winner": match.winner,
        "game": len(match.games),
        "crawford": bool(game and game.crawford),
        "result": game.result._asdict() if game and game.result else None,
        "phase": view.phase,
        "text": view.text,
        "seating": seating(view.seating),
        "position": view.position,
        "pips": view.position.pips if settings.aids else None,
        "turn": view.turn,
        "roll": view.roll,
        "cube": view.cube._asdict(),
        "offer": view.offer,
        "alert": _alert(view.alert) if view.alert and not hushed else None,
        "questions": questions(match, hushed) if plays else [],
        "turns": [turn(one, hushed) for one in shown_turns(game, hushed)] if game else [],
        "trail": _trail(game),
    }


def _alert(alert: Alert) -> Json:
    mend = [carry(one) for one in alert.mend]
    return {"kind": alert.kind, "text": alert.text, "player": alert.player, "position": alert.position, "mend": mend}


def _trail(game: Game | None) -> list[Json]:
    return moves(game.turns[-1]) if game and game.turns and not game.result else []


def shown_turns(game: Game, hushed: bool) -> list[Turn]:
    """A note tells of a void throw that stood."""
    return [one for one in game.turns if not (hushed and one.kind == "note")]


def turn(one: Turn, hushed: bool) -> Json:
    return {
        "number": one.number,
        "player": one.player,
        "kind": one.kind,
        "roll": one.roll,
        "text": one.text,
        "mark": one.mark,
        "illegal": one.illegal and not hushed,
        "corrected": one.corrected,
        "revised": one.revised,
        "conflict": one.conflict,
    }


def moves(one: Turn) -> list[Json]:
    return [carry(Carry(one.player, move.source, move.target)) for move in one.moves if one.player is not None]


def carry(one: Carry) -> Json:
    return {"player": one.player, "from": one.source, "to": one.target}


def seating(seats: Seating) -> Json:
    return {"colours": [seats.colour(0), seats.colour(1)], "aces": [seats.place(0, 1), seats.place(1, 1)]}


def questions(match: Match, hushed: bool) -> list[Json]:
    return [
        {
            "number": number,
            "about": asked.about,
            "text": describe(asked, match),
            "options": [option_label(option, match.settings.players) for option in asked.options],
        }
        for number, asked in match.questions
        if not (hushed and is_alert(asked))
    ]


def event(number: int, happened: Event, match: Match, hushed: bool) -> Json | None:
    if hushed and is_alert(happened := _without_verdict(happened)):
        return None
    told = event_json(happened, match) | {"number": number}
    return told | {"corrects": happened.number} if isinstance(happened, Corrected) else told


def _without_verdict(happened: Event) -> Event:
    """An illegal play that stood is still a play, which everyone at the table saw."""
    if isinstance(happened, Corrected | Inserted):
        return replace(happened, event=_without_verdict(happened.event))
    return Played(**vars(happened)) if isinstance(happened, IllegalStood) else happened


def evening(moment: datetime) -> date:
    return (moment - DAWN).date()


def listing(one: Listing) -> Json:
    return {
        "id": one.id,
        "started": one.started.isoformat(timespec="seconds"),
        "evening": evening(one.started).isoformat(),
        "players": one.players,
        "length": one.length,
        "score": one.score,
        "games": one.games,
        "state": one.state,
        "source": one.source,
        "origin": one.origin,
    }
