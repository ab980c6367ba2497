"""From the net's maps to checkers: where each lies, and whose it is."""

import math
from collections import defaultdict
from dataclasses import dataclass, fields, replace
from itertools import pairwise

import cv2
import numpy as np

from calibration.colours import Palette, lab
from calibration.geometry import Geometry
from calibration.sides import part
from companion.sighting import CHECKERS, PLACES
from companion.vision.confidence import CONFIDENCE
from companion.vision.nets import STRIDE, Array, Map, brightest, chance
from companion.vision.patterns import odd_ones, pattern_match
from companion.vision.peaks import distances, peaks
from companion.vision.squared import Squaring
from companion.vision.surface import EmptySurface
from companion.vision.tuning import LEARNT_COLOUR, OTHER_COLOUR, OVERLAPPING, SAME_PATTERN, UNDER_FLAT_DIE

BAR, NO_PLACE = PLACES, PLACES + 1  # as a checker's place
THICKNESS, WALL = 0.24, 0.5  # usual heights, in pitches
SURE, UNEXPLAINED, HOPELESS = 5.0, -5.0, -8.0  # log odds; the second is of a change that the net makes nothing of
COLOUR_SPREAD = np.array([25, 12, 12])  # in Lab, to match the net's shades: light changes lightness more than hue
LOOSE = 1.7  # pitches from the last checker of a row, within which one beyond the tip still belongs to it
FULL_ROW = 5.0  # pitches from the frame that five checkers reach
_SPIRAL = np.linspace(0.1, 0.42, 24)[:, None] * np.array([(math.cos(2.4 * n), math.sin(2.4 * n)) for n in range(24)])


@dataclass(frozen=True)
class Checkers:
    """One row for each pile of checkers that may be on the board. Most piles are one high."""

    tops: Array  # where each is seen, in pitches
    feet: Array  # the spot beneath that
    widths: Array
    odds: Array  # log odds that it is there, by its looks alone
    presence: Array
    higher: Array  # the chances that it is at least two high, and three
    places: Array
    aside: Array  # how far to the right of its column it lies
    light: Array  # log odds that it is the lighter colour: the same for all on one point, but for a stranger
    stranger: Array  # log odds that it is not of the colour of the rest of its point
    colours: Array  # as in a Palette

    @property
    def obstacles(self) -> Array:
        return np.asarray(np.column_stack([self.feet, self.widths / 2, self.presence])[self.presence > 0.1])

    def the_thirty(self) -> Array | None:
        """Which are the set's, if fifteen of each colour stand out. Anything else must then be part of the board."""
        heights, kept = 1 + (self.higher > 0.9).sum(axis=1), np.zeros(len(self.odds), bool)
        for side in (self.light < 0, self.light >= 0):
            ranked = np.flatnonzero(side)[np.argsort(-self.odds[side])]
            best = ranked[heights[ranked].cumsum() <= CHECKERS]
            others = self.odds[ranked[len(best) :]].max(initial=HOPELESS)
            if heights[best].sum() < CHECKERS or others > SURE or self.odds[best].min() < max(others + 1, 2):
                return None
            kept[best] = True
        return kept

    @property
    def in_columns(self) -> bool:
        """Whether they lie as they would on the points of a board that is rightly fitted."""
        sure = (self.presence > 0.5) & (self.places != BAR)
        tidy = (np.abs(self.aside[sure]) < 0.3) & (self.places[sure] != NO_PLACE)
        return bool(sure.sum() >= 4 and tidy.mean() >= 0.85)

    def odd_ones(self, squaring: Squaring, picture: Array) -> Array:
        """The tops that may have a die in their very middle, which the net takes for a logo."""
        tops = self.tops[self.presence > 0.5]
        return np.asarray(tops[odd_ones(picture, squaring.pixels(tops))])

    def not_among(self, earlier: "Checkers") -> Array:
        """The tops of those that were not there before."""
        tops, before = self.tops[self.presence > 0.5], earlier.tops[earlier.presence > 0.1]
        return np.asarray(tops[distances(tops, before).min(axis=1, initial=9) > 0.25])

    def explained_by(self, flat_dice: Array) -> "Checkers":
        """A die on a point's round base looks like a checker's logo. A flat one at these spots has none under it."""
        under = (distances(self.tops, flat_dice) < 0.3).any(axis=1) & (self.odds < SURE)
        odds = self.odds + UNDER_FLAT_DIE * under
        return replace(self, odds=odds, presence=np.minimum(self.presence, chance(odds)))

    def with_those(self, earlier: "Checkers", which: Array) -> "Checkers":
        """With these of an earlier picture's, in place of whatever is seen at their spots now."""
        others = distances(self.tops, earlier.tops[which]).min(axis=1, initial=9) > 0.45
        names = (field.name for field in fields(self))
        return Checkers(*(np.concatenate([getattr(self, n)[others], getattr(earlier, n)[which]]) for n in names))

    def palette(self) -> Palette | None:
        """The two colours, if plenty of each are surely seen."""
        sides = [self.colours[(self.presence > 0.9) & (sign * self.light > 4)] for sign in (-1, 1)]
        return Palette.of(*(side.mean(axis=0) for side in sides)) if min(map(len, sides)) >= 8 else None


