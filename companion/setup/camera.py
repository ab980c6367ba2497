"""Guide a person from a camera that has just been hung to a profile."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from calibration.profile import Profile
from companion.devices.camera import Camera
from companion.errors import BadInput
from companion.record.seating import HOMES, Seating
from companion.rules import VARIANTS
from companion.sighting import Sighting
from companion.vision.base_watcher import BaseWatcher
from companion.vision.counting import best_layout
from companion.vision.nets import Array
from companion.vision.overlay import draw_fit, draw_reading
from companion.vision.watcher import Watcher

STARTS = {Seating(home=home).layout(variant.start) for variant in VARIANTS.values() for home in HOMES}
FIND_WITHIN, SET_UP_WITHIN, THROW_WITHIN = 10, 25, 20  # seconds: under a minute in all
THROWS = 2
SILENT_READS = 10  # of a second each, before a camera counts as lost


@dataclass(frozen=True)
class Calibration:
    profile: Profile
    picture: Array  # the fit, drawn on the last frame
    problems: list[str]


class Guide:
    """Only finding the board must succeed. What else is missed gets learnt during play."""

    def __init__(self, camera: Camera, watcher: BaseWatcher, say: Callable[[str], None]) -> None:
        self._camera, self._watcher, self._say = camera, watcher, say
        self._frame: Array | None = None

    def run(self, name: str) -> Calibration:
        watcher, missed = self._watcher, []
        self._say("Looking at the dice tray." if watcher.tray else "Looking for the board.")
        if not any(watcher.geometry for _ in self._looks(FIND_WITHIN)):
            raise BadInput(next(iter(watcher.problems()), self._camera.problem or "the camera gave no picture"))
        if isinstance(watcher, Watcher) and not self._learn_checkers():
            missed.append("The starting position was not seen, so the checkers' colours will be learnt in play.")
        if not self._learn_dice():
            missed.append("No throw was seen, so the dice will be learnt in play.")
        return Calibration(watcher.profile(name), self._picture(), watcher.problems() + missed)

    def _looks(self, seconds: float) -> Iterator[Sighting]:
        began, silent = None, 0
        while not self._camera.finished and silent < SILENT_READS:
            frame = self._camera.read(1.0)
            silent = 0 if frame else silent + 1
            if frame:
                began = frame.t if began is None else began
                if frame.t - began > seconds:
                    return
                self._frame = frame.picture
                yield self._watcher.see(frame)

    def _learn_checkers(self) -> bool:
        self._say("Set up the starting position, and take your hands away.")
        return any(look.clear and look.likeliest() in STARTS for look in self._looks(SET_UP_WITHIN))

    def _learn_dice(self) -> bool:
        self._say("Throw both dice.")
        throws: list[set[tuple[int, int]]] = []
        for look in self._looks(THROW_WITHIN):
            dice = [die for die in look.dice or () if die.lie == "valid" and die.presence > 0.95]
            spots = {(round(die.x * 20), round(die.y * 20)) for die in dice}
            if look.clear and len(dice) >= 2 and spots not in throws:
                throws.append(spots)
                read = " and ".join(str(die.value) for die in dice)
                self._say(f"Read {read}." + " Throw them once more." * (len(throws) < THROWS))
                if len(throws) == THROWS:
                    break
        return bool(throws)

    def _picture(self) -> Array:
        watcher = self._watcher
        assert self._frame is not None and watcher.geometry is not None
        if isinstance(watcher, Watcher) and (reading := watcher.reading):
            return draw_reading(self._frame, reading, *best_layout(reading.places, reading.bar))
        return draw_fit(self._frame, watcher.geometry, watcher.tray)
