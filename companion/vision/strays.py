"""Dice that have rolled right off the board, onto the part of the table that is not otherwise watched."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.candidates import Candidate, examine
from companion.vision.difference import CELL, changed, closed, likeness, patches, relit
from companion.vision.nets import PITCH, Array, brightest
from companion.vision.squared import Squaring
from companion.vision.tuning import COARSE_CHANGE, SAME_THROW

TABLE = (8.0, 4.0)  # pitches beyond the surface that are searched
MOST_TRIED = 6


@dataclass(frozen=True, eq=False)
class Stray:
    candidate: Candidate
    patch: Array  # of the frame

    def lies_in(self, frame: Array) -> bool:
        now = cv2.getRectSubPix(frame, self.patch.shape[:2], self.candidate.pixel.tolist())
        return likeness(self.patch, now) > SAME_THROW


def find_strays(frame: Array, before: Array, watched: Squaring, die_edge: float) -> list[Stray]:
    """The dice outside the watched picture that are in this frame, and were not in the one from before the throw."""
    geometry = watched.geometry
    table = Squaring(geometry, PITCH / 2, TABLE)
    now = table(frame)
    new = changed(now, relit(table(before), now, CELL // 2), COARSE_CHANGE * brightest(now))
    boxes, centres = patches(closed(new))
    spots, sides = table.spots(centres), boxes[:, 2:4] / table.pitch / die_edge
    outside = (np.abs(watched.pixels(spots) - np.array(watched.size) / 2) > np.array(watched.size) / 2 - 6).any(axis=1)
    strays = []
    for spot in spots[outside & (sides.min(axis=1) > 0.7) & (sides.max(axis=1) < 4)][:MOST_TRIED]:
        # The change includes the die's shadow, so its middle is not the die's.
        steps = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * die_edge * 0.4
        tries = (examine(frame, geometry, spot + step, die_edge, 0.7, die_edge) for step in steps)
        best = max(tries, key=lambda each: each.look.kinds[:6].max())
        if best.is_die and best.plain:
            side = max(round(die_edge * geometry.pitch * 1.1), 6)
            strays.append(Stray(best, cv2.getRectSubPix(frame, (side, side), best.pixel.tolist())))
    return strays
