"""Keep hold of a board in a stream of frames: find it, notice when it has moved, and settle a doubtful fit."""

from dataclasses import replace

import cv2
import numpy as np

from calibration import lattice
from calibration.geometry import Geometry
from companion.vision import finding
from companion.vision.difference import difference, grown
from companion.vision.finding import Fit
from companion.vision.nets import STRIDE, Array, brightest
from companion.vision.problems import TOO_DARK_TO_READ
from companion.vision.squared import Squaring
from companion.vision.tuning import KNOCKED, PLAINLY_FOUND, SEARCH_EVERY

SLOWEST_SEARCH = 30.0  # seconds between attempts to better a doubtful fit


class Locator:
    """With `just_here` a person has just said where the board is, so it is not looked for elsewhere until it moves."""

    def __init__(self, just_here: bool) -> None:
        self._just_here = just_here
        self.fit: Fit | None = None  # the latest, even if the board has since been lost
        self._searched: Array | None = None
        self._searched_at, self._wait = -np.inf, SEARCH_EVERY

    def search(self, frame: Array, t: float, rough: Geometry | None, by_hand: bool) -> Fit | None:
        """Where the board is. Corners that a person placed are taken on trust if no points show between them."""
        if not self._worth_trying(frame, t, SEARCH_EVERY):
            return None
        fit = self._best(frame, rough, by_hand)
        if fit is None and rough and by_hand and not self._was_found and brightest(frame) > TOO_DARK_TO_READ:
            fit = Fit(rough)
        self.fit, self._wait = fit or self.fit, SEARCH_EVERY
        return fit

    def better(self, frame: Array, t: float, by_hand: bool) -> Fit | None:
        """A sure fit in place of a doubtful one: a hand or a poor light may have been the cause."""
        if self.fit is None or not self.fit.doubtful or not self._worth_trying(frame, t, self._wait):
            return None
        fit, self._wait = self._best(frame, self.fit.geometry, by_hand), min(2 * self._wait, SLOWEST_SEARCH)
        if fit is None or fit.doubtful:
            return None
        self.fit = fit
        return fit

    def lose(self) -> None:
        self._searched = None

    @property
    def _was_found(self) -> bool:
        return self.fit is not None and self.fit.found

    def _worth_trying(self, frame: Array, t: float, wait: float) -> bool:
        """Searching is costly, so it is tried now and then, and never twice on the same picture."""
        if t - self._searched_at < wait:
            return False
        small = cv2.resize(frame[::4, ::4], (64, 36), interpolation=cv2.INTER_AREA)
        if self._searched is not None and difference(small, self._searched).max() < 12:
            return False
        self._searched, self._searched_at = small, t
        return True

    def _best(self, frame: Array, rough: Geometry | None, by_hand: bool) -> Fit | None:
        if self.fit and self.fit.found and self.fit.geometry.size == frame.shape[1::-1]:
            rough = self.fit.geometry
        fit = finding.refine(frame, rough) if rough else None
        if fit is None or fit.agreement < PLAINLY_FOUND or fit.doubtful:
            found = finding.find(frame) if not (self._just_here and by_hand) or self._was_found else None
            if found and not (by_hand and found.doubtful) and (fit is None or found.worth > fit.worth + 0.05):
                fit = replace(found, geometry=_facing(found.geometry, rough))
        return fit if fit and fit.found else None

    def holds(self, squaring: Squaring, maps: Array, fresh: Array) -> bool:
        """Whether the points in the `fresh` cells of the maps are still where the fit has them."""
        assert self.fit is not None
        geometry = squaring.geometry
        x, y = (squaring.pixels(geometry.landmarks.reshape(-1, 2)) // STRIDE).astype(int).T
        in_view = ~grown(~fresh)[y, x]
        if not self.fit.found or in_view.sum() < 16:
            return True
        strengths, steps = lattice.agreement(geometry, *finding.marks_of(squaring, maps))
        seen = in_view & (strengths > 0.3)
        return bool(
            strengths[in_view].mean() > self.fit.agreement / 2
            and seen.any()
            and np.median(np.hypot(*steps[seen].T)) < KNOCKED + 0.15 * (1 - self.fit.agreement)
        )


def _facing(geometry: Geometry, earlier: Geometry | None) -> Geometry:
    """With the same row as its top as before, so that every place keeps its number."""
    if earlier is None:
        return geometry
    along, before = (np.subtract(g.corners[1], g.corners[0]) for g in (geometry, earlier))
    return geometry if along @ before >= 0 else geometry.turned()
