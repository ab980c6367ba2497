"""Find the dice and the cube, and judge how each die lies."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.sighting import SeenCube, SeenDie
from companion.vision.checkers import THICKNESS, WALL
from companion.vision.closeups import CloseUp, close_up
from companion.vision.nets import PITCH, STRIDE, Array, Map, chance, maps_of
from companion.vision.peaks import peaks
from companion.vision.squared import Squaring

USUAL_EDGE = 0.47  # of a die, in pitches
MOST_ON_A_TABLE = 14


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
    def is_die(self) -> bool:
        return self.look.die > self.look.cube


def _apart(blocks: list[Block]) -> list[Block]:
    """The likely ones, less any second peak on the same die."""
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -block.presence * block.peak):
        if block.presence > 0.25 and all(
            np.hypot(*(block.seen_at - other.seen_at)) > 0.36 * (block.edge + other.edge) for other in kept
        ):
            kept.append(block)
    return kept


def find_blocks(
    frame: Array, squaring: Squaring, maps: Array, known: list[Block], die_edge: float | None = None
) -> list[Block]:
    """`known` are blocks from an earlier frame that have not changed since, and need no second look."""
    geometry, found, blocks = squaring.geometry, peaks(maps, [Map.DIE, Map.CUBE], 0.08), []
    spots = squaring.cell_spots(found.cells)
    for n, spot in enumerate(spots[:MOST_ON_A_TABLE]):
        if any(np.hypot(*(block.seen_at - spot)) < block.edge / 2 for block in known):
            continue
        edge = float(found.sizes[n])
        if die_edge and abs(np.log(edge / die_edge)) < 0.25:
            edge = (edge + die_edge) / 2
        slant, stretch, pixel = geometry.slant(spot), geometry.stretch(spot), geometry.pixels(spot)
        toward = slant / max(np.hypot(*slant), 1e-6)
        pixels = edge * float(np.hypot(*(stretch @ (toward[1], -toward[0])))) or edge * geometry.pitch
        look = close_up(frame, pixel, pixels, stretch @ toward, float(np.hypot(*slant)))
        foot = geometry.beneath(spot, edge / 2 + look.lies[1:] @ (THICKNESS / 2, THICKNESS, WALL / 2))
        stranger = die_edge is not None and look.die > look.cube and abs(np.log(edge / die_edge)) > 0.45
        blocks.append(Block(pixel, spot, foot, edge, float(found.presence[n]) / (1 + stranger), look))
    return _apart(known + blocks)


def loose_dice(picture: Array, edge: float) -> list[Block]:
    """Dice of about this many pixels in an upright photo with no board."""
    scale = USUAL_EDGE * PITCH / edge
    size = (max(round(picture.shape[1] * scale), 8), max(round(picture.shape[0] * scale), 8))
    found = peaks(maps_of("boards", cv2.resize(picture, size, interpolation=cv2.INTER_AREA)), [Map.DIE, Map.CUBE], 0.08)
    blocks = []
    for cell, size_seen, peak in zip(found.cells, found.sizes, found.presence, strict=True):
        pixel = (cell + 0.5) * STRIDE * np.array(picture.shape[1::-1]) / size - 0.5
        spot, look = pixel * scale / PITCH, close_up(picture, pixel, size_seen * PITCH / scale)
        blocks.append(Block(pixel, spot, spot, float(size_seen), float(peak), look))
    return [block for block in _apart(blocks) if block.is_die and block.presence > 0.5]


def _beyond(geometry: Geometry, spot: Array, tray: bool) -> float:
    """How far a spot is outside the playing surface; negative inside it."""
    from_middle = np.abs(spot - geometry.extent / 2)
    outside = float((from_middle - geometry.extent / 2).max())
    return outside if tray else max(outside, float(geometry.bar / 2 - from_middle[0]))


def judge_die(block: Block, geometry: Geometry, obstacles: Array, tray: bool = False) -> SeenDie:
    """`obstacles` has a row of x, y and radius for each checker and block."""
    beyond, reach = _beyond(geometry, block.foot, tray), block.edge * 0.85 + 0.15
    gaps = np.linalg.norm(obstacles[:, :2] - block.foot, axis=1)
    gap = (gaps - obstacles[:, 2])[gaps > 0].min(initial=9)
    # A die can rest tilted only against something.
    valid, tilted, on_checker, off = block.look.lies
    tilted *= 1 if min(gap, -beyond) < reach else 0.002
    on_checker *= 0 if tray else 1 if gap < 0.25 else 0.002
    by_looks = 0 if tray else np.clip(np.log((off + 1e-9) / (1 - off + 1e-9)), -4, 4)
    off = float(chance(by_looks + (beyond + 0.03) / 0.07))
    lies = np.array([valid + 1e-6, tilted, on_checker])
    x, y = (block.foot / geometry.extent).tolist()
    return SeenDie(x, y, block.look.faces(), (*(lies / lies.sum() * (1 - off)).tolist(), off), block.presence)


def judge_cube(blocks: list[Block], geometry: Geometry) -> SeenCube | None:
    cubes = [block for block in blocks if not block.is_die and block.presence > 0.5]
    if not cubes:
        return None
    cube = max(cubes, key=lambda block: block.presence * block.peak)
    x, y = (cube.foot / geometry.extent).tolist()
    return SeenCube(x, y, cube.look.faces(cube=True), _beyond(geometry, cube.foot, False) < -0.15)
