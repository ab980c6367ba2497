"""Where the sensors lie, how they are wired, and the field of a checker's magnet. Lengths are in millimetres."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SENSORS, CHANNELS, SLOTS = 128, 16, 5
BAR = 24  # follows the 24 places of the points

# Each multiplexer serves three points, from the rim inwards, and with its last channel one of the bar's sensors.
UNDER = (
    *(np.arange(SLOTS) + place // 3 * CHANNELS + place % 3 * SLOTS for place in range(BAR)),
    np.arange(CHANNELS - 1, SENSORS, CHANNELS),
)
PLACE_OF = np.array([next(place for place, under in enumerate(UNDER) if sensor in under) for sensor in range(SENSORS)])

SHARE_PER_MT = 0.060 / 3.3  # a DRV5055A1's output, as a share of its supply
MOMENT = 1200 * (np.pi * 2.5**2 * 2) / (4 * np.pi)  # of a 5 by 2 mm N35 magnet, in mT mm³


def place_label(place: int) -> str:
    """The name of a place in the wiring plan."""
    return "the bar" if place == BAR else f"{'top' if place < 12 else 'bottom'}:{place % 12}"


def sensor_label(sensor: int) -> str:
    return f"multiplexer {sensor // CHANNELS} channel {sensor % CHANNELS} (under {place_label(PLACE_OF[sensor])})"


def field_of(distance: Floats, height: float | Floats) -> Floats:
    """The upward field in mT of a magnet, north up, this far to the side of a sensor and this high above it."""
    return np.asarray(MOMENT * (2 * height**2 - distance**2) / (distance**2 + height**2) ** 2.5)


@dataclass(frozen=True)
class Build:
    pitch: float = 33.0  # from one sensor of a point to the next, and from point to point
    depth: float = 18.0  # from the sensors up to the magnet of a checker on the surface
    checker: float = 10.0  # the thickness of a checker

    def spot(self, place: int, along: float) -> tuple[float, float]:
        """`along` counts checkers: from the first at the rim of a point, or from the middle of the bar."""
        if place == BAR:
            return 6 * self.pitch, (5.5 + along) * self.pitch
        column = place % 12
        return (column + (column >= 6)) * self.pitch, (along if place < 12 else 11 - along) * self.pitch

    def sensor_spots(self) -> Floats:
        spots = np.zeros((SENSORS, 2))
        for place, under in enumerate(UNDER):
            spots[under] = [self.spot(place, along) for along in sensors_along(place)]
        return spots


def sensors_along(place: int) -> Floats:
    """The bar's sensors lie twice as close, since a checker may be put anywhere on it."""
    return (np.arange(8.0) - 3.5) / 2 if place == BAR else np.arange(float(SLOTS))
