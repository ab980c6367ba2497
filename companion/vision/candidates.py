"""Find the dice and the doubling cube."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.errors import BadInput
from companion.vision.checkers import THICKNESS, WALL
from companion.vision.closeups import CloseUp, close_up
from companion.vision.confidence import CONFIDENCE
from companion.vision.nets import CUBE_ZOOM, PITCH, STRIDE, Array, Map, brightest, chance, maps_of
from companion.vision.peaks import Peaks, peaks
from companion.vision.squared import Squaring
from companion.vision.tuning import CUBE_ARRIVED, SIZE_OF_A_DIE, WORTH_TELLING

USUAL_EDGE = 0.47  # of a die, in pitches
LARGEST_EDGE = 0.66
CUBE_ODDS = ((0.38, 0.52, LARGEST_EDGE, 0.86), (-5, 0, 0, 8))  # edges, and the log odds of a cube that they give
MOST_ZOOMED = 8_000_000  # pixels put through the net at once, which a 2 GB Pi has room for
STEEP = 0.62  # a slant from which one die is drawn out to the length of two
ELSEWHERE = 1.5  # pitches between two places of the camera from which a die looks different
MOST_ON_A_TABLE = 28  # proposals worth a close look
HINTED = 0.25  # the peak that a change of the right size counts for
ODD_TOP = 0.5  # one that has made a checker's middle like no other's, where the net sees only a logo
OFFERED = 1.5  # and one of a cube's size: from overhead a cube looks like a badge, but no badge arrives
NO_TRACE = -7.5  # the log odds of a die under which the net sees none at a larger size either
ZOOMED_EDGE, ZOOMED_SIDE = 0.55, 96  # the size in pitches at which the net parts dice best, and pixels to show it

Proposal = tuple[Array, float, float]  # a spot, an edge and a peak


@dataclass(frozen=True, eq=False)
class Candidate:
    """A die or a doubling cube, or something like one."""

    pixel: Array
    seen_at: Array  # in pitches, as are the next two
    foot: Array
    edge: float
    peak: float
    look: CloseUp
    prior: float = 0.0  # log odds from its history
    flat_tilt: float = 0.0  # degrees by which flat dice have seemed tilted here

    @cached_property
    def odds(self) -> float:
        """The log odds that it is there. Two nets have a say: one sees its surroundings, the other its detail."""
        close = self.look.die + self.look.cube
        prior = min(self.prior, self.prior * close)  # history cannot make a die of what looks nothing like one
        return float(CONFIDENCE.die_odds(self.peak, close)) + prior + CUBE_ARRIVED * (self.peak == OFFERED)

    @cached_property
    def presence(self) -> float:
        return float(chance(self.odds))

    @property
    def plain(self) -> bool:
        return self.presence > 0.97 and max(self.look.die, self.look.cube) > 0.9

    @property
    def kind(self) -> int:
        """The likeliest of the close-up's kinds."""
        return int(self.look.kinds.argmax())

    @property
    def in_doubt(self) -> bool:
        return bool(self.look.kinds.max() < 0.95 or (self.is_die and self.look.lies.max() < 0.9))

    @property
    def cube_presence(self) -> float:
        return self.presence * self.look.cube / (self.look.die + self.look.cube)

    @property
    def hint(self) -> Proposal:
        """To look here again, once a hand has passed."""
        return self.seen_at, self.edge, self.peak if self.peak == OFFERED else HINTED

    @property
    def obstacle(self) -> list[float]:
        return [*self.foot.tolist(), self.edge / 2, self.presence]

    @property
    def is_die(self) -> bool:
        return self.look.die > self.look.cube


def _one_die(candidate: Candidate, better: Candidate) -> bool:
    """Whether this is a second peak on the same die, such as one on its side face. Touching dice seem to overlap."""
    echo = candidate.kind == better.kind and min(candidate.peak, better.peak) < 0.7
    distinct = candidate.plain and (candidate.peak > 0.9 or not candidate.in_doubt) and not echo
    between = np.hypot(*(candidate.seen_at - better.seen_at))
    return bool(between < (0.36 if distinct else 0.45) * (candidate.edge + better.edge))


