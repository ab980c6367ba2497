"""The cheap look that every frame gets: what is moving, what has changed, and how far the camera has swayed."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.devices.camera import Frame
from companion.sighting import GRID, Edge
from companion.vision.difference import (
    CELL,
    cells_with,
    changed,
    copy_cells,
    difference,
    grey,
    grown,
    over,
    relit,
    share,
)
from companion.vision.nets import PITCH, Array, brightest
from companion.vision.squared import Squaring
from companion.vision.tuning import AT_REST, COARSE_CHANGE, PATIENCE, RECHECK, WHILE_MOVING

SHRINK = 4  # from the squared board to the thumbnail
SIDE = CELL // SHRINK
LEAST_SWAY = 0.04  # thumbnail pixels
SMALLEST_ARM = 12  # cells
PAUSED_ARM = 24  # cells; a larger change at the rim is waited out, and a smaller one may be where an arm has been
FRINGE = 4  # cells, which are too few to be a hand
BEYOND_EDGE = 0.03  # of the depth: further out than a checker at the foot of its point shows
JOLTED = 0.2  # the share of cells in motion from which the camera may be what moved
PLAIN_LEAP = 0.4  # the share of a picture that must agree on how far it was knocked
SLOW_CHANGES_EVERY = 0.3  # seconds between comparisons with the last reading while nothing moves


class Motion:
    """Keeps flags for each cell of the squared board, trays and all."""

    def __init__(self, geometry: Geometry) -> None:
        self._squaring = Squaring(geometry, PITCH / SHRINK)
        self._to_frame = geometry.stretch(geometry.extent / 2) * SHRINK / PITCH
        width, height = self._squaring.size
        shape = (height // SIDE, width // SIDE)
        self.shift = np.zeros(2)  # of the board in the frame since it was fitted, in pixels
        self._latest: Array | None = None
        self._uncovered, self._as_read = np.zeros((2, height, width, 3), np.uint8)
        self._expectation: tuple[Array, Array] | None = None  # a thumbnail, and the uncovered board in its light
        self._least = 0.0
        self._read_at = self._compared_at = -np.inf
        self.moved_at = np.zeros(shape)
        self.known = np.zeros(shape, bool)  # read at some time with nothing over it
        self.moving = np.zeros(shape, bool)
        self.covered = np.zeros(shape, bool)  # by a hand that has not moved since it was read
        self.stale = np.ones(shape, bool)  # neither as it last lay uncovered, nor covered
        self._plain = np.ones(shape, bool)  # different by more than a shadow would make it
        self._touched = np.zeros(shape, bool)  # moved over since: too small a change may have been missed
        self._rim = np.pad(np.zeros(np.subtract(shape, 2), bool), 1, constant_values=True)
        centres = (np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5) * SIDE - 0.5
        shares = self._squaring.spots(centres) / geometry.extent
        self.surface: Array = np.asarray(((shares > 0) & (shares < 1)).all(axis=2))
        across, down = shares.transpose(2, 0, 1)
        self._beyond: dict[Edge, Array] = {"top": down < -BEYOND_EDGE, "bottom": down > 1 + BEYOND_EDGE}
        self._in_grid = (down * GRID[0]).astype(int) * GRID[1] + (across * GRID[1]).astype(int)

    @property
    def unseen(self) -> Array:
        return np.asarray(self.moving | self.stale | self.covered)

    def see(self, frame: Frame) -> None:
        small, t = self._thumbnail(frame, self.shift), frame.t
        if self._latest is None:
            self._latest, self._least, self.moved_at[:] = small, COARSE_CHANGE * brightest(small), t
        stirred = cv2.norm(small, self._latest, cv2.NORM_INF) > self._least
        overdue = t - self._compared_at > SLOW_CHANGES_EVERY
        moved = self._changed(small, relit(self._latest, small, SIDE)) if stirred else np.zeros_like(self.moving)
        if (jolted := share(moved) > JOLTED) or overdue:
            shift, small = self.shift, self._steadied(frame, small, jolted)
            self._compared_at = t
            if shift is not self.shift:
                moved = self._changed(small, relit(self._latest, small, SIDE))
        self.moved_at[grown(moved)] = t
        self._touched |= moved
        was_moving, self.moving, self._latest = self.moving, t - self.moved_at < AT_REST, small
        if overdue or (was_moving & ~self.moving).any():
            self._compare(small)

    def steady(self, frame: Frame) -> None:
        """Before a reading: its finer comparison shows a sway too slight to stir the thumbnail."""
        if self._latest is not None and self._compared_at < frame.t:
            self._latest, self._compared_at = self._steadied(frame, self._latest), frame.t
            self._compare(self._latest)

    def _thumbnail(self, frame: Frame, shift: Array) -> Array:
        return cv2.GaussianBlur(self._squaring.shifted(shift).quickly(frame), (3, 3), 0.7)

    def _expected(self, small: Array) -> Array:
        """The board as it last lay uncovered, in the light of this thumbnail."""
        if self._expectation is None or self._expectation[0] is not small:
            self._expectation = small, relit(self._uncovered, small, SIDE)
        return self._expectation[1]

    def _changed(self, small: Array, other: Array) -> Array:
        return cells_with(changed(small, other, self._least), SIDE)

    def _steadied(self, frame: Frame, small: Array, jolted: bool = False) -> Array:
        """The thumbnail with any sway taken out."""
        if not self.known.any():
            return small
        if jolted and np.abs(leap := _leap(small, self._uncovered)).max() > 1:
            shift = self.shift + self._to_frame @ leap
            small, self.shift = self._thumbnail(frame, shift), shift
        expected = self._expected(small)
        for _ in range(3):
            step = _sway(small, expected, self._least)
            if np.abs(step).max() < LEAST_SWAY:
                break
            shift = self.shift + self._to_frame @ step
            steadied = self._thumbnail(frame, shift)
            if cv2.norm(steadied, expected, cv2.NORM_L1) >= cv2.norm(small, expected, cv2.NORM_L1):
                break
            small, self.shift = steadied, shift
        return small

    def _compare(self, small: Array) -> None:
        apart = difference(small, self._expected(small))
        differs, self._plain = (~self.known | cells_with(over(apart, self._least * n), SIDE) for n in (1, 2))
        if self.covered.any():
            lifted = self.covered & self._changed(small, relit(self._as_read, small, SIDE))
            left = self.covered & grown(differs) & ~lifted
            self.covered = self._without_fringe(left) if lifted.any() else left
        self.stale = differs & ~self.covered

    def _without_fringe(self, cells: Array) -> Array:
        """When a hand has gone, a few cells at its fringe may look as they did beside it. Those are not covered."""
        gone = np.count_nonzero(cells) <= FRINGE < np.count_nonzero(self.covered)
        return np.zeros_like(cells) if gone else cells

    def busy(self, t: float) -> Array:
        """The cells that are not worth reading yet: those in motion, and an arm that has only paused.

        A change that stands alone, such as a die, is read as soon as it is still.
        """
        if not self.known.any() or not (self.stale & ~self.moving).any():
            return self.moving
        patches: Array = cv2.connectedComponents((self.stale | self.moving).view(np.uint8), connectivity=4)[1]
        areas = np.bincount(patches.ravel())
        like_an_arm = np.zeros(len(areas), bool)
        like_an_arm[patches[self._rim]] = True
        like_an_arm &= areas > PAUSED_ARM
        like_an_arm[patches[self.moving]] = True
        return np.asarray(self.moving | (like_an_arm[patches] & self.stale & (t - self.moved_at < PATIENCE)))

    def due(self, t: float, hurried: bool = False) -> bool:
        """Whether to read now. When `hurried`, only a change on the surface is worth it."""
        waited, stirring = t - self._read_at, self.moving.any()
        if waited < (WHILE_MOVING if stirring else AT_REST):
            return False
        if not (self.stale | self._touched).any():
            return False
        still = ~self.busy(t)
        if (self.stale & still & self.surface & (self._plain if stirring else still)).any():
            return True
        passed = (self.stale | (self._touched & self.surface)) & still
        return bool(not hurried and passed.any() and waited > (RECHECK if stirring else WHILE_MOVING))

    def mark_read(self, busy: Array, covered: Array, t: float) -> None:
        """All but the busy cells were read from the latest frame, and some were found to be under something."""
        assert self._latest is not None
        self.covered, clear = self._without_fringe(covered & ~busy), ~busy & ~covered
        copy_cells(self._latest, self._uncovered, clear | ~self.known)
        self._expectation = None
        self._as_read, self._read_at, self._least = self._latest, t, COARSE_CHANGE * brightest(self._latest)
        self.known |= clear
        self.stale = (self.stale & busy) | (covered & ~busy & ~self.covered)
        self._touched &= busy

    def obscured(self, cells: Array) -> Array:
        """Cells as a Sighting's coarser grid."""
        grid = np.zeros(GRID, bool)
        grid.put(self._in_grid[cells & self.surface], True)
        return grid

    def arms(self) -> tuple[Edge, ...]:
        """The long edges that are crossed by something large which moves, or was not there before."""
        if self._latest is None or not (self.unseen & self.surface).any() or share(self.known) < 0.5:
            return ()
        differs = self._changed(self._latest, self._expected(self._latest))
        above = (differs & self.unseen) | (self.covered & ~self.moving)
        if share(above) > 0.6:  # a cut in the video, or a knock
            return ()
        patches: Array = cv2.connectedComponents(above.view(np.uint8))[1]
        large = np.bincount(patches.ravel()) > SMALLEST_ARM
        large &= np.bincount(patches[self.surface & above], minlength=len(large)) > 1
        return tuple(edge for edge, cells in self._beyond.items() if np.count_nonzero(large[patches[cells]]) > 1)

    def cell(self, spot: Array) -> tuple[int, int]:
        x, y = ((self._squaring.pixels(spot) + 0.5) / SIDE).astype(int).tolist()
        return min(max(y, 0), self.stale.shape[0] - 1), min(max(x, 0), self.stale.shape[1] - 1)


