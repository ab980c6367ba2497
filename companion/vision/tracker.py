"""Follow the dice and the cube from one reading to the next. A die is a thing that arrives."""

import statistics
from collections import deque
from dataclasses import dataclass, replace
from itertools import count, permutations

import cv2
import numpy as np

from calibration.colours import lab
from calibration.geometry import Geometry
from companion.devices.camera import Frame
from companion.sighting import SeenDie
from companion.vision import tuning
from companion.vision.candidates import HINTED, ODD_TOP, USUAL_EDGE, Candidate, Proposal, examine, find_candidates
from companion.vision.changes import changes
from companion.vision.dice import judge_die, lies_on_surface
from companion.vision.difference import likeness
from companion.vision.motion import Motion
from companion.vision.nets import PITCH, Array, Map, chance
from companion.vision.peaks import peaks
from companion.vision.squared import Squaring
from companion.vision.still import StillPicture, Update
from companion.vision.strays import Stray, find_strays
from companion.vision.surface import EmptySurface

NO_CHECKERS = np.empty((0, 2))
FAINTEST_PEAK, MOST_SEARCHED = 0.012, 10  # what a second look tries, where an ordinary one needs a peak of 0.05
THROW_LASTS = 4.0  # seconds for which the frame from before it is kept
NUDGES = np.array([(0.06, 0.04), (-0.06, 0.04), (0, -0.07)])  # of a die's edge, by which further looks are off centre


@dataclass(eq=False)
class Track:
    """A candidate for as long as it lies where it is."""

    candidate: Candidate
    patch: Array
    since: float
    arrived: bool
    id: int = 0
    looks: int = 1
    outlasted: int = 0  # how many dice have arrived after it
    partners: int = 0  # the likely dice that arrived with it
    plain_partners: int = 0

    @property
    def presence(self) -> float:
        """Dice come in pairs, so a doubtful one needs a partner that has no better."""
        paired = self.candidate.plain or not self.arrived or (self.partners > 0 and self.plain_partners < 2)
        return float(chance(self.candidate.odds + (0 if paired else tuning.UNPAIRED)))

    def told(self, die: SeenDie) -> SeenDie:
        """The die as it was judged, with what its history adds."""
        return replace(die, since=self.since, presence=self.presence, id=self.id)

    @property
    def fixture(self) -> bool:
        """Whether it has lain too long to be in play. Only the cube may stay, and only off the surface."""
        return self.outlasted >= tuning.OUTLASTED_BY * (2 if self.arrived and self.candidate.plain else 1)


