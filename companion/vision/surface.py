"""A picture of this board with nothing on it, built up as each part is seen empty."""

from functools import cache

import cv2
import numpy as np

from companion.vision.difference import closed, difference, grey, grown, patches, same_detail
from companion.vision.nets import PITCH, Array
from companion.vision.squared import Squaring
from companion.vision.tuning import FINE_CHANGE, PARTLY_LIKE_SURFACE, UNLIKE_SURFACE

LIGHT_REACH = (45, 45)  # pixels over which the light is taken to be even: three pitches


def discs(squaring: Squaring, spots: Array, radii: Array | float) -> Array:
    """The pixels of a half-size squared picture that lie within these radii of these spots."""
    mask = np.zeros((squaring.size[1] // 2, squaring.size[0] // 2), np.uint8)
    centres, reaches = np.rint(squaring.pixels(spots) / 2).astype(int), np.broadcast_to(radii, len(spots)) * PITCH / 2
    for centre, reach in zip(centres.tolist(), reaches.tolist(), strict=True):
        cv2.circle(mask, centre, round(reach), 1, cv2.FILLED)
    return mask.view(bool)


@cache
def _disc(reach: int, hole: int) -> Array:
    out = np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1])
    return np.argwhere((out <= reach + 0.3) & (out >= hole)) - reach


def _disc_pixels(squaring: Squaring, spots: Array, radius: float, hole: float = 0) -> Array:
    """The pixels of the disc round each spot, by their numbers in a half-size squared picture."""
    disc = _disc(round(radius * PITCH / 2), round(hole * PITCH / 2))
    centres = np.rint(squaring.pixels(spots) / 2).astype(int)
    x, y = (
        np.minimum(np.maximum(centres[:, axis, None] + disc[:, axis], 0), side // 2 - 1)
        for axis, side in enumerate(squaring.size)
    )
    return np.asarray(y * (squaring.size[0] // 2) + x)


def share_of_rim(squaring: Squaring, checkers: Array, flags: Array) -> Array:
    """For a checker at each spot, the share of its rim that is flagged in a half-size squared picture."""
    return np.asarray(flags.take(_disc_pixels(squaring, checkers, 0.48, 0.35)).mean(axis=1))


class EmptySurface:
    """At half the size of the squared board. Whatever is surely seen empty replaces what was there: mistakes heal."""

    def __init__(self, squaring: Squaring) -> None:
        self._squaring = squaring
        width, height = squaring.size
        self._picture = np.zeros((height // 2, width // 2, 3), np.float32)
        self._known, self._bare = np.zeros((2, height // 2, width // 2), bool)
        self.unlike = np.zeros_like(self._known)  # the pixels that are known, and now look different

    def compare(self, picture: Array, changed: Array, white: float) -> None:
        """Bring it into this picture's light, judged where the surface was bare and nothing has changed."""
        bare = (self._bare & ~changed).astype(np.float32)
        now, then = (cv2.blur(grey(each) * bare, LIGHT_REACH) for each in (picture, self._picture))
        overall = (now.sum() + 1) / (then.sum() + 1)
        self._picture *= cv2.cvtColor((now + 2 * overall) / (then + 2), cv2.COLOR_GRAY2BGR)
        empty = cv2.convertScaleAbs(self._picture)
        self.unlike = self._known & (difference(picture, empty) > FINE_CHANGE * white) & ~same_detail(picture, empty)

    @property
    def like(self) -> Array:
        return np.asarray(self._known & ~self.unlike)

    def unexplained(self, checkers: Array) -> Array:
        """The spots at which something as large as a checker lies on the surface, other than the checkers at these."""
        others = closed(self.unlike) & ~discs(self._squaring, checkers, 0.55)
        depth = cv2.distanceTransform(others.view(np.uint8), cv2.DIST_L2, 3)
        if not (deep := depth > 0.26 * PITCH / 2).any():
            return np.empty((0, 2))
        summits = deep & (depth >= cv2.dilate(depth, np.ones((11, 11), np.uint8)))
        return self._squaring.spots(patches(grown(summits, 2))[1] * 2 + 0.5)

    def share_unlike(self, spots: Array, radius: float, taken: Array | None = None) -> Array:
        """For each spot, the share of the disc there that is unlike the surface; NaN if too little of that is known.

        The `taken` pixels are known to differ for another cause, and do not count.
        """
        pixels = _disc_pixels(self._squaring, spots, radius)
        known = (self._known if taken is None else self._known & ~taken).take(pixels)
        unlike, count = (self.unlike.take(pixels) & known).sum(axis=1), known.sum(axis=1)
        return np.where(count / pixels.shape[1] > (0.55 if taken is None else 0.35), unlike / (count + 1e-6), np.nan)

    def checker_odds(self, spots: Array, sure: Array) -> Array:
        """What the surface adds to the log odds of a checker at each spot. The `sure` ones vouch for no neighbour."""
        whole, beside = (
            np.interp(self.share_unlike(spots, 0.45, taken), *UNLIKE_SURFACE)
            for taken in (None, discs(self._squaring, spots[sure], 0.56))
        )
        whole = np.nan_to_num(whole)
        return np.where(sure, whole, np.fmin(whole, np.maximum(beside, PARTLY_LIKE_SURFACE)))

    def learn(self, picture: Array, bare: Array) -> None:
        cv2.copyTo(picture.astype(np.float32), bare.view(np.uint8), self._picture)
        self._bare, self._known = bare, self._known | bare
