"""Compare two pictures of the squared board, ignoring exposure and soft shadows."""

import cv2
import numpy as np

from companion.vision.nets import Array
from companion.vision.tuning import NOISE_MARGIN

CELL = 16  # pixels of the squared board: the unit in which it is watched and read
_AROUND = np.ones((3, 3), np.uint8)


def median(values: Array) -> float:
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])


def grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def relit(earlier: Array, picture: Array, cell: int) -> Array:
    """The earlier picture in the light of the later. Light is what changes over five cells: a checker spans two."""
    now, then = (_cell_means(grey(each), cell) for each in (picture, earlier))
    ratio = cv2.medianBlur((now + np.float32(2)) / (then + np.float32(2)), 5)  # far quicker on floats than on bytes
    gain = cv2.convertScaleAbs(np.maximum(ratio, 0.44), alpha=127.5)
    gain = cv2.cvtColor(cv2.resize(gain, picture.shape[1::-1]), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(earlier, gain, scale=1 / 127.5)


def difference(picture: Array, other: Array) -> Array:
    """For each pixel, how far it differs in its most different colour."""
    blue, green, red = cv2.split(cv2.absdiff(picture, other))
    return cv2.max(cv2.max(blue, green), red)


def over(apart: Array, least: float) -> Array:
    """The differences that are more than `least`, and more than the camera's noise."""
    noise = min(NOISE_MARGIN * median(apart[::7, ::7]), 2 * least)  # any more is no noise: everything has changed
    return np.asarray(apart > int(max(least, noise)))


def changed(picture: Array, other: Array, least: float) -> Array:
    return over(difference(picture, other), least)


def same_detail(picture: Array, other: Array) -> Array:
    """The pixels round which two pictures show one pattern, however it is lit."""
    first, second = (grey(each).astype(np.float32) for each in (picture, other))
    a, b, aa, bb, ab = (cv2.blur(each, (5, 5)) for each in (first, second, first**2, second**2, first * second))
    return np.asarray(ab - a * b > 0.9 * np.sqrt((aa - a * a + 2) * (bb - b * b + 2)))


def likeness(patch: Array, other: Array) -> float:
    """The correlation of two patches: 1 if they differ only in exposure."""
    first, second = ((each - np.array(cv2.mean(each)[:3], np.float32)).ravel() for each in (patch, other))
    return float(first @ second / (np.sqrt((first @ first) * (second @ second)) + 1))


def _cell_means(picture: Array, cell: int) -> Array:
    return cv2.resize(picture, None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA)


def sharpness(picture: Array, other: Array, cell: int) -> float:
    """How strong a picture's edges are beside another's. 1 if they are not of the same scene."""
    greys = grey(picture), grey(other)
    mine, theirs = (_cell_means(cv2.convertScaleAbs(cv2.Laplacian(each, cv2.CV_16S)), cell) for each in greys)
    edged = theirs >= theirs.mean()
    now, then = (_cell_means(each, cell)[edged].astype(np.float32) for each in greys)
    same = median(np.abs(now - then)) < 0.08 * then.mean()
    return median((mine[edged] + 1.0) / (theirs[edged] + 1.0)) if same else 1


def grown(flags: Array, by: int = 1) -> Array:
    return cv2.dilate(flags.view(np.uint8), _AROUND, iterations=by).view(bool)


def cells_with(flags: Array, side: int, least: int = 1) -> Array:
    """For each square of this side, whether it holds at least so many flags."""
    sums = cv2.integral(flags.view(np.uint8))[::side, ::side]
    return np.asarray(sums[1:, 1:] - sums[1:, :-1] - sums[:-1, 1:] + sums[:-1, :-1] >= least)


def flags_within(flags: Array, boxes: Array) -> Array:
    """How many flags each box holds. A box is the row of its first and last pixels' x and y."""
    sums, limit = cv2.integral(flags.view(np.uint8)), flags.shape[::-1]
    (left, top), (right, bottom) = np.minimum(boxes[:, :2], limit).T, np.minimum(boxes[:, 2:] + 1, limit).T
    return np.asarray(sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left])


def patches(flags: Array) -> tuple[Array, Array]:
    """For each patch of touching flags, a row of its left, top, width, height and area; and one of its middle."""
    left, top, width, height = cv2.boundingRect(flags.view(np.uint8))  # the measuring is slow, and most flags are off
    if not width:
        return np.empty((0, 5), int), np.empty((0, 2))
    _, _, boxes, middles = cv2.connectedComponentsWithStats(
        flags[top : top + height, left : left + width].view(np.uint8)
    )
    return boxes[1:] + np.array([left, top, 0, 0, 0]), middles[1:] + np.array([left, top])


def closed(flags: Array) -> Array:
    """With the smallest gaps filled."""
    return cv2.morphologyEx(flags.view(np.uint8), cv2.MORPH_CLOSE, _AROUND).view(bool)


def share(flags: Array) -> float:
    return np.count_nonzero(flags) / flags.size


def enlarged(cells: Array, side: int) -> Array:
    return cells.repeat(side, axis=1).repeat(side, axis=0)


def copy_cells(source: Array, target: Array, cells: Array) -> None:
    cv2.copyTo(source, enlarged(cells, len(source) // len(cells)).view(np.uint8), target)
