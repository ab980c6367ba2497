"""A recording: one video file or several in a row, at its own speed or as a time-lapse."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from companion.devices.camera import Box, Camera, Frame
from companion.devices.video import VideoFile
from companion.language import sentences
from companion.record.events import VideoTime
from companion.sighting import Doubt, Sighting
from companion.sources.camera import CameraSource

if TYPE_CHECKING:
    from companion.vision.tray import TrayWatcher
    from companion.vision.watcher import Watcher

FPS = 10.0  # more frames than these show nothing new
STILL_FPS, STILL_SECONDS = 2.5, 0.35  # and a board that lies still needs only a glance, for a hand coming
GAP = 0.14  # seconds between frames that are borne if that saves decoding: four frames of a film at 30 a second
THINKING_SECONDS = 5.0  # of stillness, after which key frames are enough: the referee's waits are over by then
GOPRO = re.compile(r"(?:GOPR|G[HXP](?P<chapter>[0-9]{2}))(?P<recording>[0-9]{4})", re.IGNORECASE)


def in_playing_order(paths: Sequence[Path]) -> list[Path]:
    """The order given, except that the chapters of one GoPro recording are kept together and in their order.

    Sorted by name they would not be: GX010119 goes on in GX020119, and GX010120 is the next recording.
    """
    recordings: dict[object, list[tuple[int, Path]]] = {}
    for index, path in enumerate(paths):
        name = GOPRO.fullmatch(path.stem)
        key, chapter = ((path.parent, name["recording"]), int(name["chapter"] or 0)) if name else (index, 0)
        recordings.setdefault(key, []).append((chapter, path))
    return [path for chapters in recordings.values() for _, path in sorted(chapters)]


def _fingerprint(paths: Sequence[Path], interval: float | None) -> str:
    digest = hashlib.sha256(repr(interval).encode())
    for path in paths:
        with path.open("rb") as file:
            digest.update(f"{path.stat().st_size}:".encode() + file.read(1 << 20))
    return digest.hexdigest()[:16]


class VideoSequence(Camera):
    """Several files as one camera. Its frames are timed as the play was: `interval` seconds apart, if that is given.

    `fingerprint` tells this recording from any other, whatever its files are called.
    """

    def __init__(self, paths: Sequence[Path], interval: float | None = None) -> None:
        paths = in_playing_order(paths)
        self.name, self.live, self.finished = str(paths[0]), False, False
        self._waiting, self._interval = list(paths), interval
        self.seconds: float | None = 0.0
        self.paths = tuple(paths)
        self.lengths: list[tuple[float | None, float]] = []  # of each file as its header has it, and how much slowed
        for path in reversed(paths):  # a file that cannot be read is refused now, and not an hour into the work
            self._measure(path)
        self.fingerprint = _fingerprint(paths, interval)
        self.starts: list[tuple[float, str, float]] = []  # of each file: its time, its name, and how much it is slowed
        self._problems: list[str] = []
        self._end = self._from = 0.0
        self._video = self._open_next()

    @property
    def problem(self) -> str | None:
        return sentences(*self._problems) if self.finished and self._problems else None

    def read(self, timeout: float = 0.1) -> Frame | None:
        while not self.finished:
            start, _, slowed = self.starts[-1]
            if frame := self._video.read():
                frame.t = start + frame.t * slowed
                return frame
            self._end = start + self._video.end * slowed
            self._problems += filter(None, [self._video.problem])
            self._video.close()
            self.finished = not self._waiting
            self._video = self._video if self.finished else self._open_next()
        return None

    def seek(self, t: float) -> None:
        """The next frame is the one at this time of the recording. Call it before the first is read."""
        self._from = t
        self._video.seek((t - self.starts[-1][0]) / self.starts[-1][2])

    def pace(self, fps: float, still: Box | None = None) -> None:
        """Leave about this many frames each second, and only key frames for as long as the `still` box stays so."""
        slowed = self.starts[-1][2]
        self._video.pace(fps * slowed)
        self._video.gap, self._video.still = GAP / slowed, still if slowed <= 1 else None

    def close(self) -> None:
        self.finished = True
        self._video.close()

    def _measure(self, path: Path) -> None:
        with VideoFile(path) as video:
            self.recorded = video.recorded
            self.lengths.insert(0, (video.duration, self._slowed(video)))
            known = self.seconds is not None and video.duration
            self.seconds = (self.seconds or 0) + (video.duration or 0) * self._slowed(video) if known else None

    def _slowed(self, video: VideoFile) -> float:
        return self._interval * video.fps if self._interval else 1.0

    def _open_next(self) -> VideoFile:
        path = self._waiting.pop(0)
        video = VideoFile(path)
        self.starts.append((self._end, path.name, self._slowed(video)))
        video.seek((self._from - self._end) / self._slowed(video))
        return video


class RecordingSource(CameraSource):
    def __init__(self, videos: VideoSequence, watcher: "Watcher | TrayWatcher") -> None:
        super().__init__(videos, watcher)
        self.videos = videos
        self._changed = 0.0

    def look(self, wait: float) -> Sighting | None:
        look = self.seen.look
        if sighting := super().look(wait):
            self._changed = self._changed if sighting.look == look and sighting.clear else sighting.t
            rested = sighting.t - self._changed
            still = self.watcher.box if rested >= THINKING_SECONDS else None
            self.videos.pace(STILL_FPS if rested >= STILL_SECONDS else FPS, still)
            self.breaks = len(self.videos.starts) - 1
        return sighting

    def look_again(self, doubt: Doubt) -> None:
        super().look_again(doubt)
        self._changed = self.now
        self.videos.pace(FPS)

    def video_time(self, t: float) -> VideoTime:
        start, name, slowed = max(each for each in self.videos.starts if each[0] <= max(t, 0))
        return VideoTime(name, round((t - start) / slowed, 3))
