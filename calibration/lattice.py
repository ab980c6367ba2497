"""Fit a board's geometry to the tips and bases of its points, some of which are missing and some false."""

from dataclasses import replace

import numpy as np

from calibration.geometry import Array, Geometry, as_corners

NEAR = 0.3  # pitches within which a mark is the landmark
MARK_ERROR = 0.05  # pitches


def _lines(rough: Geometry, tips: Array, bases: Array) -> list[Array]:
    """Sort marks (x, y, strength) into the four lines of `Geometry.landmarks`."""
    lower_tip, lower_base = tips[:, 1] > rough.depth / 2, bases[:, 1] > rough.depth / 2
    return [bases[~lower_base], tips[~lower_tip], tips[lower_tip], bases[lower_base]]


def _comb(marks: Array, width: float) -> Array:
    """The x of the twelve columns along one line: two combs of six, slid and stretched until they meet most marks."""
    ruler = np.arange(-4, width + 4, 0.02)
    met = (marks[:, 2:] * np.exp(-(((ruler - marks[:, :1]) / 0.17) ** 2))).max(axis=0, initial=0).astype(np.float32)
    slips, bars = np.linspace(-1.8, 1.8, 25, dtype=np.float32), np.linspace(0.2, 2.4, 12, dtype=np.float32)
    first, last, bar, bow = (axis[..., None] for axis in np.ix_(slips, slips, bars, slips[9:16:3] * 2))
    share = (np.arange(12, dtype=np.float32) + bar * (np.arange(12) >= 6)) / (11 + bar)
    columns = 0.5 + first + (width - 1 + last - first) * share + bow * share * (1 - share)
    score = (
        met[((columns + 4) * 50).astype(int)].sum(axis=-1)
        - 0.35 * (first**2 + last**2 + bow**2 + (bar - 1) ** 2)[..., 0]
    )
    return np.asarray(columns.reshape(-1, 12)[score.argmax()])


def _nearest(wanted: Array, marks: Array) -> tuple[Array, Array]:
    """For each wanted spot the nearest mark, and how far off it is."""
    marks = np.vstack([marks, [1e6, 1e6, 0]])
    apart = np.linalg.norm(wanted[:, None] - marks[:, : wanted.shape[1]], axis=2)
    return marks[apart.argmin(axis=1)], apart.min(axis=1)


def _with(start: Geometry, values: Array) -> Geometry:
    width, length, bend, *fold = values[8:].tolist()
    quad = as_corners(values[:8].reshape(4, 2) * start.pitch)
    return replace(start, quad=quad, width=width, length=length, bend=bend, fold=tuple(fold))


def _adjusted(start: Geometry, marks: Array, lenient: float) -> Geometry:
    """Least squares that gives up on outliers. `marks` has a pixel and a weight for each landmark."""
    first = np.array([*np.ravel(start.quad) / start.pitch, start.width, start.length, start.bend, *start.fold])
    usual, leeway = np.array([*first[:10], 0, 0, 0, 0, 0]), np.array([*[1.5] * 8, 0.6, 0.06, 0.05, *[0.06] * 4])

    def misses(values: Array) -> Array:
        geometry = _with(start, values)
        return np.asarray((geometry.pixels(geometry.landmarks.reshape(-1, 2)) - marks[:, :2]) / start.pitch)

    values = first
    for tolerance in (lenient, lenient / 2, 0.2, 0.1):
        now = misses(values)
        weights = np.repeat(np.sqrt(marks[:, 2] / (1 + (now**2).sum(axis=1) / tolerance**2)), 2) / MARK_ERROR
        slopes = np.column_stack([(misses(values + step) - now).ravel() / 2e-3 for step in np.eye(len(values)) * 2e-3])
        system = np.vstack([slopes * weights[:, None], np.diag(1 / leeway)])
        values = values - np.linalg.lstsq(system, np.append(now.ravel() * weights, (values - usual) / leeway))[0]
    return _with(start, values)


def fit(rough: Geometry, tips: Array, bases: Array) -> Geometry:
    """The marks are (x, y, strength) on the rough board, whose corners may be nearly two pitches out."""
    lines, paired = _lines(rough, tips, bases), []
    for line in lines:
        marks, apart = _nearest(_comb(line, rough.width)[:, None], line)
        paired.append(np.column_stack([rough.pixels(marks[:, :2]), marks[:, 2] * (apart < NEAR)]))
    fitted = _adjusted(rough, np.vstack(paired), 2)
    paired = []
    for wanted, line in zip(fitted.pixels(fitted.landmarks), lines, strict=True):
        marks, apart = _nearest(wanted, np.column_stack([rough.pixels(line[:, :2]), line[:, 2]]))
        paired.append(np.column_stack([marks[:, :2], marks[:, 2] * (apart < 0.5 * rough.pitch)]))
    fitted = _adjusted(fitted, np.vstack(paired), 0.4)
    plausible = 0.1 < fitted.bar < 3 and 0.2 < fitted.length < 0.5 and abs(fitted.bend) < 0.6
    return fitted.posed() if plausible else rough


def agreement(geometry: Geometry, tips: Array, bases: Array) -> tuple[Array, Array]:
    """For each of the 48 landmarks, the strength of the mark that is on it, and the step from it to that mark."""
    found = [_nearest(*pair) for pair in zip(geometry.landmarks, _lines(geometry, tips, bases), strict=True)]
    marks, apart = np.vstack([marks for marks, _ in found]), np.concatenate([apart for _, apart in found])
    return marks[:, 2] * (apart < NEAR), marks[:, :2] - geometry.landmarks.reshape(-1, 2)
