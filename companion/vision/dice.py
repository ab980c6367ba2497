"""Judge how a die or the cube lies, from its looks and from what is around it."""

import numpy as np

from calibration.geometry import Geometry
from companion.sighting import SeenCube, SeenDie
from companion.vision.candidates import Candidate
from companion.vision.nets import Array, chance

NO_BAR = 0.2  # pitches: a narrower bar is only a fold
NOTHING = np.empty((0, 4))
DECEIVED = 0.002  # looks alone are never surer: a die on a round badge seems to lie on a checker
UNSUPPORTED = 0.002  # what is left of a lie that has nothing to rest on


def _beyond(geometry: Geometry, spot: Array, tray: bool) -> float:
    """How far a spot is outside the playing surface; negative inside it."""
    from_middle = np.abs(spot - geometry.extent / 2)
    outside = float((from_middle - geometry.extent / 2).max())
    return outside if tray or geometry.bar < NO_BAR else max(outside, float(geometry.bar / 2 - from_middle[0]))


def _gaps(spot: Array, obstacles: Array) -> Array:
    return np.asarray(np.linalg.norm(obstacles[:, :2] - spot, axis=1) - obstacles[:, 2])


def judge_die(
    candidate: Candidate, geometry: Geometry, obstacles: Array, former: Array = NOTHING, tray: bool = False
) -> SeenDie:
    """`obstacles` has a row of x, y, radius and presence for each checker and candidate, this one too.

    `former` has the same for the checkers of an earlier picture: a large die can hide the one that it lies on.
    """
    beyond = _beyond(geometry, candidate.foot, tray)
    others = obstacles[(obstacles[:, :2] != candidate.foot).any(axis=1)]
    middle = geometry.beneath(candidate.seen_at, candidate.edge / 2)
    gaps, supports = _gaps(middle, others), np.vstack([others, former])
    valid, tilted, on_checker, off = candidate.look.lies
    valid = max(valid, DECEIVED)
    # A flat die takes up room; a tilted one leans on something.
    valid *= max(
        float(chance((gaps[others[:, 3] > 0.5].min(initial=9) - candidate.edge / 2 + 0.1) / 0.03)), UNSUPPORTED
    )
    apart = min(gaps.min(initial=9) - 0.65 * candidate.edge - 0.04, -beyond - 0.8 * candidate.edge - 0.1)
    tilted *= max(float(chance(-apart / 0.04)), UNSUPPORTED)
    clear = float(chance((gaps.min(initial=9) - 0.4 * candidate.edge) / 0.025))
    under = chance((0.4 * candidate.edge - _gaps(middle, supports)) / 0.025) * np.minimum(supports[:, 3] / 0.5, 1)
    on_checker *= 0 if tray else under.max(initial=UNSUPPORTED)
    tilted *= 1 - clear * float(chance((10 - candidate.look.tilt) / 2.5))  # on the floor, a slight tilt falls flat
    by_looks = 0 if tray else np.clip(np.log((off + 1e-9) / (1 - off + 1e-9)), -4, 4)
    off = float(chance(by_looks + (beyond + 0.03) / 0.07))
    lies = np.array([valid + 1e-6, tilted, on_checker])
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
