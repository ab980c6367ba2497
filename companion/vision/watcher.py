"""Follow a board through a stream of frames."""

from dataclasses import replace

import cv2
import numpy as np

from calibration import lattice
from calibration.colours import Palette
from calibration.geometry import Corners, Geometry
from calibration.profile import Profile
from companion.sighting import PLACES, Layout, Sighting
from companion.vision import finding
from companion.vision.blocks import find_blocks
from companion.vision.changes import changes
from companion.vision.checkers import BAR
from companion.vision.lookout import Lookout
from companion.vision.memory import Memory
from companion.vision.motion import CELL, Motion, difference, grown
from companion.vision.nets import STRIDE, Array, brightest, maps_of
from companion.vision.ornaments import Ornaments
from companion.vision.reading import Reading, covered, interpret, place_windows
from companion.vision.squared import Squaring

SEARCH_EVERY = 1.5  # seconds
CONTEXT = 3  # cells round a change that the net is shown; the outermost of them are not believed
KNOCKED = 0.1  # pitches


class Watcher(Lookout):
    """With neither a profile nor corners it finds the board itself."""

    def __init__(self, profile: Profile | None = None, corners: Corners | None = None) -> None:
        super().__init__(profile, corners)
        self._palette = profile.palette if profile else None
        self._memory, self._ornaments = Memory(), Ornaments()
        self._reading: Reading | None = None
        self._clear: Reading | None = None  # the last reading of which all was in view
        self._evidence_of: tuple[Array, Array] = (self._sighting.places, self._sighting.bar)
        self._windows: list[tuple[slice, slice]] = []
        self._searched: tuple[float, Array | None] = (-np.inf, None)
        self._agreement = 0.0  # of the fit, when it was made
        self._last_fit: Geometry | None = None

    def confirm(self, layout: Layout) -> None:
        """The last clear look showed exactly this."""
        if self._clear is None:
            return
        self._memory.learn(self._clear, layout)
        self._ornaments.learn(self._clear.picture)
        if now := self._reading:
            blocks = self._ornaments.without(now.blocks, now.squaring, now.picture)
            if blocks != now.blocks:
                self._reading = interpret(now.squaring, now.picture, now.maps, blocks, self._palette)
                self._unseen = None
        checkers = self._clear.checkers
        owners = np.sign([*layout.places, 0])[checkers.places] * (checkers.presence > 0.5)
        if (owners < 0).any() and (owners > 0).any():
            self._palette = Palette.of(*(checkers.colours[owners == sign].mean(axis=0) for sign in (-1, 1)))

    def unlearn(self) -> None:
        self._memory, self._unseen = Memory(), None
        if self._reading:
            self._evidence_of = self._memory.recall(self._reading)

    def set_corners(self, corners: Corners | None) -> None:
        super().set_corners(corners)
        self._last_fit, self._searched = None, (-np.inf, None)
        self.unlearn()

    def _search(self, frame: Array, t: float) -> None:
        """Searching is costly, so it is tried now and then, and never twice on the same picture."""
        when, searched = self._searched
        if t - when < SEARCH_EVERY:
            return
        small = cv2.resize(frame[::4, ::4], (64, 36), interpolation=cv2.INTER_AREA)
        if searched is not None and difference(small, searched).max() < 12:
            return
        self._searched = (t, small)
        rough = self._last_fit if self._last_fit and self._last_fit.size == frame.shape[1::-1] else self._rough(frame)
        fit = finding.refine(frame, rough) if rough else None
        if fit is None or fit.agreement < finding.PLAINLY_FOUND:
            found = finding.find(frame) if not self._given or self._last_fit else None
            if found and (fit is None or found.agreement > fit.agreement + 0.05):
                fit = replace(found, geometry=_facing(found.geometry, rough))
        if fit and fit.agreement > finding.FOUND:
            self._adopt(fit)
        elif rough and self._given and not self._last_fit and brightest(frame) > 40:
            self._adopt(finding.Fit(rough, 0))  # points that the net cannot make out: take the corners on trust

    def _adopt(self, fit: finding.Fit) -> None:
        self._place(fit.geometry)
        self._agreement, self._reading, self._clear = fit.agreement, None, None
        self._ornaments = Ornaments()
        self._last_fit = fit.geometry if fit.agreement else None

    def _read(self, frame: Array, motion: Motion, cells: Array, t: float) -> None:
        assert self._squaring is not None
        squaring, earlier = self._squaring, self._reading
        picture = squaring(frame)
        known = self._unchanged(earlier.blocks, motion) if earlier else []
        maps = self._fresh_maps(picture, motion, cells, t)
        if cells.mean() > 0.1 and not self._in_place(squaring, maps):
            self._motion, self._searched = None, (self._searched[0], None)
            self._search(frame, t)
            if self._motion is None:
                self._squaring = None
            return
        hints = [block.hint for block in earlier.blocks if block not in known] if earlier else []
        hints += changes(squaring, picture, self._clear.picture, maps, self.die_edge) if self._clear else []
        blocks = find_blocks(frame, squaring, maps, known, self.die_edge, hints)
        landed = [block for block in blocks if block.is_die and block.presence > 0.5 and block not in known]
        if len(landed) == 1 and self._clear:  # of a die that matches the cloth, only a pip may show
            specks = changes(squaring, picture, self._clear.picture, maps, self.die_edge, least=0)
            blocks = find_blocks(frame, squaring, maps, blocks, self.die_edge, specks)
        blocks = self._ornaments.without(blocks, squaring, picture)
        self._reading = reading = interpret(squaring, picture, maps, blocks, self._palette, self._clear)
        self._note_dice([block for block in reading.blocks if block not in known])
        self._cover(reading.covered)
        self._evidence_of = self._memory.recall(reading)
        self._windows = place_windows(squaring, self._evidence_of[0].argmax(axis=1) - 15, 1 / CELL)

    def _fresh_maps(self, picture: Array, motion: Motion, cells: Array, t: float) -> Array:
        """The last reading's maps, made anew where the picture has changed."""
        rows, columns = cells.shape
        if self._reading is None or cells.mean() > 0.3:
            motion.mark_read(slice(0, rows), slice(0, columns), t)
            return maps_of("boards", picture)
        maps, white, step = self._reading.maps.copy(), brightest(picture), CELL // STRIDE
        boxes = cv2.connectedComponentsWithStats(grown(cells, CONTEXT).astype(np.uint8))[2][1:, :4]
        for x, y, width, height in boxes.tolist():
            part = maps_of("boards", picture[y * CELL : (y + height) * CELL, x * CELL : (x + width) * CELL], white)
            left, top = 2 * (x > 0), 2 * (y > 0)
            right, bottom = width - 2 * (x + width < columns), height - 2 * (y + height < rows)
            inner = (..., slice(top * step, bottom * step), slice(left * step, right * step))
            maps[:, y * step :, x * step :][inner] = part[inner]
            motion.mark_read(slice(y + top, y + bottom), slice(x + left, x + right), t)
        return maps

    def _in_place(self, squaring: Squaring, maps: Array) -> bool:
        """Whether the points that are in view are still where the fit has them."""
        geometry = squaring.geometry
        strengths, steps = lattice.agreement(geometry, *finding.landmarks(squaring, maps))
        x, y = (squaring.pixels(geometry.landmarks.reshape(-1, 2)) // STRIDE).astype(int).T
        in_view = ~grown(covered(maps), 4)[y, x]
        if not self._agreement:
            # Corners taken on trust: once points show, try again for a real fit.
            return self._reading is None or bool(strengths.mean() < finding.FOUND + 0.1)
        if in_view.sum() < 16:
            return bool(in_view.sum() > 4)
        seen = strengths > 0.3
        return bool(
            strengths[in_view].mean() > self._agreement / 2
            and seen.any()
            and (np.median(np.hypot(*steps[seen].T)) < KNOCKED + 0.15 * (1 - self._agreement) or self._reading is None)
        )

    def _tell(self, motion: Motion, unseen: Array) -> Sighting:
        if (reading := self._reading) is None:
            return Sighting(0)
        places, bar = (rows.copy() for rows in self._evidence_of)
        hidden = np.array([(unseen[window] & motion.surface[window]).any() for window in self._windows])
        places[hidden[:PLACES]] = 1
        bar[:] = 1 if hidden[BAR] else bar
        dice = tuple(die for block, die in reading.dice if not unseen[motion.cell(block.seen_at)])
        cube = reading.cube
        if cube and unseen[motion.cell(np.array([cube.x, cube.y]) * reading.geometry.extent)]:
            cube = None
        sighting = Sighting(0, 0, places, bar, dice, cube, motion.obscured(unseen))
        if sighting.clear:
            self._clear = reading
        return sighting

    @property
    def reading(self) -> Reading | None:
        """The last one with the whole board in view."""
        return self._clear

    def colours(self) -> dict[str, str]:
        """The board's and the checkers' colours, for drawing its likeness."""
        if self._clear is None or self._palette is None:
            return {}
        reading, geometry = self._clear, self._clear.geometry
        inward = geometry.landmarks[[0, 3]] * 0.35 + geometry.landmarks[[1, 2]] * 0.65
        bare = np.abs(reading.places.argmax(axis=1) - 15).reshape(2, 12) < 3
        odd = np.add.outer([0, 1], np.arange(12)) % 2 == 1
        spots = {
            "surface": geometry.landmarks[[1, 2], :11].reshape(-1, 2) + np.array([0.5, 0]),
            "frame": np.column_stack(
                [np.full(15, geometry.width / 2 - geometry.bar / 4), np.linspace(0, geometry.depth, 15)]
            ),
            "point_a": inward[~odd & (bare | ~(bare & ~odd).any())],
            "point_b": inward[odd & (bare | ~(bare & odd).any())],
        }
        colours = {"dark": np.array(self._palette.dark), "light": np.array(self._palette.light)}
        for name, some in spots.items():
            x, y = reading.squaring.pixels(some).astype(int).T
            colours[name] = np.median(reading.picture[y, x], axis=0) * 245 / brightest(reading.picture)
        return {name: "#" + bgr[::-1].clip(0, 255).astype(np.uint8).tobytes().hex() for name, bgr in colours.items()}

    def profile(self, name: str) -> Profile:
        return replace(super().profile(name), palette=self._palette)


def _facing(geometry: Geometry, earlier: Geometry | None) -> Geometry:
    """With the same row as its top as before, so that every place keeps its number."""
    if earlier is None:
        return geometry
    along, before = (np.subtract(g.corners[1], g.corners[0]) for g in (geometry, earlier))
    return geometry if along @ before >= 0 else geometry.turned()
