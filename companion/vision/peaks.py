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


def peaks(maps: Array, kinds: list[Map], least: float, apart: float = 2.0) -> Peaks:
    """The peaks of these maps together, strongest first, none within `apart` cells of a stronger one."""
    heat = np.pad(chance(maps[kinds]).sum(axis=0), 1)
    y, x = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > least))
    near = heat[y[:, None] + _AROUND[:, 1], x[:, None] + _AROUND[:, 0]]
    presence = near.sum(axis=1) / _FULL_PEAK
    cells = np.column_stack([x, y]) - 1 + 1.8 * near @ _AROUND / near.sum(axis=1, keepdims=True)
    order = np.argsort(-presence)[:200]
    crowded = np.linalg.norm(cells[order, None] - cells[order], axis=2) < apart
    order = order[~np.tril(crowded, -1).any(axis=1)]
    return Peaks(cells[order], presence[order].clip(0, 1), maps[:, y[order] - 1, x[order] - 1].T)
