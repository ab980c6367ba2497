"""What a cheap camera on a light stand, in a busy room, does to pictures over time."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.sim.draw.canvas import Array

JOLT_EVERY, SHADOW_EVERY, REFOCUS_EVERY = 7.0, 11.0, 23.0  # seconds
EXPOSURE_LAG = 0.5


@dataclass(frozen=True)
class Conditions:
    """The defaults are a clean board under a perfect camera."""

    textured: bool = False  # inlay, logos and wear on the board and the checkers
    lean: float | None = None  # degrees from upright; None for a little, at random
    bend: float = 0.0  # of the lens, as in `Geometry`: negative for a wide one
    automatic: bool = False  # the exposure follows what is in view, and the focus hunts now and then
    shadows: bool = False  # of people who pass
    wobble: float = 0.0  # pixels by which the stand sways when the table is bumped
    noise: float = 0.0  # grey levels


IDEAL = Conditions()
ROUGH = Conditions(textured=True, lean=20, bend=-0.08, automatic=True, shadows=True, wobble=2, noise=3)


class Filming:
    def __init__(self, conditions: Conditions, size: tuple[int, int], seed: int) -> None:
        self._conditions, self._size, self._rng = conditions, size, np.random.default_rng([seed, 98])
        self._middle = (np.array(size) - 1) / 2
        self._exposure: tuple[float, float, float] | None = None  # the time, the gain and the level that it aims at
        self._lens: Array | None = None
        if conditions.bend:
            seen = np.indices(size[::-1], np.float32)[::-1].transpose(1, 2, 0) - self._middle
            out = (seen * seen).sum(axis=2, keepdims=True) / (self._middle @ self._middle)
            flat = 2 * seen / (1 + np.sqrt(np.maximum(1 + 4 * conditions.bend * out, 0)))
            self._lens = np.ascontiguousarray((flat + self._middle).transpose(2, 0, 1), np.float32)
        self._grain = (
            self._rng.normal(0, conditions.noise, (size[1] + 64, size[0], 3)).astype(np.int8)
            if conditions.noise
            else None
        )

    def bent(self, pixels: Array) -> Array:
        """Where the lens shows these pixels of an undistorted picture."""
        flat = pixels - self._middle
        out = (flat * flat).sum(axis=-1, keepdims=True) / (self._middle @ self._middle)
        return np.asarray(self._middle + flat / (1 - self._conditions.bend * out))

    def through_lens(self, picture: Array) -> Array:
        if self._lens is None:
            return picture
        return cv2.remap(picture, self._lens[0], self._lens[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    def at(self, picture: Array, t: float) -> Array:
        """The frame at this time. Times must not go back."""
        conditions = self._conditions
        if conditions.shadows:
            picture = self._shadowed(picture, t)
        if conditions.wobble:
            sway = np.exp(-2 * (t % JOLT_EVERY)) * np.sin(17 * (t % JOLT_EVERY)) + np.tanh(t / 100)  # it also sags
            shift = np.column_stack([np.eye(2), conditions.wobble * sway * np.array([0.4, 1])])
            picture = cv2.warpAffine(picture, shift, self._size, borderMode=cv2.BORDER_REPLICATE)
        if conditions.automatic:
            picture = self._exposed(picture, t)
            if (left := REFOCUS_EVERY - t % REFOCUS_EVERY) < 1:
                picture = cv2.GaussianBlur(picture, (0, 0), 0.1 + np.sin(np.pi * left) * self._size[1] / 300)
        if self._grain is not None:
            picture = cv2.add(picture, self._grain[self._rng.integers(64) :][: self._size[1]], dtype=cv2.CV_8U)
        return picture

    def _shadowed(self, picture: Array, t: float) -> Array:
        across = np.linspace(0, 1, self._size[0]) - (t % SHADOW_EVERY - 6) / 2.5
        light = np.rint(255 - 90 * np.exp(-np.square(across / 0.12))).astype(np.uint8)
        return cv2.multiply(picture, cv2.repeat(np.dstack([light] * 3), self._size[1], 1), scale=1 / 255)

    def _exposed(self, picture: Array, t: float) -> Array:
        level = float(picture[::16, ::16].mean()) + 1
        then, gain, aim = self._exposure or (t, 1.0, level)
        gain += (min(aim / level, 3) - gain) * (1 - np.exp((then - t) / EXPOSURE_LAG))
        self._exposure = (t, gain, aim)
        return cv2.convertScaleAbs(picture, alpha=gain)
