"""The board with the hands taken out: each part as it last lay still and uncovered, and the net's maps of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.difference import CELL, cells_with, changed, copy_cells, enlarged, grown, halved, relit, sharpness
from companion.vision.motion import Motion
from companion.vision.nets import STRIDE, Array, Map, brightest, chance, maps_of
from companion.vision.reading import covered
from companion.vision.tuning import FINE_CHANGE, MOST_LOOKS, PLAIN_CHANGE, REFOCUSING, REVIEW_AFTER

CONTEXT = 2  # cells round a change that the net is shown, and twice that round a doubt; the outermost are not believed
NEWS = 0.15  # a change in the height of a peak
OUT_OF_FOCUS = 0.85  # the sharpness, beside the last reading's
DOUBTFUL = (-3.0, 0.3)  # logits of a peak that is neither plainly a checker nor plainly none
STEP = CELL // STRIDE


@dataclass(frozen=True, eq=False)
class Update:
    """What one frame added to the still picture. Pictures and pixels are at half size."""

    cells: Array  # those with new maps
    clear: Array  # the cells that were still and uncovered
    pixels: Array  # those that changed
    plain_pixels: Array  # those that changed by more than a shadow or a blur would do
    known: Array  # the cells that had been seen before
    news: bool  # whether there is more to it than a change of light


class StillPicture:
    def __init__(self, picture: Array) -> None:
        self.picture, self.half = picture.copy(), halved(picture)
        self.maps = np.empty(0)
        self.white = brightest(picture)
        cells = (len(picture) // CELL, picture.shape[1] // CELL)
        self._looks = np.zeros(cells, int)  # since each cell last changed
        self._review_at = np.full(cells, np.inf)
        self._reviewed_at, self._blurred_at = -np.inf, np.inf

    @property
    def in_focus(self) -> bool:
        """Whether a frame has been read, and the last was not passed over for a sudden blur."""
        return bool(self.maps.size and self._blurred_at == np.inf)

    def review_due(self, motion: Motion, t: float) -> bool:
        return bool(self._reviewable(motion, t).any() and not motion.moving.any())

    def _reviewable(self, motion: Motion, t: float) -> Array:
        """Doubts are gathered up, so that one look serves for all."""
        return np.asarray(
            (t > self._review_at) & ~motion.moving & ~motion.stale & (t - self._reviewed_at > REVIEW_AFTER)
        )

    def update(self, picture: Array, motion: Motion, t: float) -> Update | None:
        """Take in what is still and uncovered. The net is run only where that has changed, or left a doubt."""
        half, known, self.white = halved(picture), motion.known.copy(), brightest(picture)
        before = relit(self.half, half, CELL // 2)
        if sharpness(half, before, CELL // 2) > OUT_OF_FOCUS or not known.any():
            self._blurred_at = np.inf
        elif t - (began := min(self._blurred_at, t)) < REFOCUSING:
            self._blurred_at = began
            return None
        busy = motion.busy(t)
        pixels = changed(half, before, FINE_CHANGE * self.white)
        wanted = (motion.stale | cells_with(pixels, CELL // 2, 3)) & ~busy & ~motion.covered
        reviewed = self._reviewable(motion, t)
        self._reviewed_at = t if reviewed.any() else self._reviewed_at
        maps, read = self._maps_around(picture, grown(wanted, CONTEXT) | grown(reviewed, 2 * CONTEXT))
        hands = motion.covered
        if read.any():
            hands = np.where(read, cells_with(grown(covered(maps, enlarged(read, STEP)), 2), STEP), hands)
        clear = ~busy & ~hands
        cells = grown((wanted | reviewed) & clear) & read & clear
        if not self.maps.size:
            self.maps = np.full_like(maps, -9)
        fresh = enlarged(cells, STEP)
        old, new = (
            chance(each[: Map.TIP].reshape(Map.TIP, -1).compress(fresh.ravel(), 1)) for each in (self.maps, maps)
        )
        shift = np.abs(old - new).max(initial=0)
        np.copyto(self.maps, maps, where=fresh)
        copy_cells(picture, self.picture, clear | ~known)
        self.half = halved(self.picture)
        motion.mark_read(busy, hands, t)
        self._plan_reviews(wanted, reviewed, hands & motion.surface, t)
        in_view = enlarged(clear, CELL // 2)
        plainly = changed(cv2.blur(half, (3, 3)), cv2.blur(before, (3, 3)), PLAIN_CHANGE * self.white)
        pixels, plainly = pixels & in_view, plainly & in_view
        news = shift > NEWS or (clear & ~known).any() or (plainly if motion.moving.any() else pixels).any()
        return Update(cells, clear, pixels, plainly, known, bool(news))

    def _plan_reviews(self, new: Array, reviewed: Array, hands: Array, t: float) -> None:
        """A first look may have had a shadow over it, or too little round it to tell an arm from the bar."""
        heat = self.maps[Map.CHECKER]
        summits = (heat >= cv2.dilate(heat, np.ones((5, 5), np.uint8))) & (heat > DOUBTFUL[0]) & (heat < DOUBTFUL[1])
        self._looks = np.where(new, 1, self._looks + reviewed)
        again = (cells_with(summits, STEP) & (self._looks < MOST_LOOKS)) | (hands & (self._looks < 2))
        self._review_at = np.where(
            new | reviewed, np.where(again, t + REVIEW_AFTER * self._looks, np.inf), self._review_at
        )

    def _maps_around(self, picture: Array, wanted: Array) -> tuple[Array, Array]:
        """Maps of the picture, and the cells for which they hold."""
        rows, columns = wanted.shape
        boxes = cv2.connectedComponentsWithStats(wanted.view(np.uint8))[2][1:, :4]
        if not self.maps.size or boxes[:, 2:].prod(axis=1).sum() > 0.85 * wanted.size:
            return maps_of("boards", picture, self.white), np.ones_like(wanted)
        maps, read = self.maps.copy(), np.zeros_like(wanted)
        for x, y, width, height in boxes.tolist():
            part = picture[y * CELL : (y + height) * CELL, x * CELL : (x + width) * CELL]
            left, top = int(x > 0), int(y > 0)
            right, bottom = width - (x + width < columns), height - (y + height < rows)
            inner = (..., slice(top * STEP, bottom * STEP), slice(left * STEP, right * STEP))
            maps[:, y * STEP :, x * STEP :][inner] = maps_of("boards", part, self.white)[inner]
            read[y + top : y + bottom, x + left : x + right] = True
        return maps, read
