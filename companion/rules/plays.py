"""What a roll allows.

With `hit_and_run` false, a checker that hits in its own home board may not move on in that turn, unless no other
checker can play the die.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from companion.errors import BadInput
from companion.rules.positions import BAR, HOME, OFF, ROLLS, Move, Position, Roll
from companion.rules.writing import notation, parse_moves

Ways = dict[Position, tuple[Move, ...]]
Points = tuple[int, ...]

# Every move there is, by source, die and hit: looking one up is cheaper than making it.
_MOVES = [
    [(Move(source, max(source - die, OFF)), Move(source, max(source - die, OFF), True)) for die in range(7)]
    for source in range(BAR + 1)
]


class Play(NamedTuple):
    """All the moves of a turn, in an order in which they can be made. The mover is still `result.mover`."""

    moves: tuple[Move, ...]
    result: Position

    @property
    def notation(self) -> str:
        return notation(self.moves)


def legal_plays(position: Position, roll: Roll, hit_and_run: bool = True) -> tuple[Play, ...]:
    """One play for each position that the roll can lead to; none if the roll cannot be played."""
    return tuple(Play(moves, result) for result, moves in _ways(position, roll, hit_and_run).items() if moves)


def legal_results(position: Position, roll: Roll, hit_and_run: bool = True) -> frozenset[Position]:
    """Every position that the turn may end in: the unchanged one if the roll cannot be played."""
    return frozenset(_ways(position, roll, hit_and_run))


def find_play(position: Position, roll: Roll, after: Position, hit_and_run: bool = True) -> Play | None:
    """A legal play that ends in `after`. It has no moves if the roll cannot be played."""
    moves = _ways(position, roll, hit_and_run).get(after)
    return None if moves is None else Play(moves, after)


def is_legal(position: Position, roll: Roll, after: Position, hit_and_run: bool = True) -> bool:
    return after in _ways(position, roll, hit_and_run)


@lru_cache(maxsize=16)
def beginnings(position: Position, roll: Roll, hit_and_run: bool = True) -> frozenset[Position]:
    """The positions on the way to a legal result, the unchanged one among them."""
    results, traps = legal_results(position, roll, hit_and_run), traps_of(position, hit_and_run)
    found: set[Position] = set()
    for dice in orders(roll):
        reached = list(stages(position, dice, traps))
        ahead = results.intersection(reached[-1])
        for stage, die in reversed(list(zip(reached[:-1], dice, strict=False))):
            ahead = frozenset(start for start in stage if not ahead.isdisjoint(advance({start: ()}, die, traps)))
            found |= ahead
    return frozenset(found - results)


def is_beginning(position: Position, roll: Roll, after: Position, hit_and_run: bool = True) -> bool:
    """Whether `after` is no legal result yet, but can still become one."""
    return after in beginnings(position, roll, hit_and_run)


def rolls_explaining(before: Position, after: Position, hit_and_run: bool = True) -> tuple[Roll, ...]:
    """The rolls with which the mover can legally go from one position to the other."""
    pips = before.pips[0] - after.pips[0]
    exact = before.mover[OFF] == after.mover[OFF]  # only bearing off wastes pips

    def adds_up(high: int, low: int) -> bool:
        sums = (0, high, 2 * high, 3 * high, 4 * high) if high == low else (0, low, high, low + high)
        return pips in sums if exact else pips <= sums[-1]

    return tuple(roll for roll in ROLLS if adds_up(*roll) and is_legal(before, roll, after, hit_and_run))


def parse_play(position: Position, roll: Roll, text: str) -> Position:
    """The position that a written play ends in, legal or not.

    `24/13` is taken to hit nothing on its way, unless every legal way there hits.
    """
    moves = parse_moves(text)
    after = position.moved(moves)
    if is_legal(position, roll, after):
        return after
    with_hits = [
        result
        for result in _ways(position, roll, True)
        if result.mover == after.mover and all(result.other[n] <= after.other[n] for n in range(BAR))
    ]
    return min(with_hits, key=lambda result: result.other[BAR], default=after)


def orders(roll: Roll) -> tuple[tuple[int, ...], ...]:
    """The orders in which a roll's dice can be played, the higher die first."""
    high, low = max(roll), min(roll)
    return ((high,) * 4,) if high == low else ((high, low), (low, high))


def _ways(position: Position, roll: Roll, hit_and_run: bool) -> Mapping[Position, tuple[Move, ...]]:
    return _search(position, max(roll), min(roll), traps_of(position, hit_and_run))


def traps_of(position: Position, hit_and_run: bool) -> Points:
    """The points on which a checker that hits has to stay."""
    return () if hit_and_run else tuple(point for point in range(1, HOME + 1) if position.other[BAR - point] == 1)


@lru_cache(maxsize=128)
def _search(position: Position, high: int, low: int, traps: Points) -> Mapping[Position, tuple[Move, ...]]:
    if not 1 <= low <= high <= 6:
        raise BadInput(f"{high}-{low} is not a roll")
    first, *others = (list(stages(position, dice, traps)) for dice in orders((high, low)))
    for second in others:
        if len(second) > len(first):
            return second[-1]
        if len(second) == len(first) == 3:
            return second[-1] | first[-1]
    return first[-1]  # when only one die can be played and either could be, this is the higher


def stages(position: Position, dice: tuple[int, ...], traps: Points) -> Iterator[Ways]:
    """What can be reached with none of the dice, with the first, and so on for as long as any can be played."""
    ways: Ways = {position: ()}
    yield ways
    for die in dice:
        ways = advance(ways, die, traps, downward=len(dice) == 4 and not traps)
        if not ways:
            return
        yield ways


def advance(ways: Ways, die: int, traps: Points = (), downward: bool = False) -> Ways:
    """Play one more die in every legal manner. A double loses no result by being played from the back forward."""
    reached: Ways = {}
    for (mover, other), moves in ways.items():
        if mover[BAR]:
            sources = [BAR]
        else:
            top = moves[-1][0] if downward and moves else BAR
            sources = [point for point in range(top, OFF, -1) if mover[point]]
        if traps:
            held = [point for point in traps if mover[point] == 1]
            free = (way[-1].source for way in advance({Position(mover, other): ()}, die).values())
            sources = [source for source in free if source not in held] or sources
        for source in sources:
            target = source - die
            if target > OFF:
                blockers = other[BAR - target]
                if blockers > 1:
                    continue
            elif any(mover[HOME + 1 if target == OFF else source + 1 :]):
                break
            else:
                target, blockers = OFF, 0
            mine, theirs = list(mover), other
            mine[source] -= 1
            mine[target] += 1
            if blockers:
                theirs = (*other[: BAR - target], 0, *other[BAR - target + 1 : BAR], other[BAR] + 1)
            result = Position(tuple(mine), theirs)
            if result not in reached:
                reached[result] = (*moves, _MOVES[source][die][blockers])
    return reached
