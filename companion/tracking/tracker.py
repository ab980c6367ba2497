"""Keeps the newest reading of every place, and observes the table whenever a turn may have ended."""

import math
from collections import deque

import numpy as np

from companion import tuning
from companion.sighting import CHECKERS, COUNTS, PLACES, SeenCube, Sighting
from companion.tracking.dice import DiceTracker
from companion.tracking.observation import ROWS, Cause, Observation

MIDDLE = 0.15  # a cube within this of the centre line is nobody's


class Tracker:
    """Give `see` every sighting, even if nothing has changed: time is kept by them."""

    def __init__(self) -> None:
        self.dice = DiceTracker()
        self.t = 0.0
        self.blind, self.clear, self.diceless = True, False, False
        self.cube: SeenCube | None = None  # as it last came to rest
        self.cube_moved = 0.0
        self.flawed = False
        self._costs = np.zeros((ROWS, len(COUNTS)))
        self._hidden = np.ones(ROWS, bool)
        self._since = np.full(ROWS, np.nan)
        self._seen_at = np.full(ROWS, -np.inf)
        self._look: int | None = None
        self._obscured = b""
        self._played = self._moved = self._stirred = 0.0  # when a count last changed; or that or the dice; or anything
        self._last_view = 0.0
        self._unwatched = -1.0
        self._cube_in_view: tuple[SeenCube, float] | None = None
        self._observed: tuple[object, ...] = ()
        self._due: Cause | None = None
        self._unobserved, self._was_busy, self._observed_at = self._hidden, False, 0.0  # at the last observation
        self._rested = False  # the last observation may have been of a pause in the play
        self._began = self._dice_seen = -1.0  # when a hand came to the last throw's first move; and it was last in view
        self._snatches = deque[float](maxlen=2)  # the last throws that were lifted during their play

    @property
    def still_for(self) -> float:
        return self.t - self._stirred

    @property
    def at_rest(self) -> bool:
        return self.still_for >= tuning.AT_REST if self.clear else self.t - self._moved >= tuning.UNDER_HANDS

    @property
    def blind_for(self) -> float:
        return self.t - self._last_view

    def see(self, sighting: Sighting) -> Observation | None:
        self.t = t = sighting.t
        if not self.blind or self._look is None:
            self._last_view = t
        if any(map(self.dice.in_view, self.dice.throws[-1:])):
            self._dice_seen = t
        if sighting.look != self._look:
            self._look = sighting.look
            self._read(sighting)
        if self.blind and self.blind_for >= tuning.BLIND:
            return self.lose_sight()
        if self.flawed:
            self._unwatched = t
        if self.dice.group(t, self._played):
            return self.observe("throw")
        if self._cube_in_view and t - self._cube_in_view[1] >= tuning.CUBE_AT_REST:
            (self.cube, self.cube_moved), self._cube_in_view = self._cube_in_view, None
            return self.observe("cube")
        return self.observe(self._due) if self._due and self._settled(self._due) else None

    def lose_sight(self) -> Observation | None:
        """The view is broken. What was last seen is observed, as it may be all there is of a play."""
        last = self.observe("break") if self._due == "rest" and self._seen_at.max() > self._unwatched else None
        self._unwatched, self._due, self._observed = self.t + 1e-6, None, ()
        self.dice.lose_sight()
        return last

    def end_turn(self) -> None:
        """A turn button. The board is observed as soon as it is at rest."""
        for throw in self.dice.throws[-1:]:
            self.dice.end(throw, self.t)
        self._due = "button"

    def observe(self, cause: Cause) -> Observation:
        recent = self._hidden & (self._seen_at >= self._seen_at.max() - tuning.BLIND) if self.blind else False
        hidden = self._hidden & ~np.asarray(recent)
        costs = np.where(hidden[:, None], np.minimum(self._costs, tuning.HIDDEN_PLACE), self._costs)
        busy = not self.clear and self.still_for < tuning.UNDER_HANDS and cause not in ("break", "end")
        self._observed, self._rested = self._scene(), cause in ("rest", "cube") and self.clear
        self._unobserved, self._was_busy, self._observed_at = hidden, busy, self.t
        self._due = "still" if self._rested or busy else None
        state = (self.dice.throws, self.cube, busy, self._unwatched, self.diceless)
        return Observation(self.t, cause, costs, hidden, self._since.copy(), *state)

    def _settled(self, cause: Cause) -> bool:
        if self.blind or self.dice.landing:
            return False
        if cause == "still":
            return self.still_for >= tuning.STILL
        if cause == "rest" and not self.clear and self.t - self._observed_at < tuning.UNDER_HANDS:
            return False
        playing = cause == "rest" and any(throw.lifted is None and throw.roll for throw in self.dice.throws[-1:])
        return self.t - self._moved >= tuning.UNDER_HANDS and self.at_rest if playing else self.at_rest

    def _scene(self) -> tuple[object, ...]:
        """Differs whenever the board is worth observing again."""
        throws = [(throw.t, throw.lifted, throw.roll) for throw in self.dice.throws]
        return self._costs.argmin(axis=1).tobytes(), throws

    def _read(self, sighting: Sighting) -> None:
        t, before, lifted = sighting.t, self._costs.argmin(axis=1), self._lifted()
        costs = np.full_like(self._costs, tuning.SURE_PLACE)
        costs[:PLACES], costs[PLACES:, CHECKERS:] = -np.log(sighting.places), -np.log(sighting.bar)
        hidden = costs[:, CHECKERS:].max(axis=1) <= 0
        self._costs = np.where(hidden[:, None], self._costs, np.minimum(costs, tuning.SURE_PLACE))
        self._since = np.where(hidden, self._since, np.append(sighting.since, sighting.since[-1]))
        changed = self._costs.argmin(axis=1) != before
        if changed.any():
            touched = float(self._seen_at[changed].max())
            self._note_snatch(touched)
            self._began = touched if any(self._played <= each.t for each in self.dice.throws[-1:]) else self._began
            self._played = t
        self._seen_at[~(hidden & self._hidden)] = t
        self.blind = bool(hidden[:PLACES].all())
        self.diceless = self.diceless if self.blind else sighting.dice is None
        self.clear, self.flawed = sighting.clear and not hidden[:PLACES].any(), _is_flawed(sighting)
        self.dice.see(sighting)
        self._note_dice_during_play()
        self._read_cube(sighting)
        obscured = sighting.obscured.tobytes() + hidden.tobytes()
        if changed.any() or lifted != self._lifted():
            self._moved = self._stirred = t
        if obscured != self._obscured:
            self._stirred = t
        self._hidden, self._obscured = hidden, obscured
        if self._due != "button":
            news = self._scene() != self._observed or (self._unobserved & ~hidden).any()
            news = news or (self._was_busy and self.clear)
            self._due = "rest" if news else "still" if self._rested or self._was_busy else None

    def _lifted(self) -> list[float | None]:
        return [throw.lifted for throw in self.dice.throws]

    def _note_snatch(self, touched: float) -> None:
        """A first checker, or one soon after, that is moved when the dice have gone shows that they were snatched."""
        for throw in self.dice.throws[-1:]:
            after = -1.0 if throw.lifted is None else touched - throw.lifted
            if after >= 0 and (after < tuning.STILL or self._played < throw.t) and throw.t not in self._snatches:
                self._snatches.append(throw.t)
            habit = len(self._snatches) == 2 and self._snatches[0] >= self.dice.throws[0].t
            self.dice.change(throw, snatched=habit or throw.snatched or throw.t in self._snatches)

    def _note_dice_during_play(self) -> None:
        """Dice that were last seen before a hand came to the checkers may have gone before any was moved."""
        for throw in self.dice.throws[-1:]:
            if throw.lifted == self.t and self._began > max(throw.t, self._dice_seen - tuning.FIRST_MOVE):
                self.dice.change(throw, snatched=True)

    def _read_cube(self, sighting: Sighting) -> None:
        cube = sighting.cube
        if cube is None or _lies_as(cube, self.cube):
            self._cube_in_view = None
            if cube is None and sighting.clear and self.cube and self.cube.on_surface:
                self.cube = None
        elif self._cube_in_view and _lies_as(cube, self._cube_in_view[0]):
            self._cube_in_view = cube, self._cube_in_view[1]
        else:
            self._cube_in_view = cube, sighting.t


def cube_side(cube: SeenCube) -> int:
    """-1 toward the top row, 1 toward the bottom one, and 0 in the middle or on the surface."""
    return 0 if cube.on_surface or abs(cube.y - 0.5) < MIDDLE else int(math.copysign(1, cube.y - 0.5))


def _lies_as(cube: SeenCube, other: SeenCube | None) -> bool:
    if other is None or (cube.on_surface, cube_side(cube)) != (other.on_surface, cube_side(other)):
        return False
    return float(np.dot(cube.faces, other.faces)) > 0.1


def _is_flawed(sighting: Sighting) -> bool:
    return "doubtful_fit" in sighting.flaws or "unclear" in sighting.flaws
