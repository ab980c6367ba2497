"""The board as it would look from straight above, at the scale that the nets know."""

from copy import copy

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.devices.camera import Box, Frame
from companion.vision.nets import PITCH, STRIDE, Array

MARGIN = (2.3, 0.9)  # pitches shown beyond the surface: enough for the trays and the frame
MOST_WIDENED = 2_000_000  # bytes of a picture that are worth copying to gain speed


class Squaring:
    """Resamples frames to `pitch` pixels a pitch. To save memory, it maps only every `coarse`th pixel."""

    def __init__(
        self, geometry: Geometry, pitch: float = PITCH, margin: tuple[float, float] = MARGIN, coarse: int = 1
    ) -> None:
        self.geometry, self.pitch = geometry, pitch
        width, height = np.rint((geometry.extent + 2 * np.array(margin)) * PITCH / 16).astype(int) * 16
        self.size = (round(width * pitch / PITCH), round(height * pitch / PITCH))
        self._first = geometry.extent / 2 - (np.array(self.size) - 1) / 2 / pitch
        mapped = ((np.arange(side // coarse) + 0.5) * (side / (side // coarse)) - 0.5 for side in self.size)
        across, down = (first + pixels / pitch for first, pixels in zip(self._first, mapped, strict=True))
        strips = np.array_split(down[:, None], len(down) // 32 + 1)  # all at once would take tens of megabytes
        source = np.hstack([np.array(geometry.projected(across, strip), np.float32) for strip in strips])
        # Shrink first, by halves, or the resampling would alias.
        self._halvings = max(int(np.log2(geometry.pitch / pitch / 0.8)), 0)
        step, limit = 2**self._halvings, np.array(geometry.size)
        self._low = np.clip(source.min(axis=(1, 2)) - step, 0, limit - step).astype(int)
        reach = np.minimum(source.max(axis=(1, 2)) + 2 * step, limit) - self._low
        self._reach = np.maximum(reach // step, 1).astype(int) * step
        self._x, self._y = ((source[axis] + (0.5 - int(self._low[axis]))) / step - 0.5 for axis in (0, 1))
        self._shifted: tuple[list[float], Squaring] | None = None

    def shifted(self, shift: Array) -> "Squaring":
        """For frames in which the board lies this many pixels further across and down."""
        if self._shifted is None or shift.tolist() != self._shifted[0]:
            moved = copy(self)
            moved.geometry, moved._shifted = self.geometry.moved(shift), None
            moved._low = np.clip(self._low + np.rint(shift).astype(int), 0, self.geometry.size - self._reach)
            across, down = ((shift + self._low - moved._low) / 2**self._halvings).tolist()
            moved._x, moved._y = self._x + across, self._y + down
            self._shifted = (shift.tolist(), moved)
        return self._shifted[1]

    @property
    def box(self) -> Box:
        """The part of a frame that it reads."""
        (left, top), (width, height) = self._low.tolist(), self._reach.tolist()
        return left, top, width, height

    def __call__(self, picture: Array) -> Array:
        left, top, width, height = self.box
        return self._resampled(picture[top : top + height, left : left + width], self._halvings, 1)

    def quickly(self, frame: Frame) -> Array:
        """Rougher, since it passes over most of the frame's pixels."""
        first = min(self._halvings, 2)
        return self._resampled(frame.shrunk(self.box, 2**first), self._halvings - first, 2)

    def _resampled(self, part: Array, halvings: int, at_once: int) -> Array:
        while leap := min(halvings, at_once):
            part, halvings = cv2.resize(part, None, fx=0.5**leap, fy=0.5**leap), halvings - leap
        x, y = (each if each.shape[::-1] == self.size else cv2.resize(each, self.size) for each in (self._x, self._y))
        if part.size > MOST_WIDENED:
            return cv2.remap(part, x, y, cv2.INTER_LINEAR)
        # OpenCV resamples four channels twice as fast as three.
        squared = cv2.remap(cv2.cvtColor(part, cv2.COLOR_BGR2BGRA), x, y, cv2.INTER_LINEAR)
        return cv2.cvtColor(squared, cv2.COLOR_BGRA2BGR)

    def spots(self, pixels: Array) -> Array:
        return np.asarray(self._first + pixels / self.pitch)

    def pixels(self, spots: Array) -> Array:
        return np.asarray((spots - self._first) * self.pitch)

    def cell_spots(self, cells: Array) -> Array:
        return self.spots((cells + 0.5) * STRIDE - 0.5)
