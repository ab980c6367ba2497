"""Takes a person through calibrating a sensor board, and shows a maker what each sensor feels."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Protocol, TypeVar

import numpy as np

from calibration.sensors import WILDEST, SensorError, SensorFit, SensorProfile, raw_field, supply_problem, supply_volts
from calibration.sensors_board import BAR, PLACE_OF, SLOTS, UNDER, Build, Floats, place_label, sensor_label
from companion.devices.sensor_link import Reading, SensorLink
from companion.errors import BadInput

T = TypeVar("T")

SCANS = 20
SILENCE_SECONDS = 6.0
SWEEP_SECONDS = 30.0  # with no new sensor for this long, the rest are taken for dead
TRIES = 3


class Person(Protocol):
    def tell(self, text: str) -> None: ...

    def progress(self, text: str) -> None:
        """A line that takes the place of the last such line."""

    def ask_for(self, text: str) -> None:
        """Returns once they say that it is done."""


def readings(link: SensorLink) -> Iterator[Reading]:
    link.read()  # whatever waits there is from before
    while reading := link.read(SILENCE_SECONDS):
        yield reading
    raise BadInput(link.problem or "the sensor board sends no readings")


def calibrate_sensors(link: SensorLink, build: Build, person: Person) -> SensorProfile:
    def measure(task: str, fit: Callable[[list[Reading]], T]) -> T:
        for _ in range(TRIES):
            person.ask_for(task)
            try:
                return fit(list(islice(readings(link), SCANS)))
            except SensorError as error:
                person.tell(str(error))
        raise BadInput("the sensor board could not be calibrated; nothing was changed")

    if problem := supply_problem(next(readings(link))):
        raise BadInput(problem)
    fit = measure("1 of 3. Take every checker off the board and out of the trays.", lambda s: SensorFit(s, build))
    person.tell("2 of 3. Slide one LIGHT checker slowly along each point, from rim to tip, and along the bar.")
    _sweep(link, fit, person)
    profile = measure("3 of 3. Set up the starting position, each row closed up against the rim.", fit.finish)
    for sensor in np.flatnonzero(np.equal(profile.polarity, 0)).tolist():
        person.tell(f"The sensor at {sensor_label(sensor)} does not work. Its place will be read less surely.")
    return profile


def _sweep(link: SensorLink, fit: SensorFit, person: Person) -> None:
    left, since = None, 0.0
    for reading in readings(link):
        fit.sweep(reading)
        if len(fit.unfelt) != left:
            left, since = len(fit.unfelt), reading.t
            places = [place_label(place) for place in np.unique(PLACE_OF[fit.unfelt]).tolist()]
            person.progress(f"{left} sensors to go" + (f": {', '.join(places)}" if 0 < len(places) <= 5 else ""))
        if not left or reading.t - since > SWEEP_SECONDS:
            break
    try:
        fit.polarity()
    except SensorError as error:
        raise BadInput(f"{error} Look at them with `companion calibrate-sensors --watch`.") from None


def watch_sensors(link: SensorLink) -> Iterator[str]:
    """A map of the fields, again and again, counted from what the first scans showed."""
    scans = readings(link)
    baseline = np.mean([raw_field(reading) for reading in islice(scans, SCANS)], axis=0)
    for reading in scans:
        raw = raw_field(reading)
        supply = supply_problem(reading) or f"Supply {supply_volts(reading):.2f} V. Fields in mT; a dot is no sensor."
        yield f"{field_map(np.where(abs(raw) < WILDEST, raw - baseline, np.nan))}\n\n{supply}"


def field_map(field: Floats) -> str:
    """The sensors as they lie in the board."""

    def cell(value: float) -> str:
        return "    ." if np.isnan(value) else f"{value:+5.1f}" if abs(value) >= 0.15 else "    0"

    def row(label: str, cells: list[str]) -> str:
        return f"{label:7}{''.join(cells[:6])}  |{''.join(cells[6:])}"

    numbers = [f"{column:5}" for column in range(12)]
    top = [row("", [cell(field[under[slot]]) for under in UNDER[:12]]) for slot in range(SLOTS)]
    bottom = [row("", [cell(field[under[slot]]) for under in UNDER[12:BAR]]) for slot in reversed(range(SLOTS))]
    bar = "bar    " + "".join(map(cell, field[UNDER[BAR]]))
    return "\n".join([row("top", numbers), *top, "", *bottom, row("bottom", numbers), "", bar])