class DiceTracker:
    """Keeps a `Track` for each die and cube at rest, with an id that lasts for as long as it lies there.

    It also learns the size, the colours and the seeming tilt of the dice that are thrown here.
    """

    def __init__(self, die_edge: float | None = None) -> None:
        self.tracks: list[Track] = []
        self._edges = deque([die_edge] * 3 if die_edge else [], maxlen=30)
        self._colours = deque[Array](maxlen=24)
        self._tilts = deque[float](maxlen=30)
        self._before_refit: list[Track] = []
        self._lost: list[Track] = []  # until their spots are seen bare: a fingertip or a shadow may be hiding them
        self._ids = count(1)
        self._strays: dict[Stray, Track] = {}
        self._before_throw: Array | None = None  # a frame

    def rescale(self, die_edge: float | None) -> None:
        """A tray's pitch has been set anew, so the sizes that were learnt no longer hold."""
        self._edges.clear()
        self._edges.extend([die_edge] * 3 if die_edge else [])

    @property
    def die_edge(self) -> float | None:
        return statistics.median(self._edges) if len(self._edges) > 1 else None

    @property
    def plain_pair(self) -> list[Candidate]:
        """The dice, if just two lie there, both plain and thrown together. Then no other needs to be searched for."""
        dice = [track for track in self.tracks if track.candidate.is_die and not track.fixture and track.presence > 0.5]
        paired = len(dice) == 2 and abs(dice[0].since - dice[1].since) < tuning.ONE_THROW
        plain = all(track.arrived and track.candidate.plain for track in dice)
        return [track.candidate for track in dice] if paired and plain else []

    @property
    def _flat_tilt(self) -> float:
        """Most dice lie flat. If they seem not to, the camera's place is misjudged or their shape deceives."""
        slight = [tilt for tilt in self._tilts if tilt < 20]
        return float(np.percentile(slight, 80)) if len(slight) >= 6 else 0.0

    def refit(self) -> None:
        """The board was placed anew. Dice that turn out to lie as they did were not thrown again."""
        self.tracks, self._before_refit = [], self.tracks or self._before_refit
        self._lost, self._strays, self._before_throw = [], {}, None

    def update(
        self,
        frame: Array,
        squaring: Squaring,
        still: StillPicture,
        update: Update,
        motion: Motion,
        surface: EmptySurface,
        t: float,
        new_checkers: Array = NO_CHECKERS,
        odd_checkers: Array = NO_CHECKERS,
    ) -> None:
        """`new_checkers` were not there at the last reading, and `odd_checkers` have a middle like no other's."""
        former = [
            track
            for track in self.tracks
            if update.clear[motion.cell(track.candidate.seen_at)]
            and (
                likeness(track.patch, _patch(still, squaring, track.candidate)) < tuning.UNTOUCHED
                or (track.looks < tuning.MOST_LOOKS and track.candidate.in_doubt and not track.fixture)
            )
        ]
        self.tracks = [track for track in self.tracks if track not in former]

        def like_surface(spot: Array, edge: float) -> bool:
            return bool(surface.share_unlike(spot[None], edge / 2)[0] < 0.1)

        def worth_a_look(proposal: Proposal) -> bool:
            spot, edge, peak = proposal
            cell = motion.cell(spot)
            if not update.cells[cell] or (update.known[cell] and not _share_changed(update, squaring, spot, edge)):
                return False
            return not like_surface(spot, edge) and (peak > 0.5 or not _on_one_of(new_checkers, spot))

        new = update.pixels & ~surface.like
        known = [track.candidate for track in self.tracks]
        hints = [track.candidate.hint for track in former if not like_surface(*track.candidate.hint[:2])]
        hints += filter(worth_a_look, changes(squaring, new, still.maps, self.die_edge))
        hints += filter(worth_a_look, ((top, self.die_edge or USUAL_EDGE, ODD_TOP) for top in odd_checkers))
        found = find_candidates(frame, squaring, still.maps, known, self.die_edge, hints, worth_a_look)
        dice = [each for each in found if each.is_die and each.presence > 0.5 and each not in known]
        if len(dice) == 1 + len(former):
            # A die has landed alone. Its partner may be right beside it, or match the cloth in all but a pip.
            specks = list(filter(worth_a_look, changes(squaring, new, still.maps, self.die_edge, least=0)))
            specks += (die.hint for die in dice)
            found = find_candidates(frame, squaring, still.maps, found, self.die_edge, specks, lambda _: False)
        self.tracks = [track for track in self.tracks if track.candidate in found]
        landed = []
        for candidate in (each for each in found if each not in known):
            patch, cell = _patch(still, squaring, candidate), motion.cell(candidate.seen_at)
            track = self._continued(candidate, former, still, squaring)
            if track is None:
                arrived = (
                    update.known[cell] and _share_changed(update, squaring, candidate.seen_at, candidate.edge) > 0.1
                )
                prior = self._prior(candidate, squaring.geometry, arrived, new_checkers, _colour(patch, still.white))
                track = Track(
                    replace(candidate, prior=prior, flat_tilt=self._flat_tilt),
                    patch,
                    max(float(motion.moved_at[cell]), t - 0.5),
                    arrived,
                    next(self._ids),
                )
                landed.append(track)
            if track.candidate.presence > tuning.WORTH_TELLING:
                self.tracks.append(track)
        for track in landed:
            self._count(track, still.white)
        self._pair(landed)
        self._lost += (track for track in former if track.arrived and track.presence > 0.5 and not track.fixture)
        self._lost = [track for track in self._lost[-4:] if not like_surface(*track.candidate.hint[:2])]
        if motion.known.all():
            self._before_refit = []
        if not any(track.arrived and track.candidate.is_die and t - track.since < THROW_LASTS for track in self.tracks):
            self._before_throw = frame

    def look_again(self, frame: Array, geometry: Geometry, motion: Motion, glance: int) -> bool:
        """Adds one more look, a little off centre, at each die that is in view, and says if all agree with the last.

        One such look is enough for a plain die.
        """
        agreed = True
        for track in self.tracks:
            old = track.candidate
            if old.look.settled and glance > 1:
                continue
            if old.is_die and not track.fixture and not motion.unseen[motion.cell(old.seen_at)]:
                spot = old.seen_at + NUDGES[glance % len(NUDGES)] * old.edge
                look = examine(frame, geometry, spot, old.edge, old.peak, self.die_edge).look
                track.candidate = replace(old, look=look.averaged_with(old.look, track.looks))
                track.looks += 1
                agreed &= look.agrees_with(old.look)
        return agreed

    def search(
        self, frame: Array, squaring: Squaring, still: StillPicture, motion: Motion, surface: EmptySurface, t: float
    ) -> None:
        """Tries every faint peak and unexplained speck in view for an overlooked die, and then the table."""
        edge, known = self.die_edge or USUAL_EDGE, [track.candidate for track in self.tracks]
        faint = squaring.cell_spots(peaks(still.maps, [Map.DIE], FAINTEST_PEAK).cells)
        specks = [spot for spot, _, _ in changes(squaring, surface.unlike, still.maps, self.die_edge, least=0.1)]
        hints = [
            (spot, edge, HINTED)
            for spot in [*faint, *specks]
            if not motion.unseen[motion.cell(spot)]
            and not surface.share_unlike(spot[None], edge / 2)[0] < 0.03
            and all(np.hypot(*(each.seen_at - spot)) > 0.9 * edge for each in known)
        ]
        for found in find_candidates(
            frame, squaring, still.maps, known, self.die_edge, hints[:MOST_SEARCHED], lambda _: False
        ):
            if found not in known and found.look.die > 0.5:
                patch, since = _patch(still, squaring, found), float(motion.moved_at[motion.cell(found.seen_at)])
                prior = self._prior(found, squaring.geometry, True, NO_CHECKERS, _colour(patch, still.white))
                found = replace(found, prior=prior, flat_tilt=self._flat_tilt)
                self.tracks.append(Track(found, patch, since, True, next(self._ids)))
                self._pair(self.tracks[-1:])
        if self._before_throw is not None and not self._strays:
            since = max((track.since for track in self.tracks if track.candidate.is_die), default=t)
            for stray in find_strays(frame, self._before_throw, squaring, edge):
                self._strays[stray] = Track(stray.candidate, stray.patch, since, True, next(self._ids))

    def strays(self, frame: Frame, geometry: Geometry, tray: bool) -> tuple[SeenDie, ...]:
        """The dice that a search found on the table, and that still lie there."""
        self._strays = {stray: track for stray, track in self._strays.items() if stray.lies_in(frame.picture)}
        return tuple(
            track.told(judge_die(track.candidate, geometry, np.array([track.candidate.obstacle]), tray))
            for track in self._strays.values()
        )

    def _continued(self, seen: Candidate, former: list[Track], still: StillPicture, squaring: Squaring) -> Track | None:
        """The track of which this is another look, brought up to date."""
        patch = _patch(still, squaring, seen)
        for track in (*former, *self._lost):
            old = track.candidate
            if np.hypot(*(old.seen_at - seen.seen_at)) > (0.4 if track in former else 0.15) * old.edge:
                continue
            alike = _likeness_near(track.patch, still, squaring, old)
            if alike > tuning.UNTOUCHED or (alike > tuning.SAME_THROW and old.look.kinds @ seen.look.kinds > 0.1):
                (former if track in former else self._lost).remove(track)
                look, peak = seen.look.averaged_with(old.look, min(track.looks, 3)), max(seen.peak, old.peak)
                both = replace(seen, look=look, peak=peak, prior=old.prior, flat_tilt=old.flat_tilt)
                return replace(track, candidate=both, patch=patch, looks=track.looks + 1)
        for track in self._before_refit:
            if np.hypot(*(track.candidate.seen_at - seen.seen_at)) < 0.3 and track.candidate.kind == seen.kind:
                self._before_refit.remove(track)
                return replace(track, candidate=replace(seen, prior=track.candidate.prior), patch=patch)
        return None

    def _prior(
        self, candidate: Candidate, geometry: Geometry, arrived: bool, new_checkers: Array, colour: Array
    ) -> float:
        """The log odds that its history and its colour add."""
        if arrived and _on_one_of(new_checkers, candidate.seen_at):
            return tuning.CAME_WITH_CHECKER
        if not candidate.is_die:  # beside the surface the cube may lie all evening
            return 0 if arrived or not lies_on_surface(candidate, geometry) else 2 * tuning.ALREADY_THERE
        prior = tuning.ARRIVED if arrived else tuning.ALREADY_THERE
        if len(self._colours) >= 8:  # by then each player has thrown twice
            apart = np.linalg.norm(np.array(self._colours) - colour, axis=1).min()
            prior += float(np.interp(apart, *tuning.LIKE_THESE_DICE))
        return prior

    def _pair(self, landed: list[Track]) -> None:
        dice = [track for track in self.tracks if track.candidate.is_die and track.arrived]
        for one, other in permutations(dice, 2):
            if (one in landed or other in landed) and abs(one.since - other.since) < tuning.ONE_THROW:
                one.partners += other.candidate.presence > 0.5
                one.plain_partners += other.candidate.plain

    def _count(self, new: Track, white: float) -> None:
        """Learn from a die that is plainly one, and age what was there before it."""
        if not (new.candidate.is_die and new.candidate.plain):
            return
        self._edges.append(new.candidate.edge)
        self._tilts.append(new.candidate.look.tilt)
        if new.arrived:
            self._colours.append(_colour(new.patch, white))
            for track in self.tracks:
                track.outlasted += new.since - track.since > tuning.ONE_THROW


