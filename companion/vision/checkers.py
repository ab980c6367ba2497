"""From the net's maps to checkers: where each lies, and whose it is."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.colours import Palette, lab, two_groups
from calibration.geometry import Geometry
from companion.sighting import PLACES
from companion.vision.nets import Array, Map, brightest, chance
from companion.vision.peaks import peaks
from companion.vision.squared import Squaring

BAR = PLACES  # as a checker's place
THICKNESS, WALL = 0.24, 0.5  # usual heights, in pitches


@dataclass(frozen=True)
class Checkers:
    """One row for each pile of checkers that may be on the board. Most piles are one high."""

    tops: Array  # where each is seen, in pitches
    feet: Array  # the spot beneath that
    widths: Array
    presence: Array
    higher: Array  # the chances that it is at least two high, and three
    places: Array
    light: Array  # log odds that it is the lighter colour
    colours: Array  # as in a Palette


def find_checkers(squaring: Squaring, picture: Array, maps: Array, palette: Palette | None) -> Checkers:
    geometry, found = squaring.geometry, peaks(maps, [Map.CHECKER], 0.08, 2.2)
    tops = squaring.cell_spots(found.cells)
    raised = chance(found.facts[:, Map.ON_BAR]) * WALL + chance(found.facts[:, Map.TWO_HIGH]) * THICKNESS
    feet = geometry.beneath(tops, THICKNESS + raised)
    beyond = np.abs(feet - geometry.extent / 2) - geometry.extent / 2
    off = found.facts[:, Map.OFF].clip(-4, 4) + (beyond.max(axis=1) + 0.05) / 0.06
    barred = (
        found.facts[:, Map.ON_BAR].clip(-5, 5)
        + (geometry.bar / 2 + 0.1 - np.abs(feet[:, 0] - geometry.width / 2)) / 0.07
    )
    keep = off < 0
    tops, feet, facts, widths, barred = tops[keep], feet[keep], found.facts[keep], found.sizes[keep], barred[keep] > 0
    presence = _odds_of_peak(found.presence[keep])
    if (presence > 0).any():  # a set's checkers are all of one size
        presence -= (np.abs(np.log(widths / np.median(widths[presence > 0]))) / 0.1 - 1.5).clip(0, 3) * 2
    columns = np.abs(feet[:, :1] - geometry.columns).argmin(axis=1)
    places = np.where(barred, BAR, columns + 12 * (feet[:, 1] > geometry.depth / 2))
    colours = _colours(picture, squaring.pixels(tops), widths * squaring.pitch)
    light = _lightness(facts[:, Map.SHADE :], colours, chance(presence), places, palette)
    for column in np.unique(columns[~barred]):
        members = np.flatnonzero((columns == column) & ~barred)
        members = members[feet[members, 1].argsort()]
        lower = feet[members, 1] > _divide(geometry, feet[members, 1], light[members], presence[members] > 0)
        places[members] = column + 12 * lower
        for row, distances in ((members[~lower], feet[:, 1]), (members[lower][::-1], geometry.depth - feet[:, 1])):
            presence[row] -= _adrift(distances[row], presence[row] > -1)
    higher = chance(facts[:, Map.TWO_HIGH : Map.THREE_HIGH + 1])
    return Checkers(tops, feet, widths, chance(presence), higher, places, light, colours)


def _odds_of_peak(height: Array) -> Array:
    """Log odds of a checker. A peak is also lowered by doubt about its exact spot, so its height understates them."""
    return np.asarray(np.interp(height, [0.05, 0.15, 0.4, 0.65, 0.9], [-7, -4, 0, 4.5, 9]))


def _colours(picture: Array, centres: Array, widths: Array) -> Array:
    """The middling colour of each top, with as much say for its rim as for its middle."""
    if not len(centres):
        return np.empty((0, 3))
    angles = np.arange(24) * 2.4
    pattern = np.linspace(0.1, 0.42, 24)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    samples = (centres[:, None] + widths[:, None, None] * pattern).astype(np.float32)
    ranked = np.sort(cv2.remap(picture, samples[..., 0], samples[..., 1], cv2.INTER_LINEAR), axis=1)
    return np.asarray((ranked[:, 3:-3].mean(axis=1) * 255 / brightest(picture)).clip(0, 255))


def _lightness(shades: Array, colours: Array, presence: Array, places: Array, palette: Palette | None) -> Array:
    """The net says which checkers match; the picture says which of the two groups is the lighter."""
    if not len(shades):
        return np.empty(0)
    features, surest = np.column_stack([shades, lab(colours) / 40]), np.argsort(-presence)[:30]
    centres = two_groups(features[surest], presence[surest] ** 2)
    apart = ((features[:, None] - centres) ** 2).sum(axis=2)
    second = apart[:, 0] > apart[:, 1]
    span = float(((centres[0] - centres[1]) ** 2).sum())
    if span < 2.5 or min(presence[second].sum(), presence[~second].sum()) < 0.5:  # only one colour is on the board
        if palette:
            return 8 * palette.lightness(colours)
        return np.full(len(shades), np.clip((np.average(lab(colours)[:, 0], weights=presence) - 55) / 8, -5, 5))
    means = np.array([np.average(colours[side], axis=0, weights=presence[side]) for side in (~second, second)])
    order = palette.lightness(means) if palette else lab(means)[:, 0]
    return np.asarray((apart[:, 0] - apart[:, 1]) / span * min(span * 1.5, 10) * (1 if order[1] > order[0] else -1))


def _divide(geometry: Geometry, along: Array, light: Array, sure: Array) -> float:
    """Where one column's two rows part: a long row may pass the middle of the board."""
    stops = np.array([-0.5, *along[sure], geometry.depth + 0.5])
    middles, sides = (stops[1:] + stops[:-1]) / 2, np.sign([0, *light[sure], 0])
    return float(
        middles[(np.diff(stops) + (sides[1:] * sides[:-1] < 0) - 0.2 * np.abs(middles - geometry.depth / 2)).argmax()]
    )


def _adrift(distances: Array, likely: Array) -> Array:
    """Log odds against each of a row for lying far out from the rest, where an ornament is likelier than a checker."""
    behind = np.maximum.accumulate(np.append(-0.5, np.where(likely, distances, -0.5)))[:-1]
    return np.asarray((distances - behind - 1.8).clip(0, 2.5) * 2)
