"""The board as it would look from straight above, at the scale that the nets know."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.vision.nets import PITCH, STRIDE, Array

MARGIN = (2.3, 0.9)  # pitches shown beyond the surface: enough for the trays and the frame


class Squaring:
    """Resamples frames to `pitch` pixels a pitch."""

    def __init__(self, geometry: Geometry, pitch: float = PITCH, margin: tuple[float, float] = MARGIN) -> None:
        self.geometry, self.pitch = geometry, pitch
        width, height = np.rint((geometry.extent + 2 * np.array(margin)) * PITCH / 16).astype(int) * 16
        self.size = (round(width * pitch / PITCH), round(height * pitch / PITCH))
        self._first = geometry.extent / 2 - (np.array(self.size) - 1) / 2 / pitch
        pixels = np.indices(self.size[::-1], np.int16)[::-1].transpose(1, 2, 0)
        strips = np.array_split(pixels, len(pixels) // 32 + 1)  # all at once would take tens of megabytes
        source = np.vstack([geometry.pixels(self.spots(strip)).astype(np.float32) for strip in strips])
        # Shrink first, by halves, or the resampling would alias.
        self._halvings = max(int(np.log2(geometry.pitch / pitch / 0.8)), 0)
        step, limit = 2**self._halvings, np.array(geometry.size)
        low = np.clip(source.min(axis=(0, 1)) - step, 0, limit - step).astype(int)
        reach = np.minimum(source.max(axis=(0, 1)) + 2 * step, limit) - low
        high = low + np.maximum(reach // step, 1).astype(int) * step
        self._window = (slice(low[1], high[1]), slice(low[0], high[0]))
        self._x, self._y = ((source[..., axis] + (0.5 - int(low[axis]))) / step - 0.5 for axis in (0, 1))

    def __call__(self, frame: Array, quickly: bool = False) -> Array:
        part, halvings = frame[self._window], self._halvings
        while halvings:
            leap = min(halvings, 2) if quickly else 1
            part, halvings = cv2.resize(part, None, fx=0.5**leap, fy=0.5**leap), halvings - leap
        return cv2.remap(part, self._x, self._y, cv2.INTER_LINEAR)

    def spots(self, pixels: Array) -> Array:
        return np.asarray(self._first + pixels / self.pitch)

    def pixels(self, spots: Array) -> Array:
        return np.asarray((spots - self._first) * self.pitch)

    def cell_spots(self, cells: Array) -> Array:
        return self.spots((cells + 0.5) * STRIDE - 0.5)
