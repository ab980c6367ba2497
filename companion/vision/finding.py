"""Find the board in a picture, or make rough corners exact."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration import lattice
from calibration.geometry import Array, Geometry
from companion.errors import BadInput
from companion.vision.corners import checked
from companion.vision.nets import STRIDE, Map, chance, maps_of
from companion.vision.peaks import peaks
from companion.vision.squared import Squaring

FOUND = 0.3  # the least agreement for it to be a board
PLAINLY_FOUND = 0.6


@dataclass(frozen=True)
class Fit:
    geometry: Geometry
    agreement: float  # how well the points' tips and bases are seen where it puts them, 0 to 1


def landmarks(squaring: Squaring, maps: Array) -> list[Array]:
    """The tips and the bases that the net sees, each as rows of x, y and strength."""
    found = (peaks(maps, [kind], 0.08, 3.5) for kind in (Map.TIP, Map.BASE))
    return [np.column_stack([squaring.cell_spots(marks.cells), marks.presence]) for marks in found]


def refine(frame: Array, rough: Geometry) -> Fit:
    """Square up, fit, and look again: the straighter the picture, the better the net sees."""
    best, geometry = Fit(rough, 0), rough
    for attempt in range(4):
        squaring = Squaring(geometry, margin=(2.3, 1.8))
        marks = landmarks(squaring, maps_of("boards", squaring(frame)))
        strengths, steps = lattice.agreement(geometry, *marks)
        agreement = float(strengths @ np.exp(-(steps**2).sum(axis=1) / 0.3**2) / len(strengths))
        if agreement > best.agreement - 0.02:
            best = Fit(geometry, agreement)
        if attempt == 3 or sum(found[:, 2].sum() for found in marks) < 4:
            break
        previous, geometry = geometry, lattice.fit(geometry, *marks)
        if attempt and np.abs(np.subtract(geometry.corners, previous.corners)).max() < 0.08 * geometry.pitch:
            break
        try:
            checked(geometry.corners, geometry.size)
        except BadInput:
            break
    return best


def _outlines(frame: Array) -> Iterator[Array]:
    """Four-sided patches that look like a playing surface, clockwise, the likeliest first."""
    for longest in (320, 224, 512):
        scale = longest / max(frame.shape[:2])
        size = (max(round(frame.shape[1] * scale), 32), max(round(frame.shape[0] * scale), 32))
        surface = chance(maps_of("rooms", cv2.resize(frame, size, interpolation=cv2.INTER_AREA))[0])
        rough = cv2.resize(surface, None, fx=STRIDE, fy=STRIDE) > 0.5
        mask = cv2.morphologyEx(rough.astype(np.uint8), cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
        patches = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for patch in sorted(patches, key=cv2.contourArea, reverse=True)[:2]:
            hull = cv2.convexHull(patch)
            if cv2.contourArea(patch) > 40**2 and len(hull) >= 4:
                quad = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(4, 2)
                yield ((quad if cv2.contourArea(quad, oriented=True) > 0 else quad[::-1]) + 0.5) / scale - 0.5


def find(frame: Array) -> Fit | None:
    """The board, with the row nearer the top of the picture (or the left) as its top."""
    size, fits = (frame.shape[1], frame.shape[0]), list[Fit]()
    for outline in _outlines(frame):
        for quad in (outline, np.roll(outline, 1, axis=0)):  # the rows run along one pair of sides or the other
            try:
                fits.append(refine(frame, Geometry.through(checked(tuple(quad), size), size)))
            except BadInput:
                continue
            if fits[-1].agreement > PLAINLY_FOUND:
                return _upright(fits[-1])
    best = max(fits, key=lambda fit: fit.agreement, default=None)
    return _upright(best) if best and best.agreement > FOUND else None


def _upright(fit: Fit) -> Fit:
    first, second, third, fourth = np.array(fit.geometry.corners)
    across = third + fourth - first - second
    return fit if across[np.abs(across).argmax()] > 0 else Fit(fit.geometry.turned(), fit.agreement)
