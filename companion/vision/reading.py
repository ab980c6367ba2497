"""Everything that one picture of a board shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.colours import Palette
from calibration.geometry import Corners, Geometry
from companion.errors import BadInput
from companion.sighting import CHECKERS, PLACES, SeenCube, SeenDie
from companion.vision import finding
from companion.vision.blocks import Block, find_blocks
from companion.vision.checkers import Checkers, find_checkers
from companion.vision.corners import checked
from companion.vision.counting import best_layout, likelihoods
from companion.vision.dice import judge_cube, judge_die
from companion.vision.nets import PITCH, STRIDE, Array, Map, chance, maps_of
from companion.vision.squared import Squaring

SMALLEST_COVER = 1.2 * (PITCH / STRIDE) ** 2  # cells


@dataclass(frozen=True, eq=False)
class Reading:
    squaring: Squaring
    picture: Array  # squared up
    maps: Array
    checkers: Checkers
    places: Array  # as in a Sighting
    bar: Array
    blocks: list[Block]
    dice: list[tuple[Block, SeenDie]]
    cube: SeenCube | None
    covered: Array  # for each cell of the maps, whether a hand or a cup is over it

    @property
    def geometry(self) -> Geometry:
        return self.squaring.geometry


def covered(maps: Array) -> Array:
    """Patches too small or too faint for a hand are dropped."""
    _, patches, measures, _ = cv2.connectedComponentsWithStats((maps[Map.COVER] > 0).astype(np.uint8))
    plain = np.bincount(patches[maps[Map.COVER] > 2], minlength=len(measures))
    return np.asarray(((measures[:, cv2.CC_STAT_AREA] > SMALLEST_COVER) & (plain > SMALLEST_COVER / 2))[patches])


def _is_a_checker(block: Block, checkers: Checkers) -> bool:
    """A glint or a crest on a checker can pass for the cube's numeral."""
    there = (np.linalg.norm(checkers.tops - block.seen_at, axis=1) < 0.3) & (checkers.presence > 0.5)
    return bool(there.any()) and (not block.is_die or block.edge > 0.75)


def interpret(
    squaring: Squaring,
    picture: Array,
    maps: Array,
    blocks: list[Block],
    palette: Palette | None = None,
    earlier: Reading | None = None,
) -> Reading:
    geometry, checkers = squaring.geometry, find_checkers(squaring, picture, maps, palette)
    blocks = [block for block in blocks if not _is_a_checker(block, checkers)]
    obstacles = np.vstack([checkers.obstacles, *(block.obstacle for block in blocks)])
    former = (earlier.checkers if earlier else checkers).obstacles
    dice = [(block, judge_die(block, geometry, obstacles, former)) for block in blocks if block.is_die]
    cube = judge_cube(blocks, geometry)
    return Reading(squaring, picture, maps, checkers, *likelihoods(checkers), blocks, dice, cube, covered(maps))


def read(frame: Array, squaring: Squaring) -> Reading:
    """A full reading of a known board, with no history. If checkers are missing, it looks again upside down."""
    picture = squaring(frame)
    maps = maps_of("boards", picture)
    reading = interpret(squaring, picture, maps, find_blocks(frame, squaring, maps))
    layout, unsure = best_layout(reading.places, reading.bar)
    if not unsure and np.abs([*layout.places, *layout.bar]).sum() == 2 * CHECKERS:
        return reading
    views = np.stack([maps, maps_of("boards", cv2.flip(picture, -1))[:, ::-1, ::-1]])
    maps, heat = views.mean(axis=0), chance(views[:, : Map.COVER]).mean(axis=0).clip(1e-6, 1 - 1e-6)
    maps[: Map.COVER] = np.log(heat / (1 - heat))
    return interpret(squaring, picture, maps, reading.blocks)


def locate(frame: Array, corners: Corners | None) -> finding.Fit:
    """The board of a single photo. Given corners are kept as they are if no points can be made out between them."""
    size = (frame.shape[1], frame.shape[0])
    if corners is None:
        if (fit := finding.find(frame)) is None:
            raise BadInput("no backgammon board was found in the picture; if there is one, give its --corners")
        return fit
    rough = Geometry.through(checked(corners, size), size)
    fit = finding.refine(frame, rough)
    return fit if fit.agreement > finding.FOUND else finding.Fit(rough, fit.agreement)


def place_windows(squaring: Squaring, counts: Array, scale: float = 1) -> list[tuple[slice, slice]]:
    """For each place and then the bar, the part of a squared picture (shrunk by `scale`) that tells its count."""
    geometry, boxes = squaring.geometry, []
    for place in range(PLACES):
        x, reach = geometry.columns[place % 12], min(max(abs(int(counts[place])) + 1.6, 2.5), geometry.depth * 0.6)
        y0, y1 = (0, reach) if place < 12 else (geometry.depth - reach, geometry.depth)
        boxes.append([(x - 0.4, y0), (x + 0.4, y1)])
    boxes.append([(geometry.width / 2 - 0.35, 0.5), (geometry.width / 2 + 0.35, geometry.depth - 0.5)])
    pixels = (squaring.pixels(np.array(boxes)) * scale).astype(int).clip(0).tolist()
    return [(slice(y0, y1 + 1), slice(x0, x1 + 1)) for (x0, y0), (x1, y1) in pixels]
