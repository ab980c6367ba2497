"""What is wrong with a rig, in words that say what to do about it."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.language import sentences, tr, trn
from companion.sighting import Flaw
from companion.vision.candidates import USUAL_EDGE
from companion.vision.nets import Array, brightest
from companion.vision.squared import Squaring

SMALL_EDGE = 0.36  # pitches: a tournament die, assumed until one has been seen

# The first of each pair is worth advice. The second is a flaw: too poor to referee by.
SMALLEST_DIE, TOO_SMALL_TO_READ = 16, 12  # pixels along an edge
STEEPEST, TOO_STEEP_TO_READ = 38, 48  # degrees
DARK, TOO_DARK_TO_READ = 60, 36  # the level of white
BLURRED, TOO_BLURRED_TO_READ = 0.0425, 0.085  # the width of an edge, in pitches
MARGIN, CUT_OFF = 0.15, -0.6  # pitches from a corner to the edge of the picture

SENTENCES: dict[Flaw, str] = {
    "no_board": tr(
        "No board can be made out. Aim the camera so that all of it is in view, or set its corners by hand."
    ),
    "doubtful_fit": tr(
        "The grid may not lie on the points. Check it on the camera's picture, and move its corners if so."
    ),
    "cut_off": tr("Part of the board is outside the picture. Raise or turn the camera."),
    "dark": tr("The picture is too dark. Uncover the camera, or light the board better."),
    "blurred": tr("The picture is blurred. Focus the camera and wipe its lens."),
    "glare": tr("A lamp glares off the board. Move it to one side, or soften it."),
    "steep": tr("The camera looks at the board from too low. Hang it more nearly overhead."),
    "small_dice": tr("The dice are too small to read. Bring the camera closer, or choose a larger picture."),
    "unclear": tr(
        "The checkers cannot be made out well. Try more even light, or checkers that stand out from the board."
    ),
}
CORNERS_FIT_NOTHING = tr(
    "No points or rows of checkers lie between these corners. "
    "Put each where an outermost point meets the frame, with corners 1 and 2 at the ends of one row."
)
CUT_AT = {
    "left": tr("The board is cut off at the left of the picture. Raise or turn the camera."),
    "top": tr("The board is cut off at the top of the picture. Raise or turn the camera."),
    "right": tr("The board is cut off at the right of the picture. Raise or turn the camera."),
    "bottom": tr("The board is cut off at the bottom of the picture. Raise or turn the camera."),
}


def why_unplaced(frame: Array) -> Flaw:
    return "dark" if brightest(frame[::4, ::4]) < DARK else "no_board"


def not_found(frame: Array, tray: bool) -> str:
    flaw = why_unplaced(frame)
    return tr("The corners of the dice tray are not set.") if tray and flaw == "no_board" else SENTENCES[flaw]


def _cut_sides(geometry: Geometry, margin: float) -> list[str]:
    corners, slack = np.array(geometry.corners), margin * geometry.pitch
    over = [*(corners.min(axis=0) < slack), *(corners.max(axis=0) > np.array(geometry.size) - slack)]
    return [side for side, cut in zip(("left", "top", "right", "bottom"), over, strict=True) if cut]


def _angle(geometry: Geometry) -> float:
    return float(np.degrees(np.arcsin(np.hypot(*geometry.slant(geometry.extent / 2)))))


def rig_flaws(picture: Array, squaring: Squaring, die_edge: float | None, tray: bool) -> tuple[Flaw, ...]:
    """What makes this squared picture too poor to referee by."""
    geometry = squaring.geometry
    (left, top), (right, bottom) = squaring.pixels(np.array([(0, 0), geometry.extent])).astype(int)
    surface = picture[top:bottom, left:right]
    middles = (geometry.corners + np.roll(geometry.corners, 1, axis=0)) / 2  # of the four sides
    dark = brightest(surface) < TOO_DARK_TO_READ
    found: dict[Flaw, bool] = {
        "cut_off": bool(_cut_sides(geometry, CUT_OFF)) or not ((middles > 0) & (middles < geometry.size)).all(),
        "dark": dark,
        "blurred": not (dark or tray) and _blur(surface) > TOO_BLURRED_TO_READ * squaring.pitch,
        "glare": _whited_out(surface),
        "steep": _angle(geometry) > TOO_STEEP_TO_READ,
        "small_dice": (die_edge or USUAL_EDGE) * geometry.pitch < TOO_SMALL_TO_READ,
    }
    return tuple(flaw for flaw, there in found.items() if there)


def of_rig(frame: Array, geometry: Geometry, die_edge: float | None, tray: bool = False) -> list[str]:
    """Advice for whoever sets the camera up."""
    found: list[str] = []
    if (sides := _cut_sides(geometry, MARGIN)) and tray:
        found.append(tr("Part of the dice tray is outside the picture. Raise or turn the camera."))
    elif sides:
        found.append(CUT_AT[sides[0]] if len(sides) == 1 else SENTENCES["cut_off"])
    if (edge := round((die_edge or SMALL_EDGE) * geometry.pitch)) < SMALLEST_DIE:
        small = trn(
            "A die is only about {count} pixel wide and needs {needed}.",
            "A die is only about {count} pixels wide and needs {needed}.",
            edge,
            needed=SMALLEST_DIE,
        )
        found.append(sentences(small, tr("Bring the camera closer, or choose a larger picture.")))
    if (angle := round(_angle(geometry))) > STEEPEST:
        found.append(tr("The camera leans about {angle}° from upright. Hang it more nearly overhead.", angle=angle))
    squaring = Squaring(geometry, 40, (0, 0))
    surface = squaring(frame)
    if brightest(surface) < DARK:
        return [*found, SENTENCES["dark"]]
    if not tray and _blur(surface) > BLURRED * squaring.pitch:
        found.append(SENTENCES["blurred"])
    if _glare(surface):
        found.append(
            tr("A lamp glares off the dice tray. Move it to one side, or soften it.") if tray else SENTENCES["glare"]
        )
    return found


def _whited_out(surface: Array) -> bool:
    """A patch of a point's length and three points' width in which nothing shows but white."""
    return bool(cv2.erode(surface[::4, ::4].min(axis=2), np.ones((28, 21), np.uint8), borderValue=0).max() > 245)


def _blur(surface: Array) -> float:
    """The width of the sharpest edges in pixels, from how much a known blur flattens them."""
    grey = cv2.cvtColor(surface, cv2.COLOR_BGR2GRAY).astype(np.float32)
    # Every fourth row has edges enough.
    sharp, soft = (np.percentile(np.abs(np.diff(cv2.GaussianBlur(grey, (0, 0), s)[::4])), 99) for s in (0.7, 2))
    ratio = max((sharp / max(soft, 1e-3)) ** 2, 1.01)
    return float(np.sqrt(max((2**2 - ratio * 0.7**2) / (ratio - 1), 0)))


def _glare(surface: Array) -> bool:
    """A patch, wider than a point or a checker, in which even the darkest things are much brighter than is usual."""
    grey = cv2.cvtColor(cv2.resize(surface, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    darkest = cv2.erode(grey, np.ones((17, 17), np.uint8))
    return bool(darkest.max() > max(float(np.median(grey)) + 70, 0.75 * brightest(surface)))
