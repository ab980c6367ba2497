"""The performance rating (PR): 500 times the equity lost for each decision that counts.

What counts is what eXtreme Gammon counts, so that the figures are on the scale that players know. The equities are
GNU Backgammon's, so the rating is an estimate of the one that eXtreme Gammon would give.
"""

from collections.abc import Sequence
from typing import NamedTuple

SAME = 0.001  # choices that are closer than this leave nothing to decide
OBVIOUS = 0.2  # not doubling is no decision when it is better by more
HOPELESS = -0.9  # nor when the game is this bad either way


class CubeEquities(NamedTuple):
    """For the player who may double."""

    no_double: float
    take: float
    drop: float


def performance_rating(loss: float, decisions: int) -> float | None:
    return round(500 * loss / decisions, 2) if decisions else None


def play_counts(equities: Sequence[float]) -> bool:
    return bool(equities) and round(max(equities) - min(equities), 3) >= SAME


def double_counts(equities: CubeEquities, doubled: bool) -> bool:
    """A wrong choice always counts."""
    no_double, take, drop = equities
    gain = round(min(take, drop) - no_double, 3)
    obvious = abs(round(no_double - take, 3)) < SAME or gain < -OBVIOUS or max(no_double, take) < HOPELESS
    return not obvious or (-gain if doubled else gain) >= SAME


def reply_counts(equities: CubeEquities) -> bool:
    return abs(round(equities.take - equities.drop, 3)) >= SAME
