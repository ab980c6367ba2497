"""A camera over a make-believe table: scenes in, pictures out."""

from dataclasses import replace

import cv2
import numpy as np

from companion.sighting import CUBE_FACES, Layout, Lie
from companion.sim.draw.board import Board
from companion.sim.draw.canvas import Array, Canvas, Lamp, View
from companion.sim.draw.checkers import CheckerSet, Manner, borne_off, lay_out
from companion.sim.draw.dice import Die, DieLook, draw_die
from companion.sim.draw.exposure import lighting
from companion.sim.draw.filming import IDEAL, Conditions, Filming
from companion.sim.draw.hands import draw_hand
from companion.sim.draw.resting import Terrain
from companion.sim.draw.textures import Textures
from companion.sim.scene import CubeAt, DieAt, Scene


class SimCamera:
    """The seed chooses the board, the checkers, the dice, the light and the angle.

    `plain` gives a tournament board in even light. With `tray` the camera hangs over an empty dice tray instead.
    `conditions=ROUGH` gives a worn, ornate board under a cheap camera; pass `draw` the time to film it.
    """

    def __init__(
        self,
        seed: int,
        size: tuple[int, int] = (1920, 1080),
        plain: bool = False,
        tray: bool = False,
        conditions: Conditions = IDEAL,
    ) -> None:
        rng = np.random.default_rng([seed, 99])
        self._seed, self._tray, self._board = seed, tray, Board(rng, plain or tray, tray)
        measures = self._board.measures
        textures = Textures() if conditions.textured and not tray else None
        if textures:
            self._board.dress(rng, textures)
        lamp = Lamp(np.array([-0.3, -0.3, 0.9055]), 0.35, 0.05, 0.6) if plain else Lamp.random(rng)
        self._pieces = CheckerSet(rng, self._board, lamp, plain, textures)
        self._manner = Manner(5, "between", 0.2) if plain else replace(Manner.random(rng), stacking="between")
        self._looks = [DieLook(rng, plain=plain), DieLook(rng, plain=plain)]
        self._cube = DieLook(rng, cube=True, plain=plain)
        middle, distance = np.array([measures.width / 2, measures.depth / 2, 0]), rng.uniform(20, 32)
        eye = middle + distance * np.array([*rng.normal(0, 0.05 if plain else 0.13, 2).clip(-0.3, 0.3), 1])
        if conditions.lean is not None:
            lean, turn = np.radians(conditions.lean), rng.uniform(0, 2 * np.pi)
            eye = middle + distance * np.array([np.sin(lean) * np.cos(turn), np.sin(lean) * np.sin(turn), np.cos(lean)])
        fit = min(size[1] / (measures.depth + 3), size[0] / (measures.width + 6))
        view = View.looking(eye, middle, fit * float(np.linalg.norm(eye - middle)), rng.normal(0, 0.025), size)
        self._filming = Filming(conditions, size, seed)
        self.corners = tuple((float(x), float(y)) for x, y in self._filming.bent(view.project(measures.corners)))
        self._empty = Canvas(view, lamp)
        self._board.draw(self._empty)
        self._gain = lighting(rng, size, fit, 0.03 if plain else rng.uniform(0.02, 0.12))
        if plain:  # white light
            self._gain = cv2.merge([self._gain[..., 1]] * 3)
        self._laid: tuple[Layout, Terrain, Canvas] | None = None
        self._resting: dict[DieAt | CubeAt, Die] = {}
        self._last: tuple[Scene, Array] | None = None

    def draw(self, scene: Scene, t: float | None = None) -> Array:
        """With a time in seconds, the picture also has the shadows, sway, exposure and noise of that moment."""
        if self._last is None or self._last[0] != scene:
            self._last = scene, self._filming.through_lens(self._draw(scene))
        return self._last[1] if t is None else self._filming.at(self._last[1], t)

    def spot(self, die: DieAt) -> tuple[float, float]:
        """Where a die of the last scene came to rest."""
        x, y, _ = self._resting[die].centre.tolist()
        return x / self._board.measures.width, y / self._board.measures.depth

    def _draw(self, scene: Scene) -> Array:
        terrain, laid = self._lay(Layout() if self._tray else scene.layout)
        canvas, measures = laid.copy(), self._board.measures
        things: list[DieAt | CubeAt] = [*scene.dice, *([scene.cube] if scene.cube and not self._tray else [])]
        self._resting = {thing: die for thing, die in self._resting.items() if thing in things}
        for thing in things:
            if thing not in self._resting:
                self._resting[thing] = self._settle(thing, terrain)
            draw_die(canvas, self._resting[thing], (0, self._pieces.thickness, measures.wall))
        for hand in scene.hands:
            top = hand.seat == "top"
            tips = np.array([hand.x * measures.width, hand.y * measures.depth])
            draw_hand(canvas, np.random.default_rng([self._seed, top]), tips, np.pi / 2 if top else -np.pi / 2)
        picture = cv2.multiply(canvas.picture, self._gain, scale=scene.light / 128)
        if any(scene.knock):
            shift = np.column_stack([np.eye(2), np.array(scene.knock) * canvas.view.size[0]])
            picture = cv2.warpAffine(picture, shift, canvas.view.size, borderMode=cv2.BORDER_REPLICATE)
        return picture

    def _lay(self, layout: Layout) -> tuple[Terrain, Canvas]:
        if self._laid is None or self._laid[0] != layout:
            measures, canvas = self._board.measures, self._empty.copy()
            checkers = lay_out(layout, measures, self._pieces, self._manner, self._seed)
            checkers += [] if self._tray else borne_off(layout, measures, self._pieces)
            self._pieces.draw(canvas, checkers)
            self._laid = layout, Terrain(measures, self._pieces, checkers), canvas
        return self._laid[1:]

    def _settle(self, thing: DieAt | CubeAt, terrain: Terrain) -> Die:
        """Rest it as near its spot as its lie allows."""
        spot = np.array([thing.x * terrain.size.width, thing.y * terrain.size.depth])
        lie: Lie
        if isinstance(thing, DieAt):
            look, face, lie, spin = self._looks[thing.pair % 2], thing.value - 1, thing.lie, np.radians(thing.spin)
        else:
            look, face, spin = self._cube, CUBE_FACES.index(thing.face), 0.05
            lie = "valid" if 0 < thing.x < 1 and abs(thing.x - 0.5) > 0.03 else "off_board"
        rng = np.random.default_rng([self._seed, face, int(abs(thing.x * thing.y) * 1e4)])
        supports = [np.array([c.x, c.y]) for c in terrain.checkers if c.where == "point"]
        supports = sorted(supports, key=lambda s: float(np.hypot(*(s - spot)))) or [np.array([0.1, spot[1]])]
        for attempt in range(200):
            near = supports[attempt // 5 % len(supports)] if lie in ("tilted", "on_checker") else spot
            near = near + rng.normal(0, 0.02 * attempt, 2)
            die = terrain.rest(rng, look, face, near, lie, spin, list(self._resting.values()))
            if die and lie == "valid" and isinstance(thing, DieAt) and thing.touching:
                return terrain.slid(die, list(self._resting.values()))
            if die and (lie != "tilted" or die.tilt > 20):
                return die
        raise ValueError(f"there is nowhere for {thing} to lie")
