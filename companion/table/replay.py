"""A recording, a video or a clip, made ready to be refereed like a live table."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from calibration.profile import Profile, ProfileError
from calibration.sensors import SensorError, SensorProfile
from calibration.sensors_board import SENSORS
from companion.devices.camera import FakeCamera
from companion.devices.sensor_link import FakeLink
from companion.errors import BadInput
from companion.record.journal.listing import tagged_date
from companion.record.settings import Settings
from companion.sensors.reader import SensorReader
from companion.sources.camera import CameraSource
from companion.sources.recording import FPS, RecordingSource, VideoSequence
from companion.sources.sensors import SensorSource
from companion.sources.source import Source
from companion.table.clip import Clip, is_clip, read_clip
from companion.table.table import Table
from companion.table.wiring import join, load_profile, open_watcher

if TYPE_CHECKING:
    from calibration.geometry import Corners

RUN_UP = 90.0  # seconds: enough turns for vision to learn the dice and the empty surface again


@dataclass(frozen=True)
class Replay:
    source: Source
    start: float
    seconds: float | None
    clip: Clip | None = None
    filmed: datetime | None = None
    fingerprint: str | None = None  # of a video, and of how it is looked at

    def dated(self, settings: Settings) -> "Replay":
        """With the date that the settings give the match, if they give one, in place of the video's own."""
        return replace(self, filmed=tagged_date(dict(settings.tags)) or self.filmed)

    def run_up_to(self, t: float) -> Iterator[None]:
        """Moves on to this time of a video, a frame at a time. Only vision is shown what comes just before it."""
        if isinstance(self.source, RecordingSource):
            self.source.videos.seek(max(t - RUN_UP, 0.0))
        while self.source.now < t and not self.source.finished:
            self.source.look(0.0)
            yield

    def play(self, table: Table) -> Iterator[float]:
        """Steps the table until it ends or is stopped, and gives the seconds so far. A clip's commands come again."""
        orders = deque(self.clip.orders if self.clip else ())
        while not table.stopped and table.step():
            now = self.source.now
            while orders and orders[0].t < now + 1 / FPS:
                table.submit(orders.popleft().command)
            yield now - self.start


def open_replay(
    paths: Sequence[Path], corners: "Corners | None" = None, profile: str | None = None, interval: float | None = None
) -> Replay:
    saved, path = load_profile(profile) if profile else None, paths[0]
    if not any(map(is_clip, paths)):
        videos = VideoSequence(paths, interval)
        source = RecordingSource(videos, open_watcher(saved, corners))
        return Replay(source, 0.0, videos.seconds, None, videos.recorded, f"{videos.fingerprint} {corners} {profile}")
    if len(paths) > 1 or interval:
        raise BadInput("a clip is replayed on its own, and at its own speed")
    clip, pictures = read_clip(path)
    camera = sensors = None
    try:
        if clip.over:
            saved = saved or (Profile.from_json(clip.profile) if clip.profile else None)
            camera = CameraSource(FakeCamera(clip.frames(pictures)), open_watcher(saved, corners, clip.over == "tray"))
        if clip.sensor_profile:
            sensors = SensorSource(
                FakeLink(clip.readings()), SensorReader(SensorProfile.from_json(clip.sensor_profile))
            )
    except (ProfileError, SensorError) as error:
        raise BadInput(f"cannot replay {path}, because of its profile: {error}") from None
    if not (camera or sensors) or any(moment.scan and len(moment.scan) != SENSORS + 1 for moment in clip.moments):
        raise BadInput(f"{path} is a damaged clip")
    start, end = clip.moments[0].t, clip.moments[-1].t
    return Replay(join(camera, sensors, clip.checkers), start, end - start, clip)
