"""What the referee does for a player that has no hands: it checks that its plays are made, and ends its turns."""

from companion.record import events as ev
from companion.record.match import Match
from companion.record.settings import ENGINE
from companion.referee.follower import Follower

# Seconds for which the checkers must have lain still to end a turn that has no dice to lift.
MADE = 1.0
GIVEN_UP = 4.0


def starter(match: Match, follower: Follower) -> int | None:
    """Against the engine, the opening throw is that player's in whose right-hand half its higher die lies."""
    game, throw = match.playing, follower.calls.in_hand
    if not (match.settings.engine and game and game.opening and game.turn is None and throw and throw.dice):
        return None
    higher = max(throw.dice[:2], key=lambda die: die.value)
    return game.seating.at("bottom" if higher.x > 0.5 else "top")


def end_turn_without_dice(match: Match, follower: Follower) -> None:
    """After a roll by the table, or a play that was taken back. Otherwise the engine would never come to its turn."""
    game, tracker, throw = match.playing, follower.tracker, follower.calls.in_hand
    if not (match.settings.engine and game and throw) or throw.dice or throw.lifted is not None or match.paused:
        return
    if tracker.clear and tracker.still_for < tracker.t - throw.t and follower.moving:
        made = any(type(step.event) is ev.Played for step in follower.held)
        engines = game.turn == ENGINE
        if (made or engines) and tracker.still_for >= (MADE if made and engines else GIVEN_UP):
            tracker.end_turn()
