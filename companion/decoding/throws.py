"""What a throw shows, and what it costs a history to play it or to leave it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from companion import tuning
from companion.record.events import Void
from companion.record.settings import Settings
from companion.rules import ROLLS, Roll
from companion.sighting import SeenDie
from companion.tracking.observation import Observation, Throw

ANY_ROLL = tuple(sorted(((roll, math.log(2) * (roll[0] == roll[1])) for roll in ROLLS), key=lambda each: each[1]))
_UNREAD = np.full(6, 1 / 6)


@lru_cache(maxsize=32)
def rolls(throw: Throw) -> tuple[tuple[Roll, float], ...]:
    """Each roll with its cost, the likeliest first."""
    if throw.given:
        return ((throw.given, 0.0),)
    faces = [*map(_faces, throw.dice), _UNREAD][: max(len(throw.dice), 2)]
    odds = [die.presence / (1.01 - die.presence) for die in throw.dice] + [1.0]
    table = sum(odds[a] * odds[b] * np.outer(faces[a], faces[b]) for a, b in combinations(range(len(faces)), 2))
    assert isinstance(table, np.ndarray)
    chances = (table + table.T - np.diag(table.diagonal())).tolist()
    best = max(map(max, chances))
    costs = ((roll, math.log(best / chances[roll[0] - 1][roll[1] - 1])) for roll in ROLLS)
    return tuple(sorted(costs, key=lambda each: each[1]))


def _faces(die: SeenDie) -> np.ndarray:
    faces = np.where(np.array(die.faces) < tuning.SURE_FACE, math.exp(-tuning.RULED_OUT), die.faces)
    # A cocked die shows two faces, and the players may take either.
    return (faces + _UNREAD) / 2 if die.presence <= 0.5 or die.lie == "tilted" else faces


def fault(throw: Throw, settings: Settings) -> tuple[Void, float]:
    """The likeliest reason for which the way that its dice lie voids the throw, and the chance that one does."""
    worst: tuple[Void, float] = ("tilted", 0.0)
    for die in () if throw.given else throw.dice:
        _, tilted, on_checker, off_board = die.lies
        reasons: dict[Void, float] = {"tilted": tilted, "off_board": off_board}
        if settings.on_checker == "void":
            reasons["on_checker"] = on_checker
        if (chance := sum(reasons.values())) > worst[1]:
            worst = max(reasons, key=lambda reason: reasons[reason]), chance
    return worst


def is_plain(throw: Throw) -> bool:
    """Whether there is no doubt that two dice were thrown."""
    return bool(throw.given) or sum(die.presence > tuning.SURELY_A_DIE for die in throw.dice) >= 2


def is_new(throw: Throw) -> bool:
    """Whether there is no doubt that somebody has thrown again."""
    return is_plain(throw) and not throw.repeats


@lru_cache(maxsize=32)
def _prices(throw: Throw, settings: Settings) -> tuple[float, float]:
    """Of playing it, and of leaving it."""
    if throw.given and not throw.voided:
        return 0.0, 2 * tuning.RETHROWN
    if throw.voided:
        return tuning.PLAYED_VOID, 0.0
    if len(throw.dice) < 2:
        return tuning.ONE_DIE, 0.0
    void = min(fault(throw, settings)[1], 0.5 if len(throw.dice) > 2 else 1)
    unsound = 1 - (1 - void) * min(die.presence for die in throw.dice[:2])
    played = -math.log(1 - void + void * math.exp(-tuning.PLAYED_VOID))
    # Every sound throw has some small chance of being void, which would make a rethrow too cheap.
    return played, tuning.RETHROWN if unsound < 0.05 else min(-math.log(unsound), tuning.RETHROWN)


class Waiting:
    """The throws of an observation that a history has yet to use: those that landed after `used`."""

    def __init__(self, seen: Observation, settings: Settings, used: float, opening: bool) -> None:
        self.throws = [throw for throw in seen.throws if throw.t > used]
        self.landing = self.throws[-1] if self.throws and seen.cause == "throw" else None
        self.landed = [throw for throw in self.throws if throw is not self.landing]
        self.play = {throw.t: _prices(throw, settings)[0] for throw in self.throws}
        self.drop = {throw.t: drop_price(throw, seen, settings) for throw in self.throws}
        for throw in self.throws if opening else ():  # opening dice are thrown again after a tie, and by custom
            tied = throw.roll is None or throw.roll[0] == throw.roll[1]
            if throw.dice and (tied or settings.opening == "afresh"):
                self.drop[throw.t] = min(self.drop[throw.t], tuning.PUSHED)
            if not tied and self.play[throw.t] < 1:
                break

    def usable(self) -> Iterator[tuple[Throw, float]]:
        """Each throw that may have been played by now, with the price of there being others before and after it."""
        prices = [self.drop[throw.t] for throw in self.landed]
        for n, throw in enumerate(self.landed):
            yield throw, sum(prices[:n]) + sum(min(price, tuning.THROWN_EARLY) for price in prices[n + 1 :])

    def cost(self, expected: bool) -> float:
        """What they will cost at the least. If a throw is `expected`, the last is about to be played."""
        *earlier, last = [self.drop[throw.t] for throw in self.throws] or [0.0]
        snatched = bool(self.throws) and self.throws[-1].lifted is not None
        if not expected:
            return sum(earlier) + (last if snatched else min(last, tuning.THROWN_EARLY))
        early = sum(min(price, tuning.THROWN_EARLY) for price in earlier[-1:])
        return sum(earlier[:-1]) + early + min(last, tuning.SNATCHED * snatched)


def drop_price(throw: Throw, seen: Observation, settings: Settings) -> float:
    """The price of a throw's never being played."""
    price, following = _prices(throw, settings)[1], next((each for each in seen.throws if each.t > throw.t), None)
    if following and following.repeats:
        return min(price, tuning.PUSHED)
    # It may have landed in the wrong half.
    return min(price, tuning.SNATCHED) if following and settings.landing == "right_half" and not throw.given else price
