"""Spots where something as large as a die or a cube has come or gone. The net may take either for part of the cloth."""

import cv2
import numpy as np

from companion.vision.blocks import HINTED, LARGEST_EDGE, OFFERED, Proposal
from companion.vision.motion import difference
from companion.vision.nets import PITCH, STRIDE, Array, Map, brightest
from companion.vision.squared import Squaring


def changes(
    squaring: Squaring, picture: Array, earlier: Array, maps: Array, die_edge: float | None, least: float = 0.2
) -> list[Proposal]:
    halves = [cv2.resize(part, None, fx=0.5, fy=0.5) for part in (picture, earlier)]
    changed = (difference(*halves) > 0.1 * brightest(halves[0])).astype(np.uint8)
    _, _, boxes, centres = cv2.connectedComponentsWithStats(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3))))
    geometry, hints = squaring.geometry, []
    for centre, sides in zip(centres * 2 + 0.5, boxes[:, 2:4] * 2 / PITCH, strict=True):
        if sides.min() < least or sides.max() > 1.6:
            continue
        spot, there = squaring.spots(centre), maps[:, int(centre[1] / STRIDE), int(centre[0] / STRIDE)]
        if there[Map.COVER] >= -2:
            continue
        # Anywhere else, a change of a cube's size is a checker.
        between_rows = (abs(spot - geometry.extent / 2) < (geometry.width / 2, 1.2)).all()
        if sides.max() < max(0.85, 2.1 * (die_edge or 0)):
            hints.append((spot, die_edge or 0.4, HINTED))
        elif between_rows and sides.min() > LARGEST_EDGE and there[Map.CHECKER] < -1:
            hints.append((spot, min(0.85 * float(sides.min()), 0.9), OFFERED))
    return hints
