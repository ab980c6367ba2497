"""What a camera over a board and one over a dice tray have in common."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cache

import numpy as np

from calibration.geometry import Corners, Geometry
from calibration.profile import Profile
from companion.devices.camera import Box, Frame
from companion.errors import BadInput
from companion.language import tr
from companion.sighting import Doubt, Flaw, Sighting
from companion.vision import problems
from companion.vision.corners import checked
from companion.vision.motion import Motion
from companion.vision.nets import Array
from companion.vision.overlay import outline
from companion.vision.second_look import SecondLook
from companion.vision.squared import Squaring
from companion.vision.still import StillPicture, Update
from companion.vision.surface import EmptySurface
from companion.vision.tracker import DiceTracker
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
        self._evidence = self._evidence or Squaring(self._fitted.geometry, EVIDENCE_PITCH, (1.9, 0.5), coarse=4)
        return self._evidence.shifted(self.motion.shift)(frame)


class BaseWatcher(ABC):
    """Give `see` every frame. It does the costly reading only where the picture has changed and come to rest."""

    tray = False

    def __init__(self, profile: Profile | None = None, corners: Corners | None = None) -> None:
        self._profile = profile
        self._given = None if corners is None else checked(corners)
        self._frame: Frame | None = None
        self._placed: Placement | None = None
        self._tracker = DiceTracker(profile.die_edge if profile else None)
        self._sighting = Sighting(0)
        self._unseen: Array | None = None
        self._rig_flaws: tuple[Flaw, ...] = ()
        self._rig_checked = -np.inf
        self._doubts: list[SecondLook] = []
        self._read_at = -np.inf
        self.readings = self.second_looks = 0

    @abstractmethod
    def _search(self, frame: Array, t: float) -> None:
        """Try to place the board, by `_place`."""

    @abstractmethod
    def _read(self, frame: Array, placed: Placement, update: Update, t: float) -> None:
        """Make sense of the still picture, of which some part is new."""

    @abstractmethod
    def _tell(self, motion: Motion, unseen: Array) -> Sighting:
        """The last reading, less whatever lies in these cells."""

    def _doubted_cells(self, placed: Placement, doubt: Doubt) -> Array:
        return np.full_like(placed.motion.surface, doubt.dice and not self._pair_in_view(placed.motion))

    def _pair_in_view(self, motion: Motion) -> bool:
        """A plain pair of dice needs only close-ups. Without one, a doubt about the dice has the table searched."""
        pair = self._tracker.plain_pair
        return bool(pair) and not any(motion.unseen[motion.cell(die.seen_at)] for die in pair)

    def _read_again(self, placed: Placement, new_maps: bool, t: float) -> None:
        """Make sense of the dice once more after a second look, and of the maps if it has bettered those."""
        self._unseen = None

    def look_again(self, doubt: Doubt) -> None:
        """Reads what is doubted more closely over the next frames, and then raises `second_looks`."""
        self._doubts.append(look := SecondLook(doubt, t := self._sighting.t))
        if self._placed and self._frame and t > self._read_at:  # the frame in hand is not the one that was read
            self._glance(look, self._frame, self._placed)

    def lose_sight(self) -> None:
        """No frames are coming, so every doubt has had all the answer that it can get."""
        self.second_looks, self._doubts = self.second_looks + len(self._doubts), []

    def see(self, frame: Frame) -> Sighting:
        if self._frame and frame.size != self._frame.size:
            self._given = self._placed = None
        self._frame, t = frame, frame.t
        if self._placed is None:
            self._search(frame.picture, t)
        if placed := self._placed:
            placed.motion.see(frame)
            hurried = bool(self._doubts)  # a reading that can wait must not hold up their answer
            if placed.motion.due(t, hurried) or (not hurried and placed.still.review_due(placed.motion, t)):
                self._refresh(frame, placed)
        answered = self.second_looks
        if placed is None or placed is not self._placed:
            self.lose_sight()
            flaws: tuple[Flaw, ...] = () if self._placed else (problems.why_unplaced(frame.picture),)
            before = self._sighting
            news = before.dice is not None or flaws != before.flaws or self.second_looks != before.second_looks
            self._sighting = Sighting(t, before.look + news, flaws=flaws, second_looks=self.second_looks)
            return self._sighting
        for look in list(self._doubts):
            self._glance(look, frame, placed)
            if look.due(t):
                self._answer(look, frame, placed)
        unseen = placed.motion.unseen
        if self._unseen is None or (unseen != self._unseen).any() or self.second_looks != answered:
            self._sighting, self._unseen = self._new_sighting(frame, placed), unseen
        self._sighting = replace(self._sighting, t=t)
        return self._sighting

    def _new_sighting(self, frame: Frame, placed: Placement) -> Sighting:
        sighting = self._tell(placed.motion, placed.motion.unseen)
        # Between corners that fit nothing, there is no telling blur or glare.
        flaws = sighting.flaws if "doubtful_fit" in sighting.flaws else sighting.flaws + self._rig_flaws
        strays = self._tracker.strays(frame, placed.squaring.geometry, self.tray)
        return replace(
            sighting,
            look=self._sighting.look + 1,
            dice=None if sighting.dice is None else sighting.dice + strays,
            flaws=flaws,
            arms=placed.motion.arms(),
            second_looks=self.second_looks,
        )

    def _glance(self, look: SecondLook, frame: Frame, placed: Placement) -> None:
        """What is covered is passed over, so that the answer is never late."""
        motion, still, squaring = placed.motion, placed.still, placed.squaring
        look.forget(motion.unseen)
        picture = cache(lambda: squaring(frame.picture))
        while still.in_focus and look.wants_glance(frame.t):
            look.glance(picture, self._doubted_cells(placed, look.doubt) & ~motion.unseen, still)
            agreed = look.may_end_early and (not look.doubt.places or look.agrees_with(still.maps))
            if look.doubt.dice:
                agreed &= self._tracker.look_again(frame.picture, squaring.geometry, motion, look.glances)
                agreed &= self._pair_in_view(motion)
            if agreed:
                look.confirm()

    def _answer(self, look: SecondLook, frame: Frame, placed: Placement) -> None:
        motion, still = placed.motion, placed.still
        if still.in_focus:
            still.maps = look.combined(still.maps)
            if look.doubt.dice and not self._pair_in_view(motion):
                self._tracker.search(frame.picture, placed.squaring, still, motion, placed.surface, frame.t)
            self._read_again(placed, look.has_maps, frame.t)
        self._doubts.remove(look)
        self.second_looks, self._read_at = self.second_looks + 1, frame.t

    def _refresh(self, frame: Frame, placed: Placement) -> None:
        placed.motion.steady(frame)
        picture, t = placed.squaring(frame.picture), frame.t
        if (update := placed.still.update(picture, placed.motion, t)) is None:
            return
        if update.news:
            placed.surface.compare(placed.still.half, update.pixels, placed.still.white)
            self._read(frame.picture, placed, update, t)
            self.readings, self._unseen, self._read_at = self.readings + 1, None, t
        relit = update.cells.mean() > 0.5
        if placed is self._placed and (relit or t - self._rig_checked > CHECK_RIG_EVERY) and update.clear.mean() > 0.7:
            self._rig_flaws = problems.rig_flaws(picture, placed.squaring, self.die_edge, self.tray)
            self._rig_checked, self._unseen = t, None

    def _place(self, frame: Array, geometry: Geometry) -> None:
        self._placed, self._rig_flaws, self._rig_checked = Placement(frame, geometry), (), -np.inf
        self._unseen = None
        self._tracker.refit()
        for look in self._doubts:
            look.forget()

    @property
    def die_edge(self) -> float | None:
        return self._tracker.die_edge

    @property
    def geometry(self) -> Geometry | None:
        return self._placed.squaring.geometry if self._placed else None

    @property
    def corners(self) -> Corners | None:
        return self.geometry.corners if self.geometry else None

    @property
    def box(self) -> Box | None:
        """The part of the frame that is watched."""
        return self._placed.squaring.box if self._placed else None

    def set_corners(self, corners: Corners | None) -> None:
        """Start again from these corners, or with None from none."""
        self._given = None if corners is None else checked(corners, self._frame.size if self._frame else None)
        self._placed = self._profile = None

    def search_now(self) -> None:
        """Looks for the board in the last frame, since the next may be long in coming."""
        if self._frame is not None:
            self._search(self._frame.picture, self._sighting.t)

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
        return self._placed.evidence(self._frame.picture) if self._placed and self._frame else None

    def problems(self) -> list[str]:
        """Advice on the rig. It is stricter than a sighting's flaws."""
        if self._frame is None:
            return []
        if self.geometry is None:
            return [problems.not_found(self._frame.picture, self.tray)]
        return problems.of_rig(self._frame.picture, self.geometry, self.die_edge, self.tray)

    def profile(self, name: str) -> Profile:
        if self.geometry is None:
            raise BadInput(
                tr("there is no profile to save: the tray has not been found")
                if self.tray
                else tr("there is no profile to save: the board has not been found")
            )
        return Profile(name, self.geometry, self.tray, die_edge=self.die_edge, by_hand=self._by_hand)
