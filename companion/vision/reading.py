"""Everything that one picture of a board shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Corners, Geometry
from companion.errors import BadInput
from companion.sighting import CHECKERS, COUNTS, SeenCube, SeenDie
from companion.vision import finding
from companion.vision.candidates import HINTED, USUAL_EDGE, Candidate, find_candidates
from companion.vision.checkers import Checkers, find_checkers
from companion.vision.corners import checked
from companion.vision.counting import Likelihoods, best_layout, likelihoods
from companion.vision.dice import judge_cube, judge_die
from companion.vision.difference import grown
from companion.vision.nets import PITCH, STRIDE, Array, Map, as_chances, as_maps, flipped_maps, maps_of
from companion.vision.peaks import distances
from companion.vision.squared import Squaring
from companion.vision.surface import share_of_rim
from companion.vision.tuning import DOUBT, MOST_DOUBTED

SMALLEST_COVER = 1.2 * (PITCH / STRIDE) ** 2  # cells


@dataclass(frozen=True, eq=False)
class BoardReading:
    squaring: Squaring
    picture: Array  # squared up
    maps: Array
    checkers: Checkers
    likelihoods: Likelihoods
    candidates: list[Candidate]
    dice: list[tuple[Candidate, SeenDie]]
    cube: SeenCube | None

    @property
    def geometry(self) -> Geometry:
        return self.squaring.geometry

    @property
    def places(self) -> Array:
        """The likelihoods of the points' counts, had each only one colour."""
        return np.asarray(self.likelihoods.places / self.likelihoods.places.max(axis=1, keepdims=True))

    @property
    def bar(self) -> Array:
        return self.likelihoods.bar

    @property
    def mixed(self) -> Array:
        """For each point, whether it seems to hold both colours."""
        return np.asarray(self.likelihoods.mixed.max(axis=1) >= 1)

    @property
    def counts(self) -> Array:
        """The likeliest for each point on its own."""
        return np.asarray(COUNTS[self.places.argmax(axis=1)])

    @property
    def legible(self) -> bool:
        """Whether few points are in doubt, and the checkers could be those of one set."""
        doubted = np.sort(self.places, axis=1)[:, -2] > DOUBT
        most = max(self.counts.clip(0).sum(), -self.counts.clip(None, 0).sum())
        return bool(doubted.sum() <= MOST_DOUBTED and most <= CHECKERS + 2)


def covered(maps: Array, read: Array | None = None) -> Array:
    """For each cell of the maps, whether a hand, a head or a cup is over it.

    A patch too small or too faint for one is dropped, unless it may go on beyond the cells that were `read`.
    """
    count, patches = cv2.connectedComponents((maps[Map.COVER] > 0).view(np.uint8))
    if count == 1:
        return np.zeros(patches.shape, bool)
    areas, plain = (np.bincount(patches[maps[Map.COVER] > least], minlength=count) for least in (0, 2))
    kept = (areas > SMALLEST_COVER) & (plain > SMALLEST_COVER / 2)
    if read is not None:
        kept[patches[grown(~read) & (maps[Map.COVER] > 2)]] = True
    return np.asarray(kept[patches] & (patches > 0))


def _is_a_checker(candidate: Candidate, checkers: Checkers) -> bool:
    """A glint or a crest on a checker can pass for the cube's numeral."""
    there = (np.linalg.norm(checkers.tops - candidate.seen_at, axis=1) < 0.3) & (checkers.presence > 0.5)
    return bool(there.any()) and (not candidate.is_die or candidate.edge > 0.75)


def _on_one_of(checkers: Array, die: Candidate) -> bool:
    return bool((np.hypot(*(checkers - die.seen_at).T) < 0.5).any())


def _under_dice(squaring: Squaring, earlier: Checkers, dice: list[Candidate], changed: Array) -> Array:
    """Which checkers have a die on them now, which may hide them from the net. Their rims say if they have stayed."""
    near = distances(earlier.tops, np.array([die.seen_at for die in dice])) < 0.55
    not_flat = np.array([die.look.lies[1:3].sum() > 0.7 for die in dice])
    stayed = (share_of_rim(squaring, earlier.tops, changed) < 0.4) | (near & not_flat).any(axis=1)
    return np.asarray(near.any(axis=1) & stayed & (earlier.presence > 0.9))


def interpret(
    squaring: Squaring,
    picture: Array,
    maps: Array,
    checkers: Checkers,
    candidates: list[Candidate],
    earlier: BoardReading | None = None,
    changed: Array | None = None,
) -> BoardReading:
    """`changed` has the pixels of the half-size picture that are not as they were at the `earlier` reading."""
    geometry = squaring.geometry
    candidates = [each for each in candidates if not _is_a_checker(each, checkers)]
    flat = [each.seen_at for each in candidates if each.is_die and each.plain and each.look.lies[0] > 0.5]
    checkers = checkers.explained_by(np.reshape(flat, (-1, 2)))
    if (
        earlier
        and changed is not None
        and (thrown := [each for each in candidates if each.is_die and each.presence > 0.5])
    ):
        checkers = checkers.with_those(earlier.checkers, _under_dice(squaring, earlier.checkers, thrown, changed))
    obstacles = np.vstack([checkers.obstacles, *(each.obstacle for each in candidates)])
    judged = dict(earlier.dice) if earlier else {}  # a die lies as it fell, whatever is moved round it
    known = earlier.checkers.tops[earlier.checkers.presence > 0.95] if earlier else np.empty((0, 2))
    dice = [
        (each, judged.get(each) or judge_die(each, geometry, obstacles, on_known_checker=_on_one_of(known, each)))
        for each in candidates
        if each.is_die
    ]
    cube = judge_cube(candidates, geometry)
    return BoardReading(squaring, picture, maps, checkers, likelihoods(checkers), candidates, dice, cube)


def read(frame: Array, squaring: Squaring) -> BoardReading:
    """A full reading of a known board, with no history. If checkers are missing, it looks again upside down."""
    picture = squaring(frame)
    maps = maps_of("boards", picture)
    checkers = find_checkers(squaring, picture, maps)
    hints = [(top, USUAL_EDGE, HINTED) for top in checkers.odd_ones(squaring, picture)]
    candidates = find_candidates(frame, squaring, maps, hints=hints)
    reading = interpret(squaring, picture, maps, checkers, candidates)
    layout, unsure = best_layout(reading.places, reading.bar)
    if not unsure and np.abs([*layout.places, *layout.bar]).sum() == 2 * CHECKERS:
        return reading
    maps = as_maps((as_chances(maps) + as_chances(flipped_maps(picture, -1))) / 2)
    return interpret(squaring, picture, maps, find_checkers(squaring, picture, maps), candidates)


def locate(frame: Array, corners: Corners | None) -> finding.Fit:
    """The board of a single photo. Given corners are kept as they are if no points can be made out between them."""
    size = (frame.shape[1], frame.shape[0])
    if corners is None:
        if (fit := finding.find(frame)) is None:
            raise BadInput("no backgammon board was found in the picture; if there is one, give its --corners")
        return fit
    rough = Geometry.through(checked(corners, size), size)
    fit = finding.refine(frame, rough)
    return fit if fit.found else finding.Fit(rough, fit.agreement)
