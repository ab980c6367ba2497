"""Where a table's sightings come from: a camera, a sensor board, both, or neither."""

import queue
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from companion.devices.camera import Camera, Picture
from companion.errors import BadInput
from companion.sighting import Layout, Sighting
from companion.table.snapshot import Inspection, Line, Status

if TYPE_CHECKING:
    from calibration.profile import Profile
    from companion.devices.sensor_link import Reading, SensorLink
    from companion.sensors.decoder import Decoder

Checkers = Literal["camera", "sensors", "both"]
LOST_SECONDS = 0.1  # what a recording's missing frame counts for
NOTHING = Sighting(0.0, look=-1)


class Watching(Protocol):
    """What `Watcher` and `TrayWatcher` share."""

    @property
    def corners(self) -> Line | None: ...
    def see(self, frame: Picture, t: float, /) -> Sighting: ...
    def set_corners(self, corners: Any, /) -> None: ...
    def outline(self) -> Sequence[Line]: ...
    def problems(self) -> list[str]: ...
    def picture(self) -> Picture | None: ...
    def profile(self, name: str, /) -> "Profile": ...


@runtime_checkable
class Learning(Protocol):
    """What only a watcher of the board can do."""

    def confirm(self, layout: Layout, /) -> None: ...
    def unlearn(self) -> None: ...
    def colours(self) -> dict[str, str]: ...


