"""How a game must have ended, when its checkers are swept up."""

import math

from companion.record import events as ev
from companion.record.game import VALUES, Game, play_event
from companion.record.sheet import facing
from companion.referee.desk import Desk
from companion.rules import CHECKERS, OFF, Position, game_value, legal_results, value_range

PIPS_A_ROLL = 8.17
MOVES_A_ROLL = 2.33


def swept_up(desk: Desk) -> None:
    """Record how the game must have ended."""
    game = desk.game
    last = game.turns[-1] if game.turns and not game.roll else None
    if play := _winning_play(game):
        desk.say(play)
    elif game.offer is not None:
        desk.say(ev.Passed(1 - game.offer))
    elif last and last.kind == "take" and last.player is not None and last.number not in desk.by_hand:
        desk.say(ev.Corrected(last.number, ev.Passed(last.player)))
        desk.say(ev.Noted("The checkers were swept up straight after the double, so it is taken as passed."))
    else:
        _resign(desk)


def _winning_play(game: Game) -> ev.Played | None:
    """Few players trouble to take off their last checkers."""
    if game.roll is None or game.turn is None:
        return None
    won = next(filter(game_value, legal_results(facing(game.position, game.turn), game.roll)), None)
    return play_event(game.turn, game.roll, game.position, facing(won, game.turn), "inferred") if won else None


def _resign(desk: Desk) -> None:
    """Record the likeliest resignation, and ask unless the position settles it."""
    settings = desk.settings
    options = possible(desk.game, settings.money and settings.jacoby and desk.game.cube.owner is None)
    number = desk.say(options[0])
    if len(options) > 1:
        labelled = (ev.Option(each, f"{desk.name(each.player)} resigned {VALUES[each.value]}") for each in options)
        desk.say(ev.Question(tuple(labelled), number, "The checkers were swept up. How did the game end?"))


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
