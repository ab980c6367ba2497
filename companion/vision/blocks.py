"""Find the dice and the doubling cube."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.vision.checkers import THICKNESS, WALL
from companion.vision.closeups import CloseUp, close_up
from companion.vision.motion import difference
from companion.vision.nets import PITCH, STRIDE, Array, Map, brightest, chance, maps_of
from companion.vision.peaks import peaks
from companion.vision.squared import Squaring

USUAL_EDGE = 0.47  # of a die, in pitches
LARGEST_EDGE = 0.66  # what is larger is ever likelier to be the cube
MOST_ON_A_TABLE = 14
WORTH_TELLING = 0.1  # a doubted die is better than none: one die alone is called a void throw
HINTED = 0.25  # the peak that a die-sized change counts for


@dataclass(frozen=True, eq=False)
class Block:
    """A die or a doubling cube, or something like one."""

    pixel: Array
    seen_at: Array  # in pitches, as are the next two
    foot: Array
    edge: float
    peak: float
    look: CloseUp

    @property
    def presence(self) -> float:
        """Two nets have a say: one sees its surroundings, the other its detail."""
        close = np.clip(self.look.die + self.look.cube, 1e-3, 0.998)
        return float(
            chance(np.log(close / (1 - close)) * 0.7 + np.interp(self.peak, [0.05, 0.25, 0.7], [-5, -1.8, 2.5]))
        )

    @property
    def obstacle(self) -> list[float]:
        return [*self.foot.tolist(), self.edge / 2, self.presence]

    @property
    def is_die(self) -> bool:
        return self.look.die > self.look.cube


def _apart(blocks: list[Block]) -> list[Block]:
    """The likely ones, less any second peak on the same die."""
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -block.presence * block.peak):
        if block.presence > WORTH_TELLING and all(
            np.hypot(*(block.seen_at - other.seen_at)) > 0.36 * (block.edge + other.edge) for other in kept
        ):
            kept.append(block)
    return kept


def _examine(frame: Array, geometry: Geometry, spot: Array, edge: float, peak: float, usual: float | None) -> Block:
    if usual and abs(np.log(edge / usual)) < 0.25:
        edge = (edge + usual) / 2
    slant, stretch, pixel = geometry.slant(spot), geometry.stretch(spot), geometry.pixels(spot)
    toward = slant / np.hypot(*slant) if slant.any() else np.array([0, 1])
    pixels = edge * float(np.hypot(*(stretch @ (toward[1], -toward[0]))))
    look = close_up(frame, pixel, pixels, stretch @ toward, float(np.hypot(*slant)))
    look = look.favouring_cube(float(np.exp(np.clip((edge - LARGEST_EDGE) / 0.025, 0, 8))))
    foot = geometry.beneath(spot, edge / 2 + look.lies[1:] @ (THICKNESS / 2, THICKNESS, WALL / 2))
    stranger = usual is not None and look.die > look.cube and abs(np.log(edge / usual)) > 0.45
    return Block(pixel, spot, foot, edge, peak / (1 + stranger), look)


def find_blocks(
    frame: Array,
    squaring: Squaring,
    maps: Array,
    known: Sequence[Block] = (),
    die_edge: float | None = None,
    hints: Sequence[Array] = (),
) -> list[Block]:
    """`known` blocks have not changed since an earlier frame. `hints` are spots to examine even if no peak is there."""
    found, blocks = peaks(maps, [Map.DIE, Map.CUBE], 0.05, 1.7, touching=True), list(known)
    proposed = list(zip(squaring.cell_spots(found.cells), found.sizes.tolist(), found.presence.tolist(), strict=True))
    proposed = proposed[:MOST_ON_A_TABLE] + [(hint, die_edge or 0.4, 0) for hint in hints[:MOST_ON_A_TABLE]]
    for spot, edge, peak in proposed:
        if all(np.hypot(*(block.seen_at - spot)) > block.edge * 0.6 or block.presence < 0.5 for block in blocks):
            hinted = any(np.hypot(*(hint - spot)) < edge * 0.6 for hint in hints)
            blocks.append(_examine(frame, squaring.geometry, spot, edge, max(peak, HINTED * hinted), die_edge))
    return _apart(blocks)


def die_sized_changes(squaring: Squaring, picture: Array, earlier: Array, maps: Array) -> list[Array]:
    """Spots where something about as large as a die has come or gone: one may match the cloth too well for the net."""
    halves = [cv2.resize(part, None, fx=0.5, fy=0.5) for part in (picture, earlier)]
    changed = (difference(*halves) > 0.1 * brightest(halves[0])).astype(np.uint8)
    _, _, boxes, centres = cv2.connectedComponentsWithStats(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3))))
    sides = boxes[:, 2:4] * 2 / PITCH
    centres = centres[(sides.min(axis=1) > 0.2) & (sides.max(axis=1) < 0.85)] * 2 + 0.5
    return [
        squaring.spots(np.array([x, y])) for x, y in centres if maps[Map.COVER, int(y / STRIDE), int(x / STRIDE)] < -2
    ]


def loose_dice(picture: Array, edge: float) -> list[Block]:
    """Dice of about this many pixels in an upright photo with no board."""
    scale = USUAL_EDGE * PITCH / edge
    size = (max(round(picture.shape[1] * scale), 8), max(round(picture.shape[0] * scale), 8))
    found = peaks(
        maps_of("boards", cv2.resize(picture, size, interpolation=cv2.INTER_AREA)),
        [Map.DIE, Map.CUBE],
        0.05,
        1.7,
        touching=True,
    )
    blocks = []
    for cell, size_seen, peak in zip(found.cells, found.sizes, found.presence, strict=True):
        pixel = (cell + 0.5) * STRIDE * np.array(picture.shape[1::-1]) / size - 0.5
        spot, look = pixel * scale / PITCH, close_up(picture, pixel, size_seen * PITCH / scale)
        stranger = abs(np.log(size_seen / USUAL_EDGE)) > 0.4
        blocks.append(Block(pixel, spot, spot, float(size_seen), float(peak) / (1 + 2 * stranger), look))
    return [block for block in _apart(blocks) if block.is_die and block.presence > 0.5]
