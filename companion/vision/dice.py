"""Judge how a die or the cube lies, from its looks and from what is around it."""

import numpy as np

from calibration.geometry import Geometry
from companion.sighting import SeenCube, SeenDie
from companion.vision.candidates import Candidate
from companion.vision.checkers import WALL
from companion.vision.nets import NO_DIE, Array, chance
from companion.vision.tuning import BORDER, DECEIVED, RARELY_COCKED, TILT_MARGIN, UNSUPPORTED

NO_BAR = 0.2  # pitches: a narrower bar is only a fold


def _beyond(geometry: Geometry, spot: Array, tray: bool) -> float:
    """How far a spot is outside the playing surface; negative inside it."""
    from_middle = np.abs(spot - geometry.extent / 2)
    outside = float((from_middle - geometry.extent / 2).max())
    return outside if tray or geometry.bar < NO_BAR else max(outside, float(geometry.bar / 2 - from_middle[0]))


def _gaps(spot: Array, obstacles: Array) -> Array:
    return np.asarray(np.linalg.norm(obstacles[:, :2] - spot, axis=1) - obstacles[:, 2])


def _behind_wall(candidate: Candidate, geometry: Geometry) -> float:
    """The chance that the bar or the frame stands between the die and a leaning camera."""
    top, floor = (_beyond(geometry, geometry.beneath(candidate.seen_at, height), False) for height in (WALL, 0))
    return float(chance((top + 0.65 * candidate.edge) / 0.03) * chance((top - floor - 0.16) / 0.03))


def judge_die(candidate: Candidate, geometry: Geometry, obstacles: Array, tray: bool = False) -> SeenDie:
    """`obstacles` has a row of x, y, radius and presence for each checker and candidate, this one too."""
    beyond = _beyond(geometry, candidate.foot, tray)
    others = obstacles[(obstacles[:, :2] != candidate.foot).any(axis=1)]
    middle = geometry.beneath(candidate.seen_at, candidate.edge / 2)
    gaps = _gaps(middle, others)
    valid, tilted, on_checker, off = candidate.look.lies
    # No tilt is called of what is barely made out or partly hidden, nor one that flat dice have seemed to have.
    usual = float(chance((TILT_MARGIN * candidate.flat_tilt - candidate.look.tilt) / 2)) * (candidate.flat_tilt > 2)
    hidden = 0 if tray else _behind_wall(candidate, geometry)
    valid = max(valid + candidate.look.kinds[NO_DIE], DECEIVED, tilted * RARELY_COCKED * max(hidden, usual))
    # A flat die takes up room; a tilted one leans on something.
    valid *= max(
        float(chance((gaps[others[:, 3] > 0.5].min(initial=9) - candidate.edge / 2 + 0.1) / 0.03)), UNSUPPORTED
    )
    apart = min(gaps.min(initial=9) - 0.65 * candidate.edge - 0.04, -beyond - 0.8 * candidate.edge - 0.1)
    tilted *= max(float(chance(-apart / 0.04)), UNSUPPORTED)
    clear = float(chance((gaps.min(initial=9) - 0.4 * candidate.edge) / 0.025))
    under = chance((0.4 * candidate.edge - gaps) / 0.025) * np.minimum(others[:, 3] / 0.5, 1)
    on_checker *= 0 if tray else under.max(initial=UNSUPPORTED)
    if candidate.look.lies[0] > candidate.look.lies[2]:  # the checker under it may be only its own shadow
        on_checker = min(on_checker, valid)
    tilted *= 1 - max(clear, 0.9) * float(chance((10 - candidate.look.tilt) / 2))  # a slight tilt mostly falls flat
    by_looks = 0 if tray else 0.8 * np.clip(np.log((off + 1e-9) / (1 - off + 1e-9)), -4, 4)
    off = float(chance(by_looks + (beyond - (0 if tray else BORDER)) / 0.06))
    lies = np.array([valid + 1e-6, tilted * RARELY_COCKED, on_checker])
    x, y = (candidate.foot / geometry.extent).tolist()
    return SeenDie(x, y, candidate.look.faces(), (*(lies / lies.sum() * (1 - off)).tolist(), off), candidate.presence)


def lies_on_surface(candidate: Candidate, geometry: Geometry) -> bool:
    return _beyond(geometry, candidate.foot, False) < -0.15


def judge_cube(candidates: list[Candidate], geometry: Geometry) -> SeenCube | None:
    # A cube on the surface is a double, so more is asked of it.
    cubes = [each for each in candidates if each.cube_presence > (0.8 if lies_on_surface(each, geometry) else 0.4)]
    if not cubes:
        return None
    cube = max(cubes, key=lambda candidate: candidate.presence * min(candidate.peak, 0.7) * (0.2 + candidate.look.cube))
    x, y = (cube.foot / geometry.extent).tolist()
    return SeenCube(x, y, cube.look.faces(cube=True), lies_on_surface(cube, geometry))