def apart(candidates: list[Candidate]) -> list[Candidate]:
    """The likely ones, each once. The best look at a die is the one that leaves least doubt."""
    kept: list[Candidate] = []
    for each in sorted(candidates, key=lambda each: -each.presence * each.peak**0.5 * each.look.lies.max()):
        if each.presence > WORTH_TELLING and not any(_one_die(each, better) for better in kept):
            kept.append(each)
    return kept


def _seen_from(eye: Array, frame: Array, geometry: Geometry, spot: Array, edge: float, cube_odds: float) -> CloseUp:
    slant, stretch, pixel = geometry.slant(spot, eye), geometry.stretch(spot), geometry.pixels(spot)
    toward = slant / np.hypot(*slant) if slant.any() else np.array([0, 1])
    pixels = edge * float(np.hypot(*(stretch @ (toward[1], -toward[0]))))
    view = (stretch @ toward, float(np.hypot(*slant)))
    look = close_up(frame, pixel, pixels, *view).favouring_cube(cube_odds)
    if look.cube > max(look.die, 0.01):
        closer = close_up(frame, pixel, pixels * CUBE_ZOOM, *view)
        look = closer if closer.cube > look.cube else look.numbered_as(closer)
    return look


def examine(frame: Array, geometry: Geometry, spot: Array, edge: float, peak: float, usual: float | None) -> Candidate:
    """Takes a close look at a spot. `usual` is the edge of the dice that have been thrown here."""
    die_sized = usual is not None and abs(np.log(edge / usual)) < 0.25
    if usual and die_sized:
        edge = (edge + usual) / 2
    cube_odds = float(np.exp(np.interp(edge, *CUBE_ODDS) + SIZE_OF_A_DIE * die_sized))
    look = _seen_from(geometry.eye, frame, geometry, spot, edge, cube_odds)
    # Flat dice seem tilted from a camera that is not where it is taken to be.
    if look.die > 0.5 and look.lies[1] > 0.05 and np.linalg.norm(geometry.eye_if_cropped - geometry.eye) > ELSEWHERE:
        other = _seen_from(geometry.eye_if_cropped, frame, geometry, spot, edge, cube_odds)
        look = other if other.lies[1] < look.lies[1] else look
    foot = geometry.beneath(spot, edge / 2 + look.lies[1:] @ (THICKNESS / 2, THICKNESS, WALL / 2))
    peak = HINTED if peak == OFFERED and look.die > look.cube else peak
    stranger = usual is not None and look.die > look.cube and abs(np.log(edge / usual)) > 0.45
    return Candidate(geometry.pixels(spot), spot, foot, edge, peak / (1 + stranger), look)


