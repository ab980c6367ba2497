"""What is wrong with a rig, in words that say what to do about it."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.vision.nets import Array, brightest
from companion.vision.squared import Squaring

SMALLEST_DIE = 18  # pixels along an edge
SMALL_EDGE = 0.36  # pitches: a tournament die, assumed until one has been seen
STEEPEST = 38  # degrees
DARK = 60
TOO_DARK = "The picture is too dark. Uncover the camera, or light the board better."


def not_found(frame: Array, tray: bool) -> str:
    if brightest(frame) < DARK:
        return TOO_DARK
    if tray:
        return "The corners of the dice tray are not set."
    return "No board can be made out. Aim the camera so that all of it is in view, or set its corners by hand."


def of_rig(frame: Array, geometry: Geometry, die_edge: float | None, tray: bool = False) -> list[str]:
    found, thing = [], "tray" if tray else "board"
    corners, slack = np.array(geometry.corners), 0.15 * geometry.pitch
    over = [*(corners.min(axis=0) < slack), *(corners.max(axis=0) > np.array(geometry.size) - slack)]
    if sides := [side for side, cut in zip(("left", "top", "right", "bottom"), over, strict=True) if cut]:
        found.append(f"The {thing} is cut off at the {' and '.join(sides)} of the picture. Raise or turn the camera.")
    if (edge := (die_edge or SMALL_EDGE) * geometry.pitch) < SMALLEST_DIE:
        found.append(
            f"A die is only about {edge:.0f} pixels wide and needs {SMALLEST_DIE}. "
            "Bring the camera closer, or choose a larger picture."
        )
    if (angle := np.degrees(np.arcsin(np.hypot(*geometry.slant(geometry.extent / 2))))) > STEEPEST:
        found.append(f"The camera looks at the {thing} about {angle:.0f}° from upright. Hang it more nearly overhead.")
    surface = Squaring(geometry, 40, (0, 0))(frame)
    if brightest(surface) < DARK:
        return [*found, TOO_DARK]
    if not tray and _blur(surface) > 1.7:
        found.append("The picture is blurred. Focus the camera and wipe its lens.")
    if _glare(surface):
        found.append(f"A lamp glares off the {thing}. Move it to one side, or soften it.")
    return found


def _blur(surface: Array) -> float:
    """The width of the sharpest edges in pixels, from how much a known blur flattens them."""
    grey = cv2.cvtColor(surface, cv2.COLOR_BGR2GRAY).astype(np.float32)
    sharp, soft = (np.percentile(np.abs(np.diff(cv2.GaussianBlur(grey, (0, 0), s), axis=1)), 99) for s in (0.7, 2))
    ratio = max((sharp / max(soft, 1e-3)) ** 2, 1.01)
    return float(np.sqrt(max((2**2 - ratio * 0.7**2) / (ratio - 1), 0)))


def _glare(surface: Array) -> bool:
    """A patch, wider than a point or a checker, in which even the darkest things are much brighter than is usual."""
    grey = cv2.cvtColor(cv2.resize(surface, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    darkest = cv2.erode(grey, np.ones((17, 17), np.uint8))
    return bool(darkest.max() > max(float(np.median(grey)) + 70, 0.75 * brightest(surface)))