class Eyes:
    """With no arguments, a table at which everything is tapped in."""

    def __init__(
        self,
        camera: Camera | None = None,
        watcher: Watching | None = None,
        link: "SensorLink | None" = None,
        decoder: "Decoder | None" = None,
        checkers: Checkers | None = None,
    ) -> None:
        self.camera, self.watcher, self.link, self.decoder = camera, watcher, link, decoder
        self.checkers: Checkers = checkers or ("camera" if link is None else "both" if camera else "sensors")
        self._board = watcher if isinstance(watcher, Learning) else None
        self.tray = watcher is not None and self._board is None
        self.frame: Picture | None = None
        self.reading: Reading | None = None
        self._seen = self._felt = self._joined = NOTHING
        self._looks = (NOTHING.look, NOTHING.look)
        self._clock = 0.0 if self.recorded else time.monotonic()  # the devices' time
        self._shift, self._changed = -self._clock, self._clock
        if link:
            from companion.sensors.joining import Joiner

            joiner = Joiner()
            self._join = joiner.with_tray if self.tray else joiner.both if self.checkers == "both" else joiner.dice_only

    @property
    def _pace(self) -> "Camera | SensorLink | None":
        """The device that the table waits for."""
        return self.camera or self.link

    @property
    def idle(self) -> bool:
        """Whether there is nothing to look with."""
        return self._pace is None

    @property
    def recorded(self) -> bool:
        return self._pace is not None and not self._pace.live

    @property
    def finished(self) -> bool:
        return self._pace is not None and self._pace.finished

    @property
    def over(self) -> Literal["board", "tray"] | None:
        """What the camera hangs over."""
        return None if self.camera is None else "tray" if self.tray else "board"

    @property
    def now(self) -> float:
        """The table's time: seconds into the film, or since the table was opened."""
        return (self._clock if self.recorded else time.monotonic()) + self._shift

    @property
    def still_for(self) -> float:
        """For how many seconds the whole board has been in view with nothing moving."""
        return self._clock - self._changed if self._joined.clear else 0.0

    def skip_to(self, t: float) -> None:
        """A resumed match's time goes on from its last event."""
        self._shift += max(0.0, t - self.now)

    def look(self, wait: float) -> Sighting | None:
        """The next sighting, or None if nothing came in time. A source that is lost sees nothing."""
        t = self._film(wait)
        felt = self._feel(0.0 if self.camera else wait)
        t = felt if t is None and (self.camera is None or not self.recorded) else t
        if t is None:
            if self._pace is None or self.finished or not self._pace.problem:
                return None
            t = self._clock + LOST_SECONDS if self.recorded else time.monotonic()
        self._clock = max(self._clock, t)
        if (looks := (self._seen.look, self._felt.look)) != self._looks:
            joined = self._seen if not self.link else self._join(self._seen, self._felt) if self.camera else self._felt
            self._joined, self._looks = replace(joined, look=self._joined.look + 1), looks
            self._changed = self._clock
        return replace(self._joined, t=self._clock + self._shift)

    def _film(self, wait: float) -> float | None:
        if self.camera and self.watcher:
            if frame := self.camera.read(wait):
                self.frame, self._seen = frame.picture, self.watcher.see(frame.picture, frame.t)
                return frame.t
            if self.camera.problem:
                self.frame, self._seen = None, NOTHING
        return None

    def _feel(self, wait: float) -> float | None:
        if self.link and self.decoder:
            if reading := self.link.read(wait):
                self.reading, self._felt = reading, self.decoder.see(reading)
                return reading.t
            if self.link.problem:
                self.reading, self._felt = None, NOTHING
        return None

    def learn(self, confirmed: Layout | None, unlearn: bool) -> None:
        if self._board and self.checkers != "sensors":
            if unlearn:
                self._board.unlearn()
            if confirmed and self.frame is not None:
                self._board.confirm(confirmed)

    def look_afresh(self) -> None:
        """After a fault in the middle of a reading, nothing that vision holds can be trusted but the corners."""
        self._seen = NOTHING
        if self.watcher and (corners := self.watcher.corners):
            with suppress(BadInput):
                self.watcher.set_corners(corners)

    def trouble(self) -> Status | None:
        """What keeps the table from seeing, whatever lies on it."""
        if self.idle:
            return "by_hand"
        if self.camera and self.camera.problem:
            return "camera_lost"
        if self.link and self.link.problem:
            return "sensors_lost"
        return "no_board" if self.camera and self.watcher and self.watcher.corners is None else None

    def faults(self) -> list[str]:
        lost = [device.problem for device in (self.camera, self.link) if device and device.problem]
        return lost + (self.decoder.problems() if self.decoder else [])

    def colours(self) -> Mapping[str, str]:
        return self._board.colours() if self._board else {}

    def picture(self) -> Picture | None:
        """The board or the tray alone, as evidence."""
        return self.watcher.picture() if self.watcher and self.frame is not None else None

    def inspect(self) -> Inspection:
        if self.watcher is None or self.frame is None:
            return Inspection(self.frame, problems=self.faults())
        problems = self.faults() + self.watcher.problems()
        return Inspection(self.frame, self.watcher.corners, self.watcher.outline(), problems)

    def set_corners(self, corners: Line | None) -> None:
        self._watching().set_corners(corners)

    def profile(self, name: str) -> "Profile":
        return self._watching().profile(name)

    def save_profile(self, path: Path) -> None:
        from calibration.profile import ProfileError

        try:
            self.profile(path.stem).save(path)
        except ProfileError as error:
            raise BadInput(str(error)) from None

    def _watching(self) -> Watching:
        if self.camera is None or self.watcher is None:
            raise BadInput("this table has no camera")
        return self.watcher

    def close(self) -> None:
        for device in filter(None, (self.camera, self.link)):
            device.close()


class Handed(Eyes):
    """Sightings made elsewhere, such as by the simulator: all at once, or pushed from any thread."""

    def __init__(self, sightings: Iterable[Sighting] | None = None) -> None:
        super().__init__()
        self.lost: str | None = None
        self._given = None if sightings is None else iter(sightings)
        self._pushed: queue.SimpleQueue[Sighting] = queue.SimpleQueue()
        self._ended = False

    idle = property(lambda self: False)
    recorded = property(lambda self: True)
    finished = property(lambda self: self._ended)
    over = property(lambda self: "board")

    def push(self, sighting: Sighting) -> None:
        self._pushed.put(sighting)

    def look(self, wait: float) -> Sighting | None:
        try:
            sighting = self._pushed.get(timeout=wait) if self._given is None else next(self._given)
        except queue.Empty:
            return None
        except StopIteration:
            self._ended = True
            return None
        self._clock = sighting.t
        return replace(sighting, t=self.now) if self._shift else sighting

    def trouble(self) -> Status | None:
        return "camera_lost" if self.lost else None

    def faults(self) -> list[str]:
        return [self.lost] if self.lost else []

    def picture(self) -> Picture | None:
        return self.frame
