"""Fitting a sensor board from three things that a person does, and the saved result.

Each sensor's gain is deliberately not fitted: gains differ by 2%, and where a hand puts a checker changes its
reading by ten times that.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from calibration.files import replacing
from calibration.sensors_board import BAR, SENSORS, SHARE_PER_MT, UNDER, Build, Floats, place_label

VERSION = 1
RAIL = range(26_000, 40_000)  # half of 3.3 V, give or take a fifth
WILDEST = 8.0  # mT. A checker gives one or two, and an open or shorted output 27
FELT = 0.35  # mT
START = np.array([5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, -5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, -2])


class SensorError(ValueError):
    """Its message is one line that names the cause."""


class Scan(Protocol):
    @property
    def values(self) -> Sequence[int]: ...

    @property
    def rail(self) -> int: ...


def raw_field(scan: Scan) -> Floats:
    """In mT, with each sensor's own offset still in it. The outputs follow the supply, so that is divided out."""
    return np.asarray((np.array(scan.values) / (2 * max(scan.rail, 1)) - 0.5) / SHARE_PER_MT)


def supply_volts(scan: Scan) -> float:
    return 2 * 3.3 * scan.rail / 0xFFFF


def supply_problem(scan: Scan) -> str | None:
    if scan.rail in RAIL:
        return None
    return f"The sensors' supply is at {supply_volts(scan):.1f} V, not 3.3 V: check their regulator and its power."


@dataclass(frozen=True)
class SensorProfile:
    baseline: tuple[float, ...]  # mT, on the empty board
    polarity: tuple[int, ...]  # the sign of a light checker over each sensor; 0 for one that does not work
    noise: float  # mT, of one scan
    strength: float  # mT, of a typical checker
    build: Build

    def to_json(self) -> str:
        return json.dumps({"format": "sensor profile", "version": VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            saved = json.loads(text)
            newer = saved["version"] > VERSION
            if not newer:
                build = Build(*(float(saved["build"][size]) for size in ("pitch", "depth", "checker")))
                baseline, polarity = tuple(map(float, saved["baseline"])), tuple(map(int, saved["polarity"]))
                profile = cls(baseline, polarity, float(saved["noise"]), float(saved["strength"]), build)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            raise SensorError("it is damaged, or not a sensor profile") from None
        if newer:
            raise SensorError("a newer version of the program wrote it")
        sound = len(baseline) == len(polarity) == SENSORS and set(polarity) <= {-1, 0, 1}
        sound &= all(map(math.isfinite, baseline)) and 0 <= profile.noise < profile.strength
        if not (sound and FELT <= profile.strength < WILDEST and all(1 < mm < 100 for mm in asdict(build).values())):
            raise SensorError("it holds impossible values")
        return profile

    def save(self, path: Path) -> None:
        """A power cut leaves the old profile or the new one."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(f"{self.to_json()}\n".encode())


def _at_rest(scans: Sequence[Scan]) -> tuple[Floats, float]:
    if problem := next(filter(None, map(supply_problem, scans)), None):
        raise SensorError(problem)
    fields = np.array([raw_field(scan) for scan in scans])
    level, spread = fields.mean(axis=0), fields.std(axis=0, ddof=1)
    working = abs(level) < WILDEST
    if not working.any():
        raise SensorError("No sensor answers: check the signal wire from the multiplexers to the Pico.")
    noise = float(np.median(spread[working]))
    if noise > 0.1:
        raise SensorError(f"The readings jitter by {noise:.2f} mT, over 0.10: check the grounds and the capacitors.")
    if spread[working].max() > max(4 * noise, 0.1):
        raise SensorError("Something moved while the board was being measured.")
    return level, noise


class SensorFit:
    """Made from scans of the empty board. Then `sweep` while a light checker slides about, and `finish`."""

    def __init__(self, empty: Sequence[Scan], build: Build) -> None:
        self._build = build
        self._baseline, self._noise = _at_rest(empty)
        self._wired = abs(self._baseline) < WILDEST
        self._peak = np.zeros(SENSORS)

    @property
    def unfelt(self) -> NDArray[np.intp]:
        """The sensors that seem to work and have not yet felt the checker."""
        return np.flatnonzero(self._wired & (abs(self._peak) < FELT))

    def sweep(self, scan: Scan) -> None:
        field = raw_field(scan) - self._baseline
        if not supply_problem(scan):
            self._peak = np.where((abs(field) > abs(self._peak)) & (abs(field) < WILDEST), field, self._peak)

    def polarity(self) -> NDArray[np.int64]:
        polarity = np.where(self._wired & (abs(self._peak) >= FELT), np.sign(self._peak), 0).astype(int)
        if np.count_nonzero(polarity) < SENSORS * 0.9:
            raise SensorError(f"Only {np.count_nonzero(polarity)} of the {SENSORS} sensors felt the checker.")
        return np.asarray(polarity)

    def finish(self, start: Sequence[Scan]) -> SensorProfile:
        """The scans are of the starting position, set up either way round."""
        polarity = self.polarity()
        points = np.array(UNDER[:BAR])
        working = polarity[points] != 0
        field = ((_at_rest(start)[0] - self._baseline) * polarity)[points]
        counts = [sign * way.ravel() for way in (START, START.reshape(2, 12)[:, ::-1]) for sign in (1, -1)]
        expected = max(map(_slots, counts), key=lambda slots: float((slots * field).sum()))
        strength = float((field * expected)[working & (expected != 0)].mean())
        if strength < max(FELT, 8 * self._noise):
            raise SensorError("This is not the starting position, or the magnets are too far from the sensors.")
        odd = np.flatnonzero((working & (abs(field / strength - expected) > 0.55)).any(axis=1))
        if odd.size:
            raise SensorError(
                f"The starting position reads wrongly at {', '.join(map(place_label, odd.tolist()))}: look there for "
                "a gap in the row, a checker upside down, one left on the empty board, or crossed wires."
            )
        baseline = tuple(self._baseline.round(4).tolist())
        return SensorProfile(baseline, tuple(polarity.tolist()), round(self._noise, 4), round(strength, 4), self._build)


def _slots(counts: NDArray[np.int64]) -> Floats:
    return np.asarray(np.sign(counts)[:, None] * (np.arange(5) < abs(counts)[:, None]), float)
