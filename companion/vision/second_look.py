"""Read a doubted part of the board again, from the next few frames and turned several ways."""

from collections.abc import Callable

import cv2
import numpy as np

from companion.sighting import Doubt
from companion.vision.difference import CELL, enlarged, patches
from companion.vision.nets import Array, Map, as_chances, as_maps, flipped_maps
from companion.vision.peaks import distances, peaks
from companion.vision.still import STEP, StillPicture
from companion.vision.tuning import SECOND_LOOK_TAKES

FLIPS = (-1, 1, 0)  # as OpenCV numbers them: upside down, left for right, and top for bottom
CONTEXT = 2  # cells round the doubted ones that the net is shown
FAINTEST, PLAIN = 0.04, 0.6  # heights of a peak, between which a checker is in doubt
FLAT = -1.0  # the log odds of a pile, under which there is none
SAME_SPOT = 1.0  # cells of the maps


class SecondLook:
    """One doubt, from the time at which it was raised until its answer is due."""

    def __init__(self, doubt: Doubt, t: float) -> None:
        self.doubt, self._began = doubt, t
        self.glances, self._confirmed = 0, False
        self._seen: list[tuple[Array, Array]] = []  # for each glance, the cells that it saw and its maps

    def wants_glance(self, t: float) -> bool:
        """The glances are spread over the time that the look takes, however fast the frames come."""
        more = self.glances < len(FLIPS) and not self._confirmed
        return more and t - self._began >= SECOND_LOOK_TAKES * self.glances / (len(FLIPS) - 1)

    def due(self, t: float) -> bool:
        return self._confirmed or t - self._began >= SECOND_LOOK_TAKES

    @property
    def may_end_early(self) -> bool:
        return self.doubt.sure and self.glances == 1

    def agrees_with(self, maps: Array) -> bool:
        """Whether the glances plainly show the very checkers that these maps plainly show."""
        for cells, seen in self._seen:
            before, now = (_plain_checkers(each, enlarged(cells, STEP)) for each in (maps, seen))
            if before is None or now is None or len(before) != len(now):
                return False
            if (distances(before, now).min(axis=1, initial=np.inf) > SAME_SPOT).any():
                return False
        return bool(self._seen)

    def confirm(self) -> None:
        """What was doubted has been seen just so again, and more glances would add nothing."""
        self._confirmed, self._seen = True, []

    @property
    def has_maps(self) -> bool:
        return bool(self._seen)

    def glance(self, picture: Callable[[], Array], cells: Array, still: StillPicture) -> None:
        """Reads these cells of a new squared picture, which is not made if there are none."""
        self.glances += 1
        if not cells.any():
            return
        maps = still.maps.copy()
        for x, y, width, height in _boxes(cells):
            left, top = max(x - CONTEXT, 0), max(y - CONTEXT, 0)
            part = picture()[top * CELL : (y + height + CONTEXT) * CELL, left * CELL : (x + width + CONTEXT) * CELL]
            seen = flipped_maps(part, FLIPS[self.glances - 1], still.white)
            inner = seen[:, (y - top) * STEP :, (x - left) * STEP :][:, : height * STEP, : width * STEP]
            maps[:, y * STEP : (y + height) * STEP, x * STEP : (x + width) * STEP] = inner
        self._seen.append((cells, maps))

    def forget(self, cells: Array | None = None) -> None:
        """These cells have changed since they were glanced at. None stands for all of them."""
        self._seen = [] if cells is None else [(seen & ~cells, maps) for seen, maps in self._seen]

    def combined(self, maps: Array) -> Array:
        """The mean of these maps and the glances. They share their errors, so they are never multiplied."""
        if not self._seen:
            return maps
        saw = np.array([enlarged(cells, STEP) for cells, _ in self._seen])
        y, x = np.nonzero(saw.any(axis=0))
        total, mean = as_chances(maps[:, y, x]), maps.copy()
        for (_, seen), counts in zip(self._seen, saw[:, y, x], strict=True):
            total += as_chances(seen[:, y, x]) * counts
        mean[:, y, x] = as_maps(total / (1 + saw[:, y, x].sum(axis=0)))
        return mean


def _plain_checkers(maps: Array, within: Array) -> Array | None:
    """The cells of the checkers in this part of the maps. None if any of them is faint, or may be a pile."""
    found = peaks(maps, [Map.CHECKER], FAINTEST, 2.2)
    x, y = np.rint(found.cells).astype(int).clip(0, np.array(within.shape[::-1]) - 1).T
    plain = (found.presence > PLAIN) & (found.facts[:, Map.TWO_HIGH] < FLAT)
    return found.cells[within[y, x]] if plain[within[y, x]].all() else None


def _boxes(cells: Array) -> list[list[int]]:
    """A box round each patch of these cells, or one round them all if that is less for the net to read."""
    choices = patches(cells)[0][:, :4].tolist(), [list(cv2.boundingRect(cells.view(np.uint8)))]
    return min(choices, key=lambda boxes: sum((box[2] + 2 * CONTEXT) * (box[3] + 2 * CONTEXT) for box in boxes))
