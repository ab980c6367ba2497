"""What every source of sightings offers a table."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from companion.devices.camera import Frame, Picture
from companion.errors import BadInput
from companion.language import tr
from companion.record.events import VideoTime
from companion.sighting import Doubt, Sighting

if TYPE_CHECKING:
    from calibration.profile import Profile
    from companion.devices.phone import PhoneCamera
    from companion.devices.sensor_link import Reading

Line = Sequence[tuple[float, float]]
Checkers = Literal["camera", "sensors", "both"]
Trouble = Literal["by_hand", "camera_lost", "sensors_lost", "no_board"]
LOST_SECONDS = 0.1  # what a recording's missing frame counts for
NOTHING = Sighting(0.0, look=-1)


@dataclass(frozen=True, eq=False)
class Inspection:
    """The camera's picture and the board's fit in it, in pixels, for setting up."""

    picture: Picture | None = None
    corners: Line | None = None
    outline: Sequence[Line] = ()
    problems: Sequence[str] = ()


class Source:
    """As it stands it sees nothing, for a table at which everything is tapped in. Every other source extends it."""

    checkers: Checkers = "camera"  # what follows them
    sensor_profile: str | None = None  # as JSON, if it has sensors
    frame: Frame | None = None
    reading: "Reading | None" = None
    phone: "PhoneCamera | None" = None  # if one may be its camera
    breaks = 0  # how often what it shows has jumped, as from one file to the next

    def __init__(self, recorded: bool = False) -> None:
        self.recorded = recorded
        self._opened = self._t = 0.0 if recorded else time.monotonic()

    @property
    def now(self) -> float:
        """Seconds into the recording, or since the source was opened."""
        return (self._t if self.recorded else time.monotonic()) - self._opened

    @property
    def idle(self) -> bool:
        """Whether there is nothing to look with."""
        return True

    @property
    def finished(self) -> bool:
        return False

    @property
    def over(self) -> Literal["board", "tray"] | None:
        """What its camera hangs over."""
        return None

    def look(self, wait: float) -> Sighting | None:
        """The next sighting, or None if nothing came in time. A device that is lost sees nothing."""
        return None

    def look_again(self, doubt: Doubt) -> None:
        """Reads these places or dice more closely. `second_looks` goes up in the first sighting with the answer."""

    def look_afresh(self) -> None:
        """Forgets what it has learned, after a fault in the middle of a reading."""

    def video_time(self, t: float) -> VideoTime | None:
        return None

    def trouble(self) -> Trouble | None:
        """What keeps it from seeing, whatever lies on the table."""
        return "by_hand" if self.idle else None

    def faults(self) -> list[str]:
        return []

    def flaws(self) -> tuple[str, ...]:
        """Why the picture is too poor to referee by."""
        return ()

    def colours(self) -> Mapping[str, str]:
        return {}

    def picture(self) -> Picture | None:
        """The board or the tray alone, as evidence."""
        return None

    def inspect(self) -> Inspection:
        return Inspection(self.frame.picture if self.frame else None, problems=self.faults())

    def set_corners(self, corners: Line | None) -> None:
        raise BadInput(tr("this table has no camera"))

    def profile(self, name: str) -> "Profile":
        raise BadInput(tr("this table has no camera"))

    def close(self) -> None:
        """May be called more than once."""

    def _tick(self, t: float | None) -> float:
        """Moves on to a device's time, or with None to a moment at which the device is lost."""
        lost = self._t + LOST_SECONDS if self.recorded else time.monotonic()
        self._t = max(self._t, lost if t is None else t)
        return self._t - self._opened
