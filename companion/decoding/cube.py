"""Who may double, and what the look of the cube costs a history."""

import math

from companion import tuning
from companion.decoding.history import State
from companion.record.events import Refusal
from companion.record.settings import Settings
from companion.rules import Cube
from companion.sighting import CUBE_FACES, SeenCube
from companion.tracking.tracker import cube_side


def refusal(settings: Settings, state: State, player: int) -> Refusal | None:
    if not settings.cube:
        return "no_cube"
    if state.crawford(settings):
        return "crawford"
    if state.opening:
        return "opening"
    if state.cube.owner == 1 - player:
        return "opponents_cube"
    return "limit" if settings.cube_limit and 2 * state.cube.value > settings.cube_limit else None


def may_beaver(settings: Settings) -> bool:
    return settings.money and settings.beavers


def shows(cube: SeenCube, value: int) -> float:
    """The chance that the cube shows this value. The 64 face stands for 1."""
    face = 64 if value == 1 else value
    return cube.faces[CUBE_FACES.index(face)] if face in CUBE_FACES else max(cube.faces)


def cube_cost(seen: SeenCube, state: State) -> float:
    offered = state.offer is not None
    face = math.log(max(seen.faces) / (shows(seen, state.cube.value * (1 + offered)) + 1e-9))
    if seen.on_surface != offered:
        place = tuning.CUBE_OFFERED * (max(seen.faces) if seen.on_surface else 1)  # a vague one may be no cube at all
    else:
        place = 0.0 if offered or _holder(seen, state) == state.cube.owner else tuning.CUBE_SIDE
    return min(face, tuning.CUBE_FACE) + place


def cube_as_seen(seen: SeenCube | None, state: State) -> Cube | None:
    """The cube, if it surely lies otherwise than the state has it."""
    if seen is None or seen.on_surface or max(seen.faces) < 0.9 or shows(seen, state.cube.value) > 0.5:
        return None
    holder = _holder(seen, state)
    return None if holder is None or seen.value == 64 else Cube(seen.value, holder)


def _holder(seen: SeenCube, state: State) -> int | None:
    side = cube_side(seen)
    return state.seating.at("bottom" if side > 0 else "top") if side else None
