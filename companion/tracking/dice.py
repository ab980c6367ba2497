"""Follows each die by its spot, and groups the dice that arrive together into throws."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations

import numpy as np

from companion import tuning
from companion.sighting import SeenDie, Sighting
from companion.tracking.observation import Throw

READINGS = 5  # kept for each die
MOST_DICE = 3  # in a throw: any one of them may be false


@dataclass(eq=False)
class Die:
    arrived: float
    readings: list[SeenDie]
    in_view: bool = True
    gone: float | None = None  # since when its spot has been in view and empty
    thrown: bool = False  # it has been counted in a throw

    @property
    def last(self) -> SeenDie:
        return self.readings[-1]

    def reading(self) -> SeenDie:
        return _middle(tuple(self.readings))

    def may_be(self, seen: SeenDie) -> bool:
        if math.hypot(seen.x - self.last.x, seen.y - self.last.y) > tuning.SAME_SPOT:
            return False
        if seen.since is not None:
            return seen.since == self.last.since
        alike = self.in_view or float(np.dot(self.last.faces, seen.faces)) > 0.02
        return self.gone is None and alike and 0.3 < seen.presence / self.last.presence < 3.3


class DiceTracker:
    """`throws` holds the last few. Each is replaced by a new value as more is learned of it."""

    def __init__(self) -> None:
        self.throws: tuple[Throw, ...] = ()
        self._dice: list[Die] = []
        self._members: dict[float, list[Die]] = {}  # of each throw
        self._empty = -math.inf  # when the whole surface was last seen with no die on it
        self._pushed: float | None = None  # a throw that is still read as it landed
        self._watched = self._void = False

    @property
    def landing(self) -> bool:
        """Whether a die has come to rest that is in no throw yet."""
        return any(_in_play(die.last) for die in self._loose)

    @property
    def _loose(self) -> list[Die]:
        return [die for die in self._dice if not die.thrown and die.gone is None]

    def in_view(self, throw: Throw) -> bool:
        return any(die.in_view for die in self._members.get(throw.t, ()))

    def see(self, sighting: Sighting) -> None:
        unmatched, t = list(sighting.dice or ()), sighting.t
        for die in self._dice:
            seen = next(filter(die.may_be, unmatched), None)
            die.in_view = seen is not None
            if seen:
                unmatched.remove(seen)
                die.readings = die.readings if seen == die.last else [*die.readings[1 - READINGS :], seen]
                die.gone = None
            # A hand beside the board hides no part of the surface.
            elif die.gone is None and (sighting.sees(die.last.x, die.last.y) if _inside(die.last) else sighting.clear):
                die.gone = t
        self._dice = [die for die in self._dice if die.gone is None or t - die.gone < tuning.TOO_LATE]
        self._dice += (Die(t, [seen]) for seen in unmatched)
        if sighting.clear and not any(_in_play(die.last) for die in self._dice if die.gone is None):
            self._empty, self._watched, self._void = t, True, False
        for throw in self.throws:
            if dice := self._members.get(throw.t):
                self._update(throw, dice)

    def _update(self, throw: Throw, dice: list[Die]) -> None:
        """Its dice are lifted once the two likeliest have gone."""
        dice.sort(key=lambda die: -round(die.reading().presence, 1))
        gone = [die.gone for die in dice[:2] if _in_play(die.readings[0])] or [die.gone for die in dice]
        lifted = None if None in gone else max(each or 0.0 for each in gone)
        self.change(throw, dice=throw.dice if throw.t == self._pushed else tuple(map(Die.reading, dice)), lifted=lifted)

    def group(self, t: float, played: float) -> bool:
        """Puts the dice that have landed into throws, and says whether one has. A checker last moved at `played`."""
        dice = [die for die in self._loose if _in_play(die.last)]
        last = self.throws[-1] if self.throws else None
        down = [die for die in self._members.get(last.t, ()) if die.gone is None] if last else []
        together = bool(down) and t - max(die.arrived for die in down) < tuning.PARTNER
        if not dice or (len(dice) == 1 and not together and t - dice[0].arrived < tuning.PARTNER):
            return False
        for die in dice:
            die.thrown = True
        dice = sorted(dice, key=lambda die: -die.last.presence)[:MOST_DICE]
        if last and down and len(last.dice) + len(dice) <= (MOST_DICE if together else 2):
            self._members[last.t] += dice
            self._update(last, self._members[last.t])
            return True
        kept = [die for die in down if die.in_view]
        if one_moved := len(dice) == len(kept) == 1:
            dice += kept
        elif len(dice) == 1:  # its partner may be faint, or off the board
            others = [die for die in self._loose if dice[0].arrived - die.arrived < tuning.TOGETHER]
            dice += sorted(others, key=lambda die: -die.last.presence)[:1]
        readings = tuple(map(Die.reading, dice))
        alike = last is not None and self._empty < last.t and (one_moved or not kept) and _could_show(last, readings)
        since = t - (last.lifted or t) if last and last.dice else 0.0
        if last and alike and since < tuning.PUSH and _only_pushed(last, readings, played):
            self._pushed = last.t if len(last.dice) == 2 else None  # of three, the two that were pushed are the dice
            self._members[last.t] = dice
            self._update(last, dice)
            return False
        repeats = one_moved or (alike and since < 2 * tuning.PUSH)
        self.add(Throw(t, readings, repeats=repeats, found=not self._watched, voided=self._void))
        self._members[self.throws[-1].t], self._watched, self._void = dice, True, False
        return True

    def end(self, throw: Throw, t: float) -> None:
        """The turn is over, wherever its dice lie."""
        self._members.pop(throw.t, None)
        self.change(throw, lifted=throw.lifted or t)

    def add(self, throw: Throw) -> None:
        """A roll that a person gave has no dice to lift, so the next throw ends it."""
        earlier = [each if each.dice or each.lifted else replace(each, lifted=throw.t) for each in self.throws]
        if earlier and earlier[-1].t >= throw.t:
            throw = replace(throw, t=earlier[-1].t + 0.001)
        self.throws = (*earlier[1 - tuning.THROWS_KEPT :], throw)
        self._members = {each.t: self._members[each.t] for each in earlier if each.t in self._members}

    def change(self, throw: Throw, **changes: object) -> None:
        if any(getattr(throw, name) != value for name, value in changes.items()):
            changed = replace(throw, **changes)  # type: ignore[arg-type]
            self.throws = tuple(changed if each.t == throw.t else each for each in self.throws)

    def void_what_lies(self) -> None:
        """Dice that are found on the board, before it has been seen without any, were called void."""
        self._void = not self._watched

    def lose_sight(self) -> None:
        self._watched = False


@lru_cache(maxsize=8)
def _middle(readings: tuple[SeenDie, ...]) -> SeenDie:
    """Readings of one die share their errors, so they are not multiplied: the middle one is taken."""
    every = np.array([(*each.faces, *each.lies, each.presence) for each in readings])
    middle = every[0] if len(every) == 1 else np.median(every, axis=0)
    faces, lies = (tuple((part / part.sum()).round(6).tolist()) for part in (middle[:6], middle[6:10]))
    return SeenDie(round(readings[-1].x, 3), round(readings[-1].y, 3), faces, lies, round(float(middle[10]), 3))


def _could_show(throw: Throw, dice: tuple[SeenDie, ...]) -> bool:
    faces = [np.eye(6)[value - 1] for value in throw.given] if throw.given else [die.faces for die in throw.dice]
    if any(die.lie == "tilted" for die in dice):  # pushed dice stay flat, and a cocked one could show anything
        return False
    orders = permutations(faces)
    return any(all(np.dot(a, b.faces) > 0.1 for a, b in zip(order, dice, strict=False)) for order in orders)


def _only_pushed(throw: Throw, dice: tuple[SeenDie, ...], played: float) -> bool:
    """Across the bar, once checkers have moved, they may as well be the opponent's throw of the same roll."""
    same_half = {die.x > 0.5 for die in throw.dice} & {die.x > 0.5 for die in dice}
    return bool(throw.roll and (same_half or played < throw.t)) and {die.lie for die in throw.dice} == {"valid"}


def _inside(die: SeenDie) -> bool:
    return 0 <= die.x <= 1 and 0 <= die.y <= 1


def _in_play(die: SeenDie) -> bool:
    """Pips that can be counted make up for an outline that is hard to see."""
    return _inside(die) and (die.presence > 0.5 or (die.presence > 0.2 and max(die.faces) > 0.9))
