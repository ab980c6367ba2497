"""Follow a board through a stream of frames."""

from dataclasses import replace

import numpy as np

from calibration.geometry import Corners
from calibration.profile import Profile
from companion.sighting import PLACES, Doubt, Flaw, SeenDie, Sighting
from companion.vision import problems
from companion.vision.base_watcher import BaseWatcher, Placement
from companion.vision.board_colours import board_colours
from companion.vision.checkers import BAR, Checkers, find_checkers
from companion.vision.dice import lies_on_surface
from companion.vision.difference import CELL, enlarged, flags_within, grown, share
from companion.vision.finding import Fit
from companion.vision.locating import Locator
from companion.vision.motion import Motion
from companion.vision.nets import Array, Map
from companion.vision.peaks import peaks
from companion.vision.places import PlaceChanges, middle_box, place_boxes
from companion.vision.reading import BoardReading, interpret
from companion.vision.still import STEP, Update
from companion.vision.surface import discs, share_of_rim
from companion.vision.tracker import NO_CHECKERS
from companion.vision.tuning import CUT_AWAY, UNCLEAR_AFTER, WORTH_TELLING

NOTHING_THERE = 0.015  # the height of a peak for a checker under which the net is sure of bare surface


class Watcher(BaseWatcher):
    """Turns frames into sightings, and learns the board as it goes. With no profile or corners it finds the board.

    watcher = Watcher()
    sighting = watcher.see(Frame(picture, t))
    """

    def __init__(self, profile: Profile | None = None, corners: Corners | None = None) -> None:
        super().__init__(profile, corners)
        self._palette = profile.palette if profile else None
        self._locator, self._changes = Locator(corners is not None), PlaceChanges()
        self._reading: BoardReading | None = None
        self._checkers: Checkers | None = None  # of that reading, before the dice had their say
        self._dice: list[tuple[tuple[int, int], SeenDie]] = []  # each with its cell
        self._boxes = np.empty((0, 4), int)  # in cells: each point, the bar, and the band between the rows
        self._legible_at: float | None = None
        self._flaws: tuple[Flaw, ...] = ()

    def set_corners(self, corners: Corners | None) -> None:
        super().set_corners(corners)
        self._locator = Locator(corners is not None)

    def _search(self, frame: Array, t: float) -> None:
        if fit := self._locator.search(frame, t, self._rough(frame), self._by_hand):
            self._adopt(frame, fit)

    def _adopt(self, frame: Array, fit: Fit) -> None:
        self._place(frame, fit.geometry)
        self._reading, self._changes, self._legible_at = None, PlaceChanges(), None

    def _check_fit(self, frame: Array, placed: Placement, update: Update, t: float) -> None:
        """Fit again if the points seem to have moved, or were in doubt. What was learnt stays if they had not."""
        fit, much_is_new = None, self._reading is not None and update.cells.mean() > 0.15
        if much_is_new and not self._locator.holds(placed.squaring, placed.still.maps, enlarged(update.cells, STEP)):
            self._locator.lose()
            fit = self._locator.search(frame, t, self._rough(frame), self._by_hand)
            self._placed = placed if fit else None
        elif update.clear[placed.motion.surface].mean() > 0.9:
            fit = self._locator.better(frame, t, self._by_hand)
        if fit and not fit.lies_as(placed.squaring.geometry):
            self._adopt(frame, fit)

    def _read(self, frame: Array, placed: Placement, update: Update, t: float) -> None:
        squaring, still, earlier = placed.squaring, placed.still, self._reading
        self._check_fit(frame, placed, update, t)
        if placed is not self._placed:
            return
        checkers = find_checkers(squaring, still.picture, still.maps, self._palette, placed.surface)
        new_checkers = checkers.not_among(earlier.checkers) if earlier else NO_CHECKERS
        # A die that lands can shift a checker's peak, or pass for one. Only a checker changes the whole rim.
        new_checkers = new_checkers[share_of_rim(squaring, new_checkers, update.pixels) > 0.4]
        odd = checkers.odd_ones(squaring, still.picture)
        self._tracker.update(frame, squaring, still, update, placed.motion, placed.surface, t, new_checkers, odd)
        reading = self._interpret(placed, checkers, update.pixels)
        self._changes.update(reading, update.plain_pixels, t)
        self._learn(placed, update, reading)
        self._flaws = self._flaws_of(reading, t)

    def _doubted_cells(self, placed: Placement, doubt: Doubt) -> Array:
        cells = super()._doubted_cells(placed, doubt)
        if self._reading:
            for left, top, right, bottom in self._boxes[[*doubt.places, *[BAR + 1] * (BAR in doubt.places)]].tolist():
                cells[top : bottom + 1, left : right + 1] = True
        return grown(cells)

    def _read_again(self, placed: Placement, new_maps: bool, t: float) -> None:
        super()._read_again(placed, new_maps, t)
        if self._reading:
            still, unchanged, checkers = placed.still, np.zeros_like(placed.surface.unlike), self._checkers
            if new_maps or checkers is None:
                checkers = find_checkers(placed.squaring, still.picture, still.maps, self._palette, placed.surface)
            self._changes.update(self._interpret(placed, checkers, unchanged), unchanged, t)

    def _interpret(self, placed: Placement, checkers: Checkers, changed: Array) -> BoardReading:
        """Makes a new reading of these checkers and the tracked dice."""
        squaring, still, earlier = placed.squaring, placed.still, self._reading
        tracks = {
            track.candidate: track
            for track in self._tracker.tracks
            if not track.fixture or not (track.candidate.is_die or lies_on_surface(track.candidate, squaring.geometry))
        }
        reading = interpret(squaring, still.picture, still.maps, checkers, list(tracks), earlier, changed)
        self._reading, self._checkers = reading, checkers
        self._dice = [
            (placed.motion.cell(each.seen_at), tracks[each].told(die))
            for each, die in reading.dice
            if tracks[each].presence > WORTH_TELLING
        ]
        self._boxes = np.vstack([place_boxes(squaring, reading.counts, 1 / CELL), middle_box(squaring, 1 / CELL)])
        return reading

    def _learn(self, placed: Placement, update: Update, reading: BoardReading) -> None:
        """The checkers' colours and the empty surface, from what is sure in this reading."""
        checkers, squaring = reading.checkers, reading.squaring
        self._palette = checkers.palette() or self._palette
        thirty = None if placed.motion.unseen[placed.motion.surface].any() else checkers.the_thirty()
        if thirty is not None:
            maybe = checkers.tops[thirty]
        else:
            maybe = squaring.cell_spots(peaks(reading.maps, [Map.CHECKER], NOTHING_THERE).cells)
            maybe = np.vstack([maybe, checkers.tops[checkers.presence > 0.2]])
        things = [each.seen_at for each in reading.candidates], [each.edge + 0.1 for each in reading.candidates]
        taken = discs(squaring, maybe, 0.68) | discs(squaring, np.reshape(things[0], (-1, 2)), np.array(things[1]))
        bare = enlarged(~grown(~update.clear, 2), CELL // 2) & ~taken  # near a hand are its shadow and its blur
        placed.surface.learn(placed.still.half, bare)

    def _flaws_of(self, reading: BoardReading, t: float) -> tuple[Flaw, ...]:
        fit = self._locator.fit
        assert fit is not None
        if self._legible_at is None or reading.legible:
            self._legible_at = t
        # Where no points can be made out, checkers that lie in the columns vouch for a person's corners.
        if fit.doubtful and (fit.found or not reading.checkers.in_columns):
            return ("doubtful_fit",)
        return ("unclear",) if t - self._legible_at > UNCLEAR_AFTER else ()

    def _tell(self, motion: Motion, unseen: Array) -> Sighting:
        if (reading := self._reading) is None:
            return Sighting(0)
        unseen = unseen | (share(unseen[motion.surface]) > CUT_AWAY)
        hidden = flags_within(unseen, self._boxes) > 0
        seen = reading.likelihoods
        places, mixed = (np.where(hidden[:PLACES, None], 1.0, each) for each in (seen.places, seen.mixed))
        bar, loose = np.where(hidden[BAR], 1.0, seen.bar), np.where(hidden[BAR + 1], 1.0, seen.loose)
        dice = tuple(die for cell, die in self._dice if not unseen[cell])
        cube = reading.cube
        if cube and unseen[motion.cell(np.array([cube.x, cube.y]) * reading.geometry.extent)]:
            cube = None
        since = np.where(hidden[: BAR + 1], np.nan, self._changes.since)
        return Sighting(0, 0, places, bar, dice, cube, motion.obscured(unseen), since, self._flaws, mixed, loose)

    @property
    def reading(self) -> BoardReading | None:
        """Of each part of the board as it last lay uncovered."""
        return self._reading

    def colours(self) -> dict[str, str]:
        """The board's and the checkers' colours, for drawing its likeness."""
        return board_colours(self._reading, self._palette) if self._reading and self._palette else {}

    def problems(self) -> list[str]:
        if self._placed is None or not self._reading or not self._flaws:
            return super().problems()
        if self._locator.fit and not self._locator.fit.found and "doubtful_fit" in self._flaws:
            return [problems.CORNERS_FIT_NOTHING]
        return [problems.SENTENCES[flaw] for flaw in self._flaws] + super().problems()

    def profile(self, name: str) -> Profile:
        return replace(super().profile(name), palette=self._palette)