def _zoomed(frame: Array, geometry: Geometry, spot: Array, edge: float, white: float) -> list[Proposal]:
    """What the board net sees round a spot when a die of this edge is enlarged to the size that suits it best."""
    step, middle = edge / ZOOMED_EDGE / PITCH, (ZOOMED_SIDE - 1) / 2
    axes = geometry.stretch(spot) * step
    place = np.column_stack([axes, geometry.pixels(spot) - axes @ (middle, middle)])
    patch = cv2.warpAffine(frame, place, (ZOOMED_SIDE,) * 2, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
    found = _peaks(maps_of("boards", patch, white))
    spots = spot + ((found.cells + 0.5) * STRIDE - 0.5 - middle) * step
    every = zip(spots, (found.sizes * PITCH * step).tolist(), found.presence.tolist(), strict=True)
    return [each for each in every if np.hypot(*(each[0] - spot)) < 2.4 * edge and each[2] > 0.3]


def _faintly_shows(squaring: Squaring, maps: Array, spot: Array) -> bool:
    x, y = (int(each) for each in squaring.pixels(spot) / STRIDE)
    return bool((maps[Map.DIE : Map.CUBE + 1, max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4] > NO_TRACE).any())


def _sharpened(
    frame: Array, squaring: Squaring, maps: Array, proposed: list[Proposal], usual: float | None
) -> list[Proposal]:
    """The peak of a small die may be weak, or run into its partner's, and a die seen off its centre looks tilted."""
    kept: list[Proposal] = []
    geometry, white = squaring.geometry, cache(lambda: brightest(frame[::3, ::3]))
    while proposed:
        spot, edge, peak = proposed[0]
        near = [each for each in proposed if np.hypot(*(each[0] - spot)) < 1.7 * edge]
        unclear = len(near) > 1 or peak < 0.7
        if (
            not unclear
            or peak < 0.1
            or min(edge, usual or edge) > USUAL_EDGE
            or peak == OFFERED
            or np.hypot(*geometry.slant(spot)) > STEEP
        ):
            near = closer = proposed[:1]
        else:
            traced = _faintly_shows(squaring, maps, spot)
            closer = _zoomed(frame, geometry, spot, min(edge, usual or edge), white()) if traced else []
            closer += [each for each in near if all(np.hypot(*(each[0] - other[0])) > 1.1 * edge for other in closer)]
        kept += closer
        proposed = [each for each in proposed if all(each is not other for other in near)]
    return kept


def _peaks(maps: Array) -> Peaks:
    return peaks(maps, [Map.DIE, Map.CUBE], 0.05, 1.7, touching=True)


def find_candidates(
    frame: Array,
    squaring: Squaring,
    maps: Array,
    known: Sequence[Candidate] = (),
    die_edge: float | None = None,
    hints: Sequence[Proposal] = (),
    worth_a_look: Callable[[Proposal], bool] = lambda _: True,
) -> list[Candidate]:
    """The `known` have not changed since an earlier frame. `hints` are spots to examine even with no peak there."""
    found, candidates = _peaks(maps), list(known)
    # On the very middle of a checker, the size that the net gives is the checker's.
    masked = (found.facts[:, Map.CHECKER] > -1) & (found.sizes > LARGEST_EDGE - 0.06)
    edges = np.where(masked, die_edge or USUAL_EDGE, found.sizes).tolist()
    every = zip(squaring.cell_spots(found.cells), edges, found.presence.tolist(), strict=True)
    proposed = list(filter(worth_a_look, every))
    cubes, others = ([hint for hint in hints if (hint[2] == OFFERED) == offered] for offered in (True, False))
    proposed = sorted(proposed + others, key=lambda each: -each[2])[:MOST_ON_A_TABLE]
    proposed = _sharpened(frame, squaring, maps, proposed, die_edge) + cubes
    for spot, edge, peak in proposed:
        reach = edge if peak == OFFERED else 0  # a die and its shadow are as large as a cube
        if all(
            np.hypot(*(candidate.seen_at - spot)) > max(candidate.edge * 0.6, reach) or candidate.presence < 0.5
            for candidate in candidates
        ):
            peak = max([peak, *(worth for hint, _, worth in hints if np.hypot(*(hint - spot)) < edge * 0.6)])
            candidates.append(examine(frame, squaring.geometry, spot, edge, peak, die_edge))
    return apart(candidates)


def loose_dice(picture: Array, edge: float) -> list[Candidate]:
    """Dice of about this many pixels in an upright photo with no board. The close-up must vouch for each."""
    scale = ZOOMED_EDGE * PITCH / edge
    size = (max(round(picture.shape[1] * scale), 8), max(round(picture.shape[0] * scale), 8))
    if size[0] * size[1] > MOST_ZOOMED:
        raise BadInput(f"the picture is too large for dice of {edge:g} pixels: crop it to where they lie")
    found = _peaks(maps_of("boards", cv2.resize(picture, size, interpolation=cv2.INTER_AREA)))
    candidates = []
    for cell, size_seen, peak in zip(found.cells, found.sizes, found.presence, strict=True):
        pixel = (cell + 0.5) * STRIDE * np.array(picture.shape[1::-1]) / size - 0.5
        spot, look = pixel * scale / PITCH, close_up(picture, pixel, size_seen * PITCH / scale)
        stranger = abs(np.log(size_seen / ZOOMED_EDGE)) > 0.55
        candidates.append(Candidate(pixel, spot, spot, float(size_seen), float(peak) / (1 + 2 * stranger), look))
    return [candidate for candidate in apart(candidates) if candidate.look.die > 0.7 and candidate.presence > 0.5]
