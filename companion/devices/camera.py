"""What a camera is, and a fake one. `cameras.open_camera` opens the real ones."""

from collections.abc import Iterable
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from companion.devices.device import Device

Picture = NDArray[np.uint8]
Box = tuple[int, int, int, int]  # left, top, width and height, in pixels


class Frame:
    """A BGR picture. `t` is `time.monotonic()` for a live camera, and seconds into the film for a file."""

    def __init__(self, picture: Picture, t: float) -> None:
        self._picture, self.t = picture, t

    @property
    def picture(self) -> Picture:
        return self._picture

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        return self.picture.shape[1], self.picture.shape[0]

    def shrunk(self, box: Box, by: int) -> Picture:
        """A part of the picture, quickly made so many times smaller. Four pixels have a say in each new one."""
        import cv2  # a table with no camera never loads OpenCV

        left, top, width, height = box
        return cast(
            Picture, cv2.resize(self.picture[top : top + height, left : left + width], (width // by, height // by))
        )


class Camera(Device, Protocol):
    name: str
    live: bool
    finished: bool

    def read(self, timeout: float = 0.1) -> Frame | None:
        """The newest frame not yet read (of a file, the next one), or None if there is none within the timeout."""


class FakeCamera(Camera):
    """Shows the given frames and ends. A None among them is a moment with the camera lost."""

    def __init__(self, frames: Iterable[Frame | None]) -> None:
        self.name, self.live, self.finished = "simulated", False, False
        self._frames = iter(frames)
        self._lost = False

    @property
    def problem(self) -> str | None:
        return "The simulated camera is unplugged." if self._lost else None

    def read(self, timeout: float = 0.1) -> Frame | None:
        for frame in self._frames:
            self._lost = frame is None
            return frame
        self.finished = True
        return None
