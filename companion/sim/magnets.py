"""A make-believe sensor board: the field of every checker's magnet at every sensor, as the Pico would report it."""

from dataclasses import dataclass

import numpy as np

from calibration.sensors import START, SensorFit, SensorProfile
from calibration.sensors_board import BAR, SENSORS, SHARE_PER_MT, SLOTS, Build, field_of, sensors_along
from companion.devices.sensor_lines import Reading
from companion.sighting import Floats, Layout
from companion.sim.scene import Scene

BUILD = Build()
BAR_ROW = 4


@dataclass
class Checker:
    colour: int  # 1 for light, -1 for dark
    strength: float  # negative for one that lies upside down
    shift: Floats  # mm out of place


class SimSensors:
    """`slack` is how far out of place a checker may lie, in mm. A point's sixth checker goes on top of its first."""

    def __init__(self, seed: int, slack: float = 6.0, noise: float = 0.03, build: Build = BUILD) -> None:
        self.dead: set[int] = set()
        self.slack, self.noise = slack, noise
        self._random, self._build, self._spots = np.random.default_rng(seed), build, build.sensor_spots()
        self.gains = self._random.normal(1, 0.02, SENSORS)
        self.offsets = self._random.uniform(-1, 1, SENSORS)  # mT: a sensor idles within 60 mV of the middle
        self.supply = self._random.normal(1, 0.015)
        self._checkers: list[list[Checker]] = [[] for _ in range(BAR + 1)]
        self._fields = np.zeros((BAR + 1, SENSORS))
        self._layout = Layout()

    def read(self, scene: Scene, t: float) -> Reading:
        self.set_out(scene.layout)
        return self.measure(self._fields.sum(axis=0), t)

    def measure(self, field: Floats, t: float = 0.0) -> Reading:
        """The scan under this field, in mT at each sensor."""
        supply = self.supply * self._random.normal(1, 0.003) * 0xFFFF
        sensed = field * self.gains + self.offsets + self._random.normal(0, self.noise, SENSORS)
        values = np.clip((0.5 + sensed * SHARE_PER_MT) * supply, 0, 0xFFFF).round().astype(int)
        values[list(self.dead)] = 40
        return Reading(t, tuple(values.tolist()), round(supply / 2 * self._random.normal(1, 0.0002)))

    def field_at(self, place: int, along: float, shift: Floats, layer: int = 0) -> Floats:
        """Of one light checker."""
        distances = np.linalg.norm(self._spots - self._build.spot(place, along) - shift, axis=1)
        return field_of(distances, self._build.depth + layer * self._build.checker)

    def set_out(self, layout: Layout) -> None:
        """Moves only the checkers that it must."""
        if layout == self._layout:
            return
        self._layout = layout
        wanted = [(max(-count, 0), max(count, 0)) for count in layout.places] + [layout.bar]
        for place, (checkers, counts) in enumerate(zip(self._checkers, wanted, strict=True)):
            before = [checker.colour for checker in checkers]
            for colour, count in zip((-1, 1), counts, strict=True):
                for index in reversed([i for i, checker in enumerate(checkers) if checker.colour == colour][count:]):
                    del checkers[index]
                for _ in range(count - before.count(colour)):
                    checkers.append(Checker(colour, self._random.normal(1, 0.03), self._shift()))
            if before != [checker.colour for checker in checkers]:
                self._update(place)

    def flip(self, place: int) -> None:
        """Turns over the last checker of the row on this point."""
        self._checkers[place][:SLOTS][-1].strength *= -1
        self._update(place)

    def nudge(self, place: int) -> None:
        """Every checker here is moved a little, as when a row is tidied."""
        for checker in self._checkers[place]:
            checker.shift = self._shift()
        self._update(place)

    def sweep(self) -> list[Reading]:
        """One light checker slides along every point and the bar, a centimetre from scan to scan."""
        return [
            self.measure(self.field_at(place, along, self._shift()))
            for place in range(BAR + 1)
            for along in np.arange(sensors_along(place)[0], sensors_along(place)[-1] + 0.3, 0.3)
        ]

    def calibrated(self) -> SensorProfile:
        """What `companion calibrate-sensors` asks for, done once and no more neatly than the play."""
        fit = SensorFit([self.read(Scene(), 0) for _ in range(20)], BUILD)
        for reading in self.sweep():
            fit.sweep(reading)
        return fit.finish([self.read(Scene(Layout(tuple(START.tolist()))), 0) for _ in range(20)])

    def _shift(self) -> Floats:
        angle = self._random.uniform(0, 2 * np.pi)
        distance = self.slack * np.sqrt(self._random.random())
        return np.array([distance * np.cos(angle), distance * np.sin(angle)])

    def _update(self, place: int) -> None:
        checkers = self._checkers[place]
        length = min(len(checkers), BAR_ROW if place == BAR else SLOTS)
        first = (1 - length) / 2 if place == BAR else 0
        self._fields[place] = 0
        for index, checker in enumerate(checkers):
            field = self.field_at(place, first + index % length, checker.shift, index // length)
            self._fields[place] += checker.colour * checker.strength * field
