"""Notes what the review needs of a recording while it is followed: its files, its dice, and where nothing moves."""

from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np

from calibration.geometry import UNIT_SQUARE, Geometry
from companion.devices.camera import Picture
from companion.record.journal import Journal, JournalError
from companion.record.video import Box, FilmedThrow, Pause, Video, VideoPart, fingerprint
from companion.sighting import SeenDie
from companion.sources.recording import RecordingSource
from companion.table.clip_buffer import jpeg
from companion.tracking.observation import Throw

SIDE = 112  # pixels, of each die's picture
REACH = 2.1  # of a die's edge, across its picture
USUAL_EDGE = 0.42  # of a point's width
MARGIN = (2.2, 0.8)  # in points' widths, which takes in the trays and the frame
SHORTEST_PAUSE = 1.5
OPENING_THROWS = 4  # a match is known to have begun only after its first throws


class Footage:
    """Call `note` after each step of the table."""

    def __init__(self, source: RecordingSource) -> None:
        self._source = source
        self._files = [(path, path.stat().st_size, fingerprint(path)) for path in source.videos.paths]
        self._throws: dict[float, FilmedThrow] = {}
        self._pictured: dict[float, tuple[int, bool]] = {}  # how many dice a picture has, and whether no hand was near
        self._pauses: list[Pause] = []
        self._still: Pause | None = None
        self._saved: set[FilmedThrow | Pause] = set()
        self._match: int | None = None

    def note(self, throws: Sequence[Throw]) -> None:
        source, seen = self._source, self._source.seen
        for throw in throws:
            known = self._throws.get(throw.t, FilmedThrow(throw.t, None, None))
            dice, geometry = throw.dice[:2], source.watcher.geometry
            in_view = {die.id for die in dice} <= {die.id for die in seen.dice or ()}
            is_better = (len(dice), seen.clear) > self._pictured.get(throw.t, (0, True))
            if is_better and in_view and geometry and source.frame is not None:
                picture = _close_up(source.frame.picture, geometry, source.watcher.die_edge or USUAL_EDGE, dice)
                known = known._replace(picture=picture, board=_box(geometry))
                self._pictured[throw.t] = len(dice), seen.clear
            self._throws[throw.t] = known._replace(lifted=throw.lifted)
        if seen.clear:
            self._still = Pause(self._still.start if self._still else source.now, source.now)
        elif still := self._still:
            self._pauses += [still] * (still.end - still.start >= SHORTEST_PAUSE)
            self._still = None

    def video(self) -> Video:
        """All that has been noted."""
        return Video(self._parts(), tuple(self._throws.values()), tuple(self._pauses))

    def save(self, journal: Journal, id: int) -> None:
        """Gives the match in hand its files, and what has been noted since the last time."""
        if id != self._match:
            self._match = id
            self._saved -= set(list(self._throws.values())[-OPENING_THROWS:])
        throws = tuple(throw for throw in self._throws.values() if throw not in self._saved)
        pauses = tuple(pause for pause in self._pauses if pause not in self._saved)
        with suppress(JournalError):  # a full disk has been told of already
            journal.add_video(id, Video(self._parts(), throws, pauses))
            self._saved.update(throws, pauses)

    def _parts(self) -> tuple[VideoPart, ...]:
        """A file that has yet to be reached is taken to start where the header of the one before says that it ends."""
        videos, parts, end = self._source.videos, [], 0.0
        for index, ((path, size, mark), (seconds, slowed)) in enumerate(zip(self._files, videos.lengths, strict=True)):
            start = videos.starts[index][0] if index < len(videos.starts) else end
            seconds = seconds or max(self._source.now - start, 0) / slowed
            parts.append(VideoPart(path, path.name, size, mark, start, seconds, slowed))
            end = start + seconds * slowed
        return tuple(parts)


def _box(geometry: Geometry) -> Box:
    corners = geometry.pixels(UNIT_SQUARE * geometry.extent + (2 * UNIT_SQUARE - 1) * MARGIN) / geometry.size
    left, top, right, bottom = np.clip([*corners.min(axis=0), *corners.max(axis=0)], 0, 1).round(3).tolist()
    return left, top, right, bottom


def _close_up(frame: Picture, geometry: Geometry, edge: float, dice: Sequence[SeenDie]) -> bytes:
    """The dice are in the order in which they lie, so that the picture says nothing of how they were read."""
    tops = geometry.pixels(geometry.seen_at(np.array([(die.x, die.y) for die in dice]) * geometry.extent, edge / 2))
    side = max(round(REACH * edge * geometry.pitch), 4)
    crops = (cv2.getRectSubPix(frame, (side, side), (x, y)) for x, y in sorted(tops.tolist()))
    method = cv2.INTER_AREA if side > SIDE else cv2.INTER_CUBIC
    return jpeg(np.hstack([cv2.resize(crop, (SIDE, SIDE), interpolation=method) for crop in crops]), 80)
