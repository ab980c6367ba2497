"""Who starts, the cube, and what a game is worth. The players are 0 and 1."""

from typing import NamedTuple

from companion.rules.positions import BAR, CHECKERS, HOME, OFF, Position, rearmost

Score = tuple[int, int]


class Cube(NamedTuple):
    value: int = 1
    owner: int | None = None

    def taken(self, by: int) -> "Cube":
        return Cube(self.value * 2, by)

    def beavered(self, by: int) -> "Cube":
        """Taken and at once redoubled, by a player who keeps it."""
        return Cube(self.value * 4, by)

    def raised(self) -> "Cube":
        """After an automatic double."""
        return Cube(self.value * 2, self.owner)


def opening(first: int, second: int) -> int | None:
    """Who starts when players 0 and 1 throw these dice; None if they must throw again."""
    return None if first == second else int(second > first)


def double_refusal(
    cube: Cube,
    player: int,
    *,
    crawford: bool = False,
    opening: bool = False,
    enabled: bool = True,
    limit: int | None = None,
) -> str | None:
    """Why this player may not double now, or None if they may."""
    if not enabled:
        return "the cube is not in use"
    if crawford:
        return "there is no doubling in the Crawford game"
    if opening:
        return "there is no doubling before the opening roll"
    if cube.owner not in (None, player):
        return "the opponent owns the cube"
    if limit is not None and cube.value * 2 > limit:
        return f"the cube may not go past {limit}"
    return None


def is_crawford(length: int, score: Score, previous: Score | None = None) -> bool:
    """Whether the game that begins at `score` is the Crawford game. `previous` is the score one game earlier."""
    just_reached = previous is None or max(previous) < length - 1
    return length > 1 and max(score) == length - 1 > min(score) and just_reached


def game_value(position: Position) -> int:
    """1 for a single game, 2 for a gammon, 3 for a backgammon; 0 if the mover has not borne off every checker."""
    if position.mover[OFF] < CHECKERS:
        return 0
    if position.other[OFF]:
        return 1
    return 3 if rearmost(position.other) >= BAR - HOME else 2


def value_range(position: Position) -> tuple[int, int]:
    """The least and the most that a win for the mover could still be worth, whoever throws next."""
    if value := game_value(position):
        return value, value
    if position.other[OFF]:
        return 1, 1
    if not position.is_race:
        return 1, 3
    winner, loser = position
    # Every roll plays at least two dice, every die at least a pip; no roll plays more than four sixes.
    slowest_win = -(-position.pips[0] // 2)
    if rearmost(winner) <= HOME and CHECKERS - winner[OFF] <= 2 and position.pips[0] <= 3:
        slowest_win = 1

    def out_of_reach(point: int, extra: int) -> bool:
        sixes = sum(count * -(-(at - point) // 6) for at, count in enumerate(loser) if at > point)
        return sixes + extra > 4 * slowest_win

    least = 3 if out_of_reach(BAR - HOME - 1, 0) else 2 if out_of_reach(HOME, 1) else 1
    return least, 3 if rearmost(loser) >= BAR - HOME else 2


def points_won(value: int, cube: Cube, jacoby: bool = False) -> int:
    """Under the Jacoby rule a gammon or a backgammon counts only once a double has been taken."""
    return cube.value * (1 if jacoby and cube.owner is None else value)


def match_winner(length: int, score: Score) -> int | None:
    """None while the match goes on, and always in a money session (length 0)."""
    return score.index(max(score)) if 0 < length <= max(score) else None
