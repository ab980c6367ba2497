"""Spots where something as large as a die or a cube has arrived. The net may take either for part of the cloth."""

import numpy as np

from companion.vision.candidates import HINTED, LARGEST_EDGE, OFFERED, Proposal
from companion.vision.difference import closed, patches
from companion.vision.nets import PITCH, STRIDE, Array, Map
from companion.vision.squared import Squaring


def changes(
    squaring: Squaring, pixels: Array, maps: Array, die_edge: float | None, least: float = 0.2
) -> list[Proposal]:
    """`pixels` are those that changed, at half size. `least` is the smallest side that counts, in pitches."""
    (boxes, centres), geometry, hints = patches(closed(pixels)), squaring.geometry, []
    sizes = boxes[:, 2:4] * 2 / PITCH
    largest_first = np.argsort(-boxes[:, 4])
    for n in largest_first[((sizes >= least) & (sizes <= 1.6)).all(axis=1)[largest_first]]:
        centre, sides = centres[n] * 2 + 0.5, sizes[n]
        spot, there = squaring.spots(centre), maps[:, int(centre[1] / STRIDE), int(centre[0] / STRIDE)]
        # Anywhere else, a change of a cube's size is a checker.
        across, down = abs(spot - geometry.extent / 2)
        between_rows = geometry.bar / 2 + 0.2 < across < geometry.width / 2 and down < 1.2
        if sides.max() < max(0.85, 2.1 * (die_edge or 0)):
            hints.append((spot, die_edge or 0.4, HINTED))
        elif between_rows and sides.min() > LARGEST_EDGE and there[Map.CHECKER] < -1:
            hints.append((spot, min(0.85 * float(sides.min()), 0.9), OFFERED))
    return hints