def find_checkers(
    squaring: Squaring, picture: Array, maps: Array, palette: Palette | None = None, surface: EmptySurface | None = None
) -> Checkers:
    geometry = squaring.geometry
    tops, odds, facts = _tops(squaring, picture, maps, surface)
    raised = chance(facts[:, Map.ON_BAR]) * WALL + chance(facts[:, Map.TWO_HIGH]) * THICKNESS
    feet = geometry.beneath(tops, THICKNESS + raised)
    from_middle = np.abs(feet - geometry.extent / 2)
    off = facts[:, Map.OFF].clip(-4, 4) + ((from_middle - geometry.extent / 2).max(axis=1) + 0.05) / 0.06
    barred = facts[:, Map.ON_BAR].clip(-5, 5) + (geometry.bar / 2 + 0.1 - from_middle[:, 0]) / 0.07 > 0
    tops, feet, barred, facts, odds = (each[off < 0] for each in (tops, feet, barred, facts, odds))
    widths = np.exp(facts[:, Map.SIZE])
    colours = _colours(picture, squaring.pixels(tops), widths * squaring.pitch)
    features = np.column_stack([facts[:, Map.SHADE :], lab(colours) / COLOUR_SPREAD])
    places, in_row = _in_rows(geometry, feet, barred, features, odds)
    aside = feet[:, 0] - geometry.columns[places % 12]
    light = _lightness(features, colours, feet, chance(in_row), places, palette)
    stranger = _strangers(features, in_row, places, light)
    if (stranger > 0).any():
        # Beyond a full row, a checker of the other colour was hit and left in mid-board.
        inward = geometry.depth / 2 - np.abs(feet[:, 1] - geometry.depth / 2)
        loose = (stranger > 0) & (inward > FULL_ROW)
        places, in_row = np.where(loose, NO_PLACE, places), np.where(loose, odds, in_row)
        light = _lightness(features, colours, feet, chance(in_row), np.where(stranger > 0, NO_PLACE, places), palette)
        stranger[loose] = HOPELESS
    higher = CONFIDENCE.stacked(facts[:, Map.TWO_HIGH : Map.THREE_HIGH + 1])
    return Checkers(tops, feet, widths, odds, chance(in_row), higher, places, aside, light, stranger, colours)


