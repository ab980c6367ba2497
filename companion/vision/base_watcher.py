"""What a camera over a board and one over a dice tray have in common."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from calibration.geometry import Corners, Geometry
from calibration.profile import Profile
from companion.errors import BadInput
from companion.sighting import Flaw, Sighting
from companion.vision import problems
from companion.vision.arrivals import Arrivals
from companion.vision.corners import checked
from companion.vision.motion import Motion
from companion.vision.nets import Array
from companion.vision.overlay import outline
from companion.vision.squared import Squaring
from companion.vision.still import StillPicture, Update
from companion.vision.surface import EmptySurface
from companion.vision.tuning import CHECK_RIG_EVERY

EVIDENCE_PITCH = 52


class Placement:
    """What is known of the picture while the board stays where it was fitted."""

    def __init__(self, frame: Array, geometry: Geometry) -> None:
        self._fitted = Squaring(geometry)
        self.motion, self.surface = Motion(geometry), EmptySurface(self._fitted)
        self.still = StillPicture(self._fitted(frame))
        self._evidence: Squaring | None = None

    @property
    def squaring(self) -> Squaring:
        return self._fitted.shifted(self.motion.shift)

    def evidence(self, frame: Array) -> Array:
        self._evidence = self._evidence or Squaring(self._fitted.geometry, EVIDENCE_PITCH, (1.9, 0.5))
        return self._evidence.shifted(self.motion.shift)(frame)


class BaseWatcher(ABC):
    """Give `see` every frame. It does the costly reading only where the picture has changed and come to rest."""

    tray = False

    def __init__(self, profile: Profile | None = None, corners: Corners | None = None) -> None:
        self._profile = profile
        self._given = None if corners is None else checked(corners)
        self._frame: Array | None = None
        self._placed: Placement | None = None
        self._arrivals = Arrivals(profile.die_edge if profile else None)
        self._sighting = Sighting(0)
        self._unseen: Array | None = None
        self._rig_flaws: tuple[Flaw, ...] = ()
        self._rig_checked = -np.inf
        self.readings = 0

    @abstractmethod
    def _search(self, frame: Array, t: float) -> None:
        """Try to place the board, by `_place`."""

    @abstractmethod
    def _read(self, frame: Array, placed: Placement, update: Update, t: float) -> None:
        """Make sense of the still picture, of which some part is new."""

    @abstractmethod
    def _tell(self, motion: Motion, unseen: Array) -> Sighting:
        """The last reading, less whatever lies in these cells."""

    def see(self, frame: Array, t: float) -> Sighting:
        if self._frame is not None and frame.shape != self._frame.shape:
            self._given = self._placed = None
        self._frame = frame
        if self._placed is None:
            self._search(frame, t)
        if placed := self._placed:
            placed.motion.see(frame, t)
            if placed.motion.due(t) or placed.still.review_due(placed.motion, t):
                self._refresh(frame, placed, t)
        if placed is None or placed is not self._placed:
            flaws: tuple[Flaw, ...] = () if self._placed else (problems.why_unplaced(frame),)
            self._sighting = Sighting(
                t, self._sighting.look + (self._unseen is not None or flaws != self._sighting.flaws), flaws=flaws
            )
            self._unseen = None
            return self._sighting
        unseen = placed.motion.unseen
        if self._unseen is None or (unseen != self._unseen).any():
            sighting = self._tell(placed.motion, unseen)
            # Between corners that fit nothing, there is no telling blur or glare.
            flaws = sighting.flaws if "doubtful_fit" in sighting.flaws else sighting.flaws + self._rig_flaws
            self._sighting = replace(sighting, look=self._sighting.look + 1, flaws=flaws)
            self._unseen = unseen
        return replace(self._sighting, t=t)

    def _refresh(self, frame: Array, placed: Placement, t: float) -> None:
        placed.motion.steady(frame, t)
        picture = placed.squaring(frame)
        if (update := placed.still.update(picture, placed.motion, t)) is None:
            return
        if update.news:
            placed.surface.compare(placed.still.half, update.pixels, placed.still.white)
            self._read(frame, placed, update, t)
            self.readings, self._unseen = self.readings + 1, None
        relit = update.cells.mean() > 0.5
        if placed is self._placed and (relit or t - self._rig_checked > CHECK_RIG_EVERY) and update.clear.mean() > 0.7:
            self._rig_flaws = problems.rig_flaws(picture, placed.squaring, self.die_edge, self.tray)
            self._rig_checked, self._unseen = t, None

    def _place(self, frame: Array, geometry: Geometry) -> None:
        self._placed, self._rig_flaws, self._rig_checked = Placement(frame, geometry), (), -np.inf
        self._arrivals.refit()

    @property
    def die_edge(self) -> float | None:
        return self._arrivals.die_edge

    @property
    def geometry(self) -> Geometry | None:
        return self._placed.squaring.geometry if self._placed else None

    @property
    def corners(self) -> Corners | None:
        return self.geometry.corners if self.geometry else None

    def set_corners(self, corners: Corners | None) -> None:
        """Start again from these corners, or with None from none."""
        size = None if self._frame is None else (self._frame.shape[1], self._frame.shape[0])
        self._given = None if corners is None else checked(corners, size)
        self._placed = self._profile = None

    @property
    def _by_hand(self) -> bool:
        return self._given is not None or (self._profile is not None and self._profile.by_hand)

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
        return self._placed.evidence(self._frame) if self._placed and self._frame is not None else None

    def problems(self) -> list[str]:
        """Advice on the rig. It is stricter than a sighting's flaws."""
        if self._frame is None:
            return []
        if self.geometry is None:
            return [problems.not_found(self._frame, self.tray)]
        return problems.of_rig(self._frame, self.geometry, self.die_edge, self.tray)

    def profile(self, name: str) -> Profile:
        if self.geometry is None:
            raise BadInput(f"there is no profile to save: the {'tray' if self.tray else 'board'} has not been found")
        return Profile(name, self.geometry, self.tray, die_edge=self.die_edge, by_hand=self._by_hand)
