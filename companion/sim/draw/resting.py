"""Find where a die can come to rest among the checkers and walls."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from companion.sighting import Lie
from companion.sim.draw.board import Measures, inside
from companion.sim.draw.canvas import Array
from companion.sim.draw.checkers import Checker, CheckerSet
from companion.sim.draw.dice import Die, DieLook

TRIES = 40


def turned(spin: Array, tilt: Array, axis: Array) -> Array:
    """Rotations by `spin` about the vertical and then by `tilt` about a level `axis`; all angles in radians."""

    def about(first: int, second: int, angle: Array) -> Array:
        turn = np.tile(np.eye(3), (len(angle), 1, 1))
        turn[:, first, first] = turn[:, second, second] = np.cos(angle)
        turn[:, second, first], turn[:, first, second] = np.sin(angle), -np.sin(angle)
        return turn

    return np.asarray(about(0, 1, axis) @ about(1, 2, tilt) @ about(0, 1, spin - axis))


@dataclass(frozen=True)
class Terrain:
    size: Measures
    pieces: CheckerSet
    checkers: list[Checker]

    def height(self, x: Array, y: Array) -> Array:
        height, radius = self.size.ground(x, y), self.pieces.radius
        box = (x.min() - radius, y.min() - radius, x.max() + radius, y.max() + radius)
        for c in self.checkers:
            if box[0] < c.x < box[2] and box[1] < c.y < box[3]:
                height = np.maximum(
                    height, ((x - c.x) ** 2 + (y - c.y) ** 2 < radius**2) * (c.z + self.pieces.thickness)
                )
        return height

    def slid(self, die: Die, others: list[Die]) -> Die:
        """A flat die, pushed up against the nearest checker, wall or other die."""
        spot = die.centre[:2]
        x0, y0, x1, y1 = next(half for half in self.size.halves if inside(half, spot[0], spot[1]))
        things = [(c.x, c.y) for c in self.checkers if c.where == "point"] + [tuple(o.centre[:2]) for o in others]
        towards = np.array([*things, (x0, spot[1]), (x1, spot[1]), (spot[0], y0), (spot[0], y1)]) - spot
        way = towards[np.hypot(*towards.T).argmin()]
        steps = np.linspace(0, 1, int(np.hypot(*way) / 0.015) + 2)[:, None] * way
        skin = die.skin + np.pad(steps, ((0, 0), (0, 1)))[:, None]
        blocked = (self.height(skin[..., 0], skin[..., 1]) > skin[..., 2] + 1e-3).any(axis=1)
        for other in others:
            blocked |= (np.abs((skin - other.centre) @ other.turn).max(axis=2) < other.look.edge * 0.51).any(axis=1)
        return replace(die, centre=die.centre + np.append(steps[max(int(blocked.argmax()) - 1, 0)], 0))

    def rest(
        self, rng: Generator, look: DieLook, face: int, spot: Array, lie: Lie, spin: float, others: list[Die]
    ) -> Die | None:
        """A die that lies so, as near the spot as it can. None if there is no such place near by."""
        spots = spot + rng.normal(0, 0.22, (TRIES, 2)) * np.linspace(0, 1.6, TRIES)[:, None]
        tilt = np.radians(rng.uniform(8, 45) if rng.random() < 0.6 else rng.uniform(30, 45)) * (lie == "tilted")
        square = spin + rng.integers(4, size=TRIES) * np.pi / 2  # most dice lean on an edge, some on a corner
        turns = turned(np.full(TRIES, spin), np.full(TRIES, tilt), square + rng.normal(0, 0.45, TRIES))
        skin = look.skin @ turns.transpose(0, 2, 1)
        under = self.height(skin[..., 0] + spots[:, :1], skin[..., 1] + spots[:, 1:])
        for other in others if lie == "tilted" else ():  # it may lean on the other die
            over = (skin[..., :2] + spots[:, None] - other.centre[:2]) @ other.turn[:2, :2]
            under = np.maximum(
                under, (np.abs(over).max(axis=2) < other.look.edge * 0.52) * (other.centre[2] + other.look.edge / 2)
            )
        z, on_floor = (under - skin[..., 2]).max(axis=1), -skin[..., 2].min(axis=1)
        middle = self.height(*spots.T)
        on_surface = np.any([inside(half, *spots.T) for half in self.size.halves], axis=0)
        level = np.abs(z - on_floor - middle) < 1e-3
        # With an edge on the floor, a die only a little tilted would fall flat.
        propped = (z > on_floor + 1e-3) & (z < on_floor + under.max(axis=1) - 0.015)
        propped &= tilt > np.radians(27) or z > on_floor + 0.4 * self.pieces.thickness
        fits = {
            "valid": on_surface & level & (middle == 0),
            "on_checker": on_surface & level & (middle > 0),
            "off_board": ~on_surface & level,
            "tilted": on_surface & propped,
        }[lie]
        for other in others:
            fits &= np.hypot(*(spots - other.centre[:2]).T) > (look.edge + other.look.edge) * (
                0.48 if lie == "tilted" else 0.56
            )
        if not fits.any():
            return None
        best = np.where(fits, z, np.inf).argmin() if lie == "tilted" else fits.argmax()
        return Die(look, face, np.array([*spots[best], z[best]]), turns[best], lie)
