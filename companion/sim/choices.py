"""What the simulated players choose to play: sensibly enough to reach real positions, or wrongly on purpose."""

from random import Random

from companion.rules import BAR, OFF, Move, Play, Position, Roll, beginnings, game_value, is_legal, legal_plays, shifts


def good_play(position: Position, roll: Roll, random: Random) -> Play:
    plays = legal_plays(position, roll)
    return max(plays, key=lambda play: _worth(play.result) + random.gauss(0, 1), default=Play((), position))


def _worth(position: Position) -> float:
    mover, other = position
    outside = sum(count * (point - 6) for point, count in enumerate(mover) if point > 6)
    if position.is_race:
        return 4 * mover[OFF] - outside
    made = sum(2 if 3 <= point <= 8 else 1 for point in range(1, BAR) if mover[point] > 1)
    return made - 1.2 * mover[1:BAR].count(1) + 3 * other[BAR] + 2 * mover[OFF] - 0.15 * outside


def wrong_play(position: Position, roll: Roll, random: Random) -> Play | None:
    """A slip of a kind that people make. It moves some checker, and does not end the game."""
    slips = [_miscount] * 4 + [_die_unplayed] * 2 + [_any_checker] * 2 + [_backward]
    for _ in range(30):
        after = random.choice(slips)(position, roll, random)
        if after and after.mover != position.mover and not is_legal(position, roll, after) and not game_value(after):
            return Play(tuple(Move(source, target) for own, source, target in shifts(position, after) if own), after)
    return None


def _miscount(position: Position, roll: Roll, random: Random) -> Position | None:
    moves = good_play(position, roll, random).moves
    if not moves or moves[-1].target == OFF:
        return None
    source, target, _ = moves[-1]
    return _step(position.moved(moves[:-1]), source, min(target + random.choice((-1, 1)), 24))


def _die_unplayed(position: Position, roll: Roll, random: Random) -> Position | None:
    return random.choice(sorted(beginnings(position, roll)) or [position])


def _any_checker(position: Position, roll: Roll, random: Random) -> Position | None:
    """Each die moves some checker, with no thought for the bar or for a straggler or two in the bear-off."""
    after: Position | None = position
    for die in roll * 2 if roll[0] == roll[1] else roll:
        lowest = 1 if sum(position.mover[7:]) <= 2 else die + 1
        sources = [point for point in range(lowest, BAR + 1) if after and after.mover[point]]
        if after and sources:
            source = random.choice(sources)
            after = _step(after, source, max(source - die, OFF))
    return after


def _backward(position: Position, roll: Roll, random: Random) -> Position | None:
    moves = good_play(position, roll, random).moves
    if not moves or moves[-1].source + roll[1] >= BAR:
        return None
    return _step(position.moved(moves[:-1]), moves[-1].source, moves[-1].source + roll[1])


def _step(position: Position, source: int, target: int) -> Position | None:
    blocked = target != OFF and position.other[BAR - target] > 1
    return None if blocked else position.moved([Move(source, target)])