def _leap(picture: Array, expected: Array) -> Array:
    """How many pixels a knock has moved the whole picture, which may be too far for `_sway`. Zero if it is unclear."""
    then, now = (grey(each).astype(np.float32) for each in (expected, picture))
    step, strength = cv2.phaseCorrelate(then, now, cv2.createHanningWindow(then.shape[::-1], cv2.CV_32F))
    return np.asarray(np.array(step) * (strength > PLAIN_LEAP))


def _sway(picture: Array, expected: Array, least: float) -> Array:
    """How many pixels the picture lies from where it is expected: a Lucas-Kanade step that gives up on outliers."""
    then = grey(expected)
    across, down = (cv2.Sobel(then, cv2.CV_32F, *way, scale=1 / 8).ravel() for way in ((1, 0), (0, 1)))
    miss = cv2.subtract(then, grey(picture), dtype=cv2.CV_32F).ravel()
    weights = 1 / (1 + np.square(miss / np.float32(least)))
    # Six dot products are far quicker than the products of such long and narrow matrices.
    sums = np.array(
        [[row @ each for each in (across, down, miss)] for row in (across * weights, down * weights)], float
    )
    return np.asarray(cv2.solve(sums[:, :2] + 1e3 * np.eye(2), sums[:, 2:])[1].ravel())
