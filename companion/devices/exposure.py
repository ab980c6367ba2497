"""When to lock a camera's exposure, white balance and focus, and when to let them settle again."""

from collections import deque
from typing import Protocol

import numpy as np

from companion.devices.camera import Picture


class Lockable(Protocol):
    def lock(self) -> None: ...

    def unlock(self) -> None: ...


class Exposure:
    """Locks a camera once it has settled, so that a hand does not change the picture, and again in new light."""

    SETTLE, LONGEST_SETTLE, CHECK, PATIENCE = 3, 20, 1, 5  # seconds
    COVERED = 12  # darker than this, no exposure would help
    STEADY = 1.15  # how much the sharpness may vary in a second while the lens is at rest
    TRIES = 3

    def __init__(self, camera: Lockable, fps: float) -> None:
        self._camera, self._fps = camera, fps
        self._level: float | None = None  # the brightness at which it was locked
        self._sharpness: deque[float] = deque(maxlen=round(fps))
        self._frames = self._astray = self._failures = 0

    def see(self, picture: Picture) -> None:
        level = max(float(np.median(picture[::32, ::32])), 1.0)
        self._frames += 1
        if self._level is None:
            if self._failures < self.TRIES and self._has_settled(picture):
                self._camera.lock()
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
        self._camera.unlock()
        self._level, self._frames, self._astray = None, 0, 0

    def _has_settled(self, picture: Picture) -> bool:
        """A lens that is locked while it seeks its focus stays blurred, and a webcam does not say when it seeks."""
        steps = np.diff(picture[::32, :, 1].astype(np.float32))
        self._sharpness.append(float(np.mean(steps**2)))
        steady = max(self._sharpness) <= self.STEADY * min(self._sharpness)
        return self._frames >= (self.SETTLE if steady else self.LONGEST_SETTLE) * self._fps
