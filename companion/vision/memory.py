"""How each place looked when its count was confirmed. Change is stronger evidence than appearance."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.sighting import CHECKERS, COUNTS, PLACES, Layout
from companion.vision.checkers import BAR
from companion.vision.counting import NEVER
from companion.vision.motion import difference
from companion.vision.nets import Array, brightest
from companion.vision.reading import Reading, place_windows

UNCHANGED = 1e-6  # the likelihood of another count at a place that looks just as it did
SAME_MISTAKE = 0.3  # and of the net repeating, on a changed place, a miscount that it made there before
LIKE = 0.12  # the most that a patch may differ, as a share of white


@dataclass(frozen=True)
class _Remembered:
    window: tuple[slice, slice]
    patch: Array
    tally: float  # what the net made of it


def _small(reading: Reading) -> Array:
    return cv2.GaussianBlur(
        cv2.resize(reading.picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), (3, 3), 0.7
    )


def _tallies(reading: Reading) -> Array:
    checkers = reading.checkers
    return np.bincount(checkers.places, checkers.presence * (1 + checkers.higher.sum(axis=1)), PLACES + 1)


class Memory:
    def __init__(self) -> None:
        self._seen: list[dict[tuple[int, ...], _Remembered]] = [{} for _ in range(PLACES + 1)]

    def learn(self, reading: Reading, layout: Layout) -> None:
        small, tallies = _small(reading), _tallies(reading)
        counts = [*((count,) for count in layout.places), layout.bar]
        for place, window in enumerate(place_windows(reading.squaring, np.array(layout.places), 0.25)):
            seen = self._seen[place]
            for other in [
                other for other, old in seen.items() if self._matches(old, small, tallies[place], brightest(small))
            ]:
                del seen[other]  # one look, one count
            seen.pop(counts[place], None)
            seen[counts[place]] = _Remembered(window, small[window].copy(), float(tallies[place]))

    @staticmethod
    def _matches(old: _Remembered, small: Array, tally: float, white: float) -> bool:
        """The net must agree that nothing has changed: a black checker on a black point barely alters the picture."""
        patch = small[old.window]
        if abs(tally - old.tally) > 0.35 or patch.shape != old.patch.shape or not patch.size:
            return False
        return bool(difference(patch, old.patch).max() < LIKE * white)

    def recall(self, reading: Reading) -> tuple[Array, Array]:
        """The reading's `places` and `bar`, in the light of what was confirmed."""
        places, bar = reading.places.copy(), reading.bar.copy()
        small, tallies = _small(reading), _tallies(reading)
        white = brightest(small)
        for place, seen in enumerate(self._seen):
            same = [count for count, old in seen.items() if self._matches(old, small, tallies[place], white)]
            if place == BAR:
                for colour in (0, 1) if same else ():
                    bar[colour] = _pinned(bar[colour], [count[colour] for count in same])
            elif same:
                places[place] = _pinned(places[place], [count + CHECKERS for (count,) in same])
            elif seen:
                (count,), old = next(reversed(seen.items()))
                if count and (slip := int(np.sign(count)) * round(abs(count) - old.tally)):
                    places[place] = np.maximum(places[place], SAME_MISTAKE * np.roll(places[place], slip))
        return places, bar


def _pinned(row: Array, indices: list[int]) -> Array:
    pinned = np.maximum(row * UNCHANGED / 10, NEVER)
    for index in indices:
        pinned = np.maximum(pinned, UNCHANGED * 0.05 ** (np.abs(np.arange(len(row)) - index) - 1.0))
    pinned[indices] = 1
    # One checker set squarely on a full row may change nothing that a camera overhead can see.
    full = np.abs(COUNTS) >= 5 if len(row) == len(COUNTS) else False
    return np.where(full & (np.abs(COUNTS[indices[0]]) >= 5), np.maximum(pinned, row * 0.01), pinned)
