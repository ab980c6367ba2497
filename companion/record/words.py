"""Events in a player's words."""

from typing import Any

from companion.record import events as ev
from companion.record.game import VALUES
from companion.record.match import Match
from companion.record.seating import Seating
from companion.rules import BAR, OFF, START, Roll, notation

_VOIDS = {
    "tilted": "a die is cocked",
    "on_checker": "a die is on a checker",
    "off_board": "a die is off the board",
    "wrong_half": "a die is in the wrong half",
    "voided": "it was called off",
}
_MARKS = {"inferred": " (inferred)", "made_up": " (no throw)"}


def roll_name(roll: Roll) -> str:
    return f"{max(roll)}-{min(roll)}"


def mend_words(mend: tuple[ev.Carry, ...], names: tuple[str, str]) -> str:
    """Such as "Move one of Ann's checkers from the 7-point to the 8-point." Each side counts its own points."""

    def where(point: int) -> str:
        return {OFF: "the tray", BAR: "the bar"}.get(point, f"the {point}-point")

    return " ".join(
        f"Move one of {names[carry.player]}'s checkers from {where(carry.source)} to {where(carry.target)}."
        for carry in mend
    )


def describe(event: ev.Event, match: Match) -> str:
    """One sentence."""
    names = match.settings.players
    match event:
        case ev.MatchStarted(settings):
            kind = f"A {settings.length}-point match" if settings.length else "A money session"
            return f"{kind} between {settings.players[0]} and {settings.players[1]}."
        case ev.SettingsChanged():
            return "The settings were changed."
        case ev.GameStarted(seating, position):
            begins = "A game begins" if position == START else "A game begins from the board as it lies"
            return f"{begins}; {names[seating.dark]} has the dark checkers."
        case ev.Seated(seating):
            return f"{names[seating.dark]} has the dark checkers, at the {seating.seat(seating.dark)} of the picture."
        case ev.Swapped():
            return "The names have changed colours."
        case ev.BoardTaken():
            return "The record goes on from the board as it lies."
        case ev.Resigned(player, value, mark):
            return f"{names[player]} resigns {VALUES[value]}{_MARKS.get(mark or '', '')}."
        case ev.GameEnded(player, points, _, score):
            return f"{names[player]} wins {points} point{'s' * (points != 1)}: {_score(score, names)}."
        case ev.MatchEnded(player, score):
            outcome = "Play has ended" if player is None else f"{names[player]} wins the match"
            return f"{outcome}: {_score(score, names)}."
        case ev.OpeningTied():
            return "The opening dice are tied. Throw again."
        case ev.Rolled(player, roll):
            return f"{names[player]} rolls {roll_name(roll)}."
        case ev.ThrowRejected(player, reason):
            return f"{names[player]}'s throw is void: {_VOIDS[reason]}. Throw both dice again."
        case ev.ThrowWithdrawn(player):
            return f"{names[player]}'s throw was not played."
        case ev.IllegalStood(player, roll, _, moves):
            return f"{names[player]}'s illegal play of {roll_name(roll)} stands: {notation(moves) or 'no move'}."
        case ev.Played(player, mark="made_up"):
            return f"{names[player]} is closed out and does not throw."
        case ev.Played(player, roll, _, moves, mark):
            deed = f"plays {roll_name(roll)}: {notation(moves)}" if moves else f"cannot play {roll_name(roll)}"
            return f"{names[player]} {deed}{_MARKS.get(mark or '', '')}."
        case ev.IllegalPlay(reason=text) | ev.Question(text) | ev.Warned(text=text) | ev.Noted(text) | ev.Lost(text):
            return text
        case ev.Doubled(player):
            return f"{names[player]} doubles."
        case ev.Took(player):
            return f"{names[player]} takes."
        case ev.Passed(player):
            return f"{names[player]} passes."
        case ev.Beavered(player):
            return f"{names[player]} beavers."
        case ev.Answered():
            return "The question was answered."
        case ev.Corrected(_, instead):
            return f"Correction: {describe(instead, match)}"
        case ev.Undone():
            return "The last entry was taken back."
        case ev.Found():
            return "Following the game again."
        case ev.Paused(paused):
            return "Paused." if paused else "Watching again."
    raise TypeError(f"no words for {event!r}")


def _score(score: tuple[int, int], names: tuple[str, str]) -> str:
    return f"{names[0]} {score[0]}, {names[1]} {score[1]}"


def is_alert(event: ev.Event) -> bool:
    """Whether the event comments on the play, so that in silent mode only the director may see it."""
    if isinstance(event, ev.Corrected):
        return is_alert(event.event)
    faults = (ev.ThrowRejected, ev.IllegalPlay, ev.IllegalStood, ev.Warned)
    return isinstance(event, (*faults, ev.Question, ev.Answered, ev.Noted))


def contract_json(event: ev.Event, match: Match) -> dict[str, Any]:
    """An event for other programs, with the player named by colour and with its sentence."""
    data: dict[str, Any] = ev.event_to_json(event) | {"t": round(event.t, 3), "text": describe(event, match)}
    if data.get("player") is not None:
        data["player"] = (match.seating or Seating()).colour(data["player"])
    return data
