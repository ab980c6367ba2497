"""What the sightings say about the checkers.

Evidence is held as *costs*: a cost is minus the logarithm of a likelihood, so costs add up over the places, and a
difference of 7 is odds of about a thousand to one. Only the newest reading of a place counts, because another frame
of the same scene would repeat the same error.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from companion.record.seating import Seating
from companion.rules import BAR, CHECKERS, OFF, Position
from companion.sighting import COUNTS, PLACES, Floats, Layout, Sighting

SURE = 6.3  # five hundred to one
MOST = 14.0  # no one place is trusted beyond a million to one
MOST_ON_BAR = 9.0  # the bar less: hinges fool the eye, and checkers are put on its very edge
STALE = 3.0  # the most that a reading is worth once a hand has been over its place
ALIKE = 1.0  # two readings of a place look the same if their costs differ by less
KNOWN_ERROR = 2.0  # the cost of a count that this place has been wrongly read as, while it looks the same
RETURNING = 5.0  # seconds for which a hidden place is expected back; after that the view is clear without it
STEP = 1.0  # the price of each checker by which a place differs from what was expected
MISSING = 2.0  # and of each checker that has left the board, or come back, for no reason

_POINTS = np.arange(PLACES)
_TOTALS = np.arange(CHECKERS + 1)
_ADDED = _TOTALS[:, None] - _TOTALS


@dataclass(frozen=True, eq=False)
class Evidence:
    """Costs by player 0's point and by count, player 0's checkers being positive; and for each player's bar."""

    points: Floats
    bar: Floats
    _cost: dict[Position, float] = field(default_factory=dict)
    _movers: dict[Position, list[int]] = field(default_factory=dict)

    def cost(self, position: Position) -> float:
        if position not in self._cost:
            self._cost[position] = float(self.costs([position])[0])
        return self._cost[position]

    def gone(self, position: Position) -> int:
        """How many checkers have surely left the points on which this position has them."""
        counts = _signed(np.array([position]))[0]
        left = (counts - COUNTS[self.points.argmin(axis=1)]) * np.sign(counts)
        return int(np.clip(left, 0, np.abs(counts))[self.points[_POINTS, counts + CHECKERS] > STALE].sum())

    def costs(self, positions: Sequence[Position], mover: int = 0) -> Floats:
        """The cost of each position. `mover` is the player whom they have as their mover."""
        sides = np.array(positions)[:, :: -1 if mover else 1]
        on_points = self.points[_POINTS, _signed(sides) + CHECKERS].sum(axis=1)
        return np.asarray(on_points + self.bar[0, sides[:, 0, BAR]] + self.bar[1, sides[:, 1, BAR]])

    def side_costs(self, positions: Sequence[Position], mover: int) -> Floats:
        """The cost of the mover's own checkers alone, whatever the opponent has done since: a blot may be gone."""
        own = self._own(mover)
        own[:, 1] = np.minimum(own[:, 1], own[:, 0] + STEP)
        return np.asarray(own[_POINTS, np.array(positions)[:, 0, 1:BAR]].sum(axis=1))

    def movers(self, position: Position) -> list[int]:
        """The players whose checkers have surely moved since that position. Being hit is no move."""
        if position not in self._movers:
            self._movers[position] = [player for player in (0, 1) if self._moved(position, player)]
        return self._movers[position]

    def _moved(self, position: Position, player: int) -> bool:
        own = self._own(player)
        if not position.is_race:
            own[:, 1] = own[:, :2].min(axis=1)
        return bool(own[_POINTS, position[player][1:BAR]].sum() > SURE)

    def _own(self, player: int) -> Floats:
        """Costs by the player's own point and count."""
        points = self.points[::-1, ::-1] if player else self.points
        own = points[:, CHECKERS:].copy()
        own[:, 0] = points[:, : CHECKERS + 1].min(axis=1)
        return own

    def as_seen(
        self, near: Position, missing: tuple[float, float] = (MISSING, MISSING), step: float = STEP
    ) -> tuple[Position, float]:
        """The likeliest of all positions with fifteen checkers a side, and its cost with the price of leaving `near`.

        `missing` is, for each player, the price of one checker more or fewer being off the board.
        """
        points = self.points + step * np.abs(COUNTS - _signed(np.array([near]))[0][:, None])
        bars = [self.bar[player] + step * np.abs(_TOTALS - near[player][BAR]) for player in (0, 1)]
        # tables[n][a, b] is the least cost of the bar and the first n points with a and b checkers on them.
        tables = [bars[0][:, None] + bars[1]]
        for row in points:
            first, second = (np.where(_ADDED < 0, np.inf, row[CHECKERS + sign * _ADDED]) for sign in (1, -1))
            last = tables[-1]
            tables.append(np.minimum((first[:, :, None] + last).min(axis=1), (second + last[:, None, :]).min(axis=2)))
        offs = [missing[player] * np.abs(CHECKERS - _TOTALS - near[player][OFF]) for player in (0, 1)]
        totals = tables[-1] + offs[0][:, None] + offs[1]
        a, b = divmod(int(totals.argmin()), CHECKERS + 1)
        sides = [[0] * (BAR + 1), [0] * (BAR + 1)]
        sides[0][OFF], sides[1][OFF] = CHECKERS - a, CHECKERS - b
        for n in reversed(range(PLACES)):
            earlier = np.concatenate([tables[n][a, :b], tables[n][a::-1, b]])
            count = int((earlier + points[n, CHECKERS - b : CHECKERS + a + 1]).argmin()) - b
            sides[0][n + 1], sides[1][PLACES - n] = max(count, 0), max(-count, 0)
            a, b = a - max(count, 0), b - max(-count, 0)
        sides[0][BAR], sides[1][BAR] = a, b
        return Position(tuple(sides[0]), tuple(sides[1])), float(totals.min())


