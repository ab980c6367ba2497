"""A recording, a video or a clip, made ready to be refereed like a live table."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from calibration.profile import Profile, ProfileError
from calibration.sensors import SensorError, SensorProfile
from calibration.sensors_board import SENSORS
from companion.devices.camera import FakeCamera
from companion.devices.sensor_link import FakeLink
from companion.devices.video import VideoFile
from companion.errors import BadInput
from companion.sensors.decoder import Decoder
from companion.table.clip import Clip, is_clip, read_clip
from companion.table.eyes import Eyes
from companion.table.table import Table
from companion.table.wiring import load_profile, open_watcher

if TYPE_CHECKING:
    from calibration.geometry import Corners

FPS = 10.0  # more frames than these show nothing new
STILL_FPS, STILL_SECONDS = 2.5, 0.35  # and a board that lies still needs only a glance, for a hand coming


@dataclass(frozen=True)
class Film:
    eyes: Eyes
    start: float
    seconds: float | None
    clip: Clip | None = None

    def play(self, table: Table, progress: Callable[[float], None]) -> None:
        """Steps the table to the end, or until it is stopped. A clip's commands come again when they came."""
        orders = deque(self.clip.orders if self.clip else ())
        while not table.stopped and table.step():
            now = self.eyes.now
            while orders and orders[0].t < now + 1 / FPS:
                table.submit(orders.popleft().command)
            if isinstance(video := self.eyes.camera, VideoFile):
                video.pace(STILL_FPS if self.eyes.still_for >= STILL_SECONDS else FPS)
            progress(now - self.start)


def open_film(path: Path, corners: "Corners | None" = None, profile: str | None = None) -> Film:
    saved = load_profile(profile) if profile else None
    if not is_clip(path):
        video = VideoFile(path, FPS)
        return Film(Eyes(video, open_watcher(saved, corners)), 0.0, video.duration)
    clip, pictures = read_clip(path)
    camera = watcher = link = decoder = None
    try:
        if clip.over:
            saved = saved or (Profile.from_json(clip.profile) if clip.profile else None)
            camera, watcher = FakeCamera(clip.frames(pictures)), open_watcher(saved, corners, clip.over == "tray")
        if clip.sensor_profile:
            link, decoder = FakeLink(clip.readings()), Decoder(SensorProfile.from_json(clip.sensor_profile))
    except (ProfileError, SensorError) as error:
        raise BadInput(f"cannot replay {path}, because of its profile: {error}") from None
    if not (camera or link) or any(moment.scan and len(moment.scan) != SENSORS + 1 for moment in clip.moments):
        raise BadInput(f"{path} is a damaged clip")
    start, end = clip.moments[0].t, clip.moments[-1].t
    return Film(Eyes(camera, watcher, link, decoder, clip.checkers), start, end - start, clip)
