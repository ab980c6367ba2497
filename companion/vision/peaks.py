"""Things that the board net marks by a peak in one of its maps."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.nets import Array, Map, chance

_AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
_FULL_PEAK = 4.75  # what the nine cells round a certain thing add up to


@dataclass(frozen=True)
class Peaks:
    cells: Array  # (x, y), to a fraction of a cell
    presence: Array
    facts: Array  # every map's value there

    @property
    def sizes(self) -> Array:
        """In pitches."""
        return np.asarray(np.exp(self.facts[:, Map.SIZE].clip(-3, 1)))


def distances(spots: Array, others: Array) -> Array:
    """From each spot, by row, to each of the others."""
    return np.asarray(np.sqrt((spots[:, :1] - others[:, 0]) ** 2 + (spots[:, 1:] - others[:, 1]) ** 2))


def _summits(heat: Array, least: float) -> Array:
    """Rows of x, y and presence."""
    if not heat.size or heat.max() <= least:
        return np.empty((0, 3))
    heat = cv2.copyMakeBorder(heat, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    summits = (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > least)
    y, x = np.divmod(np.flatnonzero(summits), heat.shape[1])
    near = heat[y[:, None] + _AROUND[:, 1], x[:, None] + _AROUND[:, 0]]
    # The mean over nine cells understates how far a peak is from the middle one.
    cells = np.column_stack([x, y]) - 1 + 1.8 * near @ _AROUND / near.sum(axis=1, keepdims=True)
    return np.column_stack([cells, near.sum(axis=1) / _FULL_PEAK])


def peaks(maps: Array, kinds: list[Map], least: float, apart: float = 2.0, touching: bool = False) -> Peaks:
    """The peaks of these maps together, strongest first, none within `apart` cells of a stronger one.

    Small things that are `touching` may show as one peak with a shoulder, which is found by taking the peak away.
    """
    heat = chance(maps[kinds]).sum(axis=0)
    found = _summits(heat, least)
    if touching and len(found):
        down, across = (
            np.exp(-((np.arange(n) - found[:, 1 - axis, None]) ** 2) / 2) for axis, n in enumerate(heat.shape)
        )
        rest = heat - (down.T * found[:, 2]) @ across
        found = np.vstack([found, _summits(rest.clip(0).astype(np.float32), 2 * least)])
    found = found[np.argsort(-found[:, 2])[:200]]
    crowded = distances(found[:, :2], found[:, :2]) < apart
    found = found[~np.tril(crowded, -1).any(axis=1)]
    x, y = np.rint(found[:, :2]).astype(int).clip(0, np.array(heat.shape[::-1]) - 1).T
    return Peaks(found[:, :2], found[:, 2].clip(0, 1), maps[:, y, x].T)