def _on_one_of(checkers: Array, spot: Array) -> bool:
    return bool((np.hypot(*(checkers - spot).T) < 0.45).any())


def _likeness_near(patch: Array, still: StillPicture, squaring: Squaring, candidate: Candidate) -> float:
    """The best within a pixel, by which a swaying camera may have been misjudged."""
    x, y = squaring.pixels(candidate.seen_at).tolist()
    nearby = ((x + across, y + down) for across in (-1, 0, 1) for down in (-1, 0, 1))
    return max(likeness(patch, cv2.getRectSubPix(still.picture, patch.shape[:2], centre)) for centre in nearby)


def _share_changed(update: Update, squaring: Squaring, spot: Array, edge: float) -> float:
    (x, y), reach = (squaring.pixels(spot) / 2).astype(int).tolist(), round(edge * PITCH / 4)
    patch = update.pixels[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
    return np.count_nonzero(patch) / max(patch.size, 1)


def _patch(still: StillPicture, squaring: Squaring, candidate: Candidate) -> Array:
    side = max(round(candidate.edge * PITCH * 1.1), 6)
    return cv2.getRectSubPix(still.picture, (side, side), squaring.pixels(candidate.seen_at).tolist())


def _colour(patch: Array, white: float) -> Array:
    """Of a die's body, with less weight on lightness, which shadows change."""
    margin = len(patch) // 5
    middle = np.median(patch[margin:-margin, margin:-margin].reshape(-1, 3), axis=0)
    return np.asarray(lab((middle[None] * 255 / white).clip(0, 255))[0] * (0.5, 1, 1))
