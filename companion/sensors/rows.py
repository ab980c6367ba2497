"""How likely each count is, given the fields under one point or the bar.

Every way in which checkers might lie there (tidy, with gaps, astray, stacked, one upside down) predicts a cloud of
readings. A count's likelihood is the sum over its ways, so an odd reading comes out as doubt and not as a wrong count.
Fields are in units of a typical checker, positive for light.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from math import lgamma, prod

import numpy as np

from calibration.sensors_board import BAR, SLOTS, Build, field_of, sensors_along
from companion.sighting import CHECKERS, Flags, Floats

SLACK = 6.0  # mm that a tidy checker may be out of place
SPREAD, SCALE = 0.05, 0.06  # how much one checker's strength may be off, and that of all together
TAILS = 12  # Student's degrees of freedom: real boards have surprises
ANYTHING = 1e-4  # the density of a reading that nothing explains
GAP, ASTRAY, EARLY_STACK, FLIPPED, BEYOND = 0.02, 0.02, 0.001, 0.002, 0.1  # how common, beside a tidy row

_turn = np.arange(64) + 0.5
DISC = np.sqrt(_turn / 64) * np.exp(2.39996j * _turn)  # evenly spread over the unit circle


@dataclass(frozen=True)
class Magnet:
    along: float  # in checkers, as in `Build.spot`
    sign: int = 1
    layer: int = 0
    aside: float = 0.0  # in checkers


@dataclass(frozen=True)
class Way:
    """One way for checkers to lie, and for each outcome, how often that outcome lies this way."""

    magnets: tuple[Magnet, ...]
    outcomes: dict[int, float]
    mixed: bool = False


def typical(build: Build, layer: int = 0) -> float:
    """The mean field in mT under a tidy checker."""
    return float(field_of(abs(DISC) * SLACK, build.depth + layer * build.checker).mean())


def _spaced(spots: int, count: int) -> Iterator[tuple[int, ...]]:
    """Choices among spots half a checker apart, in which no two checkers overlap."""
    return (row for row in combinations(range(spots), count) if all(b - a > 1 for a, b in pairwise(row)))


def point_ways() -> Iterator[Way]:
    """Outcomes are the counts -5 to 5, shifted by 5. Five stands for five or more."""
    yield Way((), {SLOTS: 1})
    for sign, count in product((1, -1), range(1, SLOTS + 1)):
        outcome, one_more = SLOTS + sign * count, SLOTS + sign * min(count + 1, SLOTS)
        tidy = tuple(Magnet(slot, sign) for slot in range(count))
        for halves in _spaced(2 * SLOTS, count):
            gaps = [b - a - 2 for a, b in pairwise((-2, *halves))]
            weight = prod(GAP / gap**2 for gap in gaps if gap)
            beyond = {one_more: weight * BEYOND} if halves[-1] >= 2 * SLOTS - 2 else {}
            yield Way(tuple(Magnet(half / 2, sign) for half in halves), beyond | {outcome: weight})
        for aside, weight in ((0.3, ASTRAY), (0.45, ASTRAY / 10)):
            yield Way((*tidy[:-1], Magnet(count - 1, sign, aside=aside)), {outcome: weight})
        for stacked in range(1, count + 1):
            for slots in combinations(range(count), stacked):
                weight = 0.1 if count == SLOTS else EARLY_STACK / count
                above = tuple(Magnet(slot, sign, layer=1) for slot in slots)
                yield Way(tidy + above, {SLOTS + sign * min(count + stacked, SLOTS): weight})
        for slot in range(count if count > 1 else 0):
            # It may as well be a checker of the other colour, such as a blot that has not been lifted yet.
            outcomes = {outcome: FLIPPED, outcome - sign: FLIPPED / 3, SLOTS - sign: FLIPPED / 3}
            yield Way((*tidy[:slot], Magnet(slot, -sign), *tidy[slot + 1 :]), outcomes, mixed=True)


def bar_ways() -> Iterator[Way]:
    """Outcomes are 16 * dark + light."""
    spots = sensors_along(BAR)
    for count in range(5):
        rows = list(_spaced(len(spots), count))
        for row, signs in product(rows, product((1, -1), repeat=count)):
            magnets = tuple(Magnet(spots[spot], sign) for spot, sign in zip(row, signs, strict=True))
            outcome, weight = (CHECKERS + 1) * signs.count(-1) + signs.count(1), 1 / len(rows)
            outcomes = {outcome: weight}
            if count >= 3:  # so long a row may well go on past the sensors, or upwards
                more = product(range(CHECKERS - 3), repeat=2)
                share = weight * (0.3 if count == 4 else 0.02)
                outcomes = {outcome + (CHECKERS + 1) * dark + light: share for dark, light in more} | outcomes
            yield Way(magnets, outcomes)
            for below in magnets if count < 3 else ():
                one_more = outcome + (1 if below.sign > 0 else CHECKERS + 1)
                yield Way((*magnets, Magnet(below.along, below.sign, layer=1)), {one_more: weight * 0.03})


class Row:
    """The sensors under a point (any one will do) or under the bar."""

    def __init__(self, place: int, build: Build, noise: float) -> None:
        ways = list(bar_ways() if place == BAR else point_ways())
        sensors = sensors_along(place)
        clouds = {magnet: _cloud(magnet, sensors, build) for magnet in {m for way in ways for m in way.magnets}}
        self._means = np.zeros((len(ways), len(sensors)))
        self._spreads = np.tile(noise**2 * np.eye(len(sensors)), (len(ways), 1, 1))
        self._outcomes = np.zeros((len(ways), (CHECKERS + 1) ** 2 if place == BAR else 2 * SLOTS + 1))
        for number, way in enumerate(ways):
            for magnet in way.magnets:
                self._means[number] += clouds[magnet][0]
                self._spreads[number] += clouds[magnet][1]
            self._outcomes[number, list(way.outcomes)] = list(way.outcomes.values())
        self._spreads += SCALE**2 * self._means[:, :, None] * self._means[:, None, :]
        self._weights = self._outcomes.max(axis=1)
        self._mixed = np.array([way.mixed for way in ways])
        self._inverses: dict[bytes, tuple[Floats, Floats]] = {}

    def weigh(self, field: Floats, working: Flags) -> tuple[Floats, bool]:
        """The likelihood of each outcome, and whether the row seems to hold both colours."""
        size = int(working.sum())
        if not size:
            return np.ones(self._outcomes.shape[1]), False
        if working.tobytes() not in self._inverses:
            spreads = self._spreads[:, working][:, :, working]
            scale = np.exp(lgamma((TAILS + size) / 2) - lgamma(TAILS / 2)) / (TAILS * np.pi) ** (size / 2)
            peaks = scale / np.sqrt(np.linalg.det(spreads))
            self._inverses[working.tobytes()] = np.asarray(np.linalg.inv(spreads), float), peaks
        inverses, peaks = self._inverses[working.tobytes()]
        misses = field[working] - self._means[:, working]
        distances = np.einsum("wi,wij,wj->w", misses, inverses, misses)
        densities = peaks * (1 + distances / TAILS) ** (-(TAILS + size) / 2)
        shares = densities * self._weights
        return densities @ self._outcomes + ANYTHING, bool(shares[self._mixed].sum() > 0.8 * (shares.sum() + ANYTHING))


def _cloud(magnet: Magnet, sensors: Floats, build: Build) -> tuple[Floats, Floats]:
    """The mean and covariance of what this magnet adds to the sensors."""
    spots = complex(magnet.along, magnet.aside) * build.pitch + DISC * SLACK
    fields = field_of(abs(spots[:, None] - sensors * build.pitch), build.depth + magnet.layer * build.checker)
    fields *= magnet.sign / typical(build)
    mean = fields.mean(axis=0)
    return mean, np.cov(fields.T) + SPREAD**2 * np.outer(mean, mean)
