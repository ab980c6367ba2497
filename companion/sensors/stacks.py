"""A hint at how many stand on a point that holds five or more.

A stacked checker adds less than the row below varies by, so one reading cannot count them. But the row seldom moves
while one is put on or taken off, and that step is clear.
"""

import numpy as np

from calibration.sensors_board import SLOTS, Build
from companion.sensors.rows import typical
from companion.sighting import CHECKERS, Floats

HEIGHTS = np.arange(CHECKERS - SLOTS + 1)  # checkers beyond the fifth
ONE_CHECKER, STILL = 0.13, 0.06  # how much a freshly placed checker's field varies, and that of a row left alone
TIDIED = 0.03  # the chance that the row moved all the same
PLAUSIBLE = 0.003
FEWER, MORE = 0.01, 0.05  # the least likelihoods. More is likelier: the sensors cannot see a longer row


class Stack:
    """Follows one point. Fields are in units of a typical checker, positive for the point's own colour."""

    def __init__(self, build: Build) -> None:
        layers = [typical(build, 1 + height // SLOTS) / typical(build) for height in HEIGHTS[:-1]]
        self._added = np.concatenate([[0], np.cumsum(layers)])
        self._belief = (HEIGHTS == 0).astype(float)

    @property
    def height(self) -> int:
        return int(self._belief.argmax())

    @property
    def least(self) -> int:
        """The lowest height that is at all plausible."""
        return int((self._belief > PLAUSIBLE * self._belief.max()).argmax())

    def clear(self) -> None:
        self._belief = (HEIGHTS == 0).astype(float)

    def step(self, before: Floats, now: Floats) -> None:
        stood = before > 0.6
        step = (now - np.where(stood, before, 1)).sum()
        spread = np.hypot(STILL, ONE_CHECKER * np.sqrt((~stood).sum()))
        by_step = _bell(step - (self._added[:, None] - self._added), spread) * 0.3 ** abs(HEIGHTS[:, None] - HEIGHTS)
        by_sum = _bell(now.sum() - 0.95 * SLOTS - self._added, 0.35) * 0.5 ** (HEIGHTS + 1)
        belief = by_step @ self._belief + TIDIED * by_sum + 1e-30
        self._belief = belief / belief.sum()

    def likelihoods(self) -> Floats:
        """For the counts from five to fifteen."""
        least = np.where(self.height > HEIGHTS, FEWER, MORE)
        return np.asarray(np.maximum(self._belief / self._belief.max(), least))


def _bell(miss: Floats, spread: float) -> Floats:
    return np.asarray(np.exp(-0.5 * (miss / spread) ** 2) / spread)
