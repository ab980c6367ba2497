"""What a camera over a board and one over a dice tray have in common."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from calibration.geometry import Corners, Geometry
from calibration.profile import Profile
from companion.errors import BadInput
from companion.sighting import Sighting
from companion.vision import problems
from companion.vision.blocks import Block
from companion.vision.corners import checked
from companion.vision.motion import CELL, Motion, any_in_blocks, grown
from companion.vision.nets import STRIDE, Array
from companion.vision.overlay import outline
from companion.vision.squared import Squaring

EVIDENCE_PITCH = 52


class Lookout(ABC):
    """Give `see` every frame. It does the costly reading only where the picture has changed and come to rest."""

    tray = False

    def __init__(self, profile: Profile | None = None, corners: Corners | None = None) -> None:
        self._profile = profile
        self._given = None if corners is None else checked(corners)
        self._frame: Array | None = None
        self._motion: Motion | None = None
        self._squaring: Squaring | None = None
        self._evidence: Squaring | None = None
        self._sighting = Sighting(0)
        self._unseen: Array | None = None
        self._covered: Array | bool = False
        self._edges: list[float] = [profile.die_edge] * 3 if profile and profile.die_edge else []
        self.readings = 0

    @abstractmethod
    def _search(self, frame: Array, t: float) -> None:
        """Try to place the board, by `_place`."""

    @abstractmethod
    def _read(self, frame: Array, motion: Motion, cells: Array, t: float) -> None:
        """Read at least these cells, and tell `motion` which were read."""

    @abstractmethod
    def _tell(self, motion: Motion, unseen: Array) -> Sighting:
        """The last reading, less whatever lies in these cells."""

    def see(self, frame: Array, t: float) -> Sighting:
        if self._frame is not None and frame.shape != self._frame.shape:
            self._given = self._motion = self._squaring = None
        self._frame = frame
        if self._motion is None:
            self._search(frame, t)
        if (motion := self._motion) is None:
            return Sighting(t, self._sighting.look + 1)
        motion.see(frame, t)
        if (cells := motion.due(t)) is not None:
            self._read(frame, motion, cells, t)
            self.readings, self._unseen = self.readings + 1, None
        if self._motion is not motion:  # the board was placed anew
            return Sighting(t, self._sighting.look + 1)
        unseen = motion.moving | motion.stale | self._covered
        if self._unseen is None or (unseen != self._unseen).any():
            self._sighting = replace(self._tell(motion, unseen), look=self._sighting.look + 2)
            self._unseen = unseen
        return replace(self._sighting, t=t)

    def _place(self, geometry: Geometry) -> None:
        self._motion, self._squaring = Motion(geometry), Squaring(geometry)
        self._evidence, self._unseen, self._covered = None, None, False

    def _cover(self, covered: Array) -> None:
        self._covered = any_in_blocks(covered, CELL // STRIDE)

    def _unchanged(self, blocks: list[Block], motion: Motion) -> list[Block]:
        changed = grown(motion.stale) | motion.touched
        return [block for block in blocks if not changed[motion.cell(block.seen_at)]]

    def _note_dice(self, blocks: list[Block]) -> None:
        edges = [block.edge for block in blocks if block.is_die and block.presence > 0.95]
        self._edges = (self._edges + edges)[-30:]

    @property
    def die_edge(self) -> float | None:
        return float(np.median(self._edges)) if len(self._edges) > 1 else None

    @property
    def geometry(self) -> Geometry | None:
        return self._squaring.geometry if self._squaring else None

    @property
    def corners(self) -> Corners | None:
        return self.geometry.corners if self.geometry else None

    def set_corners(self, corners: Corners | None) -> None:
        """Start again from these corners, or with None from none."""
        size = None if self._frame is None else (self._frame.shape[1], self._frame.shape[0])
        self._given = None if corners is None else checked(corners, size)
        self._motion = self._squaring = self._profile = None

    def _rough(self, frame: Array) -> Geometry | None:
        """Where the given corners, or else the profile, put the board."""
        size = (frame.shape[1], frame.shape[0])
        if self._given:
            return Geometry.through(checked(self._given, size), size)
        if self._profile is None:
            return None
        saved = self._profile.geometry
        scale = np.array(size) / saved.size
        return replace(saved, size=size, quad=tuple((x, y) for x, y in (np.array(saved.quad) * scale).tolist()))

    def outline(self) -> list[list[tuple[float, float]]]:
        return outline(self.geometry, self.tray) if self.geometry else []

    def picture(self) -> Array | None:
        """The board alone, from the last frame."""
        if self.geometry is None or self._frame is None:
            return None
        self._evidence = self._evidence or Squaring(self.geometry, EVIDENCE_PITCH, (1.9, 0.5))
        return self._evidence(self._frame)

    def problems(self) -> list[str]:
        if self._frame is None:
            return []
        if self.geometry is None:
            return [problems.not_found(self._frame, self.tray)]
        return problems.of_rig(self._frame, self.geometry, self.die_edge, self.tray)

    def profile(self, name: str) -> Profile:
        if self.geometry is None:
            raise BadInput(f"there is no profile to save: the {'tray' if self.tray else 'board'} has not been found")
        return Profile(name, self.geometry, self.tray, die_edge=self.die_edge)