def _signed(sides: np.ndarray) -> np.ndarray:
    return np.asarray(sides[:, 0, 1:BAR] - sides[:, 1, PLACES:0:-1])


class Board:
    """The newest reading of every place, and how each looked when its count was last known."""

    def __init__(self) -> None:
        # The bar's two colours are rows 24 and 25, padded on the left so that every row is indexed by count + 15.
        self._costs = np.zeros((PLACES + 2, len(COUNTS)))
        self._hidden = np.ones(PLACES + 2, bool)
        self._last_seen = np.full(PLACES + 2, -np.inf)
        self._then = self._costs.copy()
        self._held = np.full(PLACES + 2, CHECKERS)
        self._evidence: dict[tuple[Seating, bool], Evidence] = {}
        self._scene = b""
        self.changed = 0.0  # when the checkers or the hands last changed
        self.blind = True
        self.in_view = False  # every point can be seen; some rigs never see the bar
        self.clear = False  # and no hand is over the surface

    def see(self, sighting: Sighting) -> None:
        costs = np.full_like(self._costs, MOST)
        costs[:PLACES] = -np.log(sighting.places)
        costs[PLACES:, CHECKERS:] = np.minimum(-np.log(sighting.bar), MOST_ON_BAR)
        self._hidden = np.concatenate([sighting.hidden, sighting.bar.min(axis=1) >= 1])
        self._costs = np.where(self._hidden[:, None], self._costs, np.minimum(costs, MOST))
        self._evidence.clear()
        self.blind, self.in_view = bool(self._hidden[:PLACES].all()), not self._hidden[:PLACES].any()
        self._last_seen[~self._hidden] = sighting.t
        returning = self._hidden & (sighting.t - self._last_seen < RETURNING)
        self.clear = sighting.clear and not self.blind and not returning[:PLACES].any()
        scene = self.readings() + self._hidden.tobytes() + sighting.obscured.tobytes()
        if scene != self._scene:
            self._scene, self.changed = scene, sighting.t

    def readings(self) -> bytes:
        """Differs whenever the best count of some place does."""
        return bytes(self._costs.argmin(axis=1).tobytes())

    def anchor(self, layout: Layout, doubted: bool = False) -> None:
        """The board holds this layout now. A place that goes on looking as it does goes on holding the same.

        If the layout is `doubted`, a place that surely shows something else is not overruled.
        """
        held = np.array([*layout.places, *layout.bar]) + CHECKERS
        seen = ~self._hidden & ~(doubted & (self._costs[np.arange(PLACES + 2), held] > SURE))
        self._then[seen] = self._costs[seen]
        self._held[seen] = held[seen]
        self._evidence.clear()

    def forget(self, layout: Layout) -> None:
        """Forget how a place looked if it was then taken to hold anything but this."""
        self._then[self._held != np.array([*layout.places, *layout.bar]) + CHECKERS] = 0
        self._evidence.clear()

    def evidence(self, seating: Seating, stale: bool = False) -> Evidence:
        """With `stale`, a hidden place counts a little for what it was last seen to hold."""
        key = (seating, stale and not self.in_view)
        if key not in self._evidence:
            costs = self._without_known_errors()
            costs[self._hidden] = np.minimum(costs[self._hidden], STALE if key[1] else 0)
            points = costs[[seating.place(0, point) for point in range(1, BAR)]]
            bar = costs[PLACES:, CHECKERS:]
            self._evidence[key] = Evidence(points, bar[::-1]) if seating.dark else Evidence(points[:, ::-1], bar)
        return self._evidence[key]

    def _without_known_errors(self) -> Floats:
        costs = self._costs.copy()
        for row in np.flatnonzero(self._then[np.arange(PLACES + 2), self._held] > 0):
            then, now, held = self._then[row], costs[row], self._held[row]
            if now[then.argmin()] < ALIKE and now[held] < then[held] + max(ALIKE, then[held] / 4):
                now[:] = np.maximum(now, KNOWN_ERROR)
                now[held] = 0
        return costs
