"""A live camera: always the newest frame, a steady exposure, and back by itself after a stall or a pulled plug."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Protocol

import numpy as np

from companion.devices.camera import Camera, Frame, Picture
from companion.devices.device import Newest
from companion.devices.rig import CameraSettings
from companion.errors import BadInput

STALL_SECONDS = 4.0
RETRY_SECONDS = 1.0


class CameraLost(Exception):
    """Its message is the cause, in a few words."""


class Feed(Protocol):
    """One opening of a camera, on automatic exposure and focus until `lock`. Any step may raise CameraLost."""

    def grab(self) -> Picture: ...

    def lock(self) -> None: ...

    def unlock(self) -> None: ...

    def close(self) -> None: ...


class Exposure:
    """Locks a feed once it has settled, so that a hand does not change the picture, and again in new light."""

    SETTLE, CHECK, PATIENCE = 3, 1, 5  # seconds
    COVERED = 12  # darker than this, no exposure would help
    TRIES = 3

    def __init__(self, feed: Feed, fps: float) -> None:
        self._feed, self._fps = feed, fps
        self._level: float | None = None  # the brightness at which it was locked
        self._frames = self._astray = self._failures = 0

    def see(self, picture: Picture) -> None:
        level = max(float(np.median(picture[::32, ::32])), 1.0)
        self._frames += 1
        if self._level is None:
            if self._frames >= self.SETTLE * self._fps and self._failures < self.TRIES:
                self._feed.lock()
                self._level, self._frames = level, 0
            return
        change = max(level / self._level, self._level / level)
        self._astray = self._astray + 1 if (change > 1.6 or level > 250 > self._level) and level > self.COVERED else 0
        if self._frames == round(self.CHECK * self._fps):
            # Many webcams jump to some old manual value instead of holding the automatic one.
            self._failures = self._failures + 1 if change > 1.25 else 0
            if self._failures:
                self.start_again()
        elif self._astray >= self.PATIENCE * self._fps:
            self.start_again()

    def start_again(self) -> None:
        self._feed.unlock()
        self._level, self._frames, self._astray = None, 0, 0


class LiveCamera(Camera):
    def __init__(self, name: str, connect: Callable[[], Feed], settings: CameraSettings) -> None:
        self.name, self.live, self.finished = name, True, False
        self._connect, self._settings = connect, settings
        self._newest: Newest[Frame] = Newest()
        self._closed = threading.Event()
        self._lost: str | None = None
        feed = None
        try:
            feed = connect()
            self._publish(feed.grab())
        except BaseException as error:
            if feed:
                feed.close()
            if isinstance(error, CameraLost):
                raise BadInput(f"cannot open {name}: {error}") from None
            raise
        self._thread = threading.Thread(target=self._run, args=(feed,), name="camera", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str | None:
        cause = self._lost or ("it sends no pictures" if time.monotonic() - self._heard > STALL_SECONDS else None)
        return f"Lost {self.name}: {cause}. Trying again." if cause else None

    def read(self, timeout: float = 0.1) -> Frame | None:
        return self._newest.take(timeout)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(STALL_SECONDS + 2)

    def _publish(self, picture: Picture) -> None:
        self._heard, self._lost = time.monotonic(), None
        self._newest.put(Frame(picture, self._heard))

    def _run(self, feed: Feed | None) -> None:
        while feed or not self._closed.wait(RETRY_SECONDS):
            try:
                with closing(feed or self._connect()) as opened:
                    self._follow(opened)
            except Exception as error:  # whatever a driver throws, the match goes on
                self._lost = str(error).strip().split("\n")[0].rstrip(".") or type(error).__name__
            feed = None

    def _follow(self, feed: Feed) -> None:
        exposure = Exposure(feed, self._settings.fps)
        while not self._closed.is_set():
            picture = feed.grab()
            self._publish(picture)
            if self._settings.lock:
                exposure.see(picture)
