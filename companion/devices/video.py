"""A recording, read frame by frame on its own clock."""

import math
import os
from pathlib import Path
from typing import cast

import cv2

from companion.devices.camera import Camera, Frame, Picture
from companion.errors import BadInput

TEXT_CODECS = (b"ansi", b"bint", b"xbin", b"idf\0")  # FFmpeg is glad to play a text file as a film
RETRIES = 10  # a damaged stretch fails a few grabs, the end fails them all


def hush_opencv() -> None:
    """OpenCV and FFmpeg print their own complaints, which would bury our one line."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class VideoFile(Camera):
    """With `fps`, surplus frames are skipped so that about that many are left each second."""

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self.name, self.live, self.finished = str(path), False, False
        self._capture = _open(path)
        stated = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps = stated if 0 < stated <= 1000 else 25.0
        self._stated_frames = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.duration = self._stated_frames / self.fps if self._stated_frames > 0 else None
        self._interval = 1 / fps if fps else 0.0
        self._grabbed, self._t, self._due = 0, -1 / self.fps, 0.0
        self._problem: str | None = None
        self._first = self._next()
        if self._first is None:
            self.close()
            raise BadInput(f"{path} has no frame that can be read: it is damaged or cut short")

    @property
    def problem(self) -> str | None:
        return self._problem

    def read(self, timeout: float = 0.1) -> Frame | None:
        first, self._first = self._first, None
        return first or self._next()

    def pace(self, fps: float) -> None:
        """From now on, leave about this many frames each second."""
        if self._interval != 1 / fps:
            self._interval, self._due = 1 / fps, self._t + 1 / fps

    def close(self) -> None:
        self.finished, self._first = True, None
        self._capture.release()

    def _next(self) -> Frame | None:
        while not self.finished and any(self._capture.grab() for _ in range(RETRIES)):
            self._grabbed += 1
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._t = stamp if math.isfinite(stamp) and stamp > self._t else self._t + 1 / self.fps
            if self._t < self._due - 0.5 / self.fps:
                continue
            self._due = max(self._due + self._interval, self._t + self._interval / 2)
            ok, picture = self._capture.retrieve()
            if ok:
                return Frame(cast(Picture, picture), self._t)
        if not self.finished and self.duration and self._grabbed < self._stated_frames and self._t < self.duration - 1:
            self._problem = f"{self.name} breaks off after {self._t:.0f} of its {self.duration:.0f} seconds."
        self.finished = True
        return None


def _open(path: Path) -> cv2.VideoCapture:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise BadInput(f"{path} is empty")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    hush_opencv()
    name = str(path.absolute())  # else FFmpeg takes "final:1.mp4" for an address
    if not name.isprintable():
        raise BadInput(f"cannot open {name!r}: give it a plainer name")
    capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
    codec = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
    if not capture.isOpened() or codec in TEXT_CODECS:
        raise BadInput(f"{path} is not a video, or is damaged or cut short")
    if cv2.haveImageReader(name):
        if not (capture.grab() and capture.grab()):
            raise BadInput(f"{path} is a picture, not a video")
        capture.open(name, cv2.CAP_FFMPEG)
    return capture
