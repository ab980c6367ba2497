"""The cheap look that every frame gets: what is moving, and what has changed since it was last read."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.sighting import GRID
from companion.vision.nets import PITCH, Array
from companion.vision.squared import Squaring

CELL = 16  # pixels of the squared board
SHRINK = 4  # from the squared board to the thumbnail
AT_REST = 0.13  # seconds: two frames at the usual rates
PATIENCE = 0.6  # how long a part at rest waits for the rest of the board before it is read alone
_AROUND = np.ones((3, 3), np.uint8)


def _middle(values: Array) -> float:
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])


def difference(picture: Array, earlier: Array) -> Array:
    """For each pixel, how far it differs in its most different colour, once a change of exposure is taken out."""
    step = len(picture) // 16 + 1
    gain = _middle((picture[::step, ::step] + np.float32(2)) / (earlier[::step, ::step] + np.float32(2)))
    blue, green, red = cv2.split(cv2.absdiff(picture, cv2.convertScaleAbs(earlier, alpha=min(max(gain, 0.8), 1.25))))
    return cv2.max(cv2.max(blue, green), red)


def grown(cells: Array, by: int = 1) -> Array:
    return np.asarray(cv2.dilate(cells.astype(np.uint8), _AROUND, iterations=by) > 0)


def any_in_blocks(flags: Array, side: int) -> Array:
    rows, columns = flags.shape
    return np.asarray(
        cv2.resize(flags.astype(np.float32), (columns // side, rows // side), interpolation=cv2.INTER_AREA) > 0
    )


class Motion:
    """Keeps a flag for each cell of the squared board, trays and all."""

    def __init__(self, geometry: Geometry) -> None:
        self._squaring = Squaring(geometry, PITCH / SHRINK)
        width, height = self._squaring.size
        shape = (height * SHRINK // CELL, width * SHRINK // CELL)
        self._previous: Array | None = None
        self._as_read = np.zeros((height, width, 3), np.uint8)
        self._moved_at, self._read_at = np.full(shape, -np.inf), -np.inf
        self.moving = np.zeros(shape, bool)
        self.stale = np.ones(shape, bool)  # not as it was last read
        self._unread = np.ones(shape, bool)
        self.touched = np.zeros(shape, bool)  # moved over since: a die turned in place looks much the same
        centres = (np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5) * CELL / SHRINK - 0.5
        self._shares = self._squaring.spots(centres) / geometry.extent
        self.surface: Array = np.asarray(((self._shares > 0) & (self._shares < 1)).all(axis=2))

    def see(self, frame: Array, t: float) -> None:
        small = cv2.GaussianBlur(self._squaring(frame, quickly=True), (3, 3), 0.6)
        if self._previous is None:
            self._moved_at[:] = t
            self._previous = small
        step = difference(small, self._previous)
        # Dim pictures change by less, and noisy ones by more.
        least = max(6 + 0.06 * max(cv2.mean(small)), 4 * _middle(step[::5, ::5]))
        moved = any_in_blocks(step > least, CELL // SHRINK)
        self._moved_at[grown(moved)] = t
        self.touched |= moved
        self.moving = t - self._moved_at < AT_REST
        self.stale = self._unread | any_in_blocks(difference(small, self._as_read) > least, CELL // SHRINK)
        self._previous = small

    def due(self, t: float) -> Array | None:
        """The cells to read now, if it is time. Readings are costly, so a busy board is given a moment to settle."""
        ready = self.stale & ~self.moving
        if not (self.moving & self.surface).any():
            suspect = ready | (self.touched & self.surface)
            if (suspect & (self.surface | ~self.moving.any())).any():
                return np.asarray(suspect)
        waited = ready & (t - self._moved_at > PATIENCE)
        return ready if waited.any() and t - self._read_at > PATIENCE else None

    def mark_read(self, rows: slice, columns: slice, t: float) -> None:
        """These cells were read from the latest frame. Those that were moving must be read again."""
        assert self._previous is not None
        step = CELL // SHRINK
        window = (slice(rows.start * step, rows.stop * step), slice(columns.start * step, columns.stop * step))
        self._as_read[window] = self._previous[window]
        self._unread[rows, columns] = self.stale[rows, columns] = self.moving[rows, columns]
        self.touched[rows, columns] &= self.moving[rows, columns]
        self._read_at = t

    def obscured(self, cells: Array) -> Array:
        """Cells as a Sighting's coarser grid."""
        grid = np.zeros(GRID, bool)
        x, y = (self._shares[cells & self.surface] * GRID[::-1]).astype(int).T
        grid[y, x] = True
        return grid

    def cell(self, spot: Array) -> tuple[int, int]:
        x, y = ((self._squaring.pixels(spot) + 0.5) * SHRINK / CELL).astype(int).tolist()
        return min(max(y, 0), self.stale.shape[0] - 1), min(max(x, 0), self.stale.shape[1] - 1)
