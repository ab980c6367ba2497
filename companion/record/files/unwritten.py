"""Plays that a file leaves out, or only begins. Neither is an illegal play."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from companion.errors import BadInput
from companion.rules import Position, Roll, is_legal, legal_results, parse_play

LOOKAHEAD = 40  # plays; a checker in the wrong place shows long before


class Written(NamedTuple):
    player: int
    roll: Roll
    moves: str


def written_play(before: Position, play: Written, later: Iterable[Written]) -> Position:
    """The position that a play leaves. A blank forced play was made, unless the later plays fit better without it."""
    if play.moves:
        return parse_play(before, play.roll, play.moves)
    forced = _forced(before, play.roll)
    if forced == before:
        return before
    ahead = list(islice(later, LOOKAHEAD))
    return max(forced, before, key=lambda position: _legal_run(position, play.player, ahead))


def _forced(before: Position, roll: Roll) -> Position:
    only, *others = legal_results(before, roll)
    return before if others else only


def _legal_run(position: Position, mover: int, plays: list[Written]) -> int:
    """How many of the plays follow legally from this position."""
    for count, (player, roll, moves) in enumerate(plays):
        before = position if player == mover else position.flipped()
        try:
            position, mover = parse_play(before, roll, moves) if moves else _forced(before, roll), player
        except BadInput:
            return count
        if not is_legal(before, roll, position):
            return count
    return len(plays)