def _tops(squaring: Squaring, picture: Array, maps: Array, surface: EmptySurface | None) -> tuple[Array, Array, Array]:
    """Wherever a checker's top may be: the spots, their log odds, and the maps' values there."""
    found = peaks(maps, [Map.CHECKER], 0.04, 2.2)
    tops, odds = squaring.cell_spots(found.cells), _odds(found.presence, found.sizes)
    if surface:
        missed = surface.unexplained(tops[odds > UNEXPLAINED])
        tops, odds = np.vstack([tops, missed]), np.append(odds, np.full(len(missed), UNEXPLAINED))
        # The plainer a checker is to the net, the likelier that its looking like the surface is black on black.
        by_surface = surface.checker_odds(tops, odds >= SURE)
        odds += np.maximum(by_surface, np.minimum(by_surface + odds.clip(0), 0))
    doubtful, pixels = (odds < SURE) & (odds > HOPELESS), squaring.pixels(tops)
    matches, centres = pattern_match(picture, pixels[odds >= SURE], pixels[doubtful])
    odds[doubtful] += np.interp(matches, *SAME_PATTERN)
    pixels[doubtful] = np.where((matches > SAME_PATTERN[0][0])[:, None], centres, pixels[doubtful])
    order = np.argsort(-odds)
    twins = np.tril(distances(pixels[order], pixels[order]) < 0.31 * squaring.pitch, -1)
    kept = order[~twins.any(axis=1) & (odds[order] > HOPELESS)]
    x, y = (pixels[kept] // STRIDE).astype(int).clip(0, np.array(maps.shape[:0:-1]) - 1).T
    facts = maps[:, y, x].T
    odds[kept] += _crowding(pixels[kept] / squaring.pitch, odds[kept], facts[:, Map.TWO_HIGH] > -1)
    if (odds >= SURE).any():  # a set's checkers are all of one size
        facts[:, Map.SIZE] = np.median(facts[odds[kept] >= SURE, Map.SIZE])
    return squaring.spots(pixels[kept]), odds[kept], facts


def _crowding(tops: Array, odds: Array, raised: Array) -> Array:
    """What it costs a doubtful checker to overlap a sure one, unless either seems to lie on another."""
    rivals = (odds >= SURE) & ~raised
    nearest = distances(tops, tops[rivals]).min(axis=1, initial=9)
    return np.asarray(np.interp(nearest, *OVERLAPPING) * ((odds < SURE) & ~raised))


def _odds(heights: Array, widths: Array) -> Array:
    """Log odds of a checker. Doubt about its exact spot also lowers a peak, so the height understates them."""
    odds = CONFIDENCE.checker_odds(heights)
    if (odds > 0).any():  # a set's checkers are all of one size
        odds -= (np.abs(np.log(widths / np.median(widths[odds > 0]))) / 0.1 - 2).clip(0, 3) * 1.5
    return np.asarray(odds)


def _colours(picture: Array, centres: Array, widths: Array) -> Array:
    """The middling colour of each top, with as much say for its rim as for its middle."""
    if not len(centres):
        return np.empty((0, 3))
    samples = (centres[:, None] + widths[:, None, None] * _SPIRAL).astype(np.float32)
    ranked = np.sort(cv2.remap(picture, samples[..., 0], samples[..., 1], cv2.INTER_LINEAR), axis=1)
    return np.asarray((ranked[:, 3:-3].mean(axis=1) * 255 / brightest(picture)).clip(0, 255))


def _columns(geometry: Geometry, feet: Array, sure: Array) -> Array:
    """The nearest column, except that two checkers which lie abreast are not of one row."""
    columns = np.abs(feet[:, :1] - geometry.columns).argmin(axis=1)
    aside, apart = feet[:, 0] - geometry.columns[columns], np.abs(feet[:, None] - feet)
    abreast = (columns[:, None] == columns) & sure & (apart[..., 0] > 0.6) & (apart[..., 1] < 0.55)
    next_over = columns + np.sign(aside).astype(int)
    pushed = (abreast & (np.abs(aside)[:, None] > np.abs(aside))).any(axis=1) & (next_over // 6 == columns // 6)
    return np.asarray(np.where(pushed, next_over, columns))


def _in_rows(geometry: Geometry, feet: Array, barred: Array, features: Array, odds: Array) -> tuple[Array, Array]:
    """Each checker's place, and its odds once its row is taken into account."""
    columns, along, depth = _columns(geometry, feet, (odds > 0) & ~barred), feet[:, 1], geometry.depth
    places, gaps = np.full(len(feet), BAR), np.zeros(len(feet))
    ys, looks, by_column = along.tolist(), features.tolist(), defaultdict[int, list[int]](list)
    for n in sorted(np.flatnonzero(~barred).tolist(), key=ys.__getitem__):
        by_column[int(columns[n])].append(n)
    for column, members in by_column.items():
        sure = [n for n in members if odds[n] > 0]
        divide = _divide(depth, [ys[n] for n in sure], [looks[n] for n in sure])
        upper = [(n, ys[n]) for n in members if ys[n] <= divide]
        lower = [(n, depth - ys[n]) for n in reversed(members) if ys[n] > divide]
        for place, row in ((column, upper), (column + 12, lower)):
            behind = -0.5
            for n, inward in row:
                if inward - behind > LOOSE and inward > geometry.length * depth:
                    place = NO_PLACE
                places[n], gaps[n] = place, inward - behind
                behind = max(behind, inward) if odds[n] > -1 else behind
    # Far out from the rest of its row, it may be an ornament, or not meant for this point.
    gaps *= places != NO_PLACE
    at_tip = np.abs(along - depth / 2) < depth * (0.5 - geometry.length)
    most = np.where(at_tip, np.interp(gaps, [1.3, LOOSE], [9, 0]), np.interp(gaps, [2.2, 3.8, 5], [9, 1, -1]))
    return places, np.minimum(odds, most)


def _divide(depth: float, along: list[float], features: list[list[float]]) -> float:
    """Where one column's two rows part: at a gap or a change of colour. A long row may pass the middle."""
    contrasts = [0, *(min(math.dist(*pair) / 3, 1) for pair in pairwise(features)), 0]
    spaces = zip(pairwise([-0.5, *along, depth + 0.5]), contrasts, strict=False)
    return max((b - a + contrast - 0.1 * abs(a + b - depth), (a + b) / 2) for (a, b), contrast in spaces)[1]


def _lightness(
    features: Array, colours: Array, feet: Array, presence: Array, places: Array, palette: Palette | None
) -> Array:
    """The checkers of a point are judged together, and the others singly."""
    if not len(places):
        return np.empty(0)
    groups = np.unique(np.where(places >= BAR, BAR + np.arange(len(places)), places), return_inverse=True)[1]
    members = (groups == np.arange(groups.max() + 1)[:, None]) * presence
    counts = members.sum(axis=1)
    features, colours, spots = (members @ each / counts[:, None] for each in (features, colours, feet))
    sure = counts > 0.5
    second = part(features[sure], spots[sure], counts[sure])
    if second is None and palette:
        return np.asarray(8 * palette.lightness(colours)[groups])
    if second is None:
        return np.full(len(places), np.clip((np.average(lab(colours)[:, 0], weights=counts) - 55) / 12, -4, 4))
    means = np.array([colours[sure][side].mean(axis=0) for side in (second < 0, second > 0)])
    order = palette.lightness(means) if palette else lab(means)[:, 0]
    if order[0] > order[1]:
        second, means = -second, means[::-1]
    light = 3 * Palette.of(*means).lightness(colours)
    light[sure] = second + (LEARNT_COLOUR * palette.lightness(colours[sure]).clip(-1, 1) if palette else 0)
    return np.asarray(light[groups])


def _strangers(features: Array, odds: Array, places: Array, light: Array) -> Array:
    """For the checker of each point that is least like the rest, the log odds that it is of the other colour.

    It must differ from its neighbours, which lie in the same light, and be on the other side of the middle shade.
    """
    stranger, likely = np.full(len(places), -np.inf), odds > 0
    sides = [features[likely & (sign * light > 2)] for sign in (-1, 1)]
    if min(map(len, sides)) < 2:
        return stranger
    dark, pale = (np.median(side, axis=0) for side in sides)
    shades = (features - (dark + pale) / 2) @ (pale - dark) / max(float((pale - dark) @ (pale - dark)), 1e-3)
    neighbours = (places[:, None] == places) & likely & ~np.eye(len(places), dtype=bool)
    rest = neighbours @ shades / np.maximum(neighbours.sum(axis=1), 1)
    past_middle = np.minimum(np.abs(shades), np.abs(rest)) * -np.sign(shades * rest)
    apart = np.minimum(np.abs(shades - rest), 0.5 + past_middle)
    # An odd colour says little if it, or all the rest, may be no checker.
    there = np.minimum(odds, (neighbours * odds).max(axis=1))
    oddest_last = np.lexsort((-odds, apart.round(4)))
    oddest_last = oddest_last[((there > 0) & (places < PLACES))[oddest_last]]
    oddest = list(dict(zip(places[oddest_last].tolist(), oddest_last.tolist(), strict=True)).values())
    stranger[oddest] = np.minimum(np.interp(apart, *OTHER_COLOUR), 2 * there - 2)[oddest]
    return stranger
