"""Watch a dice tray. Its corners are given: there is no pattern to find it by."""

import numpy as np

from calibration.geometry import Corners, Geometry
from calibration.profile import Profile
from companion.sighting import Sighting
from companion.vision.blocks import USUAL_EDGE, Block, find_blocks
from companion.vision.dice import judge_die
from companion.vision.lookout import Lookout
from companion.vision.motion import Motion
from companion.vision.nets import Array, maps_of
from companion.vision.reading import covered
from companion.vision.squared import Squaring

WIDTHS = (5.0, 8.0, 13.0)  # pitches: trays of about 10, 17 and 28 dice across


class TrayWatcher(Lookout):
    """A tray has no points to give the scale, so a pitch is set from the first dice that are seen in it."""

    tray = True

    def __init__(self, corners: Corners | None = None, profile: Profile | None = None) -> None:
        super().__init__(profile, corners)
        self._blocks: list[Block] = []

    def _search(self, frame: Array, t: float) -> None:
        if rough := self._rough(frame):
            if self._given:
                rough, self._edges = Geometry.through(rough.quad, rough.size, WIDTHS[1]), []
            self._blocks = []
            self._place(rough)

    def _read(self, frame: Array, motion: Motion, cells: Array, t: float) -> None:
        assert self._squaring is not None
        if not self._edges and (scaled := _scaled_to_dice(frame, self._squaring.geometry)):
            self._edges = [USUAL_EDGE]
            self._place(scaled)
            return
        maps, known = maps_of("boards", self._squaring(frame)), self._unchanged(self._blocks, motion)
        self._blocks = find_blocks(frame, self._squaring, maps, known, self.die_edge)
        self._note_dice([block for block in self._blocks if block not in known])
        self._cover(covered(maps))
        motion.mark_read(slice(0, cells.shape[0]), slice(0, cells.shape[1]), t)

    def _tell(self, motion: Motion, unseen: Array) -> Sighting:
        assert self.geometry is not None
        obstacles = np.array([block.obstacle for block in self._blocks])
        in_view = [block for block in self._blocks if block.is_die and not unseen[motion.cell(block.seen_at)]]
        dice = tuple(judge_die(block, self.geometry, obstacles, tray=True) for block in in_view)
        return Sighting(0, dice=dice, obscured=motion.obscured(unseen))


def _scaled_to_dice(frame: Array, tray: Geometry) -> Geometry | None:
    """The tray at the scale that makes its dice the usual size. None while no die is in it."""
    widths = []
    for width in WIDTHS:
        squaring = Squaring(Geometry.through(tray.quad, tray.size, width))
        blocks = find_blocks(frame, squaring, maps_of("boards", squaring(frame)))
        widths += [width * USUAL_EDGE / block.edge for block in blocks if block.is_die and block.presence > 0.95]
    return Geometry.through(tray.quad, tray.size, float(np.clip(np.median(widths), 3, 20))) if widths else None
