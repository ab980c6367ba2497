"""Who must have resigned, and for how much, when the checkers are swept up."""

import math

from companion.record import events as ev
from companion.record.game import VALUES, Game
from companion.record.sheet import facing
from companion.referee.desk import Desk
from companion.rules import CHECKERS, OFF, Position, value_range

PIPS_A_ROLL = 8.17
MOVES_A_ROLL = 2.33


def resign(desk: Desk) -> None:
    """Record the likeliest resignation, and ask unless the position settles it."""
    settings = desk.settings
    options = possible(desk.game, settings.money and settings.jacoby and desk.game.cube.owner is None)
    number = desk.say(options[0])
    if len(options) > 1:
        labelled = (ev.Option(f"{desk.name(each.player)} resigned {VALUES[each.value]}", each) for each in options)
        desk.say(ev.Question("The checkers were swept up. How did the game end?", tuple(labelled), number))


def possible(game: Game, single_only: bool) -> list[ev.Resigned]:
    """Likeliest first."""
    rolls = [_rolls_to_finish(game.position[player]) - 0.5 * (player == game.turn) for player in (0, 1)]
    leader = rolls.index(min(rolls))
    hopeless = game.position.is_race and max(rolls) - min(rolls) >= 0.9 + min(rolls) / 10
    found = []
    for winner in (leader,) if hopeless else (leader, 1 - leader):
        position = facing(game.position, winner)
        least, most = (1, 1) if single_only else value_range(position)
        likely = max(least, min(_likely_value(position, rolls[winner]), most))
        values = sorted(range(least, most + 1), key=lambda value: abs(value - likely))
        found += [ev.Resigned(1 - winner, value, "inferred") for value in values]
    return found


def _rolls_to_finish(side: tuple[int, ...]) -> float:
    pips = sum(point * count for point, count in enumerate(side))
    return max((pips + 5) / PIPS_A_ROLL, math.ceil((CHECKERS - side[OFF]) / 2) * 0.9)


def _likely_value(position: Position, rolls_left: float) -> int:
    def too_far(point: int, extra: int) -> bool:
        moves = sum(count * math.ceil((at - point) / 5) for at, count in enumerate(position.other) if at > point)
        return (moves + extra) / MOVES_A_ROLL > rolls_left + 0.5

    return 3 if too_far(18, 0) else 2 if too_far(6, 1) else 1
